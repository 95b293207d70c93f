// A 32-bit machine with a little of everything that makes selection hard.
#pragma once

#include <ctisel/ctisel.hpp>

// clang-format off
namespace toy {

using namespace ctisel::dsl;

struct GPR  : register_class<holds<i32>, registers<"r0", "r1", "r2", "r3", "r4", "r5", "r6", "r7">, default_class> {};
struct LOW  : register_class<holds<i32>, registers<"r0", "r1">> {};
struct VEC  : register_class<holds<i32>, registers<"v0", "v1">> {};
struct BOOL : register_class<holds<zero_extended<i1>>, registers<"r0", "r1", "r2", "r3", "r4", "r5", "r6", "r7">> {};
struct address   : nonterminal<holds<i32>> {};
struct source    : nonterminal<holds<i32>> {};
struct condition : nonterminal<holds<i1>> {};
struct LESS  : flag<> {};
struct EQUAL : flag<> {};
struct has_multiply : feature<> {};
struct has_madd     : feature<implies<has_multiply>> {};

using d = out<"d", GPR>;
using a = in<"a", GPR>;
using b = in<"b", GPR>;
using c = in<"c", GPR>;
using p = in<"p", address>;
using s = in<"s", source>;
using cc = in<"cc", condition>;
using truth = in<"truth", BOOL>;
using small = imm<"k", signed_bits<8>>;
using scale = imm<"n", range<1, 3>>;

struct at_base    : form<address, assembly<"[$a]">,              pattern<a>> {};
struct at_offset  : form<address, assembly<"[$a + $k]">,         pattern<op::add<a, imm<"k", signed_bits<8>, multiple_of<4>>>>, bytes<1>> {};
struct at_scaled  : form<address, assembly<"[$a + $b << $n]">,   pattern<op::add<a, op::shl<b, scale>>>, bytes<1>> {};
struct in_register : form<source, assembly<"$b">,  pattern<b>> {};
struct in_memory   : form<source, assembly<"$p">,  pattern<op::load<p>>, bytes<1>, cycles<2>> {};
struct in_constant : form<source, assembly<"#$k">, pattern<small>, bytes<1>> {};
struct if_less     : form<condition, assembly<"lt">, meaning<LESS>> {};
struct if_equal    : form<condition, assembly<"eq">, meaning<EQUAL>> {};
struct if_unequal  : form<condition, assembly<"ne">, meaning<op::bit_not<EQUAL>>> {};

struct LI    : instruction<assembly<"li $d, $k">,        pattern<set<d, imm<"k">>>, bytes<6>> {};
struct LIS   : instruction<assembly<"lis $d, $k">,       pattern<set<d, small>>, bytes<2>> {};
struct LD    : instruction<assembly<"ld $d, $p">,        pattern<set<d, op::load<p>>>, bytes<2>, cycles<3>> {};
struct ST    : instruction<assembly<"st $p, $a">,        pattern<op::store<p, a>>, bytes<2>> {};
struct LEA   : instruction<assembly<"lea $d, $p">,       pattern<set<d, p>>, bytes<3>> {};
struct ADD   : instruction<assembly<"add $d, $a, $s">,   pattern<set<d, op::add<a, s>>>, bytes<2>> {};
struct SUB   : instruction<assembly<"sub $d, $a, $s">,   pattern<set<d, op::sub<a, s>>>, bytes<2>> {};
struct ADDM  : instruction<assembly<"addm $p, $a">,      pattern<op::store<p, op::add<op::load<p>, a>>>, bytes<2>, cycles<4>> {};
struct SHL   : instruction<assembly<"shl $d, $a, $n">,   pattern<set<d, op::shl<a, in<"n", LOW>>>>, bytes<2>> {};
struct SHLI  : instruction<assembly<"shl $d, $a, #$n">,  pattern<set<d, op::shl<a, imm<"n", range<0, 31>>>>>, bytes<3>> {};
struct SLOW  : instruction<assembly<"slowmul $d, $a, $b">, pattern<set<d, op::mul<a, b>>>, bytes<6>, cycles<20>> {};
struct MUL   : instruction<assembly<"mul $d, $a, $b">,   pattern<set<d, op::mul<a, b>>>, needs<has_multiply>, bytes<2>, cycles<4>> {};
struct MADD  : instruction<assembly<"madd $d, $a, $b, $c">, pattern<set<d, op::add<op::mul<a, b>, c>>>, needs<has_madd>, bytes<5>, cycles<4>> {};
struct DIV   : instruction<assembly<"div $d, $a, $s">,   pattern<set<d, op::trapping_sdiv<a, s>>>, cycles<20>> {};
struct CMP   : instruction<assembly<"cmp $a, $s">,       meaning<set<LESS, op::slt<a, s>>, set<EQUAL, op::eq<a, s>>>, bytes<2>> {};
struct TEST  : instruction<assembly<"test $truth">,      meaning<set<EQUAL, op::bit_not<truth>>>, clobbers<LESS>, bytes<2>> {};
struct SET   : instruction<assembly<"set$cc $d">,        pattern<set<out<"d", BOOL>, cc>>, bytes<3>> {};
struct CSEL  : instruction<assembly<"sel$cc $d, $a, $b">, pattern<set<d, op::select<cc, a, b>>>, bytes<3>> {};
struct LDIF  : instruction<assembly<"ld$cc $d, $p, $b">, pattern<set<d, op::select<cc, op::load<p>, b>>>, bytes<3>, cycles<3>> {};
struct VLD   : instruction<assembly<"vld $d, $p">,       pattern<set<out<"d", VEC>, op::load<p>>>, bytes<3>, cycles<3>> {};
struct VXOR  : instruction<assembly<"vxor $d, $a, $b">,  pattern<set<out<"d", VEC>, op::bit_xor<in<"a", VEC>, in<"b", VEC>>>>> {};
struct TOVEC : instruction<assembly<"tovec $d, $a">,     pattern<set<out<"d", VEC>, a>>, cycles<2>> {};
struct TOGPR : instruction<assembly<"togpr $d, $a">,     pattern<set<d, in<"a", VEC>>>, cycles<2>> {};
struct BR    : instruction<assembly<"b$cc $to">,         pattern<op::branch<cc, label<"to">>>> {};
struct JMP   : instruction<assembly<"jmp $to">,          pattern<op::jump<label<"to">>>> {};
struct CALL  : instruction<operands<symbol<"f">, variable_operands>, assembly<"call $f">, pattern<op::call<symbol<"f", i32>>>> {};
struct RET   : instruction<operands<variable_operands>, assembly<"ret">, pattern<op::ret<>>> {};

using power = imm<"power", range<2, 1024>, where<op::eq<op::popcount<self>, lit<1>>>>;
struct compare_less  : rule<op::slt<a, s>, emit<CMP, a, s>, emit<if_less>> {};
struct compare_equal : rule<op::eq<a, s>,  emit<CMP, a, s>, emit<if_equal>> {};
struct test_boolean  : rule<truth, emit<TEST, truth>, emit<if_unequal>> {};
struct widen_boolean : rule<op::zext<truth>, yield<GPR, truth>> {};
struct times_power   : rule<op::mul<a, power>, emit<SHLI, a, op::ctz<power>>> {};
struct times_three   : rule<op::mul<a, lit<3>>, emit<ADD, emit<SHLI, a, lit<1>>, emit<in_register, a>>> {};
struct minus_itself  : rule<op::sub<a, a>, emit<LIS, lit<0>>> {};

struct machine : target<
    forms<at_base, at_offset, at_scaled, in_register, in_memory, in_constant, if_less, if_equal, if_unequal>,
    instructions<LI, LIS, LD, ST, LEA, ADD, SUB, ADDM, SHL, SHLI, SLOW, MUL, MADD, DIV, CMP, TEST, SET, CSEL, LDIF>,
    instructions<VLD, VXOR, TOVEC, TOGPR, BR, JMP, CALL, RET>,
    rules<compare_less, compare_equal, test_boolean, widen_boolean, times_power, times_three, minus_itself>> {};

} // namespace toy
// clang-format on
