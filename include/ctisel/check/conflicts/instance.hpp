// An instance is a rule's pattern with values for its constants, and a set of features. The search
// looks for one that a filter does not reject.
//
// It tries the instances in ascending order. A filter that rejects one also says how far each
// constant can rise, and which features must stay absent, for the same reason to hold. The search
// skips that whole box. So a range is crossed in one step, and the search branches only on the
// features that some rule `lacks`.
//
// A box holds only one value where a `where` or an alignment decides. So a thorough search asks a
// solver for an instance instead. The filter names the rules whose guards made it reject that one,
// and the solver is asked for an instance on which those guards come out otherwise. No reason can
// come up twice, and when the solver finds nothing, every instance has been rejected for one of
// them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/check/conflicts/constants.hpp>
#include <ctisel/check/solver/guard_solver.hpp>
#include <ctisel/model/features.hpp>
#include <utility>

namespace ctisel::inline v1::detail {

/// The node that stands for a constant's value. Where a name is repeated, it is the first
/// occurrence.
constexpr std::size_t variable_of(const rule_model& rule, std::size_t node) {
    const std::uint8_t bound = rule.nodes.items[node].capture;
    return bound == absent ? node : rule.captures.items[bound].node;
}

/// Whether all of a rule's guards hold. `variable_at(node)` numbers the value at each of its
/// constants.
template <class VariableAt>
constexpr guard_id guards_of(guard_graph& graph, const rule_model& rule,
                             const VariableAt& variable_at) {
    guard_id all = guard_graph::one;
    for (std::size_t node = 0; node < rule.nodes.size; ++node) {
        if (!has_payload(rule.nodes.items[node])) continue;
        const guard_id value = graph.variable(variable_at(node));
        const guard_id first = graph.variable(variable_at(variable_of(rule, node)));
        all = graph.both(all, graph.equal(value, first));
        all = graph.both(all, graph.passes(guards_at(rule.nodes.items[node]), value));
    }
    for (const term* condition : rule.conditions)
        all = graph.both(all, graph.holds(*condition, [&](const term& named) {
            return graph.variable(variable_at(rule.captures[rule.find_capture(named.name)].node));
        }));
    return all;
}

constexpr std::size_t term_count(const term& expression) {
    std::size_t count = 1;
    if (expression.kind == word::operation)
        for (const term* child : expression.children) count += term_count(*child);
    return count;
}

struct instance {
    const rule_model& rule;
    feature_set features{};
    std::int64_t values[max_pattern_nodes]{}; ///< By `variable_of`.

    // A filter narrows the box to where its verdict holds.
    std::int64_t box_end[max_pattern_nodes]{}; ///< This is each variable's highest value in it.
    feature_set must_lack{};                   ///< The features that must stay absent.

    bool is_exact = false;      ///< The filter may use guards that decide single values only.
    bool skipped_guard = false; ///< The filter had to ignore such a guard.
    feature_set missed{};       ///< The absent features that would have let some rule apply.

    bool is_thorough = false; ///< The filter must give its reason. The next two are then valid.
    guard_graph* graph = nullptr;
    guard_id reason = 0; ///< The filter's verdict holds wherever this does.

    /// What long guards have cost since the search last took it. Short ones come with the instance.
    std::size_t guard_work = 0;

    constexpr void charge_for(const term& condition) {
        constexpr std::size_t free_terms = 8;
        const std::size_t terms = is_thorough ? 0 : term_count(condition);
        if (terms > free_terms) guard_work += terms - free_terms;
    }

    constexpr bool passes(const guard_set& guards, std::int64_t value) {
        for (const term* guard : guards.predicates)
            if (guard->kind == word::where) charge_for(*guard->children[0]);
        return admits(guards, value);
    }

    constexpr void limit_box(std::size_t variable, std::int64_t highest) {
        if (highest < box_end[variable]) box_end[variable] = highest;
    }
    constexpr void fix_in_box(std::size_t variable) { box_end[variable] = values[variable]; }

    /// Evaluates a `where` of some rule. `node_of` finds its immediates in this pattern.
    template <class NodeOf>
    constexpr bool meets(const term& condition, const NodeOf& node_of) {
        charge_for(condition);
        return evaluate_immediate(condition, [&](const term& named) {
                   const std::size_t consulted = variable_of(rule, node_of(named.name));
                   fix_in_box(consulted);
                   return values[consulted];
               }) != 0;
    }

    constexpr bool has_features(const feature_condition& condition) {
        if (condition.always_holds()) return true;
        if (share_feature(condition.lacks, features)) return false;
        missed |= condition.needs - features;
        if (!features.includes(condition.needs)) return false;
        must_lack |= condition.lacks;
        return true;
    }

