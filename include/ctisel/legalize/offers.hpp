// What a target's own rules offer the plan: the operations that they select, and at what cost.
//
// As in the proof of coverage, any operand may be in its type's default class and any result may be
// needed there, and a pattern of several operations never counts.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/check/conflicts/rule_index.hpp>
#include <ctisel/check/coverage/signatures.hpp>
#include <ctisel/legalize/lower_expansion.hpp>

namespace ctisel::inline v1::detail::legalizing {

constexpr bool has_sound_rules(const target_model& target) {
    for (const rule_model* rule : target.members.rules)
        if (rule->problem.tag != tag::none) return false;
    return !target.members.problem && !target.catalog.problem && !target.registers.problem &&
           !target.features.problem && !target.goals.problem;
}

constexpr target_members without_restriction(target_members members) {
    members.restriction = {};
    return members;
}

struct offer {
    plan_key key;
    detail::cost cost;
    feature_condition condition; ///< It leaves out the features that the target fixes.
};

struct target_offers {
    type_layout layout;
    type_set held;
    table_indices indices;
    bounded_list<offer, max_rules> offers;
};

/// The cheapest chains of rules between a type's default class and each of its goals, by slot.
struct chain_costs {
    static constexpr std::int64_t no_chain = INT32_MAX;

    detail::cost from_default[max_slots];
    detail::cost to_default[max_slots];
};

constexpr chain_costs cost_chains(const target_model& target, const chain_links& chains,
                                  std::size_t type) {
    chain_costs costs{};
    const std::uint8_t default_goal = target.goals.types[type].for_phis;
    for (std::size_t slot = 0; slot < target.goals.slot_count; ++slot)
        if (default_goal == absent || slot != target.goals.goals[default_goal].slot)
            costs.from_default[slot] =
                costs.to_default[slot] = {chain_costs::no_chain, chain_costs::no_chain};
    for (bool changed = true; changed;) {
        changed = false;
        const auto relax = [&](std::int64_t& known, std::int64_t other) {
            changed |= other < known;
            if (other < known) known = other;
        };
        for (std::size_t i = chains.of_type[type].first; i < chains.of_type[type].end; ++i) {
            const chain_link& link = chains.links.items[i];
            if (!target.features.open_part(link.condition).always_holds() ||
                (link.order != not_found && target.members.rules[link.order]->has_hooks))
                continue;
            for (const auto measure : {&cost::bytes, &cost::cycles}) {
                relax(costs.from_default[link.to].*measure,
                      costs.from_default[link.from].*measure + link.cost.*measure);
                relax(costs.to_default[link.from].*measure,
                      costs.to_default[link.to].*measure + link.cost.*measure);
            }
        }
    }
    return costs;
}

/// The type of the first address that a rule loads from, stores to or calls.
constexpr type_id find_pointer(const target_members& members) {
    for (const rule_model* rule : members.rules) {
        const term& root = *rule->nodes.items[0].source;
        if (root.kind == word::operation &&
            (root.operation->id == operation_id::call ||
             row_of(root.operation->id).kind == operation_kind::memory))
            return rule->nodes.items[1].type->id;
    }
    return type_id::none;
}

class offer_finder {
public:
    constexpr offer_finder(const target_model& target, const chain_links& chains,
                           target_offers& found)
        : target_(target), found_(found) {
        for (std::size_t type = 0; type < standard_type_count; ++type)
            chains_[type] = cost_chains(target, chains, type);
        found.held = types_in_registers(target);
        found.layout = lay_out_types(found.held, find_pointer(target.members));
    }

    constexpr void consider(const rule_model& rule) {
        const term& root = *rule.nodes.items[0].source;
        if (root.kind != word::operation || rule.nodes.size != 1U + root.operation->operand_count ||
            rule.has_hooks || rule.repeats_a_name || rule.conditions.size != 0 ||
            (rule.syntax->summary & has_own_types) != 0 || !can_apply(target_, rule))
            return;
        const action what = action_of(root.operation->id);
        if (what == action{} || (root.operation->is_variadic() && !emits_variadic(rule))) return;
        for (const pattern_node& node : rule.nodes)
            if (!found_.layout.is_held(node.type->id)) return;
        price_ = rule.cost;
        second_ = second_operand::any;
        for (std::size_t i = 1; i < rule.nodes.size; ++i)
            if (!takes_every_value(what, rule, rule.nodes.items[i])) return;
        for (const rule_result& result : rule.results)
            pay(*result.value_class, *result.type, &chain_costs::to_default);
        if (price_.cycles >= chain_costs::no_chain) return;
        if (what == action_of(operation_id::jump_table))
            found_.indices.types |= static_cast<std::uint16_t>(only_type(rule.nodes[1].type->id));
        found_.offers.push(
            {key_for(what, rule), price_, target_.features.open_part(condition_of(target_, rule))});
    }

private:
    constexpr void pay(const class_model& value_class, const type_model& type,
                       cost (chain_costs::*direction)[max_slots]) {
        const cost& chain = (chains_[static_cast<std::size_t>(type.id)].*
                             direction)[slot_of(target_, value_class, type)];
        price_.bytes += chain.bytes;
        price_.cycles += chain.cycles;
    }

