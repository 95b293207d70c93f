// Finds values for which some guards hold, or proves that there are none. It is a constraint solver
// that propagates and branches. Each node of the graph has a set of possible values, which is
// narrowed from its operands and from its users. When that settles, the smallest set that still
// matters is split in two. It may be any node's, so `popcount(k) < 9` and `popcount(k) > 8` are
// told apart without a look at `k`.
//
// Narrowing drops no solution and the two halves make up the whole, so "none" is a proof. A
// solution is only ever claimed after the guards have been evaluated on it.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <ctisel/check/solver/guard_graph.hpp>
#include <ctisel/model/finding.hpp>

namespace ctisel::inline v1::detail {

enum class search_result : std::uint8_t { none, found, unknown };

/// A mistake that was found, or one that could not be ruled out.
struct search_outcome {
    search_result result;
    finding about;
};

/// A search with a solver has a constant evaluation to itself, and gives up once its counter of
/// work passes this. A unit of the solver's work takes up to about 120 of the million steps that
/// Clang allows.
inline constexpr std::size_t max_solver_work = 6656;

class guard_solver : public guard_graph {
public:
    constexpr explicit guard_solver(std::size_t& work) : work_(work) {}

    constexpr void require(guard_id truth) { goal_ = both(goal_, truth); }

    /// More may be required afterwards, and the solver be run again.
    constexpr search_result solve() {
        work_ += take_requests() / 2;
        if (nodes.overflowed) return search_result::unknown;
        for (; prepared_ < nodes.size; ++prepared_) {
            const guard_node& node = nodes[prepared_];
            if (node.operation == operation_id::constant) {
                start_.sets[prepared_] = value_set::of(values_[prepared_] = node.value);
            } else {
                start_.sets[prepared_] = node.is_truth ? any_truth : full_set;
                changed_at_[prepared_] = ++clock_;
                (node.operation == operation_id::argument ? variables_ : computed_).push(prepared_);
            }
        }
        if (!narrow(start_, goal_, value_set::of(1)) || !propagate(start_))
            return search_result::none;
        return explore(start_, 0);
    }

    /// A node's value in the solution that was found.
    constexpr std::int64_t solution(guard_id of) const { return values_[of]; }

private:
    struct state {
        value_set sets[capacity];
        bool is_open[capacity]; ///< The node's operands do not yet ensure that it stays in its set.
    };

    static constexpr value_set any_truth{0, 1, {~std::uint64_t{1}, 0}};
    /// Two comparisons can push each other's bounds up by one for ever, so propagation is cut
    /// short.
    static constexpr unsigned max_sweeps = 8;
    /// Compilers allow 512 nested calls.
    static constexpr unsigned max_depth = 256;

    /// Returns false if no value is left.
    constexpr bool narrow(state& in, guard_id id, const value_set& to) {
        if (in.sets[id].is_within(to)) return true;
        const bool is_single = to.lowest == to.highest;
        work_ += is_single ? 0 : 1;
        const value_set rest = is_single ? value_set::of(to.lowest) : intersect(in.sets[id], to);
        if (is_single ? !rest.is_within(in.sets[id]) : rest.is_empty()) return false;
        in.sets[id] = rest;
        changed_at_[id] = ++clock_;
        return true;
    }

    constexpr bool revise(state& in, guard_id id) {
        const guard_node& node = nodes.items[id];
        const value_set& own = in.sets[id];
        const value_set& a = in.sets[node.operands[0]];
        const value_set& b = in.sets[node.operands[1]];
        const value_set possible = apply_to_sets(node.operation, a, b, in.sets[node.operands[2]]);
        ++work_;
        if (!narrow(in, id, possible)) return false;
        revised_at_[id] = clock_;
        in.is_open[id] = !possible.is_within(own) && !intersect(possible, full_set).is_within(own);
        if (!in.is_open[id]) return true;
        ++work_;
        return (a.is_single() || narrow(in, node.operands[0],
                                        operand_from_result(node.operation, own, a, b, false))) &&
               (b.is_single() ||
                narrow(in, node.operands[1], operand_from_result(node.operation, own, b, a, true)));
    }

