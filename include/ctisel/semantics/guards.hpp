// Guards and expressions over immediates as formulas. They mean what they do in `model/guards.hpp`.
#pragma once

#include <bit>
#include <cstdint>
#include <ctisel/model/guards.hpp>
#include <ctisel/semantics/formula.hpp>

namespace ctisel::inline v1::detail::semantics {

constexpr node_id immediate(formula& terms, std::int64_t value) {
    return terms.number(static_cast<std::uint64_t>(value), max_bits);
}

constexpr node_id is_nonzero(formula& terms, node_id value) {
    const formula_node& node = terms.nodes[value];
    if (node.operation == operation_id::zext && node.from == 1) return node.a;
    return terms.inverse(terms.equal(value, immediate(terms, 0)));
}

/// Lets `fold` turn an expression into a formula of 64 bits. As on numbers, every operator is
/// total.
struct formula_domain {
    using value = node_id;
    formula& terms;

    constexpr node_id literal(std::int64_t number) const { return immediate(terms, number); }

    constexpr node_id apply(operation_id operation, node_id a, node_id b, node_id c) const {
        using enum operation_id;
        switch (operation) {
        case select: return terms.choose(is_nonzero(terms, a), b, c);
        case shl:
        case lshr:
        case ashr: return terms.apply(operation, a, modulo_width(terms, b));
        case sdiv:
        case srem:
            return terms.choose(is_nonzero(terms, b), terms.apply(operation, a, b), literal(0));
        default: break;
        }
        const unsigned bits = row_of(operation).has(operation_row::compares) ? 1 : max_bits;
        return terms.resize(integer_value(terms, operation, bits, a, b), max_bits);
    }
};

/// Whether a 64-bit value passes all of an immediate operand's guards.
constexpr node_id passes_guards(formula& terms, const guard_set& operand, node_id value) {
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
    for (const term* guard : operand.predicates) {
        if (guard->kind == word::one_of) {
            node_id is_member = no;
            for (const term* member : guard->children)
                is_member =
                    terms.either(is_member, terms.equal(value, immediate(terms, member->value)));
            passes = terms.both(passes, is_member);
        } else if (guard->kind == word::where) {
            const node_id result = fold(formula_domain{terms}, *guard->children[0],
                                        [value](const term&) { return value; });
            passes = terms.both(passes, is_nonzero(terms, result));
        }
    }
    return passes;
}

} // namespace ctisel::inline v1::detail::semantics
