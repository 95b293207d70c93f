// The nodes that one pattern covers, by position.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/matcher/bytecode.hpp>
#include <ctisel/matcher/tables.hpp>
#include <ctisel/model/integer_operations.hpp>
#include <ctisel/select/detail/workspace.hpp>

namespace ctisel::detail {

// Positions are written before they are read; clearing them would cost more than most matches.
// NOLINTBEGIN(*-member-init)
template <class Workspace>
struct site {
    using node = typename Workspace::node;
    using state = typename Workspace::state;

    const Workspace& work;
    node nodes[max_positions];
    state* states[max_positions];

    constexpr explicit site(const Workspace& within) : work(within) {}

    /// `root_state` is that of one of the root's results.
    constexpr void start(node root, state& root_state) {
        nodes[0] = root;
        states[0] = &root_state;
    }

    [[gnu::always_inline]] constexpr state& state_at(edge at) const {
        return at == root_edge ? *states[0]
                               : work.operand_state(nodes[position_of(at)], operand_of(at));
    }
    [[gnu::always_inline]] constexpr node node_at(edge at) const {
        return at == root_edge ? nodes[0]
                               : work.operand_node(nodes[position_of(at)], operand_of(at));
    }

    [[gnu::always_inline]] constexpr void enter(std::size_t position, edge at) {
        states[position] = &state_at(at);
        nodes[position] = node_at(at);
    }
    [[gnu::always_inline]] constexpr void enter_all(const rule_header& header) {
        for (std::size_t i = 0; i < header.entered_count; ++i) enter(i + 1, header.entered[i]);
    }

    /// A constant is read at its type's width, whatever the IR keeps above that.
    [[gnu::always_inline]] constexpr std::int64_t payload(std::size_t position) const {
        const std::int64_t bits = work.ir.constant(nodes[position]);
        if (states[position]->operation != constant_leaf) return bits;
        return sign_extend(bits, Workspace::tables::types[states[position]->type].bits);
    }

    constexpr std::int64_t evaluate(const std::uint8_t* expression) const {
        std::int64_t stack[2 * max_expression_depth + 4];
        std::size_t depth = 0;
        byte_reader code(expression);
        for (std::uint8_t token = code.byte(); token != last_token; token = code.byte()) {
            if (token < first_operator) {
                stack[depth++] =
                    token == number_token ? unfold_sign(code.number()) : payload(code.byte());
                continue;
            }
            const auto operation = static_cast<operation_id>(token - first_operator);
            const unsigned arity = immediate_arity(operation);
            depth -= arity;
            const std::int64_t* operands = stack + depth;
            const std::int64_t value = apply_to_immediates(
                operation, operands[0], arity > 1 ? operands[1] : 0, arity > 2 ? operands[2] : 0);
            stack[depth++] = value;
        }
        return depth == 0 ? 0 : stack[0];
    }
};
// NOLINTEND(*-member-init)

} // namespace ctisel::detail
