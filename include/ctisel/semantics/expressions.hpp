// Turns patterns and the terms of meanings into formulas.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/semantics/guards.hpp>
#include <ctisel/semantics/obligations.hpp>
#include <ctisel/semantics/widths.hpp>

namespace ctisel::inline v1::detail::semantics {

class expression_reader {
public:
    constexpr expression_reader(machine_state& state, behaviour& effects,
                                obligation_list& obligations, const frame& within)
        : terms_(state.terms), state_(state), effects_(effects), obligations_(obligations),
          frame_(within), widths_{state, within} {}

    /// `hint` is the width that the context wants, or zero.
    constexpr node_id value(const term& expression, unsigned hint, const scope& names) {
        switch (expression.kind) {
        case word::flag: return state_.read_flag(expression.name);
        case word::either: return value(*expression.children[0], hint, names);
        case word::arg: return argument(static_cast<std::size_t>(expression.value), hint, names);
        case word::fragment: {
            const list<const term*> arguments = operands_of(expression);
            if (arguments.size != expression.children.size) hint = widths_.of(expression, names);
            return value(*expression.definition->children[0], hint, {arguments, &names, {}});
        }
        case word::operation: {
            application use{expression.operation, {}, {hint}, false, {}};
            apply(expression, use, names);
            return use.results[0];
        }
        default: return leaf(expression, hint, names);
        }
    }

    /// For an operation with any number of results. `use` arrives with hints as its `result_bits`.
    constexpr void apply(const term& applied, application& use, const scope& names) {
        const operation_model& operation = *applied.operation;
        const list<const term*> operands = operands_of(applied);
        if (operands.size != operation.operand_count) return mistyped(applied.name);
        unsigned bits[max_results + max_operands]{};
        for (std::size_t place = 0; place < operation.signature.size; ++place) {
            if (operation.same_as[place] != place) continue;
            bits[place] = widths_.of_place(applied, place, names);
            if (bits[place] == 0 && place < operation.result_count)
                bits[place] = use.result_bits[place];
            if (bits[place] == 0 && operation.width == width_relation::same) bits[place] = bits[0];
        }
        const node_id outside = effects_.is_relevant;
        for (std::size_t i = 0; i < operands.size; ++i) {
            unsigned& wanted = bits[operation.same_as[operation.result_count + i]];
            effects_.enter_operand(use, i, outside);
            const behaviour::hazards before{effects_.may_trap, effects_.reads.size};
            use.operands[i] = value(*operands.items[i], wanted, names);
            if (operation.id == operation_id::select && i != 0)
                effects_.confine_to_arm(before, use.operands[0], i == 1);
            if (wanted == 0) wanted = terms_.bits(use.operands[i]);
            if (wanted != terms_.bits(use.operands[i])) return mistyped(applied.name);
        }
        effects_.is_relevant = outside;
        for (std::size_t i = 0; i < operation.result_count; ++i) {
            use.result_bits[i] = bits[operation.same_as[i]];
            if (use.result_bits[i] == 0) return mistyped(applied.name);
        }
        use.gives_float = operands.size != applied.children.size &&
                          applied.children[0]->type->kind == type_kind::floating;
        perform(applied, use);
    }

    /// A rule's source, from one of its nodes down. `named(node)` supplies the named operands.
    template <class Named>
    constexpr void pattern(const rule_model& rule, std::size_t at, node_id* results,
                           const Named& named) {
        const pattern_node& node = rule.nodes.items[at];
        const term& source = *node.source;
        if (source.kind != word::operation) {
            results[0] =
                source.kind == word::lit ? literal(source, bits_of(*node.type)) : named(node);
            return;
        }
        application use{source.operation,
                        {},
                        {bits_of(*node.type)},
                        node.type->kind == type_kind::floating,
                        {}};
        for (std::size_t i = 1; i < source.operation->result_count; ++i)
            use.result_bits[i] = bits_of(*rule.results[i].type);
        const node_id outside = effects_.is_relevant;
        std::size_t operand = at + 1;
        for (std::size_t i = 0; i < source.operation->operand_count; ++i) {
            effects_.enter_operand(use, i, outside);
            pattern(rule, operand, use.operands + i, named);
            operand += rule.nodes.items[operand].extent;
        }
        effects_.is_relevant = outside;
        perform(source, use);
        for (std::size_t i = 0; i < source.operation->result_count; ++i)
            results[i] = use.results[i];
    }

