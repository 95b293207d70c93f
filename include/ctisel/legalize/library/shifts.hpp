// Shifts and rotations. Those by a constant have expansions of their own where that saves much.
#pragma once

#include <ctisel/legalize/library/words.hpp>

namespace ctisel::inline v1::dsl::expansions {

// clang-format off

template <template <class...> class Plain, template <class...> class Masked>
using by_masked = standard<Plain<x, y>, Masked<x, y>>;
template <template <class...> class Masked, template <class...> class Plain, class Count>
using by_mask = standard<Masked<x, Count>, Plain<x, bit_and<Count, top>>>;

struct shl_by_masked  : by_masked<shl, masked_shl> {};
struct lshr_by_masked : by_masked<lshr, masked_lshr> {};
struct ashr_by_masked : by_masked<ashr, masked_ashr> {};
struct masked_shl_by_mask  : by_mask<masked_shl, shl, y> {};
struct masked_lshr_by_mask : by_mask<masked_lshr, lshr, y> {};
struct masked_ashr_by_mask : by_mask<masked_ashr, ashr, y> {};
struct masked_shl_by_constant  : by_mask<masked_shl, shl, k> {};
struct masked_lshr_by_constant : by_mask<masked_lshr, lshr, k> {};
struct masked_ashr_by_constant : by_mask<masked_ashr, ashr, k> {};

/// It moves the sign bit back down, and then extends it.
template <class Count, class Sign = lshr<sign_bit, Count>>
using ashr_from_lshr = standard<ashr<x, Count>, sub<bit_xor<lshr<x, Count>, Sign>, Sign>>;
template <class Count>
using lshr_from_ashr = standard<lshr<x, Count>, bit_and<ashr<x, Count>, sub<shl<lit<2>, sub<top, Count>>, one>>>;

struct ashr_by_lshr          : ashr_from_lshr<y> {};
struct ashr_by_constant_lshr : ashr_from_lshr<k> {};
struct lshr_by_ashr          : lshr_from_ashr<y> {};
struct lshr_by_constant_ashr : lshr_from_ashr<k> {};

struct shl_by_doubling    : standard<shl<x, one>, add<x, x>> {};
struct shl_one_at_a_time  : standard<shl<x, k>,  one_at_a_time<shl<x, k>>> {};
struct lshr_one_at_a_time : standard<lshr<x, k>, one_at_a_time<lshr<x, k>>> {};
struct ashr_one_at_a_time : standard<ashr<x, k>, one_at_a_time<ashr<x, k>>> {};

/// Each bit of the count chooses whether to shift by its own weight.
template <template <class...> class Shift>
struct barrel {
    template <unsigned Count, class A>
    using stage = select<ne<bit_and<trunc<i8, y>, lit<Count>>, zero>, Shift<A, lit<Count>>, A>;
    template <unsigned Count, class A>
    using optional_stage = if_wider<Count, stage<Count, A>, A>;
    using type = optional_stage<32, optional_stage<16, optional_stage<8, stage<4, stage<2, stage<1, x>>>>>>;
};

struct masked_shl_by_stages  : standard<masked_shl<x, y>,  barrel<shl>::type> {};
struct masked_lshr_by_stages : standard<masked_lshr<x, y>, barrel<lshr>::type> {};
struct masked_ashr_by_stages : standard<masked_ashr<x, y>, barrel<ashr>::type> {};

template <template <class...> class Shift, template <class> class Widened, class Count>
using shifted_wider = standard<Shift<x, Count>, narrowed<Shift<Widened<x>, zero_widened<Count>>>>;

struct shl_by_widening  : shifted_wider<shl, widened, y> {};
struct lshr_by_widening : shifted_wider<lshr, zero_widened, y> {};
struct ashr_by_widening : shifted_wider<ashr, sign_widened, y> {};
struct shl_by_constant_wider  : shifted_wider<shl, widened, k> {};
struct lshr_by_constant_wider : shifted_wider<lshr, zero_widened, k> {};
struct ashr_by_constant_wider : shifted_wider<ashr, sign_widened, k> {};

// The halves are shifted modulo their own width, and the next bit of the count then chooses among
// them. The bits that cross over move in two steps, since a count of zero moves them all the way.
using is_short  = eq<bit_and<y_low, half>, zero>;
using high_sign = ashr<x_high, sub<half, one>>;
template <class Upper, class Lower>
using funnel_up   = bit_or<masked_shl<Upper, y_low>, masked_lshr<lshr<Lower, one>, bit_not<y_low>>>;
template <class Upper, class Lower>
using funnel_down = bit_or<masked_lshr<Lower, y_low>, masked_shl<shl<Upper, one>, bit_not<y_low>>>;

template <template <class...> class Shift, class Filling, class Moved = Shift<x_high, y_low>>
using down_by_halves = standard<Shift<x, y>,
    from_halves<select<is_short, funnel_down<x_high, x_low>, Moved>, select<is_short, Moved, Filling>>>;

struct masked_shl_by_halves : standard<masked_shl<x, y>, from_halves<select<is_short, masked_shl<x_low, y_low>, zero>,
    select<is_short, funnel_up<x_high, x_low>, masked_shl<x_low, y_low>>>> {};
struct masked_lshr_by_halves : down_by_halves<masked_lshr, zero> {};
struct masked_ashr_by_halves : down_by_halves<masked_ashr, high_sign> {};

using turned_low  = select<is_short, x_low, x_high>;
using turned_high = select<is_short, x_high, x_low>;

struct rotl_by_halves : standard<rotl<x, y>,
    from_halves<funnel_up<turned_low, turned_high>, funnel_up<turned_high, turned_low>>> {};
struct rotr_by_halves : standard<rotr<x, y>,
    from_halves<funnel_down<turned_high, turned_low>, funnel_down<turned_low, turned_high>>> {};

using k_low   = lower_half<k>;
using k_rest  = sub<half, k_low>;
using k_above = sub<k_low, half>;
template <class Short, class Long> using by_length = select<eq<k, zero>, x, select<ult<k, half>, Short, Long>>;

template <template <class...> class Shift, class Filling>
using down_by_constant = standard<Shift<x, k>, by_length<
    from_halves<bit_or<lshr<x_low, k_low>, shl<x_high, k_rest>>, Shift<x_high, k_low>>,
    from_halves<Shift<x_high, k_above>, Filling>>>;

struct shl_by_constant_halves : standard<shl<x, k>, by_length<
    from_halves<shl<x_low, k_low>, bit_or<shl<x_high, k_low>, lshr<x_low, k_rest>>>,
    from_halves<zero, shl<x_low, k_above>>>> {};
struct lshr_by_constant_halves : down_by_constant<lshr, zero> {};
struct ashr_by_constant_halves : down_by_constant<ashr, high_sign> {};

template <template <class...> class Rotate, template <class...> class Other, class Count>
using turned_back = standard<Rotate<x, Count>, Other<x, neg<Count>>>;
template <class Count>
using rotl_from_shifts = standard<rotl<x, Count>, bit_or<masked_shl<x, Count>, masked_lshr<x, neg<Count>>>>;

struct rotl_by_rotr          : turned_back<rotl, rotr, y> {};
struct rotr_by_rotl          : turned_back<rotr, rotl, y> {};
struct rotl_by_constant_rotr : turned_back<rotl, rotr, k> {};
struct rotr_by_constant_rotl : turned_back<rotr, rotl, k> {};
struct rotl_by_shifts          : rotl_from_shifts<y> {};
struct rotl_by_constant_shifts : rotl_from_shifts<k> {};
struct rotr_by_shifts : standard<rotr<x, y>, bit_or<masked_lshr<x, y>, masked_shl<x, neg<y>>>> {};

using shifts = group<
    shl_by_masked, lshr_by_masked, ashr_by_masked, masked_shl_by_mask, masked_lshr_by_mask, masked_ashr_by_mask,
    masked_shl_by_constant, masked_lshr_by_constant, masked_ashr_by_constant,
    ashr_by_lshr, ashr_by_constant_lshr, lshr_by_ashr, lshr_by_constant_ashr,
    shl_by_doubling, shl_one_at_a_time, lshr_one_at_a_time, ashr_one_at_a_time,
    masked_shl_by_stages, masked_lshr_by_stages, masked_ashr_by_stages,
    shl_by_widening, lshr_by_widening, ashr_by_widening,
    shl_by_constant_wider, lshr_by_constant_wider, ashr_by_constant_wider,
    masked_shl_by_halves, masked_lshr_by_halves, masked_ashr_by_halves,
    shl_by_constant_halves, lshr_by_constant_halves, ashr_by_constant_halves,
    rotl_by_rotr, rotr_by_rotl, rotl_by_constant_rotr, rotr_by_constant_rotl,
    rotl_by_shifts, rotl_by_constant_shifts, rotr_by_shifts, rotl_by_halves, rotr_by_halves>;

// clang-format on

} // namespace ctisel::inline v1::dsl::expansions
