// Integer constants, and the addresses of symbols and frame slots.
#pragma once

#include <cstdint>
#include <ctisel/targets/aarch64/arithmetic.hpp>
#include <ctisel/targets/aarch64/logic.hpp>

namespace ctisel::inline v1::aarch64 {

template <class W>
using imm16 = imm<"k", type_of<W>, unsigned_bits<16>>;
template <class W>
using halfword_shift = imm<"shift", type_of<W>, range<0, W::width - 16>, multiple_of<16>>;
template <class W>
using in_place = op::shl<imm16<W>, halfword_shift<W>>;

// clang-format off
template <class W, fixed_string Opc, class Halfword = imm16<W>, class Shift = halfword_shift<W>>
using move_wide =
    encoded_as<sf<W>, binary<Opc>, binary<"100101">, bits<2, op::lshr<Shift, lit<4>>>, bits<16, Halfword>, rd<W>>;

template <fixed_string Mnemonic, fixed_string Opc, class W, class Value, class... More>
using halfword_move = instruction<name<capitals<Mnemonic>, W::suffix>, assembly<Mnemonic, " $rd, #$k, lsl #$shift">,
    meaning<set<rd<W>, Value>>, move_wide<W, Opc>, More...>;

template <class W> struct MOVN : halfword_move<"movn", "00", W, op::bit_not<in_place<W>>> {};
template <class W> struct MOVZ : halfword_move<"movz", "10", W, in_place<W>> {};
template <class W>
struct MOVK : halfword_move<"movk", "11", W, merged<W, op::rotl<lit<~0xFFFF>, halfword_shift<W>>, in_place<W>>,
    operands<rd_tied<W>, kept<W>, imm16<W>, halfword_shift<W>>> {};

// The manual has three MOVs of an immediate. The priorities choose among them as an assembler would.
template <class W>
struct MOVZi : instruction<name<"MOVZ", W::suffix, "i">, assembly<"mov $rd, #$k">, alias_of<MOVZ<W>>, priority<4>,
    computes<W, imm16<W>>, move_wide<W, "10", imm16<W>, lit<0>>> {};

template <class W, class K = imm<"k", type_of<W>, range<-65535, -1>>>
struct MOVNi : instruction<name<"MOVN", W::suffix, "i">, assembly<"mov $rd, #$k">, alias_of<MOVN<W>>, priority<4>,
    computes<W, K>, move_wide<W, "00", op::bit_not<K>, lit<0>>> {};

template <class W>
struct MOVmask : instruction<name<"MOV", W::suffix, "mask">, assembly<"orr $rd, ", W::zero, ", #$k">, priority<1>,
    computes<W, bitmask<W>>, encoding<logical_immediate<ORR, W, zr, rd<W>>>> {};

using global = symbol<"symbol", i64>;
/// A larger offset could take the sum out of reach, where the symbol itself is not.
using global_with_offset = op::add<global, imm<"k", i64, signed_bits<21>>>;

template <class Address>
using page_distance = checked<op::sub<op::ashr<Address, lit<12>>, op::ashr<here, lit<12>>>, signed_bits<21>>;
template <class Address, class Pages = page_distance<Address>>
using page_of =
    layout<binary<"1">, bits<2, slice<Pages, 1, 0>>, binary<"10000">, bits<19, slice<Pages, 20, 2>>, rd<w64>>;

template <class Address, fixed_string Text>
using page_and_offset = instruction<pseudo, assembly<"adrp $rd, ", Text, "\nadd $rd, $rd, :lo12:", Text>,
    bytes<8>, cycles<2>, computes<w64, Address>,
    encoding<page_of<Address>, layout<binary<"1001000100">, bits<12, slice<Address, 11, 0>>, rd<w64>, rd<w64>>>>;

struct ADRP_ADD       : page_and_offset<global, "$symbol"> {};
struct ADRP_ADDoffset : page_and_offset<global_with_offset, "$symbol+$k"> {};

using frame_slot = slot<"slot", i64>;

struct ADDslot : instruction<assembly<"add $rd, sp, #$slot">, computes<w64, frame_slot>, alias_of<ADDSUBri<ADD, w64>>,
    encoded_as<binary<"1001000100">, bits<12, frame_slot>, zr, rd<w64>>> {};
// clang-format on

/// The sixteen bits from `Shift` up.
template <class Value, class Shift>
using halfword = op::bit_and<op::lshr<Value, Shift>, lit<0xFFFF>>;

/// Puts the halfwords of a constant at these shifts into what `Start` gives.
template <class W, class Value, class Start, int... Shifts>
struct insert_halfwords {
    using type = Start;
};
template <class W, class Value, class Start, int Shift, int... Rest>
struct insert_halfwords<W, Value, Start, Shift, Rest...>
    : insert_halfwords<W, Value, emit<MOVK<W>, Start, halfword<Value, lit<Shift>>, lit<Shift>>,
                       Rest...> {};

/// The halfwords that are not listed are all zeros.
template <class W, class Value, int First, int... Rest>
using over_zeros =
    typename insert_halfwords<W, Value, emit<MOVZ<W>, halfword<Value, lit<First>>, lit<First>>,
                              Rest...>::type;

/// A constant with zeros in these bits.
template <class W, std::uint64_t Mask>
using without =
    imm<"k", type_of<W>, where<op::eq<op::bit_and<self, lit<std::int64_t(Mask)>>, lit<0>>>>;

template <class Value>
using lowest_halfword_shift = op::bit_and<op::ctz<Value>, lit<48>>;
template <class Value>
using has_one_halfword = op::ult<op::lshr<Value, lowest_halfword_shift<Value>>, lit<0x10000>>;

// clang-format off
template <class W>
struct zero_register : rule<lit<0, type_of<W>>, yield<typename W::or_zero, reg<W::zero>>> {};

template <class K = without<w32, 0xFFFF>>
struct upper_halfword : rule<K, priority<3>, over_zeros<w32, K, 16>> {};

template <class K = imm<"k", i64, where<has_one_halfword<self>>>, class Shift = lowest_halfword_shift<K>>
struct one_halfword : rule<K, priority<3>, emit<MOVZ<w64>, halfword<K, Shift>, Shift>> {};

template <class K = imm<"k", i64, where<has_one_halfword<op::bit_not<self>>>>,
          class Shift = lowest_halfword_shift<op::bit_not<K>>>
struct one_inverted_halfword : rule<K, priority<2>, emit<MOVN<w64>, halfword<op::bit_not<K>, Shift>, Shift>> {};

template <class W, class K, int First, int... Rest>
struct halfwords : rule<K, over_zeros<W, K, First, Rest...>> {};

template <class K = imm<"k", i64, range<-0x100000000, -1>>>
struct negative_halfwords : rule<K,
    emit<MOVK<w64>, emit<MOVN<w64>, halfword<op::bit_not<K>, lit<0>>, lit<0>>, halfword<K, lit<16>>, lit<16>>> {};

template <class K = without<w64, 0xFFFFFFFF>>
struct upper_halfwords : rule<K, priority<-1>, over_zeros<w64, K, 32, 48>> {};
// clang-format on

template <class W>
using constants_at =
    group<MOVN<W>, MOVZ<W>, MOVK<W>, MOVZi<W>, MOVNi<W>, MOVmask<W>, zero_register<W>>;

using constants =
    group<constants_at<w32>, constants_at<w64>, ADRP_ADD, ADRP_ADDoffset, ADDslot, upper_halfword<>,
          one_halfword<>, one_inverted_halfword<>, negative_halfwords<>, upper_halfwords<>,
          halfwords<w32, any_constant<w32>, 0, 16>,
          halfwords<w64, imm<"k", i64, unsigned_bits<32>>, 0, 16>,
          halfwords<w64, imm<"k", i64, unsigned_bits<48>>, 0, 16, 32>,
          halfwords<w64, any_constant<w64>, 0, 16, 32, 48>>;

} // namespace ctisel::inline v1::aarch64
