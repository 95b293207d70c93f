// Multiplication and division.
#pragma once

#include <ctisel/targets/aarch64/bits.hpp>

namespace ctisel::inline v1::aarch64 {

template <class W>
using product = op::mul<rn<W>, rm<W>>;
template <template <class...> class Extend>
using long_product = op::mul<Extend<i64, rn<w32>>, Extend<i64, rm<w32>>>;

// clang-format off
/// `From` is the size of the factors, and `Ra` the accumulator or `zr`.
template <fixed_string Name, fixed_string Text, fixed_string Op31, fixed_string O0, class W, class From, class Ra,
          class Value>
using three_sources = instruction<name<Name, W::suffix>, assembly<Text>, cycles<From::width == 64 ? 4 : 3>,
    computes<W, Value>, encoded_as<sf<W>, binary<"0011011">, binary<Op31>, rm<From>, binary<O0>, Ra, rn<From>, rd<W>>>;

template <fixed_string Text, fixed_string Op31, class W, class From, class Value>
using multiply = three_sources<capitals<Text>, joined<Text, " $rd, $rn, $rm">, Op31, "0", W, From, zr, Value>;
template <fixed_string Text, fixed_string Op31, class W, class From, class Value, fixed_string O0 = "0">
using accumulate = three_sources<capitals<Text>, joined<Text, " $rd, $rn, $rm, $ra">, Op31, O0, W, From, ra<W>, Value>;

template <class W> struct MADD : accumulate<"madd",   "000", W,   W,   op::add<product<W>, ra<W>>> {};
template <class W> struct MSUB : accumulate<"msub",   "000", W,   W,   op::sub<ra<W>, product<W>>, "1"> {};
struct SMADDL                  : accumulate<"smaddl", "001", w64, w32, op::add<long_product<op::sext>, ra<w64>>> {};
struct UMADDL                  : accumulate<"umaddl", "101", w64, w32, op::add<long_product<op::zext>, ra<w64>>> {};
template <class W> struct MUL  : multiply  <"mul",    "000", W,   W,   product<W>> {};
struct SMULL                   : multiply  <"smull",  "001", w64, w32, long_product<op::sext>> {};
struct SMULH                   : multiply  <"smulh",  "010", w64, w64, op::smul_high<rn<w64>, rm<w64>>> {};
struct UMULL                   : multiply  <"umull",  "101", w64, w32, long_product<op::zext>> {};
struct UMULH                   : multiply  <"umulh",  "110", w64, w64, op::umul_high<rn<w64>, rm<w64>>> {};

struct UDIV : row<"UDIV", "udiv", "000010", op::udiv> {};
struct SDIV : row<"SDIV", "sdiv", "000011", op::sdiv> {};

template <class W> using division_cycles = cycles<W::width == 64 ? 20 : 12>;

template <class Row, class W>
struct DIV : binary_format<Row, W, "", "$rm", rm<W>, two_sources<Row, W>, division_cycles<W>> {};

using undefined_instruction = layout<bits<32, lit<0>>>;

/// The processor's divisions never trap, so this tests the operands first. `Tests` may skip the UDF.
template <class Row, template <class...> class Operation, class W, fixed_string Text, class... Tests>
using checked_division = group<name<Row::title, "_CHECKED", W::suffix>, pseudo, bytes<4 * sizeof...(Tests) + 8>,
    assembly<Text, "\nudf #0\n1: ", Row::mnemonic, " $rd, $rn, $rm">, computes<W, Operation<rn<W>, rm<W>>>,
    division_cycles<W>, encoding<Tests..., undefined_instruction, two_sources<Row, W>>>;

template <class W>
struct UDIV_CHECKED : instruction<checked_division<UDIV, op::trapping_udiv, W, "cbnz $rm, 1f",
    layout<sf<W>, binary<"0110101">, bits<19, lit<2>>, rm<W>>>> {};

template <class W, class Rn, int K, fixed_string Cond, int Flags>
using ccmp = layout<sf<W>, binary<"1111010010">, bits<5, lit<K>>, binary<Cond>, binary<"10">, Rn, bits<5, lit<Flags>>>;

/// If the divisor is -1, the dividend less one must not overflow.
template <class W>
struct SDIV_CHECKED : instruction<clobbers_flags, checked_division<SDIV, op::trapping_sdiv, W,
    "cmn $rm, #1\nccmp $rn, #1, #0, eq\nccmp $rm, #0, #4, vc\nb.ne 1f",
    layout<sf<W>, binary<"011000100">, bits<12, lit<1>>, rm<W>, zr>, ccmp<W, rn<W>, 1, "0000", 0>,
    ccmp<W, rm<W>, 0, "0111", 4>, layout<binary<"01010100">, bits<19, lit<2>>, binary<"00001">>>> {};

template <template <class...> class High, class Multiply>
struct narrow_high_product : rule<High<rn<w32>, rm<w32>>,
    yield<GPR32Z, emit<LSRri<w64>, emit<Multiply, rn<w32>, rm<w32>>, lit<32>>>> {};

template <template <class...> class Operation, class Divide, class W>
struct checked_remainder : rule<Operation<rn<W>, rm<W>>, emit<MSUB<W>, rn<W>, emit<Divide, rn<W>, rm<W>>, rm<W>>> {};

template <template <class...> class Operation, class Shift, class W>
struct by_power_of_two : rule<Operation<rn<W>, power_of_two<W>>, emit<Shift, rn<W>, op::ctz<power_of_two<W>>>> {};

template <class W, class K = any_constant<W, one_of<3, 5, 9, 17, 33>>>
struct multiply_by_adding : rule<op::mul<rn<W>, K>,
    emit<ADDSUBrs<ADD, W>, rn<W>, emit<by_lsl<W>, rn<W>, op::ctz<op::sub<K, lit<1>>>>>> {};
// clang-format on

template <class W>
using multiplication_at =
    group<MADD<W>, MSUB<W>, MUL<W>, DIV<UDIV, W>, DIV<SDIV, W>, UDIV_CHECKED<W>, SDIV_CHECKED<W>,
          by_power_of_two<op::mul, LSLri<W>, W>, by_power_of_two<op::udiv, LSRri<W>, W>,
          multiply_by_adding<W>, checked_remainder<op::trapping_urem, UDIV_CHECKED<W>, W>,
          checked_remainder<op::trapping_srem, SDIV_CHECKED<W>, W>,
          adopts<types<type_of<W>>, library::urem_by_quotient, library::srem_by_quotient,
                 library::udivrem_by_quotient, library::sdivrem_by_quotient>>;

using multiplication = group<multiplication_at<w32>, multiplication_at<w64>, SMADDL, SMULL, SMULH,
                             UMADDL, UMULL, UMULH, narrow_high_product<op::smul_high, SMULL>,
                             narrow_high_product<op::umul_high, UMULL>>;

} // namespace ctisel::inline v1::aarch64
