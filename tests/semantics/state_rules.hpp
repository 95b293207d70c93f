// Rules that are right or wrong in more than their values: in what they leave in reserved
// registers, in where they may trap, and in when they read an operand. Each right one is named
// `keeps_...`.
#pragma once

#include <ctisel/dsl.hpp>

// clang-format off
namespace stateful {

using namespace ctisel::dsl;

struct R : register_class<holds<i8>, registers<"r0", "r1", "r2", "zero", "at", "sp">, reserved<"zero", "at", "sp">> {};
struct source : nonterminal<holds<i8>> {};
struct nested : nonterminal<holds<i8>> {};
struct plain : nonterminal<holds<i8>> {};
struct popped : nonterminal<holds<i8>> {};

using d = out<"d", R>;
using a = in<"a", R>;
using b = in<"b", R>;
using c = in<"c", R>;
using s = in<"s", source>;
using n = in<"n", nested>;
using p = in<"p", plain>;
using to = label<"to">;
using sp = reg<"sp">;
using is_zero = op::eq<arg<1>, lit<0>>;

template <class...> struct safe_div : operation<results<i8>, takes<i8, i8>,
    meaning<op::select<is_zero, lit<0>, op::udiv<arg<0>, arg<1>>>>> {};
template <class...> struct load_unless : operation<results<i8>, takes<i8, i8>, may_load<>,
    meaning<op::select<is_zero, op::load<i8, arg<0>>, arg<1>>>> {};

template <class... Attributes>
using negation = instruction<meaning<set<d, op::neg<a>>>, Attributes...>;

struct Register : form<source, pattern<b>> {};
struct Memory   : form<source, pattern<op::load<b>>> {};
struct Nested   : form<nested, pattern<op::bit_not<s>>> {};
struct Plain    : form<plain, pattern<b>> {};
struct Top      : form<plain, pattern<op::bit_not<b>>, implicit_uses<sp>> {};
struct Popping  : form<popped, pattern<op::load<b>>, meaning<set<sp, op::add<sp, lit<1>>>>> {};

struct NEG   : negation<> {};
struct NEGS  : negation<clobbers<sp>> {};
struct NEGT  : negation<clobbers<reg<"at">>, waive<"clobbered-state">> {};
struct NEGR  : negation<clobbers<reg<"r0">, reg<"zero">>> {};
struct NEGI  : instruction<meaning<set<d, op::neg<in<"a", R, fixed<"sp">>>>>> {};
struct NEGO  : instruction<meaning<set<out<"d", R, fixed<"sp">>, op::neg<a>>>> {};
struct NEGZI : instruction<meaning<set<d, op::neg<in<"a", R, fixed<"zero">>>>>> {};
struct NEGZO : instruction<meaning<set<out<"d", R, fixed<"zero">>, op::neg<a>>>> {};
struct NEG1  : instruction<operands<d, in<"a", R, fixed<"r1">>>, meaning<set<d, op::neg<reg<"r1">>>>> {};
struct NEGP  : instruction<meaning<set<d, op::neg<p>>>> {};
struct SET1  : instruction<meaning<set<reg<"r1">, a>>> {};
struct MOVE  : instruction<meaning<set<sp, op::add<sp, imm<"k">>>>> {};
struct BEQZ  : instruction<pattern<op::branch<op::eq<a, lit<0>>, to>>> {};
struct DIV   : instruction<pattern<set<d, op::udiv<a, b>>>> {};
struct DIVZ  : instruction<operands<d, a, b>, meaning<set<d, op::select<op::eq<b, lit<0>>, lit<0>, op::udiv<a, b>>>>> {};
struct CHECK : instruction<meaning<set<d, op::trapping_udiv<a, op::zext<op::ult<b, lit<8>>>>>>> {};
struct SHL   : instruction<pattern<set<d, op::masked_shl<a, b>>>> {};
struct SELZ  : instruction<pattern<set<d, op::select<op::eq<a, lit<0>>, b, c>>>> {};
struct LD    : instruction<pattern<set<d, op::load<a>>>> {};
struct LDZ   : instruction<operands<d, a, b>, meaning<set<d, op::select<op::eq<b, lit<0>>, op::load<a>, b>>>> {};
struct ST    : instruction<pattern<op::store<a, b>>> {};
struct ADDM  : instruction<pattern<op::store<a, op::add<op::load<a>, s>>>> {};
struct ADDN  : instruction<pattern<op::store<a, op::add<op::load<a>, n>>>> {};

using grow = emit<MOVE, lit<-4>>;
using shrink = emit<MOVE, lit<4>>;
template <class... Result> using negates = rule<op::neg<a>, Result...>;
template <class Last> using adds_twice = op::store<a, op::add<op::add<op::load<a>, c>, Last>>;
using add_c = emit<ADDM, a, emit<Register, c>>;

struct keeps_stack      : negates<grow, shrink, emit<NEG, a>> {};
struct keeps_waiver     : negates<emit<NEGT, a>> {};
struct keeps_reserved   : negates<emit<NEGR, a>> {};
struct keeps_fixed      : negates<emit<NEG1, a>> {};
struct leaks_stack      : negates<grow, emit<NEG, a>> {};
struct clobbers_stack   : negates<emit<NEGS, a>> {};
struct input_in_stack   : negates<emit<NEGI, a>> {};
struct output_in_stack  : negates<emit<NEGO, a>> {};
struct input_in_zero    : negates<emit<NEGZI, a>> {};
struct output_in_zero   : negates<emit<NEGZO, a>> {};
struct overwritten_by_fixed : negates<emit<SET1, a>, emit<NEG1, reg<"zero">>, emit<NEG, reg<"r1">>> {};
struct leaks_on_branch  : rule<op::branch<op::eq<a, lit<0>>, to>, grow, emit<BEQZ, a, to>, shrink> {};
struct keeps_operand    : rule<op::neg<p>, grow, shrink, emit<NEGP, p>> {};
struct moves_operand    : rule<op::neg<p>, grow, emit<NEGP, into<"r">, p>, shrink, yield<temp<"r">>> {};

struct keeps_safe       : rule<safe_div<a, b>, emit<DIVZ, a, b>> {};
struct keeps_risk       : rule<op::select<op::eq<b, lit<0>>, b, op::udiv<a, b>>, emit<SELZ, b, b, emit<DIV, a, b>>> {};
struct divides_by_zero  : rule<safe_div<a, b>, emit<SELZ, b, b, emit<DIV, a, b>>> {};
struct traps_on_count   : rule<op::shl<a, b>, emit<SHL, emit<CHECK, a, b>, b>> {};
struct keeps_condition  : rule<load_unless<a, b>, emit<LDZ, a, b>> {};
struct speculates       : rule<load_unless<a, b>, emit<SELZ, b, emit<LD, a>, b>> {};

struct keeps_order      : rule<adds_twice<s>, emit<ADDM, a, s>, add_c> {};
struct reads_late       : rule<adds_twice<s>, add_c, emit<ADDM, a, s>> {};
struct reads_inner_late : rule<adds_twice<n>, add_c, emit<ADDN, a, n>> {};
struct loads_late       : rule<op::store<a, op::load<i8, b>>, emit<ST, a, b>, emit<ST, a, emit<LD, b>>> {};

struct machine : target<hardwired<"zero", 0>, Register, Memory, Nested, Plain, Top, Popping,
    instructions<NEG, NEGS, NEGT, NEGR, NEGI, NEGO, NEGZI, NEGZO, NEG1, NEGP, SET1, MOVE, BEQZ, DIV, DIVZ, CHECK, SHL,
                 SELZ, LD, LDZ, ST, ADDM, ADDN>,
    rules<keeps_stack, keeps_waiver, keeps_reserved, keeps_fixed, leaks_stack, clobbers_stack, input_in_stack,
          output_in_stack, input_in_zero, output_in_zero, overwritten_by_fixed, leaks_on_branch, keeps_operand,
          moves_operand, keeps_safe, keeps_risk, divides_by_zero, traps_on_count, keeps_condition, speculates,
          keeps_order, reads_late, reads_inner_late, loads_late>> {};

} // namespace stateful
// clang-format on