    constexpr bool takes_every_value(action what, const rule_model& rule,
                                     const pattern_node& leaf) {
        const term& source = *leaf.source;
        const bool is_address = is_among(operation_sets::accessing, what) && leaf.position == 0;
        if (is_address && leaf.type->id != found_.layout.pointer) return false;
        if (source.kind == word::in)
            return pay(*source.operand->value_class, *leaf.type, &chain_costs::from_default), true;
        if (source.kind == word::label) return true;
        // The plan itself calls only routines, by their symbols.
        if (source.kind == word::symbol) return what == action_of(operation_id::call);
        if (leaf.position != 1 || rule.nodes.size != 3 || is_conversion(what) ||
            is_among(operation_sets::accessing, what))
            return false;
        second_ = source.kind == word::lit ? second_operand::one : second_operand::constant;
        if (source.kind == word::lit) return source.value == 1;
        return source.kind == word::imm &&
               takes_every_constant(what, *source.operand, leaf.type->bits);
    }

    /// The pass leaves no plain shift by zero, and none outside its domain needs a rule.
    static constexpr bool takes_every_constant(action what, const guard_set& guards,
                                               unsigned bits) {
        const bool is_count = is_among(operation_sets::plain_shifts, what);
        const std::int64_t highest = is_count ? bits - 1 : signed_of(low_mask(bits - 1));
        return guards.multiple == 1 && guards.is_plain() && guards.highest >= highest &&
               guards.lowest <= (is_count ? 1 : -highest - 1);
    }

    constexpr plan_key key_for(action what, const rule_model& rule) const {
        const auto type_at = [&](std::size_t node) {
            return node < rule.nodes.size ? rule.nodes.items[node].type->id : type_id::none;
        };
        if (is_conversion(what)) return key_of(what, type_at(0), type_at(1));
        if (!is_among(operation_sets::expandable, what)) return key_of(what, type_id::none);
        return key_of(what, own_type_among(what, type_at(0), type_at(1), type_at(2)), second_);
    }

    const target_model& target_;
    target_offers& found_;
    chain_costs chains_[standard_type_count]{};
    cost price_{};
    second_operand second_{};
};

constexpr target_offers find_offers(const target_model& target, const chain_links& chains) {
    target_offers found{};
    offer_finder finder(target, chains, found);
    for (const rule_model* rule : target.members.rules) finder.consider(*rule);
    return found;
}

/// Visits every subset of some features.
constexpr void for_each_subset(feature_set features, const auto& visit) {
    for (feature_set subset = features;;) {
        visit(subset);
        if (subset.empty()) return;
        // This counts down, with a borrow from the second word.
        subset = features & feature_set{subset.bits - 1, subset.more_bits - (subset.bits == 0)};
    }
}

/// The features that decide whether some operation can be selected at all. Each set of them has a
/// plan of its own. Any other feature changes only costs, and the plan counts on the lowest.
constexpr feature_set deciding_features(const target_offers& found, const feature_model& features) {
    bool is_settled[key_count]{};
    bounded_list<const offer*, max_rules> conditional{};
    for (const offer& each : found.offers) {
        if (!each.condition.always_holds()) {
            conditional.push(&each);
        } else {
            is_settled[each.key] = true;
        }
    }
    feature_set deciding;
    for (const offer* first : conditional) {
        const plan_key key = first->key;
        const auto general =
            static_cast<plan_key>(key - static_cast<unsigned>(typed_action(key).second));
        if (is_settled[key] || is_settled[general]) continue;
        bounded_list<feature_condition, max_features> rivals{};
        feature_set involved;
        for (const offer* each : conditional) {
            if (each->key != key && each->key != general) continue;
            rivals.push(each->condition);
            involved |= each->condition.needs | each->condition.lacks;
        }
        for_each_subset(involved, [&](feature_set present) {
            bool is_offered = !features.is_possible({present, involved - present});
            for (const feature_condition& each : rivals) is_offered |= each.holds(present);
            if (!is_offered) deciding |= involved;
        });
        is_settled[key] = key != general || !deciding.includes(involved);
    }
    return deciding;
}

} // namespace ctisel::inline v1::detail::legalizing
