// Where 32-bit Arm's convention puts pairs and floats. The places are those that Clang uses.
#include "harness/catch.hpp"

#include <ctisel/backend.hpp>
#include <ctisel/ctisel.hpp>
#include <string>
#include <vector>

namespace aapcs_test {
namespace {

using namespace ctisel::dsl;

// clang-format off
struct R : register_class<holds<i32>, registers<"r0", "r1", "r2", "r3", "sp">, reserved<"sp">> {};
struct P : register_class<holds<i64>, pairs_of<R>> {};
struct S : register_class<holds<f32>, registers<"s0", "s1", "s2", "s3">> {};
struct D : register_class<holds<f64>, registers<"d0", "d1">, joins<S>> {};

using k = imm<"k", range<0, 1020>>;
using on_stack = op::add<reg<"sp">, k>;
template <class Class, fixed_string Title>
struct moves {
    using d = out<"d", Class>;
    struct MOV : instruction<name<"MOV", Title>, assembly<"mov $d, $a">, meaning<set<d, in<"a", Class>>>> {};
    struct LDR : instruction<name<"LDR", Title>, assembly<"ldr $d, $k">, meaning<set<d, op::load<on_stack>>>> {};
    using instructions = group<MOV, LDR>;
    using recipes = group<to_copy<Class, emit<MOV, arg<0>, arg<1>>>, to_reload<Class, emit<LDR, arg<0>, arg<1>>>>;
};
using core = moves<R, "r">;
using singles = moves<S, "s">;
using doubles = moves<D, "d">;
struct RET : instruction<assembly<"ret">, operands<variable_operands>, pattern<op::ret<>>> {};

struct aapcs : convention<stack_pointer<"sp">, stack_alignment<8>, stack_word<4>, pair_alignment<8>,
    pairs_start_even, stack_closes_registers,
    arguments_in<R, "r0", "r1", "r2", "r3">, results_in<R, "r0", "r1">,
    arguments_in<S, "s0", "s1", "s2", "s3">, results_in<S, "s0", "s1">,
    core::recipes, singles::recipes, doubles::recipes> {};
struct chip : target<core::instructions, singles::instructions, doubles::instructions, RET, P, aapcs> {};
// clang-format on

/// The code of a function that returns its last argument.
template <class... Parameters>
std::string returning_last() {
    const ctisel::type_id types[] = {ctisel::type_id_of<Parameters>...};
    std::vector<std::uint8_t> classes;
    for (const ctisel::type_id each : types)
        classes.push_back(each == ctisel::type_id::i64
                              ? ctisel::as_pair | ctisel::class_id_of<chip, R>
                          : each == ctisel::type_id::f32 ? ctisel::class_id_of<chip, S>
                          : each == ctisel::type_id::f64 ? ctisel::class_id_of<chip, D>
                                                         : ctisel::class_id_of<chip, R>);
    constexpr std::size_t last = sizeof...(Parameters) - 1;
    ctisel::dag<> ir;
    ir.make<op::ret>(ir.leaf(ctisel::operation_id::argument, types[last], std::int64_t{last}));

    ctisel::instruction_list<> selected;
    ctisel::instruction_list<> allocated;
    std::vector<std::byte> memory(1 << 16);
    const ctisel::selection chosen = ctisel::select<chip>(ir, selected);
    REQUIRE(chosen);
    REQUIRE(ctisel::allocate<chip>(selected, {chosen.register_count, classes}, allocated,
                                   ctisel::arena(memory)));
    return std::string(ctisel::assembly_of<chip>(allocated).view());
}

} // namespace

TEST_CASE("a pair starts at an even register, and the one that it skips stays unused") {
    CHECK(returning_last<i32, i64>() == "mov r0, r2\nmov r1, r3\nret\n");
    CHECK(returning_last<i32, i64, i32>() == "ldr r0, 0\nret\n");
    CHECK(returning_last<i32, i32, i32, i64>() == "ldr r0, 0\nldr r1, 4\nret\n");
    CHECK(returning_last<i32, i32, i32, i64, i32>() == "ldr r0, 8\nret\n");
}

TEST_CASE("a float fills an earlier gap, until one has gone on the stack") {
    CHECK(returning_last<f32, f64>() == "mov d0, d1\nret\n");
    CHECK(returning_last<f32, f64, f32>() == "mov s0, s1\nret\n");
    CHECK(returning_last<f32, f64, f64, f32>() == "ldr s0, 8\nret\n");
    CHECK(returning_last<f32, f64, f64, i32>() == "ret\n");
}

} // namespace aapcs_test
