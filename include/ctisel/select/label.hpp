// Labelling is the second pass, and the dynamic programming of a bottom-up rewrite system (BURS),
// as in iburg. It visits operands before their users, finds the cheapest rule for each goal (a
// nonterminal with a type), and closes those choices under the chain rules. On a tree, the cheapest
// cover of a node is made of the cheapest covers of its leaves, so the result is optimal. On a DAG,
// each user of a shared node is credited with an equal share of its cost, which is a heuristic.
//
// Folding is safe because of one rule. A node that has an effect, or into which one may be folded,
// is hidden from its users unless it has a single use with no conflicting effect on the way. Every
// effect thus lies on one unshared path to a node that is emitted once, in its own place.
//
// Where `operation` or `type` is `auto`, the compact form passes a number and the fast form an
// integral constant.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/select/match.hpp>
#include <type_traits>

namespace ctisel::inline v1::detail {

template <class Workspace, class Form>
class labeller {
public:
    using workspace = Workspace;
    using tables = typename Workspace::tables;
    using node = typename Workspace::node;
    using state = typename Workspace::state;
    using node_choices = choices<tables::slot_count>;

    static constexpr bool run(Workspace& work) {
        work.for_each_node([&work](node next, std::size_t /*place*/) {
            Form::template label<labeller>(work, next, work.state_of(next));
            return true;
        });
        return static_cast<bool>(work.outcome);
    }

    static constexpr void label_any(Workspace& work, node at, state& own) {
        const std::size_t operation = own.operation;
        const operation_traits& traits = tables::operations[operation];
        if (operation == label_leaf && !tables::has_rules(label_leaf)) {
            label_target(work, at, own);
        } else if (traits.is_given) {
            label_predefined(work, at, own, operation, std::size_t{own.type});
        } else if (traits.is_one_value) {
            label_value(work, at, own, operation, std::size_t{own.type}, ~0U);
        } else {
            label_whole(work, at, own, operation,
                        std::size_t{traits.result_count == 0 ? 0U : own.type});
        }
    }

    /// For a label that is only ever a branch's target.
    static constexpr void label_target(Workspace& /*work*/, node /*at*/, state& own) {
        own.folding = {tables::shape_of(label_leaf, own.type), 0};
        for (auto& slot : own.slots) slot = state::no_choice;
    }

    /// For an argument, a reserved register, an undefined value or a phi.
    static constexpr void label_predefined(Workspace& work, node at, state& own, auto operation,
                                           auto type) {
        const std::uint8_t goal_number = tables::goal_of_given(operation, type);
        if ((operation == phi_leaf && !is_sound_phi(work, at, own)) ||
            (operation == machine_register_leaf &&
             !is_register_of(goal_number, work.ir.constant(at))))
            work.fail(select_error::malformed_ir, at);
        label_given(work, at, own, goal_number, type);
    }

    /// For a node with one result. `offered` has the slots that the operation's rules can give.
    static constexpr void label_value(Workspace& work, node at, state& own, auto operation,
                                      auto type, [[maybe_unused]] auto offered) {
        const operation_traits& traits = tables::operations[operation];
        match<Workspace> rules(work, at, own);
        Form::template try_rules<tables>(rules, operation, type);
        state_byte effect = own.effect;
        for (std::size_t i = 0; i < traits.operand_count; ++i) {
            const state_byte folded = work.operand_state(at, i).effect;
            effect = folded > effect ? folded : effect;
        }
        own.effect = effect;
        if constexpr (std::is_integral_v<decltype(type)>) {
            finish_value(work, at, own, rules.found, traits, type);
        } else {
            // A copy, so that the match itself can stay in registers.
            finish_value_out_of_line(work, at, own, node_choices(rules.found), traits, type,
                                     offered);
        }
    }

    /// For a node with no result or several: one rule covers it as a whole.
    static constexpr void label_whole(Workspace& work, node at, state& own, auto operation,
                                      auto type) {
        match<Workspace> rules(work, at, own);
        Form::template try_rules<tables>(rules, operation, type);
        static_assert(rule_of(unmatched) == no_rule);
        own.rule = rule_of(rules.found.best[0]);
        if (own.type != 0) label_results(work, at, own);
    }

    /// Makes a node's demanded registers derive from one of them, so that it is computed once.
    static constexpr bool derive_from_one(Workspace& work, node at, state& own,
                                          std::size_t source) {
        const std::uint32_t others = tables::types[own.type].register_slots & ~(1U << source);
        node_choices found;
        found.best[source] = make_choice(0, given_rule);
        apply_chains(work, at, own, found, std::size_t{own.type}, others);
        for (std::size_t slot = 0; slot < tables::slot_count; ++slot)
            if (has_slot(own.demanded, slot) && found.best[slot] == unmatched) return false;
        for (std::size_t slot = 0; slot < tables::slot_count; ++slot)
            if (has_slot(others, slot)) own.slots[slot] = stored<state>(found.best[slot]);
        return true;
    }

private:
    /// Applies chain rules until nothing gets cheaper. Only the `open` slots may change.
    static constexpr void apply_chains(const Workspace& work, node at, state& own,
                                       node_choices& found, auto type, std::uint32_t open = ~0U) {
        // The first round stands apart, since the fast form knows which slots it can skip.
        std::uint32_t fresh = run_round(work, at, own, found, type, ~0U, open);
        while (fresh != 0) fresh = run_round(work, at, own, found, type, fresh, open);
    }