    /// Sweeps down and up in turn, over the nodes next to a change.
    constexpr bool propagate(state& in) {
        const std::size_t count = computed_.size;
        for (std::size_t sweep = 0, before = 0; sweep < max_sweeps && before != clock_; ++sweep) {
            before = clock_;
            work_ += count / 8;
            for (std::size_t i = 0; i < count && work_ <= max_solver_work; ++i) {
                const guard_id id = computed_.items[sweep % 2 == 0 ? count - 1 - i : i];
                const guard_id* operands = nodes.items[id].operands;
                if ((changed_at_[id] > revised_at_[id] ||
                     changed_at_[operands[0]] > revised_at_[id] ||
                     changed_at_[operands[1]] > revised_at_[id] ||
                     changed_at_[operands[2]] > revised_at_[id]) &&
                    !revise(in, id))
                    return false;
            }
        }
        return true;
    }

    /// Evaluates the guards with every variable at the end of its set that is nearest to zero, or
    /// at the other end.
    constexpr bool holds_at_end(const state& in, bool is_nearest) {
        work_ += 1 + computed_.size / 4;
        for (const guard_id id : variables_) {
            const value_set& set = in.sets[id];
            values_[id] = set.highest < 0 ? (is_nearest ? set.highest : set.lowest)
                          : is_nearest    ? intersect(set, {0, INT64_MAX}).lowest
                                          : set.highest;
        }
        for (const guard_id id : computed_) {
            const guard_node& node = nodes.items[id];
            values_[id] = apply_to_immediates(node.operation, values_[node.operands[0]],
                                              values_[node.operands[1]], values_[node.operands[2]]);
        }
        return values_[goal_] != 0;
    }

    /// The node with the fewest values among those that an open node depends on, or else any
    /// variable with several. It is `not_found` if every variable has one value.
    constexpr guard_id choose_split(const state& in) {
        work_ += 1 + nodes.size / 8;
        guard_id chosen = not_found;
        for (const guard_id id : variables_)
            if (!in.sets[id].is_single()) chosen = id;
        if (chosen == not_found) return chosen;
        bool matters[capacity]{};
        int fewest = INT32_MAX;
        for (guard_id id = nodes.size; id-- > 0;) {
            if (!matters[id] && !in.is_open[id]) continue;
            const guard_id* operands = nodes.items[id].operands;
            const value_set& set = in.sets[id];
            if (in.is_open[id] || !set.is_single())
                matters[operands[0]] = matters[operands[1]] = matters[operands[2]] = true;
            if (!matters[id] || set.is_single()) continue;
            const int unknown_bits = __builtin_popcountll(~set.bits.mask);
            const int span_bits = 64 - __builtin_clzll(raw(set.highest) - raw(set.lowest));
            if (const int size = span_bits < unknown_bits ? span_bits : unknown_bits;
                size <= fewest) {
                fewest = size;
                chosen = id;
            }
        }
        return chosen;
    }

    constexpr search_result explore(const state& in, unsigned depth) {
        if (work_ > max_solver_work || depth > max_depth) return search_result::unknown;
        if (holds_at_end(in, true) || holds_at_end(in, false)) return search_result::found;
        const guard_id id = choose_split(in);
        if (id == not_found) return search_result::none;
        const std::uint64_t bit = std::bit_floor(~in.sets[id].bits.mask);
        for (const std::uint64_t chosen : {std::uint64_t{0}, bit}) {
            state half = in;
            work_ += 2;
            if (!narrow(half, id, value_set::with({bit, chosen})) || !propagate(half)) continue;
            const search_result result = explore(half, depth + 1);
            if (result != search_result::none) return result;
        }
        return search_result::none;
    }

    std::size_t& work_;
    guard_id goal_ = one;
    state start_{};
    std::size_t prepared_ = 0;
    bounded_list<guard_id, capacity> variables_{};
    bounded_list<guard_id, capacity> computed_{};
    std::int64_t values_[capacity]{};
    std::size_t clock_ = 1;
    std::size_t changed_at_[capacity]{};
    std::size_t revised_at_[capacity]{};
};

} // namespace ctisel::inline v1::detail
