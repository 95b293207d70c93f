// The nodes that one pattern covers, by position.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/select/matcher/bytecode.hpp>
#include <ctisel/select/workspace.hpp>

namespace ctisel::inline v1::detail {

// Positions are written before they are read; clearing them would cost more than most matches.
// NOLINTBEGIN(*-member-init)
template <class Workspace>
struct matched_nodes {
    using tables = typename Workspace::tables;
    using node = typename Workspace::node;
    using state = typename Workspace::state;

    const Workspace& work;
    state& root_state; ///< The state of one of the root's results.
    node nodes[tables::summary.most_positions];

    constexpr matched_nodes(const Workspace& within, node root, state& of_root)
        : work(within), root_state(of_root) {
        nodes[0] = root;
    }

    [[gnu::always_inline]] constexpr state& operand_state(edge at) const {
        return work.operand_state(nodes[position_of(at)], operand_of(at));
    }
    [[gnu::always_inline]] constexpr node operand_node(edge at) const {
        return work.operand_node(nodes[position_of(at)], operand_of(at));
    }
    [[gnu::always_inline]] constexpr state& leaf_state(edge at) const {
        return at == root_edge ? root_state : operand_state(at);
    }
    [[gnu::always_inline]] constexpr node leaf_node(edge at) const {
        return at == root_edge ? nodes[0] : operand_node(at);
    }

    constexpr void enter(std::size_t position, edge at) { nodes[position] = operand_node(at); }
    [[gnu::flatten]] constexpr void enter_all(pattern_view pattern) {
        const std::size_t count = pattern.entered_count();
        if (count == 0) return;
        const edge* entered = pattern.entered();
        for (std::size_t i = 0; i != count; ++i) enter(i + 1, entered[i]);
    }

    /// A constant is read at its type's width, whatever the IR keeps above that. An undefined value
    /// that is selected as a constant is zero.
    [[gnu::always_inline]] constexpr std::int64_t constant(std::size_t position) const {
        if constexpr (tables::promises_upper_bits) {
            if (work.ir.operation(nodes[position]) == operation_id::undefined) return 0;
        }
        if constexpr (Workspace::are_constants_extended) return work.ir.constant(nodes[position]);
        return tables::types[work.state_of(nodes[position]).type].extend(
            work.ir.constant(nodes[position]));
    }
    constexpr std::int64_t payload(std::size_t position) const {
        return work.state_of(nodes[position]).operation == constant_leaf
                   ? constant(position)
                   : work.ir.constant(nodes[position]);
    }
};
// NOLINTEND(*-member-init)

} // namespace ctisel::inline v1::detail
