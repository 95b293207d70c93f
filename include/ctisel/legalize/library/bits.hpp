// Bit counts and byte swaps.
#pragma once

#include <ctisel/legalize/library/words.hpp>

namespace ctisel::inline v1::dsl::expansions {

// clang-format off

/// Fields of that many ones, with as many zeros between them.
template <unsigned Bits> using stripes = udiv<ones, add<shl<one, lit<Bits>>, one>>;
template <unsigned Bits, class A> using even_fields = bit_and<A, stripes<Bits>>;
template <unsigned Bits, class A> using odd_fields  = even_fields<Bits, lshr<A, lit<Bits>>>;
/// Combines a value with itself, shifted down, unless the type is too narrow for that.
template <template <class...> class Op, unsigned Bits, class A>
using folded = if_wider<Bits, Op<A, lshr<A, lit<Bits>>>, A>;

// Each field of 2, 4 and then 8 bits holds the count of its own ones.
using pair_counts   = sub<x, odd_fields<1, x>>;
using nibble_counts = add<even_fields<2, pair_counts>, odd_fields<2, pair_counts>>;
using byte_counts   = even_fields<4, folded<add, 4, nibble_counts>>;

struct popcount_by_masks : standard<popcount<x>,
    bit_and<folded<add, 32, folded<add, 16, folded<add, 8, byte_counts>>>, lit<127>>> {};
struct popcount_by_product  : standard<popcount<x>,
    lshr<mul<byte_counts, udiv<ones, lit<255>>>, sub<width, lit<8>>>, types<i32, i64>> {};
struct popcount_by_widening : standard<popcount<x>, narrowed<popcount<zero_widened<x>>>> {};
struct popcount_by_halves   : standard<popcount<x>, zext<add<popcount<x_low>, popcount<x_high>>>> {};

/// The highest one, copied to every bit below it.
using smeared = folded<bit_or, 32, folded<bit_or, 16, folded<bit_or, 8,
    folded<bit_or, 4, folded<bit_or, 2, folded<bit_or, 1, x>>>>>>;
using below_lowest_one = bit_and<bit_not<x>, add<x, ones>>;
/// It counts in the first half that has a one.
template <template <class...> class Count, class First, class Second, class IsEmpty = eq<First, zero>>
using counted_by_halves =
    standard<Count<x>, zext<add<Count<select<IsEmpty, Second, First>>, shl<zext<half_type, IsEmpty>, ctz<half>>>>>;

struct clz_by_popcount : standard<clz<x>, popcount<bit_not<smeared>>> {};
struct clz_by_widening : standard<clz<x>, narrowed<sub<clz<zero_widened<x>>, spare_bits>>> {};
struct clz_by_halves   : counted_by_halves<clz, x_high, x_low> {};
struct ctz_by_popcount : standard<ctz<x>, popcount<below_lowest_one>> {};
struct ctz_by_clz      : standard<ctz<x>, sub<width, clz<below_lowest_one>>> {};
struct ctz_by_widening : standard<ctz<x>, narrowed<ctz<bit_or<widened<x>, shl<one, width>>>>> {};
struct ctz_by_halves   : counted_by_halves<ctz, x_low, x_high> {};

/// Swaps neighbouring fields, unless there are only two.
template <unsigned Bits, class A>
using exchanged = if_wider<2 * Bits, bit_or<shl<even_fields<Bits, A>, lit<Bits>>, odd_fields<Bits, A>>, A>;

struct byte_swap_by_masks    : standard<byte_swap<x>,
    if_wider<8, rotl<exchanged<16, exchanged<8, x>>, lshr<width, one>>, x>> {};
struct byte_swap_by_widening : standard<byte_swap<x>, narrowed<lshr<byte_swap<widened<x>>, spare_bits>>> {};
struct byte_swap_by_halves   : standard<byte_swap<x>, from_halves<byte_swap<x_high>, byte_swap<x_low>>> {};

using bit_counts = group<
    popcount_by_masks, popcount_by_product, popcount_by_widening, popcount_by_halves,
    clz_by_popcount, clz_by_widening, clz_by_halves, ctz_by_popcount, ctz_by_clz, ctz_by_widening, ctz_by_halves,
    byte_swap_by_masks, byte_swap_by_widening, byte_swap_by_halves>;

// clang-format on

} // namespace ctisel::inline v1::dsl::expansions
