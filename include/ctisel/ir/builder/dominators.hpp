// The dominator tree, by the semi-NCA algorithm, which is near linear on irreducible graphs too.
//
// Besides its immediate dominator, each block has a leap to a higher one. The leaps' lengths are
// skew-binary, so any dominator is a logarithmic number of steps away.
#pragma once

#include <cstdint>
#include <ctisel/ir/builder/flow_graph.hpp>
#include <initializer_list>

namespace ctisel::inline v1::detail::builder {

template <class Storage>
class dominator_tree {
public:
    constexpr explicit dominator_tree(flow_graph<Storage>& graph) : graph_(graph) {}

    [[gnu::noinline]] constexpr void build() {
        find_semidominators();
        widen_loops();
        for (const std::uint32_t number : graph_.by_rank.all().subspan(1)) attach(number);
    }

    /// The highest dominator whose rank is at least `first`, and from which no path to the block
    /// has a rank of `end` or more on the way.
    [[gnu::always_inline]] constexpr std::uint32_t climb(std::uint32_t from, std::uint32_t first,
                                                         std::uint32_t end = none) {
        const auto can_take = [&](const step_up& step) {
            return step.rank >= first && step.reach < end;
        };
        while (from != entry_block) {
            const vertex& it = graph_[from];
            if (can_take(it.leap)) {
                from = it.leap.to;
            } else if (can_take(it.dominator)) {
                from = it.dominator.to;
            } else {
                break;
            }
        }
        return from;
    }

    /// The second block must be reachable.
    constexpr bool dominates(std::uint32_t upper, std::uint32_t lower) {
        return upper == lower || upper == entry_block || climb(lower, graph_[upper].rank) == upper;
    }

private:
    constexpr void find_semidominators() {
        for (std::uint32_t order = graph_.by_preorder.count(); --order != 0;) {
            const std::uint32_t number = graph_.by_preorder[order];
            vertex& it = graph_[number];
            std::uint32_t least = graph_[it.parent].preorder;
            if (it.incoming_count != 1)
                graph_.for_each_predecessor(number, [&](std::uint32_t from) {
                    const std::uint32_t found = lowest_above(from, order);
                    if (found < least) least = found;
                });
            it.semidominator = it.lowest = least;
            it.ancestor = it.parent;
        }
    }

    /// The least semidominator on the search's path up from a block, among the blocks after
    /// `order`. The path is halved on the way.
    constexpr std::uint32_t lowest_above(std::uint32_t from, std::uint32_t order) {
        std::uint32_t least = graph_[from].preorder;
        while (graph_[from].preorder > order) {
            vertex& it = graph_[from];
            if (const vertex& above = graph_[it.ancestor]; above.preorder > order) {
                if (above.lowest < it.lowest) it.lowest = above.lowest;
                it.ancestor = above.ancestor;
            }
            if (it.lowest < least) least = it.lowest;
            from = it.ancestor;
        }
        return least;
    }

    /// A loop is the ranks from a header to its last back edge, widened until loops nest.
    constexpr void widen_loops() {
        for (std::uint32_t header = graph_.by_rank.count(); --header != 0;) {
            std::uint32_t& end = graph_[graph_.by_rank[header]].loop_end;
            for (std::uint32_t rank = header + 1; rank <= end; ++rank) {
                const std::uint32_t inner = graph_[graph_.by_rank[rank]].loop_end;
                if (inner > rank) rank = inner;
                if (rank > end) end = rank;
            }
        }
    }

    constexpr void attach(std::uint32_t number) {
        vertex& it = graph_[number];
        auto& loops = graph_.stack;
        while (loops.size() != 0 && graph_[loops.last()].loop_end < it.rank) loops.pop();
        if (it.loop_end != 0) loops.try_push(number);

        it.dominator.to = it.parent;
        if (it.incoming_count != 1) {
            const std::uint32_t bound = graph_[graph_.by_preorder[it.semidominator]].rank;
            const std::uint32_t below = climb(it.parent, bound);
            it.dominator.to = graph_[below].rank == bound ? below : graph_[below].dominator.to;
            const std::size_t outermost = first_not_before(0, loops.size(), [&](std::size_t i) {
                return graph_[loops[i]].rank <= graph_[it.dominator.to].rank;
            });
            if (outermost != loops.size()) it.dominator.reach = graph_[loops[outermost]].loop_end;
        }

        const vertex& above = graph_[it.dominator.to];
        const vertex& higher = graph_[above.leap.to];
        it.dominator.rank = above.rank;
        it.depth = above.depth + 1;
        it.leap = it.dominator;
        if (above.depth - higher.depth != higher.depth - graph_[higher.leap.to].depth) return;
        it.leap.to = higher.leap.to;
        it.leap.rank = higher.leap.rank;
        for (const std::uint32_t reach : {above.leap.reach, higher.leap.reach})
            if (reach > it.leap.reach) it.leap.reach = reach;
    }

    flow_graph<Storage>& graph_;
};

} // namespace ctisel::inline v1::detail::builder
