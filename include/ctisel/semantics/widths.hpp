// Meanings are written without types. This finds the widths that their terms imply.
#pragma once

#include <cstddef>
#include <ctisel/model/flatten_source.hpp>
#include <ctisel/semantics/behaviour.hpp>
#include <ctisel/semantics/machine_state.hpp>

namespace ctisel::inline v1::detail::semantics {

/// An instruction or a form, with what its operands hold.
struct frame {
    const instruction_model& instruction;
    const rule_model& pattern; ///< It has types already, or is `no_pattern`.
    content operands[max_instruction_operands]{};
};

/// What `arg`s stand for: terms of an outer scope in a fragment, values in an operation's meaning.
struct scope {
    list<const term*> terms;
    const scope* outer;
    list<node_id> values;
};
inline constexpr scope no_arguments{};

/// The type of a named operand, or `no_type` if only its context can tell.
constexpr const type_model& type_of_operand(const frame& within, const operand_model& operand) {
    if (operand.type->id != type_id::none) return *operand.type;
    if (operand.value_class->holds.size == 1) return *operand.value_class->holds.items[0].type;
    if (operand.kind == word::label) return standard_types[static_cast<unsigned>(type_id::label)];
    const rule_model& pattern = within.pattern;
    if (const std::size_t index = pattern.find_capture(operand.name); index != not_found)
        return *pattern.nodes[pattern.captures[index].node].type;
    const std::size_t position = within.instruction.find_operand(operand.name);
    if (position == not_found) return *no_type;
    for (const rule_result& result : pattern.results)
        if (result.value.part == position && operand.kind == word::out) return *result.type;
    return *within.instruction.operands[position]->type;
}

/// The width at which an operand is read if nothing says otherwise.
constexpr unsigned widest(const operand_model& operand) {
    unsigned bits = operand.value_class->holds.size == 0 ? max_bits : 0;
    for (const held_type& held : operand.value_class->holds)
        if (held.type->bits > bits) bits = held.type->bits;
    return bits;
}

/// Infers widths from the leaves upwards. A width of zero means that the context decides.
struct width_finder {
    const machine_state& state;
    const frame& within;

    constexpr unsigned of(const term& expression, const scope& names) const {
        const list<const term*> children = expression.children;
        switch (expression.kind) {
        case word::flag: return 1;
        case word::reg: return state.facts.bits_of_register(expression.name);
        case word::lit:
            return children.size == 0 || children.items[0]->kind != word::value_type
                       ? 0
                       : bits_of(*children.items[0]->type);
        case word::either: return of(*children.items[0], names);
        case word::arg: return of_argument(static_cast<std::size_t>(expression.value), names);
        case word::fragment:
            if (children.size != 0 && children.items[0]->kind == word::value_type)
                return bits_of(*children.items[0]->type);
            return of(*expression.definition->children[0], {children, &names, {}});
        case word::operation: return of_place(expression, 0, names);
        default:
            if (!is_operand(expression)) return 0;
            return bits_of(type_of_operand(within, *expression.operand));
        }
    }

    /// The width of a place in an operation's signature. The results come first, and then the
    /// operands.
    constexpr unsigned of_place(const term& applied, std::size_t place, const scope& names) const {
        const operation_model& operation = *applied.operation;
        if (place >= operation.signature.size) return 0;
        if (operation.signature.items[place]->kind == word::value_type)
            return bits_of(*operation.signature.items[place]->type);
        const list<const term*> operands = operands_of(applied);
        const std::size_t stated = applied.children.size - operands.size;
        for (std::size_t other = 0; other < operation.signature.size; ++other) {
            if (operation.same_as[other] != operation.same_as[place] &&
                operation.width != width_relation::same)
                continue;
            const std::size_t position = other - operation.result_count;
            const unsigned bits = other < stated ? bits_of(*applied.children.items[other]->type)
                                  : position < operands.size ? of(*operands.items[position], names)
                                                             : 0;
            if (bits != 0) return bits;
        }
        return 0;
    }

private:
    constexpr unsigned of_argument(std::size_t position, const scope& names) const {
        if (position < names.values.size) return state.terms.bits(names.values[position]);
        return position < names.terms.size ? of(*names.terms[position], *names.outer) : 0;
    }
};

} // namespace ctisel::inline v1::detail::semantics
