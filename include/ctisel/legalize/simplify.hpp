// Folds what an expansion makes of constants, and of values that it has just put together. An
// expansion is written for any operands, so much of it often drops out.
#pragma once

#include <cstdint>
#include <ctisel/legalize/node_list.hpp>
#include <ctisel/model/identities.hpp>

namespace ctisel::inline v1::detail::legalizing {

struct operand_values {
    value a = no_value;
    value b = no_value;
    value c = no_value;
};

/// For a conversion that undoes the one that made its operand.
inline value undo_conversion(const node_list& nodes, action what, type_id type, value of) {
    using enum operation_id;
    const operation_id before = nodes[of].operation;
    const std::span<const value> parts = nodes.operands(of);
    if (parts.empty() || nodes[parts[0]].type != type) return no_value;
    const bool are_halves = before == operation_of(action::from_halves) && parts.size() == 2;
    if (what == action::upper_half) return are_halves ? parts[1] : no_value;
    const bool is_undone = what == action_of(trunc) ? are_halves || before == zext || before == sext
                           : what == action::any_extend
                               ? before == trunc
                               : what == action_of(bitcast) && before == bitcast;
    return is_undone ? parts[0] : no_value;
}

inline value simplify_with_constant(node_list& nodes, action what, value a, value b) {
    using enum operation_id;
    const std::int64_t number = nodes[b].payload;
    const survivor left = survivor_with_constant(standard_operation(what), number,
                                                 nodes[b].type == type_id::i1 ? 1 : -1);
    if (left != survivor::neither) return left == survivor::first ? a : b;
    switch (standard_operation(what)) {
    case bit_and: return (low_mask(nodes[a].significant_bits) & ~raw(number)) == 0 ? a : no_value;
    case ult: return number == 0 ? nodes.constant(type_id::i1, 0) : no_value;
    case ne:
        return number == 0 && nodes[a].operation == zext
                   ? undo_conversion(nodes, action_of(trunc), type_id::i1, a)
                   : no_value;
    default: return no_value;
    }
}

/// It is `no_value` if the operation is needed. The operands are well typed.
inline value simplify(node_list& nodes, action what, type_id type, operand_values given) {
    const operand_facts a = nodes.facts(given.a);
    const operand_facts b = nodes.facts(given.b);
    if (what == action_of(operation_id::select))
        return given.b == given.c ? given.b
               : !a.is_constant   ? no_value
               : a.constant != 0  ? given.b
                                  : given.c;
    if (is_conversion(what) && a.type == type) return given.a;
    if (a.is_constant && (b.is_constant || given.b == no_value) && is_foldable(what))
        return nodes.constant(type,
                              fold(what, width_of(type), width_of(a.type), a.constant, b.constant));
    if (is_conversion(what)) return undo_conversion(nodes, what, type, given.a);
    if (a.is_constant && a.constant == 0 && is_among(operation_sets::shifting, what))
        return given.a;
    if (swaps_operands(what, a, b)) return simplify_with_constant(nodes, what, given.b, given.a);
    return b.is_constant ? simplify_with_constant(nodes, what, given.a, given.b) : no_value;
}

} // namespace ctisel::inline v1::detail::legalizing
