// Finds out quickly whether a function has anything for the pass to do.
#pragma once

#include <cstddef>
#include <ctisel/legalize/constants.hpp>
#include <ctisel/legalize/input.hpp>

namespace ctisel::inline v1::detail::legalizing {

template <class Ir>
constexpr operand_facts facts_of_operand(const Ir& ir, typename Ir::node user,
                                         std::size_t position) {
    if (position >= ir.operand_count(user)) return {};
    const typename Ir::node source = operand_node(ir, user, position);
    const std::size_t result = operand_result(ir, user, position);
    if (!verified_ir<Ir> && (ir.index(source) >= ir.size() || result >= result_count(ir, source)))
        return {};
    const type_id type = result_type(ir, source, result);
    if (ir.operation(source) != operation_id::constant) return {type};
    return {type, true, canonical_constant(ir.constant(source), width_of(type))};
}

template <class Ir>
[[gnu::noinline]] constexpr bool is_illegal(const active_plan& plan, const Ir& ir,
                                            typename Ir::node at) {
    for (std::size_t i = 0; i != result_count(ir, at); ++i)
        if (!plan.tables.layout.is_held(result_type(ir, at, i))) return true;
    if (ir.operation(at) == operation_id::jump_table)
        return plan.tables.indices.needs_conversion(facts_of_operand(ir, at, 0).type);
    const action what = action_of(ir.operation(at));
    return is_among(operation_sets::expandable, what) &&
           plan.find(query_for(what, ir.type(at), facts_of_operand(ir, at, 0),
                               facts_of_operand(ir, at, 1))) != nullptr;
}

template <class Ir>
constexpr bool has_constant_operand(const Ir& ir, typename Ir::node at) {
    const auto is_constant = [&](typename Ir::node source) {
        return (verified_ir<Ir> || ir.index(source) < ir.size()) &&
               ir.operation(source) == operation_id::constant;
    };
    return ir.operand_count(at) == 2 &&
           (is_constant(operand_node(ir, at, 1)) || is_constant(operand_node(ir, at, 0)));
}

constexpr bool is_in(unsigned types, type_id wanted) {
    return (types >> static_cast<unsigned>(wanted) % 32 & 1U) != 0;
}

constexpr bool has_unheld_type(const active_plan& plan, function_type type) {
    for (const type_id each : type.parameters)
        if (is_in(plan.tables.layout.unheld, each)) return true;
    for (const type_id each : type.results)
        if (is_in(plan.tables.layout.unheld, each)) return true;
    return false;
}

/// The position of the next illegal node, or the end. For most nodes, it tests one bit.
template <ordered_ir Ir>
[[gnu::noinline]] constexpr std::size_t find_work(const active_plan& plan, const Ir& ir,
                                                  std::size_t position) {
    const suspect_types* const suspects = plan.table.suspects;
#pragma GCC unroll 4
    for (const std::size_t count = ir.node_count(); position != count; ++position) {
        const typename Ir::node at = ir.node_at(position);
        // A user's own operation shares some other's entry, which can only raise a false alarm.
        const suspect_types& suspect =
            suspects[static_cast<unsigned>(ir.operation(at)) % operator_set::capacity];
        if (!is_in(suspect.with_constant, ir.type(at))) [[likely]]
            continue;
        if ((is_in(suspect.always, ir.type(at)) || has_constant_operand(ir, at)) &&
            is_illegal(plan, ir, at))
            break;
    }
    return position;
}

template <ordered_ir Ir>
constexpr bool has_work(const active_plan& plan, const Ir& ir, function_type type) {
    return has_unheld_type(plan, type) || find_work(plan, ir, 0) != ir.node_count();
}

} // namespace ctisel::inline v1::detail::legalizing
