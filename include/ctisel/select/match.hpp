// Matches rules against one node, and prices each match. A matcher drives these classes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/select/choices.hpp>
#include <ctisel/select/matched_nodes.hpp>
#include <ctisel/select/matcher/expression.hpp>
#include <ctisel/select/run_hooks.hpp>

namespace ctisel::inline v1::detail {

[[gnu::always_inline]] constexpr bool is_in_range(std::int64_t constant, number_pair range) {
    return static_cast<std::uint64_t>(constant) - range.first <= range.second;
}

/// A match's cost leaves out what its operands cost anyway. So it is the rule's own cost, plus
/// what its leaves cost beyond their cheapest registers, less what the folded nodes save. That
/// orders matches as their total costs do, and stays small however deep the tree is.
template <class Workspace>
class match {
    using tables = typename Workspace::tables;
    using node = typename Workspace::node;
    using state = typename Workspace::state;

public:
    matched_nodes<Workspace> at;
    choices<tables::slot_count> found;

    // NOLINTNEXTLINE(*-member-init): a position's saving is written as it is entered.
    constexpr match(const Workspace& work, node root, state& own) : at(work, root, own) {
        saved_[0] = 0;
    }

    /// `no_shape`, unless a user may fold the node.
    [[gnu::always_inline]] static constexpr std::size_t shape_of(const state& used,
                                                                 bool takes_volatile) {
        if (takes_volatile && used.has(is_volatile) && used.effect != no_effect)
            return tables::shape_of(used.operation, used.type);
        return used.folding.shape;
    }
    [[gnu::always_inline]] constexpr std::size_t shape_at(edge operand, bool takes_volatile) const {
        return shape_of(at.operand_state(operand), takes_volatile);
    }

    [[gnu::always_inline]] constexpr void enter(std::size_t position, edge operand) {
        saved_[position] = saved_[position - 1] + at.operand_state(operand).folding.saving;
        at.enter(position, operand);
    }

    template <test_kind Kind>
    [[gnu::always_inline]] constexpr bool passes(std::size_t position, std::size_t argument,
                                                 const chunk_view& chunk) const {
        const Workspace& work = at.work;
        if constexpr (Kind == test_kind::range) {
            return is_in_range(at.constant(position), chunk.numbers[argument]);
        } else if constexpr (Kind == test_kind::aligned) {
            return (static_cast<std::uint64_t>(at.constant(position)) &
                    chunk.numbers[argument].first) == 0;
        } else if constexpr (Kind == test_kind::expression) {
            return evaluate<tables>(at, chunk, argument) != 0;
        } else if constexpr (Kind == test_kind::same) {
            return &at.operand_state(static_cast<edge>(position)) ==
                   &at.operand_state(static_cast<edge>(argument));
        } else if constexpr (Kind == test_kind::features) {
            const auto [needs, lacks] = chunk.numbers[argument];
            const std::uint64_t present =
                work.features.is_double && position != 0 ? +work.features.high : work.features.low;
            return (needs & ~present) == 0 && (lacks & present) == 0;
        } else if constexpr (Kind == test_kind::result_type) {
            return work.state_of(at.nodes[0], position).type == argument;
        } else if constexpr (Kind == test_kind::arity) {
            return work.result_count(at.nodes[0]) == position &&
                   work.ir.operand_count(at.nodes[0]) == argument;
        } else {
            return run_guard_hooks(at, chunk.code + argument);
        }
    }

    constexpr bool passes(guard test, const chunk_view& chunk) const {
        using enum test_kind;
        if (test.kind == range) return passes<range>(test.position, test.argument, chunk);
        return passes_as<expression>(test, chunk) || passes_as<aligned>(test, chunk) ||
               passes_as<same>(test, chunk) || passes_as<features>(test, chunk) ||
               passes_as<arity>(test, chunk) || passes_as<result_type>(test, chunk) ||
               passes_as<hook>(test, chunk);
    }

