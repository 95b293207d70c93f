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
template <fixed_string Name, fixed_string Assembly, fixed_string Op31, fixed_string O0, class W, class From, class Ra, class Value>
using three_sources = instruction<name<Name, W::suffix>, assembly<Assembly>, cycles<From::width == 64 ? 4 : 3>,
    pattern<set<rd<W>, Value>>,
    encoded_as<sf<W>, binary<"0011011">, binary<Op31>, rm<From>, binary<O0>, Ra, rn<From>, rd<W>>>;

template <class W>
struct MADD   : three_sources<"MADD",   "madd $rd, $rn, $rm, $ra",   "000", "0", W,   W,   ra<W>,   op::add<product<W>, ra<W>>> {};
template <class W>
struct MSUB   : three_sources<"MSUB",   "msub $rd, $rn, $rm, $ra",   "000", "1", W,   W,   ra<W>,   op::sub<ra<W>, product<W>>> {};
template <class W>
struct MUL    : three_sources<"MUL",    "mul $rd, $rn, $rm",         "000", "0", W,   W,   zr,      product<W>> {};
struct SMADDL : three_sources<"SMADDL", "smaddl $rd, $rn, $rm, $ra", "001", "0", w64, w32, ra<w64>, op::add<long_product<op::sext>, ra<w64>>> {};
struct SMULL  : three_sources<"SMULL",  "smull $rd, $rn, $rm",       "001", "0", w64, w32, zr,      long_product<op::sext>> {};
struct SMULH  : three_sources<"SMULH",  "smulh $rd, $rn, $rm",       "010", "0", w64, w64, zr,      op::smul_high<rn<w64>, rm<w64>>> {};
struct UMADDL : three_sources<"UMADDL", "umaddl $rd, $rn, $rm, $ra", "101", "0", w64, w32, ra<w64>, op::add<long_product<op::zext>, ra<w64>>> {};
struct UMULL  : three_sources<"UMULL",  "umull $rd, $rn, $rm",       "101", "0", w64, w32, zr,      long_product<op::zext>> {};
struct UMULH  : three_sources<"UMULH",  "umulh $rd, $rn, $rm",       "110", "0", w64, w64, zr,      op::umul_high<rn<w64>, rm<w64>>> {};

struct UDIV : row<"UDIV", "udiv", "000010", op::udiv> {};
struct SDIV : row<"SDIV", "sdiv", "000011", op::sdiv> {};

template <class W>
using division_cycles = cycles<W::width == 64 ? 20 : 12>;

template <class Row, class W>
struct DIV : instruction<name<Row::title, W::suffix>, assembly<Row::mnemonic, " $rd, $rn, $rm">, division_cycles<W>,
    pattern<set<rd<W>, result_of<Row, rn<W>, rm<W>>>>, encoding<two_sources<Row, W>>> {};

using undefined_instruction = layout<bits<32, lit<0>>>;

// The processor's divisions never trap, so these test their operands first.
template <class W>
struct UDIV_CHECKED : instruction<name<"UDIV_CHECKED", W::suffix>, pseudo, bytes<12>, division_cycles<W>,
    assembly<"cbnz $rm, 1f\nudf #0\n1: udiv $rd, $rn, $rm">, pattern<set<rd<W>, op::trapping_udiv<rn<W>, rm<W>>>>,
    encoding<layout<sf<W>, binary<"0110101">, bits<19, lit<2>>, rm<W>>, undefined_instruction, two_sources<UDIV, W>>> {};

/// If the divisor is -1, the dividend less one must not overflow.
template <class W>
struct SDIV_CHECKED : instruction<name<"SDIV_CHECKED", W::suffix>, pseudo, bytes<24>, division_cycles<W>,
    assembly<"cmn $rm, #1\nccmp $rn, #1, #0, eq\nccmp $rm, #0, #4, vc\nb.ne 1f\nudf #0\n1: sdiv $rd, $rn, $rm">,
    pattern<set<rd<W>, op::trapping_sdiv<rn<W>, rm<W>>>>, clobbers_flags,
    encoding<layout<sf<W>, binary<"011000100">, bits<12, lit<1>>, rm<W>, zr>,
             layout<sf<W>, binary<"1111010010">, bits<5, lit<1>>, binary<"0000">, binary<"10">, rn<W>, bits<5, lit<0>>>,
             layout<sf<W>, binary<"1111010010">, bits<5, lit<0>>, binary<"0111">, binary<"10">, rm<W>, bits<5, lit<4>>>,
             layout<binary<"01010100">, bits<19, lit<2>>, binary<"00001">>, undefined_instruction, two_sources<SDIV, W>>> {};

template <template <class...> class High, class Multiply>
struct narrow_high_product : rule<High<rn<w32>, rm<w32>>, yield<GPR32Z, emit<LSRri<w64>, emit<Multiply, rn<w32>, rm<w32>>, lit<32>>>> {};

template <template <class...> class Operation, class Divide, class W, class... Results>
struct divide : rule<Operation<rn<W>, rm<W>>, emit<Divide, into<"q">, rn<W>, rm<W>>,
    emit<MSUB<W>, into<"r">, rn<W>, temp<"q">, rm<W>>, yield<Results...>> {};

template <template <class...> class Operation, class Shift, class W>
struct by_power_of_two : rule<Operation<rn<W>, power_of_two<W>>, emit<Shift, rn<W>, op::ctz<power_of_two<W>>>> {};

template <class W, class K = imm<"k", type_of<W>, one_of<3, 5, 9, 17, 33>>>
struct multiply_by_adding : rule<op::mul<rn<W>, K>, emit<ADDSUBrs<ADD, W>, rn<W>, emit<by_lsl<W>, rn<W>, op::ctz<op::sub<K, lit<1>>>>>> {};
// clang-format on

template <class W, class Q = temp<"q">, class R = temp<"r">>
using multiplication_at =
    group<MADD<W>, MSUB<W>, MUL<W>, DIV<UDIV, W>, DIV<SDIV, W>, UDIV_CHECKED<W>, SDIV_CHECKED<W>,
          by_power_of_two<op::mul, LSLri<W>, W>, by_power_of_two<op::udiv, LSRri<W>, W>,
          multiply_by_adding<W>, divide<op::urem, DIV<UDIV, W>, W, R>,
          divide<op::srem, DIV<SDIV, W>, W, R>, divide<op::udivrem, DIV<UDIV, W>, W, Q, R>,
          divide<op::sdivrem, DIV<SDIV, W>, W, Q, R>,
          divide<op::trapping_urem, UDIV_CHECKED<W>, W, R>,
          divide<op::trapping_srem, SDIV_CHECKED<W>, W, R>>;

using multiplication = group<multiplication_at<w32>, multiplication_at<w64>, SMADDL, SMULL, SMULH,
                             UMADDL, UMULL, UMULH, narrow_high_product<op::smul_high, SMULL>,
                             narrow_high_product<op::umul_high, UMULL>>;

} // namespace ctisel::inline v1::aarch64
