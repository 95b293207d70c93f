// Guards and transforms on immediates as formulas: the symbolic twin of `model/immediates.hpp`.
#pragma once

#include <bit>
#include <cstdint>
#include <ctisel/model/integer_operations.hpp>
#include <ctisel/model/operand.hpp>
#include <ctisel/semantics/pure_operations.hpp>

namespace ctisel::inline v1::detail::semantics {

constexpr node_id immediate(formula& terms, std::int64_t value) {
    return terms.number(static_cast<std::uint64_t>(value), max_bits);
}

constexpr node_id is_nonzero(formula& terms, node_id value) {
    const formula_node& node = terms.nodes[value];
    if (node.operation == operation_id::zext && node.from == 1) return node.a;
    return terms.inverse(terms.equal(value, immediate(terms, 0)));
}

/// `leaf(term)` supplies the 64-bit leaves other than literals.
template <class Leaf>
constexpr node_id immediate_expression(formula& terms, const term& expression, const Leaf& leaf) {
    using enum operation_id;
    if (expression.kind == word::lit) return immediate(terms, expression.value);
    if (expression.kind != word::operation) return leaf(expression);
    const operation_id operation = expression.operation->id;
    if (immediate_arity(operation) != expression.children.size || expression.children.size == 0)
        return terms.give_up(obstacle::ill_typed, expression.name);
    node_id operands[3]{};
    for (std::size_t i = 0; i < expression.children.size; ++i)
        operands[i] = immediate_expression(terms, *expression.children.items[i], leaf);
    const node_id a = operands[0];
    const node_id b = operands[1];
    switch (operation) {
    case select: return terms.choose(is_nonzero(terms, a), b, operands[2]);
    case shl:
    case lshr:
    case ashr: return terms.apply(operation, a, modulo_width(terms, b));
    case sdiv:
    case srem:
        return terms.choose(is_nonzero(terms, b), terms.apply(operation, a, b),
                            immediate(terms, 0));
    default: {
        const bool compares = operation >= eq && operation <= uge;
        return terms.resize(integer_value(terms, operation, compares ? 1 : max_bits, a, b),
                            max_bits);
    }
    }
}

/// Whether a 64-bit value passes all of an immediate operand's guards.
constexpr node_id passes_guards(formula& terms, const operand_model& operand, node_id value) {
    using enum operation_id;
    node_id fails = no;
    if (operand.lowest != INT64_MIN)
        fails = terms.make(slt, 1, value, immediate(terms, operand.lowest));
    if (operand.highest != INT64_MAX)
        fails = terms.either(fails, terms.make(slt, 1, immediate(terms, operand.highest), value));
    if (operand.multiple != 1) {
        const node_id rest =
            std::has_single_bit(static_cast<std::uint64_t>(operand.multiple))
                ? terms.apply(bit_and, value, immediate(terms, operand.multiple - 1))
                : terms.apply(srem, value, immediate(terms, operand.multiple));
        fails = terms.either(fails, is_nonzero(terms, rest));
    }
    node_id passes = terms.inverse(fails);
    if (!operand.has_predicates) return passes;
    for (const term* guard : operand.attributes) {
        if (guard->kind == word::one_of) {
            node_id is_member = no;
            for (const term* member : guard->children)
                is_member =
                    terms.either(is_member, terms.equal(value, immediate(terms, member->value)));
            passes = terms.both(passes, is_member);
        } else if (guard->kind == word::where) {
            const node_id result = immediate_expression(terms, *guard->children[0],
                                                        [value](const term&) { return value; });
            passes = terms.both(passes, is_nonzero(terms, result));
        }
    }
    return passes;
}

} // namespace ctisel::inline v1::detail::semantics
