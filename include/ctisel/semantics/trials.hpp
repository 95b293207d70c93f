// Tests a verification condition by evaluating it on chosen inputs, in the compiler or at run time.
// An input that meets the premise and breaks an obligation is a real counterexample, which is then
// shrunk to make it readable. Finding none proves nothing.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/semantics/boundaries.hpp>
#include <ctisel/semantics/inputs.hpp>
#include <ctisel/semantics/repair.hpp>
#include <ctisel/semantics/rule_test.hpp>
#include <ctisel/semantics/verification_condition.hpp>

namespace ctisel::inline v1::detail::semantics {

class condition_tester {
public:
    bool is_used[max_nodes]{};
    node_values values{};

    constexpr explicit condition_tester(const verification_condition& condition)
        : condition_(condition), terms_(condition.terms) {
        bool in_premise[max_nodes]{};
        in_premise[condition.obligations.premise] = is_used[condition.obligations.premise] = true;
        for (const obligation& each : condition.obligations)
            is_used[each.holds] = is_used[each.expected] = is_used[each.actual] = true;
        condition.mark_operands(is_used);
        if (condition.obligations.premise != yes) condition.mark_operands(in_premise);
        values[yes] = 1;
        for (std::size_t i = 2; i < terms_.size; ++i) {
            if (!is_used[i]) continue;
            const formula_node& node = terms_.nodes[i];
            if (node.operation == operation_id::constant) {
                values[i] = node.value;
                if (node.bits > max_bits) values[i + 1] = terms_.nodes[i + 1].value;
            } else if (node.operation != operation_id::argument) {
                (in_premise[i] ? premise_ : rest_).push(static_cast<node_id>(i));
                const bool is_float = is_float_operation(node.operation);
                has_floats_ |= is_float;
                cost_ += is_float ? 5 : terms_.has_wide_nodes ? cost_among_wide(node) : 1;
            }
        }
    }

    /// As many varied inputs as the compiler can afford. Floats have more corners, so they get
    /// more.
    constexpr std::uint64_t affordable_inputs() const {
        const std::uint64_t wanted = has_floats_ ? 40 : 20;
        return wanted * cost_ <= 6000 ? wanted : 1 + 6000 / cost_;
    }

    /// Tries some varied inputs, then the boundary values, and then more varied inputs until it has
    /// tried as many as are wanted. If that is zero, it tries what the compiler can afford.
    constexpr void run(std::uint64_t wanted, std::uint64_t seed, rule_test& outcome) {
        input_chooser inputs(terms_, is_used, seed);
        std::uint64_t round = 0;
        const auto finds_fault_within = [&](std::uint64_t count) {
            for (; outcome.inputs_tried < count && round / 4 < count; ++round) {
                inputs.choose(round, values);
                if (finds_fault(round, outcome)) return true;
            }
            return false;
        };
        const std::uint64_t limit = wanted != 0 ? wanted : UINT64_MAX;
        if (finds_fault_within(limit < affordable_inputs() ? limit : affordable_inputs())) return;

        boundary_inputs boundaries(terms_, is_used, seed);
        std::uint64_t rows = boundaries.size();
        if (wanted == 0 && rows * cost_ > boundary_budget) rows = boundary_budget / cost_;
        for (std::size_t row = 0; row < rows && outcome.inputs_tried < limit; ++row) {
            boundaries.choose(row, values);
            if (finds_fault(row, outcome)) return;
        }
        if (!finds_fault_within(wanted) && outcome.inputs_tried == 0)
            outcome.obstacle = obstacle::no_input;
    }

    /// How the sides differ for the variables' present values, if they do.
    constexpr counterexample difference() {
        const std::size_t broken = meets_premise() ? first_broken() : not_found;
        if (broken == not_found) return {};
        const obligation& failed = condition_.obligations[broken];
        counterexample found{failed.what,
                             failed.about,
                             failed.expected != failed.actual,
                             values[failed.expected],
                             values[failed.actual],
                             {}};
        bool is_relevant[max_nodes]{};
        is_relevant[failed.holds] = is_relevant[failed.expected] = is_relevant[failed.actual] =
            true;
        condition_.mark_operands(is_relevant);
        for (const variable& each : terms_.variables)
            if (is_relevant[each.node] &&
                (each.origin != origin::unspecified || values[each.node] != 0))
                found.inputs.push({each.name,
                                   each.origin == origin::above_operand || each.is_high_word,
                                   values[each.node]});
        return found;
    }

private:
    using node_list = bounded_list<node_id, max_nodes>;

    /// In integer operations. It leaves room for 25 rows in all but the largest formulas.
    static constexpr std::uint64_t boundary_budget = 12000;

