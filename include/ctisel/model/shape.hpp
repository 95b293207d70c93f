// How specific a rule's pattern is, and where commuting it makes a difference.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <ctisel/model/rule.hpp>

namespace ctisel::detail {

inline constexpr int max_swappable_nodes = 6;

/// Whether two nodes match the same things, whatever their names. When unsure, they do not.
constexpr bool match_alike(const rule_model& rule, const pattern_node& a, const pattern_node& b) {
    if (a.source->kind != b.source->kind || a.type->id != b.type->id) return false;
    if (a.source->kind == word::operation)
        return a.source->operation->id == b.source->operation->id;
    if (a.source->kind == word::lit) return a.source->first == b.source->first;
    if (a.capture == b.capture) return true;
    const operand_model& x = *a.source->operand;
    const operand_model& y = *b.source->operand;
    return rule.captures.items[a.capture].occurrences +
                   rule.captures.items[b.capture].occurrences ==
               2 &&
           rule.conditions.size == 0 && !rule.has_hooks &&
           x.holder->name.hash == y.holder->name.hash && x.lowest == y.lowest &&
           x.highest == y.highest && x.multiple == y.multiple && !x.has_predicates &&
           !y.has_predicates;
}

constexpr bool is_symmetric(const rule_model& rule, std::size_t node) {
    const pattern_node* left = rule.nodes.items + node + 1;
    const pattern_node* right = left + left->extent;
    for (std::size_t i = 0; i < left->extent; ++i)
        if (!match_alike(rule, left[i], right[i])) return false;
    return true;
}

/// About how many values an immediate admits. Each `where` is taken to halve them.
constexpr double breadth_of(const operand_model& immediate) {
    double count =
        (static_cast<double>(immediate.highest) - static_cast<double>(immediate.lowest) + 1) /
        static_cast<double>(immediate.multiple);
    if (!immediate.has_predicates) return count;
    for (const term* guard : immediate.attributes) {
        const auto members = static_cast<double>(guard->children.size);
        if (guard->kind == word::one_of && members < count) count = members;
        if (guard->kind == word::where) count = count / 2 + 0.5;
    }
    return count;
}

constexpr void measure_shape(rule_model& rule) {
    constexpr double ceiling = 1e250; // Overflow would not be a constant expression.
    rule.breadth = 1.0 / static_cast<double>(1 + rule.conditions.size + (rule.has_hooks ? 1 : 0));
    for (std::size_t i = 0; i < rule.nodes.size; ++i) {
        const pattern_node& node = rule.nodes.items[i];
        const term& source = *node.source;
        const bool is_repeat =
            node.capture != absent && rule.captures.items[node.capture].node != i;
        if (source.kind != word::in || is_repeat) ++rule.structure;
        if (source.kind == word::imm && !is_repeat && rule.breadth < ceiling)
            rule.breadth *= breadth_of(*source.operand);
        if (source.kind == word::operation && (source.operation->properties & commutes) != 0 &&
            source.operation->operand_count >= 2 && !is_symmetric(rule, i))
            rule.swappable |= 1U << i;
    }
    if (std::popcount(rule.swappable) > max_swappable_nodes)
        rule.fail(tag::limit_exceeded, text_of<"6 commutative operations in a pattern">);
}

/// Which of two matches of equal cost wins: the higher priority, then the pattern with more
/// structure, narrower guards, or more features. If neither does, the first declared.
constexpr bool outranks(const rule_model& a, const rule_model& b) {
    return a.priority != b.priority     ? a.priority > b.priority
           : a.structure != b.structure ? a.structure > b.structure
           : a.breadth != b.breadth     ? a.breadth < b.breadth
                                        : a.feature_count > b.feature_count;
}

} // namespace ctisel::detail
