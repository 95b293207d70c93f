// Labelling is the second pass, and the dynamic programming of a bottom-up rewrite system (BURS),
// as in iburg. It visits operands before their users, finds the cheapest rule for each goal (a
// nonterminal with a type), and closes those choices under the chain rules. On a tree, the cheapest
// cover of a node is made of the cheapest covers of its leaves, so the result is optimal. On a DAG,
// each user of a shared node is credited with an equal share of its cost, which is a heuristic.
//
// Folding is safe because of one rule. A node that has an effect, or into which one may be folded,
// is hidden from its users unless it has a single use with no conflicting effect on the way. Every
// effect thus lies on one unshared path to a node that is emitted once, in its own place.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/select/match.hpp>

namespace ctisel::inline v1::detail {

template <class Workspace, class Matcher>
class labeller {
public:
    using tables = typename Workspace::tables;
    using node = typename Workspace::node;
    using state = typename Workspace::state;
    using node_choices = choices<tables::slot_count>;

    static constexpr bool run(Workspace& work) {
        work.for_each_node([&work](node next, state& own, std::size_t /*place*/) {
            label(work, next, own);
            return true;
        });
        return static_cast<bool>(work.outcome);
    }

    static constexpr void label(Workspace& work, node at, state& own) {
        match<Workspace> rules(work, at, own);
        if (!tables::operations[own.operation].is_given) try_rules(rules);
        label(work, at, own, rules.found);
    }

    /// Offers a match every rule that fits its node.
    static constexpr void try_rules(auto& rules) {
        const state& own = rules.at.root_state;
        // With no declared result, as for a call, the node's type has no bearing.
        const bool is_typed = tables::operations[own.operation].result_count != 0;
        Matcher::template try_rules<tables>(rules, own.operation, is_typed ? own.type : 0U);
    }

    /// Labels a node, given the best of the rules that fit it.
    static constexpr void label(Workspace& work, node at, state& own, node_choices& found) {
        const operation_traits& traits = tables::operations[own.operation];
        if (is_only_a_target(own)) {
            own.folding = {tables::shape_of(label_leaf, own.type), 0};
            for (auto& slot : own.slots) slot = state::no_choice;
        } else if (traits.is_given) {
            label_predefined(work, at, own);
        } else if (traits.is_one_value) {
            label_value(work, at, own, found, traits);
        } else {
            // One rule covers a node with no result or several as a whole.
            static_assert(rule_of(unmatched) == no_rule);
            own.rule = rule_of(found.best[0]);
            if (tables::has_further_results && own.type != 0) label_results(work, at, own);
        }
    }

    /// Replaces a node's uses by the one example of all those that would give it the same label.
    static constexpr void simplify_uses(const Workspace& work, node at, state& own) {
        const operation_traits& traits = tables::operations[own.operation];
        const bool is_hidden = traits.is_given || !traits.is_one_value ||
                               is_hidden_by_uses(own, folded_effect(work, at, own));
        own.uses.crossing = is_hidden ? block_edge + 1 : no_effect;
        if (is_hidden || is_only_a_target(own)) own.uses.count = 1;
    }

    /// A phi's operands may come later in the order, so use analysis could not check them.
    static constexpr bool is_sound_phi(const Workspace& work, node phi, const state& own) {
        for (std::size_t i = 0; i < work.ir.operand_count(phi); i += 2)
            if (work.operand_state(phi, i).operation != label_leaf ||
                work.operand_state(phi, i + 1).type != own.type)
                return false;
        return true;
    }

    /// Makes a node's demanded registers derive from one of them, so that it is computed once.
    static constexpr bool derive_from_one(Workspace& work, node at, state& own,
                                          std::size_t source) {
        const std::uint32_t others = tables::types[own.type].register_slots & ~(1U << source);
        node_choices found;
        found.best[source] = make_choice(0, given_rule);
        apply_chains(work, at, own, found, ~others);
        for (std::size_t slot = 0; slot < tables::slot_count; ++slot)
            if (has_slot(own.demanded, slot) && found.best[slot] == unmatched) return false;
        for (std::size_t slot = 0; slot < tables::slot_count; ++slot)
            if (has_slot(others, slot)) own.slots[slot] = stored<state>(found.best[slot]);
        return true;
    }

private:
    /// A label that has no rules is only ever a branch's target.
    static constexpr bool is_only_a_target(const state& own) {
        return own.operation == label_leaf && !tables::has_rules(label_leaf);
    }

