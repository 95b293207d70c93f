// Takes up the questions that the quick searches left open, each with a thorough search in a
// constant evaluation of its own. Release 0.1 had only the quick searches, so a mistake that comes
// to light here is an error only from edition 2 on.
#pragma once

#include <array>
#include <cstddef>
#include <ctisel/check/conflicts/conflicts.hpp>
#include <ctisel/check/encoding/bit_pattern.hpp>
#include <ctisel/check/encoding/fields.hpp>
#include <utility>

namespace ctisel::inline v1::detail {

/// The doubt is no template argument, since an optimising GCC would then search twice: once to fold
/// this function's body, and once for its caller.
template <class Target, tag Check>
constexpr search_outcome settle(const doubt& open) {
    if constexpr (Check == tag::ambiguous_rules || Check == tag::shadowed_rule) {
        return settle_conflict(rule_index_of<Target>, open);
    } else if constexpr (Check == tag::field_overflow || Check == tag::operand_not_encoded) {
        return encodings::settle_fields(model_of<Target>, encodings::class_numbers_of<Target>,
                                        static_cast<const instruction_model&>(*open.subject),
                                        open.check);
    } else if constexpr (Check == tag::duplicate_encoding) {
        return {encodings::solve_collision(model_of<Target>,
                                           static_cast<const instruction_model&>(*open.subject),
                                           static_cast<const instruction_model&>(*open.other)),
                open.subject->blame(open.check, open.other->name).with(open.other->where)};
    } else {
        return {search_result::unknown, open.subject->blame(open.check)};
    }
}

template <class Target, const finding_list& Found, std::size_t Number>
inline constexpr search_outcome outcome_of =
    settle<Target, Found.doubts[Number].check>(Found.doubts[Number]);

template <class Target, const finding_list& Found, std::size_t... Number>
constexpr auto settle_each(std::index_sequence<Number...> /*numbers*/) {
    return std::array<search_outcome, sizeof...(Number)>{outcome_of<Target, Found, Number>...};
}

/// One outcome for each doubt among a check's findings.
template <class Target, const finding_list& Found>
inline constexpr auto outcomes_of =
    settle_each<Target, Found>(std::make_index_sequence<Found.doubts.size>());

} // namespace ctisel::inline v1::detail
