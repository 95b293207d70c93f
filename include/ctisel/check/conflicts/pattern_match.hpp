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

/// Where each node of a rival lies in the subject's pattern.
class overlay {
public:
    constexpr overlay(const rule_model& rival, const rule_model& subject, std::size_t root)
        : rival_(rival), subject_(subject) {
        nodes_[0] = root;
    }

    constexpr std::size_t operator[](std::size_t rival_node) const { return nodes_[rival_node]; }

    /// Moves on to the next way to commute the rival whose operations and types fit.
    constexpr bool next() {
        while (!is_done_) {
            const std::uint32_t swapped = swapped_;
            swapped_ = (swapped_ - rival_.swappable) & rival_.swappable;
            is_done_ = swapped_ == 0;
            if (align(swapped)) return true;
        }
        return false;
    }

    /// Whether the rival matches the instance, given that its leaves can be had. If so, it
    /// matches everything in the instance's box too.
    constexpr bool matches(instance& at) const {
        if (!fits_root()) return false;
        for (std::size_t i = 0; i < rival_.nodes.size; ++i) {
            const pattern_node& node = rival_.nodes.items[i];
            const word kind = node.source->kind;
            if (subject_.folds_volatile && !rival_.folds_volatile && i != 0 && kind != word::in &&
                may_be_volatile(subject_, nodes_[i]))
                return false;
            if ((kind == word::imm || kind == word::lit) && !passes_guards(at, node, nodes_[i]))
                return false;
            if (node.capture != absent && rival_.captures.items[node.capture].node != i &&
                !is_repeated(at, i))
                return false;
        }
        for (std::size_t i = 0; i < rival_.conditions.size; ++i)
            if (!passes_condition(at, *rival_.conditions.items[i])) return false;
        return true;
    }

    /// Whether the rival's constants and conditions exclude the instance, and so its box.
    constexpr bool excludes(instance& at) const {
        for (std::size_t i = 0; i < rival_.nodes.size; ++i) {
            const pattern_node& node = rival_.nodes.items[i];
            if (!has_payload(node)) continue;
            const std::size_t variable = variable_of(subject_, nodes_[i]);
            const std::size_t first = variable_of(subject_, nodes_[variable_of(rival_, i)]);
            std::int64_t member = at.values[variable];
            if (!advance_within(guards_at(node), member, INT64_MAX)) return true;
            if (member != at.values[variable]) {
                at.limit(variable, member - 1);
                return true;
            }
            if (at.values[first] != member ||
                (node.source->kind == word::imm && !admits(*node.source->operand, member))) {
                at.pin(first);
                at.pin(variable);
                return true;
            }
        }
        for (const term* condition : rival_.conditions)
            if (!at.meets(*condition, [this](const text& name) { return node_named(name); }))
                return true;
        return false;
    }

private:
    constexpr bool align(std::uint32_t swapped) {
        const pattern_node* subject = subject_.nodes.items;
        for (std::size_t i = 0; i < rival_.nodes.size; ++i) {
            const pattern_node& node = rival_.nodes.items[i];
            if (i != 0) {
                std::size_t position = node.position;
                if (position < 2) position ^= (swapped >> node.parent) & 1U;
                for (nodes_[i] = nodes_[node.parent] + 1; position != 0; --position)
                    nodes_[i] += subject[nodes_[i]].extent;
            }
            const pattern_node& under = subject[nodes_[i]];
            if (node.type->id != under.type->id ||
                (node.source->kind != word::in &&
                 (under.source->kind == word::in ||
                  matched_operation(*node.source) != matched_operation(*under.source))))
                return false;
        }
        return true;
    }

    constexpr bool fits_root() const {
        const term& root = *rival_.nodes.items[0].source;
        if (root.kind != word::operation) return true;
        for (std::size_t i = 1; i < rival_.results.size; ++i)
            if (rival_.results[i].type->id != subject_.results[i].type->id) return false;
        return !root.operation->is_variadic() || emits_variadic(rival_) ||
               !emits_variadic(subject_);
    }

    constexpr bool passes_guards(instance& at, const pattern_node& node, std::size_t under) const {
        const std::size_t variable = variable_of(subject_, under);
        const guard_set set = guards_at(node);
        if (at.values[variable] < set.lowest || at.values[variable] > set.highest) return false;
        at.limit(variable, set.highest);
        if ((set.multiple == 1 && set.is_plain()) ||
            has_no_gaps_for(set, guards_at(subject_.nodes.items[variable])))
            return true;
        at.is_vague = true;
        if (!at.is_exact || !admits(*node.source->operand, at.values[variable])) return false;
        at.pin(variable);
        return true;
    }

    constexpr bool is_repeated(instance& at, std::size_t node) const {
        const std::size_t a = variable_of(subject_, nodes_[node]);
        const std::size_t b = variable_of(subject_, nodes_[variable_of(rival_, node)]);
        // Equal constants need not be one node.
        if (rival_.nodes.items[node].source->kind == word::in)
            return a == b && subject_.nodes.items[a].source->kind == word::in;
        if (a == b) return true;
        at.is_vague = true;
        if (!at.is_exact || at.values[a] != at.values[b]) return false;
        at.pin(a);
        at.pin(b);
        return true;
    }

    constexpr std::size_t node_named(const text& name) const {
        return nodes_[rival_.captures[rival_.find_capture(name)].node];
    }

    constexpr bool passes_condition(instance& at, const term& condition) const {
        const auto same_name = [this](const text& theirs, const text& ours) {
            return subject_.nodes[node_named(theirs)].capture == subject_.find_capture(ours);
        };
        for (const term* own : subject_.conditions)
            if (is_same_guard(condition, *own, same_name)) return true;
        at.is_vague = true;
        return at.is_exact &&
               at.meets(condition, [this](const text& name) { return node_named(name); });
    }

    const rule_model& rival_;
    const rule_model& subject_;
    std::size_t nodes_[max_pattern_nodes]{};
    std::uint32_t swapped_ = 0;
    bool is_done_ = false;
};

} // namespace ctisel::inline v1::detail
