// Checks how goals derive from one another: no cycle of chain rules may be free, and every
// nonterminal that is used must have a source.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/check/conflicts/rule_index.hpp>
#include <ctisel/model/findings.hpp>

namespace ctisel::inline v1::detail {

/// Searches depth-first for a path from a free chain rule's result back to its operand, through
/// free rules that were declared earlier. So each cycle is found from its last rule.
struct free_cycle_search {
    const feature_model& features;
    list<chain_link> links;
    const chain_link& closing;
    std::int64_t cost::* objective;

    /// Returns the `order` of the rule that ends the path, or `not_found`.
    constexpr std::size_t run() const {
        if (closing.cost.*objective != 0 || !features.admits(closing.condition)) return not_found;
        if (closing.from == closing.to) return closing.order;
        return extend(1U << closing.to, closing.condition);
    }

    /// A link that needs no further feature is always taken. Any other is a choice, and is
    /// backtracked over.
    constexpr std::size_t extend(std::uint32_t reached, feature_condition assumed) const {
        for (const bool may_choose : {false, true}) {
            for (const chain_link& link : links) {
                if (link.order >= closing.order || link.cost.*objective != 0 ||
                    ((reached >> link.from) & ~(reached >> link.to) & 1U) == 0)
                    continue;
                const feature_condition both = assumed & link.condition;
                const bool is_choice = both.needs != assumed.needs || both.lacks != assumed.lacks;
                if (is_choice != may_choose || (is_choice && !features.admits(both))) continue;
                const std::size_t found =
                    link.to == closing.from ? link.order : extend(reached | 1U << link.to, both);
                if (found != not_found || !is_choice) return found;
            }
        }
        return not_found;
    }
};

/// Blames the last rule of each cycle that is free under either objective.
constexpr void check_free_cycles(reporter& out, const rule_index& index) {
    for (const type_model* type : out.target.catalog.types) {
        const list<chain_link> links = index.links_of(*type);
        for (const chain_link& link : links) {
            if (link.order == not_found) continue;
            std::size_t other =
                free_cycle_search{out.target.features, links, link, &cost::cycles}.run();
            if (other == not_found)
                other = free_cycle_search{out.target.features, links, link, &cost::bytes}.run();
            if (other == not_found) continue;
            const rule_model& rule = *out.target.members.rules[link.order];
            const rule_model& partner = *out.target.members.rules[other];
            out.report(*rule.syntax,
                       rule.blame(tag::zero_cost_cycle, partner.name).with(partner.where));
        }
    }
}

/// A nonterminal in a pattern needs a rule that gives it at that type. One in an instruction that
/// is only emitted needs just a form. Each is reported at its first use.
constexpr void check_nonterminals_are_produced(reporter& out) {
    const target_model& target = out.target;
    bool has_any_nonterminal = false;
    for (const class_model* value_class : target.catalog.classes)
        has_any_nonterminal |= !value_class->is_register_class;
    if (!has_any_nonterminal) return;

    bool has_form[max_classes]{};
    bool has_rule[max_goals]{};
    for (const instruction_model* form : target.members.forms)
        has_form[target.catalog.number_of(*form->produces)] = true;
    for (const rule_model* rule : target.members.rules) {
        const rule_result& result = rule->results.items[0];
        if (produces_form(*rule))
            has_rule[target.goal_of(*result.value_class, *result.type)] = true;
    }

    for (const rule_model* rule : target.members.rules) {
        if ((rule->syntax->summary & has_nonterminals) == 0) continue;
        for (std::size_t i = 0; i < rule->captures.size; ++i) {
            const operand_model& operand = *rule->captures.items[i].operand;
            if (!operand.is_nonterminal()) continue;
            const type_model& type = *rule->nodes.items[rule->captures.items[i].node].type;
            bool& is_settled = has_rule[target.goal_of(*operand.value_class, type)];
            if (is_settled) continue;
            const std::size_t count = out.found.size;
            out.report(*rule->syntax, rule->blame(tag::unproduced_nonterminal,
                                                  operand.value_class->name, type.name));
            is_settled = out.found.size != count;
            has_form[target.catalog.number_of(*operand.value_class)] = true;
        }
    }
    for (const instruction_model* instruction : target.members.instructions) {
        for (std::size_t i = instruction->output_count; i < instruction->operands.size; ++i) {
            const operand_model& operand = *instruction->operands.items[i];
            if (operand.is_nonterminal() &&
                !has_form[target.catalog.number_of(*operand.value_class)])
                out.report(*instruction->syntax, instruction->blame(tag::unproduced_nonterminal,
                                                                    operand.value_class->name));
        }
    }
}

constexpr finding_list check_chains(const rule_index& index) {
    reporter out{index.target};
    check_nonterminals_are_produced(out);
    check_free_cycles(out, index);
    return out.found;
}

} // namespace ctisel::inline v1::detail
