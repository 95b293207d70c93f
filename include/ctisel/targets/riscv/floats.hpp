// The F and D instructions. Arithmetic takes the dynamic rounding mode, assumed to be the default.
#pragma once

#include <ctisel/targets/riscv/control.hpp>
#include <ctisel/targets/riscv/memory.hpp>

namespace ctisel::inline v1::riscv {

namespace rounding {
inline constexpr unsigned to_nearest = 0b000, to_zero = 0b001, dynamic = 0b111;
}

/// The fmt field tells the precision.
template <class T>
inline constexpr unsigned format_of = bits_of<T> == 64 ? 1 : 0;

template <class T, unsigned Funct5, class Rs2, class Rs1, unsigned Funct3, class Rd>
using float_type = r_type<4 * Funct5 + format_of<T>, Rs2, Rs1, Funct3, Rd, major::op_fp>;

template <class T, fixed_string Mnemonic, unsigned Funct5, unsigned Funct3, unsigned Cycles,
          class Statement, class Rd = rd<T>>
using float_binary = instruction<spelled<"$rd, $rs1, $rs2", Mnemonic, kind<T>::suffix>,
                                 cycles<Cycles>, Statement, operands<Rd, rs1<T>, rs2<T>>,
                                 encoding<float_type<T, Funct5, rs2<T>, rs1<T>, Funct3, Rd>>>;

template <class T, fixed_string Mnemonic, unsigned Funct3, template <class...> class Predicate,
          class Rd = out<"rd", BOOL<isa_of<T>>>>
using float_comparison =
    float_binary<T, Mnemonic, 0x14, Funct3, 4, pattern<set<Rd, Predicate<rs1<T>, rs2<T>>>>, Rd>;

/// `Variant` stands where rs2 would.
template <class T, class To, class From, fixed_string Mnemonic, unsigned Funct5, unsigned Variant,
          unsigned Funct3, unsigned Cycles, template <class...> class Operation,
          fixed_string Operands = "$rd, $rs1">
using float_unary =
    instruction<spelled<Operands, Mnemonic>, cycles<Cycles>, computes<To, Operation<rs1<From>>>,
                encoding<float_type<T, Funct5, lit<Variant>, rs1<From>, Funct3, rd<To>>>>;

// clang-format off
/// Unlike the standard operations, fmin and fmax give the other operand if only one is a NaN.
template <class T, template <class...> class Extreme, class A = rs1<T>, class B = rs2<T>>
using prefers_numbers = meaning<set<rd<T>,
    op::select<op::eq<op::feq<A, A>, op::feq<B, B>>, Extreme<A, B>, op::select<op::feq<A, A>, A, B>>>>;

template <class T> using opposite_sign = computes<T, op::fcopysign<rs1<T>, op::fneg<rs2<T>>>>;
template <class T, class Bits = op::bitcast<type_of<integer_of<T>>, rs2<T>>>
using sign_product = meaning<set<rd<T>, op::select<shared::is_negative<Bits>, op::fneg<rs1<T>>, rs1<T>>>>;

template <class T, fixed_string Mnemonic, unsigned Funct5, template <class...> class Operation, unsigned Cycles = 5>
using float_arithmetic = float_binary<T, Mnemonic, Funct5, rounding::dynamic, Cycles, on_registers<T, Operation>>;

template <class T> struct FADD   : float_arithmetic<T, "fadd", 0x00, op::fadd> {};
template <class T> struct FSUB   : float_arithmetic<T, "fsub", 0x01, op::fsub> {};
template <class T> struct FMUL   : float_arithmetic<T, "fmul", 0x02, op::fmul> {};
template <class T> struct FDIV   : float_arithmetic<T, "fdiv", 0x03, op::fdiv, bits_of<T>> {};
template <class T> struct FSGNJ  : float_binary<T, "fsgnj",  0x04, 0b000, 2, on_registers<T, op::fcopysign>> {};
template <class T> struct FSGNJN : float_binary<T, "fsgnjn", 0x04, 0b001, 2, opposite_sign<T>> {};
template <class T> struct FSGNJX : float_binary<T, "fsgnjx", 0x04, 0b010, 2, sign_product<T>> {};
template <class T> struct FMIN   : float_binary<T, "fmin",   0x05, 0b000, 2, prefers_numbers<T, op::fmin>> {};
template <class T> struct FMAX   : float_binary<T, "fmax",   0x05, 0b001, 2, prefers_numbers<T, op::fmax>> {};

template <class T> struct FLE : float_comparison<T, "fle", 0b000, op::fle> {};
template <class T> struct FLT : float_comparison<T, "flt", 0b001, op::flt> {};
template <class T> struct FEQ : float_comparison<T, "feq", 0b010, op::feq> {};

template <class T>
struct FSQRT : float_unary<T, T, T, joined<"fsqrt", kind<T>::suffix>, 0x0B, 0, rounding::dynamic, bits_of<T>,
                           op::fsqrt> {};

template <class To, class From, unsigned Rounding, template <class...> class Operation>
using change_precision = float_unary<To, To, From, joined<"fcvt", kind<To>::suffix, kind<From>::suffix>, 0x08,
    format_of<From>, Rounding, 2, Operation>;

template <class X> struct FCVT_S_D : change_precision<float32<X>, float64<X>, rounding::dynamic,    op::fdemote> {};
template <class X> struct FCVT_D_S : change_precision<float64<X>, float32<X>, rounding::to_nearest, op::fpromote> {};

template <class W> inline constexpr fixed_string<3> int_letter = bits_of<W> == 32 ? ".w" : ".l";
template <class T> inline constexpr fixed_string<3> bits_letter = bits_of<T> == 32 ? ".w" : ".d";

template <class T, class W, fixed_string Sign, template <class...> class Operation>
struct FCVT_TO_X : float_unary<T, W, T, joined<"fcvt", int_letter<W>, Sign, kind<T>::suffix>, 0x18,
    2 * format_of<W> + Sign.size(), rounding::to_zero, 4, Operation, "$rd, $rs1, rtz"> {};

/// The assembler gives an exact conversion no dynamic rounding.
template <class T, class W, fixed_string Sign = "", template <class...> class Convert = op::sint_to_float>
struct FCVT_FROM_X : float_unary<T, T, W, joined<"fcvt", kind<T>::suffix, int_letter<W>, Sign>, 0x1A,
    2 * format_of<W> + Sign.size(), bits_of<W> < bits_of<T> ? rounding::to_nearest : rounding::dynamic, 2, Convert> {};

template <class T>
struct FMV_TO_X   : float_unary<T, integer_of<T>, T, joined<"fmv.x", bits_letter<T>>, 0x1C, 0, 0, 1, op::bitcast> {};
template <class T, class W = integer_of<T>>
struct FMV_FROM_X : float_unary<T, T, W, joined<"fmv", bits_letter<T>, ".x">, 0x1E, 0, 0, 2, op::bitcast> {};

template <class X> struct FLW : load_instruction<float32<X>,  "flw", 0b010, op::load,  X::xlen == 32> {};
template <class X> struct FSW : store_instruction<float32<X>, "fsw", 0b010, op::store, X::xlen == 32> {};
template <class X> struct FLD : load_instruction<float64<X>,  "fld", 0b011, op::load,  true> {};
template <class X> struct FSD : store_instruction<float64<X>, "fsd", 0b011, op::store, true> {};

template <class T>
struct FSELECT : select_instruction<T, capitals<joined<"select", kind<T>::suffix>>, joined<"fmv", kind<T>::suffix>, 4,
                                    float_type<T, 0x04, rs2<T>, rs2<T>, 0b000, rd<T>>> {};

// On RV32 the bits of a double pass through the stack. That moves sp, so sp cannot be an operand.
template <class Register> using not_sp = checked<Register, where<op::ne<self, x2>>>;
template <class X, int Bytes, class K = lit<Bytes>>
using sp_bytes = shortest<X, i_type<K, x2, 0, x2, major::op_imm>, c_addi<x2, x2, K>>;
template <class X, class Rs, int At, class K = lit<At>>
using sw_bytes = shortest<X, s_type<K, Rs, x2, 0b010, major::store>, c_store_sp<0b110, 4, Rs, x2, K>>;
template <class X, class Rd, int At, class K = lit<At>>
using lw_bytes = shortest<X, i_type<K, x2, 0b010, Rd, major::load>, c_load_sp<0b010, 4, Rd, x2, K, nonzero<Rd>>>;

template <class X, fixed_string Name, fixed_string Text, class Meaning, class... Bytes>
using through_stack = instruction<pseudo, name<Name>, assembly<"addi sp, sp, -16\n", Text, "\naddi sp, sp, 16">,
    Meaning, implicit_uses<sp>, bytes<5 * least_size<X>>, cycles<6>,
    encoding<sp_bytes<X, -16>, Bytes..., sp_bytes<X, 16>>>;

template <class X, class Rd = rd<float64<X>>>
struct JOIN_DOUBLE : through_stack<X, "JOIN_DOUBLE", "sw $rs1, 0(sp)\nsw $rs2, 4(sp)\nfld $rd, 0(sp)",
    meaning<set<Rd, op::bitcast<f64, from_halves<rs1<X>, rs2<X>>>>>,
    sw_bytes<X, not_sp<rs1<X>>, 0>, sw_bytes<X, not_sp<rs2<X>>, 4>,
    shortest<X, i_type<lit<0>, x2, 0b011, Rd, major::load_fp>, c_load_sp<0b001, 8, Rd, x2, lit<0>, always>>> {};

template <class X, class Rs = rs1<float64<X>>, class Low = out<"low", GPR<X>>, class High = out<"high", GPR<X>>>
struct SPLIT_DOUBLE : through_stack<X, "SPLIT_DOUBLE", "fsd $rs1, 0(sp)\nlw $low, 0(sp)\nlw $high, 4(sp)",
    sets_halves<Low, High, op::bitcast<i64, Rs>>,
    shortest<X, s_type<lit<0>, Rs, x2, 0b011, major::store_fp>, c_store_sp<0b101, 8, Rs, x2, lit<0>>>,
    lw_bytes<X, Low, 0>, lw_bytes<X, High, 4>> {};
// clang-format on

template <class T, class W>
using integer_conversions =
    group<FCVT_TO_X<T, W, "", op::float_to_sint>, FCVT_TO_X<T, W, "u", op::float_to_uint>,
          FCVT_FROM_X<T, W>, FCVT_FROM_X<T, W, "u", op::uint_to_float>>;

template <class T, class X = isa_of<T>>
using float_instructions =
    group<FADD<T>, FSUB<T>, FMUL<T>, FDIV<T>, FSQRT<T>, FSGNJ<T>, FSGNJN<T>, FSGNJX<T>, FMIN<T>,
          FMAX<T>, FLE<T>, FLT<T>, FEQ<T>, FSELECT<T>, integer_conversions<T, int32<X>>,
          on_rv64<X, integer_conversions<T, X>>,
          std::conditional_t<(bits_of<T> > X::xlen), group<JOIN_DOUBLE<X>, SPLIT_DOUBLE<X>>,
                             group<FMV_TO_X<T>, FMV_FROM_X<T>>>>;

} // namespace ctisel::inline v1::riscv
