// Attributes that several kinds of declaration take.
#pragma once

#include <cstdint>
#include <ctisel/dsl/syntax.hpp>

namespace ctisel::inline v1::detail {

/// What an operation, a nonterminal or an instruction may do; one bit each.
enum property : std::uint16_t {
    loads = 1U << 0U,
    stores = 1U << 1U,
    side_effects = 1U << 2U,
    traps = 1U << 3U,
    commutes = 1U << 4U,
    takes_any_operands = 1U << 5U,
    gives_any_results = 1U << 6U,
    terminates = 1U << 7U,
    falls_through = 1U << 8U,
    calls = 1U << 9U,
    returns = 1U << 10U,
    casts_bits = 1U << 11U,
    chooses = 1U << 12U,
    counts_named_arguments = 1U << 13U, ///< It calls a variadic function.
    jumps_to_address = 1U << 14U,       ///< Its labels only say where it may go.
    moves_halves = 1U << 15U,           ///< The allocator turns it into copies.
};

/// Sets the properties in `Which` to the bits of `Values`.
template <unsigned Which, unsigned Values = Which>
using property_word = family_word<word::property, Which, Values>;

} // namespace ctisel::inline v1::detail

namespace ctisel::inline v1::dsl {

using ctisel::decimal;
using ctisel::fixed_string;
using ctisel::joined;

/// Replaces the struct's own name with the parts, joined. Members of a family need one.
template <fixed_string... Parts>
using name = detail::syntax<detail::word::name, detail::letters<Parts...>>;

/// The cost under the size objective. Default: 4 for an instruction, 0 for a form, and for a rule
/// the sum of what it emits.
template <unsigned Count>
using bytes = detail::number_word<detail::word::bytes, Count>;

/// The cost under the speed objective. Default: 1 for an instruction, otherwise as for `bytes`.
template <unsigned Count>
using cycles = detail::number_word<detail::word::cycles, Count>;

/// Among matches of equal cost the highest priority wins. Default: 0.
template <int Level>
using priority = detail::number_word<detail::word::priority, Level>;

/// Turns off the checks with these tags, for one declaration or for a whole target.
template <fixed_string... Tags>
using waive = detail::strings_word<detail::word::waive, Tags...>;

template <bool Value = true>
using may_load = detail::property_word<detail::loads, Value ? detail::loads : 0>;
template <bool Value = true>
using may_store = detail::property_word<detail::stores, Value ? detail::stores : 0>;
template <bool Value = true>
using has_side_effects =
    detail::property_word<detail::side_effects, Value ? detail::side_effects : 0>;

/// Declares all three of the flags above false.
using no_effects = detail::property_word<detail::loads | detail::stores | detail::side_effects, 0>;

/// It is emitted even when unused, and in order with other traps. A trap is not a side effect.
using may_trap = detail::property_word<detail::traps>;
/// The first two operands may be swapped.
using commutative = detail::property_word<detail::commutes>;
/// Control never reaches what follows.
using terminator = detail::property_word<detail::terminates>;
/// Control may leave the block here, or go on.
using conditional_terminator = detail::property_word<detail::terminates | detail::falls_through>;
using is_call = detail::property_word<detail::calls>;
using is_return = detail::property_word<detail::returns | detail::terminates>;
using is_bitcast = detail::property_word<detail::casts_bits>;

} // namespace ctisel::inline v1::dsl
