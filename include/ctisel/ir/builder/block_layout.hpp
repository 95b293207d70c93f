// Orders the reachable blocks. They keep the order in which they were placed, with two exceptions.
// A block waits until one of its predecessors has come, so that definitions precede their uses.
// And the blocks that only unlikely edges lead to come last.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/ir/builder/flow_graph.hpp>
#include <ctisel/ir/comparisons.hpp>
#include <ctisel/model/register_set.hpp>
#include <span>
#include <utility>

namespace ctisel::inline v1::detail::builder {

struct laid_out_blocks {
    std::span<const std::uint32_t> blocks;
    std::size_t hot_count = 0;
};

template <class Storage>
class block_layout {
public:
    /// These blocks' branches are to be written with the opposite comparison.
    array_in<Storage, std::uint32_t> inverted;

    constexpr laid_out_blocks run(draft<Storage>& f, flow_graph<Storage>& graph,
                                  bool is_ranked_as_placed) {
        const laid_out_blocks order =
            is_ranked_as_placed && !f.has_unlikely_edges
                ? laid_out_blocks{graph.by_rank.all(), graph.by_rank.size()}
                : reorder(f, graph);
        inverted.clear();
        for (const std::uint32_t *at = order.blocks.data(), *last = &order.blocks.back();
             at != last; ++at) {
            const index_range edges = f.blocks[*at].edges;
            if (edges.size() == 2 && f.edges[edges.first] == at[1]) turn_round(f, *at);
        }
        return order;
    }

private:
    [[gnu::noinline]] constexpr laid_out_blocks reorder(draft<Storage>& f,
                                                        flow_graph<Storage>& graph) {
        reordered_.clear();
        graph.stack.clear();
        graph[entry_block].is_ready = true;
        for (passed_ = 0; passed_ != f.placed.size(); ++passed_)
            if (graph[f.placed[passed_]].is_ready) add(f, graph, f.placed[passed_], false);
        const std::size_t hot_count = reordered_.size();
        for (std::size_t i = 0; i != hot_count && reordered_.size() != graph.by_rank.size(); ++i) {
            for (const std::uint32_t to : f.edges_of(reordered_[i]))
                if (!std::exchange(graph[to].is_ready, true)) add(f, graph, to, true);
        }
        return {reordered_.all(), hot_count};
    }

    /// Also adds the blocks that were passed over for want of this one.
    constexpr void add(draft<Storage>& f, flow_graph<Storage>& graph, std::uint32_t number,
                       bool is_cold) {
        for (;; number = graph.stack.pop()) {
            reordered_.try_push(number);
            const std::span<const std::uint32_t> edges = f.edges_of(number);
            const std::uint8_t unlikely = is_cold ? absent : f.blocks[number].unlikely_edge;
            for (std::size_t i = 0; i != edges.size(); ++i) {
                vertex& next = graph[edges[i]];
                if (next.is_ready || (unlikely != absent && i == unlikely)) continue;
                next.is_ready = true;
                if (f.blocks[edges[i]].place < passed_) graph.stack.try_push(edges[i]);
            }
            if (graph.stack.size() == 0) return;
        }
    }

    /// For a branch to the next block, that saves a jump.
    [[gnu::noinline]] constexpr void turn_round(draft<Storage>& f, std::uint32_t number) {
        const std::span<std::uint32_t> edges = f.edges_of(number);
        const node& exit = f.nodes()[f.exit_of(number)];
        if (exit.operation != operation_id::branch ||
            opposite_comparison(f.nodes()[exit.words[0]].operation) == operation_id::unknown)
            return;
        std::swap(edges[0], edges[1]);
        inverted.try_push(number);
    }

    array_in<Storage, std::uint32_t> reordered_;
    std::uint32_t passed_ = 0; ///< So many of the placed blocks have had their turn.
};

} // namespace ctisel::inline v1::detail::builder
