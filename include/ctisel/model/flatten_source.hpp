// Flattens one alternative of a source pattern into a list of nodes in prefix order. Fragments are
// inlined by substituting their arguments, each in the scope where it was written.
//
// The alternatives of `either`s and fragments are numbered in mixed radix: those of a choice add
// up, and those of an operation's operands multiply. So each number picks a different pattern, and
// the numbers below `count_alternatives` pick them all.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/model/grammar.hpp>
#include <ctisel/model/rule.hpp>

namespace ctisel::inline v1::detail {

/// What a fragment's `arg`s stand for, and the scope that those terms were written in.
struct fragment_scope {
    list<const term*> arguments;
    const fragment_scope* outer;
};
inline constexpr fragment_scope outermost_scope{};

/// An application's children are the types that it states, then its operands.
constexpr list<const term*> operands_of(const term& applied) {
    list<const term*> rest = applied.children;
    while (rest.size != 0 && rest.items[0]->kind == word::value_type)
        rest = {rest.items + 1, rest.size - 1};
    return rest;
}

/// The highest `arg` that a fragment's body uses, plus one.
constexpr std::size_t parameter_count(const term& body) {
    std::size_t count = body.kind == word::arg ? static_cast<std::size_t>(body.value) + 1 : 0;
    for (const term* child : body.children) {
        const std::size_t below = parameter_count(*child);
        if (below > count) count = below;
    }
    return count;
}

constexpr std::size_t count_alternatives(const term& pattern, const fragment_scope& scope) {
    std::size_t count = 0;
    if (pattern.kind == word::arg) {
        const auto position = static_cast<std::size_t>(pattern.value);
        if (position >= scope.arguments.size) return 1;
        return count_alternatives(*scope.arguments[position], *scope.outer);
    }
    if (pattern.kind == word::fragment) {
        const fragment_scope inner{operands_of(pattern), &scope};
        for (const term* body : pattern.definition->children)
            count += count_alternatives(*body, inner);
    } else if (pattern.kind == word::either) {
        for (const term* each : pattern.children) count += count_alternatives(*each, scope);
    } else {
        count = 1;
        if (pattern.kind == word::operation)
            for (const term* operand : pattern.children)
                count *= count_alternatives(*operand, scope);
    }
    return count > max_alternatives ? max_alternatives + 1 : count;
}

/// A type that a pattern states for a result of one of its nodes.
struct stated_type {
    std::uint8_t node;
    std::uint8_t result;
    const type_model* type;
};
using stated_types = bounded_list<stated_type, 2 * max_pattern_nodes>;

class source_flattener {
public:
    constexpr source_flattener(rule_model& rule, stated_types& stated)
        : rule_(rule), stated_(stated) {}

    constexpr void flatten(const term& source, std::size_t alternative) {
        add({source, outermost_scope, alternative, absent, 0});
        if (rule_.nodes.overflowed)
            rule_.fail(tag::limit_exceeded, text_of<"31 nodes in a pattern">);
    }

private:
    /// A part of a pattern, the alternative to take in it, and its place in the flat list.
    struct piece {
        const term& pattern;
        const fragment_scope& scope;
        std::size_t alternative;
        std::uint8_t parent;
        std::uint8_t position;
    };

    constexpr void add(const piece& at) {
        if (rule_.problem.tag != tag::none || rule_.nodes.overflowed) return;
        switch (at.pattern.kind) {
        case word::operation: return add_operation(at);
        case word::fragment: return add_fragment(at);
        case word::either: return add_one_of(at.pattern.children, at.scope, at);
        case word::arg: return add_argument(at);
        case word::lit: state_types(at.pattern, 1); return static_cast<void>(push(at, absent));
        case word::in:
        case word::imm:
        case word::symbol:
        case word::slot:
        case word::label: return add_operand(at);
        default:
            rule_.fail(tag::misplaced_attribute, make_text(production_of(at.pattern.kind).spelling),
                       text_of<"a pattern">);
        }
    }

    constexpr std::uint8_t push(const piece& at, std::uint8_t capture) {
        return static_cast<std::uint8_t>(
            rule_.nodes.push({&at.pattern, no_type, at.parent, at.position, 1, capture}));
    }

    /// Notes the leading types of the term that becomes the next node.
    constexpr void state_types(const term& pattern, std::size_t result_count) {
        const std::size_t count = pattern.children.size - operands_of(pattern).size;
        if (count > result_count) return rule_.fail(tag::result_count, pattern.name);
        for (std::size_t i = 0; i < count; ++i)
            stated_.push({static_cast<std::uint8_t>(rule_.nodes.size), static_cast<std::uint8_t>(i),
                          pattern.children[i]->type});
    }

    constexpr void add_operation(const piece& at) {
        const operation_model& operation = *at.pattern.operation;
        const list<const term*> operands = operands_of(at.pattern);
        if (operands.size != operation.operand_count)
            return rule_.fail(tag::node_operand_count, operation.name);
        if (at.parent != absent && operation.result_count != 1)
            return rule_.fail(tag::result_count, operation.name);
        rule_.source_effects |= operation.properties;
        if (operands.size != at.pattern.children.size)
            state_types(at.pattern, operation.result_count);

        const std::uint8_t node = push(at, absent);
        std::size_t rest = at.alternative;
        for (std::size_t i = 0; i < operands.size; ++i) {
            const std::size_t choices = rest == 0 ? 1 : count_alternatives(*operands[i], at.scope);
            add({*operands.items[i], at.scope, rest % choices, node, static_cast<std::uint8_t>(i)});
            rest /= choices;
        }
        rule_.nodes.items[node].extent = static_cast<std::uint8_t>(rule_.nodes.size - node);
    }

    constexpr void add_fragment(const piece& at) {
        const fragment_scope inner{operands_of(at.pattern), &at.scope};
        if (inner.arguments.size != parameter_count(*at.pattern.definition))
            return rule_.fail(tag::fragment_operand_count, at.pattern.name);
        state_types(at.pattern, max_results);
        add_one_of(at.pattern.definition->children, inner, at);
    }

    constexpr void add_one_of(list<const term*> choices, const fragment_scope& scope,
                              const piece& at) {
        std::size_t rest = at.alternative;
        for (const term* each : choices) {
            const std::size_t count = count_alternatives(*each, scope);
            if (rest < count) return add({*each, scope, rest, at.parent, at.position});
            rest -= count;
        }
    }

    constexpr void add_argument(const piece& at) {
        const auto position = static_cast<std::size_t>(at.pattern.value);
        if (position >= at.scope.arguments.size)
            return rule_.fail(tag::misplaced_attribute, text_of<"arg">, text_of<"a pattern">);
        add({*at.scope.arguments[position], *at.scope.outer, at.alternative, at.parent,
             at.position});
    }

    constexpr void add_operand(const piece& at) {
        const operand_model& operand = *at.pattern.operand;
        std::size_t index = rule_.find_capture(operand.name);
        if (index == not_found)
            index = rule_.captures.push(
                {&operand, static_cast<std::uint8_t>(rule_.nodes.size), 0, false});
        capture& bound = rule_.captures.items[index];
        if (bound.operand->kind != operand.kind ||
            bound.operand->value_class->name != operand.value_class->name)
            return rule_.fail(tag::operand_class_mismatch, operand.name,
                              bound.operand->value_class->name, operand.value_class->name);
        ++bound.occurrences;
        rule_.source_effects |= operand.value_class->effects;
        push(at, static_cast<std::uint8_t>(index));
    }

    rule_model& rule_;
    stated_types& stated_;
};

} // namespace ctisel::inline v1::detail
