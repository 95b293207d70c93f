// Every integer comparison, from any one.
#pragma once

#include <ctisel/legalize/library/words.hpp>

namespace ctisel::inline v1::dsl::expansions {

// clang-format off

template <template <class...> class Op, template <class...> class Mirror>
using mirrored = standard<Op<x, y>, Mirror<y, x>>;
template <template <class...> class Op, template <class...> class Opposite>
using denied = standard<Op<x, y>, bit_not<Opposite<x, y>>>;

struct slt_by_mirror : mirrored<slt, sgt> {};
struct sgt_by_mirror : mirrored<sgt, slt> {};
struct sle_by_mirror : mirrored<sle, sge> {};
struct sge_by_mirror : mirrored<sge, sle> {};
struct ult_by_mirror : mirrored<ult, ugt> {};
struct ugt_by_mirror : mirrored<ugt, ult> {};
struct ule_by_mirror : mirrored<ule, uge> {};
struct uge_by_mirror : mirrored<uge, ule> {};

struct slt_by_opposite : denied<slt, sge> {};
struct sge_by_opposite : denied<sge, slt> {};
struct ult_by_opposite : denied<ult, uge> {};
struct uge_by_opposite : denied<uge, ult> {};
struct eq_by_opposite  : denied<eq, ne> {};
struct ne_by_opposite  : denied<ne, eq> {};

struct eq_by_order : standard<eq<x, y>, ult<bit_xor<x, y>, one>> {};
struct ne_by_order : standard<ne<x, y>, ult<zero, bit_xor<x, y>>> {};
struct eq_by_bound : standard<eq<x, y>, uge<zero, bit_xor<x, y>>> {};
struct ne_by_xor   : standard<ne<x, y>, bit_xor<x, y>, types<i1>> {};

/// Flipping the sign bits turns one order into the other.
struct slt_by_flipping : standard<slt<x, y>, ult<bit_xor<x, sign_bit>, bit_xor<y, sign_bit>>> {};
struct ult_by_flipping : standard<ult<x, y>, slt<bit_xor<x, sign_bit>, bit_xor<y, sign_bit>>> {};
struct uge_by_flipping : standard<uge<x, y>, sge<bit_xor<x, sign_bit>, bit_xor<y, sign_bit>>> {};

/// The top bit is the borrow out of `x - y`.
using borrows = bit_or<bit_and<bit_not<x>, y>, bit_and<bit_or<bit_not<x>, y>, sub<x, y>>>;
struct ult_by_borrow : standard<ult<x, y>, ne<bit_and<borrows, sign_bit>, zero>> {};

template <template <class...> class Op, template <class> class Widened>
using compared_wider = standard<Op<x, y>, Op<Widened<x>, Widened<y>>>;

struct eq_by_widening  : compared_wider<eq, zero_widened> {};
struct ne_by_widening  : compared_wider<ne, zero_widened> {};
struct ult_by_widening : compared_wider<ult, zero_widened> {};
struct uge_by_widening : compared_wider<uge, zero_widened> {};
struct slt_by_widening : compared_wider<slt, sign_widened> {};
struct sge_by_widening : compared_wider<sge, sign_widened> {};

using difference_of_halves = bit_or<bit_xor<x_low, y_low>, bit_xor<x_high, y_high>>;
/// The lower halves decide if the upper ones are equal.
template <template <class...> class Less>
using ordered_by_halves = standard<Less<x, y>, select<eq<x_high, y_high>, ult<x_low, y_low>, Less<x_high, y_high>>>;

struct eq_by_halves  : standard<eq<x, y>, eq<difference_of_halves, zero>> {};
struct ne_by_halves  : standard<ne<x, y>, ne<difference_of_halves, zero>> {};
struct ult_by_halves : ordered_by_halves<ult> {};
struct slt_by_halves : ordered_by_halves<slt> {};
struct sign_by_upper_half : standard<slt<x, zero>, is_negative<x_high>> {};

using comparisons = group<
    slt_by_mirror, sgt_by_mirror, sle_by_mirror, sge_by_mirror,
    ult_by_mirror, ugt_by_mirror, ule_by_mirror, uge_by_mirror,
    slt_by_opposite, sge_by_opposite, ult_by_opposite, uge_by_opposite, eq_by_opposite, ne_by_opposite,
    eq_by_order, ne_by_order, eq_by_bound, ne_by_xor, slt_by_flipping, ult_by_flipping, uge_by_flipping, ult_by_borrow,
    eq_by_widening, ne_by_widening, ult_by_widening, uge_by_widening, slt_by_widening, sge_by_widening,
    eq_by_halves, ne_by_halves, ult_by_halves, slt_by_halves, sign_by_upper_half>;

// clang-format on

} // namespace ctisel::inline v1::dsl::expansions
