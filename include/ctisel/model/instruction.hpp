// Instructions and forms, lowered.
#pragma once

#include <cstdint>
#include <ctisel/model/finding.hpp>
#include <ctisel/model/grammar.hpp>
#include <ctisel/model/operand.hpp>
#include <ctisel/model/term.hpp>

namespace ctisel::inline v1::detail {

inline constexpr unsigned max_instruction_operands = 16;
inline constexpr std::int64_t max_cost = 4000;

struct cost {
    std::int64_t bytes;
    std::int64_t cycles;
};

/// Tells most new names from those that it has seen, without a search.
struct name_filter {
    std::uint64_t seen;

    /// It then counts as seen.
    constexpr bool may_be_known(const text& name) {
        const std::uint64_t before = seen;
        return (seen |= std::uint64_t{1} << name.hash % 64) == before;
    }
};

struct instruction_model : declaration_model {
    const term* syntax; ///< Its attributes: see `for_each_attribute`.
    bool is_form;
    bool is_pseudo;
    bool is_variadic;
    bool has_meaning;
    const class_model* produces; ///< A form's nonterminal; else `no_class`.
    bounded_list<const operand_model*, max_instruction_operands> operands; ///< Outputs first.
    std::size_t output_count;
    std::uint64_t operands_hash; ///< Of their kinds, classes and constraints.
    bool has_fixed_or_tied_operand;
    const term* assembly;       ///< These four are `no_term` if absent.
    const term* other_assembly; ///< An instruction's last `far_assembly`, or a form's opposite.
    const term* pattern;
    const term* encoding;
    declared_properties declared;
    std::uint16_t meaning_effects;
    detail::cost cost;
    /// The name's first sixteen characters, so that most comparisons take one step.
    std::uint64_t name_order[2];

