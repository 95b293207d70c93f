// Reduction is the third pass. It walks backwards from the roots, applies the rule that labelling
// chose for each demanded goal, and demands the goals at that rule's leaves. Every user but a phi
// comes before its operands in this walk, and use analysis has recorded what phis demand, so a
// node's demands are complete when the walk reaches it. Whatever cannot be selected shows here,
// before anything is emitted.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/select/label.hpp>

namespace ctisel::inline v1::detail {

template <class Workspace, class Matcher>
class reducer {
public:
    using tables = typename Workspace::tables;
    using node = typename Workspace::node;
    using state = typename Workspace::state;

    Workspace& work;
    std::uint64_t cost = 0; ///< Of the rules applied so far.

    constexpr explicit reducer(Workspace& within) : work(within) {}

    constexpr bool run() {
        const bool succeeded =
            demand_roots() &&
            work.template for_each_node<true>(
                [this](node next, state& own, std::size_t /*place*/) { return reduce(next, own); });
        if (succeeded) work.outcome.cost = cost;
        return succeeded;
    }

    constexpr bool demand_roots() {
        for (const node root : work.ir.roots())
            if (!demand_root(root)) return false;
        return true;
    }

    [[gnu::always_inline]] constexpr bool demand_root(node root) {
        for (std::size_t i = 0; i < work.result_count(root); ++i)
            if (!keep(work.state_of(root, i))) return report_unselectable(root);
        return true;
    }

    /// The node's users must have been reduced.
    constexpr bool reduce(node at, state& own) {
        if (own.demanded == 0 && !own.has(must_emit | is_irregular)) return true;
        return (own.has(is_irregular) ? reduce_irregular(at, own) : reduce_value(at, own)) ||
               report_unselectable(at);
    }

    /// For a variadic node whose rule has been applied by other means.
    constexpr bool reduce_extras(node at, const state& own) {
        return demand_extra_operands(at, tables::operations[own.operation]) ||
               report_unselectable(at);
    }

    /// A root may be in any class. An effect runs only once, so it takes the class that its users
    /// ask for: the cheapest one might not lead there.
    static constexpr bool is_kept_by_its_effect(const state& root) {
        return tables::has_several_classes_of_a_type && root.has(has_effect);
    }

private:
    static constexpr bool keep(state& root) {
        if (!is_kept_by_its_effect(root)) return demand_cheapest(root);
        root.set(must_emit);
        return true;
    }

    /// Recurses only as deep as the target's nonterminals nest.
    constexpr void reduce_leaf(const matched_nodes<Workspace>& at, edge to_leaf, goal wanted,
                               bool is_for_itself) {
        state& found = at.leaf_state(to_leaf);
        if (!tables::has_forms || wanted.kind != goal_kind::form) return found.demand(wanted.slot);
        const bool is_own = is_for_itself && to_leaf == root_edge;
        const rule_id rule = found.form_rule(wanted.slot, is_own);
        found.clear(!is_own && rule < tables::first_chain ? must_emit : 0);
        apply(rule, at.leaf_node(to_leaf), found, is_own);
    }

    constexpr void apply(rule_id rule, node root, state& own, bool is_for_itself) {
        cost += work.costs[rule];
        const pattern_view pattern = tables::pattern_of(rule);
        const bool absorbs_effects = tables::has_values_with_effects && pattern.absorbs_effects();
        if (pattern.leaf_count() == 0 && !absorbs_effects) return;
        matched_nodes<Workspace> at(work, root, own);
        at.enter_all(pattern);
        for (std::size_t i = 1; absorbs_effects && i <= pattern.entered_count(); ++i)
            work.state_of(at.nodes[i]).clear(must_emit);
        for (std::size_t i = 0, count = pattern.leaf_count(); i < count; ++i) {
            const leaf next = pattern.leaf_at(i);
            reduce_leaf(at, next.edge, tables::goals[next.goal], is_for_itself);
        }
    }

    static constexpr bool demand_cheapest(state& of) {
        const std::size_t cheapest = cheapest_register<tables>(of);
        if (cheapest != not_found) of.demand(cheapest);
        return cheapest != not_found;
    }

    /// Mostly one rule gives all that is demanded, perhaps through a free conversion.
    constexpr bool reduce_value(node at, state& own) {
        if (own.demanded == 0 && !demand_cheapest(own)) return false;
        const std::size_t slot = first_slot<tables::slot_count>(own.demanded);
        const chain_traits& chain = tables::chain_of(rule_of(own.slots[slot]));
        const std::size_t source = chain.is_free ? chain.from : slot;
        const rule_id rule = rule_of(own.slots[source]);
        if ((rule >= tables::first_chain && rule != given_rule) ||
            (own.demanded & ~(1U << slot | 1U << source)) != 0)
            return reduce_by_several(at, own);
        own.rule = rule;
        if (rule == given_rule) return true;
        own.set(has_one_rule);
        apply(rule, at, own, true);
        return true;
    }

