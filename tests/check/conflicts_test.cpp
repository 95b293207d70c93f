// Verdicts on rules that the random targets do not reach, checked against the selector itself.
#include "harness/catch.hpp"
#include "select/listing.hpp"
#include "small_core.hpp"

#include <string>

namespace conflicts_test {
namespace {

template <class... Members>
struct with : target<Members...> {};

/// The findings, as "tag subject: details", with "; " between them.
template <class... Members>
std::string verdict() {
    std::string all;
    for (const ctisel::finding& each : ctisel::findings<with<Members...>>) {
        all += all.empty() ? "" : "; ";
        all += std::string(slug(each.tag)) + " ";
        if (each.tag != ctisel::tag::uncovered) all += std::string(each.subject.view()) + " ";
        for (const ctisel::text& detail : each.details)
            if (!detail.empty()) all += "[" + std::string(detail.view()) + "]";
    }
    return all;
}

template <class... Guards>
using adds = pattern<set<rd, op::add<ra, imm<"k", Guards...>>>>;

struct has_dsp : feature<> {};
struct SEXT : instruction<assembly<"sext $rd, $ra">, pattern<set<rd, op::sext16<ra>>>> {};
struct MUL
    : instruction<assembly<"mul $rd, $ra, $rb">, pattern<set<rd, op::mul<ra, rb>>>, priority<1>> {};
using widening = pattern<set<rd, op::mul<op::sext16<ra>, op::sext16<rb>>>>;
struct MULW : instruction<assembly<"mulw $rd, $ra, $rb">, widening, needs<has_dsp>> {};
struct MULW_slow : instruction<assembly<"mulw $rd, $ra, $rb">, widening, cycles<3>, bytes<12>,
                               waive<"shadowed-rule">> {};
struct MUL_dsp
    : instruction<pattern<set<rd, op::mul<ra, rb>>>, needs<has_dsp>, bytes<2>, priority<1>> {};

test_dag widening_product() {
    test_dag ir;
    const auto left = ir.make<op::sext16>(ir.argument<i32>(0));
    ir.keep(ir.make<op::mul>(left, ir.make<op::sext16>(ir.argument<i32>(1))));
    return ir;
}

} // namespace

TEST_CASE("a specialised rule beats a general one of higher priority, unless it costs as much") {
    using chip = with<SEXT, MUL, MULW, MULW_slow>;
    const ctisel::select_options dsp{.features = ctisel::features_of<chip, has_dsp>};
    CHECK(selected<chip>(widening_product(), dsp) == "mulw %2, %0, %1");
    // The selector bears out the verdict that MULW_slow waives.
    const std::string in_three_steps = "sext %1, %0; sext %3, %2; mul %4, %1, %3";
    CHECK(selected<chip>(widening_product()) == in_three_steps);
    CHECK(selected<chip>(widening_product(), {ctisel::objective::size}) == in_three_steps);
}

TEST_CASE("enabling a feature does not make its fallback an error") {
    CHECK(verdict<MUL, MUL_dsp, enables<has_dsp>>().empty());
}

namespace {

struct ADD_small : instruction<adds<>, bytes<2>, cycles<3>> {};
struct ADD_quick : instruction<adds<>, bytes<6>, cycles<1>> {};
struct ADD_middling : instruction<adds<>, bytes<4>, cycles<2>> {};

struct is_lucky {
    constexpr bool operator()(const auto& /*captures*/) const { return true; }
};
struct ADD_hooked : instruction<adds<>, bytes<1>, when<is_lucky>> {};
struct ADD_hooked_dear : instruction<adds<>, bytes<9>, cycles<9>, when<is_lucky>> {};

using one_bit = where<op::eq<op::popcount<self>, lit<1>>>;
struct ADD_bit : instruction<adds<one_bit>> {};
struct ADD_bit_dear : instruction<adds<one_bit>, bytes<6>, cycles<2>> {};

struct ADD_never : instruction<adds<range<1, 3>, multiple_of<4>>> {};

struct add_either_way : rule<either<op::add<ra, rb>, op::sub<ra, op::neg<rb>>>, emit<ADD, ra, rb>,
                             bytes<9>, cycles<9>> {};

struct LOAD : instruction<pattern<set<rd, op::load<ra>>>> {};
using adds_memory = pattern<set<rd, op::add<ra, op::load<rb>>>>;
struct ADD_memory : instruction<adds_memory> {};
struct ADD_volatile : instruction<adds_memory, bytes<6>, cycles<2>, folds_volatile> {};

} // namespace

TEST_CASE("a rule may be hidden by one rule for size and another for speed") {
    CHECK(verdict<ADD_small, ADD_quick, ADD_middling>() ==
          "shadowed-rule ADD_middling [ADD_quick][ADD_small]");
    CHECK(verdict<ADD_small, ADD_middling>().empty());
}

TEST_CASE("a rule with a guard hook hides nothing, but may be hidden") {
    CHECK(verdict<ADD_hooked, ADD_middling, ADD_hooked_dear>() ==
          "shadowed-rule ADD_hooked_dear [ADD_middling]");
}

TEST_CASE("guards that are written alike are compared over any range") {
    CHECK(verdict<ADD_bit, ADD_bit_dear>() == "shadowed-rule ADD_bit_dear [ADD_bit]");
}

TEST_CASE("a rule that matches nothing can never win") {
    CHECK(verdict<ADD_never>() ==
          "empty-guard ADD_never [k]; shadowed-rule ADD_never [its own guards]");
}

TEST_CASE("a rule stands while one of its alternatives can win") {
    CHECK(verdict<ADD, add_either_way>().empty());
}

TEST_CASE("a dearer rule stands if it alone folds a volatile access") {
    CHECK(verdict<LOAD, ADD, ADD_memory, ADD_volatile>().empty());
}

namespace {

template <template <class...> class... Operations>
using on_i32 = legal<operations<Operations...>, types<i32>>;

struct LI12 : instruction<pattern<set<rd, imm<"k", signed_bits<12>>>>> {};
struct LUI : instruction<pattern<set<rd, imm<"k", multiple_of<4096>>>>, priority<1>> {};

struct BRANCH_LESS : instruction<pattern<op::branch<op::slt<ra, rb>, label<"to">>>> {};
struct FLAG : register_class<holds<i1>, registers<"p0">> {};
struct LESS : instruction<pattern<set<out<"p", FLAG>, op::slt<ra, rb>>>> {};
struct BRANCH : instruction<pattern<op::branch<in<"p", FLAG>, label<"to">>>> {};

struct WIDE : register_class<holds<i64>, registers<"x0">> {};

struct ACC : register_class<holds<i32>, registers<"acc">> {};
using acc = in<"s", ACC>;
struct MUL_acc : instruction<pattern<set<out<"d", ACC>, op::mul<ra, rb>>>> {};
struct FROM_ACC : instruction<pattern<set<rd, acc>>> {};
struct LOAD_acc : instruction<pattern<set<out<"d", ACC>, op::load<ra>>>> {};
struct NEG : instruction<pattern<set<rd, op::neg<ra>>>, cycles<2>> {};
struct NEG_acc : instruction<pattern<set<rd, op::neg<acc>>>> {};
using divides = op::udivrem<ra, rb>;
struct DIV : instruction<pattern<set<rd, out<"r", GPR>, divides>>, cycles<2>> {};
struct DIV_acc : instruction<pattern<set<rd, out<"r", ACC>, divides>>, bytes<6>> {};

struct STACK : register_class<holds<i32>, registers<"s0">, call_class> {};
struct POP : instruction<pattern<set<rd, in<"s", STACK>>>> {};
struct PUSH : instruction<pattern<set<out<"d", STACK>, ra>>> {};
struct RET_nothing : instruction<pattern<op::ret<>>> {};
struct RET : instruction<operands<variable_operands>, pattern<op::ret<>>> {};

} // namespace

TEST_CASE("a gap among constants is shown by the least one") {
    CHECK(verdict<LI12, LUI, on_i32<op::constant>>() == "uncovered [constant:i32 2048]");
}

TEST_CASE("a fused pattern covers nothing, since its inner node may be shared or far away") {
    using comparisons = on_i32<op::slt, op::branch>;
    CHECK(verdict<BRANCH_LESS, LESS, comparisons>() == "uncovered [branch(i1, label_type)]");
    CHECK(verdict<BRANCH_LESS, LESS, BRANCH, comparisons>().empty());
    CHECK(verdict<BRANCH_LESS, on_i32<op::slt>>() ==
          "uncovered [slt:i1(i32, i32)][as no register class holds i1]");
}

TEST_CASE("hooks never count towards coverage") {
    struct ADD_if : instruction<pattern<set<rd, op::add<ra, rb>>>, when<is_lucky>> {};
    CHECK(verdict<ADD_if, on_i32<op::add>>() == "uncovered [add:i32(i32, i32)]");
}

TEST_CASE("takes and results narrow what is legal") {
    CHECK(verdict<LOAD, WIDE, legal<operations<op::load>, results<i32>, types<i32, i64>>>() ==
          "uncovered [load:i32(i64)]");
    CHECK(verdict<LOAD, WIDE, legal<operations<op::load>, takes<i32>, types<i32, i64>>>() ==
          "uncovered [load:i64(i32)]");
    CHECK(verdict<LOAD, on_i32<op::fadd>>() ==
          "uncovered [fadd][at the types in its legal, as none fits it]");
}

TEST_CASE("a value must reach the class that phis use") {
    CHECK(verdict<MUL_acc, on_i32<op::mul>>() == "uncovered [phi(mul:i32(i32, i32))]");
    CHECK(verdict<MUL_acc, FROM_ACC, on_i32<op::mul>>().empty());
    CHECK(verdict<DIV, DIV_acc, on_i32<op::udivrem>>() == "uncovered [phi(udivrem:i32 in ACC)]");
}

TEST_CASE("arguments and further operands pass through the call class") {
    CHECK(verdict<ADD, STACK, RET, on_i32<op::add, op::ret>>() ==
          "uncovered [phi(argument:i32)]; uncovered [ret(phi:i32)]");
    CHECK(verdict<ADD, PUSH, POP, RET_nothing, on_i32<op::add, op::ret>>() ==
          "uncovered [ret(...)]");
}

TEST_CASE("a load cannot be wanted in two classes that have no way between them") {
    using stranding = group<LOAD, LOAD_acc, ADD, NEG, NEG_acc, on_i32<op::load, op::add, op::neg>>;
    CHECK(verdict<stranding>() == "uncovered [load:i32][used in both GPR and ACC]");
    CHECK(verdict<stranding, FROM_ACC>().empty());

    test_dag ir;
    const auto loaded = ir.make<op::load, i32>(ir.argument<i32>(0));
    ir.keep(ir.make<op::add>(loaded, ir.make<op::neg>(loaded)));
    test_list code;
    CHECK(select_into<with<stranding, waive<"uncovered">>>(ir, code).error ==
          ctisel::select_error::cannot_select);
}

} // namespace conflicts_test
