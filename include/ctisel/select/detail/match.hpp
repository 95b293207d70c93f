// Finds the cheapest rule for each goal of one node. Both forms of the matcher drive this class,
// so they cannot disagree on what a test or a cost means.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/select/detail/node_state.hpp>
#include <ctisel/select/detail/run_hooks.hpp>
#include <ctisel/select/detail/site.hpp>

namespace ctisel::detail {

/// A match's cost leaves out what its operands cost anyway. So it is the rule's own cost, plus
/// what its leaves cost beyond their cheapest registers, less what the absorbed nodes save. That
/// orders matches as their total costs do, and stays small however deep the tree is.
template <class Workspace, class Form>
class match {
    using tables = typename Workspace::tables;
    using node = typename Workspace::node;
    using state = typename Workspace::state;

public:
    static constexpr choice unmatched = INT64_MAX;

    choice best[tables::slot_count]{};

    constexpr explicit match(const Workspace& work) : at_(work) {}

    [[gnu::always_inline]] constexpr void start(node root, state& root_state,
                                                std::uint8_t tree_type) {
        at_.start(root, root_state);
        tree_type_ = tree_type;
        for (choice& each : best) each = unmatched;
        improved_ = 0;
        open_ = ~0U;
    }

    constexpr void seed(std::size_t slot, choice known) {
        best[slot] = known;
        improved_ |= 1U << slot;
    }

    constexpr void try_rules() { Form::template run<tables>(at_.states[0]->operation, *this); }

    /// Applies chain rules until nothing gets cheaper. Only the `open` slots may change.
    [[gnu::always_inline]] constexpr void try_chains(std::uint32_t open = ~0U) {
        open_ = open;
        while ((improved_ & tables::types[tree_type_].chain_sources) != 0) {
            fresh_ = improved_;
            improved_ = 0;
            Form::template run<tables>(tables::first_chain_root + tree_type_, *this);
        }
    }

    // The rest is for the matcher's forms.

    constexpr const site<Workspace>& where() const { return at_; }
    constexpr std::uint8_t tree_type() const { return tree_type_; }

    template <test_kind Kind>
    [[gnu::always_inline]] constexpr bool passes(std::size_t position, std::uint64_t a,
                                                 std::uint64_t b, const std::uint8_t* chunk) {
        const Workspace& work = at_.work;
        if constexpr (Kind == test_kind::enter || Kind == test_kind::enter_volatile) {
            const state& entered = at_.state_at(static_cast<edge>(a));
            if (entered.has(opaque) && (Kind == test_kind::enter || !entered.has(only_volatile)))
                return false;
            at_.enter(position, static_cast<edge>(a));
            saved_[position] = saved_[position - 1] + entered.saving;
            return true;
        } else if constexpr (Kind == test_kind::is) {
            return at_.states[position]->operation == a && at_.states[position]->type == b;
        } else if constexpr (Kind == test_kind::range) {
            return at_.payload(position) >= unfold_sign(a) &&
                   at_.payload(position) <= unfold_sign(b);
        } else if constexpr (Kind == test_kind::multiple) {
            return at_.payload(position) % static_cast<std::int64_t>(a) == 0;
        } else if constexpr (Kind == test_kind::expression) {
            return at_.evaluate(chunk + a) != 0;
        } else if constexpr (Kind == test_kind::same) {
            return &at_.state_at(static_cast<edge>(a)) == &at_.state_at(static_cast<edge>(b));
        } else if constexpr (Kind == test_kind::features) {
            return feature_condition{a, b}.holds(work.features);
        } else if constexpr (Kind == test_kind::improved) {
            return ((fresh_ >> a) & 1U) != 0;
        } else if constexpr (Kind == test_kind::result_type) {
            return work.state_of(at_.nodes[0], position).type == a;
        } else if constexpr (Kind == test_kind::arity) {
            return work.result_count(at_.nodes[0]) == position &&
                   work.ir.operand_count(at_.nodes[0]) == a;
        } else {
            return run_guard_hooks(at_, chunk + a);
        }
    }

    [[gnu::always_inline]] constexpr bool passes(const test& next, const std::uint8_t* chunk) {
        using enum test_kind;
        // clang-format off
        switch (next.kind) {
        case enter:          return passes<enter>(next.position, next.a, next.b, chunk);
        case enter_volatile: return passes<enter_volatile>(next.position, next.a, next.b, chunk);
        case multiple:       return passes<multiple>(next.position, next.a, next.b, chunk);
        case expression:     return passes<expression>(next.position, next.a, next.b, chunk);
        case improved:       return passes<improved>(next.position, next.a, next.b, chunk);
        case result_type:    return passes<result_type>(next.position, next.a, next.b, chunk);
        case arity:          return passes<arity>(next.position, next.a, next.b, chunk);
        case is:             return passes<is>(next.position, next.a, next.b, chunk);
        case range:          return passes<range>(next.position, next.a, next.b, chunk);
        case same:           return passes<same>(next.position, next.a, next.b, chunk);
        case features:       return passes<features>(next.position, next.a, next.b, chunk);
        default:             return passes<hook>(next.position, next.a, next.b, chunk);
        }
        // clang-format on
    }

    /// Adds the cost of a leaf, if the operand there can be reduced to the goal.
    [[gnu::always_inline]] constexpr bool add_leaf(std::int32_t& cost, edge at,
                                                   std::uint8_t goal_number) const {
        const goal& wanted = tables::goals[goal_number];
        if (at == root_edge) {
            cost += cost_of(best[wanted.slot]);
            return true;
        }
        const state& leaf = at_.state_at(at);
        if (leaf.type != wanted.type || leaf.slots[wanted.slot] == no_choice) return false;
        cost += cost_of(leaf.slots[wanted.slot]);
        return true;
    }

    [[gnu::always_inline]] constexpr void offer(rule_id rule, const rule_header& header,
                                                std::int32_t leaves_cost) {
        const std::size_t slot = tables::goals[header.goal].slot;
        const std::int32_t own_cost = at_.work.cost_of_rule(rule, header);
        const choice offered = make_choice(
            own_cost + leaves_cost - (header.entered_count == 0 ? 0 : saved_[header.entered_count]),
            rule);
        if (rule < tables::first_chain) {
            best[slot] = offered < best[slot] ? offered : best[slot];
            improved_ |= 1U << slot;
        } else if (((open_ >> slot) & 1U) != 0) {
            offer_chain(slot, offered, own_cost, header.priority);
        }
    }

private:
    /// A free chain rule never wins a tie: two of them could then derive each other.
    [[gnu::always_inline]] constexpr void offer_chain(std::size_t slot, choice offered,
                                                      std::int32_t own_cost, int priority) {
        if ((offered >> 16U) < (best[slot] >> 16U)) return seed(slot, offered);
        if ((offered >> 16U) > (best[slot] >> 16U) || own_cost == 0 ||
            rule_of(best[slot]) == given_rule)
            return;
        if constexpr (tables::chains_can_outrank) {
            const rule_header holder = tables::header_of(rule_of(best[slot]));
            if (priority != holder.priority) {
                if (priority > holder.priority) best[slot] = offered;
                return;
            }
        }
        if (offered < best[slot]) best[slot] = offered;
    }

    site<Workspace> at_;
    std::int32_t saved_[max_positions]{}; ///< By all positions up to each.
    std::uint32_t improved_ = 0;          ///< Slots that the chain rules have yet to start from.
    std::uint32_t fresh_ = 0;             ///< Those that they start from in this round.
    std::uint32_t open_ = 0;
    std::uint8_t tree_type_ = 0;
};

} // namespace ctisel::detail
