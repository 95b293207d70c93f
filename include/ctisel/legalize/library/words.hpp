// What the library's expansions share.
#pragma once

#include <ctisel/dsl/expansion.hpp>
#include <ctisel/dsl/target.hpp>

namespace ctisel::inline v1::dsl::expansions {

using namespace op;
using namespace expand;

/// The project's tests check these, so `verify_semantics` does not.
template <class... SourceThenResults>
using standard = detail::declaration<detail::family_word<
    detail::word::expansion, detail::expansion_word::standard, 0, SourceThenResults...>>;

// clang-format off

using integers = types<i8, i16, i32, i64>;

using zero     = lit<0>;
using one      = lit<1>;
using ones     = lit<-1>;
using top      = sub<width, one>; ///< The position of the sign bit.
using sign_bit = shl<one, top>;
using half     = width_of<half_type>;

/// All ones if it is negative, and otherwise zero.
template <class A> using sign_of = ashr<A, top>;
template <class A> using is_negative = slt<A, zero>;
/// `Sign` is all ones or zero.
template <class A, class Sign> using negated_if = sub<bit_xor<A, Sign>, Sign>;
template <class A> using magnitude = negated_if<A, sign_of<A>>;

using x_low  = lower_half<x>;
using x_high = upper_half<x>;
using y_low  = lower_half<y>;
using y_high = upper_half<y>;

template <class A> using widened       = any_extend<wider_type, A>;
template <class A> using zero_widened  = zext<wider_type, A>;
template <class A> using sign_widened  = sext<wider_type, A>;
template <class A> using narrowed      = trunc<own_type, A>;
/// How many more bits the wider type has.
using spare_bits = sub<width_of<wider_type>, width>;

// clang-format on

} // namespace ctisel::inline v1::dsl::expansions
