// The 16-bit instructions that compute, load and store. ARMv6-M selects them. Later architectures
// select the 32-bit ones, of which these are the short forms.
#pragma once

#include <ctisel/targets/arm/operands.hpp>

namespace ctisel::inline v1::arm {

// clang-format off
template <fixed_string Text, class Effects, class... Fields>
using narrow = instruction<assembly<Text>, bytes<2>, Effects, encoding<halfword<Fields...>>>;

template <class Statement, class... More> using selected = group<pattern<Statement>, lacks<thumb2>, More...>;
template <class Rd, class Value, class... More> using gives = selected<set<Rd, Value>, More...>;

template <class Rd, class A, class B> using adds      = gives<Rd, op::add<A, B>, sum_flags<A, B>>;
template <class Rd, class A, class B> using subtracts = gives<Rd, op::sub<A, B>, difference_flags<A, B>>;
template <class Rd, class Value>      using logic     = gives<Rd, Value, sign_and_zero<Value>>;
template <class Value, class Rd = ld> using shift     = gives<Rd, Value, shift_flags<Value>>;
template <class Value, class Exact>   using shift_by  = gives<ldn, Value, meaning<set<ldn, Exact>>, shift_flags<Exact>>;
template <class B>                    using negates   = gives<ld, negated<B>, difference_flags<lit<0, i32>, B>>;
template <class B>                    using carries   = group<meaning<set<ldn, with_carry<ln, B>>>, carry_flags<ln, B>>;

using imm3 = up_to<7>;
using imm8 = up_to<255>;

struct tLSLSi : narrow<"lsls $rd, $rn, #$k", shift<lsl<ln, amount>>, binary<"00000">, bits<5, amount>, ln, ld> {};
struct tLSRSi : narrow<"lsrs $rd, $rn, #$k", shift<lsr<ln, amount>>, binary<"00001">, bits<5, amount>, ln, ld> {};
struct tASRSi : narrow<"asrs $rd, $rn, #$k", shift<asr<ln, amount>>, binary<"00010">, bits<5, amount>, ln, ld> {};

struct tADDS   : narrow<"adds $rd, $rn, $rm", adds<ld, ln, lm>,         binary<"0001100">, lm, ln, ld> {};
struct tSUBS   : narrow<"subs $rd, $rn, $rm", subtracts<ld, ln, lm>,    binary<"0001101">, lm, ln, ld> {};
struct tADDSi3 : narrow<"adds $rd, $rn, #$k", adds<ld, ln, imm3>,       binary<"0001110">, bits<3, imm3>, ln, ld> {};
struct tSUBSi3 : narrow<"subs $rd, $rn, #$k", subtracts<ld, ln, imm3>,  binary<"0001111">, bits<3, imm3>, ln, ld> {};

template <fixed_string Text, fixed_string Opcode, class Rdn, class... Effects>
using with_byte = narrow<Text, group<Effects...>, binary<"001">, binary<Opcode>, Rdn, bits<8, imm8>>;

struct tMOVSi  : with_byte<"movs $rd, #$k", "00", ld,  logic<ld, imm8>> {};
struct tCMPi   : with_byte<"cmp $rn, #$k",  "01", ln,  difference_flags<ln, imm8>> {};
struct tADDSi8 : with_byte<"adds $rd, #$k", "10", ldn, adds<ldn, ln, imm8>,      priority<-1>> {};
struct tSUBSi8 : with_byte<"subs $rd, #$k", "11", ldn, subtracts<ldn, ln, imm8>, priority<-1>> {};

template <fixed_string Text, fixed_string Opcode, class Effects, class Rm = lm, class Rdn = ldn>
using data_processing = narrow<Text, Effects, binary<"010000">, binary<Opcode>, Rm, Rdn>;

struct tANDS : data_processing<"ands $rd, $rm",      "0000", logic<ldn, op::bit_and<ln, lm>>> {};
struct tEORS : data_processing<"eors $rd, $rm",      "0001", logic<ldn, op::bit_xor<ln, lm>>> {};
struct tLSLS : data_processing<"lsls $rd, $rm",      "0010", shift_by<op::shl<ln, lm>,  shifted_left<ln, lm>>> {};
struct tLSRS : data_processing<"lsrs $rd, $rm",      "0011", shift_by<op::lshr<ln, lm>, shifted_right<ln, lm>>> {};
struct tASRS : data_processing<"asrs $rd, $rm",      "0100", shift_by<op::ashr<ln, lm>, shifted_with_sign<ln, lm>>> {};
struct tADCS : data_processing<"adcs $rd, $rm",      "0101", group<carries<lm>, commutative>> {};
struct tSBCS : data_processing<"sbcs $rd, $rm",      "0110", carries<op::bit_not<lm>>> {};
struct tRORS : data_processing<"rors $rd, $rm",      "0111", shift<op::rotr<ln, lm>, ldn>> {};
struct tTST  : data_processing<"tst $rn, $rm",       "1000", sign_and_zero<op::bit_and<ln, lm>>, lm, ln> {};
struct tNEGS : data_processing<"rsbs $rd, $rn, #0",  "1001", negates<ln>, ln, ld> {};
struct tCMP  : data_processing<"cmp $rn, $rm",       "1010", difference_flags<ln, lm>, lm, ln> {};
struct tORRS : data_processing<"orrs $rd, $rm",      "1100", logic<ldn, op::bit_or<ln, lm>>> {};
struct tMULS : data_processing<"muls $rd, $rm, $rd", "1101", logic<ldn, op::mul<ln, lm>>> {};
struct tBICS : data_processing<"bics $rd, $rm",      "1110", logic<ldn, and_not<ln, lm>>> {};
struct tMVNS : data_processing<"mvns $rd, $rm",      "1111", logic<ld, inverted<lm>>, lm, ld> {};

/// These take any register, and leave the flags alone.
template <fixed_string Opcode, class Rm, class Rdn>
using special_data = halfword<binary<"010001">, binary<Opcode>, part<Rdn, 3>, bits<4, Rm>, part<Rdn, 2, 0>>;

template <fixed_string Text, fixed_string Opcode, class Rd, class Value, class Rm, class Rdn = Rd>
using on_any = instruction<assembly<Text>, bytes<2>, meaning<set<Rd, Value>>, encoding<special_data<Opcode, Rm, Rdn>>>;

using any_core = in<"rm", CORE>;

struct tADD   : on_any<"add $rd, $rm", "00", rdn, op::add<rn, rm>, rm> {};
struct tADDsp : on_any<"add $rd, sp",  "00", rdn, op::add<rn, sp>, lit<13>> {};
struct tMOV   : on_any<"mov $rd, $rm", "10", rd,  any_core,        any_core> {};

struct tSXTH : narrow<"sxth $rd, $rm", gives<ld, op::sext16<lm>>,    binary<"1011001000">, lm, ld> {};
struct tSXTB : narrow<"sxtb $rd, $rm", gives<ld, op::sext8<lm>>,     binary<"1011001001">, lm, ld> {};
struct tUXTH : narrow<"uxth $rd, $rm", gives<ld, low_half<lm>>,      binary<"1011001010">, lm, ld> {};
struct tUXTB : narrow<"uxtb $rd, $rm", gives<ld, low_byte<lm>>,      binary<"1011001011">, lm, ld> {};
struct tREV  : narrow<"rev $rd, $rm",  gives<ld, op::byte_swap<lm>>, binary<"1011101000">, lm, ld> {};

/// On ARMv6-M, anything wider than a byte must be aligned.
template <unsigned Bytes> using aligned = provided<(Bytes > 1), needs<aligned_accesses>>;

template <template <class...> class Load, unsigned Bytes, class Address>
using loads  = gives<ld, Load<i32, Address>, cycles<2>, aligned<Bytes>>;
template <template <class...> class Store, unsigned Bytes, class Address>
using stores = selected<Store<Address, lt>, aligned<Bytes>>;

template <fixed_string Mnemonic, fixed_string Opcode, template <class...> class Load, unsigned Bytes,
    class K = up_to<31 * Bytes, Bytes>>
using narrow_load = narrow<joined<Mnemonic, " $rd, [$rn, #$k]">, loads<Load, Bytes, op::add<ln, K>>,
    binary<Opcode>, scaled<5, K, Bytes / 2>, ln, ld>;
template <fixed_string Mnemonic, fixed_string Opcode, template <class...> class Store, unsigned Bytes,
    class K = up_to<31 * Bytes, Bytes>>
using narrow_store = narrow<joined<Mnemonic, " $rt, [$rn, #$k]">, stores<Store, Bytes, op::add<ln, K>>,
    binary<Opcode>, scaled<5, K, Bytes / 2>, ln, lt>;

template <fixed_string Mnemonic, fixed_string Opcode, template <class...> class Load, unsigned Bytes>
using indexed_load = narrow<joined<Mnemonic, " $rd, [$rn, $rm]">, loads<Load, Bytes, op::add<ln, lm>>,
    binary<Opcode>, lm, ln, ld>;
template <fixed_string Mnemonic, fixed_string Opcode, template <class...> class Store, unsigned Bytes>
using indexed_store = narrow<joined<Mnemonic, " $rt, [$rn, $rm]">, stores<Store, Bytes, op::add<ln, lm>>,
    binary<Opcode>, lm, ln, lt>;

struct tSTRr   : indexed_store<"str",  "0101000", op::store,   4> {};
struct tSTRHr  : indexed_store<"strh", "0101001", op::store16, 2> {};
struct tSTRBr  : indexed_store<"strb", "0101010", op::store8,  1> {};
struct tLDRSBr : indexed_load<"ldrsb", "0101011", op::sload8,  1> {};
struct tLDRr   : indexed_load<"ldr",   "0101100", op::load,    4> {};
struct tLDRHr  : indexed_load<"ldrh",  "0101101", op::zload16, 2> {};
struct tLDRBr  : indexed_load<"ldrb",  "0101110", op::zload8,  1> {};
struct tLDRSHr : indexed_load<"ldrsh", "0101111", op::sload16, 2> {};

struct tSTRi  : narrow_store<"str",  "01100", op::store,   4> {};
struct tLDRi  : narrow_load<"ldr",   "01101", op::load,    4> {};
struct tSTRBi : narrow_store<"strb", "01110", op::store8,  1> {};
struct tLDRBi : narrow_load<"ldrb",  "01111", op::zload8,  1> {};
struct tSTRHi : narrow_store<"strh", "10000", op::store16, 2> {};
struct tLDRHi : narrow_load<"ldrh",  "10001", op::zload16, 2> {};

using stack_offset = up_to<1020, 4>;
using in_stack = op::add<sp, stack_offset>;

template <fixed_string Text, fixed_string Opcode, class Rt, class Statement>
using stack_access = narrow<Text, meaning<Statement>, binary<Opcode>, Rt, scaled<8, stack_offset, 2>>;

struct tSTRsp : stack_access<"str $rt, [sp, #$k]", "10010", lt, op::store<in_stack, lt>> {};
struct tLDRsp : stack_access<"ldr $rd, [sp, #$k]", "10011", ld, set<ld, op::load<i32, in_stack>>> {};

using narrow_instructions = group<
    tLSLSi, tLSRSi, tASRSi, tADDS, tSUBS, tADDSi3, tSUBSi3, tMOVSi, tCMPi, tADDSi8, tSUBSi8,
    tANDS, tEORS, tLSLS, tLSRS, tASRS, tADCS, tSBCS, tRORS, tTST, tNEGS, tCMP, tORRS, tMULS, tBICS, tMVNS,
    tADD, tMOV, tADDsp, tSXTH, tSXTB, tUXTH, tUXTB, tREV,
    tSTRr, tSTRHr, tSTRBr, tLDRSBr, tLDRr, tLDRHr, tLDRBr, tLDRSHr,
    tSTRi, tLDRi, tSTRBi, tLDRBi, tSTRHi, tLDRHi, tSTRsp, tLDRsp>;
// clang-format on

} // namespace ctisel::inline v1::arm
