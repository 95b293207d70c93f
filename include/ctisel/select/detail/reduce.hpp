// The third pass, users first: settles which goals of which nodes are needed. Whatever cannot be
// selected shows here, before anything is emitted.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <ctisel/select/detail/label.hpp>

namespace ctisel::detail {

template <class Workspace, class Form>
class reducer {
    using tables = typename Workspace::tables;
    using node = typename Workspace::node;
    using state = typename Workspace::state;

public:
    constexpr reducer(Workspace& work, labeller<Workspace, Form>& labels)
        : work_(work), labels_(labels) {}

    constexpr bool run() {
        for (const node root : work_.ir.roots())
            for (std::size_t i = 0; i < work_.result_count(root); ++i)
                if (!demand_cheapest(work_.state_of(root, i))) return give_up(root);
        const bool succeeded =
            work_.template for_each_node<true>([this](node next, std::size_t /*place*/) {
                state& own = work_.state_of(next);
                const root_traits& traits = tables::roots[own.operation];
                return (traits.is_one_value ? reduce_value(next, own, traits)
                                            : reduce_whole(next, own, traits)) ||
                       give_up(next);
            });
        if (succeeded) work_.outcome.cost = cost_;
        return succeeded;
    }

private:
    constexpr bool demand_cheapest(state& of) const {
        std::size_t cheapest = not_found;
        for_each_slot(tables::types[of.type].register_slots, [&](std::size_t slot) {
            if (of.slots[slot] != no_choice &&
                (cheapest == not_found || of.slots[slot] < of.slots[cheapest]))
                cheapest = slot;
        });
        if (cheapest != not_found) of.demand(cheapest);
        return cheapest != not_found;
    }

    constexpr bool reduce_value(node at, state& own, const root_traits& traits) {
        if (own.demanded == 0) {
            if (!own.has(must_emit)) return true;
            if (!demand_cheapest(own)) return false;
        }
        if (own.conflicts != 0 && (own.demanded & (own.demanded - 1)) != 0 &&
            !compute_once(at, own))
            return false;
        return reduce_registers(at, own) && ((traits.properties & takes_any_operands) == 0 ||
                                             traits.is_given || demand_extra_operands(at, traits));
    }

    constexpr bool reduce_whole(node at, state& own, const root_traits& traits) {
        if (own.type == 0) own.set(must_emit);
        for (std::size_t i = 0; own.type != 0 && i < work_.result_count(at); ++i) {
            state& result = work_.state_of(at, i);
            if (i >= traits.result_count && tables::types[result.type].for_calls == absent)
                return false;
            if (result.demanded != 0) own.set(must_emit);
            if (!reduce_registers(at, result)) return false;
        }
        if (!own.has(must_emit)) return true;
        if (own.rule == no_rule) return false;
        apply(own.rule, at, own, true);
        return demand_extra_operands(at, traits);
    }

    /// A chain rule demands another goal of the same node, so this runs until none is left.
    constexpr bool reduce_registers(node at, state& own) {
        for (std::uint32_t done = 0; done != own.demanded;) {
            const auto slot = static_cast<std::size_t>(std::countr_zero(own.demanded & ~done));
            done |= 1U << slot;
            if (own.slots[slot] == no_choice) return false;
            const rule_id rule = rule_of(own.slots[slot]);
            if (tables::alias_of(rule) != absent) {
                own.demand(tables::alias_of(rule));
            } else if (rule != given_rule) {
                apply(rule, at, own, true);
            }
        }
        return true;
    }

    /// Recurses only as deep as the target's nonterminals nest.
    constexpr void apply(rule_id rule, node root, state& root_state, bool for_itself) {
        const rule_header header = tables::header_of(rule);
        cost_ += static_cast<std::uint64_t>(work_.cost_of_rule(rule, header));
        if (!for_itself && rule < tables::first_chain) root_state.clear(must_emit);
        site<Workspace> at(work_);
        at.start(root, root_state);
        at.enter_all(header);
        for (std::size_t i = 1; i <= header.entered_count; ++i) at.states[i]->clear(must_emit);
        for (std::size_t i = 0; i < header.leaf_count; ++i) {
            const edge to_leaf = header.leaves[2 * i];
            const goal& wanted = tables::goals[header.leaves[2 * i + 1]];
            state& leaf = at.state_at(to_leaf);
            if (wanted.kind == goal_kind::form) {
                const bool is_own = for_itself && to_leaf == root_edge;
                apply(form_rule(leaf, wanted.slot, is_own), at.node_at(to_leaf), leaf, is_own);
            } else {
                leaf.demand(wanted.slot);
            }
        }
    }

    constexpr bool demand_extra_operands(node at, const root_traits& traits) {
        for (std::size_t i = traits.operand_count; i < work_.ir.operand_count(at); ++i) {
            state& used = work_.operand_state(at, i);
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
        for_each_slot(own.demanded,
                      [&](std::size_t slot) { origins |= 1U << origin_of(own, slot); });
        bool is_settled = std::has_single_bit(origins);
        for_each_slot(origins, [&](std::size_t home) {
            is_settled = is_settled ||
                         (own.slots[home] != no_choice && labels_.derive_from_one(at, own, home));
        });
        return is_settled;
    }

    constexpr bool is_unmatched(const state& of) const {
        for (const std::int32_t slot : of.slots)
            if (slot != no_choice) return false;
        return true;
    }

    /// Blames the deepest operand that has no choice at all, since that is what the target lacks.
    constexpr bool give_up(node at) {
        for (std::size_t i = 0; i < work_.ir.operand_count(at);) {
            const std::uint16_t operation = work_.state_of(at).operation;
            const bool has_rules =
                tables::roots[operation].first_tree != tables::roots[operation + 1U].first_tree;
            if (!has_rules || operation == phi_leaf) break;
            const state& used = work_.operand_state(at, i);
            if (used.operation != label_leaf && is_unmatched(used)) {
                at = work_.operand_node(at, i);
                i = 0;
            } else {
                ++i;
            }
        }
        return work_.fail(select_error::cannot_select, at);
    }

    Workspace& work_;
    labeller<Workspace, Form>& labels_;
    std::uint64_t cost_ = 0;
};

} // namespace ctisel::detail
