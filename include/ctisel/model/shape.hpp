// Measures a rule's pattern: how specific it is, where commuting it makes a difference, and its
// shape. A shape is a hash of the pattern's operations and types. Both operands of a commutative
// operation have the same weight in it, so a pattern keeps its shape however it is commuted.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/model/rule.hpp>

namespace ctisel::inline v1::detail {

inline constexpr int max_swappable_nodes = 6;

/// Whether two nodes match the same things, whatever their names. When in doubt, it says no.
constexpr bool match_alike(const rule_model& rule, const pattern_node& a, const pattern_node& b) {
    if (a.source->kind != b.source->kind || a.type->id != b.type->id) return false;
    if (a.source->kind == word::operation)
        return a.source->operation->id == b.source->operation->id;
    if (a.source->kind == word::lit) return a.source->value == b.source->value;
    if (a.capture == b.capture) return true;
    const operand_model& x = *a.source->operand;
    const operand_model& y = *b.source->operand;
    return rule.captures.items[a.capture].occurrences +
                   rule.captures.items[b.capture].occurrences ==
               2 &&
           rule.conditions.size == 0 && !rule.has_hooks &&
           x.value_class->name.hash == y.value_class->name.hash && x.lowest == y.lowest &&
           x.highest == y.highest && x.multiple == y.multiple && x.is_plain() && y.is_plain();
}

constexpr bool is_symmetric(const rule_model& rule, std::size_t node) {
    const std::size_t extent = rule.nodes.items[node + 1].extent;
    if (rule.nodes.items[node + 1 + extent].extent != extent) return false;
    for (std::size_t i = node + 1; i <= node + extent; ++i)
        if (!match_alike(rule, rule.nodes.items[i], rule.nodes.items[i + extent])) return false;
    return true;
}

/// About how many values an immediate admits. Each `where` is taken to halve them.
constexpr double count_admitted(const guard_set& immediate) {
    double count =
        (static_cast<double>(immediate.highest) - static_cast<double>(immediate.lowest) + 1) /
        static_cast<double>(immediate.multiple);
    if (immediate.is_plain()) return count;
    for (const term* guard : immediate.predicates) {
        const auto members = static_cast<double>(guard->children.size);
        if (guard->kind == word::one_of && members < count) count = members;
        if (guard->kind == word::where) count = count / 2 + 0.5;
    }
    return count;
}

/// A shape's hash is `mix(seed + the sum of weight * operand's shape, 0)`.
constexpr std::uint64_t leaf_shape(const pattern_node& node) {
    return (static_cast<std::uint64_t>(node.type->id) + 1) * 0xd6e8feb86659fd93U;
}
constexpr std::uint64_t shape_seed(const pattern_node& node) {
    return static_cast<std::uint64_t>(matched_operation(*node.source)) << 16U |
           static_cast<std::uint64_t>(node.type->id);
}
constexpr std::uint64_t shape_weight(const term& operation, std::size_t position) {
    return position == 1 && (operation.operation->properties & commutes) != 0 ? 3
                                                                              : 2 * position + 3;
}

constexpr std::uint64_t shape_of(const rule_model& rule, std::size_t node) {
    const pattern_node& top = rule.nodes.items[node];
    std::uint64_t sum = shape_seed(top);
    for (std::size_t child = node + 1, position = 0; child != node + top.extent;
         child += rule.nodes.items[child].extent)
        sum +=
            shape_weight(*top.source, position++) *
            (rule.nodes.items[child].source->kind == word::in ? leaf_shape(rule.nodes.items[child])
                                                              : shape_of(rule, child));
    return mix(sum, 0);
}

/// Notes what a constant, a symbol, a slot or a label admits. Returns the span of its values.
constexpr std::uint64_t measure_payload(rule_model& rule, std::size_t node) {
    constexpr double ceiling = 1e250; // Overflow would not be a constant expression.
    const pattern_node& leaf = rule.nodes.items[node];
    rule.payloads |= 1U << node;
    if (leaf.source->kind != word::imm) return leaf.source->kind == word::lit ? 0 : UINT64_MAX;
    const operand_model& immediate = *leaf.source->operand;
    if (rule.captures.items[leaf.capture].node == node && rule.admitted_count < ceiling)
        rule.admitted_count *= count_admitted(immediate);
    return static_cast<std::uint64_t>(immediate.highest) -
           static_cast<std::uint64_t>(immediate.lowest);
}

constexpr void measure_shape(rule_model& rule) {
    rule.shape = rule.is_chain() ? leaf_shape(rule.nodes.items[0]) : shape_of(rule, 0);
    rule.admitted_count =
        1.0 / static_cast<double>(1 + rule.conditions.size + (rule.has_hooks ? 1 : 0));
    rule.narrowest = absent;
    std::uint64_t least_span = UINT64_MAX;
    std::uint64_t outline = 0;
    std::size_t size = rule.nodes.size;
    for (std::size_t i = 0; i < rule.nodes.size; ++i) {
        const pattern_node& node = rule.nodes.items[i];
        const term& source = *node.source;
        outline = (outline ^ outline >> 29U) * 0x9e3779b97f4a7c15U + node.extent;
        if (source.kind == word::in) {
            outline += source.operand->value_class->key +
                       (std::uint64_t{node.capture} << 8U |
                        static_cast<std::uint64_t>(node.type->id) << 16U);
            if (rule.captures.items[node.capture].node == i) --size;
        } else if (node.extent == 1 && has_payload(node)) {
            if (const std::uint64_t span = measure_payload(rule, i); span < least_span) {
                least_span = span;
                rule.narrowest = static_cast<std::uint8_t>(i);
            }
        } else {
            outline += std::uint64_t{source.operation->properties & ~unsigned{commutes}} << 8U;
            if ((source.operation->properties & commutes) != 0 &&
                source.operation->operand_count >= 2 && !is_symmetric(rule, i))
                rule.swappable |= 1U << i;
        }
    }
    rule.outline = outline;
    rule.pattern_size = size;
    if (__builtin_popcount(rule.swappable) > max_swappable_nodes)
        rule.fail(tag::limit_exceeded, text_of<"6 commutative operations in a pattern">);
}

/// Which of two matches of equal cost wins: the one with the higher priority, then with the larger
/// pattern, the narrower guards, or more features. If neither outranks the other, the first
/// declared wins.
constexpr bool outranks(const rule_model& a, const rule_model& b) {
    return a.priority != b.priority               ? a.priority > b.priority
           : a.pattern_size != b.pattern_size     ? a.pattern_size > b.pattern_size
           : a.admitted_count != b.admitted_count ? a.admitted_count < b.admitted_count
                                                  : a.feature_count > b.feature_count;
}

} // namespace ctisel::inline v1::detail
