// Finds words without an effect in operands, and in the expressions that mention them.
#pragma once

#include <cstddef>
#include <ctisel/check/conflicts/constants.hpp>
#include <ctisel/check/ineffective/report.hpp>

namespace ctisel::inline v1::detail::ineffective {

/// Expressions over immediates are computed at 64 bits.
constexpr void check_literal_types(const word_reporter& site, const term& expression) {
    if (expression.kind == word::lit && expression.children.size != 0)
        site.report_in(text_of<"a lit">, expression.children[0]->name,
                       text_of<"immediates are computed at 64 bits">);
    if (expression.kind == word::operation)
        for (std::size_t i = 0; i < expression.children.size; ++i)
            check_literal_types(site, *expression.children.items[i]);
}

/// For an operand where it is declared or bound.
constexpr void check_operand(const word_reporter& site, const operand_model& operand) {
    if (operand.attributes.size == 1 && operand.kind != word::imm &&
        operand.value_class->name.size != 0)
        return;
    const text& overridden = text_of<"a later word overrides it">;
    for (std::size_t i = 0; i < operand.attributes.size; ++i) {
        const term& attribute = *operand.attributes.items[i];
        switch (attribute.kind) {
        case word::register_class:
        case word::nonterminal:
            if (attribute.name.hash != operand.value_class->name.hash)
                site.report_in(operand.name, attribute.name, overridden);
            break;
        case word::value_type:
            if (attribute.type->id != operand.type->id)
                site.report_in(operand.name, attribute.name, overridden);
            break;
        case word::where: check_literal_types(site, *attribute.children.items[0]); break;
        case word::multiple_of:
            if (attribute.value == 0) site.report_in(operand.name, text_of<"multiple_of<0>">);
            break;
        case word::tablegen:
            if (is_tablegen_word(attribute, tablegen_word::borrowed)) break;
            [[fallthrough]];
        case word::scheduling:
        case word::convention:
        case word::hardwired: site.report_in(operand.name, spelling_of_word(attribute)); break;
        default: break;
        }
    }
}

/// The constraint of `mention` that `declared` lacks; empty if there is none.
constexpr text extra_constraint(const operand_model& mention, const operand_model& declared) {
    if (mention.fixed.size != 0 && mention.fixed != declared.fixed) return text_of<"fixed">;
    if (mention.tied_to.size != 0 && mention.tied_to != declared.tied_to) return text_of<"tied_to">;
    return mention.early_clobber && !declared.early_clobber ? text_of<"early_clobber"> : text{};
}

/// Only the operand list constrains registers. A pattern or a meaning may repeat what it says.
constexpr void check_mentions(const word_reporter& site, const instruction_model& instruction,
                              const term& within) {
    if (is_operand(within)) {
        const std::size_t position = instruction.find_operand(within.name);
        if (position == not_found) return;
        const operand_model& listed = *instruction.operands.items[position];
        if ((within.summary & has_layered_words) != 0 &&
            listed.attributes.size != within.children.size)
            check_operand(site, *within.operand);
        if (const text extra = extra_constraint(*within.operand, listed); !extra.empty())
            site.report_in(within.name, extra, text_of<"only the operand's first mention counts">);
        return;
    }
    for (std::size_t i = 0; i < within.children.size; ++i)
        if ((within.children.items[i]->summary & (has_register_constraints | has_layered_words)) !=
            0)
            check_mentions(site, instruction, *within.children.items[i]);
}

/// A result and a `where` refer to an immediate by its name alone. They may repeat its type and its
/// guards, but cannot add to them.
constexpr void check_immediate_uses(const word_reporter& site, const rule_model& rule,
                                    const term& expression) {
    if (expression.kind == word::lit && expression.children.size != 0)
        check_literal_types(site, expression);
    if (expression.kind == word::operation)
        for (std::size_t i = 0; i < expression.children.size; ++i)
            check_immediate_uses(site, rule, *expression.children.items[i]);
    if (expression.kind != word::imm || expression.children.size == 0) return;
    const operand_model& used = *expression.operand;
    const pattern_node& node =
        rule.nodes.items[rule.captures.items[rule.find_capture(used.name)].node];
    const operand_model& bound = *node.source->operand;
    const text& reason = text_of<"only the source's mention counts">;
    if (used.type->id != type_id::none && used.type->id != node.type->id)
        site.report_in(used.name, used.type->name, reason);
    if (used.lowest > bound.lowest || used.highest < bound.highest ||
        ((used.multiple != 1 || !used.is_plain()) && !implies_predicates(used, bound)))
        site.report_in(used.name, text_of<"a guard">, reason);
}

} // namespace ctisel::inline v1::detail::ineffective
