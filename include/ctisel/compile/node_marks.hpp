// Which of the user's numbers each node's instructions carry.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/code/arena_list.hpp>
#include <ctisel/compile/compile_error.hpp>
#include <ctisel/dsl/operation_table.hpp>
#include <ctisel/ir/adaptor.hpp>
#include <ctisel/model/integer_operations.hpp>
#include <span>

namespace ctisel::inline v1::detail {

/// Whether a standard operation loads or traps. The whole table would take far more of a program.
constexpr bool may_fault(operation_id operation) {
    constexpr operator_set faulting = operations_where(
        [](const operation_row& row) { return (row.properties & (loads | traps)) != 0; });
    return static_cast<std::size_t>(operation) < standard_operation_count &&
           faulting.contains(operation);
}

/// By index. A load that is folded into its user gives that user its number, since it is the load
/// that a trap is about. The result is empty if the arena is too small.
template <marked_ir Ir>
std::span<const std::uint32_t> find_node_marks(const Ir& ir, const arena_list& selected,
                                               arena& memory) {
    enum class role : std::uint8_t { other, emitted, folded_access };
    const std::span<std::uint32_t> marks = memory.take<std::uint32_t>(ir.size());
    arena scratch = memory;
    const std::span<role> roles = scratch.take<role>(ir.size());
    if (scratch.exhausted()) return {};
    for (std::size_t i = 0; i != selected.size(); ++i) roles[selected.origin(i)] = role::emitted;

    for (std::size_t position = 0; position != ir.node_count(); ++position) {
        const typename Ir::node at = ir.node_at(position);
        const std::size_t index = ir.index(at);
        bool has_access = may_fault(ir.operation(at));
        marks[index] = ir.mark(at);
        for (std::size_t i = ir.operand_count(at); i-- > 0;) {
            const std::size_t used = ir.index(operand_node(ir, at, i));
            if (roles[used] != role::folded_access) continue;
            marks[index] = marks[used];
            has_access = true;
        }
        if (has_access && roles[index] == role::other) roles[index] = role::folded_access;
    }
    return marks;
}

/// Adds what is known of an error's node. An IR of the user's own knows its nodes by their indices.
template <class Ir>
void describe_node([[maybe_unused]] const Ir& ir, [[maybe_unused]] compile_error& error) {
    if constexpr (marked_ir<Ir> || sequential_ir<Ir>) {
        for (std::size_t position = 0; position != ir.node_count(); ++position) {
            const typename Ir::node at = ir.node_at(position);
            if (ir.index(at) != error.node) continue;
            error.operation = ir.operation(at);
            error.type = ir.type(at);
            if constexpr (marked_ir<Ir>) error.mark = ir.mark(at);
        }
    }
}

} // namespace ctisel::inline v1::detail
