// Finds the value of each variable where it is read, and makes phis on the way, after Braun et al.
// (CC 2013).
//
// Their look-up walks back through every block in which the variable is live, which takes quadratic
// time if many variables live through many blocks. This one first climbs the dominator tree, past
// all the blocks that cannot have set the variable. New phis wait in the draft for their operands,
// so nothing recurses.
#pragma once

#include <cstdint>
#include <ctisel/ir/builder/dominators.hpp>
#include <initializer_list>
#include <span>
#include <utility>

namespace ctisel::inline v1::detail::builder {

struct ranked_value {
    std::uint32_t rank;
    std::uint32_t value;
};

template <class Storage>
class ssa_construction {
public:
    constexpr ssa_construction(draft<Storage>& f, flow_graph<Storage>& graph,
                               dominator_tree<Storage>& tree,
                               array_in<Storage, ranked_value, 2>& sorted,
                               std::uint32_t most_operands)
        : f_(f), graph_(graph), tree_(tree), sorted_(sorted), operands_left_(most_operands),
          first_phi_(f.nodes().count()), next_phi_(first_phi_) {}

    [[gnu::noinline]] constexpr bool run() {
        if (!sort_assignments()) return false;
        const ranked_value* first = sorted_.data();
        for (variable_ = 0; variable_ != f_.variables.size(); ++variable_) {
            const variable& it = f_.variables[variable_];
            sorted_[it.assignment] = {none, 0};
            assigned_ = {first, sorted_.data() + it.assignment};
            first += it.assignment_count + 1;
            if (!look_up_reads(it.first_read)) return false;
        }
        for (unsigned round = 0; round != most_rounds && remove_redundant_phis();) ++round;
        return true;
    }

private:
    /// A redundant phi is only a waste. Each round is linear, and only nested loops need another.
    static constexpr unsigned most_rounds = 8;

    /// The value, or else the block at whose start to go on looking.
    struct finding {
        std::uint32_t value;
        std::uint32_t go_on_at = none;
    };

    /// By variable, and then by rank. Each variable's `assignment` becomes the end of its own,
    /// where there is room for one more.
    constexpr bool sort_assignments() {
        std::uint32_t first = 0;
        for (variable& each : f_.variables.all())
            each.assignment = std::exchange(first, first + each.assignment_count + 1);
        sorted_.clear();
        ranked_value* const sorted = sorted_.try_reserve(first);
        for (std::uint32_t rank = 0; rank != graph_.by_rank.size(); ++rank) {
            const std::uint32_t number = graph_.by_rank[rank];
            for (const assignment& each :
                 slice(f_.assignments.all(), f_.blocks[number].assignments)) {
                const node& value = f_.nodes()[each.value];
                if (value.block != number && !value.has(node::is_copied) &&
                    !tree_.dominates(graph_[value.block].rank, rank))
                    return f_.fail_at(build_error::value_not_available, f_.exit_of(number));
                sorted[f_.variables[each.variable].assignment++] = {rank, each.value};
            }
        }
        return true;
    }

    constexpr bool look_up_reads(std::uint32_t read) {
        // Most parameters are like this.
        const bool is_fixed = assigned_.size() == 1 && assigned_[0].rank == 0;
        for (; read != 0; read = f_.nodes()[read].link) {
            const std::uint32_t rank = graph_[f_.nodes()[read].block].rank;
            if (rank == none) continue;
            const std::uint32_t found = is_fixed ? assigned_[0].value : value_in(rank, rank);
            f_.nodes()[read].target() = found;
            if (found == 0 || (next_phi_ != f_.nodes().size() && !give_operands()))
                return f_.fail_at(build_error::variable_not_set, read);
        }
        return true;
    }

    /// To the phis that wait for them. Returns whether the variable is set along every edge.
    [[gnu::noinline]] constexpr bool give_operands() {
        bool is_set = true;
        for (; is_set && next_phi_ != f_.nodes().size(); ++next_phi_) {
            const node& phi = f_.nodes()[next_phi_];
            std::size_t position = phi.words[0];
            graph_.for_each_predecessor(graph_[phi.block], [&](std::uint32_t from) {
                // This may add nodes and operands, and so move them.
                const std::uint32_t value = value_in(from, from + 1);
                f_.extra_operands()[position++] = graph_.by_rank[from];
                f_.extra_operands()[position++] = value;
                is_set &= value != 0;
            });
        }
        return is_set;
    }

    /// At the block's start, if `limit` is its rank, or else at its end. It is node 0 if the
    /// variable may not be set there.
    [[gnu::always_inline]] constexpr std::uint32_t value_in(std::uint32_t rank,
                                                            std::uint32_t limit) {
        const finding found = find(rank, limit);
        return found.go_on_at == none ? found.value : value_on_entry(found.go_on_at);
    }