    /// One of the frame's operands, at a width.
    constexpr node_id operand(const operand_model& named, const type_model& type, unsigned bits) {
        const std::size_t position = frame_.instruction.find_operand(named.name);
        if (position == not_found || frame_.operands[position].serial == 0)
            return terms_.give_up(obstacle::ill_typed, named.name);
        const content& held = frame_.operands[position];
        const node_id read = state_.read(held, bits);
        // An instruction that takes a whole register may rely on its class's promise.
        if (named.value_class->holds.size > 1 && named.kind == word::in) {
            const upper_bits upper = promise_of(*named.value_class, type, bits);
            if (upper != upper_bits::unspecified)
                obligations_.require_equal(text_of<"upper bits">, yes,
                                           state_.read({read, upper, 0, held.name}, widest(named)),
                                           state_.read(held, widest(named)), named.name);
        }
        return read;
    }

    /// Fills in the results. `applied` leads to the meaning of a user's own operation.
    constexpr void perform(const term& applied, application& use) {
        if (terms_.obstacle != obstacle::none) return;
        const operation_model& operation = *use.operation;
        if (static_cast<unsigned>(operation.id) < standard_operation_count)
            return effects_.perform(use);
        // A user's operation means one expression for each result, and then any statements.
        const term& meaning = find_attribute(*applied.definition, word::meaning);
        if (meaning.kind != word::meaning)
            return static_cast<void>(terms_.give_up(obstacle::no_meaning, operation.name));
        if (meaning.children.size < operation.result_count) return mistyped(operation.name);
        const scope names{{}, nullptr, {use.operands, operation.operand_count}};
        for (std::size_t i = 0; i < meaning.children.size; ++i) {
            const bool is_result = i < operation.result_count;
            const node_id made =
                value(*meaning.children[i], is_result ? use.result_bits[i] : 0, names);
            if (!is_result) continue;
            if (terms_.bits(made) != use.result_bits[i]) return mistyped(operation.name);
            use.results[i] = made;
        }
    }

private:
    constexpr void mistyped(const text& name) { terms_.give_up(obstacle::ill_typed, name); }

    constexpr node_id literal(const term& written, unsigned bits) {
        return terms_.signed_number(written.value, bits);
    }

    constexpr node_id argument(std::size_t position, unsigned hint, const scope& names) {
        if (position < names.values.size) return names.values[position];
        if (position < names.terms.size) return value(*names.terms[position], hint, *names.outer);
        return terms_.give_up(obstacle::ill_typed, text_of<"arg">);
    }

    constexpr node_id leaf(const term& expression, unsigned hint, const scope& names) {
        if (is_operand(expression)) {
            const type_model& type = type_of_operand(frame_, *expression.operand);
            const unsigned bits = type.id != type_id::none ? bits_of(type) : hint;
            return operand(*expression.operand, type,
                           bits != 0 ? bits : widest(*expression.operand));
        }
        const unsigned own = widths_.of(expression, names);
        if (expression.kind == word::lit)
            return literal(expression, own != 0 ? own : hint != 0 ? hint : max_bits);
        if (expression.kind == word::reg)
            return state_.read(state_.read_register(expression.name), own);
        return terms_.give_up(obstacle::ill_typed, expression.name);
    }

    formula& terms_;
    machine_state& state_;
    behaviour& effects_;
    obligation_list& obligations_;
    const frame& frame_;
    width_finder widths_;
};

} // namespace ctisel::inline v1::detail::semantics
