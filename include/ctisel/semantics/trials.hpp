// Tries a claim on inputs, in constant evaluation or at run time.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/semantics/inputs.hpp>
#include <ctisel/semantics/rule_test.hpp>
#include <ctisel/semantics/verification_condition.hpp>

namespace ctisel::inline v1::detail::semantics {

class trials {
public:
    bool is_used[max_nodes]{};
    std::uint64_t values[max_nodes]{};

    constexpr explicit trials(const claim& made) : claim_(made), terms_(made.terms) {
        bool in_premise[max_nodes]{};
        in_premise[made.demands.premise] = is_used[made.demands.premise] = true;
        for (const obligation& each : made.demands)
            is_used[each.holds] = is_used[each.expected] = is_used[each.actual] = true;
        made.mark_operands(is_used);
        if (made.demands.premise != yes) made.mark_operands(in_premise);
        values[yes] = 1;
        for (std::size_t i = 2; i < terms_.size; ++i) {
            if (!is_used[i]) continue;
            const formula_node& node = terms_.nodes[i];
            if (node.operation == operation_id::constant) {
                values[i] = node.value;
            } else if (node.operation != operation_id::argument) {
                (in_premise[i] ? premise_ : rest_).push(static_cast<node_id>(i));
                has_floats_ |= is_float_operation(node.operation);
                cost_ += is_float_operation(node.operation) ? 5 : 1;
            }
        }
    }

    /// As many inputs as the compiler can afford. Floats have more corners, so they get more.
    constexpr std::uint64_t affordable_inputs() const {
        const std::uint64_t wanted = has_floats_ ? 40 : 20;
        return wanted * cost_ <= 6000 ? wanted : 1 + 6000 / cost_;
    }

    constexpr void run(std::uint64_t wanted, std::uint64_t seed, rule_test& outcome) {
        input_chooser inputs(terms_, is_used, seed);
        for (std::uint64_t round = 0; outcome.inputs_tried < wanted && round / 4 < wanted;
             ++round) {
            inputs.choose(round, values);
            if (!meets_premise()) continue;
            ++outcome.inputs_tried;
            if (first_broken() == not_found) continue;
            simplify();
            outcome.difference = difference();
            return;
        }
        if (outcome.inputs_tried == 0) outcome.obstacle = obstacle::no_input;
    }

    /// How the sides differ for the variables' present values, if they do.
    constexpr counterexample difference() {
        const std::size_t broken = meets_premise() ? first_broken() : not_found;
        if (broken == not_found) return {};
        const obligation& failed = claim_.demands[broken];
        counterexample found{failed.what,
                             failed.about,
                             failed.expected != failed.actual,
                             values[failed.expected],
                             values[failed.actual],
                             {}};
        bool matters[max_nodes]{};
        matters[failed.holds] = matters[failed.expected] = matters[failed.actual] = true;
        claim_.mark_operands(matters);
        for (const variable& each : terms_.variables)
            if (matters[each.node] &&
                (each.origin != origin::unspecified || values[each.node] != 0))
                found.inputs.push(
                    {each.name, each.origin == origin::above_operand, values[each.node]});
        return found;
    }

private:
    using node_list = bounded_list<node_id, max_nodes>;

    /// The inner loop. It repeats `formula::evaluate` to save the compiler a call for each node.
    constexpr void evaluate(const node_list& nodes) {
        const formula_node* all = terms_.nodes;
        std::uint64_t* known = values;
        for (std::size_t i = 0; i < nodes.size; ++i) {
            const node_id at = nodes.items[i];
            const formula_node& node = all[at];
            known[at] = compute(node.operation, node.bits, node.from, known[node.a], known[node.b],
                                known[node.c]) &
                        ~std::uint64_t{0} >> (max_bits - node.bits);
        }
    }

    constexpr bool meets_premise() {
        evaluate(premise_);
        return values[claim_.demands.premise] != 0;
    }

    constexpr std::size_t first_broken() {
        evaluate(rest_);
        for (std::size_t i = 0; i < claim_.demands.size; ++i)
            if (values[claim_.demands.items[i].holds] == 0) return i;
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

    const claim& claim_;
    const formula& terms_;
    node_list premise_{};
    node_list rest_{};
    std::uint64_t cost_ = 4; ///< Of one input, in integer operations. Choosing it costs some too.
    std::uint64_t simplifying_cost_ = 0;
    bool has_floats_ = false;
};

/// What is known of a rule before any input is tried.
constexpr rule_test untried(const rule_model& rule, const claim& made) {
    const bool is_identity = made.terms.obstacle == obstacle::none && made.demands.size == 0;
    return {rule.name,
            rule.where,
            rule.alternative,
            made.terms.obstacle,
            made.terms.culprit,
            is_identity,
            0,
            {}};
}

/// With no `inputs`, tries what the compiler can afford.
constexpr rule_test test_rule(const target_facts& facts, const rule_model& rule,
                              std::uint64_t inputs = 0, std::uint64_t seed = 0) {
    const claim made(facts, rule);
    rule_test outcome = untried(rule, made);
    if (outcome.obstacle != obstacle::none || outcome.is_identity) return outcome;
    trials tries(made);
    tries.run(inputs != 0 ? inputs : tries.affordable_inputs(), mix(seed, made.terms.size),
              outcome);
    return outcome;
}

} // namespace ctisel::inline v1::detail::semantics