    /// It passes all the dominators that it can in one climb.
    [[gnu::always_inline]] constexpr finding find(std::uint32_t rank, std::uint32_t limit) {
        const std::size_t next = first_not_before(
            0, assigned_.size(), [&](std::size_t i) { return limit > assigned_[i].rank; });
        // Some path to the block has only lower ranks.
        if (next == 0) return {0};
        const ranked_value* const before = &assigned_[next - 1];
        rank = tree_.climb(rank, before->rank, before[1].rank);
        if (rank == before->rank) return {before->value};
        if (tree_[rank].known_variable == variable_) return {tree_[rank].known_value};
        return {0, rank};
    }

    [[gnu::noinline]] constexpr std::uint32_t value_on_entry(std::uint32_t rank) {
        graph_.stack.clear();
        finding found{0, rank};
        while (found.go_on_at != none && !is_join(found.go_on_at)) {
            graph_.stack.try_push(found.go_on_at);
            const std::uint32_t predecessor = tree_[found.go_on_at].dominator.to;
            found = find(predecessor, predecessor + 1);
        }
        if (found.go_on_at != none)
            remember(found.go_on_at, found.value = new_phi(graph_.by_rank[found.go_on_at]));
        for (const std::uint32_t passed : graph_.stack.all()) remember(passed, found.value);
        return found.value;
    }

    constexpr bool is_join(std::uint32_t rank) {
        return graph_[graph_.by_rank[rank]].incoming_count != 1;
    }
    constexpr void remember(std::uint32_t rank, std::uint32_t value) {
        tree_[rank].known_variable = variable_;
        tree_[rank].known_value = value;
    }

    /// It has too many operands to hold them itself.
    constexpr std::uint32_t new_phi(std::uint32_t number) {
        vertex& it = graph_[number];
        if (it.incoming_count > operands_left_) return f_.fail_to_make(build_error::too_large);
        operands_left_ -= it.incoming_count;
        node phi{operation_id::phi,
                 f_.variables[variable_].type,
                 {},
                 false,
                 0,
                 number,
                 it.first_phi,
                 {}};
        if (f_.make_room(phi, 2 * std::size_t{it.incoming_count}) == nullptr) return 0;
        return it.first_phi = f_.push(phi);
    }

    constexpr bool are_same(std::uint32_t a, std::uint32_t b) const {
        const node& one = f_.nodes()[a];
        const node& other = f_.nodes()[b];
        return a == b || (one.has(node::is_copied) && one.operation == other.operation &&
                          one.payload() == other.payload());
    }

    /// A phi's operands were mostly made after it, so the last phi comes first. Returns whether
    /// one was removed after a user of it had been kept. Until then, `is_needed` says that one was.
    constexpr bool remove_redundant_phis() {
        bool affects_others = false;
        for (std::uint32_t phi = f_.nodes().count(); phi-- != first_phi_;) {
            node& it = f_.nodes()[phi];
            if (it.operation == alias) continue;
            const bool has_earlier_user = std::exchange(it.is_needed, false);
            if (const std::uint32_t value = only_value_of(phi); value != 0) {
                it.operation = alias;
                it.target() = value;
                affects_others |= has_earlier_user;
            }
        }
        return affects_others;
    }

    /// Apart from the phi itself. It is node 0 if there are several. It marks the operands that
    /// showed so, if they are phis that have yet to be looked at.
    constexpr std::uint32_t only_value_of(std::uint32_t phi) {
        std::uint32_t only = 0;
        const std::span<std::uint32_t> operands = f_.operands_of(f_.nodes()[phi]);
        for (std::size_t i = 1; i < operands.size(); i += 2) {
            const std::uint32_t each = operands[i] = f_.resolve(operands[i]);
            if (each == phi) continue;
            if (only == 0) only = each;
            if (are_same(only, each)) continue;
            for (const std::uint32_t witness : {only, each})
                if (witness >= first_phi_ && witness < phi) f_.nodes()[witness].is_needed = true;
            return 0;
        }
        return only;
    }

    draft<Storage>& f_;
    flow_graph<Storage>& graph_;
    dominator_tree<Storage>& tree_;
    array_in<Storage, ranked_value, 2>& sorted_;
    std::uint32_t operands_left_;
    std::uint32_t first_phi_;
    std::uint32_t next_phi_; ///< The first that has no operands yet.
    std::uint32_t variable_ = 0;
    /// The variable's part of `sorted_`. One of the highest rank follows it.
    std::span<const ranked_value> assigned_;
};

} // namespace ctisel::inline v1::detail::builder
