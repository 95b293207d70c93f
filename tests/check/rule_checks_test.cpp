// Immediates, memory, flags and features: one target has every mistake, beside its correction.
#include "check/said.hpp"
#include "harness/catch.hpp"

#include <ctisel/ctisel.hpp>
#include <sstream>

namespace rule_checks_test {
namespace {

using namespace ctisel::dsl;

// clang-format off
struct GPR : register_class<holds<i64>, registers<"a0", "a1", "a2", "a3">> {};
struct BYTE : register_class<holds<i8>, registers<"b0", "b1">> {};
struct HALF : register_class<holds<i32>, registers<"h0", "h1">> {};
struct PAIR : register_class<holds<f64>, pairs_of<HALF>> {};
using rd = out<"rd", GPR>;
using a = in<"a", GPR>;
using b = in<"b", GPR>;
using x = in<"x", GPR>;

template <class... Guards>
using c = imm<"c", Guards...>;
template <class... Guards>
using taking = instruction<operands<rd, a, imm<"k", Guards...>>, no_effects>;
template <class Instruction, class Constant, class Value = Constant, class... Attributes>
using giving = rule<op::sub<a, Constant>, emit<Instruction, a, Value>, Attributes...>;

struct SUB32 : taking<signed_bits<32>> {};
struct SUB12 : taking<signed_bits<12>> {};
struct SUB4X : taking<unsigned_bits<8>, multiple_of<4>> {};
struct SHIFT : taking<range<0, 63>> {};
struct SCALE : taking<one_of<1, 2, 4, 8>> {};
using is_power = where<op::eq<op::bit_and<self, op::sub<self, lit<1>>>, lit<0>>>;
struct POWER : taking<is_power> {};

using sum = op::add<imm<"p">, imm<"q">>;
struct one_past       : giving<SUB32, c<range<-0x80000000L, 0x80000000L>>> {};
struct at_the_edge    : giving<SUB32, c<signed_bits<32>>> {};
struct misaligned     : giving<SUB4X, c<range<0, 100>, multiple_of<2>>> {};
struct scaled_up      : giving<SUB4X, c<range<0, 63>>, op::shl<c<>, lit<2>>> {};
struct hole_inside    : giving<SCALE, c<range<1, 4>>> {};
struct by_power       : giving<SCALE, c<range<0, 3>>, op::shl<lit<1>, c<>>> {};
struct log_of_zero    : giving<SHIFT, c<is_power>, op::ctz<c<>>> {};
struct log_of_power   : giving<SHIFT, c<where<op::eq<op::popcount<self>, lit<1>>>>, op::ctz<c<>>> {};
struct nonzero_rest   : giving<SCALE, c<where<op::bit_and<self, lit<1>>>>, op::bit_and<c<>, lit<1>>> {};
struct same_predicate : giving<POWER, c<is_power>> {};
struct literal        : giving<SUB12, lit<7>, lit<4096>> {};
struct by_condition   : giving<SUB12, c<>, c<>, where<op::ult<c<>, lit<2048>>>> {};
struct by_type        : rule<op::zext<i64, op::add<in<"n", BYTE>, c<>>>, emit<SUB12, reg<"a0">, c<>>, waive<"source-operand-dead">> {};
struct any_sum        : rule<op::sub<a, sum>, emit<SUB12, a, sum>> {};
struct bounded_sum    : rule<op::sub<a, sum>, emit<SUB12, a, sum>, where<op::sle<sum, lit<2047>>>, where<op::sge<sum, lit<-2048>>>> {};
struct too_hard       : giving<SUB12, c<>, op::bit_xor<c<>, c<>>> {};
struct excused        : giving<SUB12, c<>, c<>, waive<"immediate-overflow">> {};
struct not_in_set     : giving<SUB12, c<range<0, 9>, one_of<10, 12>>> {};
struct contradictory  : giving<SUB12, c<range<0, 9>>, c<>, where<op::sgt<c<>, lit<9>>>> {};
using immediates = group<SUB32, SUB12, SUB4X, SHIFT, SCALE, POWER, one_past, at_the_edge, misaligned, scaled_up, hole_inside,
    by_power, log_of_zero, log_of_power, nonzero_rest, same_predicate, literal, by_condition, by_type, any_sum, bounded_sum, too_hard, excused,
    not_in_set, contradictory>;

struct in_memory : nonterminal<holds<i64>> {};
using m = in<"m", in_memory>;
struct at : form<in_memory, pattern<op::load<i64, a>>> {};
struct LD  : instruction<pattern<set<rd, op::load<a>>>> {};
struct LW  : instruction<pattern<set<out<"rd", HALF>, op::load<a>>>> {};
struct SD  : instruction<meaning<op::store<a, b>>> {};
struct ADDM : instruction<meaning<set<rd, op::add<a, m>>>> {};
struct ADDL : instruction<meaning<set<rd, op::add<a, op::load<b>>>, set<reg<"a3">, op::load<i64, b>>>> {};
struct wider_store    : rule<op::store8<a, b>, emit<SD, a, b>> {};
struct wider_by_form  : rule<op::add<a, op::zload8<i64, b>>, emit<ADDM, a, emit<at, b>>> {};
struct same_by_form   : rule<op::add<a, op::load<i64, b>>, emit<ADDM, a, emit<at, b>>> {};
struct form_twice     : rule<op::mul<a, op::load<i64, b>>, emit<at, b, into<"f">>, emit<ADDM, emit<ADDM, a, temp<"f">>, temp<"f">>> {};
struct operand_twice  : rule<op::mul<a, m>, emit<ADDM, emit<ADDM, a, m>, m>> {};
struct invented_load  : rule<op::neg<a>, emit<LD, a>> {};
struct stated_twice   : rule<op::add<a, op::load<i64, b>>, emit<ADDL, a, b>> {};
struct wider_meaning  : rule<op::add<a, op::zload16<i64, b>>, emit<ADDL, a, b>> {};
struct in_halves      : rule<op::load<f64, a>, yield<PAIR, emit<LW, a>, emit<LW, emit<SUB12, a, lit<-4>>>>> {};
using memory = group<at, LD, LW, SD, ADDM, ADDL, wider_store, wider_by_form, same_by_form, form_twice, operand_twice,
    invented_load, stated_twice, wider_meaning, in_halves>;

struct LESS : flag<> {};
struct condition : nonterminal<holds<i1>> {};
using cc = in<"cc", condition>;
struct is_less : form<condition, meaning<LESS>> {};
struct CMP  : instruction<meaning<set<LESS, op::slt<a, b>>>> {};
struct ZERO : instruction<meaning<set<rd, lit<0>>, set<LESS, lit<0>>>> {};
struct CMOV : instruction<meaning<set<rd, op::select<cc, a, b>>>> {};
struct TO_A0 : instruction<meaning<set<reg<"a0">, a>>> {};
struct IN_A0 : instruction<meaning<set<rd, op::neg<in<"a", GPR, fixed<"a0">>>>>> {};
struct compare        : rule<op::slt<a, b>, emit<CMP, a, b>, emit<is_less>> {};
struct spoils_compare : rule<op::sgt<a, b>, emit<CMP, b, a>, emit<ZERO>, emit<is_less>> {};
struct zero_first     : rule<op::select<cc, a, lit<0>>, emit<CMOV, cc, a, emit<ZERO>>> {};
struct zero_between   : rule<op::select<cc, a, b>, emit<CMOV, cc, a, b, into<"t">>, emit<CMOV, cc, temp<"t">, emit<ZERO>>> {};
struct two_conditions : rule<op::select<op::bit_and<cc, in<"dd", condition>>, a, b>,
    emit<CMOV, cc, a, b, into<"t">>, emit<CMOV, in<"dd", condition>, temp<"t">, b, into<"u">>, emit<CMOV, cc, temp<"u">, b>> {};
struct takes_register : rule<op::rotl<a, b>, emit<TO_A0, a>, emit<IN_A0, b, into<"t">>, emit<CMOV, emit<is_less>, temp<"t">, reg<"a0">>> {};
struct keeps_register : rule<op::rotr<a, b>, emit<IN_A0, b, into<"t">>, emit<TO_A0, a>, emit<CMOV, emit<is_less>, temp<"t">, reg<"a0">>> {};
using state = group<is_less, CMP, ZERO, CMOV, TO_A0, IN_A0, compare, spoils_compare, zero_first, zero_between, two_conditions,
    takes_register, keeps_register>;

struct base : feature<> {};
struct extended : feature<implies<base>> {};
struct other : feature<excludes<base>> {};
struct NEW : instruction<operands<rd, a>, no_effects, needs<base>> {};
struct OLD : instruction<operands<rd, a>, no_effects, lacks<base>> {};
struct NEW_FORM : form<in_memory, meaning<op::neg<a>>, needs<extended>> {};
struct implied        : rule<op::clz<a>, emit<NEW, a>, needs<extended>> {};
struct excluded       : rule<op::clz<a>, emit<OLD, a>, needs<other>> {};
struct not_excluded   : rule<op::ctz<a>, emit<OLD, a>, lacks<extended>> {};
struct gated_form     : rule<op::sub<a, b>, emit<ADDM, a, emit<NEW_FORM, b>>, needs<base>> {};
using features = group<NEW, OLD, NEW_FORM, implied, excluded, not_excluded, gated_form>;

template <class...> struct negated : fragment<op::fneg<arg<0>>> {};
struct MISTYPED   : instruction<meaning<set<rd, op::add<a, in<"n", BYTE>>>>> {};
struct IN_FRAGMENT : instruction<meaning<set<rd, negated<a>>>> {};
struct MISCOUNTED : instruction<meaning<set<rd, op::add<a>>>> {};
struct UNLISTED   : instruction<operands<rd, a>, meaning<set<rd, op::add<a, b>>>> {};
struct TIED_FIRST : instruction<in_order<set<out<"rd", GPR, tied_to<"a">, early_clobber>, b>, set<out<"re", GPR>, a>>> {};
struct READ_FIRST : instruction<in_order<set<rd, op::add<a, b>>, set<out<"re", GPR>, lit<0>>>> {};
struct PRINTED    : instruction<meaning<set<rd, a>>, assembly<"mv ${rd}x, ${a:GPR}, $$b, ${x}">> {};

struct always { constexpr bool operator()(const auto& /*captures*/) const { return true; } };
struct hooked : rule<op::popcount<a>, emit<NEW, a>, needs<base>, when<always>> {};
struct broken : rule<op::popcount<a>, emit<NEW, x>> {};

struct faulty : target<immediates, memory, state, features, hooked, broken,
    MISTYPED, IN_FRAGMENT, MISCOUNTED, UNLISTED, TIED_FIRST, READ_FIRST, PRINTED> {};
// clang-format on

std::string said(std::string_view subject) { return said_of<faulty>(subject); }

} // namespace

TEST_CASE("an immediate that does not fit is shown with the constant that leads to it") {
    CHECK(said("one_past") == "immediate-overflow: operand k of SUB32 cannot take 2147483648, "
                              "which it gets when c is 2147483648");
    CHECK(said("misaligned") ==
          "immediate-overflow: operand k of SUB4X cannot take 98, which it gets when c is 98");
    CHECK(said("hole_inside") ==
          "immediate-overflow: operand k of SCALE cannot take 3, which it gets when c is 3");
    CHECK(said("log_of_zero") ==
          "immediate-overflow: operand k of SHIFT cannot take 64, which it gets when c is 0");
    CHECK(said("literal") == "immediate-overflow: operand k of SUB12 cannot take 4096");
    CHECK(said("any_sum").starts_with("immediate-overflow"));
    CHECK(said("too_hard").starts_with("immediate-unproven"));
}

TEST_CASE("an immediate that always fits is accepted") {
    for (const char* name :
         {"at_the_edge", "scaled_up", "by_power", "log_of_power", "by_type", "nonzero_rest",
          "same_predicate", "by_condition", "bounded_sum", "excused"})
        CHECK(said(name).empty());
}

TEST_CASE("guards must admit something") {
    CHECK(said("not_in_set") == "empty-guard: no constant passes the guards on c");
    CHECK(said("contradictory") == "empty-guard: no constant passes the guards on c");
}

TEST_CASE("a result accesses memory as its source does") {
    CHECK(said("wider_store") == "memory-width: the pattern writes 1 bytes, but SD writes 8");
    CHECK(said("wider_by_form") == "memory-width: the pattern reads 1 bytes, but at reads 8");
    CHECK(said("wider_meaning") == "memory-width: the pattern reads 2 bytes, but ADDL reads 8");
    CHECK(said("form_twice") ==
          "memory-count: the number of loads is 1 in the pattern but 2 in the result, with at");
    CHECK(said("operand_twice") ==
          "memory-count: the number of accesses is 1 in the pattern but 2 in the result, with m");
    CHECK(said("invented_load") ==
          "memory-count: the number of loads is 0 in the pattern but 1 in the result, with LD");
    for (const char* name : {"same_by_form", "stated_twice", "in_halves"})
        CHECK(said(name).empty());
}

TEST_CASE("a sequence keeps the flags and registers that it needs") {
    CHECK(said("spoils_compare") ==
          "clobbered-state: ZERO overwrites LESS before the result's user reads it");
    CHECK(said("zero_between") == "clobbered-state: ZERO overwrites LESS before CMOV reads it");
    CHECK(said("two_conditions") == "clobbered-state: dd overwrites LESS before CMOV reads it");
    CHECK(said("takes_register") == "clobbered-state: IN_A0 overwrites a0 before CMOV reads it");
    for (const char* name : {"compare", "zero_first", "keeps_register"}) CHECK(said(name).empty());
}

TEST_CASE("what a rule emits is allowed by its features") {
    CHECK(said("not_excluded") == "missing-feature: it emits OLD, which lacks base");
    CHECK(said("gated_form") == "missing-feature: it emits NEW_FORM, which needs extended");
    CHECK(said("implied").empty());
    CHECK(said("excluded").empty());
}

TEST_CASE("meanings and templates are checked like patterns") {
    CHECK(said("MISTYPED") == "type-contradiction: n cannot be both i8 and i64");
    CHECK(said("IN_FRAGMENT").starts_with("type-contradiction"));
    CHECK(said("MISCOUNTED") == "node-operand-count: add is given the wrong number of operands");
    CHECK(said("UNLISTED") == "operand-not-in-list: it uses b, which is not among its operands");
    CHECK(said("TIED_FIRST") == "missing-early-clobber: rd is written before the last read of a");
    CHECK(said("READ_FIRST").empty());
    CHECK(said("PRINTED") == "unknown-operand: x is not the name of an operand or temporary, but "
                             "its assembly uses it");
}

TEST_CASE("one report has the findings of every check that could run, and the hooks") {
    std::ostringstream out;
    CHECK(ctisel::print_findings<faulty>(out) == ctisel::findings<faulty>.size());
    const std::string report = out.str();
    CHECK(
        report.starts_with("ctisel[result-operand-not-in-source]: broken (rule_checks_test.cpp:"));
    CHECK(report.find("; narrow the guard\n") != std::string::npos);
    CHECK(report.find("Some checks wait") != std::string::npos);
    CHECK(report.find("more findings") == std::string::npos);
    CHECK(report.find("\nhooked (rule_checks_test.cpp:") != std::string::npos);
    STATIC_REQUIRE(ctisel::unchecked_rules<faulty>.size() == 1);
}

} // namespace rule_checks_test
