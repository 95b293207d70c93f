// Matches one rule against another's pattern, as the selector would match it against the IR.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/check/conflicts/instance.hpp>

namespace ctisel::inline v1::detail {

constexpr bool has_guard_hook(const rule_model& rule) {
    return rule.has_hooks &&
           find_attribute(*rule.syntax, word::guard_hook).kind == word::guard_hook;
}

/// Whether the rule also matches where this inner node is a volatile access.
constexpr bool may_be_volatile(const rule_model& rule, std::size_t node) {
    const term& source = *rule.nodes.items[node].source;
    return rule.folds_volatile && node != 0 && source.kind == word::operation &&
           (source.operation->properties & (loads | stores)) != 0;
}

/// Maps each node of a candidate rule to the node of the subject's pattern that it matches.
class pattern_match {
public:
    constexpr pattern_match(const rule_model& candidate, const rule_model& subject,
                            std::size_t root)
        : candidate_(candidate), subject_(subject) {
        nodes_[0] = root;
    }

    constexpr std::size_t operator[](std::size_t candidate_node) const {
        return nodes_[candidate_node];
    }

    /// Moves on to the next way to commute the candidate whose operations and types fit.
    constexpr bool next() {
        while (!is_done_) {
            const std::uint32_t swapped = swapped_;
            swapped_ = (swapped_ - candidate_.swappable) & candidate_.swappable;
            is_done_ = swapped_ == 0;
            if (align(swapped)) return true;
        }
        return false;
    }

    /// Whether the candidate matches the instance, if its leaves can be produced. If so, it matches
    /// everything in the instance's box too.
    constexpr bool matches(instance& at) const {
        if (!fits_root()) return false;
        const bool tests_nodes =
            candidate_.payloads != 0 || candidate_.repeats_a_name || subject_.folds_volatile;
        for (std::size_t i = 0; tests_nodes && i < candidate_.nodes.size; ++i) {
            const pattern_node& node = candidate_.nodes.items[i];
            const word kind = node.source->kind;
            if (subject_.folds_volatile && !candidate_.folds_volatile && i != 0 &&
                kind != word::in && may_be_volatile(subject_, nodes_[i]))
                return false;
            if ((kind == word::imm || kind == word::lit) && !passes_guards(at, node, nodes_[i]))
                return false;
            if (node.capture != absent && candidate_.captures.items[node.capture].node != i &&
                !is_repeated(at, i))
                return false;
        }
        for (std::size_t i = 0; i < candidate_.conditions.size; ++i)
            if (!passes_condition(at, *candidate_.conditions.items[i])) return false;
        if (at.is_thorough) give_reason(at, true);
        return true;
    }

    /// Whether the candidate's constants and conditions exclude the instance, and so its box.
    constexpr bool excludes(instance& at) const {
        if (!fails_guards(at)) return false;
        if (at.is_thorough) give_reason(at, false);
        return true;
    }

private:
    constexpr void give_reason(instance& at, bool guards_hold) const {
        guard_graph& graph = *at.graph;
        const guard_id guards = guards_of(graph, candidate_, [this](std::size_t node) {
            return variable_of(subject_, nodes_[node]);
        });
        at.reason = graph.both(at.reason, guards_hold ? guards : graph.opposite(guards));
    }

    constexpr bool fails_guards(instance& at) const {
        for (std::size_t i = 0; i < candidate_.nodes.size; ++i) {
            const pattern_node& node = candidate_.nodes.items[i];
            if (!has_payload(node)) continue;
            const std::size_t variable = variable_of(subject_, nodes_[i]);
            const std::size_t first = variable_of(subject_, nodes_[variable_of(candidate_, i)]);
            std::int64_t member = at.values[variable];
            if (!advance_within(guards_at(node), member, INT64_MAX)) return true;
            if (member != at.values[variable]) {
                at.limit_box(variable, member - 1);
                return true;
            }
            if (at.values[first] != member ||
                (node.source->kind == word::imm && !at.passes(*node.source->operand, member))) {
                at.fix_in_box(first);
                at.fix_in_box(variable);
                return true;
            }
        }
        for (const term* condition : candidate_.conditions)
            if (!at.meets(*condition, [this](const text& name) { return node_named(name); }))
                return true;
        return false;
    }

    constexpr bool align(std::uint32_t swapped) {
        for (std::size_t i = 0, at = nodes_[0]; i < candidate_.nodes.size; ++i) {
            const pattern_node& node = candidate_.nodes.items[i];
            if (i != 0) {
                at = nodes_[node.parent] + 1;
                for (unsigned position =
                         node.position ^ (node.position < 2 ? (swapped >> node.parent) & 1U : 0U);
                     position != 0; --position)
                    at += subject_.nodes.items[at].extent;
                nodes_[i] = at;
            }
            const pattern_node& under = subject_.nodes.items[at];
            if (node.type->id != under.type->id ||
                (node.source->kind != word::in &&
                 (under.source->kind == word::in ||
                  matched_operation(*node.source) != matched_operation(*under.source))))
                return false;
        }
        return true;
    }

    constexpr bool fits_root() const {
        const term& root = *candidate_.nodes.items[0].source;
        if (root.kind != word::operation) return true;
        for (std::size_t i = 1; i < candidate_.results.size; ++i)
            if (candidate_.results[i].type->id != subject_.results[i].type->id) return false;
        return !root.operation->is_variadic() || emits_variadic(candidate_) ||
               !emits_variadic(subject_);
    }

    constexpr bool passes_guards(instance& at, const pattern_node& node, std::size_t under) const {
        const std::size_t variable = variable_of(subject_, under);
        const guard_set set = guards_at(node);
        if (at.values[variable] < set.lowest || at.values[variable] > set.highest) return false;
        at.limit_box(variable, set.highest);
        if ((set.multiple == 1 && set.is_plain()) ||
            implies_predicates(set, guards_at(subject_.nodes.items[variable])))
            return true;
        at.skipped_guard = true;
        if (!at.is_exact || !at.passes(*node.source->operand, at.values[variable])) return false;
        at.fix_in_box(variable);
        return true;
    }

    constexpr bool is_repeated(instance& at, std::size_t node) const {
        const std::size_t a = variable_of(subject_, nodes_[node]);
        const std::size_t b = variable_of(subject_, nodes_[variable_of(candidate_, node)]);
        // Equal constants need not be one node.
        if (candidate_.nodes.items[node].source->kind == word::in)
            return a == b && subject_.nodes.items[a].source->kind == word::in;
        if (a == b) return true;
        at.skipped_guard = true;
        if (!at.is_exact || at.values[a] != at.values[b]) return false;
        at.fix_in_box(a);
        at.fix_in_box(b);
        return true;
    }

    constexpr std::size_t node_named(const text& name) const {
        return nodes_[candidate_.captures[candidate_.find_capture(name)].node];
    }

    constexpr bool passes_condition(instance& at, const term& condition) const {
        const auto same_name = [this](const text& theirs, const text& ours) {
            return subject_.nodes[node_named(theirs)].capture == subject_.find_capture(ours);
        };
        for (const term* own : subject_.conditions)
            if (is_same_guard(condition, *own, same_name)) return true;
        at.skipped_guard = true;
        return at.is_exact &&
               at.meets(condition, [this](const text& name) { return node_named(name); });
    }

    const rule_model& candidate_;
    const rule_model& subject_;
    std::size_t nodes_[max_pattern_nodes]{};
    std::uint32_t swapped_ = 0;
    bool is_done_ = false;
};

} // namespace ctisel::inline v1::detail
