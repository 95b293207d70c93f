// Spells patterns and results for people to read.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/model/target.hpp>
#include <string>
#include <string_view>

namespace ctisel::inline v1::detail::inspection {

inline std::string spell(const text& name) { return std::string(name.view()); }

inline void append(std::string& whole, std::string_view separator, std::string_view part) {
    if (!whole.empty() && !part.empty()) whole += separator;
    whole += part;
}

inline std::string spell_place(const location& where) {
    if (where.line == 0) return "";
    const std::string_view path = where.file;
    return std::string(path.substr(path.find_last_of("/\\") + 1)) + ':' +
           std::to_string(where.line);
}

inline std::string spell_expression(const term& expression) {
    if (expression.kind == word::lit) return std::to_string(expression.value);
    if (expression.kind == word::self) return "self";
    if (expression.kind != word::operation) return spell(expression.name);
    std::string operands;
    for (const term* child : expression.children) append(operands, ", ", spell_expression(*child));
    return spell(expression.name) + '(' + operands + ')';
}

inline std::string spell_guards(const operand_model& immediate) {
    std::string guards;
    if (immediate.lowest != INT64_MIN || immediate.highest != INT64_MAX)
        guards = std::to_string(immediate.lowest) + ".." + std::to_string(immediate.highest);
    if (immediate.multiple != 1)
        append(guards, ", ", "multiple of " + std::to_string(immediate.multiple));
    for (const term* guard : immediate.predicates) {
        if (guard->kind != word::one_of && guard->kind != word::where) continue;
        std::string values;
        for (const term* child : guard->children) append(values, "|", spell_expression(*child));
        append(guards, ", ", values);
    }
    return guards;
}

/// `a:GPR`, `k:imm[0..31]` or `to:label`.
inline std::string spell_operand(const operand_model& operand) {
    const std::string name = spell(operand.name) + ':';
    switch (operand.kind) {
    case word::symbol: return name + "symbol";
    case word::slot: return name + "slot";
    case word::label: return name + "label";
    case word::imm: {
        const std::string guards = spell_guards(operand);
        return name + (guards.empty() ? "imm" : "imm[" + guards + ']');
    }
    default: return name + spell(operand.value_class->name);
    }
}

inline std::string spell_typed(const operation_model& operation, const type_model& type) {
    return spell(operation.name) + (type.id > type_id::label ? '.' + spell(type.name) : "");
}

/// The pattern node that stands for an IR node's operand, with some operations commuted.
constexpr std::size_t operand_in_pattern(const rule_model& rule, std::uint32_t swapped,
                                         std::size_t parent, std::size_t position) {
    if (((swapped >> parent) & 1U) != 0 && position < 2) position = 1 - position;
    std::size_t child = parent + 1;
    for (; position != 0; --position) child += rule.nodes[child].extent;
    return child;
}

inline std::string spell_source(const rule_model& rule, std::uint32_t swapped = 0,
                                std::size_t index = 0) {
    const pattern_node& node = rule.nodes[index];
    if (node.source->kind == word::lit) return std::to_string(node.source->value);
    if (node.source->kind != word::operation) return spell_operand(*node.source->operand);
    std::string operands;
    for (std::size_t i = 0; i < node.source->operation->operand_count; ++i)
        append(operands, ", ",
               spell_source(rule, swapped, operand_in_pattern(rule, swapped, index, i)));
    return spell_typed(*node.source->operation, *node.type) + '(' + operands + ')';
}

/// The outputs of a rule's steps are `%0`, `%1`, ...; a step's second output is `%0.1`.
inline std::string spell_argument(const rule_model& rule, const argument& given) {
    switch (given.kind) {
    case argument_kind::capture: {
        std::string name = spell(rule.captures[given.index].operand->name);
        if (given.part == whole_value) return name;
        return (given.part == low_half ? "low(" : "high(") + name + ')';
    }
    case argument_kind::output:
        return '%' + std::to_string(given.index) +
               (given.part == 0 ? "" : '.' + std::to_string(given.part));
    case argument_kind::reg:
    case argument_kind::expression: return spell_expression(*given.source);
    default: return "hook";
    }
}

inline std::string spell_step(const rule_model& rule, const step& emitted) {
    std::string arguments;
    for (const argument& each : rule.arguments_of(emitted))
        append(arguments, ", ", spell_argument(rule, each));
    return spell(emitted.instruction->name) + '(' + arguments + ')';
}

inline std::string spell_features(const target_catalog& catalog, feature_set features) {
    std::string names;
    for (const unsigned each : numbers_in(features))
        append(names, ", ", catalog.features[each]->name.view());
    return names;
}

inline std::string spell_condition(const target_catalog& catalog, feature_condition condition) {
    std::string words;
    if (!condition.needs.empty()) words = "needs " + spell_features(catalog, condition.needs);
    if (!condition.lacks.empty())
        append(words, "; ", "not with " + spell_features(catalog, condition.lacks));
    return words;
}

/// An IR node, as in `add.i32` or `constant.i32 8`.
template <class Ir>
std::string spell_node(const target_catalog& catalog, const Ir& ir, typename Ir::node node) {
    const operation_id id = ir.operation(node);
    const std::size_t operation = catalog.number_of(id);
    std::string spelled =
        operation == not_found ? "unknown" : spell(catalog.operations[operation]->name);
    const std::size_t type = catalog.types.find(static_cast<std::uint64_t>(ir.type(node)));
    if (ir.type(node) > type_id::label)
        spelled += '.' + (type == not_found ? "unknown" : spell(catalog.types[type]->name));
    if (row_of(id).has(operation_row::takes_payload))
        spelled += ' ' + std::to_string(ir.constant(node));
    return spelled;
}

} // namespace ctisel::inline v1::detail::inspection
