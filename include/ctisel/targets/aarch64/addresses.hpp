// The addressing modes. Offsets are scaled, so each size of access has its own.
#pragma once

#include <ctisel/targets/aarch64/arithmetic.hpp>

namespace ctisel::inline v1::aarch64 {

/// `Size` is the manual's field of that name: the logarithm of the bytes accessed.
template <int Size>
struct address : nonterminal<name<"address", decimal<8 << Size>>, holds<i64>> {};

template <int Size>
using mem = in<"m", address<Size>>;

using base = in<"base", GPR64_SP>;
using wide_index = in<"index", GPR64>;
using narrow_index = in<"index", GPR32>;

template <int Size>
using scaled_offset = imm<"offset", i64, range<0, (4095 << Size)>, multiple_of<1 << Size>>;
using negative_offset = imm<"offset", i64, range<-256, -1>>;
template <int Size>
using unaligned_offset =
    imm<"offset", i64, range<1, 255>, where<op::bit_and<self, lit<(1 << Size) - 1>>>>;

// clang-format off
/// An instruction passes its V bit as `arg<0>`, its opc field as `arg<1>` and its register as `arg<2>`.
template <int Size, fixed_string Name, fixed_string Assembly, class Address, fixed_string Kind, class... Offset>
using addressing_mode = form<address<Size>, name<Name, decimal<8 << Size>>, assembly<Assembly>, pattern<Address>,
    encoding<piece<"word", layout<bits<2, lit<Size>>, binary<"111">, bits<1, arg<0>>, binary<Kind>, bits<2, arg<1>>,
                                  Offset..., base, arg<2>>>>>;

template <int Size, fixed_string Name, class K, fixed_string Kind, class... Offset>
using displaced = addressing_mode<Size, Name, "[$base, #$offset]", op::add<base, K>, Kind, Offset...>;

/// Assemblers make an LDUR or a STUR of these.
template <int Size, fixed_string Name, class K>
using unscaled = displaced<Size, Name, K, "00", binary<"0">, signed_bits_of<9, K>, binary<"00">>;

template <int Size, class K = scaled_offset<Size>>
struct at_offset : displaced<Size, "at_offset", K, "01", bits<12, op::lshr<K, lit<Size>>>> {};
template <int Size> struct at_base      : addressing_mode<Size, "at_base", "[$base]", base, "01", bits<12, lit<0>>> {};
template <int Size> struct at_negative  : unscaled<Size, "at_negative",  negative_offset> {};
template <int Size> struct at_unaligned : unscaled<Size, "at_unaligned", unaligned_offset<Size>> {};

template <int Size, fixed_string Name, fixed_string Extend, fixed_string OptionAndS, class Index, class Offset>
using indexed = addressing_mode<Size, Name, joined<"[$base, $index", Extend, "]">, op::add<base, Offset>, "00",
    binary<"1">, Index, binary<OptionAndS>, binary<"10">>;

template <int Size, fixed_string Name, fixed_string Extend, fixed_string OptionAndS, class Index, class Offset>
using scaled = indexed<Size, Name, joined<Extend, " #", decimal<Size>>, OptionAndS, Index, lsl<Offset, lit<Size>>>;

using uxtw = op::zext<i64, narrow_index>;
using sxtw = op::sext<i64, narrow_index>;

template <int S> struct at_uxtw         : indexed<S, "at_uxtw",         ", uxtw", "0100", narrow_index, uxtw> {};
template <int S> struct at_scaled_uxtw  : scaled <S, "at_scaled_uxtw",  ", uxtw", "0101", narrow_index, uxtw> {};
template <int S> struct at_index        : indexed<S, "at_index",        "",       "0110", wide_index,   wide_index> {};
template <int S> struct at_scaled_index : scaled <S, "at_scaled_index", ", lsl",  "0111", wide_index,   wide_index> {};
template <int S> struct at_sxtw         : indexed<S, "at_sxtw",         ", sxtw", "1100", narrow_index, sxtw> {};
template <int S> struct at_scaled_sxtw  : scaled <S, "at_scaled_sxtw",  ", sxtw", "1101", narrow_index, sxtw> {};

template <int Size, class K = imm24<w64, multiple_of<1 << Size>>>
struct at_far_offset : rule<op::add<base, K>,
    emit<at_offset<Size>, emit<ADDSUBri<ADD, w64, 12>, base, high_twelve<K>>, low_twelve<K, 1 << Size>>> {};
// clang-format on

template <int Size>
using modes_of_any_size = group<at_base<Size>, at_offset<Size>, at_negative<Size>, at_uxtw<Size>,
                                at_index<Size>, at_sxtw<Size>, at_far_offset<Size>>;

template <int Size>
using modes_above_a_byte = group<modes_of_any_size<Size>, at_unaligned<Size>, at_scaled_uxtw<Size>,
                                 at_scaled_index<Size>, at_scaled_sxtw<Size>>;

using addresses = group<modes_of_any_size<0>, modes_above_a_byte<1>, modes_above_a_byte<2>,
                        modes_above_a_byte<3>>;

} // namespace ctisel::inline v1::aarch64
