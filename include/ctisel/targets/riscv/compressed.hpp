// The formats of the C extension. short_forms.hpp says which instruction has which.
#pragma once

#include <ctisel/targets/riscv/formats.hpp>

namespace ctisel::inline v1::riscv {

/// For an instruction within a longer sequence, which has no row of its own.
template <class X, class Full, class... Compressed>
using shortest = std::conditional_t<has<X, C>, first_fit<Compressed..., Full>, Full>;

/// Selection cannot know the registers, so an instruction that may be compressed counts 3 bytes.
template <class W, bool Applies = true>
using often_short = bytes<Applies && has<isa_of<W>, C> ? 3 : 4>;

/// The size of an instruction that is always compressed if it can be.
template <class X>
inline constexpr unsigned least_size = has<X, C> ? 2 : 4;

/// A compressed format. If the condition fails, the quadrant is -1, which does not fit its field.
template <unsigned Funct3, unsigned Quadrant, class Condition, class... Fields>
using c_type = unit<16, field<1, 0, op::select<Condition, lit<Quadrant>, lit<-1>>>,
                    field<15, 13, lit<Funct3>>, Fields...>;

/// A field of three bits names one of x8 to x15, which the manual calls the popular registers.
template <unsigned At, class Register>
using popular = field<At, At - 2, op::sub<Register, lit<8>>>;

// clang-format off
using always = lit<1>;
template <class Value>        using nonzero   = op::ne<Value, lit<0>>;
template <class A, class B>   using both      = op::bit_and<A, B>;
template <class Rd, class Rs> using updates   = both<op::eq<Rd, Rs>, nonzero<Rd>>;
template <class Rd, class Rs> using from_x0   = both<op::eq<Rs, x0>, nonzero<Rd>>;
template <class K>            using six_bits  = group<signed_field<12, 12, op::ashr<K, lit<5>>>, bits_at<6, K, 4, 0>>;
template <class K>            using six_count = group<bits_at<12, K, 5>, bits_at<6, K, 4, 0>>;

template <class Imm, unsigned Step, unsigned Count>
using scaled = checked<Imm, range<0, Step * (Count - 1)>, multiple_of<Step>>;
template <class Rd, class Rs, class K> using adds_or_is_nop = both<op::eq<Rd, Rs>, op::eq<nonzero<Rd>, nonzero<K>>>;
template <class Rd, class Rs, class K> using shifts_own     = both<updates<Rd, Rs>, nonzero<K>>;

template <unsigned Funct3, unsigned Quadrant, class Condition, class Rd, class Imm>
using ci_type = c_type<Funct3, Quadrant, Condition, field<11, 7, Rd>, Imm>;
template <unsigned Funct2, class Condition, class Rd, class Imm>
using cb_type = c_type<0b100, 1, Condition, field<11, 10, lit<Funct2>>, popular<9, Rd>, Imm>;
template <unsigned Bit12, class Condition, class Rd, class Rs>
using cr_type = c_type<0b100, 2, Condition, field<12, 12, lit<Bit12>>, field<11, 7, Rd>, field<6, 2, Rs>>;

// These take a register and an immediate.
template <class Rd, class Rs, class K> using c_addi  = ci_type<0b000, 1, adds_or_is_nop<Rd, Rs, K>, Rd, six_bits<K>>;
template <class Rd, class Rs, class K> using c_addiw = ci_type<0b001, 1, updates<Rd, Rs>,           Rd, six_bits<K>>;
template <class Rd, class Rs, class K> using c_li    = ci_type<0b010, 1, from_x0<Rd, Rs>,           Rd, six_bits<K>>;
template <class Rd, class Rs, class K> using c_slli  = ci_type<0b000, 2, shifts_own<Rd, Rs, K>,     Rd, six_count<K>>;
template <class Rd, class Rs, class K> using c_srli  = cb_type<0, both<op::eq<Rd, Rs>, nonzero<K>>, Rd, six_count<K>>;
template <class Rd, class Rs, class K> using c_srai  = cb_type<1, both<op::eq<Rd, Rs>, nonzero<K>>, Rd, six_count<K>>;
template <class Rd, class Rs, class K> using c_andi  = cb_type<2, op::eq<Rd, Rs>,                   Rd, six_bits<K>>;

template <class Rd, class Rs, class K>
using c_addi_zero = cr_type<0, both<op::eq<K, lit<0>>, both<nonzero<Rd>, nonzero<Rs>>>, Rd, Rs>;

template <class Rd, class Rs, class K>
using c_addi4spn = c_type<0b000, 0, both<op::eq<Rs, x2>, nonzero<K>>,
    bits_at<12, scaled<K, 4, 256>, 5, 4>, bits_at<10, K, 9, 6>, bits_at<6, K, 2>, bits_at<5, K, 3>, popular<4, Rd>>;

template <class Rd, class Rs, class K>
using c_addi16sp = c_type<0b011, 1, both<both<op::eq<Rd, x2>, op::eq<Rs, x2>>, nonzero<K>>,
    bits_at<12, checked<K, signed_bits<10>, multiple_of<16>>, 9>, field<11, 7, x2>,
    bits_at<6, K, 4>, bits_at<5, K, 6>, bits_at<4, K, 8, 7>, bits_at<2, K, 5>>;

template <class Rd, class K, class Signed = op::ashr<op::shl<K, lit<44>>, lit<44>>>
using c_lui = ci_type<0b011, 1, both<nonzero<op::bit_and<Rd, lit<~2>>>, nonzero<K>>, Rd, six_bits<Signed>>;

// These take two registers.
template <class Rd, class Rs1, class Rs2>
using c_mv  = cr_type<0, both<op::eq<Rs1, x0>, both<nonzero<Rd>, nonzero<Rs2>>>, Rd, Rs2>;
template <class Rd, class Rs1, class Rs2> using c_add = cr_type<1, both<updates<Rd, Rs1>, nonzero<Rs2>>, Rd, Rs2>;

template <unsigned Wide, unsigned Funct2, class Rd, class Rs1, class Rs2>
using ca_type = c_type<0b100, 1, op::eq<Rd, Rs1>, field<12, 10, lit<4 * Wide + 3>>, popular<9, Rd>,
    field<6, 5, lit<Funct2>>, popular<4, Rs2>>;

template <class Rd, class Rs1, class Rs2> using c_sub  = ca_type<0, 0b00, Rd, Rs1, Rs2>;
template <class Rd, class Rs1, class Rs2> using c_xor  = ca_type<0, 0b01, Rd, Rs1, Rs2>;
template <class Rd, class Rs1, class Rs2> using c_or   = ca_type<0, 0b10, Rd, Rs1, Rs2>;
template <class Rd, class Rs1, class Rs2> using c_and  = ca_type<0, 0b11, Rd, Rs1, Rs2>;
template <class Rd, class Rs1, class Rs2> using c_subw = ca_type<1, 0b00, Rd, Rs1, Rs2>;
template <class Rd, class Rs1, class Rs2> using c_addw = ca_type<1, 0b01, Rd, Rs1, Rs2>;

// These load and store 4 or 8 bytes. `Top` is the highest bit of an offset within the access.
template <unsigned Funct3, unsigned Bytes, class Register, class Base, class K>
using cl_type = c_type<Funct3, 0, always, bits_at<12, scaled<K, Bytes, 32>, 5, 3>, popular<9, Base>,
    bits_at<6, K, Bytes == 4 ? 2 : 7>, bits_at<5, K, 6>, popular<4, Register>>;

template <unsigned Funct3, unsigned Bytes, class Rd, class Base, class K, class Allowed, unsigned Top = Bytes / 4>
using c_load_sp = c_type<Funct3, 2, both<op::eq<Base, x2>, Allowed>, bits_at<12, scaled<K, Bytes, 64>, 5>,
    field<11, 7, Rd>, bits_at<6, K, 4, Top + 1>, bits_at<2 + Top, K, 6 + Top, 6>>;

template <unsigned Funct3, unsigned Bytes, class Rs2, class Base, class K, unsigned Top = Bytes / 4>
using c_store_sp = c_type<Funct3, 2, op::eq<Base, x2>, bits_at<12, scaled<K, Bytes, 64>, 5, Top + 1>,
    bits_at<7 + Top, K, 6 + Top, 6>, field<6, 2, Rs2>>;

// These jump and branch. `K` is the distance.
template <class K>
using c_j = c_type<0b101, 1, always, bits_at<12, even_offset<K, 12>, 11>, bits_at<11, K, 4>, bits_at<10, K, 9, 8>,
    bits_at<8, K, 10>, bits_at<7, K, 6>, bits_at<6, K, 7>, bits_at<5, K, 3, 1>, bits_at<2, K, 5>>;

template <unsigned Links, class Rs> using c_jalr = cr_type<Links, nonzero<Rs>, Rs, x0>;

/// This is c.beqz or c.bnez. One of the registers must be zero, and only those two codes fit in bit 13.
template <class K, class Rs2, class Rs1, class Code>
using c_branch = unit<16, field<1, 0, op::select<op::mul<Rs1, Rs2>, lit<-1>, lit<1>>>, field<15, 14, lit<0b11>>,
    field<13, 13, Code>, bits_at<12, even_offset<K, 9>, 8>, bits_at<11, K, 4, 3>, popular<9, op::bit_or<Rs1, Rs2>>,
    bits_at<6, K, 7, 6>, bits_at<4, K, 2, 1>, bits_at<2, K, 5>>;

using c_unimp = unit<16, field<15, 0, lit<0>>>;
// clang-format on

} // namespace ctisel::inline v1::riscv
