// Checks that lowering went well, and that all that a member mentions exists in the target.
#pragma once

#include <cstddef>
#include <ctisel/check/syntax.hpp>
#include <ctisel/model/findings.hpp>

namespace ctisel::inline v1::detail {

constexpr void check_register_names(reporter& out, const declaration_model& owner,
                                    const term& within) {
    if ((within.summary & has_machine_state) == 0 || within.kind == word::instruction ||
        within.kind == word::form)
        return;
    if (within.kind == word::reg && !out.target.registers.has(within.name))
        out.report_unwaivable(owner.blame(tag::unknown_register, within.name));
    if (within.kind == word::fragment)
        for (const term* body : within.definition->children)
            check_register_names(out, owner, *body);
    for (std::size_t i = 0; i < within.children.size; ++i)
        if ((within.children.items[i]->summary & has_machine_state) != 0)
            check_register_names(out, owner, *within.children.items[i]);
}

constexpr void check_register_in_class(reporter& out, const declaration_model& owner,
                                       const text& name, const class_model& value_class) {
    const register_file& file = out.target.registers;
    if (!file.has(name) ||
        !file.is_in_class(out.target.catalog.number_of(value_class), file.named(name).unit))
        out.report_unwaivable(owner.blame(tag::unknown_register, name, value_class.name));
}

/// Names the first term in a guard that is not arithmetic on `self`; empty if there is none.
constexpr text find_fault_in_guard(const term& expression) {
    if (expression.kind == word::lit || expression.kind == word::self) return {};
    if (!is_arithmetic(expression)) return describe(expression);
    for (const term* operand : expression.children)
        if (const text fault = find_fault_in_guard(*operand); !fault.empty()) return fault;
    return {};
}

constexpr text find_fault_in_guards(const guard_set& guards) {
    text fault{};
    guards.for_each_condition([&](const term& condition) {
        if (fault.empty()) fault = find_fault_in_guard(condition);
    });
    return fault;
}

constexpr void check_instruction(reporter& out, const instruction_model& instruction) {
    if (instruction.problem.tag != tag::none) return out.report_unwaivable(instruction.problem);
    if ((instruction.syntax->summary &
         (has_conditions | has_register_constraints | has_machine_state)) == 0)
        return;
    for (std::size_t i = 0; i < instruction.operands.size; ++i) {
        const operand_model& operand = *instruction.operands.items[i];
        if (operand.predicates.size != 0 && operand.kind == word::imm)
            if (const text fault = find_fault_in_guards(operand); !fault.empty())
                out.report_unwaivable(
                    instruction.blame(tag::misplaced_attribute, fault, text_of<"a guard">));
        if (operand.fixed.size != 0)
            check_register_in_class(out, instruction, operand.fixed, *operand.value_class);
    }
    if ((instruction.syntax->summary & has_machine_state) != 0)
        for (const term* attribute : instruction.syntax->children)
            check_register_names(out, instruction, *attribute);
}

/// A replacement can stand in for the instruction that a rule names if their operands are alike.
constexpr bool has_same_operands(const instruction_model& a, const instruction_model& b) {
    if (a.operands.size != b.operands.size || a.output_count != b.output_count) return false;
    for (std::size_t i = 0; i < a.operands.size; ++i)
        if (a.operands.items[i]->kind != b.operands.items[i]->kind ||
            a.operands.items[i]->value_class->name.hash !=
                b.operands.items[i]->value_class->name.hash)
            return false;
    return a.is_variadic == b.is_variadic && a.produces->name.hash == b.produces->name.hash;
}

/// A register argument must be usable in the wanted class, directly or through a copy.
constexpr void check_class(reporter& out, const rule_model& rule, const argument& given,
                           const class_model& wanted, const text& place) {
    if (!wanted.is_register_class) return;
    if (given.kind == argument_kind::reg) {
        const register_file& file = out.target.registers;
        if (!file.has(given.source->name))
            out.report_unwaivable(rule.blame(tag::unknown_register, given.source->name));
        return;
    }
    const class_model& value_class = rule.class_of(given);
    if (value_class.name.hash == wanted.name.hash || value_class.name.size == 0) return;
    const target_catalog& catalog = out.target.catalog;
    if (out.target.between_classes(catalog.number_of(value_class), catalog.number_of(wanted)) ==
        conversion::impossible)
        out.report_unwaivable(
            rule.blame(tag::operand_class_mismatch, place, value_class.name, wanted.name));
}

constexpr void check_emitted(reporter& out, const rule_model& rule) {
    for (const step& each : rule.steps) {
        const instruction_model& named = *each.instruction;
        const std::size_t number = out.target.number_of(named);
        const instruction_model& member =
            number == not_found ? named : out.target.member_at(number, named.is_form);
        if (number == not_found ||
            (member.where.line != named.where.line && !has_same_operands(named, member)))
            return out.report_unwaivable(
                rule.blame(tag::unknown_instruction, named.name).with(named.where));
    }
    if (rule.changes_class)
        for_each_argument(rule, [&](const instruction_model&, const operand_model& wanted,
                                    const argument& given) {
            check_class(out, rule, given, *wanted.value_class, wanted.name);
        });
    for (const rule_result& result : rule.results) {
        const class_model& wanted =
            result.value_class->is_pair() ? *result.value_class->parent : *result.value_class;
        check_class(out, rule, result.value, wanted, text_of<"yield">);
        if (result.value_class->is_pair())
            check_class(out, rule, result.high, wanted, text_of<"yield">);
    }
}

constexpr void check_rule(reporter& out, const rule_model& rule) {
    // The instruction's own mistake is reported only once.
    for (std::size_t i = 0; i < rule.steps.size; ++i)
        if (rule.steps.items[i].instruction->problem.tag != tag::none &&
            out.target.number_of(*rule.steps.items[i].instruction) != not_found)
            return;
    if (rule.problem.tag != tag::none) return out.report_unwaivable(rule.problem);
    if (!rule.is_own_pattern) check_emitted(out, rule);
}

/// Each of the target's tables is built from those before it, so only the first problem counts.
constexpr finding_list check_tables(const target_model& target) {
    reporter out{target};
    const finding* problems[] = {&target.members.problem,  &target.instructions.problem,
                                 &target.catalog.problem,  &target.registers.problem,
                                 &target.features.problem, &target.goals.problem};
    for (const finding* problem : problems)
        if (out.found.size == 0) out.report_unwaivable(*problem);
    return out.found;
}

/// A hook may read any capture. In TableGen, though, only a use in the result counts.
constexpr bool may_read_any_capture(const rule_model& rule) {
    return rule.has_hooks &&
           (!has_tablegen_word(*rule.syntax, tablegen_word::typing) ||
            find_attribute(*rule.syntax, word::compute_hook).kind != word::foreign);
}

/// Finds two rules of one name, and names that a source binds but nothing uses.
constexpr finding_list check_rule_names(const target_model& target, list<const rule_model*> rules) {
    reporter out{target};
    keyed_list<const rule_model*, max_rules> seen{};
    for (const rule_model* rule : rules) {
        if (rule->is_own_pattern) continue;
        if (const std::size_t count = seen.size; rule->alternative == 0) {
            if (const std::size_t first = seen.add(rule->name.hash, rule); first != count)
                out.report(*rule->syntax,
                           rule->blame(tag::duplicate_name, rule->name).with(seen[first]->where));
        }
        for (std::size_t i = 0; i < rule->captures.size; ++i) {
            const capture& bound = rule->captures.items[i];
            if (!bound.is_used && bound.occurrences == 1 && !may_read_any_capture(*rule))
                out.report(*rule->syntax,
                           rule->blame(tag::source_operand_dead, bound.operand->name));
        }
    }
    return out.found;
}

} // namespace ctisel::inline v1::detail
