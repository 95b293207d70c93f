// Liveness analysis: which values are live into and out of each block.
//
// This is backward dataflow with a worklist. A use makes a value live into its block, and so out of
// every predecessor, until the defining block stops it. If it finds a way around that block, it is
// read where it may be unwritten, and that is reported.
//
// Values are solved in batches of one machine word, and a batch keeps words only for the range of
// blocks in which one of its values is live. Thousands of values across thousands of blocks would
// still take quadratic time. So there is a budget, beyond which a value counts as live from its
// definition to its `end`. That is safe, since it only adds to the live sets.
#pragma once

#include <cstdint>
#include <ctisel/regalloc/thorough/function.hpp>

namespace ctisel::inline v1::detail::regalloc::thorough {

/// An entry in a value's list of the blocks that use it.
struct block_use {
    std::uint32_t rank = 0;
    std::uint32_t next = none;
    bool is_on_edge = false; ///< A phi takes the value as control leaves the block.
};

/// A value that lives across an edge.
struct global_value {
    std::uint32_t id = 0;
    std::uint32_t rank = 0; ///< The rank of the block that defines it.
    std::uint32_t first_use = none;
};

inline constexpr std::uint32_t usual_liveness_budget = 2;

class liveness {
    using word = std::size_t;
    static constexpr unsigned word_bits = 8 * sizeof(word);

public:
    liveness(function& f, std::uint32_t words_per_position)
        : f_(f), budget_(std::size_t{words_per_position} * f.position_count) {}

    /// `globals` is indexed by `value::liveness`, and goes from the last definition to the first.
    bool solve(array_ref<const global_value> globals, array_ref<const block_use> uses) {
        batches_ = f_.memory.take<batch>((globals.size() + word_bits - 1) / word_bits);
        work_ = f_.memory.take<block_work>(globals.empty() ? 0 : f_.order.size());
        for (std::size_t id = 0; id < batches_.size() && f_.has_memory(); ++id) {
            const auto rest = globals.subspan(word_bits * id);
            const auto members = rest.first(rest.size() < word_bits ? rest.size() : word_bits);
            if (words_kept_ >= budget_) {
                exact_count_ = static_cast<std::uint32_t>(word_bits * id);
                approximate(rest, uses);
                break;
            }
            seed(members, uses);
            if (!propagate(members)) return false;
            keep(batches_[id], members);
            words_kept_ += batches_[id].blocks.size();
        }
        return f_.has_memory();
    }

    bool is_live_in(const value& it, const block& at) const { return test(it, at, &words::in); }
    bool is_live_out(const value& it, const block& at) const { return test(it, at, &words::out); }

private:
    struct words {
        word in = 0;
        word out = 0;
    };
    struct batch {
        array_ref<words> blocks;
        std::uint32_t first_rank = 0;
    };
    struct block_work {
        words live;
        word defined = 0;
        std::uint32_t next_pending = none;
        bool is_pending = false; ///< Its predecessors have not seen all of `live.in`.
    };

    bool test(const value& it, const block& at, word words::* side) const {
        if (it.liveness >= exact_count_) {
            if (it.liveness == none) return false;
            return side == &words::in ? it.definition < at.start && at.start <= it.end
                                      : it.definition <= at.end() && at.end() <= it.end;
        }
        const batch& own = batches_[it.liveness / word_bits];
        const std::uint32_t index = at.rank - own.first_rank;
        return index < own.blocks.size() &&
               ((own.blocks[index].*side >> (it.liveness % word_bits)) & 1U) != 0;
    }

    /// Lets each value last to the end of the outermost loop around its last use.
    void approximate(array_ref<const global_value> members, array_ref<const block_use> uses) {
        const auto reach = f_.memory.take_uninitialised<std::uint32_t>(f_.order.size());
        std::uint32_t furthest = 0;
        for (std::size_t rank = 0; rank < reach.size(); ++rank) {
            block& it = f_.blocks[f_.order[rank]];
            it.has_live_in = rank != 0;
            reach[rank] = furthest = larger(furthest, larger(it.end(), it.loop_end));
        }
        if (reach.empty()) return;
        for (const global_value& each : members) {
            value& it = f_.values[each.id];
            for (std::uint32_t u = each.first_use; u != none; u = uses[u].next)
                it.end = larger(it.end, reach[uses[u].rank]);
        }
    }

