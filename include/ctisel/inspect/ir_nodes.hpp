// Walks a user's IR, and records how it is covered.
#pragma once

#include <cstddef>
#include <ctisel/code/sink.hpp>
#include <ctisel/ir/adaptor.hpp>
#include <map>
#include <span>
#include <vector>

namespace ctisel::inline v1::detail::inspection {

/// The node at each index. The selector must have accepted the IR's form.
template <class Ir>
std::map<std::size_t, typename Ir::node> nodes_of(const Ir& ir) {
    std::vector<typename Ir::node> waiting;
    if constexpr (ordered_ir<Ir>) {
        for (std::size_t i = 0; i < ir.node_count(); ++i) waiting.push_back(ir.node_at(i));
    } else {
        for (const typename Ir::node root : ir.roots()) waiting.push_back(root);
    }
    std::map<std::size_t, typename Ir::node> nodes;
    while (!waiting.empty()) {
        const typename Ir::node next = waiting.back();
        waiting.pop_back();
        if (!nodes.emplace(ir.index(next), next).second) continue;
        for (std::size_t i = 0; i < ir.operand_count(next); ++i)
            waiting.push_back(operand_node(ir, next, i));
        if constexpr (multi_result_ir<Ir>)
            for (std::size_t i = 1; i < ir.result_count(next); ++i)
                nodes.emplace(ir.index(next) + i, next);
    }
    return nodes;
}

/// A sink that keeps the rules, and drops the instructions.
struct rule_recorder {
    std::vector<applied_rule> applied;

    void emit(opcode /*code*/, std::span<const operand> /*operands*/) {}
    void extend(const operand& /*extra*/) {}
    void rule_applied(const applied_rule& rule) { applied.push_back(rule); }
};

} // namespace ctisel::inline v1::detail::inspection
