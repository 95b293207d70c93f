// Optional parts of an instruction set.
#pragma once

#include <ctisel/dsl/syntax.hpp>

namespace ctisel::inline v1::dsl {

template <class... Attributes>
using feature = detail::declaration<detail::list_word<detail::word::feature, Attributes...>>;

template <class... Features>
using implies = detail::list_word<detail::word::implies, Features...>;
template <class... Features>
using excludes = detail::list_word<detail::word::excludes, Features...>;

/// The instruction, form or rule applies only with all of these features, or with none of them.
template <class... Features>
using needs = detail::list_word<detail::word::needs, Features...>;
template <class... Features>
using lacks = detail::list_word<detail::word::lacks, Features...>;

/// A target fixes these features at compile time, and keeps no rule that they rule out. The
/// others are chosen at run time.
template <class... Features>
using enables = detail::list_word<detail::word::enables, Features...>;
template <class... Features>
using disables = detail::list_word<detail::word::disables, Features...>;

} // namespace ctisel::inline v1::dsl