    /// For an argument, a reserved register, an undefined value or a phi.
    static constexpr void label_predefined(Workspace& work, node at, state& own) {
        const std::uint8_t goal_number = tables::goal_of_given(own.operation, own.type);
        if ((own.operation == phi_leaf && !is_sound_phi(work, at, own)) ||
            (own.operation == machine_register_leaf &&
             !is_register_of(goal_number, work.ir.constant(at))))
            work.fail(select_error::malformed_ir, at);
        label_given(work, at, own, goal_number);
    }

    /// Applies chain rules until nothing gets cheaper. The `fixed` slots stay as they are.
    static constexpr void apply_chains(const Workspace& work, node at, state& own,
                                       node_choices& found, std::uint32_t fixed = 0) {
        for (std::uint32_t fresh = ~0U; fresh != 0;) {
            chain_round<Workspace> round{work, at, own, found, fresh, fixed};
            Matcher::template try_chains<tables>(round, own.type);
            fresh = round.improved;
        }
    }

    /// Closes a value's choices under the chain rules, and stores them. Returns that of its
    /// cheapest register.
    [[gnu::flatten]] static constexpr choice close_and_store(const Workspace& work, node at,
                                                             state& own, node_choices& found) {
        apply_chains(work, at, own, found);
        const type_traits& type = tables::types[own.type];
        choice cheapest = unmatched;
        for (std::size_t slot = 0; slot < tables::slot_count; ++slot)
            if (has_slot(type.register_slots, slot) && found.best[slot] < cheapest)
                cheapest = found.best[slot];
        const std::ptrdiff_t base = base_of(cheapest);
        for (std::size_t slot = 0; slot < tables::slot_count; ++slot) {
            const bool follows_form = slot != 0 && has_slot(type.own_form_slots, slot);
            own.slots[slot] =
                follows_form ? own.slots[slot - 1] : stored<state>(found.best[slot], base);
        }
        return cheapest;
    }

    static constexpr std::ptrdiff_t base_of(choice cheapest) {
        return cheapest == unmatched ? 0 : cost_of(cheapest);
    }

    /// Stores a value's choices, and tells its users what they may fold.
    static constexpr void label_value(Workspace& work, node at, state& own, node_choices& found,
                                      const operation_traits& traits) {
        own.effect = folded_effect(work, at, own);
        const choice cheapest = close_and_store(work, at, own, found);
        const bool is_hidden = is_hidden_by_uses(own, own.effect);
        if (own.effect != no_effect) own.set(has_effect);
        // A volatile node keeps its effect, for the rules that may fold it all the same.
        const bool is_opaque = is_hidden || own.has(is_volatile);
        if (is_hidden) own.effect = no_effect;
        const std::ptrdiff_t unsaved = own.uses.count > 1 && !is_opaque && cheapest != unmatched
                                           ? cost_not_saved(own, work.costs[rule_of(cheapest)])
                                           : 0;
        own.folding = {is_opaque ? no_shape : tables::shape_of(own.operation, own.type),
                       static_cast<typename state::cost_type>(
                           clamp_cost(base_of(cheapest) - unsaved, state::cost_limit))};
        if (tables::has_forms && traits.yields_forms && tables::types[own.type].form_slots != 0 &&
            (is_opaque || unsaved != 0))
            relabel_forms_for_users(work, at, own, unsaved);
    }

    /// The strongest of its own effect and those that it may fold.
    static constexpr state_byte folded_effect(const Workspace& work, node at, const state& own) {
        if (!tables::has_values_with_effects) return no_effect;
        state_byte effect = own.effect;
        for (std::size_t i = 0; i < tables::operations[own.operation].operand_count; ++i) {
            const state_byte folded = work.operand_state(at, i).effect;
            if (folded > effect) effect = folded;
        }
        return effect;
    }

