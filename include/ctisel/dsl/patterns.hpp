// What patterns are made of, besides operations and operands.
#pragma once

#include <ctisel/dsl/syntax.hpp>

namespace ctisel::inline v1::dsl {

/// `set<rd, value>`; with several results, `set<quotient, remainder, value>`.
template <class... OutputsThenValue>
using set = detail::list_word<detail::word::set, OutputsThenValue...>;

/// Matches any of the alternatives. Each counts as a pattern of its own.
template <class... Alternatives>
using either = detail::list_word<detail::word::either, Alternatives...>;

/// A reusable piece of pattern, applied like an operation:
///
///     template <class...> struct twice : fragment<op::shl<arg<0>, lit<1>>> {};
///
/// Several bodies are alternatives.
template <class... Bodies>
using fragment = detail::declaration<detail::list_word<detail::word::fragment, Bodies...>>;

template <unsigned Position>
using arg = detail::number_word<detail::word::arg, Position>;

} // namespace ctisel::inline v1::dsl
