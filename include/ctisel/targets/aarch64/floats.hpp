// Scalar floating point.
#pragma once

#include <ctisel/targets/aarch64/bit_fields.hpp>
#include <ctisel/targets/aarch64/conditions.hpp>
#include <ctisel/targets/aarch64/constants.hpp>

namespace ctisel::inline v1::aarch64 {

/// Bits 31 to 21 of every instruction here. `W` is the size of its integer operand, if it has one.
template <class F, class W = w32>
using float_group =
    bits<11, lit<(W::width == 64) << 10 | 0b11110 << 3 | (F::width == 64) << 1 | 1>>;

// clang-format off
struct FABS   : row<"FABS",   "fabs",   "000001", op::fabs> {};
struct FNEG   : row<"FNEG",   "fneg",   "000010", op::fneg> {};
struct FSQRT  : row<"FSQRT",  "fsqrt",  "000011", op::fsqrt> {};
struct FCVTS  : row<"FCVTS",  "fcvt",   "000100", op::fdemote> {};
struct FCVTD  : row<"FCVTD",  "fcvt",   "000101", op::fpromote> {};
struct FRINTN : row<"FRINTN", "frintn", "001000", op::fnearest> {};
struct FRINTP : row<"FRINTP", "frintp", "001001", op::fceil> {};
struct FRINTM : row<"FRINTM", "frintm", "001010", op::ffloor> {};
struct FRINTZ : row<"FRINTZ", "frintz", "001011", op::ftrunc> {};

template <class Row, class F, class To = F, int Cycles = 4>
struct FUNARY : row_instruction<Row, F, "", "$rd, $rn", cycles<Cycles>, computes<To, result_of<Row, rn<F>>>,
    encoded_as<float_group<F>, code_of<Row>, binary<"10000">, rn<F>, rd<To>>> {};

template <class F>
struct FMOVrr : instruction<name<"FMOV", F::suffix, "rr">, assembly<"fmov $rd, $rn">,
    meaning<set<rd<F>, rn<F>>>, encoded_as<float_group<F>, binary<"00000010000">, rn<F>, rd<F>>> {};

struct FMUL : row<"FMUL", "fmul", "0000", op::fmul> {};
struct FDIV : row<"FDIV", "fdiv", "0001", op::fdiv> {};
struct FADD : row<"FADD", "fadd", "0010", op::fadd> {};
struct FSUB : row<"FSUB", "fsub", "0011", op::fsub> {};
struct FMAX : row<"FMAX", "fmax", "0100", op::fmax> {};
struct FMIN : row<"FMIN", "fmin", "0101", op::fmin> {};

template <class Row, class F, int Cycles = 4>
struct FBINARY : binary_format<Row, F, "", "$rm", rm<F>,
    layout<float_group<F>, rm<F>, code_of<Row>, binary<"10">, rn<F>, rd<F>>, cycles<Cycles>> {};

// The code is the manual's rmode and opcode fields.
struct SCVTF      : row<"SCVTF",      "scvtf",  "00010", op::sint_to_float> {};
struct UCVTF      : row<"UCVTF",      "ucvtf",  "00011", op::uint_to_float> {};
struct FMOV_FROM  : row<"FMOV_FROM",  "fmov",   "00110", op::bitcast> {};
struct FMOV_TO    : row<"FMOV_TO",    "fmov",   "00111", op::bitcast> {};
struct FCVTZS     : row<"FCVTZS",     "fcvtzs", "11000", op::float_to_sint> {};
struct FCVTZU     : row<"FCVTZU",     "fcvtzu", "11001", op::float_to_uint> {};

template <class Row, class F, class W, class Rn, class Rd>
using conversion = row_instruction<Row, F, W::suffix, "$rd, $rn", cycles<3>,
    pattern<set<Rd, result_of<Row, Rn>>>, encoded_as<float_group<F, W>, code_of<Row>, binary<"000000">, Rn, Rd>>;

template <class Row, class F, class W = integer_of<F>>
struct TO_FLOAT   : conversion<Row, F, W, zero_or<"rn", W>, rd<F>> {};
template <class Row, class F, class W = integer_of<F>>
struct TO_INTEGER : conversion<Row, F, W, rn<F>, rd<W>> {};

template <class F, fixed_string Tail, fixed_string Text, class B, class Rm, fixed_string Opcode2>
using float_compare = instruction<name<"FCMP", F::suffix, Tail>, assembly<"fcmp $rn, ", Text>, float_flags<rn<F>, B>,
    encoded_as<float_group<F>, Rm, binary<"001000">, rn<F>, binary<Opcode2>>>;

template <class F> struct FCMP  : float_compare<F, "",  "$rm",  rm<F>,              rm<F>,           "00000"> {};
template <class F> struct FCMP0 : float_compare<F, "0", "#0.0", lit<0, type_of<F>>, binary<"00000">, "01000"> {};

template <class F>
struct FCSEL : instruction<name<"FCSEL", F::suffix>, assembly<"fcsel $rd, $rn, $rm, $cc">, cycles<3>,
    computes<F, op::select<cc, rn<F>, rm<F>>>, encoded_as<float_group<F>, rm<F>, cond, binary<"11">, rn<F>, rd<F>>> {};

template <class F, class Bits>  using from_bits = emit<TO_FLOAT<FMOV_TO, F>, Bits>;
template <class F, class Value> using to_bits   = emit<TO_INTEGER<FMOV_FROM, F>, Value>;

template <class F>
struct float_zero : rule<lit<0, type_of<F>>, from_bits<F, reg<integer_of<F>::zero>>> {};

template <class F, class K, int First, int... Rest>
struct float_constant : rule<K, from_bits<F, over_zeros<integer_of<F>, K, First, Rest...>>> {};

template <class F, class W = integer_of<F>>
struct copy_sign : rule<op::fcopysign<rn<F>, rm<F>>,
    from_bits<F, emit<BFM<W>, to_bits<F, rm<F>>, to_bits<F, rn<F>>, lit<0>, lit<W::top - 1>>>> {};
// clang-format on

template <template <class...> class Predicate, class Code, class Opposite, class F,
          class Comparison = emit<FCMP<F>, rn<F>, rm<F>>>
using float_comparisons = rules<tested<Predicate<rn<F>, rm<F>>, Comparison, Code>,
                                tested<op::bit_not<Predicate<rn<F>, rm<F>>>, Comparison, Opposite>,
                                tested<Predicate<rn<F>, lit<0>>, emit<FCMP0<F>, rn<F>>, Code>>;

template <class F, class W>
using conversions = group<TO_FLOAT<SCVTF, F, W>, TO_FLOAT<UCVTF, F, W>, TO_INTEGER<FCVTZS, F, W>,
                          TO_INTEGER<FCVTZU, F, W>>;

template <class F, int Slow = F::width == 64 ? 22 : 13>
using floats_at =
    group<FMOVrr<F>, FUNARY<FABS, F>, FUNARY<FNEG, F>, FUNARY<FSQRT, F, F, Slow>, FUNARY<FRINTN, F>,
          FUNARY<FRINTP, F>, FUNARY<FRINTM, F>, FUNARY<FRINTZ, F>, FBINARY<FMUL, F>,
          FBINARY<FDIV, F, Slow>, FBINARY<FADD, F>, FBINARY<FSUB, F>, FBINARY<FMAX, F>,
          FBINARY<FMIN, F>, conversions<F, w32>, conversions<F, w64>, TO_FLOAT<FMOV_TO, F>,
          TO_INTEGER<FMOV_FROM, F>, FCMP<F>, FCMP0<F>, FCSEL<F>, float_zero<F>, copy_sign<F>,
          float_comparisons<op::feq, EQ, NE, F>, float_comparisons<op::fne, NE, EQ, F>,
          float_comparisons<op::flt, MI, PL, F>, float_comparisons<op::fle, LS, HI, F>,
          float_comparisons<op::fgt, GT, LE, F>, float_comparisons<op::fge, GE, LT, F>,
          float_comparisons<op::funordered, VS, VC, F>>;

using floats = group<floats_at<fp32>, floats_at<fp64>, FUNARY<FCVTS, fp64, fp32>,
                     FUNARY<FCVTD, fp32, fp64>, float_constant<fp32, without<fp32, 0xFFFF>, 16>,
                     float_constant<fp32, any_constant<fp32>, 0, 16>,
                     float_constant<fp64, without<fp64, 0xFFFFFFFFFFFF>, 48>,
                     float_constant<fp64, without<fp64, 0xFFFFFFFF>, 32, 48>,
                     float_constant<fp64, any_constant<fp64>, 0, 16, 32, 48>>;

} // namespace ctisel::inline v1::aarch64
