// Rotations, bit counts and byte swaps where no one instruction does them.
#pragma once

#include <ctisel/targets/riscv/zbb.hpp>

namespace ctisel::inline v1::riscv {

// clang-format off
template <class W, int Byte, class... Type>
using each_byte = lit<Byte * (bits_of<W> == 64 ? 0x0101010101010101 : 0x01010101), Type...>;
template <class X, class Mask, int Bits> using narrower_stripes = emit<XOR<X>, Mask, emit<SLLI<X>, Mask, lit<Bits>>>;

/// A bit count needs three masks, and two of them are made from the third for less than from nothing.
template <class W, class X = isa_of<W>, class K = each_byte<W, 0x0F>,
          class Pairs = narrower_stripes<X, std::conditional_t<bits_of<W> == 64, li64<X, K>, li<X, K>>, 2>>
using without_zbb = group<
    adopts<lacks<Zbb>, types<type_of<W>>, range<1, bits_of<W> - 1>, library::rotl_by_shifts, library::rotr_by_shifts>,
    adopts<lacks<Zbb>, types<type_of<W>>, library::rotl_by_shifts, library::rotr_by_shifts, library::byte_swap_by_masks,
           library::popcount_by_masks, library::clz_by_popcount, library::ctz_by_popcount,
           lowered<each_byte<W, 0x33, type_of<W>>, as<W, Pairs>, cycles<1>>,
           lowered<each_byte<W, 0x55, type_of<W>>, as<W, narrower_stripes<X, Pairs, 1>>, cycles<1>>,
           provided<is_narrow<W>, lowered<op::bit_or<op::shl<rs1<W>, lit<8>>, rs2<W>>, // Only slli compresses.
                                          yield<GPR32<X>, emit<OR<X>, emit<SLLI<X>, rs1<W>, lit<8>>, rs2<W>>>>>>>;

template <class Applies>
using pair_bits = adopts<types<i64>, Applies, library::popcount_by_halves, library::clz_by_halves,
                         library::ctz_by_halves, library::byte_swap_by_halves>;

template <class X>
using bit_sequences = group<
    without<X, Zbb, without_zbb<X>, on_rv64<X, without_zbb<narrow<X>>>, on_rv32<X, pair_bits<lacks<Zbb>>>>,
    with<X, Zbb, on_rv32<X, pair_bits<needs<Zbb>>>>>;
// clang-format on

} // namespace ctisel::inline v1::riscv
