// Finds words without an effect in instructions, forms and rules.
#pragma once

#include <cstddef>
#include <ctisel/check/ineffective/operands.hpp>
#include <ctisel/dsl/encoding.hpp>
#include <ctisel/dsl/sched_kinds.hpp>
#include <ctisel/model/machine_tables.hpp>

namespace ctisel::inline v1::detail::ineffective {

/// These properties say how a node is built, which only an operation can.
inline constexpr unsigned node_properties = takes_any_operands | gives_any_results | chooses;

/// For the words that instructions, forms and rules have in common.
constexpr void check_matched(const word_reporter& site, const term& attribute) {
    switch (attribute.kind) {
    case word::scheduling: {
        using enum sched_word;
        const auto which = static_cast<sched_word>(attribute.which);
        // A target with processors has a check of its own for these.
        if ((site.owner.kind != word::instruction ||
             (which != timing && which != no_timing && which != itinerary)) &&
            !site.out.target.members.has_attribute(word::scheduling))
            site.report(attribute);
        break;
    }
    case word::tablegen:
        if (is_tablegen_word(attribute, tablegen_word::borrowed)) site.report(attribute);
        break;
    case word::guard_hook:
    case word::emit_hook:
        for (const term* effect : attribute.children)
            if (effect->kind == word::property &&
                !adds_effect(*effect, attribute.kind == word::guard_hook
                                          ? memory_flags | control_flags
                                          : memory_flags))
                site.report_in(spelling_of_word(attribute), spelling_of_word(*effect));
        break;
    default: site.check_common(attribute);
    }
}

constexpr void check_property(const word_reporter& site, const instruction_model& instruction,
                              const term& property) {
    if (instruction.is_form ? !adds_effect(property, memory_flags | traps)
                            : (property.which & node_properties) != 0) {
        site.report(property);
    } else if (property.which == commutes && !is_commutable(instruction)) {
        site.report(property, text_of<"its first two inputs are not free registers of one class">);
    } else {
        site.check_not_overridden(property, instruction.declared.values);
    }
}

/// Only a form stands for a value. In an instruction, a statement must set or do something.
constexpr void check_statements(const word_reporter& site, const term& meaning) {
    for (std::size_t i = 0; i < meaning.children.size; ++i) {
        const term& statement = *meaning.children.items[i];
        if (statement.kind == word::set || statement.kind == word::clobbers) continue;
        if (statement.kind == word::meaning) {
            check_statements(site, statement);
        } else if ((statement.summary & (memory_flags | control_flags)) == 0) {
            site.report_in(text_of<"its meaning">, describe(statement),
                           text_of<"nothing is set to its value">);
        }
    }
}

constexpr void check_pieces(const word_reporter& site, const term& encoding) {
    for_each_attribute(encoding, [&](const term& part) {
        if (part.kind != word::encoding_part ||
            part.which != static_cast<unsigned>(encoding_word::piece))
            site.report(text_of<"a part of an encoding">, text_of<"it is in no piece">);
    });
}

constexpr void check_instruction_words(reporter& out, const instruction_model& instruction) {
    const word_reporter site{out, *instruction.syntax};
    const bool has_pattern = instruction.pattern->kind == word::pattern;
    const text& no_pattern = text_of<"it has no pattern">;
    bool is_alias = false;
    for_each_attribute(*instruction.syntax, [&](const term& attribute) {
        switch (attribute.kind) {
        case word::name:
        case word::assembly:
        case word::operands:
        case word::bytes:
        case word::cycles: break;
        case word::encoding:
            if (instruction.is_form) check_pieces(site, attribute);
            break;
        case word::meaning:
            if (!instruction.is_form) check_statements(site, attribute);
            [[fallthrough]];
        case word::pattern:
            if ((attribute.summary & (has_register_constraints | has_layered_words)) != 0)
                check_mentions(site, instruction, attribute);
            break;
        case word::property: check_property(site, instruction, attribute); break;
        case word::alias_of:
            if (is_alias) site.report(attribute, text_of<"an earlier one counts">);
            is_alias = true;
            break;
        case word::where: // The checks of meanings make every rule that emits it respect this.
            if (!has_pattern && !instruction.has_meaning) site.report(attribute, no_pattern);
            break;
        case word::priority:
        case word::folds_volatile:
        case word::guard_hook:
        case word::tablegen:
            if (!has_pattern && !is_tablegen_word(attribute, tablegen_word::checks_only))
                return site.report(attribute, no_pattern);
            [[fallthrough]];
        default: check_matched(site, attribute);
        }
    });
    if (instruction.is_form && instruction.is_variadic) site.report(text_of<"variable_operands">);
    for (std::size_t i = 0; i < instruction.operands.size; ++i)
        check_operand(site, *instruction.operands.items[i]);
}

/// Whether a `temp` of this name is read. `within` is a rule or a part of its result.
constexpr bool reads_temporary(const term& within, const text& name) {
    if (within.kind == word::temp) return within.name == name;
    for (std::size_t i = 0; i < within.children.size; ++i)
        if ((within.children.items[i]->summary & has_temporaries) != 0 &&
            reads_temporary(*within.children.items[i], name))
            return true;
    return false;
}

/// The names of an `into` go by position, so only the last one need not be there.
constexpr void check_temporaries(const word_reporter& site, const term& within) {
    if (within.kind == word::into && within.children.size != 0) {
        const text& last = within.children[within.children.size - 1]->name;
        if (!reads_temporary(site.owner, last))
            site.report_in(text_of<"into">, last, text_of<"no temp reads it">);
    }
    for (std::size_t i = 0; i < within.children.size; ++i)
        if ((within.children.items[i]->summary & has_temporaries) != 0)
            check_temporaries(site, *within.children.items[i]);
}

constexpr bool is_output_used(const rule_model& rule, std::size_t step) {
    for (const rule_result& result : rule.results)
        if (result.value.kind == argument_kind::output && result.value.index == step) return true;
    for (const argument& given : rule.arguments)
        if (given.kind == argument_kind::output && given.index == step) return true;
    return false;
}

/// Whether the rule emits an instruction that has an operand in this register.
constexpr bool fixes_register(const rule_model& rule, const text& name) {
    for (const step& each : rule.steps)
        for (const operand_model* operand : each.instruction->operands)
            if (operand->fixed == name) return true;
    return false;
}

constexpr void check_volatile_folding(const word_reporter& site, const rule_model& rule) {
    bool may_fold = rule.has_hooks || (rule.source_effects & memory_flags) != 0 ||
                    (rule.syntax->summary & has_choices) != 0;
    for (const capture& bound : rule.captures) may_fold |= bound.operand->is_nonterminal();
    if (!may_fold)
        site.report(text_of<"folds_volatile">, text_of<"its pattern does not access memory">);
}

constexpr void check_result(const word_reporter& site, const rule_model& rule) {
    for (std::size_t i = 0; i < rule.arguments.size; ++i) {
        const term& given = *rule.arguments.items[i].source;
        if (given.children.size != 0 && given.kind != word::in)
            check_immediate_uses(site, rule, given);
    }
    for (std::size_t i = 0; i < rule.steps.size; ++i)
        if (rule.steps.items[i].instruction->is_form && !is_output_used(rule, i))
            site.report(rule.steps[i].instruction->name, text_of<"nothing takes that form">);
    if ((rule.syntax->summary & has_temporaries) != 0) check_temporaries(site, *rule.syntax);
}

/// For a rule, and for what only an instruction's pattern shows.
constexpr void check_rule_words(reporter& out, const rule_model& rule) {
    const word_reporter site{out, *rule.syntax};
    for (std::size_t i = 0; i < rule.nodes.size; ++i) {
        const pattern_node& node = rule.nodes.items[i];
        if (node.capture == absent || (rule.is_own_pattern && node.source->kind == word::in))
            continue;
        const operand_model& operand = *node.source->operand;
        if (!rule.is_own_pattern || operand.attributes.size > 1) check_operand(site, operand);
        if (operand.fixed.size != 0 && !fixes_register(rule, operand.fixed))
            site.report_in(operand.name, text_of<"fixed">,
                           text_of<"only an instruction can fix a register">);
    }
    if (rule.alternative != 0) return;
    if (rule.folds_volatile) check_volatile_folding(site, rule);
    for (std::size_t i = 0; i < rule.conditions.size; ++i)
        check_immediate_uses(site, rule, *rule.conditions.items[i]);
    if (rule.is_own_pattern) return;
    check_result(site, rule);
    for_each_attribute(*rule.syntax, [&](const term& attribute) {
        if (attribute.kind == word::emit || attribute.kind == word::operation) return;
        if (attribute.kind == word::compute_hook && !reads_temporary(*rule.syntax, attribute.name))
            site.report_in(text_of<"compute">, attribute.name, text_of<"no temp reads it">);
        check_matched(site, attribute);
    });
}

} // namespace ctisel::inline v1::detail::ineffective
