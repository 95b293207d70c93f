// Targets at the edge of what the selector's fixed-size state can hold.
#include "harness/catch.hpp"
#include "select/listing.hpp"

#include <cstdint>
#include <ctisel/ctisel.hpp>

namespace extremes_test {

using namespace ctisel::dsl;

// clang-format off
namespace extremes {

struct G : register_class<holds<i32>, registers<"r0", "r1">, default_class> {};
struct A : register_class<holds<i32>, registers<"a0">> {};
struct B : register_class<holds<i32>, registers<"b0">> {};
using d = out<"d", G>;
using a = in<"a", G>;
using b = in<"b", G>;

struct ADD : instruction<assembly<"add $d, $a, $b">, pattern<set<d, op::add<a, b>>>> {};
struct LD  : instruction<assembly<"ld $d, $a">, pattern<set<d, op::load<a>>>, cycles<3>> {};
struct LDA : instruction<assembly<"lda $d, $a">, pattern<set<out<"d", A>, op::load<a>>>> {};
struct with_a_dead_end : target<LD, LDA, ADD, legal<types<i32>, operations<op::load, op::add>>> {};

struct inner : nonterminal<holds<i32>> {};
struct outer : nonterminal<holds<i32>> {};
template <class Class> using sum = op::add<op::add<in<"a", Class>, in<"b", Class>>, op::add<in<"c", Class>, in<"e", Class>>>;
struct four    : form<inner, pattern<sum<G>>> {};
struct sixteen : form<outer, pattern<sum<inner>>> {};
struct SUM     : instruction<pattern<set<d, sum<outer>>>> {};
struct with_nested_forms : target<ADD, SUM, four, sixteen> {};
struct DEAR_ADD : instruction<pattern<set<d, op::add<a, b>>>, cycles<4000>> {};
struct DEAR_SUM : instruction<pattern<set<d, sum<outer>>>, cycles<3000>> {};
struct with_dear_forms : target<DEAR_ADD, DEAR_SUM, SUM, four, sixteen, waive<"shadowed-rule">> {};

template <class To, class From, template <class...> class Operation, int Cycles>
using unary = instruction<pattern<set<out<"d", To>, Operation<in<"a", From>>>>, cycles<Cycles>>;
struct NEG_GG : unary<G, G, op::neg, 40> {};
struct NEG_AG : unary<A, G, op::neg, 1> {};
struct NEG_AA : unary<A, A, op::neg, 1> {};
struct NEG_BG : unary<B, G, op::neg, 30> {};
struct NEG_BB : unary<B, B, op::neg, 30> {};
struct NOT_GG : unary<G, G, op::bit_not, 1> {};
struct NOT_GB : unary<G, B, op::bit_not, 2> {};
struct with_diverging_costs : target<NEG_GG, NEG_AG, NEG_AA, NEG_BG, NEG_BB, NOT_GG, NOT_GB> {};

} // namespace extremes
// clang-format on

namespace {

ctisel::dag_value sum_tree(test_dag& ir, ctisel::dag_value leaf, int depth) {
    if (depth == 0) return leaf;
    const ctisel::dag_value left = sum_tree(ir, leaf, depth - 1);
    return ir.make<op::add>(left, sum_tree(ir, leaf, depth - 1));
}

} // namespace

TEST_CASE("a kept effect takes the class that its users need") {
    test_dag ir;
    const auto address = ir.argument<i32>(0);
    const auto loaded = ir.keep(ir.make<op::load, i32>(address));
    CHECK(selected<extremes::with_a_dead_end>(ir) == "lda %1, %0");
    ir.keep(ir.make<op::add>(loaded, address));
    CHECK(selected<extremes::with_a_dead_end>(ir) == "ld %1, %0; add %2, %1, %0");
}

TEST_CASE("an instruction has room for all that its forms can hold") {
    test_dag ir;
    ir.keep(sum_tree(ir, ir.argument<i32>(0), 6));
    test_list code;
    REQUIRE(select_into<extremes::with_nested_forms>(ir, code));
    REQUIRE(code.size() == 2);
    CHECK(code[1].operands.size() == 1 + 4 + 16 + 64);
}

TEST_CASE("the cover stays optimal where costs differ by more than 16 bits") {
    SECTION("along a chain, between classes that do not convert") {
        for (const std::uint64_t length : {600U, 50000U}) {
            test_dag ir;
            auto value = ir.argument<i32>(0);
            for (std::uint64_t i = 0; i != length; ++i) value = ir.make<op::neg>(value);
            ir.keep(ir.make<op::bit_not>(value));
            test_list code;
            CHECK(select_into<extremes::with_diverging_costs>(ir, code).cost == 30 * length + 2);
        }
    }
    SECTION("within one instruction's forms") {
        test_dag ir;
        ir.keep(sum_tree(ir, ir.argument<i32>(0), 6));
        test_list code;
        CHECK(select_into<extremes::with_dear_forms>(ir, code).cost == 1);
    }
}

TEST_CASE("only a target that needs wide costs pays for them") {
    CHECK(sizeof(ctisel::scratch_cell<extremes::with_nested_forms, test_dag>) == 12 + 4 * 3);
    CHECK(sizeof(ctisel::scratch_cell<extremes::with_diverging_costs, test_dag>) > 12 + 4 * 3);
}

} // namespace extremes_test
