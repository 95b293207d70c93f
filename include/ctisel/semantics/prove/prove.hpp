// Proves a target's rules with z3. A rule is right if the negation of its verification condition is
// unsatisfiable. Its premise must be satisfiable too, or else the proof would be vacuous. The
// evaluator replays every counterexample, so the solver and the evaluator check each other.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <ctisel/semantics/prove/smt_lib.hpp>
#include <ctisel/semantics/prove/solver.hpp>
#include <ctisel/semantics/verify_semantics.hpp>
#include <ostream>
#include <string>
#include <string_view>
#include <utility>

namespace ctisel::inline v1 {

enum class proof_status : std::uint8_t { proved, refuted, timed_out, unchecked, solver_failed };

struct rule_proof {
    text rule;
    location where;
    unsigned alternative;
    proof_status status;
    bool is_identity;   ///< Both sides are the same formula.
    std::string reason; ///< A counterexample, or why the rule is unchecked.
};

namespace detail::semantics {

inline std::string obstacle_in(const verification_condition& condition) {
    const std::string reason(describe(condition.terms.obstacle));
    const text& culprit = condition.terms.culprit;
    return culprit.empty() ? reason : reason + " (" + std::string(culprit.view()) + ")";
}

inline std::string request_for_values(const verification_condition& condition) {
    std::string request;
    for (const variable& each : condition.terms.variables)
        request += "(get-value (" + smt_writer::name(each.node) + "))\n";
    return request;
}

/// Evaluates the solver's counterexample, which also checks the solver against the evaluator.
inline counterexample replay(const verification_condition& condition, const std::string& answer) {
    condition_tester tester(condition);
    std::size_t at = 0;
    for (const variable& each : condition.terms.variables) {
        at = answer.find('#', at);
        if (at == std::string::npos || at + 2 >= answer.size()) return {};
        const int base = answer[++at] == 'x' ? 16 : 2;
        tester.values[each.node] = std::strtoull(&answer[at + 1], nullptr, base);
    }
    return tester.difference();
}

rule_proof prove_rule(const target_facts& facts, const auto& rule, const solver& z3) {
    using enum proof_status;
    const verification_condition condition(facts, rule);
    const auto outcome = [&](proof_status status, std::string reason = {}) {
        return rule_proof{rule.name,
                          rule.where,
                          rule.alternative,
                          status,
                          initial_outcome(rule, condition).is_identity,
                          std::move(reason)};
    };
    const auto undecided = [&](const std::string& answer) {
        const bool gave_up = answer.starts_with("timeout") || answer.starts_with("unknown");
        return gave_up ? outcome(timed_out) : outcome(solver_failed, answer);
    };
    if (condition.terms.obstacle != obstacle::none)
        return outcome(condition.terms.obstacle == obstacle::ill_typed ? refuted : unchecked,
                       obstacle_in(condition));

    if (condition.obligations.premise != yes) {
        const std::string applies = z3.run(premise_script(condition));
        if (applies.starts_with("unsat"))
            return outcome(refuted,
                           "no input meets its preconditions, so a proof would be vacuous");
        if (!applies.starts_with("sat")) return undecided(applies);
    }
    if (condition.obligations.size == 0) return outcome(proved);

    const std::string answer = z3.run(refutation_script(condition) + request_for_values(condition));
    if (answer.starts_with("unsat")) return outcome(proved);
    if (!answer.starts_with("sat")) return undecided(answer);
    const counterexample found = replay(condition, answer);
    if (found.what.empty())
        return outcome(solver_failed, "the evaluator does not confirm this answer: " + answer);
    return outcome(refuted, std::string(describe(found).view()));
}

} // namespace detail::semantics

/// Calls `visit(const rule_proof&)` for each rule, and each alternative of its pattern, whose name
/// contains `filter`, and then for each such claim of the convention.
template <class Target, class Visit>
void prove_rules(const solver& z3, Visit visit, std::string_view filter = {}) {
    using namespace detail::semantics;
    if constexpr (!structure_verdict<Target>::diagnose()) {
        for_each_subject<Target>(
            filter, [&](const auto& rule) { visit(prove_rule(facts_of<Target>, rule, z3)); });
    }
}

/// Writes standard SMT-LIB, for any solver. Each rule gives two problems: the first must be `sat`,
/// which shows that the rule can apply, and the second `unsat`, which shows that it is right.
template <class Target>
void write_smt_lib(std::ostream& out, std::string_view filter = {}) {
    using namespace detail::semantics;
    if constexpr (!structure_verdict<Target>::diagnose()) {
        for_each_subject<Target>(filter, [&](const auto& rule) {
            const verification_condition condition(facts_of<Target>, rule);
            const std::string name(rule.name.view());
            if (condition.terms.obstacle != obstacle::none) {
                out << smt_comment(name + " is unchecked: " + obstacle_in(condition)) << "\n";
            } else {
                out << smt_comment(name) << premise_script(condition) << "(reset)\n"
                    << refutation_script(condition) << "(reset)\n\n";
            }
        });
    }
}

} // namespace ctisel::inline v1
