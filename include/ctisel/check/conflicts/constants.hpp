// What the guards of a pattern say about its constants, for comparing one rule with another.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/model/guards.hpp>
#include <ctisel/model/rule.hpp>
#include <ctisel/model/value_range.hpp>

namespace ctisel::inline v1::detail {

/// Raises `value` to the next one that a `one_of` lists, if there is one.
constexpr bool raise_to_member(const term& set, std::int64_t& value) {
    bool is_found = false;
    std::int64_t least = 0;
    for (const term* member : set.children) {
        if (member->value < value || (is_found && member->value >= least)) continue;
        least = member->value;
        is_found = true;
    }
    value = least;
    return is_found;
}

/// Raises `value` to the next one that passes the guards, if there is one up to `last`. It does not
/// look at `where`s.
constexpr bool advance_within(const guard_set& guards, std::int64_t& value, std::int64_t last) {
    if (last > guards.highest) last = guards.highest;
    if (value < guards.lowest) value = guards.lowest;
    while (value <= last) {
        std::int64_t next = value;
        if (const std::int64_t rest = value % guards.multiple; rest != 0) {
            const std::int64_t gap = rest < 0 ? -rest : guards.multiple - rest;
            if (value > INT64_MAX - gap) return false;
            next += gap;
        }
        for (std::size_t i = 0; i < guards.predicates.size; ++i)
            if (guards.predicates[i]->kind == word::one_of &&
                !raise_to_member(*guards.predicates[i], next))
                return false;
        if (next == value) return true;
        value = next;
    }
    return false;
}

/// A node's guards, narrowed to its type.
constexpr guard_set guards_at(const pattern_node& node) {
    const term& source = *node.source;
    const unsigned bits = node.type->bits;
    if (source.kind == word::lit) {
        const std::int64_t value = canonical_constant(source.value, bits);
        return {value, value, 1, {}};
    }
    const ranges::value_range of_type = ranges::signed_range(bits);
    if (source.kind != word::imm) return accepting(of_type.lowest, of_type.highest);
    guard_set guards = *source.operand;
    if (guards.lowest < of_type.lowest) guards.lowest = of_type.lowest;
    if (guards.highest > of_type.highest) guards.highest = of_type.highest;
    return guards;
}

/// Whether two guards are written alike. `same_name` compares the immediates that they mention.
template <class SameName>
constexpr bool is_same_guard(const term& a, const term& b, const SameName& same_name) {
    if (a.kind != b.kind) return false;
    if (a.kind == word::imm) return same_name(a.name, b.name);
    if (a.name != b.name || a.which != b.which || a.value != b.value ||
        a.children.size != b.children.size)
        return false;
    for (std::size_t i = 0; i < a.children.size; ++i)
        if (!is_same_guard(*a.children[i], *b.children[i], same_name)) return false;
    return true;
}

/// Whether every value that `inner` admits surely has the alignment and the predicates of `outer`.
constexpr bool implies_predicates(const guard_set& outer, const guard_set& inner) {
    if (inner.multiple % outer.multiple != 0) return false;
    for (std::size_t i = 0; i < outer.predicates.size; ++i) {
        const term& guard = *outer.predicates.items[i];
        bool is_implied = guard.kind != word::one_of && guard.kind != word::where;
        for (std::size_t k = 0; k < inner.predicates.size && !is_implied; ++k)
            is_implied = is_same_guard(guard, *inner.predicates.items[k],
                                       [](const text&, const text&) { return false; });
        if (!is_implied) return false;
    }
    return true;
}

} // namespace ctisel::inline v1::detail
