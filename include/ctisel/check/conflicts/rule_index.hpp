// An index of the rules that may match a pattern, so that comparing all rules takes about linear
// time. Rules are grouped by the hash of their shape. Each group is an interval tree over the range
// of each rule's most selective constant.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/check/conflicts/constants.hpp>
#include <ctisel/model/shape.hpp>
#include <ctisel/model/target.hpp>

namespace ctisel::inline v1::detail {

struct indexed_rule {
    std::size_t order;   ///< Its position among the target's rules.
    std::int64_t lowest; ///< The range of its narrowest constant.
    std::int64_t highest;
};

/// The rules, with those of one shape next to each other.
struct shape_groups {
    keyed_list<index_range, max_rules> shapes;
    indexed_rule rules[max_rules];
    /// These bound the rules of each root operation. Operations that share an entry only loosen it.
    std::int64_t savings[256];    ///< By how much the cheapest takes fewer cycles than `max_cost`.
    std::int64_t priorities[256]; ///< The highest, or zero.
    std::int64_t chain_priority;

    static constexpr std::uint8_t entry_for(const term& root) {
        return static_cast<std::uint8_t>(matched_operation(root));
    }

    constexpr index_range with_shape(std::uint64_t shape) const {
        const std::size_t number = shapes.find(shape);
        return number == not_found ? index_range{} : shapes.items[number];
    }
};

constexpr shape_groups group_by_shape(const target_members& members) {
    shape_groups groups{};
    std::size_t group_of[max_rules]{};
    for (std::size_t i = 0; i < members.rules.size; ++i)
        ++groups.shapes.items[group_of[i] = groups.shapes.add(members.rules.items[i]->shape, {})]
              .end;
    for (std::uint32_t i = 0, start = 0; i < groups.shapes.size; ++i) {
        const std::uint32_t count = groups.shapes.items[i].end;
        groups.shapes.items[i] = {start, start};
        start += count;
    }
    for (std::size_t i = 0; i < members.rules.size; ++i) {
        const rule_model& rule = *members.rules.items[i];
        const guard_set key = rule.narrowest == absent
                                  ? guard_set{INT64_MIN, INT64_MAX, 1, {}}
                                  : guards_at(rule.nodes.items[rule.narrowest]);
        groups.rules[groups.shapes.items[group_of[i]].end++] = {i, key.lowest, key.highest};
        const term& root = *rule.nodes.items[0].source;
        const std::uint8_t entry = shape_groups::entry_for(root);
        if (root.kind != word::in && max_cost - rule.cost.cycles > groups.savings[entry])
            groups.savings[entry] = max_cost - rule.cost.cycles;
        if (rule.priority <= 0) continue;
        std::int64_t& highest =
            root.kind == word::in ? groups.chain_priority : groups.priorities[entry];
        if (rule.priority > highest) highest = rule.priority;
    }
    return groups;
}

/// Each group as a balanced interval tree: its middle entry is the root.
struct interval_trees {
    std::uint16_t entries[max_rules]; ///< Positions in `shape_groups`, sorted by `lowest`.
    std::int64_t highest[max_rules];  ///< Of the subtree.
};

constexpr std::int64_t note_highest(interval_trees& trees, const shape_groups& groups,
                                    std::size_t first, std::size_t last) {
    const std::size_t middle = (first + last) / 2;
    const std::int64_t own = groups.rules[trees.entries[middle]].highest;
    const std::int64_t left = first < middle ? note_highest(trees, groups, first, middle) : own;
    const std::int64_t right =
        middle + 1 < last ? note_highest(trees, groups, middle + 1, last) : own;
    const std::int64_t below = left > right ? left : right;
    return trees.highest[middle] = own > below ? own : below;
}

constexpr interval_trees build_interval_trees(const shape_groups& groups) {
    interval_trees trees{};
    std::uint16_t spare[max_rules]{};
    const indexed_rule* rules = groups.rules;
    for (const index_range& group : groups.shapes) {
        for (std::size_t i = group.first; i < group.end; ++i)
            trees.entries[i] = static_cast<std::uint16_t>(i);
        merge_sort(trees.entries + group.first, spare, group.end - group.first,
                   [rules](std::uint16_t a, std::uint16_t b) {
                       return rules[a].lowest < rules[b].lowest;
                   });
        note_highest(trees, groups, group.first, group.end);
    }
    return trees;
}

/// A way from one goal of a node to another: a chain rule, or a conversion that needs none.
struct chain_link {
    std::size_t order; ///< `not_found` for a conversion.
    std::uint8_t from; ///< These two are slots.
    std::uint8_t to;
    detail::cost cost;
    feature_condition condition;
};

struct chain_links {
    bounded_list<chain_link, max_rules> links;
    index_range of_type[max_types];
};

constexpr std::uint8_t slot_of(const target_model& target, const class_model& value_class,
                               const type_model& type) {
    return target.goals.goals.items[target.goal_of(value_class, type)].slot;
}

constexpr chain_links link_goals(const target_model& target, const shape_groups& groups) {
    chain_links chains{};
    for (std::size_t type = 0; type < target.catalog.types.size; ++type) {
        const type_model& held = *target.catalog.types[type];
        chains.of_type[type].first = static_cast<std::uint32_t>(chains.links.size);
        const index_range group = groups.with_shape(leaf_shape({&no_term, &held, 0, 0, 0, 0}));
        for (std::size_t i = group.first; i < group.end; ++i) {
            const rule_model& rule = *target.members.rules[groups.rules[i].order];
            chains.links.push({groups.rules[i].order,
                               slot_of(target, *rule.captures[0].operand->value_class, held),
                               slot_of(target, *rule.results[0].value_class, held), rule.cost,
                               condition_of(target.catalog, *rule.syntax)});
        }
        const type_goals& own = target.goals.types[type];
        for (std::size_t from = own.first; from < own.first + own.count; ++from) {
            for (std::size_t to = own.first; to < own.first + own.count; ++to) {
                const conversion way = target.between_goals(from, to);
                const std::int64_t price = way == conversion::copy ? 1 : 0;
                if (way != conversion::impossible)
                    chains.links.push({not_found,
                                       target.goals.goals[from].slot,
                                       target.goals.goals[to].slot,
                                       {price, price},
                                       {}});
            }
        }
        chains.of_type[type].end = static_cast<std::uint32_t>(chains.links.size);
    }
    return chains;
}

struct rule_index {
    const target_model& target;
    const shape_groups& groups;
    const interval_trees& trees;
    const chain_links& chains;

