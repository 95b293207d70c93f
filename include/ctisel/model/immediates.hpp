// Evaluates guards and transforms straight from their terms.
#pragma once

#include <cstdint>
#include <ctisel/model/integer_operations.hpp>
#include <ctisel/model/operand.hpp>
#include <ctisel/model/term.hpp>

namespace ctisel::inline v1::detail {

/// `value_of(term)` supplies the leaves other than literals.
template <class ValueOf>
constexpr std::int64_t evaluate_immediate(const term& expression, const ValueOf& value_of) {
    if (expression.kind == word::lit) return expression.value;
    if (expression.kind != word::operation) return value_of(expression);
    std::int64_t operands[3]{};
    for (std::size_t i = 0; i < expression.children.size; ++i)
        operands[i] = evaluate_immediate(*expression.children.items[i], value_of);
    return apply_to_immediates(expression.operation->id, operands[0], operands[1], operands[2]);
}

/// Whether a value passes all of an immediate operand's guards.
constexpr bool admits(const operand_model& immediate, std::int64_t value) {
    if (value < immediate.lowest || value > immediate.highest || value % immediate.multiple != 0)
        return false;
    if (!immediate.has_predicates) return true;
    for (const term* guard : immediate.attributes) {
        bool passes = guard->kind != word::one_of;
        if (guard->kind == word::one_of) {
            for (const term* member : guard->children) passes |= member->value == value;
        } else if (guard->kind == word::where) {
            passes = evaluate_immediate(*guard->children[0],
                                        [value](const term&) { return value; }) != 0;
        }
        if (!passes) return false;
    }
    return true;
}

} // namespace ctisel::inline v1::detail
