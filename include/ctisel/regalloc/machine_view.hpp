// A machine as one function may use it.
#pragma once

#include <cstdint>
#include <ctisel/regalloc/allocation.hpp>
#include <ctisel/regalloc/register_info.hpp>
#include <span>

namespace ctisel::inline v1::detail::regalloc {

/// `Machine` is a `known_machine` or a `given_machine`.
template <class Machine>
struct machine_view : Machine {
    using unit_set = typename Machine::unit_set;

    machine_view(const Machine& machine, const function_info& function)
        : Machine(machine),
          callees(function.callees != nullptr ? *function.callees : machine.convention),
          reserved(machine.target_reserved | unit_set(function.reserved)),
          must_save(machine.saved - reserved),
          survives_calls(function.callees != nullptr
                             ? saved_by<unit_set>(callees, machine.tables) - reserved
                             : must_save) {
        for (auto& each : this->classes) {
            each.allocatable = each.units - reserved.overlapped_by(each.span);
            allocatable |= each.allocatable;
            if (each.span == 1) continue;
            for (const register_unit unit : each.allocatable)
                allocatable |= unit_set::of(unit, each.span);
        }
    }

    const convention_tables& callees;
    unit_set reserved;
    unit_set must_save;
    unit_set survives_calls;
    unit_set allocatable; ///< Every unit of every class.
};

/// How many operands an instruction keeps: all but the values that a call or a return passes.
template <class Machine>
std::uint32_t own_operand_count(const machine_view<Machine>& machine, opcode code,
                                std::span<const operand> operands) {
    const auto given = static_cast<std::uint32_t>(operands.size());
    const auto& view = machine.opcodes[static_cast<std::size_t>(code)];
    if ((view.shape & passes_values) == 0) return given;
    std::uint32_t count = view.operand_count;
    for (std::uint32_t i = 0; i < smaller(count, given); ++i) {
        if (operands[i].kind == operand_kind::form)
            count += machine.forms[operands[i].id].operand_count;
    }
    return smaller(count, given);
}

} // namespace ctisel::inline v1::detail::regalloc
