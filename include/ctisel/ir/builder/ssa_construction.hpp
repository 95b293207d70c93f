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
                               array_in<Storage, ranked_value>& sorted, std::uint32_t most_operands)
        : f_(f), graph_(graph), tree_(graph), sorted_(sorted), operands_left_(most_operands),
          first_phi_(f.nodes().count()), next_phi_(first_phi_) {}

    [[gnu::noinline]] constexpr bool run() {
        if (!sort_assignments()) return false;
        std::uint32_t first = 0;
        for (variable_ = 1; variable_ < f_.variables.size(); ++variable_) {
            const variable& it = f_.variables[variable_];
            assigned_ = {first, it.assignment};
            first += it.assignment_count;
            for (std::uint32_t read = it.first_read; read != 0; read = f_.nodes()[read].link)
                if (graph_[f_.nodes()[read].block].rank != none && !look_up(read)) return false;
        }
        for (unsigned round = 0; round != most_rounds && remove_redundant_phis();) ++round;
        return true;
    }

private:
    /// A redundant phi is only a waste. Each round is linear, and only nested loops need another.
    static constexpr unsigned most_rounds = 8;

    /// By variable, and then by rank. Each variable's `assignment` becomes the end of its own.
    constexpr bool sort_assignments() {
        std::uint32_t first = 0;
        for (variable& each : f_.variables.all())
            each.assignment = std::exchange(first, first + each.assignment_count);
        sorted_.assign(first, {});
        for (const std::uint32_t number : graph_.by_rank.all()) {
            for (const assignment& each :
                 slice(f_.assignments.all(), f_.blocks[number].assignments)) {
                const node& value = f_.nodes()[each.value];
                if (!value.has(node::is_copied) && !tree_.dominates(value.block, number))
                    return f_.fail_at(build_error::value_not_available, f_.exit_of(number));
                sorted_[f_.variables[each.variable].assignment++] = {graph_[number].rank,
                                                                     each.value};
            }
        }
        return true;
    }

    constexpr bool look_up(std::uint32_t read) {
        const std::uint32_t found = value_in(f_.nodes()[read].block, false);
        f_.nodes()[read].target() = found;
        bool is_set = found != 0;
        for (; is_set && next_phi_ != f_.nodes().size(); ++next_phi_) {
            // A look-up may add nodes and operands, and so move them.
            std::size_t position = 0;
            graph_.for_each_predecessor(f_.nodes()[next_phi_].block, [&](std::uint32_t from) {
                const std::uint32_t value = value_in(from, true);
                const std::span<std::uint32_t> operands = f_.operands_of(f_.nodes()[next_phi_]);
                operands[position++] = from;
                operands[position++] = value;
                is_set &= value != 0;
            });
        }
        return is_set || f_.fail_at(build_error::variable_not_set, read);
    }

    /// At the block's start or end. It is node 0 if the variable may not be set there.
    constexpr std::uint32_t value_in(std::uint32_t number, bool is_at_end) {
        std::uint32_t found = 0;
        graph_.stack.clear();
        for (;; is_at_end = true) {
            const std::uint32_t limit = graph_[number].rank + (is_at_end ? 1 : 0);
            const std::size_t next =
                first_not_before(assigned_.first, assigned_.end,
                                 [&](std::size_t i) { return limit > sorted_[i].rank; });
            // Some path to the block has only lower ranks.
            if (next == assigned_.first) return 0;
            const ranked_value before = sorted_[next - 1];
            number =
                tree_.climb(number, before.rank, next == assigned_.end ? none : sorted_[next].rank);
            const vertex& it = graph_[number];
            if (it.rank == before.rank || it.known_variable == variable_) {
                found = it.rank == before.rank ? before.value : it.known_value;
                break;
            }
            graph_.stack.try_push(number);
            if (it.incoming_count != 1) {
                found = new_phi(number);
                break;
            }
            number = it.parent;
        }
        for (const std::uint32_t passed : graph_.stack.all()) {
            graph_[passed].known_variable = variable_;
            graph_[passed].known_value = found;
        }
        return found;
    }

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
    /// any was removed.
    constexpr bool remove_redundant_phis() {
        bool has_removed = false;
        for (std::uint32_t phi = f_.nodes().count(); phi-- != first_phi_;) {
            if (f_.nodes()[phi].operation == alias) continue;
            if (const std::uint32_t value = only_value_of(phi); value != 0) {
                f_.nodes()[phi].operation = alias;
                f_.nodes()[phi].target() = value;
                has_removed = true;
            }
        }
        return has_removed;
    }

    /// Apart from the phi itself. It is node 0 if there are several.
    constexpr std::uint32_t only_value_of(std::uint32_t phi) {
        std::uint32_t only = 0;
        const std::span<std::uint32_t> operands = f_.operands_of(f_.nodes()[phi]);
        for (std::size_t i = 1; i < operands.size(); i += 2) {
            const std::uint32_t each = operands[i] = f_.resolve(operands[i]);
            if (each == phi) continue;
            if (only != 0 && !are_same(only, each)) return 0;
            if (only == 0) only = each;
        }
        return only;
    }

    draft<Storage>& f_;
    flow_graph<Storage>& graph_;
    dominator_tree<Storage> tree_;
    array_in<Storage, ranked_value>& sorted_;
    std::uint32_t operands_left_;
    std::uint32_t first_phi_;
    std::uint32_t next_phi_; ///< The first that has no operands yet.
    std::uint32_t variable_ = 0;
    index_range assigned_{}; ///< The variable's part of `sorted_`.
};

} // namespace ctisel::inline v1::detail::builder
