// A rule's pattern with its constants and the features filled in, and a search among those.
//
// The search tries one instance, and a judge either lets it through or rejects it together with a
// whole box of its neighbours. So ranges are crossed in one step, and only the features that some
// rule `lacks` ever cause a branch.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/check/conflicts/constants.hpp>
#include <ctisel/model/features.hpp>

namespace ctisel::inline v1::detail {

/// The first node that must have the same value.
constexpr std::size_t variable_of(const rule_model& rule, std::size_t node) {
    const std::uint8_t bound = rule.nodes.items[node].capture;
    return bound == absent ? node : rule.captures.items[bound].node;
}

struct instance {
    const rule_model& rule;
    std::uint64_t features = 0;
    std::int64_t values[max_pattern_nodes]{}; ///< By `variable_of`.

    // A judge narrows the box to where its verdict holds.
    std::int64_t reach[max_pattern_nodes]{}; ///< The highest value of each variable.
    std::uint64_t lacked = 0;                ///< The features that must stay absent.

    bool is_exact = false;    ///< The judge may use guards that hold for single values only,
    bool is_vague = false;    ///< and sets this if it had to pass one over.
    std::uint64_t missed = 0; ///< The absent features that would have let some rule apply.

    constexpr void limit(std::size_t variable, std::int64_t highest) {
        if (highest < reach[variable]) reach[variable] = highest;
    }
    constexpr void pin(std::size_t variable) { reach[variable] = values[variable]; }

    /// Evaluates a `where` of some rule. `node_of` finds its immediates in this pattern.
    template <class NodeOf>
    constexpr bool meets(const term& condition, const NodeOf& node_of) {
        return evaluate_immediate(condition, [&](const term& named) {
                   const std::size_t consulted = variable_of(rule, node_of(named.name));
                   pin(consulted);
                   return values[consulted];
               }) != 0;
    }

    constexpr bool has_features(const feature_condition& condition) {
        if ((condition.lacks & features) != 0) return false;
        missed |= condition.needs & ~features;
        if ((condition.needs & ~features) != 0) return false;
        lacked |= condition.lacks;
        return true;
    }

    /// Applies the rule's own guards that the search cannot step through.
    constexpr bool is_real() {
        for (std::size_t node = 0; node < rule.nodes.size; ++node) {
            const term& source = *rule.nodes.items[node].source;
            if (source.kind != word::imm) continue;
            const std::size_t variable = variable_of(rule, node);
            if ((variable == node && source.operand->is_plain()) ||
                admits(*source.operand, values[variable]))
                continue;
            pin(variable);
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

enum class search_result : std::uint8_t { none, found, unknown };

/// Work is counted in units of roughly fifty steps of constant evaluation.
inline constexpr std::size_t work_for_instance = 4;
/// Searches give up once their counter passes this, which is some hundreds of instances.
inline constexpr std::size_t max_search_work = 5120;

/// `Judge::rejects(instance&)` adds to `work` whatever it spends.
template <class Judge>
class instance_search {
public:
    constexpr instance_search(const feature_model& features, instance& at, Judge& judge,
                              std::size_t& work)
        : features_(features), at_(at), judge_(judge), work_(work) {}

    /// Leaves the instance at the one that it found, or gave up on.
    constexpr search_result run(feature_condition allowed) {
        allowed_ = allowed;
        return sweep(0);
    }

private:
    /// Starts at zero, since small constants make the clearest examples.
    constexpr search_result sweep(std::size_t node) {
        const rule_model& rule = at_.rule;
        while (node < rule.nodes.size &&
               (rule.nodes.items[node].extent != 1 || !has_payload(rule.nodes.items[node]) ||
                variable_of(rule, node) != node))
            ++node;
        if (node == rule.nodes.size) return try_features(allowed_);
        const guard_set set = guards_at(rule.nodes.items[node]);
        const search_result result = sweep(node, set, 0, INT64_MAX);
        return result != search_result::none ? result : sweep(node, set, INT64_MIN, -1);
    }

    constexpr search_result sweep(std::size_t node, const guard_set& set, std::int64_t value,
                                  std::int64_t last) {
        for (; advance_within(set, value, last); value = at_.reach[node] + 1) {
            at_.values[node] = value;
            at_.reach[node] = last;
            const search_result result = sweep(node + 1);
            if (result != search_result::none || at_.reach[node] == last) return result;
        }
        return search_result::none;
    }

    /// Tries the least set that meets the condition. What was present stays so in every larger
    /// set, so the verdict can only change with a feature that the judge relied on lacking.
    constexpr search_result try_features(feature_condition condition) {
        at_.features = condition.needs == 0 ? 0 : features_.with_implied(condition.needs);
        if (at_.features != 0 &&
            ((at_.features & condition.lacks) != 0 || !features_.is_consistent(at_.features)))
            return search_result::none;
        work_ += work_for_instance;
        if (work_ > max_search_work) return search_result::unknown;

        at_.lacked = at_.missed = 0;
        at_.is_exact = at_.is_vague = false;
        if (!judge_.rejects(at_) && at_.is_real()) {
            at_.is_exact = true;
            if (!at_.is_vague || !judge_.rejects(at_)) return search_result::found;
        }
        for (std::uint64_t open = at_.lacked & ~condition.lacks; open != 0; open &= open - 1) {
            const std::uint64_t feature = open & (0 - open);
            const search_result result = try_features({condition.needs | feature, condition.lacks});
            if (result != search_result::none) return result;
            condition.lacks |= feature;
        }
        return search_result::none;
    }

    const feature_model& features_;
    instance& at_;
    Judge& judge_;
    std::size_t& work_;
    feature_condition allowed_{};
};

} // namespace ctisel::inline v1::detail
