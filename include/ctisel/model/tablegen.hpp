// Finds the words of `dsl/tablegen.hpp`, and checks a pattern's names in llvm-tblgen's order.
#pragma once

#include <ctisel/dsl/tablegen.hpp>
#include <ctisel/model/instruction.hpp>

namespace ctisel::inline v1::detail {

constexpr bool is_tablegen_word(const term& attribute, tablegen_word which) {
    return attribute.kind == word::tablegen && attribute.which == static_cast<int>(which);
}

/// The owner's attribute of that sort, or `no_term`.
constexpr const term& find_tablegen_word(const term& owner, tablegen_word which) {
    if ((owner.summary & has_tablegen_words) == 0) return no_term;
    const term* found = &no_term;
    for_each_attribute(owner, [&](const term& attribute) {
        if (is_tablegen_word(attribute, which)) found = &attribute;
    });
    return *found;
}

constexpr bool has_tablegen_word(const term& owner, tablegen_word which) {
    return (owner.summary & has_tablegen_words) != 0 &&
           find_tablegen_word(owner, which).kind == word::tablegen;
}

/// llvm-tblgen compares a pattern's names with the operand list before it reads the pattern: each
/// operand in turn, and then the names that are left over.
constexpr void check_names_first(declaration_model& rule, const instruction_model& instruction) {
    for (const operand_model* listed : instruction.operands) {
        bool is_mentioned = false;
        for_each_operand(*instruction.pattern, [&](const operand_model& used) {
            if (used.name != listed->name) return;
            is_mentioned = true;
            bool is_classless = false;
            for (const term* attribute : used.attributes)
                is_classless |=
                    used.kind == word::in && is_tablegen_word(*attribute, tablegen_word::borrowed);
            if (is_classless || used.value_class->name != listed->value_class->name)
                rule.fail(tag::operand_class_mismatch, used.name, listed->value_class->name,
                          used.value_class->name);
        });
        if (!is_mentioned) rule.fail(tag::operand_not_in_pattern, listed->name);
    }
    for_each_operand(*instruction.pattern, [&](const operand_model& used) {
        if (instruction.find_operand(used.name) == not_found)
            rule.fail(tag::operand_not_in_list, used.name);
    });
}

} // namespace ctisel::inline v1::detail
