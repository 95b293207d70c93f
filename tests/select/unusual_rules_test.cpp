// Rules at the limits of the byte-code, and of what a cache keeps.
#include "harness/catch.hpp"
#include "select/listing.hpp"

#include <string>
#include <utility>

namespace unusual_rules_test {

using namespace ctisel::dsl;
using ctisel::dag_value;

namespace {

// clang-format off
struct GPR : register_class<holds<i32>, registers<"r0", "r1">, default_class> {};
struct ALT : register_class<holds<i32>, registers<"r0">> {};
struct VEC : register_class<holds<i32>, registers<"v0">> {};
struct inner : nonterminal<holds<i32>> {};
struct outer : nonterminal<holds<i32>> {};
struct direct_moves : feature<> {};
using d = out<"d", GPR>;
using a = in<"a", GPR>;
using b = in<"b", GPR>;

struct LI   : instruction<assembly<"li $d, $k">,      pattern<set<d, imm<"k">>>> {};
struct SUB  : instruction<assembly<"sub $d, $a, $b">, pattern<set<d, op::sub<a, b>>>> {};
struct NEG  : instruction<assembly<"neg $d, $a">,     pattern<set<d, op::neg<a>>>> {};
struct NOT  : instruction<assembly<"not $d, $a">,     pattern<set<d, op::bit_not<a>>>> {};
struct DEEP : instruction<assembly<"deep $d, $a, $k">,
    pattern<set<d, op::neg<op::neg<op::neg<op::neg<op::neg<op::neg<op::sub<a, imm<"k", range<1, 9>>>>>>>>>>>> {};
struct THIRDS : instruction<assembly<"thirds $d, $a, $k">, pattern<set<d, op::sub<a, imm<"k", range<-90, -1>, multiple_of<3>>>>>> {};
struct PRIME  : instruction<assembly<"prime $d, $a, $k">,
    pattern<set<d, op::sub<a, imm<"k", one_of<101, 103, 107, 109, 113, 127, 131, 137, 139, 149, 151, 157, 163, 167, 173, 179, 181, 1000003>>>>>> {};
template <int N>
struct STEP : instruction<name<"STEP", decimal<N>>, assembly<"step", decimal<N>, " $d, $a">, pattern<set<d, op::sub<a, lit<1000 + N>>>>> {};

struct negated  : form<inner, assembly<"-$a">,     pattern<op::neg<a>>> {};
struct inverted : form<outer, assembly<"$b & $i">, pattern<op::bit_and<b, op::bit_not<in<"i", inner>>>>> {};
struct LD : instruction<assembly<"ld $d, [$o]">, pattern<set<d, op::load<in<"o", outer>>>>> {};

struct VCLZ  : instruction<assembly<"vclz $d, $a">, pattern<set<out<"d", VEC>, op::clz<a>>>> {};
struct MOVE  : instruction<assembly<"move $d, $a">,  pattern<set<d, in<"a", VEC>>>, needs<direct_moves>> {};
struct SPILL : instruction<assembly<"spill $d, $a">, pattern<set<out<"d", ALT>, in<"a", VEC>>>, cycles<5>> {};

struct six_steps : rule<op::ctz<a>,      emit<NEG, emit<NOT, emit<NEG, emit<NOT, emit<NEG, emit<NOT, a>>>>>>> {};
struct six_others : rule<op::popcount<a>, emit<NOT, emit<NEG, emit<NEG, emit<NOT, emit<NOT, emit<NEG, a>>>>>>> {};
// clang-format on

template <int... N>
group<STEP<N>...> steps_of(std::integer_sequence<int, N...>);

/// Enough for the tree of `sub` to need long sizes, and to span two chunks.
using steps = decltype(steps_of(std::make_integer_sequence<int, 130>()));

struct machine : target<LI, SUB, NEG, NOT, DEEP, THIRDS, PRIME, steps, negated, inverted, LD, VCLZ,
                        MOVE, SPILL, six_steps, six_others> {};

} // namespace

TEMPLATE_TEST_CASE("unusual rules", "", without_cache, with_cache) {
    test_dag ir;
    const dag_value x = ir.argument<i32>(0);
    const auto minus = [&](std::int64_t k) { return ir.make<op::sub>(x, ir.constant<i32>(k)); };
    const auto code_for = [&](dag_value root, ctisel::feature_set features = {}) {
        ir.keep(root);
        test_list code;
        REQUIRE(select_into<machine, TestType>(ir, code, {.features = features}));
        return listing_of<machine>(code);
    };

    SECTION("a deep pattern") {
        dag_value value = minus(9);
        for (int i = 0; i < 6; ++i) value = ir.make<op::neg>(value);
        REQUIRE(code_for(value) == "deep %1, %0, 9");
    }
    SECTION("a multiple of what is no power of two") {
        ir.keep(minus(-12));
        REQUIRE(code_for(minus(-16)) == "thirds %1, %0, -12; li %2, -16; sub %3, %0, %2");
    }
    SECTION("a long expression, with wide numbers") {
        ir.keep(minus(1000003));
        REQUIRE(code_for(minus(105)) == "prime %1, %0, 1000003; li %2, 105; sub %3, %0, %2");
    }
    SECTION("each rule of a large tree") {
        const int n = GENERATE(Catch::Generators::range(0, 130));
        REQUIRE(code_for(minus(1000 + n)) == "step" + std::to_string(n) + " %1, %0");
    }
    SECTION("a form within a form") {
        const dag_value y = ir.argument<i32>(1);
        const dag_value address =
            ir.make<op::bit_and>(y, ir.make<op::bit_not>(ir.make<op::neg>(x)));
        REQUIRE(code_for(ir.make<op::load, i32>(address)) == "ld %2, [%1 & -%0]");
    }
    SECTION("a chain rule that needs a feature") {
        REQUIRE(code_for(ir.make<op::neg>(ir.make<op::clz>(x)),
                         ctisel::features_of<machine, direct_moves>) ==
                "vclz %1, %0; move %2, %1; neg %3, %2");
    }
    SECTION("two chain rules in its place") {
        REQUIRE(code_for(ir.make<op::neg>(ir.make<op::clz>(x))) ==
                "vclz %1, %0; spill %2, %1; neg %3, %2");
    }
    SECTION("long programs") {
        REQUIRE(code_for(ir.make<op::popcount>(ir.make<op::ctz>(x))) ==
                "not %1, %0; neg %2, %1; not %3, %2; neg %4, %3; not %5, %4; neg %6, %5; "
                "neg %7, %6; not %8, %7; not %9, %8; neg %10, %9; neg %11, %10; not %12, %11");
    }
}

} // namespace unusual_rules_test