    constexpr list<chain_link> links_of(const type_model& type) const {
        const index_range& range = chains.of_type[target.catalog.number_of(type)];
        return {chains.links.items + range.first, range.end - range.first};
    }

    /// Visits the `order` of the rules in a group whose narrowest constant may lie in a range.
    template <class Visit>
    constexpr void for_each_within(std::size_t first, std::size_t last, std::int64_t lowest,
                                   std::int64_t highest, const Visit& visit) const {
        while (first < last) {
            const std::size_t middle = (first + last) / 2;
            if (trees.highest[middle] < lowest) return;
            const indexed_rule& entry = groups.rules[trees.entries[middle]];
            if (entry.lowest > highest) {
                last = middle;
                continue;
            }
            if (first < middle) for_each_within(first, middle, lowest, highest, visit);
            if (entry.highest >= lowest) visit(entry.order);
            first = middle + 1;
        }
    }

    /// Whether `for_each_within` would visit any rule but one. It stops at the first.
    constexpr bool has_other_within(std::size_t first, std::size_t last, std::int64_t lowest,
                                    std::int64_t highest, std::size_t order) const {
        const std::size_t middle = (first + last) / 2;
        if (trees.highest[middle] < lowest) return false;
        const indexed_rule& entry = groups.rules[trees.entries[middle]];
        return (entry.lowest <= highest && entry.highest >= lowest && entry.order != order) ||
               (first < middle && has_other_within(first, middle, lowest, highest, order)) ||
               (entry.lowest <= highest && middle + 1 < last &&
                has_other_within(middle + 1, last, lowest, highest, order));
    }
};

template <class Target>
inline constexpr shape_groups shape_groups_of = group_by_shape(members_of<Target>);

template <class Target>
inline constexpr interval_trees interval_trees_of = build_interval_trees(shape_groups_of<Target>);

template <class Target>
inline constexpr chain_links chain_links_of = link_goals(model_of<Target>, shape_groups_of<Target>);

template <class Target>
inline constexpr rule_index rule_index_of{model_of<Target>, shape_groups_of<Target>,
                                          interval_trees_of<Target>, chain_links_of<Target>};

} // namespace ctisel::inline v1::detail
