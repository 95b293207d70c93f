// The second pass, operands first: decides what may be folded, and finds each node's choices.
//
// Folding is safe because of one rule. A node that has an effect, or into which one may be folded,
// is opaque unless it has a single use with no conflicting hazard on the way. Every effect thus
// lies on one unshared path to a node that is emitted once, in its own place.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <ctisel/select/detail/match.hpp>

namespace ctisel::detail {

/// Visits the number of each bit that is set.
template <class Visit>
constexpr void for_each_slot(std::uint32_t slots, Visit visit) {
    for (; slots != 0; slots &= slots - 1) visit(static_cast<std::size_t>(std::countr_zero(slots)));
}

template <class Workspace, class Form>
class labeller {
    using tables = typename Workspace::tables;
    using node = typename Workspace::node;
    using state = typename Workspace::state;
    static constexpr choice unmatched = match<Workspace, Form>::unmatched;

public:
    constexpr explicit labeller(Workspace& work) : work_(work), match_(work) {}

    constexpr void run() {
        work_.for_each_node([this](node next, std::size_t /*place*/) {
            state& own = work_.state_of(next);
            const root_traits& traits = tables::roots[own.operation];
            if (own.operation == label_leaf &&
                traits.first_tree == tables::roots[label_leaf + 1].first_tree) {
                for (std::int32_t& slot : own.slots) slot = no_choice;
            } else if (traits.is_given) {
                const type_traits& type = tables::types[own.type];
                label_given(next, own,
                            own.operation == argument_leaf ? type.for_calls : type.for_phis);
            } else if (traits.is_one_value) {
                label_value(next, own, traits);
            } else {
                label_whole(next, own, traits);
            }
            return true;
        });
    }

    /// Makes a node's demanded registers derive from one of them, so that it is computed once.
    constexpr bool derive_from_one(node at, state& own, std::size_t home) {
        const std::uint32_t registers = tables::types[own.type].register_slots;
        match_.start(at, own, own.type);
        match_.seed(home, make_choice(0, given_rule));
        match_.try_chains(registers & ~(1U << home));
        bool reaches_all = true;
        for_each_slot(own.demanded,
                      [&](std::size_t slot) { reaches_all &= match_.best[slot] != unmatched; });
        if (!reaches_all) return false;
        for_each_slot(registers & ~(1U << home),
                      [&](std::size_t slot) { own.slots[slot] = stored(match_.best[slot], 0); });
        return true;
    }

private:
    static constexpr std::int32_t limited(std::int32_t cost) {
        return cost > max_relative_cost ? max_relative_cost
                                        : (cost < -max_relative_cost ? -max_relative_cost : cost);
    }
    static constexpr std::int32_t stored(choice found, std::int32_t base) {
        if (found == unmatched) return no_choice;
        return static_cast<std::int32_t>(
            make_choice(limited(cost_of(found) - base), rule_of(found)));
    }

    /// For a value that arrives in a register of a known goal.
    constexpr void label_given(node at, state& own, std::uint8_t goal_number) {
        own.set(opaque);
        match_.start(at, own, own.type);
        if (goal_number != absent) {
            own.given_slot = tables::goals[goal_number].slot;
            match_.seed(own.given_slot, make_choice(0, given_rule));
        }
        match_.try_chains();
        for (std::size_t slot = 0; slot < tables::slot_count; ++slot)
            own.slots[slot] = stored(match_.best[slot], 0);
    }

    /// For a node with no result or several: one rule covers it as a whole.
    constexpr void label_whole(node at, state& own, const root_traits& traits) {
        match_.start(at, own, traits.result_count == 0 ? 0 : own.type);
        match_.try_rules();
        own.rule = match_.best[0] == unmatched ? no_rule : rule_of(match_.best[0]);
        if (own.type == 0) return;

        std::uint8_t goals[max_results]{absent, absent, absent, absent};
        if (own.rule != no_rule) {
            byte_reader record = tables::record_of(own.rule);
            read_header(record);
            for (std::size_t i = 0, count = record.byte(); i < count; ++i) {
                goals[i] = record.byte();
                record.number();
                if (tables::goals[goals[i]].kind == goal_kind::register_pair) record.number();
            }
        }
        for (std::size_t i = 0; i < work_.result_count(at); ++i) {
            state& result = work_.state_of(at, i);
            label_given(at, result,
                        i < traits.result_count ? goals[i] : tables::types[result.type].for_calls);
        }
    }

