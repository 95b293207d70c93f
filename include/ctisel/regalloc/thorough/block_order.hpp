// Orders the blocks for the scan, finds the loops and estimates how often each block runs.
//
// A depth-first search finds the back edges. Without them the graph has no cycle, even if it is
// irreducible, so the blocks can be sorted topologically. In that order the scan reaches a block
// after its dominators, and so meets each definition before its uses.
#pragma once

#include <cstdint>
#include <ctisel/regalloc/thorough/function.hpp>

namespace ctisel::inline v1::detail::regalloc::thorough {

class block_order {
public:
    explicit block_order(function& f) : f_(f) {}

    bool run() {
        f_.order = f_.memory.take_uninitialised<std::uint32_t>(f_.blocks.size());
        visits_ = f_.memory.take<visit>(f_.blocks.size());
        if (!f_.has_memory()) return false;
        find_back_edges();
        rank_blocks();
        nest_loops();
        estimate_frequencies();
        return true;
    }

private:
    static constexpr std::uint32_t iterations = 8;
    static constexpr std::uint32_t highest_frequency = 1U << 24U;

    /// A block's part in a depth-first search.
    struct visit {
        enum : std::uint8_t { unseen, open, closed } state = unseen;
        std::uint32_t parent = none;
        std::uint32_t next_edge = 0;
    };

    /// A back edge leads to a block that is still open in the search. This lists the incoming edges
    /// too.
    void find_back_edges() {
        visits_[0].state = visit::open;
        for (std::uint32_t at = 0; at != none;) {
            visit& current = visits_[at];
            if (current.next_edge == f_.blocks[at].edges.end) {
                current.state = visit::closed;
                at = current.parent;
                continue;
            }
            edge& taken = f_.edges[current.next_edge];
            block& target = f_.blocks[taken.to];
            taken.next_incoming = target.first_incoming;
            target.first_incoming = current.next_edge++;
            ++target.incoming_count;
            taken.is_back = visits_[taken.to].state == visit::open;
            if (visits_[taken.to].state == visit::unseen) {
                visits_[taken.to] = {visit::open, at, target.edges.first};
                at = taken.to;
            }
        }
    }

    /// Keeps the layout's order, but pulls in a block's predecessors first. So a cold block that
    /// was moved to the end is still scanned within its loop.
    void rank_blocks() {
        std::uint32_t count = 0;
        for (std::uint32_t root = 0; root < f_.blocks.size(); ++root) {
            if (visits_[root].state != visit::closed) continue;
            visits_[root] = {visit::open, none, f_.blocks[root].first_incoming};
            for (std::uint32_t at = root; at != none;) {
                visit& current = visits_[at];
                if (current.next_edge == none) {
                    block& it = f_.blocks[at];
                    it.rank = count;
                    it.start = f_.position_count;
                    f_.position_count = it.end() + 1;
                    f_.order[count++] = at;
                    at = current.parent;
                    continue;
                }
                const edge& incoming = f_.edges[current.next_edge];
                current.next_edge = incoming.next_incoming;
                if (incoming.is_back || visits_[incoming.from].state != visit::closed) continue;
                visits_[incoming.from] = {visit::open, at, f_.blocks[incoming.from].first_incoming};
                at = incoming.from;
            }
        }
        f_.order = f_.order.first(count);
    }

    /// A loop is the stretch from a header to its last back edge, widened until loops nest.
    void nest_loops() {
        for (const edge& each : f_.edges) {
            std::uint32_t& end = f_.blocks[each.to].loop_end;
            if (each.is_back) end = larger(end, f_.blocks[each.from].end());
        }
        std::uint32_t loop = none;
        for (const std::uint32_t id : f_.order) {
            block& it = f_.blocks[id];
            while (loop != none && f_.blocks[loop].loop_end < it.start) loop = leave(loop);
            it.outer_loop = loop;
            if (it.is_header()) loop = id;
            it.loop = loop;
        }
        while (loop != none) loop = leave(loop);
    }

    std::uint32_t leave(std::uint32_t loop) {
        const block& inner = f_.blocks[loop];
        if (inner.outer_loop != none) {
            std::uint32_t& end = f_.blocks[inner.outer_loop].loop_end;
            end = larger(end, inner.loop_end);
        }
        return inner.outer_loop;
    }

    void estimate_frequencies() {
        f_.blocks[0].frequency = entry_frequency;
        for (const std::uint32_t id : f_.order) {
            block& it = f_.blocks[id];
            const std::uint32_t most =
                it.outer_loop == none ? entry_frequency : f_.blocks[it.outer_loop].frequency;
            it.frequency = larger(smaller(it.frequency, most), most / 256 + 1);
            if (it.is_header())
                it.frequency = smaller(it.frequency * iterations, highest_frequency);
            share_among_edges(it);
        }
    }

    void share_among_edges(const block& it) {
        std::uint32_t total = 0;
        for (edge& each : slice(f_.edges, it.edges)) {
            each.weight = likelihood(it, each);
            total += each.weight;
        }
        for (edge& each : slice(f_.edges, it.edges)) {
            each.weight = each.weight == total ? it.frequency
                                               : (it.frequency * each.weight + total - 1) / total;
            std::uint32_t& frequency = f_.blocks[each.to].frequency;
            if (!each.is_back) frequency = saturating_sum(frequency, each.weight);
        }
    }

    /// The static branch heuristics: traps and cold blocks never happen, loops repeat, and a branch
    /// to a block that calls is the rarer one.
    std::uint32_t likelihood(const block& from, const edge& taken) const {
        const block& to = f_.blocks[taken.to];
        if ((to.edges.size() == 0 && !to.returns) || (to.is_cold && !from.is_cold)) return 0;
        const std::uint32_t base = to.has_call && to.incoming_count == 1 ? 1 : 3;
        if (from.loop == none) return base;
        const block& loop = f_.blocks[from.loop];
        return to.start >= loop.start && to.start <= loop.loop_end ? base * iterations : base;
    }

    function& f_;
    array_ref<visit> visits_;
};

} // namespace ctisel::inline v1::detail::regalloc::thorough
