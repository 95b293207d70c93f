// Plans the matcher. Rules are sorted by their root operation, their type and their rank, and each
// way to commute a rule becomes a variant of its own. A variant's position is its number, so the
// lower number wins a tie. Variants with the same root and type form a decision tree, and trees are
// cut into chunks that one constant evaluation can build.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/model/shape.hpp>
#include <ctisel/model/target.hpp>
#include <ctisel/select/matcher/bytecode.hpp>

namespace ctisel::inline v1::detail {

inline constexpr std::size_t max_variants = 32768;
inline constexpr std::size_t max_trees = max_rules + max_variants / rules_per_chunk;
/// Chain rules are sorted as if each type had a root operation of its own, after the real ones.
inline constexpr std::size_t max_roots = max_operations + max_types;

struct rooted_rule {
    const rule_model* rule;
    std::size_t root;
    std::size_t type;
};

using rooted_rules = bounded_list<rooted_rule, max_rules>;

/// A counting sort by root, which keeps the order of declaration. It drops the rules that the
/// features rule out.
constexpr rooted_rules sort_by_root(const target_model& target) {
    rooted_rules unsorted{};
    std::uint16_t starts[max_roots + 1]{};
    for (const rule_model* rule : target.members.rules) {
        if (!can_apply(target, *rule)) continue;
        const pattern_node& top = rule->nodes.items[0];
        const std::size_t type = target.catalog.number_of(*top.type);
        const std::size_t root = top.source->kind == word::in
                                     ? target.catalog.operations.size + type
                                     : target.catalog.number_of(matched_operation(*top.source));
        unsorted.items[unsorted.size++] = {rule, root, type};
        ++starts[root + 1];
    }
    for (std::size_t root = 0; root < target.catalog.operations.size + target.catalog.types.size;
         ++root)
        starts[root + 1] = static_cast<std::uint16_t>(starts[root + 1] + starts[root]);
    rooted_rules sorted{};
    for (const rooted_rule& each : unsorted) sorted.items[starts[each.root]++] = each;
    sorted.size = unsorted.size;
    return sorted;
}

constexpr bool ranks_before(const rooted_rule& a, const rooted_rule& b) {
    return a.type != b.type ? a.type < b.type : outranks(*a.rule, *b.rule);
}

constexpr rooted_rules rank_rules(const rooted_rules& rooted) {
    rooted_rules ranked = rooted;
    rooted_rules spare{};
    for (std::size_t first = 0, last = 0; first < ranked.size; first = last) {
        while (last < ranked.size && ranked.items[last].root == ranked.items[first].root) ++last;
        merge_sort(ranked.items + first, spare.items, last - first, ranks_before);
    }
    return ranked;
}

/// A rule with some of its operations commuted, or a conversion that needs no rule.
struct variant {
    const rule_model* rule; ///< Valid unless it is a conversion.
    std::uint32_t swapped;
    bool is_conversion;
    std::uint8_t from_goal;
    std::uint8_t to_goal;
};

/// A copy between classes is often coalesced away, so it has the least cost above zero.
inline constexpr std::uint16_t copy_cost = 1;

/// The variants of one tree. They have the same root and type, and lie in one chunk.
struct planned_tree {
    std::size_t root;
    std::size_t type;
    std::size_t first;
    std::size_t last;
};

struct matcher_plan {
    bounded_list<variant, max_variants> variants; ///< By `rule_id`.
    bounded_list<planned_tree, max_trees> trees;
    std::size_t first_chain; ///< Chain rules come last, by type, and are in no tree.

    constexpr std::size_t chunk_count() const {
        return (variants.size + rules_per_chunk - 1) / rules_per_chunk;
    }

    constexpr void add(const rooted_rule& rooted) {
        const bool is_new_tree = trees.size == 0 ||
                                 trees.items[trees.size - 1].root != rooted.root ||
                                 trees.items[trees.size - 1].type != rooted.type;
        std::uint32_t swapped = 0;
        do { // Counts through the subsets of `swappable`.
            const std::size_t id = variants.push({rooted.rule, swapped, false, 0, 0});
            if (id % rules_per_chunk == 0 || (is_new_tree && swapped == 0))
                trees.push({rooted.root, rooted.type, id, id});
            trees.items[trees.size - 1].last = id + 1;
            swapped = (swapped - rooted.rule->swappable) & rooted.rule->swappable;
        } while (swapped != 0);
    }
};

constexpr matcher_plan plan_matcher(const target_model& target, const rooted_rules& ranked) {
    matcher_plan plan{};
    const std::size_t first_chain_root = target.catalog.operations.size;
    std::size_t next = 0;
    while (next < ranked.size && ranked.items[next].root < first_chain_root)
        plan.add(ranked.items[next++]);
    plan.first_chain = plan.variants.size;
    for (std::size_t type = 0; type < target.catalog.types.size; ++type) {
        while (next < ranked.size && ranked.items[next].type == type)
            plan.variants.push({ranked.items[next++].rule, 0, false, 0, 0});
        const type_goals& own = target.goals.types[type];
        for (std::uint8_t from = own.first; from < own.first + own.count; ++from)
            for (std::uint8_t to = own.first; to < own.first + own.count; ++to)
                if (target.between_goals(from, to) != conversion::impossible)
                    plan.variants.push({nullptr, 0, true, from, to});
    }
    return plan;
}

template <class Target>
inline constexpr rooted_rules rooted_rules_of = sort_by_root(model_of<Target>);

template <class Target>
inline constexpr rooted_rules ranked_rules_of = rank_rules(rooted_rules_of<Target>);

template <class Target>
inline constexpr matcher_plan plan_of = plan_matcher(model_of<Target>, ranked_rules_of<Target>);

} // namespace ctisel::inline v1::detail