    constexpr void label_value(node at, state& own, const root_traits& traits) {
        judge_folding(at, own, traits);
        const type_traits& type = tables::types[own.type];
        match_.start(at, own, own.type);
        match_.try_rules();
        match_.try_chains();

        choice cheapest = unmatched;
        for (std::size_t slot = 0; slot < tables::slot_count; ++slot)
            if (((type.register_slots >> slot) & 1U) != 0 && match_.best[slot] < cheapest)
                cheapest = match_.best[slot];
        const std::int32_t base = cheapest == unmatched ? 0 : cost_of(cheapest);
        for (std::size_t slot = 0; slot < tables::slot_count; ++slot)
            own.slots[slot] = stored(match_.best[slot], base);

        const std::int32_t unsaved = own.uses > 1 && cheapest != unmatched && !own.has(opaque)
                                         ? kept_by_sharing(own, rule_of(cheapest))
                                         : 0;
        own.saving = static_cast<std::int16_t>(limited(base - unsaved));
        if (traits.yields_forms && (own.has(opaque) || unsaved != 0))
            relabel_forms_for_users(at, own, unsaved);
    }

    constexpr void judge_folding(node at, state& own, const root_traits& traits) {
        for (std::size_t i = 0; i < traits.operand_count; ++i) {
            const state& used = work_.operand_state(at, i);
            if (!used.has(opaque) || used.has(only_volatile))
                own.conflicts = (own.conflicts | used.conflicts) & 0xfU;
        }
        // Folding across blocks would lengthen the operands' lives; a leaf has no operands.
        const bool is_far = (own.crossed & block_hazard) != 0 && own.operation > label_leaf;
        const bool is_pinned =
            own.conflicts != 0 && (own.uses > 1 || (own.crossed & own.conflicts) != 0);
        if (!traits.is_foldable || is_far || is_pinned) {
            own.set(opaque);
        } else if (own.has(is_volatile)) {
            own.set(opaque | only_volatile);
        }
    }

    /// A shared node goes only if every user absorbs it, so each is credited with just its share.
    /// If a phi needs it anyway, absorbing it must be strictly cheaper than using its register.
    constexpr std::int32_t kept_by_sharing(const state& own, rule_id rule) const {
        const std::int32_t cost = work_.cost_of_rule(rule, tables::header_of(rule));
        if (own.demanded != 0) return own.operation <= label_leaf ? cost : cost + 1;
        return cost - (cost + own.uses - 1) / own.uses;
    }

    /// The node's own register may come through a form that absorbs it, as with x86's LEA. Its
    /// users may not have that form, or only at a price, so the next slot keeps it for the node.
    constexpr void relabel_forms_for_users(node at, state& own, std::int32_t surcharge) {
        const type_traits& type = tables::types[own.type];
        own.set(has_own_forms);
        match_.start(at, own, own.type);
        for_each_slot(type.register_slots, [&](std::size_t slot) {
            if (own.slots[slot] != no_choice) match_.seed(slot, own.slots[slot]);
        });
        for_each_slot(type.form_slots, [&](std::size_t slot) {
            const std::int32_t found = own.slots[slot];
            own.slots[(slot + 1) % tables::slot_count] = found;
            if (!own.has(opaque) && found != no_choice && rule_of(found) < tables::first_chain)
                match_.seed(slot, found + make_choice(surcharge, 0));
        });
        match_.try_chains(type.form_slots);
        for_each_slot(type.form_slots,
                      [&](std::size_t slot) { own.slots[slot] = stored(match_.best[slot], 0); });
    }

    Workspace& work_;
    match<Workspace, Form> match_;
};

/// The rule that makes a form of a node, for the node itself or for a user.
template <class State>
constexpr rule_id form_rule(const State& of, std::size_t slot, bool for_itself) {
    return rule_of(of.slots[(for_itself && of.has(has_own_forms) ? slot + 1 : slot) %
                            std::extent_v<decltype(of.slots)>]);
}

/// The slot of the register that a node's chain rule starts from, perhaps by way of forms; else
/// `not_found`.
template <class Tables, class State>
constexpr std::size_t converted_from(const State& own, rule_id rule) {
    while (rule >= Tables::first_chain && rule < given_rule) {
        const goal& from = Tables::goals[Tables::header_of(rule).leaves[1]];
        if (from.kind != goal_kind::form) return from.slot;
        rule = form_rule(own, from.slot, true);
    }
    return not_found;
}

} // namespace ctisel::detail