    constexpr std::size_t find_operand(const text& wanted) const {
        for (std::size_t i = 0; i < operands.size; ++i)
            if (operands.items[i]->name.hash == wanted.hash) return i;
        return not_found;
    }
};

inline constexpr instruction_model no_instruction{};

/// Visits the named operands that a pattern or a meaning mentions.
template <class Visit>
constexpr void for_each_operand(const term& expression, Visit&& visit) {
    if (is_operand(expression)) return visit(*expression.operand);
    if (expression.kind == word::fragment)
        for (const term* body : expression.definition->children) for_each_operand(*body, visit);
    for (std::size_t i = 0; i < expression.children.size; ++i)
        for_each_operand(*expression.children.items[i], visit);
}

/// Visits the operands of an instruction's pattern and meanings.
template <class Visit>
constexpr void for_each_mentioned_operand(const term& syntax, Visit&& visit) {
    for_each_attribute(syntax, [&](const term& attribute) {
        if (attribute.kind == word::pattern || attribute.kind == word::meaning)
            for_each_operand(attribute, visit);
    });
}

/// An operand that a pattern or a meaning mentions must be in the instruction's list, and alike.
constexpr void check_listed(declaration_model& blamed, const instruction_model& instruction,
                            const operand_model& used) {
    const std::size_t position = instruction.find_operand(used.name);
    if (position == not_found) return blamed.fail(tag::operand_not_in_list, used.name);
    const operand_model& listed = *instruction.operands.items[position];
    if (listed.identity != used.identity)
        blamed.fail(tag::operand_class_mismatch, used.name, listed.value_class->name,
                    used.value_class->name);
}

/// Adds an output after the others, and an input at the end.
constexpr void add_operand(instruction_model& instruction, const operand_model& operand) {
    std::size_t position = instruction.operands.push(&operand);
    if (operand.kind != word::out || instruction.operands.overflowed) return;
    for (; position != instruction.output_count; --position)
        instruction.operands.items[position] = instruction.operands.items[position - 1];
    instruction.operands.items[instruction.output_count++] = &operand;
}

constexpr void gather_operands(instruction_model& instruction, const term& listed) {
    for (std::size_t i = 0; i < listed.children.size; ++i) {
        const term& operand = *listed.children.items[i];
        if (operand.kind == word::variable_operands) {
            instruction.is_variadic = true;
        } else {
            add_operand(instruction, *operand.operand);
        }
    }
    if (listed.kind != word::operands) {
        for_each_mentioned_operand(*instruction.syntax, [&](const operand_model& operand) {
            if (instruction.find_operand(operand.name) == not_found)
                add_operand(instruction, operand);
        });
    }
    if (instruction.operands.overflowed)
        instruction.fail(tag::limit_exceeded, text_of<"16 operands">);
}

constexpr void check_operands(instruction_model& instruction) {
    std::uint32_t tied_inputs = 0;
    name_filter names{};
    for (std::size_t i = 0; i < instruction.operands.size; ++i) {
        const operand_model& operand = *instruction.operands.items[i];
        if (names.may_be_known(operand.name) && instruction.find_operand(operand.name) != i)
            instruction.fail(tag::duplicate_name, operand.name);
        if (operand.value_class->relation == word::pairs_of)
            instruction.fail(tag::operand_class_mismatch, operand.name, operand.value_class->name,
                             operand.value_class->parent->name);
        if (instruction.is_form && (operand.kind == word::out || !operand.fixed.empty()))
            instruction.fail(tag::misplaced_attribute, operand.name, text_of<"form">);
        if (operand.tied_to.size == 0) continue;
        const std::size_t input = instruction.find_operand(operand.tied_to);
        if (input == not_found || input < instruction.output_count ||
            !instruction.operands[input]->is_register() || ((tied_inputs >> input) & 1U) != 0) {
            instruction.fail(tag::invalid_tie, operand.name, operand.tied_to);
        } else {
            tied_inputs |= 1U << input;
        }
    }
}

constexpr void summarise_operands(instruction_model& instruction) {
    std::uint64_t hash = 0;
    for (std::size_t i = 0; i < instruction.operands.size; ++i) {
        const operand_model& operand = *instruction.operands.items[i];
        if (operand.fixed.size + operand.tied_to.size != 0)
            instruction.has_fixed_or_tied_operand = true;
        const std::size_t tie =
            operand.tied_to.size == 0 ? 0 : instruction.find_operand(operand.tied_to);
        hash = mix(hash, operand.value_class->name.hash + 3 * operand.fixed.hash +
                             (tie << 9U | (operand.early_clobber ? 256U : 0U) |
                              static_cast<unsigned>(operand.kind)));
    }
    instruction.operands_hash = hash;
}

constexpr void lower_operands(instruction_model& instruction, const term& listed) {
    gather_operands(instruction, listed);
    check_operands(instruction);
    summarise_operands(instruction);
}

/// It has no name and no attribute. GCC remembers a call whose arguments are constants, so the
/// instructions that list the same operands share this work.
constexpr instruction_model instruction_with(const term& listed, bool is_form) {
    instruction_model instruction{};
    instruction.is_form = is_form;
    if (listed.kind == word::operands) lower_operands(instruction, listed);
    return instruction;
}

/// As a number that orders them as text.
constexpr std::uint64_t eight_characters(const text& name, std::size_t first) {
    std::uint64_t packed = 0;
    for (std::size_t i = 0; i < 8 && first + i < name.size; ++i)
        packed |= std::uint64_t{static_cast<unsigned char>(name.data[first + i])} << (56 - 8 * i);
    return packed;
}

constexpr instruction_model lower_instruction(const term& syntax) {
    const bool is_malformed = (syntax.summary & malformed) != 0;
    const term& listed = is_malformed ? no_term : find_attribute(syntax, word::operands);
    instruction_model instruction = instruction_with(listed, syntax.kind == word::form);
    instruction.name = syntax.name;
    instruction.where = syntax.where;
    instruction.syntax = &syntax;
    instruction.produces = &no_class;
    instruction.assembly = instruction.other_assembly = &no_term;
    instruction.pattern = instruction.encoding = &no_term;
    if (is_malformed) return instruction;
    if (!instruction.is_form) instruction.cost = {4, 1};

    for_each_attribute(syntax, [&](const term& attribute) {
        switch (attribute.kind) {
        case word::nonterminal: instruction.produces = attribute.value_class; break;
        case word::assembly: instruction.assembly = &attribute; break;
        case word::far_assembly:
        case word::opposite_assembly: instruction.other_assembly = &attribute; break;
        case word::pattern: instruction.pattern = &attribute; break;
        case word::encoding: instruction.encoding = &attribute; break;
        case word::property: instruction.declared.apply(attribute); break;
        case word::pseudo: instruction.is_pseudo = true; break;
        case word::bytes: instruction.cost.bytes = attribute.value; break;
        case word::cycles: instruction.cost.cycles = attribute.value; break;
        case word::meaning:
            instruction.has_meaning = true;
            instruction.meaning_effects |=
                static_cast<std::uint16_t>(attribute.summary & effect_bits);
            break;
        default: break;
        }
    });
    if (listed.kind != word::operands) {
        lower_operands(instruction, listed);
    } else if (instruction.problem.tag != tag::none) {
        instruction.problem.subject = syntax.name;
        instruction.problem.where = syntax.where;
    }
    instruction.name_order[0] = eight_characters(syntax.name, 0);
    if (syntax.name.size > 8) instruction.name_order[1] = eight_characters(syntax.name, 8);
    return instruction;
}

} // namespace ctisel::inline v1::detail