    /// Adds the cost of a leaf, if the operand there can be reduced to the goal.
    [[gnu::always_inline]] constexpr bool add_leaf(std::ptrdiff_t& cost, edge operand,
                                                   goal wanted) const {
        return add_leaf(cost, at.operand_state(operand), wanted);
    }
    [[gnu::always_inline]] static constexpr bool add_leaf(std::ptrdiff_t& cost, const state& used,
                                                          goal wanted) {
        if (used.type != wanted.type || used.slots[wanted.slot] == state::no_choice) return false;
        cost += cost_of(used.slots[wanted.slot]);
        return true;
    }

    /// Without the cost of the rule's leaves.
    [[gnu::always_inline]] constexpr choice price(rule_id rule, std::size_t last_position) const {
        return make_choice(at.work.costs[rule] - saved_[last_position], rule);
    }
    [[gnu::always_inline]] constexpr bool may_win(std::size_t slot, choice offered) const {
        return offered < found.best[slot];
    }
    [[gnu::always_inline]] constexpr void offer(std::size_t slot, choice offered) {
        found.offer(slot, offered);
    }

private:
    /// Has no code for a kind that the target never uses.
    template <test_kind Kind>
    constexpr bool passes_as([[maybe_unused]] guard test,
                             [[maybe_unused]] const chunk_view& chunk) const {
        if constexpr ((tables::summary.guard_kinds & bit_of(Kind)) == 0) {
            return false;
        } else {
            return test.kind == Kind && passes<Kind>(test.position, test.argument, chunk);
        }
    }

    std::ptrdiff_t saved_[tables::summary.most_positions]; ///< Summed up to each position.
};

/// One pass over the chain rules of a node's type.
template <class Workspace>
struct chain_round {
    using tables = typename Workspace::tables;
    using node = typename Workspace::node;
    using state = typename Workspace::state;

    const Workspace& work;
    node root;
    state& own;
    choices<tables::slot_count>& found;
    std::uint32_t fresh;        ///< The slots that changed since the last round.
    std::uint32_t fixed = 0;    ///< The slots that must not change.
    std::uint32_t improved = 0; ///< The slots that the next round must start from.

    constexpr void try_chain(std::size_t number) {
        const auto rule = static_cast<rule_id>(number);
        const chain_traits& chain = tables::chains[number - tables::first_chain];
        if (tables::has_chains_in_a_row && !has_slot(fresh, chain.from)) return;
        if (!tables::has_guarded_chains || !chain.is_guarded || guards_hold(work, root, own, rule))
            offer(rule, chain.from, chain.to, tables::has_chains_in_a_row && chain.leads_on);
    }

    /// A free chain rule never wins a tie: two of them could then derive each other.
    constexpr void offer(rule_id rule, std::size_t from, std::size_t to, bool leads_on = true) {
        if (found.best[from] == unmatched || has_slot(fixed, to)) return;
        const std::ptrdiff_t own_cost = work.costs[rule];
        const std::ptrdiff_t cost = clamp_sum(cost_of(found.best[from]) + own_cost);
        choice& best = found.best[to];
        if (cost < cost_of(best)) {
            improved |= (leads_on ? 1U : 0U) << to;
        } else if (cost != cost_of(best) || own_cost == 0 || !wins_tie(rule, rule_of(best))) {
            return;
        }
        best = make_choice(cost, rule);
    }

private:
    static constexpr bool wins_tie(rule_id chain, rule_id current) {
        if (current == given_rule) return false;
        if constexpr (tables::chains_can_outrank) {
            const int lead =
                tables::pattern_of(chain).priority() - tables::pattern_of(current).priority();
            if (lead != 0) return lead > 0;
        }
        return chain < current;
    }

    [[gnu::noinline]] static constexpr bool guards_hold(const Workspace& work, node root,
                                                        state& own, rule_id rule) {
        const match<Workspace> guarded(work, root, own);
        byte_reader code(tables::pattern_of(rule).rest());
        for (std::size_t left = code.byte(); left != 0; --left)
            if (!guarded.passes(read_guard(code.byte(), code), tables::chunk_with(rule)))
                return false;
        return true;
    }
};

} // namespace ctisel::inline v1::detail