    static constexpr std::uint32_t run_round(const Workspace& work, node at, state& own,
                                             node_choices& found, auto type, std::uint32_t fresh,
                                             std::uint32_t open) {
        chain_round<Workspace> round{work, at, own, found, fresh, open};
        Form::template try_chains<tables>(round, type);
        return round.improved;
    }

    static constexpr void store(state& own, const node_choices& found, std::ptrdiff_t base,
                                const type_traits& type) {
        for (std::size_t slot = 0; slot < tables::slot_count; ++slot) {
            if (has_slot(type.register_slots | type.form_slots, slot)) {
                own.slots[slot] = stored<state>(found.best[slot], base);
            } else {
                const bool follows_form = slot != 0 && has_slot(type.own_form_slots, slot);
                own.slots[slot] = follows_form ? own.slots[slot - 1] : state::no_choice;
            }
        }
    }

    /// Closes a value's choices under the chain rules, stores them, and tells its users what they
    /// may fold.
    static constexpr void finish_value(Workspace& work, node at, state& own, node_choices& found,
                                       const operation_traits& traits, auto type_number) {
        const type_traits& type = tables::types[type_number];
        apply_chains(work, at, own, found, type_number);
        choice cheapest = unmatched;
        for (std::size_t slot = 0; slot < tables::slot_count; ++slot)
            if (has_slot(type.register_slots, slot) && found.best[slot] < cheapest)
                cheapest = found.best[slot];
        const std::ptrdiff_t base = cheapest == unmatched ? 0 : cost_of(cheapest);
        store(own, found, base, type);

        const bool is_opaque = own.effect == no_effect ? own.uses.crossing >= traits.fold_limit
                                                       : is_hidden_by_effect(own, traits);
        const std::ptrdiff_t unsaved = own.uses.count > 1 && !is_opaque && cheapest != unmatched
                                           ? cost_not_saved(own, work.costs[rule_of(cheapest)])
                                           : 0;
        own.folding = {
            is_opaque ? no_shape : tables::shape_of(own.operation, type_number),
            static_cast<typename state::cost_type>(clamp_cost(base - unsaved, state::cost_limit))};
        if (type.form_slots != 0 && traits.yields_forms && (is_opaque || unsaved != 0))
            relabel_forms_for_users(work, at, own, unsaved, type_number);
    }

    /// One copy serves every operation whose type and slots are known to be the same.
    [[gnu::noinline, gnu::flatten]] static constexpr void
    finish_value_out_of_line(Workspace& work, node at, state& own, const node_choices& matched,
                             const operation_traits& traits, auto type, auto offered) {
        node_choices found;
        for (std::size_t slot = 0; slot < tables::slot_count; ++slot)
            if (has_slot(offered, slot)) found.best[slot] = matched.best[slot];
        finish_value(work, at, own, found, traits, type);
    }

    /// Returns whether the node is opaque. A volatile one keeps its effect, for the rules that may
    /// fold it all the same.
    static constexpr bool is_hidden_by_effect(state& own, const operation_traits& traits) {
        own.set(has_effect);
        if (own.uses.count <= 1 && own.effect + own.uses.crossing < traits.fold_limit)
            return own.has(is_volatile);
        own.effect = no_effect;
        return true;
    }

    /// A shared node disappears only if every user folds it, so each is credited with its share.
    /// If a phi needs it anyway, folding it must be strictly cheaper than using its register.
    static constexpr std::ptrdiff_t cost_not_saved(const state& own, std::ptrdiff_t cost) {
        if (own.demanded != 0) return own.operation <= label_leaf ? cost : cost + 1;
        return cost - (cost + own.uses.count - 1) / own.uses.count;
    }

    /// The node's own register may come through a form that folds it, as with x86's LEA. Its
    /// users may not have that form, or only at a price.
    [[gnu::noinline]] static constexpr void relabel_forms_for_users(const Workspace& work, node at,
                                                                    state& own,
                                                                    std::ptrdiff_t surcharge,
                                                                    auto type_number) {
        const type_traits& type = tables::types[type_number];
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
        apply_chains(work, at, own, found, type_number, type.form_slots);
        for (std::size_t slot = 0; slot < tables::slot_count; ++slot)
            if (has_slot(type.form_slots, slot)) own.slots[slot] = stored<state>(found.best[slot]);
    }

    /// For a value that arrives in a register of a known goal.
    static constexpr void label_given(Workspace& work, node at, state& own,
                                      std::uint8_t goal_number, auto type) {
        node_choices found;
        if (goal_number != absent)
            found.best[tables::goals[goal_number].slot] = make_choice(0, given_rule);
        apply_chains(work, at, own, found, type);
        store(own, found, 0, tables::types[type]);
        own.folding = {no_shape, 0};
        own.effect = no_effect;
    }

    [[gnu::noinline]] static constexpr void label_results(Workspace& work, node at, state& own) {
        for (std::size_t i = 0; i < work.result_count(at); ++i) {
            state& result = work.state_of(at, i);
            label_given(work, at, result,
                        tables::goal_of_result(own.operation, own.rule, i, result.type),
                        std::size_t{result.type});
        }
    }

    /// A phi's operands may come later in the order, so use analysis could not check them.
    static constexpr bool is_sound_phi(const Workspace& work, node phi, const state& own) {
        for (std::size_t i = 0; i < work.ir.operand_count(phi); i += 2)
            if (work.operand_state(phi, i).operation != label_leaf ||
                work.operand_state(phi, i + 1).type != own.type)
                return false;
        return true;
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
