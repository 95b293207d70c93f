// Checks on one instruction's assembly and register constraints, and on one rule's features.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/check/value_search.hpp>
#include <ctisel/model/findings.hpp>

namespace ctisel::inline v1::detail {

/// Checks the operands' names in the assembly template. The printer checks the rest of it.
constexpr void check_assembly(reporter& out, const instruction_model& instruction) {
    const text& source = instruction.assembly->name;
    for (std::size_t i = 0; i + 1 < source.size; ++i) {
        if (source.data[i] != '$') continue;
        ++i; // This also steps over the second half of a `$$`.
        const std::size_t start = source.data[i] == '{' ? i + 1 : i;
        std::size_t end = start;
        while (end < source.size && is_word_character(source.data[end])) ++end;
        const text name = make_text(source.data + start, end - start);
        if (!name.empty() && instruction.find_operand(name) == not_found)
            out.report(*instruction.syntax,
                       instruction.blame(tag::unknown_operand, name, text_of<"assembly">));
    }
}

/// An input and an output may share a register, unless the output is an early clobber.
constexpr void check_fixed_register(reporter& out, const instruction_model& instruction,
                                    std::size_t position) {
    const operand_model& own = *instruction.operands[position];
    const register_file& file = out.target.registers;
    for (std::size_t i = 0; i < position; ++i) {
        const operand_model& other = *instruction.operands[i];
        const bool live_together =
            other.kind == own.kind || (other.early_clobber && other.tied_to != own.name);
        if (!other.fixed.empty() && live_together &&
            !(file.units_of(other.fixed) & file.units_of(own.fixed)).empty())
            out.report(*instruction.syntax,
                       instruction.blame(tag::register_conflict, other.name, own.name, own.fixed));
    }
}

/// The statements of an `in_order` run one after the other.
constexpr void check_order(reporter& out, const instruction_model& instruction, const term& steps) {
    bounded_list<const operand_model*, max_instruction_operands> written{};
    for (const term* statement : steps.children) {
        for_each_operand(*statement, [&](const operand_model& read) {
            for (const operand_model* output : written)
                if (read.kind == word::in &&
                    (!output->early_clobber || output->tied_to == read.name))
                    out.report(*instruction.syntax, instruction.blame(tag::missing_early_clobber,
                                                                      output->name, read.name));
        });
        for_each_operand(*statement, [&](const operand_model& used) {
            const std::size_t position = instruction.find_operand(used.name);
            if (position < instruction.output_count) written.push(instruction.operands[position]);
        });
    }
    if (written.overflowed)
        out.report_doubt(*instruction.syntax,
                         {tag::missing_early_clobber, &instruction, &instruction});
}

constexpr void check_orders(reporter& out, const instruction_model& instruction,
                            const term& owner) {
    for_each_attribute(owner, [&](const term& attribute) {
        if (attribute.kind != word::meaning) return;
        if (attribute.which != 0) check_order(out, instruction, attribute);
        check_orders(out, instruction, attribute);
    });
}

constexpr void check_declaration(reporter& out, const instruction_model& instruction) {
    check_assembly(out, instruction);
    // The guards of a pattern are checked with its rule.
    const bool has_pattern = instruction.pattern->kind == word::pattern;
    const bool looks_at_operands =
        !has_pattern || (instruction.syntax->summary & has_register_constraints) != 0;
    for (std::size_t i = 0; looks_at_operands && i < instruction.operands.size; ++i) {
        const operand_model& operand = *instruction.operands.items[i];
        if (operand.fixed.size != 0) check_fixed_register(out, instruction, i);
        if (!has_pattern && (operand.lowest > 0 || operand.highest < 0) &&
            ranges::range_of(operand, 0).is_empty())
            out.report(*instruction.syntax, instruction.blame(tag::empty_guard, operand.name));
    }
    if (instruction.has_meaning && instruction.output_count != 0)
        check_orders(out, instruction, *instruction.syntax);
}

/// Under every feature set that allows the rule, each thing that it emits must be allowed too.
constexpr void check_features(reporter& out, const rule_model& rule) {
    const target_model& target = out.target;
    if (rule.is_own_pattern || target.features.count == 0) return;
    for (std::size_t i = 0; i < rule.steps.size; ++i) {
        const instruction_model& emitted = target.own_version_of(*rule.steps.items[i].instruction);
        if ((emitted.syntax->summary & has_features) == 0) continue;
        const feature_condition wanted = condition_of(target.catalog, *emitted.syntax);
        for (const unsigned feature : numbers_in(wanted.needs | wanted.lacks)) {
            const bool is_needed = has_feature(wanted.needs, feature);
            feature_condition breach = condition_of(target.catalog, *rule.syntax);
            (is_needed ? breach.lacks : breach.needs) |= only_feature(feature);
            if (!target.features.is_possible(breach)) continue;
            out.report(*rule.syntax, rule.blame(tag::missing_feature, emitted.name,
                                                is_needed ? text_of<"needs"> : text_of<"lacks">,
                                                target.catalog.features[feature]->name)
                                         .with(emitted.where));
        }
    }
}

} // namespace ctisel::inline v1::detail