    void seed(array_ref<const global_value> members, array_ref<const block_use> uses) {
        first_rank_ = members.back().rank;
        last_rank_ = members.front().rank;
        word bit = 1;
        for (const global_value& each : members) {
            work_[each.rank].defined |= bit;
            for (std::uint32_t u = each.first_use; u != none; u = uses[u].next) {
                block_work& user = work_[uses[u].rank];
                if (uses[u].is_on_edge) user.live.out |= bit;
                if (uses[u].rank == each.rank) continue;
                user.live.in |= bit;
                user.is_pending = true;
                last_rank_ = larger(last_rank_, uses[u].rank);
            }
            bit <<= 1U;
        }
    }

    /// Sweeps backwards once. Blocks that a back edge reopens behind the sweep are finished at
    /// once.
    bool propagate(array_ref<const global_value> members) {
        for (std::uint32_t sweep = last_rank_ + 1; sweep-- > first_rank_;) {
            if (!work_[sweep].is_pending) continue;
            work_[sweep].next_pending = none;
            for (std::uint32_t pending = sweep; pending != none;) {
                block_work& current = work_[pending];
                const block& it = f_.blocks[f_.order[pending]];
                pending = current.next_pending;
                current.is_pending = false;
                if (!pass_to_predecessors(it, members, sweep, pending)) return false;
            }
        }
        return true;
    }

    bool pass_to_predecessors(const block& it, array_ref<const global_value> members,
                              std::uint32_t sweep, std::uint32_t& pending) {
        const word live = work_[it.rank].live.in;
        for (std::uint32_t e = it.first_incoming; e != none; e = f_.edges[e].next_incoming) {
            const edge& incoming = f_.edges[e];
            const std::uint32_t rank = f_.blocks[incoming.from].rank;
            block_work& source = work_[rank];
            const word passing = live & ~source.defined & ~source.live.in;
            if ((passing != 0 && rank <= first_rank_) ||
                !are_defined_before(incoming, live & source.defined, members)) {
                return f_.fail(allocation_error::not_ssa,
                               f_.instructions[it.instructions.first].source);
            }
            source.live.out |= live;
            source.live.in |= passing;
            last_rank_ = larger(last_rank_, rank);
            if (passing == 0 || source.is_pending) continue;
            source.is_pending = true;
            if (rank >= sweep) {
                source.next_pending = pending;
                pending = rank;
            }
        }
        return true;
    }

    /// An edge may leave from the middle of the block that defines a value.
    bool are_defined_before(const edge& leaving, word bits,
                            array_ref<const global_value> members) const {
        if (bits == 0) return true;
        const value& latest = f_.values[members[lowest_bit(bits)].id];
        return latest.definition <= f_.blocks[leaving.from].position_of(leaving.instruction);
    }

    void keep(batch& kept, array_ref<const global_value> members) {
        kept = {f_.memory.take_uninitialised<words>(last_rank_ + 1 - first_rank_), first_rank_};
        word ended = 0;
        for (auto index = static_cast<std::uint32_t>(kept.blocks.size()); index-- > 0;) {
            const words live = work_[first_rank_ + index].live;
            work_[first_rank_ + index] = {};
            kept.blocks[index] = live;
            if ((live.in | live.out) == 0) continue;
            block& it = f_.blocks[f_.order[first_rank_ + index]];
            it.has_live_in |= live.in != 0;
            for (word last = live.out & ~ended; last != 0; last &= last - 1) {
                value& each = f_.values[members[lowest_bit(last)].id];
                each.end = larger(each.end, it.end());
            }
            ended |= live.out;
        }
    }

    function& f_;
    std::size_t budget_;
    std::size_t words_kept_ = 0;
    std::uint32_t exact_count_ = none; ///< Values with a lower `liveness` have their bits.
    array_ref<batch> batches_;
    array_ref<block_work> work_;
    std::uint32_t first_rank_ = 0;
    std::uint32_t last_rank_ = 0;
};

} // namespace ctisel::inline v1::detail::regalloc::thorough
