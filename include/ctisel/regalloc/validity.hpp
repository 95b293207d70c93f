// Checks an instruction's operands against the tables.
#pragma once

#include <cstdint>
#include <ctisel/regalloc/machine_view.hpp>
#include <span>

namespace ctisel::inline v1::detail::regalloc {

template <class Machine>
bool is_valid_register(const machine_view<Machine>& machine, const operand& it,
                       std::uint32_t register_count) {
    if (it.register_class >= machine.classes.size()) return false;
    return it.kind == operand_kind::virtual_register
               ? it.id < register_count
               : it.id <= Machine::unit_set::capacity - machine.classes[it.register_class].span;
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

/// For a copy, an `implicit_def` or an argument.
inline bool is_valid_generic(opcode code, std::span<const operand> given, const function_info& info,
                             bool takes_arguments) {
    if (given.size() != (code == opcode::implicit_def ? 1 : 2) || !given[0].is_output) return false;
    if (code == opcode::copy)
        return given[0].is_register() && given[1].is_register() && !given[1].is_output;
    if (given[0].kind != operand_kind::virtual_register) return false;
    return code == opcode::implicit_def ||
           (takes_arguments && given[1].kind == operand_kind::immediate && given[1].id < 2 &&
            static_cast<std::uint64_t>(given[1].value) < info.parameters.size());
}

} // namespace ctisel::inline v1::detail::regalloc
