// The shape of a function's control flow.
//
// An earlier block leads to every block, so all are reachable and dominators come first in the
// layout. A backward edge may go to any block but the first, which makes many loops irreducible.
// A block's first successor always lies ahead, so that a function can finish without loops.
#pragma once

#include "targets/common/luck.hpp"
#include <algorithm>
#include <bit>
#include <utility>
#include <vector>

namespace harness::random_programs {

enum class block_end : std::uint8_t { is_empty, jumps, branches, uses_table, returns, traps };

class flow_graph {
public:
    static constexpr std::size_t max_blocks = 64;

    struct shape {
        block_end end = block_end::returns;
        std::vector<std::size_t> successors;
        std::uint64_t dominators = ~std::uint64_t{0}; ///< A bit for each block, itself included.
    };
    std::vector<shape> blocks;

    flow_graph(luck& random, std::size_t count) : blocks(count) {
        std::vector<bool> is_reached(count);
        for (std::size_t i = 0; i + 1 < count; ++i) {
            choose_end(random, i, !is_reached[i + 1]);
            for (const std::size_t next : blocks[i].successors) is_reached[next] = true;
        }
        find_dominators();
    }

    std::size_t immediate_dominator(std::size_t of) const {
        return static_cast<std::size_t>(std::bit_width(blocks[of].dominators & ~bit(of))) - 1;
    }

    bool has_backward_edge(std::size_t from) const {
        return std::ranges::any_of(blocks[from].successors,
                                   [&](std::size_t to) { return to <= from; });
    }

    /// Whether some cycle can be entered at two blocks. Without the edges that go to a dominator,
    /// the graph then still has a cycle, and so cannot be taken apart from its exits.
    bool is_irreducible() const {
        std::uint64_t removed = 0;
        for (std::size_t round = 0; round < blocks.size(); ++round) {
            for (std::size_t i = blocks.size(); i-- > 0;) {
                const auto is_gone = [&](std::size_t to) {
                    return ((removed | blocks[i].dominators) & bit(to)) != 0;
                };
                if (std::ranges::all_of(blocks[i].successors, is_gone)) removed |= bit(i);
            }
        }
        return static_cast<std::size_t>(std::popcount(removed)) != blocks.size();
    }

private:
    static std::uint64_t bit(std::size_t position) { return std::uint64_t{1} << position; }

    void choose_end(luck& random, std::size_t at, bool must_reach_next) {
        const auto ahead = [&] {
            return at + 1 + random.below(std::min<std::size_t>(blocks.size() - at - 1, 5));
        };
        const auto anywhere = [&] {
            return at != 0 && random.one_in(2) ? 1 + random.below(at) : ahead();
        };
        shape& own = blocks[at];
        if (!must_reach_next && random.one_in(6)) {
            own.end = random.one_in(8) ? block_end::traps : block_end::returns;
            return;
        }
        own.successors = {must_reach_next ? at + 1 : ahead()};
        if (at != 0 && random.one_in(8)) {
            own.end = block_end::is_empty;
            own.successors = {at + 1};
        } else if (random.one_in(5)) {
            own.end = block_end::jumps;
        } else if (random.one_in(6)) {
            own.end = block_end::uses_table;
            for (std::size_t more = random.below(8); more > 0; --more)
                own.successors.push_back(anywhere());
        } else {
            own.end = block_end::branches;
            own.successors.push_back(anywhere());
        }
    }

    void find_dominators() {
        blocks[0].dominators = bit(0);
        for (bool has_changed = true; has_changed;) {
            has_changed = false;
            for (const shape& from : blocks) {
                for (const std::size_t to : from.successors) {
                    const std::uint64_t common =
                        blocks[to].dominators & (from.dominators | bit(to));
                    has_changed |= std::exchange(blocks[to].dominators, common) != common;
                }
            }
        }
    }
};

} // namespace harness::random_programs