    [[gnu::noinline]] constexpr bool reduce_by_several(node at, state& own) {
        if constexpr (tables::has_several_classes_of_a_type && tables::has_values_with_effects) {
            if (own.has(has_effect) && !compute_once(at, own)) return false;
        }
        return reduce_registers(at, own);
    }

    constexpr bool reduce_irregular(node at, state& own) {
        const operation_traits& traits = tables::operations[own.operation];
        if (tables::writes_pinned(own.operation)) {
            state& written = work.operand_state(at, 1);
            written.demand(
                tables::goals[tables::goal_of_given(machine_register_leaf, written.type)].slot);
        } else if (traits.is_one_value) {
            if (own.demanded == 0 && !own.has(must_emit)) return true;
            if (!reduce_value(at, own)) return false;
        } else {
            if (tables::has_further_results && own.type != 0 && !reduce_results(at, own, traits))
                return false;
            if (!own.has(must_emit)) return true;
            if (own.rule == no_rule) return false;
            own.set(own.type == 0 ? has_one_rule : 0);
            apply(own.rule, at, own, true);
        }
        return !traits.takes_any || demand_extra_operands(at, traits);
    }

    constexpr bool reduce_results(node at, state& own, const operation_traits& traits) {
        for (std::size_t i = 0; i < work.result_count(at); ++i) {
            state& result = work.state_of(at, i);
            if (i >= traits.result_count && tables::types[result.type].for_calls == absent)
                return false;
            if (result.demanded != 0) own.set(must_emit);
            if (!reduce_registers(at, result)) return false;
        }
        return true;
    }

    /// A chain rule demands another goal of the same node, so this runs until none is left.
    constexpr bool reduce_registers(node at, state& own) {
        for (std::uint32_t done = 0; done != own.demanded;) {
            const std::size_t slot = first_slot<tables::slot_count>(own.demanded & ~done);
            done |= 1U << slot;
            if (own.slots[slot] == state::no_choice) return false;
            const rule_id rule = rule_of(own.slots[slot]);
            if (const chain_traits& chain = tables::chain_of(rule); chain.is_free) {
                own.demand(chain.from);
            } else if (rule != given_rule) {
                apply(rule, at, own, true);
            }
        }
        return true;
    }

    constexpr bool demand_extra_operands(node at, const operation_traits& traits) {
        for (std::size_t i = traits.operand_count; i < work.ir.operand_count(at); ++i) {
            state& used = work.operand_state(at, i);
            if (used.operation == label_leaf) continue;
            if (tables::types[used.type].for_calls == absent) return false;
            used.demand(tables::goals[tables::types[used.type].for_calls].slot);
        }
        return true;
    }

    /// The register that a demanded one is converted from; itself if it is not.
    static constexpr std::size_t origin_of(const state& own, std::size_t slot) {
        for (std::size_t from = slot; from != not_found;
             from = converted_from<tables>(own, rule_of(own.slots[slot])))
            slot = from;
        return slot;
    }

    /// An effect must not run once for each class that its value is needed in.
    constexpr bool compute_once(node at, state& own) {
        std::uint32_t origins = 0;
        for (std::size_t slot = 0; slot < tables::slot_count; ++slot)
            if (has_slot(own.demanded, slot)) origins |= 1U << origin_of(own, slot);
        if ((origins & (origins - 1)) == 0) return true;
        for (std::size_t source = 0; source < tables::slot_count; ++source)
            if (has_slot(origins, source) && own.slots[source] != state::no_choice &&
                labeller<Workspace, Matcher>::derive_from_one(work, at, own, source))
                return true;
        return false;
    }

    constexpr bool is_unmatched(const state& of) const {
        for (const auto slot : of.slots)
            if (slot != state::no_choice) return false;
        return true;
    }

    /// Blames the deepest operand that has no choice at all, since that is what the target lacks.
    [[gnu::cold]] constexpr bool report_unselectable(node at) {
        for (std::size_t i = 0; i < work.ir.operand_count(at);) {
            const std::uint16_t operation = work.state_of(at).operation;
            if (!tables::has_rules(operation) || operation == phi_leaf) break;
            const state& used = work.operand_state(at, i);
            if (used.operation != label_leaf && is_unmatched(used)) {
                at = work.operand_node(at, i);
                i = 0;
            } else {
                ++i;
            }
        }
        return work.fail(select_error::cannot_select, at);
    }
};

} // namespace ctisel::inline v1::detail
