// Runs a DAG, or the toy code selected for it, and records all that could be observed.
#pragma once

#include "select/listing.hpp"

#include <cstddef>
#include <cstdint>
#include <ctisel/ctisel.hpp>
#include <map>
#include <set>
#include <span>
#include <tuple>
#include <vector>

namespace toy {

using ctisel::operation_id;

/// A machine whose calls change all of memory, so that a load that crosses one shows.
struct world {
    using event = std::tuple<operation_id, std::int64_t, std::int64_t>;

    std::vector<event> events;  ///< Stores, calls, divisions and the return, in order.
    std::multiset<event> loads; ///< Each with the number of stores and calls before it.
    std::map<std::int64_t, std::int64_t> memory;
    std::int64_t barriers = 0;

    std::int64_t run(operation_id operation, std::int64_t a, std::int64_t b, std::int64_t c) {
        using enum operation_id;
        if (operation == store || operation == call || operation == trapping_sdiv ||
            operation == ret)
            events.emplace_back(operation, a, b);
        switch (operation) {
        case load:
            loads.emplace(load, a, barriers);
            return memory.emplace(a, (a * 31 + barriers) % 1000).first->second;
        case store: memory[a] = b; return ++barriers;
        case call: memory.clear(); return ++barriers;
        case zext:
        case argument: return operation == zext ? a : 1000 * a + 77;
        case bit_not: return a ^ 1;
        case shl: b &= 31; break;
        case trapping_sdiv: operation = sdiv; break;
        default:
            if (ctisel::detail::immediate_arity(operation) == 0) return 0;
        }
        return ctisel::detail::canonical_constant(
            ctisel::detail::apply_to_immediates(operation, a, b, c), 32);
    }
};

/// Runs only the nodes that matter: those with effects, the roots, and what they use.
inline world run_dag(const test_dag& ir) {
    std::vector<bool> is_live(ir.size());
    for (const ctisel::dag_value root : ir.roots()) is_live[ir.index(root)] = true;
    for (std::size_t i = ir.size(); i-- > 0;) {
        const ctisel::dag_value at = ir.node_at(i);
        const operation_id operation = ir.operation(at);
        is_live[i] = is_live[i] || ir.type(at) == ctisel::type_id::none ||
                     ir.access(at) != ctisel::access_mode::plain ||
                     operation == operation_id::call || operation == operation_id::trapping_sdiv;
        for (std::size_t j = 0; is_live[i] && j < ir.operand_count(at); ++j)
            is_live[ir.index(ir.operand(at, j))] = true;
    }
    world state;
    std::vector<std::int64_t> values(ir.size());
    for (std::size_t i = 0; i < ir.size(); ++i) {
        const ctisel::dag_value at = ir.node_at(i);
        std::int64_t inputs[3] = {ir.constant(at), 0, 0};
        for (std::size_t j = 0; j < ir.operand_count(at); ++j)
            inputs[j] = values[ir.index(ir.operand(at, j))];
        const bool is_payload =
            ir.operation(at) == operation_id::constant || ir.operation(at) == operation_id::symbol;
        if (is_live[i])
            values[i] = is_payload ? inputs[0]
                                   : state.run(ir.operation(at), inputs[0], inputs[1], inputs[2]);
    }
    return state;
}

/// Takes each instruction's behaviour from its own pattern or meaning.
class code_runner {
    using term = ctisel::detail::term;
    using word = ctisel::detail::word;

public:
    world state;

    code_runner(const ctisel::detail::target_model& target, const test_list& code)
        : target_(target) {
        for (std::size_t i = 0; i < code.size(); ++i) run(code[i].code, code[i].operands);
    }

private:
    using bindings = std::map<std::uint64_t, std::int64_t>;

    void run(ctisel::opcode code, std::span<const ctisel::operand> operands) {
        if (code == ctisel::opcode::copy || code == ctisel::opcode::argument) {
            const std::int64_t input = value_of(operands[1], operands);
            registers_[operands[0].id] = code == ctisel::opcode::copy
                                             ? input
                                             : state.run(operation_id::argument, input, 0, 0);
            return;
        }
        const auto& instruction =
            *target_.instructions[static_cast<std::size_t>(code) - ctisel::generic_opcode_count];
        if (instruction.is_variadic) {
            const std::int64_t last = value_of(operands.back(), operands);
            if (instruction.name == "RET") state.run(operation_id::ret, last, 0, 0);
            if (instruction.name == "CALL")
                registers_[operands[1].id] = state.run(operation_id::call, operands[0].id, last, 0);
            return;
        }
        const std::int64_t result = perform(instruction, operands, operands);
        if (instruction.output_count != 0) registers_[operands[0].id] = result;
    }

    std::int64_t perform(const ctisel::detail::instruction_model& instruction,
                         std::span<const ctisel::operand> own,
                         std::span<const ctisel::operand> all) {
        bindings inputs;
        for (std::size_t i = instruction.output_count; i < instruction.operands.size; ++i)
            inputs[instruction.operands[i]->name.hash] = value_of(own[i], all);
        std::int64_t result = 0;
        for (const term* statement :
             find_attribute(*instruction.syntax,
                            instruction.has_meaning ? word::meaning : word::pattern)
                 .children)
            result = evaluate(*statement, inputs);
        return result;
    }

    std::int64_t value_of(const ctisel::operand& input, std::span<const ctisel::operand> all) {
        if (input.kind == ctisel::operand_kind::form)
            return perform(*target_.members.forms[input.id],
                           all.subspan(static_cast<std::size_t>(input.value)), all);
        return input.is_register() ? registers_.at(input.id) : input.value;
    }

    std::int64_t evaluate(const term& expression, const bindings& inputs) {
        if (expression.kind == word::set)
            return flags_[expression.children[0]->name.hash] =
                       evaluate(*expression.children[1], inputs);
        if (expression.kind == word::flag) return flags_.at(expression.name.hash);
        if (expression.kind != word::operation) return inputs.at(expression.name.hash);
        std::int64_t operands[3]{};
        for (std::size_t i = 0; i < expression.children.size; ++i)
            operands[i] = evaluate(*expression.children[i], inputs);
        return state.run(expression.operation->id, operands[0], operands[1], operands[2]);
    }

    const ctisel::detail::target_model& target_;
    std::map<std::uint32_t, std::int64_t> registers_;
    bindings flags_;
};

} // namespace toy
