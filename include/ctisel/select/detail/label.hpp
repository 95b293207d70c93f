// The second pass, operands first: decides what may be folded, and finds each node's choices.
//
// Folding is safe because of one rule. A node that has an effect, or into which one may be folded,
// is hidden from its users unless it has a single use with no conflicting effect on the way. Every
// effect thus lies on one unshared path to a node that is emitted once, in its own place.
//
// An `operation` or `type` whose C++ type is deduced is a number, or else a constant that the fast
// form knows.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/select/detail/match.hpp>
#include <type_traits>

namespace ctisel::detail {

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
            own.folding = {tables::shape_of(label_leaf, own.type), 0};
            for (std::int32_t& slot : own.slots) slot = no_choice;
        } else if (traits.is_given) {
            if (operation == phi_leaf) check_phi(work, at, own);
            label_given(work, at, own, tables::goal_of_given(operation, own.type));
        } else if (traits.is_one_value) {
            label_value(work, at, own, operation, std::size_t{own.type});
        } else {
            label_whole(work, at, own, operation,
                        std::size_t{traits.result_count == 0 ? 0U : own.type});
        }
    }

    static constexpr void label_value(Workspace& work, node at, state& own, auto operation,
                                      auto type) {
        const operation_traits& traits = tables::operations[operation];
        match<Workspace> rules(work, at, own);
        Form::template try_rules<tables>(rules, operation, type);
        small effect = own.effect;
        for (std::size_t i = 0; i < traits.operand_count; ++i) {
            const small absorbed = work.operand_state(at, i).effect;
            effect = absorbed > effect ? absorbed : effect;
        }
        own.effect = effect;
        if constexpr (std::is_integral_v<decltype(type)>) {
            settle(work, at, own, rules.found, traits, type);
        } else {
            settle_apart(work, at, own, rules.found, traits, type);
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
    static constexpr bool derive_from_one(Workspace& work, node at, state& own, std::size_t home) {
        const std::uint32_t others = tables::types[own.type].register_slots & ~(1U << home);
        node_choices found;
        found.best[home] = make_choice(0, given_rule);
        apply_chains(work, at, own, found, std::size_t{own.type}, others);
        for (std::size_t slot = 0; slot < tables::slot_count; ++slot)
            if (has_slot(own.demanded, slot) && found.best[slot] == unmatched) return false;
        for (std::size_t slot = 0; slot < tables::slot_count; ++slot)
            if (has_slot(others, slot)) own.slots[slot] = stored(found.best[slot]);
        return true;
    }

private:
    /// Until nothing gets cheaper. Only the `open` slots may change.
    static constexpr void apply_chains(const Workspace& work, node at, state& own,
                                       node_choices& found, auto type, std::uint32_t open = ~0U) {
        for (std::uint32_t fresh = ~0U; (fresh & tables::types[type].chain_sources) != 0;) {
            chain_round<Workspace> round{work, at, own, found, fresh, open};
            Form::template try_chains<tables>(round, type);
            fresh = round.improved;
        }
    }

    static constexpr void store(state& own, const node_choices& found, std::int32_t base,
                                const type_traits& type) {
        for (std::size_t slot = 0; slot < tables::slot_count; ++slot) {
            if (has_slot(type.register_slots | type.form_slots, slot)) {
                own.slots[slot] = stored(found.best[slot], base);
            } else {
                const bool follows_form = slot != 0 && has_slot(type.form_slots, slot - 1);
                own.slots[slot] = follows_form ? own.slots[slot - 1] : no_choice;
            }
        }
    }

    /// All that follows the matching of a node with one result.
    static constexpr void settle(Workspace& work, node at, state& own, node_choices& found,
                                 const operation_traits& traits, auto type_number) {
        const type_traits& type = tables::types[type_number];
        apply_chains(work, at, own, found, type_number);
        choice cheapest = unmatched;
        for (std::size_t slot = 0; slot < tables::slot_count; ++slot)
            if (has_slot(type.register_slots, slot) && found.best[slot] < cheapest)
                cheapest = found.best[slot];
        const std::int32_t base = cheapest == unmatched ? 0 : cost_of(cheapest);
        store(own, found, base, type);

        // A node with an effect must not be repeated, so to share it is as bad as any barrier.
        const usage uses = own.uses;
        const unsigned least = uses.count > 1 ? barrier_effect : no_effect;
        const bool is_hidden =
            own.effect + (uses.crossing > least ? uses.crossing : least) >= traits.fold_limit;
        own.set(own.effect != no_effect ? has_effect : 0);
        own.effect = is_hidden ? small{no_effect} : own.effect;
        const bool is_opaque = is_hidden || own.has(is_volatile);

        const std::int32_t unsaved = uses.count > 1 && !is_opaque && cheapest != unmatched
                                         ? kept_by_sharing(own, work.costs[rule_of(cheapest)])
                                         : 0;
        own.folding = {is_opaque ? no_shape : tables::shape_of(own.operation, type_number),
                       static_cast<std::int16_t>(limited(base - unsaved))};
        if (type.form_slots != 0 && traits.yields_forms && (is_opaque || unsaved != 0))
            relabel_forms_for_users(work, at, own, unsaved, type_number);
    }

    /// One copy serves every operation of a known type.
    [[gnu::noinline, gnu::flatten]] static constexpr void
    settle_apart(Workspace& work, node at, state& own, node_choices found,
                 const operation_traits& traits, auto type) {
        settle(work, at, own, found, traits, type);
    }

    /// A shared node goes only if every user absorbs it, so each is credited with just its share.
    /// If a phi needs it anyway, absorbing it must be strictly cheaper than using its register.
    static constexpr std::int32_t kept_by_sharing(const state& own, std::int32_t cost) {
        if (own.demanded != 0) return own.operation <= label_leaf ? cost : cost + 1;
        return cost - (cost + own.uses.count - 1) / own.uses.count;
    }

    /// The node's own register may come through a form that absorbs it, as with x86's LEA. Its
    /// users may not have that form, or only at a price.
    static constexpr void relabel_forms_for_users(const Workspace& work, node at, state& own,
                                                  std::int32_t surcharge, auto type_number) {
        const type_traits& type = tables::types[type_number];
        node_choices found;
        for (std::size_t slot = 0; slot < tables::slot_count; ++slot) {
            const std::int32_t before = own.slots[slot];
            if (before == no_choice) continue;
            if (has_slot(type.register_slots, slot)) {
                found.best[slot] = before;
            } else if (has_slot(type.form_slots, slot) && own.folding.shape != no_shape &&
                       rule_of(before) < tables::first_chain) {
                found.best[slot] = before + make_choice(surcharge, 0);
            }
        }
        apply_chains(work, at, own, found, type_number, type.form_slots);
        for (std::size_t slot = 0; slot < tables::slot_count; ++slot)
            if (has_slot(type.form_slots, slot)) own.slots[slot] = stored(found.best[slot]);
    }

    /// For a value that arrives in a register of a known goal.
    static constexpr void label_given(Workspace& work, node at, state& own,
                                      std::uint8_t goal_number) {
        node_choices found;
        if (goal_number != absent)
            found.best[tables::goals[goal_number].slot] = make_choice(0, given_rule);
        apply_chains(work, at, own, found, std::size_t{own.type});
        store(own, found, 0, tables::types[own.type]);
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

    /// A phi's operands may come later in the order, so the survey could not finish with them.
    static constexpr void check_phi(Workspace& work, node phi, const state& own) {
        for (std::size_t i = 0; i < work.ir.operand_count(phi); i += 2) {
            const state& from = work.operand_state(phi, i);
            if (from.operation != label_leaf || work.operand_state(phi, i + 1).type != own.type)
                work.fail(select_error::malformed_ir, phi);
        }
    }
};

/// The slot of the register that a node's chain rule starts from, perhaps by way of forms; else
/// `not_found`.
template <class Tables, class State>
constexpr std::size_t converted_from(const State& own, rule_id rule) {
    while (rule >= Tables::first_chain && rule < given_rule) {
        const std::size_t from = Tables::chain_of(rule).from;
        if (has_slot(Tables::types[own.type].register_slots, from)) return from;
        rule = own.form_rule(from, true);
    }
    return not_found;
}

} // namespace ctisel::detail
