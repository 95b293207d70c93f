// The dominator tree, in which a block goes by its rank.
//
// Besides its immediate dominator, each block has a leap to a higher one. The leaps' lengths are
// skew-binary, so any dominator is a logarithmic number of steps away.
#pragma once

#include <cstdint>
#include <ctisel/ir/builder/flow_graph.hpp>
#include <initializer_list>
#include <utility>

namespace ctisel::inline v1::detail::builder {

/// A way up the dominator tree.
struct step_up {
    std::uint32_t to = 0;
    /// The highest rank of a loop on the paths from there to here, if this block is in the loop.
    std::uint32_t reach = 0;
};

struct tree_node {
    step_up dominator;
    step_up leap;
    std::uint32_t depth = 0;
    std::uint32_t loop_end = 0; ///< For a loop's header, the highest rank in the loop.
    // SSA form:
    std::uint32_t known_variable = 0; ///< The variable that has `known_value` on entry.
    std::uint32_t known_value = 0;
};

template <class Storage>
class dominator_tree {
public:
    constexpr tree_node& operator[](std::uint32_t rank) { return nodes_[rank]; }

    /// It leaves only the entry, and room for the other blocks.
    constexpr void clear(std::size_t block_count) {
        nodes_.clear();
        nodes_.try_reserve(block_count);
        nodes_.push_reserved({});
        first_header_ = none;
        last_latch_ = 0;
    }

    /// Adds the block of the next rank.
    [[gnu::always_inline]] constexpr void attach_to(std::uint32_t dominator) {
        const tree_node& above = nodes_[dominator];
        const tree_node& higher = nodes_[above.leap.to];
        const bool is_long = above.depth + nodes_[higher.leap.to].depth == 2 * higher.depth;
        nodes_.push_reserved(
            {{dominator}, {is_long ? higher.leap.to : dominator}, above.depth + 1});
    }

    /// They must come in the order of their latches.
    constexpr void add_back_edge(std::uint32_t latch, std::uint32_t header) {
        nodes_[header].loop_end = last_latch_ = latch;
        if (header < first_header_) first_header_ = header;
    }

    /// Gives the steps their reach, once every block is attached.
    [[gnu::noinline]] constexpr void measure_loops(flow_graph<Storage>& graph) {
        widen_loops();
        auto& loops = graph.stack;
        loops.clear();
        for (std::uint32_t rank = first_header_; rank <= last_latch_; ++rank) {
            tree_node& it = nodes_[rank];
            if (it.loop_end != 0) loops.try_push(rank);
            if (loops.size() == 0) continue;
            if (loops.last() > it.dominator.to && graph[graph.by_rank[rank]].incoming_count != 1)
                it.dominator.reach = end_of_outermost(loops.all(), it.dominator.to);
            it.leap.reach = reach_of_leap(it);
            while (loops.size() != 0 && nodes_[loops.last()].loop_end == rank) loops.pop();
        }
    }

    /// The highest dominator whose rank is at least `first`, and from which no path to the block
    /// has a rank of `end` or more on the way. The block's own rank is at most `end`.
    [[gnu::always_inline]] constexpr std::uint32_t climb(std::uint32_t from, std::uint32_t first,
                                                         std::uint32_t end) const {
        const auto can_take = [&](const step_up& it) { return it.to >= first && it.reach < end; };
        while (from > first) {
            if (const tree_node& it = nodes_[from]; can_take(it.leap)) {
                from = it.leap.to;
            } else if (can_take(it.dominator)) {
                from = it.dominator.to;
            } else {
                break;
            }
        }
        return from;
    }

    /// The block itself or its lowest dominator, whose rank is at most `bound`.
    [[gnu::always_inline]] constexpr std::uint32_t dominator_within(std::uint32_t from,
                                                                    std::uint32_t bound) const {
        while (from > bound)
            from = nodes_[from].leap.to >= bound ? nodes_[from].leap.to : nodes_[from].dominator.to;
        return from;
    }

    /// The second block must be reachable.
    constexpr bool dominates(std::uint32_t upper, std::uint32_t lower) const {
        return upper == 0 || dominator_within(lower, upper) == upper;
    }

    [[gnu::always_inline]] constexpr std::uint32_t common_dominator(std::uint32_t a,
                                                                    std::uint32_t b) const {
        if (a < b) std::swap(a, b);
        a = dominator_within(a, b);
        // Where the one's dominators leap, those of the other that have their depth do too.
        while (a != b) {
            if (nodes_[a].depth < nodes_[b].depth) std::swap(a, b);
            const tree_node& deeper = nodes_[a];
            const tree_node& other = nodes_[b];
            if (deeper.depth != other.depth) {
                a = nodes_[deeper.leap.to].depth >= other.depth ? deeper.leap.to
                                                                : deeper.dominator.to;
            } else {
                const bool can_leap = deeper.leap.to != other.leap.to;
                a = can_leap ? deeper.leap.to : deeper.dominator.to;
                b = can_leap ? other.leap.to : other.dominator.to;
            }
        }
        return a;
    }

private:
    /// A loop is the ranks from a header to its last back edge, widened until loops nest.
    constexpr void widen_loops() {
        for (std::uint32_t header = last_latch_; header >= first_header_; --header) {
            std::uint32_t& end = nodes_[header].loop_end;
            for (std::uint32_t rank = header + 1; rank <= end; ++rank) {
                if (nodes_[rank].loop_end > rank) rank = nodes_[rank].loop_end;
                if (rank > end) end = rank;
            }
        }
    }

    /// Of the loops that start after a rank. `loops` has headers, from the outside in.
    constexpr std::uint32_t end_of_outermost(std::span<const std::uint32_t> loops,
                                             std::uint32_t after) const {
        const std::size_t outermost =
            first_not_before(0, loops.size(), [&](std::size_t i) { return loops[i] <= after; });
        return nodes_[loops[outermost]].loop_end;
    }

    constexpr std::uint32_t reach_of_leap(const tree_node& it) const {
        std::uint32_t highest = it.dominator.reach;
        if (it.leap.to == it.dominator.to) return highest;
        const tree_node& above = nodes_[it.dominator.to];
        for (const std::uint32_t reach : {above.leap.reach, nodes_[above.leap.to].leap.reach})
            if (reach > highest) highest = reach;
        return highest;
    }

    array_in<Storage, tree_node> nodes_;
    std::uint32_t first_header_ = none; ///< The entry has no label, so it is never 0.
    std::uint32_t last_latch_ = 0;
};

/// Checks that each operand from before a label dominates its user.
template <class Storage>
constexpr bool are_operands_available(draft<Storage>& f, flow_graph<Storage>& graph,
                                      const dominator_tree<Storage>& tree) {
    for (std::uint32_t user = f.first_far_user; user != 0; user = f.nodes()[user].link) {
        const std::uint32_t rank = graph[f.nodes()[user].block].rank;
        if (rank == none) continue;
        for (const std::uint32_t each : f.operands_of(f.nodes()[user]))
            if (!tree.dominates(graph[f.nodes()[each].block].rank, rank))
                return f.fail_at(build_error::value_not_available, user);
    }
    return true;
}

} // namespace ctisel::inline v1::detail::builder
