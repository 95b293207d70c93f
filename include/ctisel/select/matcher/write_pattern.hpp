// Writes what a rule covers, as `pattern_view` reads it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/model/flags.hpp>
#include <ctisel/model/target.hpp>
#include <ctisel/select/matcher/layout.hpp>

namespace ctisel::inline v1::detail {

/// A conversion has the root as its only leaf, no further position, the lowest priority and no
/// guard.
constexpr void write_conversion_pattern(byte_writer& out, std::uint8_t from, std::uint8_t to) {
    const std::uint8_t bytes[] = {to, 1, 0, 0x80, root_edge, from, 0};
    for (const std::uint8_t each : bytes) out.byte(each);
}

struct pattern_writer {
    static constexpr unsigned absorbed_effects = memory_flags | traps | calls;

    const target_model& target;
    const pattern_layout& layout;
    byte_writer& out;

    /// Writes everything except a chain rule's guards.
    constexpr void write() const {
        const rule_model& rule = *layout.rule;
        const std::size_t start = out.size;
        out.size += 4;
        std::size_t leaves = 0;
        std::size_t entered = layout.position_count - 1;
        for (std::size_t i = 0; i < rule.captures.size; ++i) {
            if (rule.captures.items[i].operand->kind != word::in) continue;
            if (target.goals.goals.items[write_leaf(rule.captures.items[i])].kind ==
                goal_kind::form)
                entered |= pattern_view::forms_bit;
            ++leaves;
        }
        const std::size_t repeats = rule.repeats_a_name ? write_repeats(rule) : 0;
        for (std::size_t position = 1; position < layout.position_count; ++position) {
            out.byte(layout.edges[layout.nodes[position]]);
            if ((rule.source_effects & absorbed_effects) == 0) continue;
            const term& source = *rule.nodes.items[layout.nodes[position]].source;
            if (source.kind == word::operation &&
                (source.operation->properties & absorbed_effects) != 0)
                entered |= pattern_view::effects_bit;
        }
        const bool gives_one = gives_one_value(rule);
        out.fill(start, (gives_one ? goal_of(rule.results.items[0]) : statement_goal) |
                            (leaves | repeats << pattern_view::repeat_shift) << 8U);
        out.fill(start + 2, entered | static_cast<std::size_t>(rule.priority) << 8U);
        if (gives_one) return;
        for (const rule_result& result : rule.results) out.byte(goal_of(result));
    }

    constexpr std::uint8_t goal_of(const rule_result& result) const {
        return target.goal_of(*result.value_class, *result.type);
    }

    constexpr std::size_t write_repeats(const rule_model& rule) const {
        std::size_t count = 0;
        for (const capture& bound : rule.captures) {
            if (bound.occurrences == 1 || !bound.operand->is_nonterminal()) continue;
            for (std::size_t i = 1; i < bound.occurrences && count < pattern_view::max_repeats;
                 ++i, ++count)
                write_leaf(bound);
        }
        return count;
    }

    /// Returns its goal.
    constexpr std::size_t write_leaf(const capture& bound) const {
        const std::size_t goal =
            target.goal_of(*bound.operand->value_class, *layout.rule->nodes.items[bound.node].type);
        out.two_bytes(layout.edges[bound.node] | goal << 8U);
        return goal;
    }
};

} // namespace ctisel::inline v1::detail
