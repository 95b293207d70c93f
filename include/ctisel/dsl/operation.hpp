// How operations and intrinsics are declared.
#pragma once

#include <ctisel/dsl/attributes.hpp>
#include <ctisel/dsl/syntax.hpp>

namespace ctisel::inline v1::detail {

enum class width_relation : std::uint8_t { unrelated, wider, narrower, same };

} // namespace ctisel::inline v1::detail

namespace ctisel::inline v1::dsl {

/// An operation is a variadic template, so that a pattern can apply it to operands:
///
///     template <class...> struct clamp : operation<results<i32>, takes<i32, i32>> {};
///
/// In a pattern, value types before the operands fix the results' types: `op::load<i32, p>`.
template <class... Attributes>
using operation = detail::declaration<detail::list_word<detail::word::operation, Attributes...>>;

template <class... Types>
using results = detail::list_word<detail::word::results, Types...>;
template <class... Types>
using takes = detail::list_word<detail::word::takes, Types...>;

/// How the first result's width relates to the first operand's.
using widens = detail::family_word<detail::word::width_relation, detail::width_relation::wider>;
using narrows = detail::family_word<detail::word::width_relation, detail::width_relation::narrower>;
using keeps_width = detail::family_word<detail::word::width_relation, detail::width_relation::same>;

/// The bits that a load or store accesses, where that is less than its value's width.
template <unsigned Bits>
using memory_width = detail::number_word<detail::word::memory_width, Bits>;

/// Any number of operands may follow those in `takes`.
using variadic = detail::property_word<detail::takes_any_operands>;
/// Each node says how many results it has, as a call does.
using variadic_results = detail::property_word<detail::gives_any_results>;
/// The first operand chooses among the others, so a rule may evaluate those conditionally.
using chooses_operand = detail::property_word<detail::chooses>;

/// An intrinsic's effect on memory.
enum class memory_level : std::uint16_t {
    none = 0,
    reads_arguments = detail::loads,
    reads = detail::loads,
    writes = detail::stores,
    reads_and_writes_arguments = detail::loads | detail::stores,
    anything = detail::loads | detail::stores | detail::side_effects,
};

/// An operation whose effects follow from a memory level, as LLVM's intrinsics' do.
template <memory_level Level, class... Attributes>
using intrinsic = operation<detail::property_word<static_cast<unsigned>(Level)>, Attributes...>;

} // namespace ctisel::inline v1::dsl
