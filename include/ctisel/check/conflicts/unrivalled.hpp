// Clears most rules of conflicts without a search. Another cover of a rule's pattern is either one
// rule of the same shape, or a smaller rule for the root with more for what that leaves. If no rule
// of the first sort admits any of the same constants, and no cover of the second sort is quicker or
// wins a tie, the rule wins wherever it matches, and is ambiguous with none.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/check/conflicts/rule_index.hpp>

namespace ctisel::inline v1::detail {

/// A smaller pattern wins a tie only by its priority.
constexpr bool beats_its_parts(const shape_groups& groups, const rule_model& rule) {
    const std::uint8_t root = shape_groups::entry_for(*rule.nodes.items[0].source);
    const bool wins_ties =
        rule.priority >= groups.priorities[root] && rule.priority >= groups.chain_priority;
    // No operand may be covered in fewer cycles than this.
    const std::int64_t needed =
        rule.cost.cycles + (wins_ties ? 0 : 1) - (max_cost - groups.savings[root]);
    for (std::size_t i = 1; needed > 0 && i < rule.nodes.size; ++i) {
        const term& source = *rule.nodes.items[i].source;
        if (source.kind != word::in &&
            max_cost - groups.savings[shape_groups::entry_for(source)] < needed)
            return false;
    }
    return true;
}

/// False leaves the question open. It also does so unless the rule plainly has an instance.
constexpr bool is_unrivalled(const rule_index& index, std::size_t order) {
    const rule_model& rule = *index.target.members.rules.items[order];
    if (rule.is_chain() || rule.repeats_a_name || rule.conditions.size != 0 ||
        !beats_its_parts(index.groups, rule))
        return false;
    if (rule.feature_count != 0 && !index.target.features.admits(condition_of(index.target, rule)))
        return false;
    const index_range& group = index.groups.shapes.items[index.groups.shapes.find(rule.shape)];
    const bool is_alone = group.end - group.first == 1;
    for (std::uint32_t rest = rule.payloads; rest != 0; rest &= rest - 1) {
        const guard_set guards = guards_at(rule.nodes.items[lowest_bit(rest)]);
        if (guards.lowest > guards.highest || guards.multiple != 1 || guards.predicates.size != 0 ||
            (!is_alone &&
             index.has_other_within(group.first, group.end, guards.lowest, guards.highest, order)))
            return false;
    }
    return is_alone || rule.payloads != 0;
}

} // namespace ctisel::inline v1::detail
