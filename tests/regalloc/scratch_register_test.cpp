// A convention of edition 1, whose copies go through a register that it does not reserve.
#include "harness/catch.hpp"

#include <ctisel/backend.hpp>
#include <ctisel/ctisel.hpp>
#include <vector>

namespace scratch_register_test {
namespace {

using namespace ctisel::dsl;

// clang-format off
struct GPR : register_class<holds<i32>, registers<"r0", "r1", "sp">, reserved<"sp">, default_class> {};
struct AT : register_class<holds<i32>, registers<"at">> {};
struct PUT : instruction<assembly<"put $a">, operands<out<"t", AT>, in<"a", GPR>>, no_effects> {};
struct GET : instruction<assembly<"get $d">, operands<out<"d", GPR>, in<"t", AT>>, no_effects> {};
struct RET : instruction<assembly<"ret">, operands<variable_operands>, pattern<op::ret<>>> {};
struct calls : convention<stack_pointer<"sp">, arguments_in<GPR, "r0", "r1">, results_in<GPR, "r0">,
                          to_copy<GPR, emit<PUT, reg<"at">, arg<1>>, emit<GET, arg<0>, reg<"at">>>> {};
struct chip : target<PUT, GET, RET, calls> {};
// clang-format on

} // namespace

TEMPLATE_TEST_CASE("a move may overwrite a register that holds no value", "",
                   ctisel::allocator::thorough, ctisel::allocator::quick) {
    ctisel::dag<> ir;
    ir.make<op::ret>(ir.argument<i32>(1));
    ctisel::instruction_list<> selected;
    ctisel::instruction_list<> allocated;
    const ctisel::selection chosen = ctisel::select<chip>(ir, selected);
    const std::vector<std::uint8_t> parameters(2, ctisel::class_id_of<chip, GPR>);
    std::vector<std::byte> memory(1 << 16);
    REQUIRE(ctisel::allocate<chip, TestType>(selected, {chosen.register_count, parameters},
                                             allocated, ctisel::arena(memory)));
    CHECK(ctisel::assembly_of<chip>(allocated).view() == "put r1\nget r0\nret\n");
}

} // namespace scratch_register_test
