// One instruction serves every integer type of its class, where the upper bits cannot matter.
#include "harness/catch.hpp"

#include <ctisel/ctisel.hpp>
#include <ctisel/semantics.hpp>

namespace narrow_types_test {
namespace {

using namespace ctisel::dsl;
using ctisel::tag, ctisel::type_id;

// clang-format off
struct R     : register_class<holds<i8, i16, i32>, registers<"r0", "r1", "r2", "r3">> {};
struct CLEAN : register_class<holds<zero_extended<i8>, i32>, registers<"r0", "r1", "r2", "r3">> {};
using d = out<"d", R>;
using a = in<"a", R>;
using b = in<"b", R>;

struct LI   : instruction<pattern<set<d, imm<"k">>>> {};
struct ADD  : instruction<pattern<set<d, op::add<a, b>>>> {};
struct ADDI : instruction<pattern<set<d, op::add<a, imm<"k", signed_bits<4>>>>>> {};
struct NOT  : instruction<pattern<set<d, either<op::bit_not<a>, op::bit_xor<a, lit<-1>>>>>> {};
struct RET  : instruction<operands<variable_operands>, pattern<op::ret<>>> {};
struct negate : rule<op::neg<a>, emit<ADDI, emit<NOT, a>, lit<1>>> {};

struct SHR       : instruction<pattern<set<d, op::lshr<a, b>>>> {};
struct CLEAN_ADD : instruction<pattern<set<out<"d", CLEAN>, op::add<in<"a", CLEAN>, in<"b", CLEAN>>>>> {};

struct machine : target<edition<2>, LI, ADD, ADDI, NOT, RET, negate,
                        legal<operations<op::constant, op::add, op::neg, op::bit_not>, types<i8, i16, i32>>> {};
// clang-format on

struct shifts : target<SHR> {};
struct promises : target<CLEAN_ADD> {};

static_assert(ctisel::verify<machine>() && ctisel::verify_semantics<machine>());
static_assert(ctisel::findings<shifts>[0].tag == tag::type_ambiguous);
static_assert(ctisel::findings<promises>[0].tag == tag::type_ambiguous);

template <class Type>
std::uint64_t negated_sum(std::uint64_t given) {
    ctisel::dag<> ir;
    const auto sum = ir.make<op::add>(ir.argument<Type>(0), ir.constant<Type>(100));
    ir.make<op::ret>(ir.make<op::neg>(ir.make<op::bit_xor>(sum, ir.constant<Type>(-1))));
    ctisel::instruction_list<> selected;
    REQUIRE(ctisel::select<machine>(ir, selected));
    constexpr type_id type = ctisel::type_id_of<Type>;
    return ctisel::interpret_code<machine>(selected,
                                           {.arguments = {{type, given}}, .result_types = {type}})
        .returned.at(0);
}

TEST_CASE("one ADD serves the narrow types of its register") {
    CHECK(negated_sum<i8>(200) == 45);
    CHECK(negated_sum<i16>(65500) == 65);
    CHECK(negated_sum<i32>(65500) == 65601);
}

} // namespace
} // namespace narrow_types_test