    /// Checks the rule's own guards that the enumeration does not already respect.
    constexpr bool passes_own_guards() {
        for (std::uint32_t rest = rule.payloads; rest != 0; rest &= rest - 1) {
            const std::size_t node = lowest_bit(rest);
            const term& source = *rule.nodes.items[node].source;
            if (source.kind != word::imm) continue;
            const std::size_t variable = variable_of(rule, node);
            if ((variable == node && source.operand->is_plain()) ||
                passes(*source.operand, values[variable]))
                continue;
            fix_in_box(variable);
            return false;
        }
        for (std::size_t i = 0; i < rule.conditions.size; ++i)
            if (!meets(*rule.conditions[i], [this](const text& name) -> std::size_t {
                    return rule.captures[rule.find_capture(name)].node;
                }))
                return false;
        return true;
    }
};

/// Work is counted in units of roughly fifty steps of constant evaluation.
inline constexpr std::size_t work_for_instance = 4;
/// A quick search gives up once its counter passes this, which is some hundreds of instances. What
/// it finds is an error in every edition, so no change may let it go further.
inline constexpr std::size_t max_search_work = 5120;

enum class effort : std::uint8_t { quick, thorough };

constexpr std::size_t work_limit(effort spent) {
    return spent == effort::quick ? max_search_work : max_solver_work;
}

/// `Filter::rejects(instance&)` adds whatever it spends to `work`.
template <class Filter>
class instance_search {
public:
    constexpr instance_search(const feature_model& features, instance& at, Filter& filter,
                              std::size_t& work)
        : features_(features), at_(at), filter_(filter), work_(work) {}

    /// Leaves the instance at the one that it found, or gave up on.
    constexpr search_result run(feature_condition allowed, effort spent) {
        allowed_ = allowed;
        limit_ = work_limit(spent);
        return spent == effort::quick ? enumerate(0) : solve();
    }

private:
    constexpr search_result solve() {
        const rule_model& rule = at_.rule;
        guard_solver solver(work_);
        solver.require(
            guards_of(solver, rule, [&](std::size_t node) { return variable_of(rule, node); }));
        at_.is_thorough = true;
        at_.graph = &solver;
        search_result result = solver.solve();
        for (; result == search_result::found; result = solver.solve()) {
            for (std::size_t node = 0; node < rule.nodes.size; ++node)
                if (has_payload(rule.nodes.items[node]))
                    at_.values[node] = solver.solution(solver.variable(variable_of(rule, node)));
            at_.reason = guard_graph::one;
            result = try_features(allowed_);
            if (result != search_result::none) break;
            solver.require(solver.opposite(at_.reason));
        }
        at_.is_thorough = false;
        at_.graph = nullptr;
        return result;
    }

    /// Starts at zero, since small constants make the clearest examples.
    constexpr search_result enumerate(std::size_t node) {
        const rule_model& rule = at_.rule;
        if (rule.payloads >> node == 0) return try_features(allowed_);
        node += lowest_bit(rule.payloads >> node);
        if (variable_of(rule, node) != node) return enumerate(node + 1);
        const guard_set set = guards_at(rule.nodes.items[node]);
        const search_result result = enumerate(node, set, 0, INT64_MAX);
        return result != search_result::none ? result : enumerate(node, set, INT64_MIN, -1);
    }

    constexpr search_result enumerate(std::size_t node, const guard_set& set, std::int64_t value,
                                      std::int64_t last) {
        for (; advance_within(set, value, last); value = at_.box_end[node] + 1) {
            at_.values[node] = value;
            at_.box_end[node] = last;
            const search_result result = enumerate(node + 1);
            if (result != search_result::none || at_.box_end[node] == last) return result;
        }
        return search_result::none;
    }

    /// Tries the least feature set that meets the condition. A rule that applies to it also applies
    /// to every larger set, unless it `lacks` a feature. So only those features need to be tried as
    /// well.
    constexpr search_result try_features(feature_condition condition) {
        at_.features = condition.needs;
        if (!condition.needs.empty()) {
            at_.features = features_.with_implied(condition.needs);
            if (share_feature(at_.features, condition.lacks) ||
                !features_.is_consistent(at_.features))
                return search_result::none;
        }
        work_ += work_for_instance + std::exchange(at_.guard_work, 0);
        if (work_ > limit_) return search_result::unknown;

        at_.must_lack = at_.missed = {};
        at_.is_exact = at_.is_thorough;
        at_.skipped_guard = false;
        if (!filter_.rejects(at_) && at_.passes_own_guards()) {
            if (at_.is_thorough)
                return work_ > limit_ ? search_result::unknown : search_result::found;
            at_.is_exact = true;
            if (!at_.skipped_guard || !filter_.rejects(at_)) return search_result::found;
        }
        if (at_.must_lack.empty()) return search_result::none;
        for (const unsigned open : numbers_in(at_.must_lack - condition.lacks)) {
            const feature_set feature = only_feature(open);
            const search_result result = try_features({condition.needs | feature, condition.lacks});
            if (result != search_result::none) return result;
            condition.lacks |= feature;
        }
        return search_result::none;
    }

    const feature_model& features_;
    instance& at_;
    Filter& filter_;
    std::size_t& work_;
    feature_condition allowed_{};
    std::size_t limit_ = 0;
};

} // namespace ctisel::inline v1::detail