    static constexpr std::uint64_t cost_among_wide(const formula_node& node) {
        if (!node.is_wide()) return 1;
        return row_of(node.operation).has(operation_row::divides) ? 150 : 4;
    }

    /// Tries the variables' present values.
    constexpr bool finds_fault(std::uint64_t round, rule_test& outcome) {
        const node_id premise = condition_.obligations.premise;
        if (premise != yes && !meets_premise() &&
            !(input_repair{terms_, values, mix(round, 0)}.satisfy(premise) && meets_premise()))
            return false;
        ++outcome.inputs_tried;
        if (first_broken() == not_found) return false;
        simplify();
        outcome.difference = difference();
        return true;
    }

    constexpr void evaluate_with_wide(const node_list& nodes) {
        for (const node_id at : nodes) {
            const formula_node& node = terms_.nodes[at];
            if (node.bits <= max_bits) {
                values[at] = terms_.evaluate(at, values);
            } else {
                const double_word value = terms_.evaluate_wide(node, values);
                values[at] = value.low;
                values[at + 1] = value.high;
            }
        }
    }

    /// The inner loop. It repeats `formula::evaluate` and the commonest cases of `compute`, to save
    /// the compiler their calls. GCC takes twice as long if it reads the arrays through pointers.
    constexpr void evaluate(const node_list& nodes) {
        using enum operation_id;
        if (terms_.has_wide_nodes) return evaluate_with_wide(nodes);
        for (std::size_t i = 0, count = nodes.size; i != count; ++i) {
            const node_id at = nodes.items[i];
            const formula_node node = terms_.nodes[at];
            const std::uint64_t a = values[node.a];
            const std::uint64_t b = values[node.b];
            // clang-format off
            values[at] = node.operation == eq      ? (a == b ? 1 : 0)
                       : node.operation == bit_and ? a & b
                       : node.operation == bit_xor ? a ^ b
                       : node.operation == bit_or  ? a | b
                       : compute(node.operation, node.bits, node.from, a, b, values[node.c]) &
                             ~std::uint64_t{0} >> (max_bits - node.bits);
            // clang-format on
        }
    }

    constexpr bool meets_premise() {
        evaluate(premise_);
        return values[condition_.obligations.premise] != 0;
    }

    constexpr std::size_t first_broken() {
        evaluate(rest_);
        for (std::size_t i = 0; i < condition_.obligations.size; ++i)
            if (values[condition_.obligations.items[i].holds] == 0) return i;
        return not_found;
    }

    constexpr bool still_fails_with(node_id which, std::uint64_t value) {
        const std::uint64_t before = values[which];
        if (value >= before || simplifying_cost_ > 2000) return value == before;
        simplifying_cost_ += cost_;
        values[which] = value;
        if (meets_premise() && first_broken() != not_found) return true;
        values[which] = before;
        return false;
    }

    /// Turns inputs into zero, or else into a single bit, for a counterexample that is easy to
    /// read.
    constexpr void simplify() {
        for (const variable& each : terms_.variables)
            if (is_used[each.node]) still_fails_with(each.node, 0);
        for (const variable& each : terms_.variables)
            for (unsigned bit = 0; is_used[each.node] && bit < terms_.bits(each.node); ++bit)
                if (still_fails_with(each.node, std::uint64_t{1} << bit)) break;
    }

    const verification_condition& condition_;
    const formula& terms_;
    node_list premise_{};
    node_list rest_{};
    std::uint64_t cost_ = 4; ///< This is the cost of one input, in integer operations.
    std::uint64_t simplifying_cost_ = 0;
    bool has_floats_ = false;
};

/// What is known of a rule before any input is tried.
constexpr rule_test initial_outcome(const auto& rule, const verification_condition& condition) {
    const bool is_identity =
        condition.terms.obstacle == obstacle::none && condition.obligations.size == 0;
    return {rule.name,
            rule.where,
            rule.alternative,
            condition.terms.obstacle,
            condition.terms.culprit,
            is_identity,
            0,
            {}};
}

/// If `inputs` is zero, it tries as many as the compiler can afford.
constexpr rule_test test_rule(const target_facts& facts, const auto& rule, std::uint64_t inputs = 0,
                              std::uint64_t seed = 0) {
    const verification_condition condition(facts, rule);
    rule_test outcome = initial_outcome(rule, condition);
    if (outcome.obstacle != obstacle::none || outcome.is_identity) return outcome;
    condition_tester tester(condition);
    tester.run(inputs, mix(seed, condition.terms.size), outcome);
    return outcome;
}

} // namespace ctisel::inline v1::detail::semantics
