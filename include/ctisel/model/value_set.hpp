// The values that a constant in a pattern may have.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/model/immediates.hpp>
#include <ctisel/model/rule.hpp>

namespace ctisel::inline v1::detail {

/// Whether a node stands for a number: a constant, or a symbol's, slot's or label's payload.
constexpr bool has_payload(const pattern_node& node) {
    return node.source->kind == word::operation ? node.source->operation->id <= operation_id::label
                                                : node.source->kind != word::in;
}

struct value_set {
    std::int64_t lowest;
    std::int64_t highest;
    std::int64_t multiple;
    list<const term*> guards; ///< Empty unless there is a `one_of` or a `where` among them.

    /// Raises `value` to the next member, if there is one up to `last`. Ignores `where`.
    constexpr bool advance(std::int64_t& value, std::int64_t last) const {
        if (last > highest) last = highest;
        if (value < lowest) value = lowest;
        while (value <= last) {
            std::int64_t next = value;
            if (const std::int64_t rest = value % multiple; rest != 0) {
                const std::int64_t gap = rest < 0 ? -rest : multiple - rest;
                if (value > INT64_MAX - gap) return false;
                next += gap;
            }
            for (std::size_t i = 0; i < guards.size; ++i)
                if (guards.items[i]->kind == word::one_of &&
                    !raise_to_member(*guards.items[i], next))
                    return false;
            if (next == value) return true;
            value = next;
        }
        return false;
    }

private:
    static constexpr bool raise_to_member(const term& set, std::int64_t& value) {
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
};

/// What a node's guards and its type allow.
constexpr value_set values_at(const pattern_node& node) {
    const term& source = *node.source;
    const unsigned bits = node.type->bits;
    if (source.kind == word::lit) {
        const std::int64_t value = canonical_constant(source.value, bits);
        return {value, value, 1, {}};
    }
    const std::int64_t top = bits == 0 || bits >= 64 ? INT64_MAX
                             : bits == 1             ? 1
                                                     : (std::int64_t{1} << (bits - 1)) - 1;
    const std::int64_t bottom = bits == 1 ? 0 : -top - 1;
    if (source.kind != word::imm) return {bottom, top, 1, {}};
    const operand_model& guarded = *source.operand;
    return {guarded.lowest > bottom ? guarded.lowest : bottom,
            guarded.highest < top ? guarded.highest : top,
            guarded.multiple,
            {guarded.attributes.items, guarded.has_predicates ? guarded.attributes.size : 0}};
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

/// Whether each member of `inner` that lies between the ends of `outer` is surely in it.
constexpr bool has_no_gaps_for(const value_set& outer, const value_set& inner) {
    if (inner.multiple % outer.multiple != 0) return false;
    for (std::size_t i = 0; i < outer.guards.size; ++i) {
        const term& guard = *outer.guards.items[i];
        bool is_implied = guard.kind != word::one_of && guard.kind != word::where;
        for (std::size_t k = 0; k < inner.guards.size && !is_implied; ++k)
            is_implied = is_same_guard(guard, *inner.guards.items[k],
                                       [](const text&, const text&) { return false; });
        if (!is_implied) return false;
    }
    return true;
}

} // namespace ctisel::inline v1::detail
