// Ranks the blocks of any flow graph in reverse post-order. It finds their dominators by the
// semi-NCA algorithm, which is near linear on irreducible graphs too.
#pragma once

#include <cstdint>
#include <ctisel/ir/builder/dominators.hpp>
#include <span>

namespace ctisel::inline v1::detail::builder {

/// The arrays are kept from one function to the next.
template <class Storage>
class searched_ranking {
public:
    /// Returns false if a block that can be reached is not placed, or does not end.
    [[gnu::noinline]] constexpr bool run(draft<Storage>& f, flow_graph<Storage>& graph,
                                         dominator_tree<Storage>& tree) {
        graph.clear(f);
        tree.clear(f.blocks.size());
        if (!search(f, graph.stack)) return false;
        while (graph.stack.size() != 0) graph.give_rank(graph.stack.pop());
        for (std::uint32_t rank = 0; rank != graph.by_rank.size(); ++rank)
            for (const std::uint32_t to : f.edges_of(graph.by_rank[rank]))
                graph.connect(rank, graph[to]);
        find_semidominators(graph);
        for (std::uint32_t rank = 1; rank != graph.by_rank.size(); ++rank) {
            const std::uint32_t number = graph.by_rank[rank];
            const visit& it = visits_[number];
            const std::uint32_t bound = graph[by_preorder_[it.semidominator]].rank;
            tree.attach_to(tree.dominator_within(graph[it.parent].rank, bound));
            for (const std::uint32_t to : f.edges_of(number))
                if (graph[to].rank <= rank) tree.add_back_edge(rank, graph[to].rank);
        }
        return true;
    }

private:
    struct visit {
        std::uint32_t preorder = none;
        std::uint32_t parent = 0;
        std::uint32_t edges_followed = 0;
        std::uint32_t semidominator = 0; ///< As a `preorder`.
        std::uint32_t lowest = 0;        ///< The least semidominator on the way up to `ancestor`.
        std::uint32_t ancestor = 0;
    };

    /// A later block is searched first, so that the ranks follow the text where they can, and each
    /// loop's blocks lie together.
    constexpr bool search(draft<Storage>& f, array_in<Storage, std::uint32_t>& post_order) {
        visits_.assign(f.blocks.size(), {});
        by_preorder_.clear();
        post_order.clear();
        if (!enter(f, entry_block, entry_block)) return false;
        for (std::uint32_t at = entry_block;;) {
            visit& it = visits_[at];
            const std::span<const std::uint32_t> edges = f.edges_of(at);
            if (it.edges_followed == edges.size()) {
                post_order.try_push(at);
                if (at == entry_block) return true;
                at = it.parent;
                continue;
            }
            const std::size_t position = it.edges_followed++;
            const bool ascends = f.blocks[edges.front()].place < f.blocks[edges.back()].place;
            const std::uint32_t to = edges[ascends ? edges.size() - 1 - position : position];
            if (visits_[to].preorder != none) continue;
            if (!enter(f, to, at)) return false;
            at = to;
        }
    }

    constexpr bool enter(draft<Storage>& f, std::uint32_t number, std::uint32_t from) {
        if (!f.blocks[number].has_ended) [[unlikely]]
            return f.blocks[number].place == none
                       ? f.fail_at(build_error::label_not_placed, f.exit_of(from))
                       : f.fail(build_error::falls_off_the_end);
        visits_[number].preorder = by_preorder_.count();
        visits_[number].parent = from;
        return by_preorder_.try_push(number);
    }

    constexpr void find_semidominators(flow_graph<Storage>& graph) {
        for (std::uint32_t order = by_preorder_.count(); --order != 0;) {
            const std::uint32_t number = by_preorder_[order];
            visit& it = visits_[number];
            std::uint32_t least = none;
            graph.for_each_predecessor(graph[number], [&](std::uint32_t from) {
                const std::uint32_t found = lowest_above(graph.by_rank[from], order);
                if (found < least) least = found;
            });
            it.semidominator = it.lowest = least;
            it.ancestor = it.parent;
        }
    }

    /// The least semidominator on the search's path up from a block, among the blocks after
    /// `order`. The path is halved on the way.
    constexpr std::uint32_t lowest_above(std::uint32_t from, std::uint32_t order) {
        std::uint32_t least = visits_[from].preorder;
        while (visits_[from].preorder > order) {
            visit& it = visits_[from];
            if (const visit& above = visits_[it.ancestor]; above.preorder > order) {
                if (above.lowest < it.lowest) it.lowest = above.lowest;
                it.ancestor = above.ancestor;
            }
            if (it.lowest < least) least = it.lowest;
            from = it.ancestor;
        }
        return least;
    }

    array_in<Storage, visit> visits_; ///< By block.
    array_in<Storage, std::uint32_t> by_preorder_;
};

} // namespace ctisel::inline v1::detail::builder
