// Counting and rearranging bits, with sequences for processors that lack the instructions.
#pragma once

#include <cstdint>
#include <ctisel/targets/shared/byte_swaps.hpp>
#include <ctisel/targets/x86_64/conditions.hpp>
#include <ctisel/targets/x86_64/multiplication.hpp>

namespace ctisel::inline v1::x86_64 {

template <class W>
using is_zero = op::eq<ra<W>, lit<0>>;

template <class Result, class Carry>
using bmi_flags = meaning<zero_and_sign<Result>, set<CF, Carry>, cleared<OF>, clobbers<PF>>;

template <class W>
using without_lowest_one = op::bit_and<ra<W>, op::add<ra<W>, lit<-1>>>;
template <class W>
using and_not = op::bit_and<op::bit_not<ra<W>>, rb<W>>;

// clang-format off
template <fixed_string Mnemonic, unsigned Code, template <class...> class Count, class W, class... More>
using bit_count = rr_format<Mnemonic, W, "$rd, $a", prefixed<0xF3, W::rex_w, 0x0F, Code>, rd<W>, ra<W>, cycles<3>,
    computes<W, Count<ra<W>>>, More...>;

template <fixed_string Mnemonic, unsigned Code, template <class...> class Count, class W, class Feature>
using zero_count = bit_count<Mnemonic, Code, Count, W, needs<Feature>,
    meaning<set<CF, is_zero<W>>, set<ZF, op::eq<Count<ra<W>>, lit<0>>>, clobbers<PF, SF, OF>>>;

template <class W> struct LZCNTrr  : zero_count<"lzcnt", 0xBD, op::clz,      W, LZCNT> {};
template <class W> struct TZCNTrr  : zero_count<"tzcnt", 0xBC, op::ctz,      W, BMI1> {};
template <class W> struct POPCNTrr : bit_count<"popcnt", 0xB8, op::popcount, W, needs<POPCNT>,
    meaning<set<ZF, is_zero<W>>, cleared<CF>, cleared<PF>, cleared<SF>, cleared<OF>>> {};

template <fixed_string Mnemonic, unsigned Code, class W, class Position, class Zero = is_zero<W>>
using bit_scan = rr_format<Mnemonic, W, "$rd, $a", sized<W, 0x0F, Code>, rd<W>, ra<W>, cycles<3>,
    meaning<set<out<"rd", typename W::read>, op::select<Zero, op::undefined<type_of<W>>, Position>>, set<ZF, Zero>>,
    clobbers<CF, PF, SF, OF>>;

template <class W> struct BSFrr : bit_scan<"bsf", 0xBC, W, op::ctz<ra<W>>> {};
template <class W> struct BSRrr : bit_scan<"bsr", 0xBD, W, op::sub<lit<W::bits - 1>, op::clz<ra<W>>>> {};

template <class W>
struct BSWAPr : instruction<name<"BSWAP", W::suffix, "r">, assembly<"bswap $rd">, bytes<2 + W::extra>,
    updates<W, op::byte_swap<ra<W>>>, encoding<plus_register<W::rex_w, rd<W>, 0xC8, 0x0F>>> {};

template <class W>
struct ANDNrr : vex_format<"andn", W, "$rd, $a, $b", vex_prefix::none, 0xF2, rd<W>, ra<W>, rb<W>,
    needs<BMI1>, computes<W, and_not<W>>, bmi_flags<and_not<W>, lit<0, i1>>> {};
template <class W>
struct BLSRrr : vex_format<"blsr", W, "$rd, $a", vex_prefix::none, 0xF3, lit<1>, rd<W>, ra<W>,
    needs<BMI1>, computes<W, without_lowest_one<W>>, bmi_flags<without_lowest_one<W>, is_zero<W>>> {};
// clang-format on

template <class W>
struct and_with_inverted : rule<op::bit_and<op::bit_xor<ra<W>, lit<-1>>, rb<W>>, needs<BMI1>,
                                emit<ANDNrr<W>, ra<W>, rb<W>>> {};

/// Names "position": that of the bit which the scan finds, or `IfZero` if there is none.
template <class Scan, class W, int IfZero, class... Into>
using scanned = group<emit<MOV32ri, into<"none">, lit<IfZero>>, emit<Scan, into<"found">, ra<W>>,
                      emit<CMOVrr<W>, Into..., emit<CC_E>, temp<"none">, temp<"found">>>;

template <class W>
struct count_trailing_by_scan : rule<op::ctz<ra<W>>, scanned<BSFrr<W>, W, W::bits>> {};

template <class W>
struct count_leading_by_scan
    : rule<op::clz<ra<W>>, scanned<BSRrr<W>, W, 2 * W::bits - 1, into<"position">>,
           emit<ALUri<XOR, W, ib>, temp<"position">, lit<W::bits - 1>>> {};

/// A byte, repeated throughout a register.
template <class W, std::int64_t Byte>
using each_byte = constant<W, Byte*(W::bits == 64 ? 0x0101010101010101 : 0x01010101)>;

template <class W, class Value, int Count>
using moved_down = emit<SHIFTri<SHR, W>, Value, lit<Count>>;
template <class W, class Value, int Byte>
using masked = emit<ALUrr<AND, W>, Value, each_byte<W, Byte>>;

/// Adds neighbouring bits, then pairs, then nibbles. A multiplication then sums the bytes.
template <class W, class Pairs = temp<"pairs">, class Nibbles = temp<"nibbles">>
struct count_ones_in_parallel
    : rule<op::popcount<ra<W>>,
           emit<ALUrr<SUB, W>, into<"pairs">, ra<W>, masked<W, moved_down<W, ra<W>, 1>, 0x55>>,
           emit<ALUrr<ADD, W>, into<"nibbles">, masked<W, Pairs, 0x33>,
                masked<W, moved_down<W, Pairs, 2>, 0x33>>,
           emit<ALUrr<ADD, W>, into<"bytes">, moved_down<W, Nibbles, 4>, Nibbles>,
           moved_down<W, emit<IMULrr<W>, masked<W, temp<"bytes">, 0x0F>, each_byte<W, 1>>,
                      W::bits - 8>> {};

template <class W>
using bits_at = group<LZCNTrr<W>, TZCNTrr<W>, POPCNTrr<W>, BSFrr<W>, BSRrr<W>, BSWAPr<W>, ANDNrr<W>,
                      BLSRrr<W>, and_with_inverted<W>, count_trailing_by_scan<W>,
                      count_leading_by_scan<W>, count_ones_in_parallel<W>>;

using bit_manipulation =
    group<bits_at<w32>, bits_at<w64>, shared::byte_swaps<ra<w32>, BSWAPr<w32>>>;

} // namespace ctisel::inline v1::x86_64
