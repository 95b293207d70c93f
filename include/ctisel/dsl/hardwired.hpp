// Registers whose value never changes.
#pragma once

#include <cstdint>
#include <ctisel/dsl/syntax.hpp>

namespace ctisel::inline v1::dsl {

/// An attribute of a target, for the checks of meanings: `hardwired<"zero", 0>`.
template <fixed_string Register, std::int64_t Value>
using hardwired = detail::number_word<detail::word::hardwired, Value,
                                      detail::text_word<detail::word::reg, Register>>;

} // namespace ctisel::inline v1::dsl
