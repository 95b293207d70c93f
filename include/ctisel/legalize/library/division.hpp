// Quotients and remainders. A constant divisor is replaced by its reciprocal, after Granlund and
// Montgomery (PLDI 1994).
#pragma once

#include <ctisel/legalize/library/words.hpp>

namespace ctisel::inline v1::dsl::expansions {

// clang-format off

template <template <class...> class Op, fixed_string Name>
using divided_by_call = standard<Op<x, y>, library_call<Name, Op<x, y>>, types<i16, i32, i64>>;
template <template <class...> class Op, template <class> class Widened>
using divided_wider = standard<Op<x, y>, narrowed<Op<Widened<x>, Widened<y>>>>;

struct sdiv_by_call : divided_by_call<sdiv, "__div$t3"> {};
struct udiv_by_call : divided_by_call<udiv, "__udiv$t3"> {};
struct srem_by_call : divided_by_call<srem, "__mod$t3"> {};
struct urem_by_call : divided_by_call<urem, "__umod$t3"> {};
struct sdiv_by_widening : divided_wider<sdiv, sign_widened> {};
struct udiv_by_widening : divided_wider<udiv, zero_widened> {};
struct srem_by_widening : divided_wider<srem, sign_widened> {};
struct urem_by_widening : divided_wider<urem, zero_widened> {};

template <template <class...> class Div, class Divisor> using what_is_left = sub<x, mul<Div<x, Divisor>, Divisor>>;

struct sdiv_by_unsigned : standard<sdiv<x, y>,
    negated_if<udiv<magnitude<x>, magnitude<y>>, bit_xor<sign_of<x>, sign_of<y>>>> {};
struct srem_by_unsigned : standard<srem<x, y>, negated_if<urem<magnitude<x>, magnitude<y>>, sign_of<x>>> {};
struct srem_by_quotient : standard<srem<x, y>, what_is_left<sdiv, y>> {};
struct urem_by_quotient : standard<urem<x, y>, what_is_left<udiv, y>> {};
struct sdiv_by_divrem   : standard<sdiv<x, y>, sdivrem<x, y>> {};
struct udiv_by_divrem   : standard<udiv<x, y>, udivrem<x, y>> {};
struct srem_by_divrem   : standard<srem<x, y>, second_result<sdivrem<x, y>>> {};
struct urem_by_divrem   : standard<urem<x, y>, second_result<udivrem<x, y>>> {};
struct sdiv_by_trapping : standard<sdiv<x, y>, trapping_sdiv<x, y>> {};
struct udiv_by_trapping : standard<udiv<x, y>, trapping_udiv<x, y>> {};
struct sdivrem_by_both     : standard<sdivrem<x, y>, sdiv<x, y>, srem<x, y>> {};
struct udivrem_by_both     : standard<udivrem<x, y>, udiv<x, y>, urem<x, y>> {};
struct sdivrem_by_quotient : standard<sdivrem<x, y>, sdiv<x, y>, what_is_left<sdiv, y>> {};
struct udivrem_by_quotient : standard<udivrem<x, y>, udiv<x, y>, what_is_left<udiv, y>> {};

/// It is zero just if the minimum is divided by -1.
using distance_from_overflow = bit_or<bit_xor<x, sign_bit>, bit_not<y>>;
using has_divisor = trap_unless<ne<y, zero>>;
using distance_in_halves =
    bit_or<bit_or<x_low, bit_xor<x_high, upper_half<sign_bit>>>, bit_not<bit_and<y_low, y_high>>>;
template <template <class...> class Trapping, template <class...> class Plain, class Distance = distance_from_overflow>
using checked_signed = standard<Trapping<x, y>, has_divisor, trap_unless<ne<Distance, zero>>, Plain<x, y>>;
/// A wider division would not overflow, so it is given a divisor of zero instead.
template <template <class...> class Trapping>
using trapping_wider = standard<Trapping<x, y>,
    narrowed<Trapping<sign_widened<x>, select<eq<distance_from_overflow, zero>, zero, sign_widened<y>>>>>;
template <template <class...> class Trapping, template <class...> class Plain, class IsSafe>
using never_trapping = standard<Trapping<x, k>, Plain<x, k>, where<IsSafe>>;

struct trapping_sdiv_by_test : checked_signed<trapping_sdiv, sdiv> {};
struct trapping_srem_by_test : checked_signed<trapping_srem, srem> {};
struct trapping_sdiv_by_halves : checked_signed<trapping_sdiv, sdiv, distance_in_halves> {};
struct trapping_srem_by_halves : checked_signed<trapping_srem, srem, distance_in_halves> {};
struct trapping_udiv_by_test : standard<trapping_udiv<x, y>, has_divisor, udiv<x, y>> {};
struct trapping_urem_by_test : standard<trapping_urem<x, y>, has_divisor, urem<x, y>> {};
struct trapping_sdiv_by_widening : trapping_wider<trapping_sdiv> {};
struct trapping_srem_by_widening : trapping_wider<trapping_srem> {};
struct trapping_udiv_by_widening : divided_wider<trapping_udiv, zero_widened> {};
struct trapping_urem_by_widening : divided_wider<trapping_urem, zero_widened> {};
struct trapping_sdiv_by_constant : never_trapping<trapping_sdiv, sdiv, ugt<add<k, one>, one>> {};
struct trapping_srem_by_constant : never_trapping<trapping_srem, srem, ugt<add<k, one>, one>> {};
struct trapping_udiv_by_constant : never_trapping<trapping_udiv, udiv, ne<k, zero>> {};
struct trapping_urem_by_constant : never_trapping<trapping_urem, urem, ne<k, zero>> {};
struct trapping_sdiv_by_negating : standard<trapping_sdiv<x, ones>, trap_unless<ne<x, sign_bit>>, neg<x>> {};
struct trapping_srem_by_negating : standard<trapping_srem<x, ones>, trap_unless<ne<x, sign_bit>>, zero> {};

template <class K> using is_power_of_two = eq<popcount<K>, one>;
/// The logarithm of the highest power of two below `K`.
template <class K> using scale_of = sub<top, clz<sub<K, one>>>;
/// It is `2^(n + scale) / K`, rounded up, and has `n` bits.
template <class K> using reciprocal = add<scaled_quotient<shl<one, scale_of<K>>, K>, one>;

using unsigned_by_shift = lshr<x, ctz<k>>;
using is_precise = ule<mul<reciprocal<k>, k>, shl<one, scale_of<k>>>;
// Otherwise the reciprocal needs one more bit. That top bit is left out, and `x` is added for it.
using partial_product = umul_high<x, add<scaled_quotient<sub<shl<lit<2>, scale_of<k>>, k>, k>, one>>;
using whole_product   = select<is_precise, umul_high<x, reciprocal<k>>,
    add<lshr<sub<x, partial_product>, one>, partial_product>>;

struct udiv_by_shift : standard<udiv<x, k>, unsigned_by_shift, where<is_power_of_two<k>>> {};
struct urem_by_mask  : standard<urem<x, k>, bit_and<x, sub<k, one>>, where<is_power_of_two<k>>> {};
struct udiv_by_reciprocal : standard<udiv<x, k>,
    select<is_power_of_two<k>, unsigned_by_shift, lshr<whole_product, scale_of<k>>>> {};

using divisor = magnitude<k>;
template <class Quotient> using with_sign_of_divisor = select<is_negative<k>, neg<Quotient>, Quotient>;
/// A negative dividend is first moved up, so that the shift rounds towards zero.
using moved_up        = add<x, bit_and<sign_of<x>, sub<divisor, one>>>;
using signed_by_shift = ashr<moved_up, ctz<k>>;
/// Read as signed, the reciprocal is too small by 2^n, so `x` is added.
using signed_by_product = sub<ashr<add<smul_high<x, reciprocal<divisor>>, x>, scale_of<divisor>>, sign_of<x>>;

struct sdiv_by_shift : standard<sdiv<x, k>, with_sign_of_divisor<signed_by_shift>, where<is_power_of_two<divisor>>> {};
struct srem_by_mask  : standard<srem<x, k>,
    sub<x, bit_and<moved_up, neg<divisor>>>, where<is_power_of_two<divisor>>> {};
struct sdiv_by_reciprocal : standard<sdiv<x, k>,
    with_sign_of_divisor<select<is_power_of_two<divisor>, signed_by_shift, signed_by_product>>> {};

struct srem_by_constant    : standard<srem<x, k>, what_is_left<sdiv, k>> {};
struct urem_by_constant    : standard<urem<x, k>, what_is_left<udiv, k>> {};
struct sdivrem_by_constant : standard<sdivrem<x, k>, sdiv<x, k>, what_is_left<sdiv, k>> {};
struct udivrem_by_constant : standard<udivrem<x, k>, udiv<x, k>, what_is_left<udiv, k>> {};

using divisions_by_constants = group<
    trapping_sdiv_by_constant, trapping_srem_by_constant, trapping_udiv_by_constant, trapping_urem_by_constant,
    trapping_sdiv_by_negating, trapping_srem_by_negating,
    udiv_by_shift, urem_by_mask, udiv_by_reciprocal, sdiv_by_shift, srem_by_mask, sdiv_by_reciprocal,
    srem_by_constant, urem_by_constant, sdivrem_by_constant, udivrem_by_constant>;

using division = group<
    sdiv_by_call, udiv_by_call, srem_by_call, urem_by_call,
    sdiv_by_widening, udiv_by_widening, srem_by_widening, urem_by_widening,
    sdiv_by_unsigned, srem_by_unsigned, srem_by_quotient, urem_by_quotient,
    sdiv_by_divrem, udiv_by_divrem, srem_by_divrem, urem_by_divrem, sdiv_by_trapping, udiv_by_trapping,
    sdivrem_by_both, udivrem_by_both, sdivrem_by_quotient, udivrem_by_quotient,
    trapping_sdiv_by_test, trapping_srem_by_test, trapping_udiv_by_test, trapping_urem_by_test,
    trapping_sdiv_by_widening, trapping_srem_by_widening, trapping_udiv_by_widening, trapping_urem_by_widening,
    trapping_sdiv_by_halves, trapping_srem_by_halves, divisions_by_constants>;

// clang-format on

} // namespace ctisel::inline v1::dsl::expansions
