// The 32-bit instruction formats, and how instructions are named.
#pragma once

#include <ctisel/targets/riscv/operands.hpp>

namespace ctisel::inline v1::riscv {

/// The manual's opcode map.
namespace major {
// clang-format off
inline constexpr unsigned load   = 0x03, load_fp  = 0x07, op_imm = 0x13, auipc = 0x17, op_imm_32 = 0x1B;
inline constexpr unsigned store  = 0x23, store_fp = 0x27, op     = 0x33, lui   = 0x37, op_32     = 0x3B;
inline constexpr unsigned branch = 0x63, jalr     = 0x67, op_fp  = 0x53, jal   = 0x6F, system    = 0x73;
inline constexpr unsigned amo    = 0x2F, misc_mem = 0x0F;
// clang-format on

template <class W>
inline constexpr unsigned op_for = is_narrow<W> ? op_32 : op;
template <class W>
inline constexpr unsigned op_imm_for = is_narrow<W> ? op_imm_32 : op_imm;
} // namespace major

// These are the numbers of the registers that sequences use.
using x0 = lit<0>;
using x1 = lit<1>;
using x2 = lit<2>;
using x31 = lit<31>;

/// Bits `High` down to `Low` of a value, placed from bit `At` downwards.
template <unsigned At, class Value, unsigned High, unsigned Low = High>
using bits_at = field<At, At - (High - Low), slice<Value, High, Low>>;

template <class Offset, unsigned Bits>
using even_offset = checked<Offset, signed_bits<Bits>, multiple_of<2>>;

// clang-format off
template <unsigned Funct7, class Rs2, class Rs1, unsigned Funct3, class Rd, unsigned Opcode>
using r_type = unit<32, field<31, 25, lit<Funct7>>, field<24, 20, Rs2>, field<19, 15, Rs1>,
                    field<14, 12, lit<Funct3>>, field<11, 7, Rd>, field<6, 0, lit<Opcode>>>;

template <class Imm, class Rs1, unsigned Funct3, class Rd, unsigned Opcode>
using i_type = unit<32, signed_field<31, 20, Imm>, field<19, 15, Rs1>,
                    field<14, 12, lit<Funct3>>, field<11, 7, Rd>, field<6, 0, lit<Opcode>>>;

template <unsigned Funct6, class Shamt, class Rs1, unsigned Funct3, class Rd, unsigned Opcode>
using shift_type = unit<32, field<31, 26, lit<Funct6>>, field<25, 20, Shamt>, field<19, 15, Rs1>,
                        field<14, 12, lit<Funct3>>, field<11, 7, Rd>, field<6, 0, lit<Opcode>>>;

template <class Imm, class Rs2, class Rs1, unsigned Funct3, unsigned Opcode>
using s_type = unit<32, signed_field<31, 25, op::ashr<Imm, lit<5>>>, field<24, 20, Rs2>, field<19, 15, Rs1>,
                    field<14, 12, lit<Funct3>>, bits_at<11, Imm, 4, 0>, field<6, 0, lit<Opcode>>>;

template <class Offset, class Rs2, class Rs1, class Funct3>
using b_type = unit<32, bits_at<31, even_offset<Offset, 13>, 12>, bits_at<30, Offset, 10, 5>,
                    field<24, 20, Rs2>, field<19, 15, Rs1>, field<14, 12, Funct3>,
                    bits_at<11, Offset, 4, 1>, bits_at<7, Offset, 11>, field<6, 0, lit<major::branch>>>;

template <class Imm, class Rd, unsigned Opcode>
using u_type = unit<32, field<31, 12, Imm>, field<11, 7, Rd>, field<6, 0, lit<Opcode>>>;

template <class Offset, class Rd>
using j_type = unit<32, bits_at<31, even_offset<Offset, 21>, 20>, bits_at<30, Offset, 10, 1>, bits_at<20, Offset, 11>,
                    bits_at<19, Offset, 19, 12>, field<11, 7, Rd>, field<6, 0, lit<major::jal>>>;
// clang-format on

/// The assembler's %hi and %lo. The low part is signed, so the high part is rounded.
template <class Value>
using hi20 = slice<op::add<Value, lit<0x800>>, 31, 12>;
template <class Value>
using lo12 = op::sub<op::bit_and<op::add<Value, lit<0x800>>, lit<0xFFF>>, lit<0x800>>;

/// It is auipc. On RV32 any distance fits.
template <class X, class Distance, class Rd>
using upper_distance =
    u_type<hi20<std::conditional_t<X::xlen == 32, Distance,
                                   checked<Distance, range<-0x80000800LL, 0x7FFFF7FF>>>>,
           Rd, major::auipc>;

/// It is auipc, and an I-type instruction that completes the address.
template <class X, class Distance, class Through, class Rd, unsigned Opcode>
using pc_relative =
    group<upper_distance<X, Distance, Through>, i_type<lo12<Distance>, Through, 0, Rd, Opcode>>;

/// An instruction's name is its mnemonic in capitals.
template <fixed_string Operands, fixed_string... Mnemonic>
using spelled = group<name<capitals<joined<Mnemonic...>>>, assembly<Mnemonic..., " ", Operands>>;

} // namespace ctisel::inline v1::riscv
