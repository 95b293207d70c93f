// Addition, the bitwise operations and `select`.
#pragma once

#include <ctisel/legalize/library/words.hpp>

namespace ctisel::inline v1::dsl::expansions {

// clang-format off

struct neg_by_sub : standard<neg<x>, sub<zero, x>> {};
struct neg_by_not : standard<neg<x>, add<bit_not<x>, one>> {};
struct sub_by_neg : standard<sub<x, y>, add<x, neg<y>>> {};
struct add_by_neg : standard<add<x, y>, sub<x, neg<y>>> {};
struct not_by_xor : standard<bit_not<x>, bit_xor<x, ones>> {};
struct not_by_sub : standard<bit_not<x>, sub<ones, x>> {};
struct or_by_and  : standard<bit_or<x, y>,  sub<add<x, y>, bit_and<x, y>>> {};
struct and_by_or  : standard<bit_and<x, y>, sub<add<x, y>, bit_or<x, y>>> {};
struct xor_by_or  : standard<bit_xor<x, y>, sub<bit_or<x, y>, bit_and<x, y>>> {};

/// The low bits of these do not depend on the higher ones.
template <template <class...> class Op>
using by_widening = standard<Op<x, y>, narrowed<Op<widened<x>, widened<y>>>, integers>;

struct add_by_widening : by_widening<add> {};
struct sub_by_widening : by_widening<sub> {};
struct mul_by_widening : by_widening<mul> {};
struct and_by_widening : by_widening<bit_and> {};
struct or_by_widening  : by_widening<bit_or> {};
struct xor_by_widening : by_widening<bit_xor> {};
struct neg_by_widening : standard<neg<x>, narrowed<neg<widened<x>>>> {};
struct not_by_widening : standard<bit_not<x>, narrowed<bit_not<widened<x>>>, integers> {};

template <template <class...> class Op>
using in_each_half = standard<Op<x, y>, from_halves<Op<x_low, y_low>, Op<x_high, y_high>>>;
/// The upper half takes in a carry or a borrow.
template <template <class...> class Op, class Y, class Carry>
using with_carry =
    standard<Op<x, Y>, from_halves<Op<x_low, lower_half<Y>>, Op<Op<x_high, upper_half<Y>>, zext<Carry>>>>;

/// A sum that carries is less than either term, and a constant term may fit in the comparison.
struct add_constant_by_halves : with_carry<add, k, ult<add<x_low, lower_half<k>>, lower_half<k>>> {};

struct add_by_halves : with_carry<add, y, ult<add<x_low, y_low>, x_low>> {};
struct sub_by_halves : with_carry<sub, y, ult<x_low, y_low>> {};
struct and_by_halves : in_each_half<bit_and> {};
struct or_by_halves  : in_each_half<bit_or> {};
struct xor_by_halves : in_each_half<bit_xor> {};
struct not_by_halves : standard<bit_not<x>, from_halves<bit_not<x_low>, bit_not<x_high>>> {};

template <template <class...> class Op>
using on_truth_values = standard<Op<x, y>, ne<Op<zero_widened<x>, zero_widened<y>>, zero>, types<i1>>;

struct and_of_truth_values : on_truth_values<bit_and> {};
struct or_of_truth_values  : on_truth_values<bit_or> {};
struct xor_of_truth_values : on_truth_values<bit_xor> {};
struct not_of_truth_value  : standard<bit_not<x>, eq<zero_widened<x>, zero>, types<i1>> {};

using chosen = select<x, y, z>;

struct select_by_mask         : standard<chosen, bit_xor<z, bit_and<bit_xor<y, z>, sext<own_type, x>>>> {};
struct select_by_widening     : standard<chosen, narrowed<select<x, widened<y>, widened<z>>>> {};
struct select_by_halves       : standard<chosen,
    from_halves<select<x, y_low, lower_half<z>>, select<x, y_high, upper_half<z>>>> {};
struct select_of_truth_values : standard<chosen, bit_or<bit_and<x, y>, bit_and<bit_not<x>, z>>, types<i1>> {};

/// Whether `Sum` has another sign than both its terms.
template <class Sum, class A, class B>
using has_sign_of_neither = is_negative<bit_and<bit_xor<Sum, A>, bit_xor<Sum, B>>>;

struct uadd_overflow_by_order : standard<uadd_overflow<x, y>, add<x, y>, ult<add<x, y>, x>> {};
struct usub_overflow_by_order : standard<usub_overflow<x, y>, sub<x, y>, ult<x, y>> {};
struct sadd_overflow_by_signs : standard<sadd_overflow<x, y>, add<x, y>, has_sign_of_neither<add<x, y>, x, y>> {};
struct ssub_overflow_by_signs : standard<ssub_overflow<x, y>, sub<x, y>, has_sign_of_neither<x, sub<x, y>, y>> {};

/// Either addition in the upper half may carry.
template <class Upper, class Carried = add<Upper, zext<ult<add<x_low, y_low>, x_low>>>>
using carrying_twice = standard<uadd_overflow<x, y>, from_halves<add<x_low, y_low>, Carried>,
    bit_or<ult<Upper, x_high>, ult<Carried, Upper>>>;

struct uadd_overflow_by_halves : carrying_twice<add<x_high, y_high>> {};

/// Without overflow, the result is below `x` just if it was meant to be.
template <template <class...> class Checked, class Result, class ShouldShrink>
using ordered_as_meant = standard<Checked<x, y>, Result, bit_xor<slt<Result, x>, ShouldShrink>>;

struct sadd_overflow_by_order : ordered_as_meant<sadd_overflow, add<x, y>, is_negative<y>> {};
struct ssub_overflow_by_order : ordered_as_meant<ssub_overflow, sub<x, y>, slt<zero, y>> {};

using arithmetic = group<
    neg_by_sub, neg_by_not, sub_by_neg, add_by_neg, not_by_xor, not_by_sub, or_by_and, and_by_or, xor_by_or,
    add_by_widening, sub_by_widening, mul_by_widening, and_by_widening, or_by_widening, xor_by_widening,
    neg_by_widening, not_by_widening,
    add_constant_by_halves, add_by_halves, sub_by_halves, and_by_halves, or_by_halves, xor_by_halves, not_by_halves,
    and_of_truth_values, or_of_truth_values, xor_of_truth_values, not_of_truth_value,
    select_by_mask, select_by_widening, select_by_halves, select_of_truth_values,
    uadd_overflow_by_order, usub_overflow_by_order, sadd_overflow_by_signs, ssub_overflow_by_signs,
    uadd_overflow_by_halves, sadd_overflow_by_order, ssub_overflow_by_order>;

// clang-format on

} // namespace ctisel::inline v1::dsl::expansions
