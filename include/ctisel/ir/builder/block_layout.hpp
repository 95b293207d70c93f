// Orders the reachable blocks. They keep the order in which they were placed, with two exceptions.
// A block waits until one of its predecessors has come, so that definitions precede their uses.
// And the blocks that only unlikely edges lead to come last.
#pragma once

#include <cstdint>
#include <ctisel/ir/builder/flow_graph.hpp>
#include <ctisel/ir/comparisons.hpp>
#include <ctisel/model/register_set.hpp>
#include <span>
#include <utility>

namespace ctisel::inline v1::detail::builder {

template <class Storage>
struct block_layout {
    array_in<Storage, std::uint32_t> order;
    std::uint32_t hot_count = 0;

    constexpr void build(draft<Storage>& f, flow_graph<Storage>& graph) {
        order.clear();
        graph.stack.clear();
        graph[entry_block].is_ready = true;
        for (const std::uint32_t number : f.placed.all()) {
            graph[number].is_passed = true;
            if (graph[number].is_ready) add(f, graph, number, false);
        }
        hot_count = order.count();
        for (std::uint32_t i = 0; i != hot_count && order.size() != graph.by_rank.size(); ++i) {
            for (const std::uint32_t to : f.edges_of(order[i]))
                if (!std::exchange(graph[to].is_ready, true)) add(f, graph, to, true);
        }
        for (std::uint32_t i = 1; i < order.size(); ++i)
            choose_sense(f, graph, order[i - 1], order[i]);
    }

private:
    /// Also adds the blocks that were passed over for want of this one.
    constexpr void add(draft<Storage>& f, flow_graph<Storage>& graph, std::uint32_t number,
                       bool is_cold) {
        for (;; number = graph.stack.pop()) {
            order.try_push(number);
            const std::span<const std::uint32_t> edges = f.edges_of(number);
            const std::uint8_t unlikely = is_cold ? absent : f.blocks[number].unlikely_edge;
            for (std::size_t i = 0; i != edges.size(); ++i) {
                vertex& next = graph[edges[i]];
                if (next.is_ready || (unlikely != absent && i == unlikely)) continue;
                next.is_ready = true;
                if (next.is_passed) graph.stack.try_push(edges[i]);
            }
            if (graph.stack.size() == 0) return;
        }
    }

    /// A branch to the next block is turned round, which saves a jump.
    static constexpr void choose_sense(draft<Storage>& f, flow_graph<Storage>& graph,
                                       std::uint32_t number, std::uint32_t next) {
        const std::span<std::uint32_t> edges = f.edges_of(number);
        if (edges.size() != 2 || edges[0] != next) return;
        const node& exit = f.nodes()[f.exit_of(number)];
        if (exit.operation != operation_id::branch ||
            opposite_comparison(f.nodes()[exit.words[0]].operation) == operation_id::unknown)
            return;
        std::swap(edges[0], edges[1]);
        graph[number].is_inverted = true;
    }
};

} // namespace ctisel::inline v1::detail::builder
