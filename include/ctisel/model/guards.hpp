// The guards of an immediate, which say what values it may have.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/model/expressions.hpp>
#include <ctisel/model/term.hpp>

namespace ctisel::inline v1::detail {

/// Every `range` and `multiple_of` is merged into the three numbers, and the rest stay terms.
struct guard_set {
    std::int64_t lowest;
    std::int64_t highest;
    std::int64_t multiple;
    /// The attributes among which its `one_of`s and `where`s stand. It is empty if there are none.
    list<const term*> predicates;

    /// Whether the three numbers say everything.
    constexpr bool is_plain() const { return predicates.size == 0; }

    /// Visits the expression of each `where`.
    template <class Visit>
    constexpr void for_each_condition(const Visit& visit) const {
        for (const term* guard : predicates)
            if (guard->kind == word::where) visit(*guard->children[0]);
    }

    /// Visits each value that a `one_of` lists.
    template <class Visit>
    constexpr void for_each_listed_value(const Visit& visit) const {
        for (const term* guard : predicates)
            if (guard->kind == word::one_of)
                for (const term* member : guard->children) visit(member->value);
    }
};

/// Accepts every value from `lowest` to `highest`.
constexpr guard_set accepting(std::int64_t lowest, std::int64_t highest) {
    return {lowest, highest, 1, {}};
}

constexpr bool admits(const guard_set& guards, std::int64_t value) {
    if (value < guards.lowest || value > guards.highest || value % guards.multiple != 0)
        return false;
    for (std::size_t i = 0; i < guards.predicates.size; ++i) {
        const term& guard = *guards.predicates.items[i];
        bool passes = guard.kind != word::one_of;
        if (guard.kind == word::one_of) {
            for (const term* member : guard.children) passes |= member->value == value;
        } else if (guard.kind == word::where) {
            passes =
                evaluate_immediate(*guard.children[0], [value](const term&) { return value; }) != 0;
        }
        if (!passes) return false;
    }
    return true;
}

} // namespace ctisel::inline v1::detail
