// Finds the coverage gaps that come from having more rules, not fewer. The selector commits to one
// rule for a node that has several results or an effect, before it knows every class that the users
// need. If that rule leaves the value in a class with no way to a needed one, selection fails.
//
// So each such result must convert to its default class. And of any two classes that an effect's
// rules give and its users need, one must convert to the other.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/check/coverage/query.hpp>

namespace ctisel::inline v1::detail {

class dead_end_check {
public:
    constexpr dead_end_check(const rule_index& index, gap_list& gaps)
        : index_(index), target_(index.target), gaps_(gaps) {}

    constexpr void run() {
        for_each_legal_list(target_.members, [this](const term&, list<const term*> operations) {
            for (std::size_t i = 0; i < operations.size; ++i) {
                const operation_model& operation = *operations.items[i]->operation;
                const std::size_t number = target_.catalog.number_of(operation.id);
                if (number == not_found) continue; // A restriction has dropped it.
                is_legal_[number] = true;
                has_several_results_ |= operation.result_count >
                                        ((operation.properties & gives_any_results) != 0 ? 0 : 1);
            }
        });
        if (has_several_results_)
            for (const rule_model* rule : target_.members.rules)
                if (rule->results.size != 0 && !gives_one_value(*rule) && is_usable(*rule))
                    check_results(*rule);
        for (std::size_t type = 1; type < target_.catalog.types.size; ++type) check_shared(type);
    }

private:
    static constexpr std::uint16_t effects = loads | stores | side_effects | traps;

    constexpr bool is_usable(const rule_model& rule) const {
        const term& root = *rule.nodes.items[0].source;
        return root.kind == word::operation &&
               is_legal_[target_.catalog.number_of(root.operation->id)] && can_apply(target_, rule);
    }

    /// Only one rule covers a node with several results, so each result must be able to leave its
    /// class.
    constexpr void check_results(const rule_model& rule) {
        for (const rule_result& result : rule.results) {
            const std::uint8_t default_goal =
                target_.goals.types[target_.catalog.number_of(*result.type)].for_phis;
            const std::uint8_t given = target_.goal_of(*result.value_class, *result.type);
            if (given == default_goal) continue;
            std::size_t work = 0;
            coverage_query transfer(index_, work);
            transfer.ask_about(given, default_goal);
            if (!transfer.finds_gap(condition_of(target_.catalog, *rule.syntax))) continue;
            coverage_gap found = transfer.gap();
            found.dag << "phi(" << rule.nodes[0].source->name << ":" << result.type->name << " in "
                      << result.value_class->name << ")";
            gaps_.push(found);
        }
    }

    /// A node with an effect runs only once, so it cannot be computed anew for a second class.
    constexpr void check_shared(std::size_t type) {
        const type_goals& own = target_.goals.types[type];
        if ((own.register_slots & (own.register_slots - 1)) == 0) return;
        const list<chain_link> links = index_.links_of(*target_.catalog.types[type]);
        std::uint32_t related[max_slots]{};
        if (relate_registers(related, links, own.register_slots)) return;

        std::uint32_t given[max_operations]{};
        std::uint32_t wanted = 1U << target_.goals.goals[own.for_phis].slot |
                               1U << target_.goals.goals[own.for_calls].slot;
        bool folds_effects = false;
        const type_id id = target_.catalog.types[type]->id;
        for (const rule_model* rule : target_.members.rules) {
            wanted |= slots_of_leaves(*rule, id);
            folds_effects |= (rule->source_effects & effects) != 0 && absorbs_effect(*rule);
            if (rule->nodes.items[0].type->id == id && gives_one_value(*rule) && is_usable(*rule))
                given[target_.catalog.number_of(rule->nodes.items[0].source->operation->id)] |=
                    registers_from(*rule, links);
        }
        for (std::size_t number = 0; number < target_.catalog.operations.size; ++number) {
            const std::uint32_t slots = given[number] & wanted & own.register_slots;
            const operation_model& operation = *target_.catalog.operations.items[number];
            if ((slots & (slots - 1)) != 0 && ((operation.properties & effects) != 0 ||
                                               (folds_effects && operation.operand_count != 0)))
                report_unrelated(operation, type, slots, related);
        }
    }

