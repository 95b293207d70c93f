// Decides whether a target's relative costs fit the 16 bits that a node's state has for them.
//
// A node keeps each goal's cost relative to that of its cheapest register. If chain rules lead to a
// goal from every register of its type, the goal is anchored: the difference is at most their cost.
// Otherwise it is made of the differences at a rule's leaves. If those lead back to the same goal,
// it can grow with the depth of the tree, and the target needs wide costs.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/check/stages.hpp>
#include <ctisel/support/bit_set.hpp>
#include <type_traits>

namespace ctisel::inline v1::detail {

inline constexpr std::int32_t max_narrow_cost = 0x3fff;

class cost_range_analysis {
    /// Goals of one type, counted from its first.
    using type_mates = bit_set<unsigned, max_slots>;

public:
    constexpr explicit cost_range_analysis(const target_model& target)
        : target_(target), goals_(target.goals) {}

    constexpr bool needs_wide_costs(const form_room& forms) {
        std::int64_t dearest = 0;
        for (const rule_model* rule : target_.members.rules) {
            if (rule->cost.bytes > dearest) dearest = rule->cost.bytes;
            if (rule->cost.cycles > dearest) dearest = rule->cost.cycles;
            for (std::size_t i = 0; i < rule->results.size; ++i)
                is_produced_[target_.goal_of(*rule->results.items[i].value_class,
                                             *rule->results.items[i].type)] = true;
            if (rule->nodes.size == 1 && always_converts(*rule))
                sources_[result_of(*rule)] |= alone(leaf_of(*rule, rule->captures[0]));
        }
        // A bounded difference sums the rules that one pattern and its forms can replace.
        if (dearest * static_cast<std::int64_t>(max_pattern_nodes + forms.pooled) > max_narrow_cost)
            return true;
        for (std::size_t type = 1; type < target_.catalog.types.size; ++type) find_anchored(type);
        return has_cycle_of_unanchored_goals();
    }

private:
    constexpr type_mates alone(unsigned goal) const {
        return type_mates::of(goal - goals_.types[goals_.goals[goal].type].first);
    }
    constexpr std::uint8_t result_of(const rule_model& rule) const {
        return target_.goal_of(*rule.results.items[0].value_class, *rule.results.items[0].type);
    }
    constexpr std::uint8_t leaf_of(const rule_model& rule, const capture& leaf) const {
        return target_.goal_of(*leaf.operand->value_class, *rule.nodes.items[leaf.node].type);
    }

    constexpr bool always_converts(const rule_model& rule) const {
        if (!rule.is_chain() || rule.has_hooks || rule.conditions.size != 0) return false;
        return rule.feature_count == 0 ||
               target_.features.open_part(condition_of(target_, rule)).always_holds();
    }

    constexpr void find_anchored(std::size_t type) {
        const type_goals& own = goals_.types[type];
        const unsigned first = own.first;
        const unsigned end = first + own.count;
        type_mates registers;
        for (unsigned to = first; to != end; ++to) {
            // A register that only conversions lead to is never cheaper than their source.
            if (goals_.goals[to].kind != goal_kind::form &&
                (is_produced_[to] || to == own.for_phis || to == own.for_arrivals ||
                 to == own.for_unknown_bits))
                registers |= alone(to);
            for (unsigned from = first; from != end; ++from)
                if (from == to || target_.between_goals(from, to) != conversion::impossible)
                    sources_[to] |= alone(from);
        }
        for (unsigned via = first; via != end; ++via)
            for (unsigned to = first; to != end; ++to)
                if (sources_[to].contains(via - first)) sources_[to] |= sources_[via];
        for (unsigned to = first; to != end; ++to)
            is_anchored_[to] = sources_[to].includes(registers);
    }

    /// Chain rules stay at one node, so a cycle counts only if it goes through another rule.
    constexpr bool has_cycle_of_unanchored_goals() const {
        using goal_set = bit_set<unsigned, 128>;
        if (goals_.goals.size > goal_set::capacity) return true;
        bool are_all_anchored = true;
        for (unsigned goal = 1; goal < goals_.goals.size; ++goal)
            are_all_anchored &= is_anchored_[goal];
        if (are_all_anchored) return false;
        goal_set made_from[goal_set::capacity]{};
        goal_set made_from_operand[goal_set::capacity]{};
        for (const rule_model* rule : target_.members.rules) {
            if (rule->results.size != 1) continue;
            const std::uint8_t result = result_of(*rule);
            for (std::size_t i = 0; !is_anchored_[result] && i < rule->captures.size; ++i) {
                if (rule->captures.items[i].operand->kind != word::in) continue;
                const std::uint8_t leaf = leaf_of(*rule, rule->captures.items[i]);
                if (is_anchored_[leaf]) continue;
                made_from[result] |= goal_set::of(leaf);
                if (!rule->is_chain()) made_from_operand[result] |= goal_set::of(leaf);
            }
        }
        for (unsigned to = 1; to < goals_.goals.size; ++to)
            for (const unsigned source : is_anchored_[to] ? type_mates{} : sources_[to])
                made_from[to] |= goal_set::of(goals_.types[goals_.goals[to].type].first + source);
        for (unsigned via = 1; via < goals_.goals.size; ++via)
            for (unsigned to = 1; !is_anchored_[via] && to < goals_.goals.size; ++to)
                if (made_from[to].contains(via)) made_from[to] |= made_from[via];
        for (unsigned result = 1; result < goals_.goals.size; ++result)
            for (const unsigned leaf : made_from_operand[result])
                if (made_from[leaf].contains(result)) return true;
        return false;
    }

    const target_model& target_;
    const goal_table& goals_;
    type_mates sources_[max_goals]{}; ///< The goals from which chain rules always lead to it.
    bool is_produced_[max_goals]{};
    bool is_anchored_[max_goals]{};
};

template <class Target>
inline constexpr bool needs_wide_costs = [] {
    if constexpr (is_valid<Target, essential_stages>) {
        return cost_range_analysis(model_of<Target>).needs_wide_costs(form_room_of<Target>);
    } else {
        return false;
    }
}();

/// A cost above a `rule_id`. On a 32-bit host, both kinds have 16 bits for the cost.
template <class Target>
using slot_type_of = std::conditional_t<needs_wide_costs<Target>, std::ptrdiff_t, std::int32_t>;

} // namespace ctisel::inline v1::detail
