// A rule, lowered: one alternative of its source as a flat tree, and its result as flat steps.
// An instruction's own pattern becomes a rule too.
#pragma once

#include <cstdint>
#include <ctisel/model/finding.hpp>
#include <ctisel/model/instruction.hpp>
#include <ctisel/model/machine.hpp>
#include <ctisel/model/operand.hpp>
#include <ctisel/model/term.hpp>

namespace ctisel::inline v1::detail {

inline constexpr unsigned max_pattern_nodes = 31;
inline constexpr unsigned max_steps = 48;
inline constexpr unsigned max_alternatives = 64;

/// Nodes are in prefix order: the first operand follows its operation, and each further one lies
/// `extent` after the one before.
struct pattern_node {
    const term* source; ///< An operation, a `lit`, or a named operand.
    const type_model* type;
    std::uint8_t parent;   ///< `absent` at the root.
    std::uint8_t position; ///< Among the parent's operands.
    std::uint8_t extent;   ///< The nodes of its subtree, itself included.
    std::uint8_t capture;  ///< For a named operand; else `absent`.
};

/// Whether a node stands for a number: a constant, or a symbol's, slot's or label's payload.
constexpr bool has_payload(const pattern_node& node) {
    return node.source->kind == word::operation
               ? row_of(node.source->operation->id).kind == operation_kind::constant
               : node.source->kind != word::in;
}

/// A name that the source binds. Where it occurs again, the same value must be there.
struct capture {
    const operand_model* operand;
    std::uint8_t node; ///< Its first occurrence.
    std::uint8_t occurrences;
    bool is_used; ///< The result, a guard or a hook reads it.
};

enum class argument_kind : std::uint8_t {
    capture,    ///< `index` is the capture, and `part` the `half` of it.
    output,     ///< `index` is the step and `part` its output; a form has itself as output 0.
    reg,        ///< `source` names a register.
    expression, ///< `source` computes an immediate from captured ones.
    computed,   ///< `index` counts the rule's `compute` hooks.
    hooked,     ///< What the `emit_with` hook returns.
};

enum half : std::uint8_t { whole_value, low_half, high_half };

struct argument {
    argument_kind kind;
    std::uint8_t index;
    std::uint8_t part;
    const term* source;
};

/// One instruction or form of the result. Steps are in the order that they run.
struct step {
    const instruction_model* instruction;
    std::size_t first_argument; ///< There is one for each input.
};

struct rule_result {
    const class_model* value_class;
    const type_model* type;
    argument value; ///< The low half, in a class of pairs.
    argument high;
};

struct rule_model : declaration_model {
    bounded_list<pattern_node, max_pattern_nodes> nodes;
    bounded_list<capture, max_pattern_nodes> captures;
    bounded_list<const term*, 8> conditions; ///< The expressions of its `where`s.
    bounded_list<step, max_steps> steps;
    bounded_list<argument, 4 * max_steps> arguments;
    bounded_list<rule_result, max_results> results;

    const term* syntax;       ///< Its attributes, or those of its instruction.
    bool is_own_pattern;      ///< It is the pattern of the instruction or form in its only step.
    std::uint8_t alternative; ///< Counts the choices that `either` and fragments give.
    /// Its classes leave this many further integer types open, each of which gets an alternative.
    std::uint8_t narrower_types;
    bool folds_volatile;
    bool changes_class;  ///< Some argument is a `reg`, or is in another class than its input.
    bool computes;       ///< Some argument is an expression.
    bool repeats_a_name; ///< Some capture occurs more than once.
    bool names_halves;   ///< Some step takes a joined register apart, or joins one.
    bool has_hooks;
    bool emits_with_hook;
    std::uint16_t source_effects; ///< These come from its operations and its nonterminals.
    std::uint16_t hook_effects;
    std::int64_t priority;
    detail::cost cost;
    std::uint32_t swappable;  ///< It has a bit for each node where commuting matters.
    std::uint32_t payloads;   ///< It has a bit for each node that `has_payload`.
    std::size_t pattern_size; ///< These three say how specific it is: see `outranks`.
    double admitted_count;
    std::size_t feature_count;
    std::uint64_t shape; ///< A hash of its operations and types, the same however it is commuted.
    /// A hash of the pattern without its operations: the tree, its effects and its leaves' goals.
    std::uint64_t outline;
    std::uint8_t narrowest; ///< This is the node of its most selective constant, or `absent`.

    constexpr bool is_chain() const { return nodes.items[0].source->kind == word::in; }
    constexpr std::size_t find_capture(const text& wanted) const {
        for (std::size_t i = 0; i < captures.size; ++i)
            if (captures.items[i].operand->name.hash == wanted.hash) return i;
        return not_found;
    }
    constexpr list<argument> arguments_of(const step& of) const {
        return {arguments.items + of.first_argument,
                of.instruction->operands.size - of.instruction->output_count};
    }

    /// The class that an argument's value is in; `no_class` if it is in none, or is a `reg`.
    constexpr const class_model& class_of(const argument& value) const {
        if (value.kind == argument_kind::capture) {
            const class_model& value_class = *captures.items[value.index].operand->value_class;
            return value.part == whole_value ? value_class : *value_class.parent;
        }
        if (value.kind != argument_kind::output) return no_class;
        const instruction_model& producer = *steps.items[value.index].instruction;
        return producer.is_form ? *producer.produces
                                : *producer.operands.items[value.part]->value_class;
    }
};

/// Calls `visit(instruction, input, argument)` for each input of each step.
template <class Visit>
constexpr void for_each_argument(const rule_model& rule, const Visit& visit) {
    for (std::size_t s = 0; s < rule.steps.size; ++s) {
        const instruction_model& instruction = *rule.steps.items[s].instruction;
        const argument* given = rule.arguments.items + rule.steps.items[s].first_argument;
        for (std::size_t i = instruction.output_count; i < instruction.operands.size; ++i)
            visit(instruction, *instruction.operands.items[i], *given++);
    }
}

/// How many values a rule must give. A call's results come from its variadic instruction instead.
constexpr std::size_t source_result_count(const rule_model& rule) {
    const term& root = *rule.nodes.items[0].source;
    return root.kind == word::operation ? root.operation->result_count : 1;
}

/// False for a rule with no result or several, and for one whose node says how many it has.
constexpr bool gives_one_value(const rule_model& rule) {
    const term& root = *rule.nodes.items[0].source;
    return rule.results.size == 1 &&
           (root.kind != word::operation || (root.operation->properties & gives_any_results) == 0);
}

constexpr bool produces_form(const rule_model& rule) {
    return rule.results.size == 1 && !rule.results.items[0].value_class->is_register_class;
}

/// Whether it matches a variadic node however many operands and results that has.
constexpr bool emits_variadic(const rule_model& rule) {
    for (std::size_t i = 0; i < rule.steps.size; ++i)
        if (rule.steps.items[i].instruction->is_variadic) return true;
    return false;
}

/// The operation that a node other than an `in` matches.
constexpr operation_id matched_operation(const term& source) {
    return source.kind == word::operation ? source.operation->id
           : source.kind == word::symbol  ? operation_id::symbol
           : source.kind == word::slot    ? operation_id::frame_slot
           : source.kind == word::label   ? operation_id::label
                                          : operation_id::constant;
}

} // namespace ctisel::inline v1::detail
