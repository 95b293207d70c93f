// Where each node of a commuted pattern lies in the IR.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/model/rule.hpp>
#include <ctisel/select/matcher/byte_writer.hpp>

namespace ctisel::inline v1::detail {

struct pattern_layout {
    const rule_model* rule;
    edge edges[max_pattern_nodes];             ///< By node.
    std::uint8_t positions[max_pattern_nodes]; ///< By node, for those that are no leaves.
    std::uint8_t nodes[max_pattern_nodes];     ///< By position.
    std::size_t position_count;

    /// Positions follow the IR's operand order, so that commuted patterns share their tests. The
    /// node is no leaf, unless it is the root.
    constexpr void place(std::size_t node, std::uint32_t swapped) {
        const std::size_t position = position_count++;
        positions[node] = static_cast<std::uint8_t>(position);
        nodes[position] = static_cast<std::uint8_t>(node);
        const std::size_t end = node + rule->nodes.items[node].extent;
        std::size_t child = node + 1;
        std::size_t reached_by = position << 3U; // See `make_edge`.
        if (((swapped >> node) & 1U) != 0) {
            const std::size_t second = child + rule->nodes.items[child].extent;
            place_operand(second, reached_by++, swapped);
            place_operand(child, reached_by++, swapped);
            child = second + rule->nodes.items[second].extent;
        }
        for (; child < end; child += rule->nodes.items[child].extent) {
            edges[child] = static_cast<edge>(reached_by++);
            if (rule->nodes.items[child].source->kind != word::in) place(child, swapped);
        }
    }
    constexpr void place_operand(std::size_t node, std::size_t reached_by, std::uint32_t swapped) {
        edges[node] = static_cast<edge>(reached_by);
        if (rule->nodes.items[node].source->kind != word::in) place(node, swapped);
    }

    constexpr std::uint8_t position_of_capture(std::size_t capture) const {
        return positions[rule->captures.items[capture].node];
    }

    /// Writes an expression over the rule's immediates, without its end. `self` is a position.
    constexpr void write_tokens(byte_writer& out, const term& expression, std::size_t self) const {
        for (std::size_t i = 0; expression.kind == word::operation && i < expression.children.size;
             ++i)
            write_tokens(out, *expression.children.items[i], self);
        if (expression.kind == word::operation) {
            out.apply(expression.operation->id);
        } else if (expression.kind == word::lit) {
            out.literal(expression.value);
        } else {
            out.payload(expression.kind == word::self
                            ? self
                            : position_of_capture(rule->find_capture(expression.name)));
        }
    }

    /// Returns the expression's offset.
    constexpr std::size_t write_expression(byte_writer& out, const term& expression,
                                           std::size_t self = 0) const {
        const std::size_t start = out.size;
        write_tokens(out, expression, self);
        return out.end_expression(start);
    }

    /// Returns the call's offset.
    constexpr std::size_t write_hook_call(byte_writer& out, std::size_t hooked_number) const {
        const std::size_t start = out.size;
        out.number(hooked_number);
        for (const capture& bound : rule->captures)
            out.byte(bound.operand->kind == word::in ? edges[bound.node] : positions[bound.node]);
        return start;
    }
};

constexpr pattern_layout lay_out(const rule_model& rule, std::uint32_t swapped) {
    pattern_layout layout{&rule, {root_edge}, {}, {}, 0};
    layout.place(0, swapped);
    return layout;
}

} // namespace ctisel::inline v1::detail