    /// Notes, for each register goal, those that it converts to or from under every feature set.
    /// Returns whether every two of them are related in that way.
    constexpr bool relate_registers(std::uint32_t* related, list<chain_link> links,
                                    std::uint32_t registers) const {
        std::uint32_t leads_to[max_slots]{};
        for (bool changed = true; changed;) {
            changed = false;
            for (const chain_link& link : links) {
                if (((registers >> link.from) & (registers >> link.to) & 1U) == 0 ||
                    !always_applies(link))
                    continue;
                const std::uint32_t more = leads_to[link.to] | 1U << link.to;
                changed |= (more & ~leads_to[link.from]) != 0;
                leads_to[link.from] |= more;
            }
        }
        bool is_total = true;
        for (std::size_t a = 0; a < target_.goals.slot_count; ++a) {
            if (((registers >> a) & 1U) == 0) continue;
            related[a] = leads_to[a] | 1U << a;
            for (std::size_t b = 0; b < target_.goals.slot_count; ++b)
                related[a] |= ((leads_to[b] >> a) & 1U) << b;
            is_total &= related[a] == registers;
        }
        return is_total;
    }

    constexpr bool always_applies(const chain_link& link) const {
        return link.order == not_found ||
               (!target_.members.rules[link.order]->has_hooks &&
                target_.features.open_part(link.condition).always_holds());
    }

    constexpr std::uint32_t slots_of_leaves(const rule_model& rule, type_id type) const {
        std::uint32_t slots = 0;
        for (std::size_t i = 0; i < rule.captures.size; ++i) {
            const capture& leaf = rule.captures.items[i];
            const type_model& held = *rule.nodes.items[leaf.node].type;
            if (held.id == type && leaf.operand->kind == word::in)
                slots |= 1U << slot_of(target_, *leaf.operand->value_class, held);
        }
        return slots;
    }

    static constexpr bool absorbs_effect(const rule_model& rule) {
        if (produces_form(rule)) return true;
        for (std::size_t i = 1; i < rule.nodes.size; ++i) {
            const term& source = *rule.nodes[i].source;
            if (source.kind == word::operation && (source.operation->properties & effects) != 0)
                return true;
        }
        return false;
    }

    /// The register goals in which a rule may compute its node. A chain rule from a form counts,
    /// since it computes the node anew.
    constexpr std::uint32_t registers_from(const rule_model& rule, list<chain_link> links) const {
        const rule_result& result = rule.results.items[0];
        const std::uint8_t slot = slot_of(target_, *result.value_class, *result.type);
        std::uint32_t slots = 1U << slot;
        if (result.value_class->is_register_class) return slots;
        for (const chain_link& link : links)
            if (link.from == slot) slots |= 1U << link.to;
        return slots;
    }

    constexpr void report_unrelated(const operation_model& operation, std::size_t type,
                                    std::uint32_t slots, const std::uint32_t* related) {
        const goal_table& goals = target_.goals;
        const type_goals& own = goals.types[type];
        for (std::size_t a = own.first; a < own.first + own.count; ++a) {
            for (std::size_t b = a + 1; b < own.first + own.count; ++b) {
                const std::uint8_t slot = goals.goals[a].slot;
                if (((slots >> slot) & ((slots & ~related[slot]) >> goals.goals[b].slot) & 1U) == 0)
                    continue;
                coverage_gap found{};
                found.dag << operation.name << ":" << target_.catalog.types[type]->name;
                found.circumstances << "used in both " << goals.value_classes[a]->name << " and "
                                    << goals.value_classes[b]->name;
                gaps_.push(found);
                return;
            }
        }
    }

    const rule_index& index_;
    const target_model& target_;
    gap_list& gaps_;
    bool is_legal_[max_operations]{};
    bool has_several_results_ = false;
};

constexpr gap_list find_dead_ends(const rule_index& index) {
    gap_list gaps{};
    dead_end_check(index, gaps).run();
    return gaps;
}

} // namespace ctisel::inline v1::detail
