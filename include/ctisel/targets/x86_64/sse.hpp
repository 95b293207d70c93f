// The scalar SSE instructions. Only the low lane of a register has a meaning.
#pragma once

#include <cstdint>
#include <ctisel/targets/x86_64/moves.hpp>
#include <type_traits>

namespace ctisel::inline v1::x86_64 {

/// A precision is an operand size too, and `integer` is the size of the same width.
struct ss : operand_size<32, f32, FR32, FR32, "dword"> {
    using integer = w32;
    static constexpr fixed_string title = "SS";
    static constexpr fixed_string letters = "ss";
    static constexpr fixed_string movd = "movd";
    static constexpr unsigned prefix = 0xF3;
    static constexpr unsigned fraction_bits = 23;
    static constexpr std::int64_t bias = 127;
    static constexpr std::int64_t sign_bit = INT32_MIN;
};
struct sd : operand_size<64, f64, FR64, FR64, "qword"> {
    using integer = w64;
    static constexpr fixed_string title = "SD";
    static constexpr fixed_string letters = "sd";
    static constexpr fixed_string movd = "movq";
    static constexpr unsigned prefix = 0xF2;
    static constexpr unsigned fraction_bits = 52;
    static constexpr std::int64_t bias = 1023;
    static constexpr std::int64_t sign_bit = INT64_MIN;
};

/// The bits of two to the power of `Exponent`.
template <class F, int Exponent>
inline constexpr std::int64_t two_to_the = (F::bias + Exponent) << F::fraction_bits;

template <class F, unsigned Opcode, unsigned W = 0>
using scalar = prefixed<F::prefix, W, 0x0F, Opcode>;
/// Bitwise operations ignore the precision, and their single-precision opcodes are shorter.
template <unsigned Opcode>
using packed = prefixed<0, 0, 0x0F, Opcode>;

template <class F, class Value>
using bits_of = op::bitcast<type_of<integer_of<F>>, Value>;
template <class F, class Bits>
using from_bits = op::bitcast<type_of<F>, Bits>;

template <fixed_string Mnemonic, unsigned Opcode, unsigned Cycles,
          template <class...> class Operation>
struct sse_row : shared::row<capitals<Mnemonic>, Mnemonic, Operation> {
    static constexpr unsigned code = Opcode;
    static constexpr unsigned latency = Cycles;
};

// clang-format off
// With a NaN or two zeros, these give their second operand.
template <class...> struct first_if_less    : fragment<op::select<op::flt<arg<0>, arg<1>>, arg<0>, arg<1>>> {};
template <class...> struct first_if_greater : fragment<op::select<op::fgt<arg<0>, arg<1>>, arg<0>, arg<1>>> {};
template <class...> struct inverted_and     : fragment<op::bit_and<op::bit_not<arg<0>>, arg<1>>> {};

struct FADD : sse_row<"add", 0x58, 4,  op::fadd> {};
struct FMUL : sse_row<"mul", 0x59, 4,  op::fmul> {};
struct FSUB : sse_row<"sub", 0x5C, 4,  op::fsub> {};
struct FMIN : sse_row<"min", 0x5D, 4,  first_if_less> {};
struct FDIV : sse_row<"div", 0x5E, 13, op::fdiv> {};
struct FMAX : sse_row<"max", 0x5F, 4,  first_if_greater> {};

struct FAND  : sse_row<"andps",  0x54, 1, op::bit_and> {};
struct FANDN : sse_row<"andnps", 0x55, 1, inverted_and> {};
struct FOR   : sse_row<"orps",   0x56, 1, op::bit_or> {};
struct FXOR  : sse_row<"xorps",  0x57, 1, op::bit_xor> {};

// For these two families the code is an immediate byte. Its bit 3 keeps rounding from raising "inexact".
struct FEQ    : sse_row<"cmpeq",    0, 4, op::feq> {};
struct FLT    : sse_row<"cmplt",    1, 4, op::flt> {};
struct FUNORD : sse_row<"cmpunord", 3, 4, op::funordered> {};

struct NEAREST  : sse_row<"nearest", 8,  8, op::fnearest> {};
struct FLOOR    : sse_row<"floor",   9,  8, op::ffloor> {};
struct CEIL     : sse_row<"ceil",    10, 8, op::fceil> {};
struct TRUNCATE : sse_row<"trunc",   11, 8, op::ftrunc> {};

template <class F>
struct MOVAPSrr : instruction<name<"MOVAPS", F::suffix, "rr">, assembly<"movaps $rd, $a">, bytes<3>, copies<F>,
    alias_if<F::bits == 64, MOVAPSrr<ss>>, encoding<direct<packed<0x28>, rd<F>, ra<F>>>> {};

template <class F> struct MOVSrm : rm_format<"mov", F, "$rd", scalar<F, 0x10>, rd<F>, computes<F, loaded<F>>> {};
template <class F> struct MOVSmr : mr_format<"mov", F, "$a",  scalar<F, 0x11>, ra<F>, stores<ra<F>>> {};

template <class F>
struct MOVSr0 : instruction<name<"MOV", F::title, "r0">, assembly<"xorps $rd, $rd">, bytes<3>, computes<F, lit<0>>,
    alias_if<F::bits == 64, MOVSr0<ss>>, encoding<direct<packed<0x57>, rd<F>, rd<F>>>> {};

/// It moves the bits between a general register and the SSE register `Reg`.
template <class F, fixed_string Letters, unsigned Opcode, class To, class From, class Reg, class Rm>
using move_bits = instruction<name<"MOVD", F::suffix, Letters>, assembly<F::movd, " $rd, $a">, bytes<4 + F::rex_w>,
    cycles<2>, computes<To, op::bitcast<ra<From>>>, encoding<direct<prefixed<0x66, F::rex_w, 0x0F, Opcode>, Reg, Rm>>>;

template <class F, class W = integer_of<F>> struct MOVDxr : move_bits<F, "xr", 0x6E, F, W, rd<F>, ra<W>> {};
template <class F, class W = integer_of<F>> struct MOVDrx : move_bits<F, "rx", 0x7E, W, F, ra<F>, rd<W>> {};

template <class Row, class F>
struct SSErr : rr_format<Row::mnemonic, F, "$rd, $b", scalar<F, Row::code>, rd<F>, rb<F>, cycles<Row::latency>,
    updates<F, result_of<Row, ra<F>, rb<F>>>> {};
template <class Row, class F>
struct SSErm : rm_format<Row::mnemonic, F, "$rd", scalar<F, Row::code>, rd<F>, cycles<Row::latency>,
    updates<F, result_of<Row, ra<F>, loaded<F>>>> {};

/// The memory forms of these read sixteen bytes, so they are left out.
template <class Row, class F>
struct BITWISErr : instruction<name<Row::title, F::suffix, "rr">, assembly<Row::mnemonic, " $rd, $b">, bytes<3>,
    alias_if<F::bits == 64, BITWISErr<Row, ss>>, alias_if<F::bits == 32 && std::is_same_v<Row, FXOR>, MOVSr0<ss>>,
    meaning<set<rd_tied<F>, from_bits<F, result_of<Row, bits_of<F, ra<F>>, bits_of<F, rb<F>>>>>>,
    encoding<direct<packed<Row::code>, rd<F>, rb<F>>>> {};

/// It gives all ones if the comparison holds, and otherwise zeros.
template <class Row, class F>
struct CMPSrr : instruction<name<Row::title, F::title, "rr">, assembly<Row::mnemonic, F::letters, " $rd, $b">,
    bytes<5>, cycles<Row::latency>, encoding<direct<scalar<F, 0xC2>, rd<F>, rb<F>>, octets<Row::code>>,
    meaning<set<rd_tied<F>, from_bits<F, op::sext<type_of<integer_of<F>>, result_of<Row, ra<F>, rb<F>>>>>>> {};

template <class F>
struct SQRTrr : rr_format<"sqrt", F, "$rd, $a", scalar<F, 0x51>, rd<F>, ra<F>, cycles<16>,
    computes<F, op::fsqrt<ra<F>>>> {};

template <class Row, class F>
struct ROUNDrr : instruction<name<"ROUND", F::title, "_", Row::title>, needs<SSE41>, bytes<6>, cycles<Row::latency>,
    assembly<"round", F::letters, " $rd, $a, ", decimal<Row::code>>, computes<F, result_of<Row, ra<F>>>,
    encoding<direct<prefixed<0x66, 0, 0x0F, 0x3A, 0x0A + F::rex_w>, rd<F>, ra<F>>, octets<Row::code>>> {};

template <class A, class B, class Unordered = op::funordered<A, B>>
using compares_floats = group<cycles<2>, meaning<set<PF, Unordered>, set<ZF, op::bit_or<Unordered, op::feq<A, B>>>,
    set<CF, op::bit_or<Unordered, op::flt<A, B>>>, cleared<SF>, cleared<OF>>>;

template <class F> using ucomis_opcode = prefixed<F::bits == 64 ? 0x66 : 0, 0, 0x0F, 0x2E>;

template <class F>
struct UCOMIrr : rr_format<"ucomi", F, "$a, $b", ucomis_opcode<F>, ra<F>, rb<F>, compares_floats<ra<F>, rb<F>>> {};
template <class F>
struct UCOMIrm : rm_format<"ucomi", F, "$a", ucomis_opcode<F>, ra<F>, compares_floats<ra<F>, loaded<F>>> {};

template <class From, class To, template <class...> class Convert>
using change_precision = instruction<assembly<"cvt", From::letters, "2", To::letters, " $rd, $a">, cycles<4>,
    computes<To, Convert<ra<From>>>, encoding<direct<scalar<From, 0x5A>, rd<To>, ra<From>>>>;

struct CVTSS2SDrr : change_precision<ss, sd, op::fpromote> {};
struct CVTSD2SSrr : change_precision<sd, ss, op::fdemote> {};

/// It keeps the upper lanes, so it waits for the last write of its register. `ra` names that write.
template <class F, class W>
struct CVTSIrr : instruction<name<"CVTSI", W::suffix, "2", F::title, "rr">, assembly<"cvtsi2", F::letters, " $rd, $b">,
    bytes<4 + W::extra>, cycles<5>, operands<rd_tied<F>, ra<F>, rb<W>>,
    meaning<set<rd<F>, op::sint_to_float<rb<W>>>>, encoding<direct<scalar<F, 0x2A, W::rex_w>, rd<F>, rb<W>>>> {};

/// A value that does not fit becomes the smallest integer.
template <class F, class W>
struct CVTTrr : instruction<name<"CVTT", F::title, "2SI", W::suffix, "rr">, assembly<"cvtt", F::letters, "2si $rd, $a">,
    bytes<4 + W::extra>, cycles<6>, encoding<direct<scalar<F, 0x2C, W::rex_w>, rd<W>, ra<F>>>,
    meaning<set<rd<W>, op::select<op::flt<op::fabs<ra<F>>, lit<two_to_the<F, W::bits - 1>, type_of<F>>>,
        op::float_to_sint<type_of<W>, ra<F>>, lit<W::bits == 64 ? INT64_MIN : INT32_MIN>>>>> {};
// clang-format on

template <class Row, class F>
using sse_forms = group<SSErr<Row, F>, SSErm<Row, F>>;

template <class F>
using sse_at =
    group<MOVAPSrr<F>, MOVSrm<F>, MOVSmr<F>, MOVSr0<F>, MOVDxr<F>, MOVDrx<F>, sse_forms<FADD, F>,
          sse_forms<FMUL, F>, sse_forms<FSUB, F>, sse_forms<FDIV, F>, SSErr<FMIN, F>,
          SSErr<FMAX, F>, BITWISErr<FAND, F>, BITWISErr<FANDN, F>, BITWISErr<FOR, F>,
          BITWISErr<FXOR, F>, CMPSrr<FEQ, F>, CMPSrr<FLT, F>, CMPSrr<FUNORD, F>, SQRTrr<F>,
          ROUNDrr<NEAREST, F>, ROUNDrr<FLOOR, F>, ROUNDrr<CEIL, F>, ROUNDrr<TRUNCATE, F>,
          UCOMIrr<F>, UCOMIrm<F>, CVTSIrr<F, w32>, CVTSIrr<F, w64>, CVTTrr<F, w32>, CVTTrr<F, w64>>;

using sse = group<sse_at<ss>, sse_at<sd>, CVTSS2SDrr, CVTSD2SSrr>;

} // namespace ctisel::inline v1::x86_64
