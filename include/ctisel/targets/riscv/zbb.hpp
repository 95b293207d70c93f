// Zbb: basic bit manipulation.
#pragma once

#include <ctisel/targets/riscv/memory.hpp>

namespace ctisel::inline v1::riscv {

template <class W, fixed_string Name, unsigned F7, unsigned F3, template <class...> class Op,
          class... More>
using zbb_binary = alu_rr<W, Name, F7, F3, Op, needs<Zbb>, More...>;

template <class W, fixed_string Mnemonic, unsigned Funct12, unsigned Funct3,
          template <class...> class Operation, unsigned Opcode = major::op_imm_for<W>,
          class Rs = rs1<W>>
using zbb_unary = instruction<spelled<"$rd, $rs1", Mnemonic, kind<W>::suffix>, needs<Zbb>,
                              computes<W, Operation<Rs>>,
                              encoding<i_type<lit<Funct12>, Rs, Funct3, rd<W>, Opcode>>>;

// clang-format off
template <class...> struct and_not : fragment<op::bit_and<arg<0>, op::bit_not<arg<1>>>> {};
template <class...> struct or_not  : fragment<op::bit_or<arg<0>, op::bit_not<arg<1>>>> {};
template <class...> struct xor_not : fragment<op::bit_not<op::bit_xor<arg<0>, arg<1>>>> {};
template <class...> struct low16   : fragment<op::bit_and<arg<0>, lit<0xFFFF>>> {};

template <template <class...> class Before, template <class...> class After, class A = arg<0>, class B = arg<1>>
using extreme = fragment<op::select<Before<A, B>, A, B>, op::select<After<A, B>, B, A>>;

template <class...> struct signed_min   : extreme<op::slt, op::sgt> {};
template <class...> struct signed_max   : extreme<op::sgt, op::slt> {};
template <class...> struct unsigned_min : extreme<op::ult, op::ugt> {};
template <class...> struct unsigned_max : extreme<op::ugt, op::ult> {};

/// The minimum and the maximum both match if the two operands are one value, so the maximum yields.
using unless_min = priority<-1>;

template <class X> struct ANDN : zbb_binary<X, "andn", 0x20, 0b111, and_not> {};
template <class X> struct ORN  : zbb_binary<X, "orn",  0x20, 0b110, or_not> {};
template <class X> struct XNOR : zbb_binary<X, "xnor", 0x20, 0b100, xor_not> {};
template <class X> struct MIN  : zbb_binary<X, "min",  0x05, 0b100, signed_min> {};
template <class X> struct MINU : zbb_binary<X, "minu", 0x05, 0b101, unsigned_min> {};
template <class X> struct MAX  : zbb_binary<X, "max",  0x05, 0b110, signed_max,   unless_min> {};
template <class X> struct MAXU : zbb_binary<X, "maxu", 0x05, 0b111, unsigned_max, unless_min> {};
template <class W> struct ROL  : zbb_binary<W, "rol",  0x30, 0b001, op::rotl> {};
template <class W> struct ROR  : zbb_binary<W, "ror",  0x30, 0b101, op::rotr> {};

template <class W> struct RORI : shift_instruction<W, "rori", 0x18, 0b101, op::rotr, needs<Zbb>> {};

template <class W> struct CLZ    : zbb_unary<W, "clz",    0x600, 0b001, op::clz> {};
template <class W> struct CPOP   : zbb_unary<W, "cpop",   0x602, 0b001, op::popcount> {};
template <class X> struct SEXT_B : zbb_unary<X, "sext.b", 0x604, 0b001, op::sext8> {};
template <class X> struct SEXT_H : zbb_unary<X, "sext.h", 0x605, 0b001, op::sext16> {};
template <class X> struct ZEXT_H : zbb_unary<X, "zext.h", 0x080, 0b100, low16, major::op_for<int32<X>>> {};
template <class X> struct REV8   : zbb_unary<X, "rev8",   X::xlen == 32 ? 0x698 : 0x6B8, 0b101, op::byte_swap> {};

/// In QEMU 7.2, ctzw of zero goes on counting in the upper half, so that must be zero too.
template <class W> struct CTZ    : zbb_unary<W, "ctz",    0x601, 0b001, op::ctz, major::op_imm_for<W>, full1<W>> {};

template <class W>
using rotate_left_by_constant = adopts<needs<Zbb>, types<type_of<W>>, range<1, bits_of<W> - 1>, library::rotl_by_rotr>;

/// These have no W variant, since they keep a narrow value sign-extended, or make it so.
template <class X, template <class...> class Operation, template <class> class Instruction, class... Attributes>
using either_binary = group<Instruction<X>, on_rv64<X, lowered<Operation<full1<narrow<X>>, full2<narrow<X>>>,
    needs<Zbb>, Attributes..., as<narrow<X>, emit<Instruction<X>, full1<narrow<X>>, full2<narrow<X>>>>>>>;
template <class X, template <class...> class Operation, template <class> class Instruction, class A = rs1<narrow<X>>>
using either_unary = group<Instruction<X>,
    on_rv64<X, lowered<Operation<A>, needs<Zbb>, as<narrow<X>, emit<Instruction<X>, A>>>>>;

template <class X, class N = narrow<X>>
using zbb = group<REV8<X>, at_each_width<X, ROL, ROR, RORI, CLZ, CTZ, CPOP, rotate_left_by_constant>,
    either_binary<X, and_not, ANDN>,      either_binary<X, or_not, ORN>,       either_binary<X, xor_not, XNOR>,
    either_binary<X, signed_min, MIN>,    either_binary<X, signed_max, MAX, unless_min>,
    either_binary<X, unsigned_min, MINU>, either_binary<X, unsigned_max, MAXU, unless_min>,
    either_unary<X, op::sext8, SEXT_B>,   either_unary<X, op::sext16, SEXT_H>, either_unary<X, low16, ZEXT_H>,
    on_rv64<X, lowered<op::byte_swap<rs1<N>>, needs<Zbb>, as<N, emit<SRAI<X>, emit<REV8<X>, rs1<N>>, lit<32>>>>>>;
// clang-format on

} // namespace ctisel::inline v1::riscv
