// Ranks the blocks in the order in which they were placed, and finds their dominators in that one
// pass. It serves if every edge that leads back goes to a dominator, as in all structured code.
#pragma once

#include <cstdint>
#include <ctisel/ir/builder/dominators.hpp>

namespace ctisel::inline v1::detail::builder {

/// Returns false if that order does not serve, or the function has a mistake.
template <class Storage>
[[gnu::noinline]] constexpr bool rank_as_placed(draft<Storage>& f, flow_graph<Storage>& graph,
                                                dominator_tree<Storage>& tree) {
    graph.clear(f);
    tree.clear(f.blocks.size());
    std::size_t reached = 1;
    for (const std::uint32_t number : f.placed.all()) {
        if (const std::uint32_t first = graph[number].first_incoming; first != none) {
            const incoming_edge* edge = &graph.incoming[first];
            std::uint32_t dominator = edge->from;
            while (edge->next != none) {
                edge = &graph.incoming[edge->next];
                dominator = tree.common_dominator(dominator, edge->from);
            }
            tree.attach_to(dominator);
        } else if (number != entry_block) {
            continue;
        }
        const block& placed = f.blocks[number];
        if (!placed.has_ended) return false;
        const std::uint32_t rank = graph.give_rank(number);
        for (std::uint32_t edge = placed.edges.first, end = placed.edges.end; edge != end; ++edge) {
            vertex& next = graph[f.edges[edge]];
            if (next.first_incoming == none) ++reached;
            graph.connect(rank, next);
            if (next.rank == none) continue;
            if (!tree.dominates(next.rank, rank)) return false;
            tree.add_back_edge(rank, next.rank);
        }
    }
    // A block that was reached only after its turn has no rank, and nor has one that is not placed.
    return reached == graph.by_rank.size();
}

} // namespace ctisel::inline v1::detail::builder