    static constexpr bool is_hidden_by_uses(const state& own, state_byte effect) {
        return effect + own.uses.crossing >= tables::operations[own.operation].fold_limit ||
               (effect != no_effect && own.uses.count > 1);
    }

    /// A shared node disappears only if every user folds it, so each is credited with its share.
    /// If a phi needs it anyway, folding it must be strictly cheaper than using its register.
    static constexpr std::ptrdiff_t cost_not_saved(const state& own, std::ptrdiff_t cost) {
        if (own.demanded != 0) return own.operation <= label_leaf ? cost : cost + 1;
        return cost - (cost + own.uses.count - 1) / own.uses.count;
    }

    /// The node's own register may come through a form that folds it, as with x86's LEA. Its
    /// users may not have that form, or only at a price.
    [[gnu::noinline]] static constexpr void
    relabel_forms_for_users(const Workspace& work, node at, state& own, std::ptrdiff_t surcharge) {
        const type_traits& type = tables::types[own.type];
        node_choices found;
        for (std::size_t slot = 0; slot < tables::slot_count; ++slot) {
            const std::ptrdiff_t before = own.slots[slot];
            if (before == state::no_choice) continue;
            if (has_slot(type.register_slots, slot)) {
                found.best[slot] = before;
            } else if (has_slot(type.form_slots, slot) && own.folding.shape != no_shape &&
                       rule_of(before) < tables::first_chain) {
                found.best[slot] = before + make_choice(surcharge, 0);
            }
        }
        apply_chains(work, at, own, found, ~type.form_slots);
        for (std::size_t slot = 0; slot < tables::slot_count; ++slot)
            if (has_slot(type.form_slots, slot)) own.slots[slot] = stored<state>(found.best[slot]);
    }

    /// For a value that arrives in a register of a known goal.
    static constexpr void label_given(Workspace& work, node at, state& own,
                                      std::uint8_t goal_number) {
        node_choices found;
        if (goal_number != absent)
            found.best[tables::goals[goal_number].slot] = make_choice(0, given_rule);
        close_and_store(work, at, own, found);
        own.folding = {no_shape, 0};
        own.effect = no_effect;
    }

    [[gnu::noinline]] static constexpr void label_results(Workspace& work, node at, state& own) {
        for (std::size_t i = 0; i < work.result_count(at); ++i) {
            state& result = work.state_of(at, i);
            label_given(work, at, result,
                        tables::goal_of_result(own.operation, own.rule, i, result.type));
        }
    }

    static constexpr bool is_register_of(std::uint8_t goal_number, std::int64_t unit) {
        return goal_number != absent &&
               tables::goals[goal_number].kind == goal_kind::one_register &&
               static_cast<std::uint64_t>(unit) < max_register_units &&
               machine_data<
                   typename tables::target>::classes[tables::goals[goal_number].register_class]
                   .units.contains(static_cast<unsigned>(unit));
    }
};

/// The slot of a labelled value's cheapest register, or `not_found` if it has none.
template <class Tables, class State>
constexpr std::size_t cheapest_register(const State& of) {
    std::size_t cheapest = not_found;
    std::ptrdiff_t least = State::no_choice;
    for (std::size_t slot = 0; slot < Tables::slot_count; ++slot) {
        if (!has_slot(Tables::types[of.type].register_slots, slot) || of.slots[slot] >= least)
            continue;
        least = of.slots[slot];
        cheapest = slot;
    }
    return cheapest;
}

/// Follows a chain rule back, through any forms, to the register slot that it starts from. Returns
/// `not_found` if there is none.
template <class Tables, class State>
constexpr std::size_t converted_from(const State& own, rule_id rule) {
    while (rule >= Tables::first_chain && rule < given_rule) {
        const std::size_t from = Tables::chain_of(rule).from;
        if (has_slot(Tables::types[own.type].register_slots, from)) return from;
        rule = own.form_rule(from, true);
    }
    return not_found;
}

} // namespace ctisel::inline v1::detail
