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
    std::size_t types = 0;
    while (types != applied.children.size &&
           applied.children.items[types]->kind == word::value_type)
        ++types;
    return {applied.children.items + types, applied.children.size - types};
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
    rule_model& rule_;
    stated_types& stated_;
    name_filter names_{};

public:
    constexpr source_flattener(rule_model& rule, stated_types& stated)
        : rule_(rule), stated_(stated) {}

    /// Adds a part of a pattern, taking one alternative in it, as an operand of the node `parent`.
    constexpr void add(const term& pattern, const fragment_scope& scope, std::size_t alternative,
                       std::uint8_t parent, std::uint8_t position) {
        if (rule_.problem.tag != tag::none) return;
        const auto node = static_cast<std::uint8_t>(rule_.nodes.size);
        if (node == max_pattern_nodes)
            return rule_.fail(tag::limit_exceeded, text_of<"31 nodes in a pattern">);
        std::uint8_t capture = absent;
        switch (pattern.kind) {
        case word::in:
        case word::imm:
        case word::symbol:
        case word::slot:
        case word::label: capture = bind(*pattern.operand, node); break;
        case word::operation:
            if (!is_well_applied(pattern, parent)) return;
            break;
        case word::lit: state_types(pattern, 1); break;
        default: return add_choice(pattern, scope, alternative, parent, position);
        }
        rule_.nodes.items[rule_.nodes.size++] = {&pattern, no_type, parent, position, 1, capture};
        if (pattern.kind != word::operation) return;

        const std::size_t first = pattern.children.size - pattern.operation->operand_count;
        for (std::uint8_t i = 0; first + i < pattern.children.size; ++i)
            add(*pattern.children.items[first + i], scope,
                alternative == 0
                    ? 0
                    : take_digit(alternative,
                                 count_alternatives(*pattern.children.items[first + i], scope)),
                node, i);
        rule_.nodes.items[node].extent = static_cast<std::uint8_t>(rule_.nodes.size - node);
    }

private:
    /// Removes the lowest digit of a number in mixed radix, and returns it.
    static constexpr std::size_t take_digit(std::size_t& number, std::size_t radix) {
        const std::size_t digit = number % radix;
        number /= radix;
        return digit;
    }

    /// Notes the leading types of the term that becomes the next node.
    constexpr void state_types(const term& pattern, std::size_t result_count) {
        if (pattern.children.size == 0) return;
        const std::size_t count = pattern.children.size - operands_of(pattern).size;
        if (count > result_count) return rule_.fail(tag::result_count, pattern.name);
        for (std::size_t i = 0; i < count; ++i)
            stated_.push({static_cast<std::uint8_t>(rule_.nodes.size), static_cast<std::uint8_t>(i),
                          pattern.children[i]->type});
    }

    constexpr bool is_well_applied(const term& pattern, std::uint8_t parent) {
        const operation_model& operation = *pattern.operation;
        const bool states_types =
            pattern.children.size != 0 && pattern.children.items[0]->kind == word::value_type;
        if ((states_types ? operands_of(pattern).size : pattern.children.size) !=
            operation.operand_count) {
            rule_.fail(tag::node_operand_count, operation.name);
            return false;
        }
        if (parent != absent && operation.result_count != 1)
            rule_.fail(tag::result_count, operation.name);
        if (operation.properties != 0) rule_.source_effects |= operation.properties;
        if (states_types) state_types(pattern, operation.result_count);
        return true;
    }

    /// For the words that stand for another pattern.
    constexpr void add_choice(const term& pattern, const fragment_scope& scope,
                              std::size_t alternative, std::uint8_t parent, std::uint8_t position) {
        if (pattern.kind == word::arg) {
            const auto number = static_cast<std::size_t>(pattern.value);
            if (number >= scope.arguments.size)
                return rule_.fail(tag::misplaced_attribute, text_of<"arg">, text_of<"a pattern">);
            return add(*scope.arguments[number], *scope.outer, alternative, parent, position);
        }
        const bool is_fragment = pattern.kind == word::fragment;
        if (!is_fragment && pattern.kind != word::either)
            return rule_.fail(tag::misplaced_attribute,
                              make_text(production_of(pattern.kind).spelling),
                              text_of<"a pattern">);
        const fragment_scope of_fragment{operands_of(pattern), &scope};
        if (is_fragment) {
            if (of_fragment.arguments.size != parameter_count(*pattern.definition))
                return rule_.fail(tag::fragment_operand_count, pattern.name);
            state_types(pattern, max_results);
        }
        const fragment_scope& inner = is_fragment ? of_fragment : scope;
        for (const term* each : is_fragment ? pattern.definition->children : pattern.children) {
            const std::size_t count = alternative == 0 ? 1 : count_alternatives(*each, inner);
            if (alternative < count) return add(*each, inner, alternative, parent, position);
            alternative -= count;
        }
    }

    /// Returns the capture of the operand that becomes the next node.
    constexpr std::uint8_t bind(const operand_model& operand, std::uint8_t node) {
        if (operand.value_class->effects != 0) rule_.source_effects |= operand.value_class->effects;
        const std::size_t index =
            names_.may_be_known(operand.name) ? rule_.find_capture(operand.name) : not_found;
        if (index == not_found) {
            rule_.captures.items[rule_.captures.size] = {&operand, node, 1, false};
            return static_cast<std::uint8_t>(rule_.captures.size++);
        }
        capture& bound = rule_.captures.items[index];
        if (bound.operand->identity != operand.identity)
            rule_.fail(tag::operand_class_mismatch, operand.name, bound.operand->value_class->name,
                       operand.value_class->name);
        ++bound.occurrences;
        rule_.repeats_a_name = true;
        return static_cast<std::uint8_t>(index);
    }
};

} // namespace ctisel::inline v1::detail
