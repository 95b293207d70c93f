// Lowers a rule, or an instruction's own pattern, one alternative at a time. It flattens the source
// and the result, reads the attributes, infers the types and measures the pattern. The first
// mistake ends the work, since each step relies on those before it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/model/flatten_result.hpp>
#include <ctisel/model/flatten_source.hpp>
#include <ctisel/model/infer_types.hpp>
#include <ctisel/model/rule.hpp>
#include <ctisel/model/shape.hpp>
#include <ctisel/model/tablegen.hpp>

namespace ctisel::inline v1::detail {

/// What an instruction's `pattern` matches, without the outputs that it sets.
constexpr const term& value_of_pattern(const term& pattern) {
    const term& statement = *pattern.children.items[0];
    return statement.kind == word::set ? *statement.children.items[statement.children.size - 1]
                                       : statement;
}

/// The expression that a rule, an instruction or a form matches; `no_term` if there is none.
constexpr const term& source_of(const term& syntax) {
    if ((syntax.summary & malformed) != 0) return no_term;
    if (syntax.kind == word::rule) return *syntax.children.items[0];
    const term& pattern = find_attribute(syntax, word::pattern);
    return pattern.kind == word::pattern ? value_of_pattern(pattern) : no_term;
}

constexpr std::size_t rule_count(const term& syntax) {
    const term& source = source_of(syntax);
    if (source.kind == word::foreign) return 0;
    return (source.summary & has_choices) != 0 ? count_alternatives(source, outermost_scope) : 1;
}

/// An instruction's costs are those of its only step already.
inline constexpr word_set pattern_attributes =
    words({word::priority, word::needs, word::lacks, word::guard_hook, word::folds_volatile,
           word::where});
inline constexpr word_set rule_attributes = pattern_attributes | words({word::bytes, word::cycles});

constexpr void add_step_costs(rule_model& rule) {
    for (std::size_t i = 0; i < rule.steps.size; ++i) {
        rule.cost.bytes += rule.steps.items[i].instruction->cost.bytes;
        rule.cost.cycles += rule.steps.items[i].instruction->cost.cycles;
    }
}

constexpr void read_rule_attributes(rule_model& rule) {
    for_each_attribute(*rule.syntax, [&](const term& attribute) {
        switch (attribute.kind) {
        case word::bytes: rule.cost.bytes = attribute.value; break;
        case word::cycles: rule.cost.cycles = attribute.value; break;
        case word::priority: rule.priority = attribute.value; break;
        case word::needs:
        case word::lacks: rule.feature_count += attribute.children.size; break;
        case word::guard_hook:
            for (const term* effect : attribute.children)
                rule.source_effects |= static_cast<std::uint16_t>(effect->value);
            break;
        case word::folds_volatile: rule.folds_volatile = true; break;
        case word::where:
            rule.conditions.push(attribute.children[0]);
            check_immediate_expression(rule, *attribute.children[0], false);
            break;
        default: break;
        }
    });
}

constexpr void check_guard_expressions(rule_model& rule) {
    for (const pattern_node& node : rule.nodes)
        if (node.source->kind == word::imm)
            node.source->operand->for_each_condition(
                [&](const term& condition) { check_immediate_expression(rule, condition, true); });
}

constexpr void check_rule_limits(rule_model& rule) {
    if (rule.steps.overflowed || rule.arguments.overflowed)
        rule.fail(tag::limit_exceeded, text_of<"48 steps in a result">);
    if (rule.conditions.overflowed) rule.fail(tag::limit_exceeded, text_of<"8 conditions">);
    if (rule.cost.bytes > max_cost || rule.cost.cycles > max_cost)
        rule.fail(tag::limit_exceeded, text_of<"a cost of 4000">);
    if (rule.priority < -127 || rule.priority > 127)
        rule.fail(tag::limit_exceeded, text_of<"a priority within 127 of zero">);
}

constexpr bool has_hook_attribute(const term& syntax) {
    bool found = false;
    if ((syntax.summary & has_hooks) != 0)
        for_each_attribute(syntax, [&](const term& attribute) {
            found |= own_summary(attribute.kind) == has_hooks;
        });
    return found;
}

/// A rule cannot be right on a class that is wrong, so the class has the mistake.
constexpr void blame_class_instead(rule_model& rule) {
    for (const capture& each : rule.captures)
        if (each.operand->value_class->problem) rule.problem = each.operand->value_class->problem;
}

/// `own` is the instruction or form whose pattern this is, or else `no_instruction`. The source's
/// `choices` make the first alternatives, and then repeat for each of the `narrower_types`.
constexpr rule_model lower_rule(const term& syntax, const instruction_model& own,
                                std::size_t alternative, std::size_t choices = 1) {
    rule_model rule{};
    rule.name = syntax.name;
    rule.where = syntax.where;
    rule.syntax = &syntax;
    rule.is_own_pattern = syntax.kind != word::rule;
    rule.alternative = static_cast<std::uint8_t>(alternative);
    if ((syntax.summary & has_hooks) != 0) rule.has_hooks = has_hook_attribute(syntax);
    if (alternative >= max_alternatives) rule.fail(tag::limit_exceeded, text_of<"64 alternatives">);

    if ((syntax.summary & has_tablegen_words) != 0 && rule.is_own_pattern &&
        has_tablegen_word(syntax, tablegen_word::typing))
        check_names_first(rule, own);

    stated_types stated{};
    source_flattener(rule, stated)
        .add(rule.is_own_pattern ? value_of_pattern(*own.pattern) : *syntax.children.items[0],
             outermost_scope, alternative % choices, absent, 0);
    if (rule.problem.tag != tag::none) return rule;

    if (rule.is_own_pattern) {
        const term& statement = *own.pattern->children.items[0];
        const std::size_t outputs = statement.kind == word::set ? statement.children.size - 1 : 0;
        result_flattener(rule).flatten_own(own, {statement.children.items, outputs});
    } else {
        result_flattener(rule).flatten_rule();
    }
    if (rule.results.size != source_result_count(rule) || rule.results.overflowed)
        rule.fail(tag::result_count, rule.nodes[0].source->name);
    if (rule.results.size > 1)
        for (const rule_result& result : rule.results)
            if (!result.value_class->is_register_class)
                rule.fail(tag::result_count, result.value_class->name);
    add_step_costs(rule);
    if (syntax.may_have(rule.is_own_pattern ? pattern_attributes : rule_attributes))
        read_rule_attributes(rule);
    if ((syntax.summary & has_conditions) != 0) check_guard_expressions(rule);
    check_rule_limits(rule);
    if (rule.problem.tag == tag::none) type_inference(rule, alternative / choices).run(stated);
    if (rule.problem.tag == tag::none) {
        measure_shape(rule);
    } else {
        blame_class_instead(rule);
    }
    return rule;
}

} // namespace ctisel::inline v1::detail
