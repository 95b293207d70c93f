// Checks an instruction's operands against the tables.
#pragma once

#include <cstdint>
#include <ctisel/backend/regalloc/function.hpp>

namespace ctisel::detail::regalloc {

template <class Machine>
bool is_valid_register(const function_on<Machine>& f, const operand& it) {
    if (it.register_class >= f.machine.classes.size()) return false;
    return it.kind == operand_kind::virtual_register
               ? it.id < f.values.size()
               : it.id <= Machine::unit_set::capacity - f.machine.classes[it.register_class].span;
}

/// Whether the operands from `given` on have registers just where they are declared.
inline bool matches(const operand* given, std::span<const operand_constraint> declared) {
    for (const operand_constraint& each : declared) {
        if (given->is_register() != (each.kind == operand_kind::virtual_register) ||
            given->is_output != each.is_output) {
            return false;
        }
        ++given;
    }
    return true;
}

/// The full comparison, for constrained instructions. The others rely on less.
template <class Machine>
bool matches_declaration(const function_on<Machine>& f, const instruction& it) {
    if (it.code == opcode::copy) return true;
    const machine_tables& tables = f.machine.tables;
    for (const operand& each : it.operands()) {
        if (each.kind == operand_kind::form &&
            !matches(it.first + each.value, tables.operands(tables.forms[each.id])))
            return false;
    }
    return matches(it.first, tables.operands(tables[it.code]));
}

/// For a copy, an `implicit_def` or an argument.
inline bool is_valid_generic(const function& f, const instruction& it, bool is_in_prologue) {
    if (it.operand_count != (it.code == opcode::implicit_def ? 1 : 2) || !it.first->is_output)
        return false;
    if (it.code == opcode::copy)
        return it.first[0].is_register() && it.first[1].is_register() && !it.first[1].is_output;
    if (it.first->kind != operand_kind::virtual_register) return false;
    return it.code == opcode::implicit_def ||
           (is_in_prologue && it.first[1].kind == operand_kind::immediate && it.first[1].id < 2 &&
            static_cast<std::uint64_t>(it.first[1].value) < f.info.parameters.size());
}

} // namespace ctisel::detail::regalloc
