// A machine's register information, less the registers that one function reserves.
#pragma once

#include <cstdint>
#include <ctisel/code/code_view.hpp>
#include <ctisel/regalloc/allocation.hpp>
#include <ctisel/regalloc/register_info.hpp>

namespace ctisel::inline v1::detail::regalloc {

/// `Machine` is a `constexpr_machine` or a `runtime_machine`.
template <class Machine>
struct machine_view : Machine {
    using unit_set = typename Machine::unit_set;

    machine_view(const Machine& machine, const function_info& function)
        : Machine(machine),
          callees(function.callees != nullptr ? *function.callees : machine.convention),
          reserved(machine.target_reserved | unit_set(function.reserved) |
                   frame_pointer_of(function)),
          must_save(machine.saved - reserved),
          survives_calls(Machine::may_call && function.callees != nullptr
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
    unit_set allocatable; ///< Every unit of every allocatable register.

    const auto& operator[](opcode code) const {
        return this->opcodes[static_cast<std::size_t>(code)];
    }
    unit_set clobbered_by_calls() const { return allocatable - survives_calls; }

    /// How many operands an instruction keeps: all but the values that a call or a return passes.
    std::uint32_t own_operand_count(opcode code, operand_span operands) const {
        const auto given = static_cast<std::uint32_t>(operands.size());
        if (((*this)[code].properties & passes_values) == 0) return given;
        std::uint32_t count = (*this)[code].operand_count;
        for (std::uint32_t i = 0; i < count && i < given; ++i) {
            if (operands[i].kind == operand_kind::form)
                count += this->forms[operands[i].id].operand_count;
        }
        return smaller(count, given);
    }

    /// False for a call or a return that has no register among its `own` operands or implicit ones.
    bool has_own_constraints(opcode code, std::size_t own) const {
        const auto& info = (*this)[code];
        return (info.properties & (passes_values | is_constrained)) != passes_values ||
               own != info.operand_count;
    }

    /// The reserved registers that an instruction with `may_change_pinned` writes.
    unit_set changed_by(opcode code) const {
        const register_set defs = this->tables.implicit_of(this->tables[code]).defs;
        return unit_set(defs - stack_and_link(this->convention)) & reserved;
    }

private:
    unit_set frame_pointer_of(const function_info& function) const {
        if (!Machine::may_keep_frame_pointer || !function.keeps_frame_pointer) return {};
        return unit_set::of(this->convention.frame_pointer,
                            this->classes[this->convention.frame_pointer_class].span);
    }
};

/// Whether an instruction does nothing but go to its only operand, a label.
constexpr bool is_plain_jump(unsigned properties, operand_span operands) {
    return (properties & only_jumps) != 0 && operands.size() == 1 &&
           operands[0].kind == operand_kind::label;
}

} // namespace ctisel::inline v1::detail::regalloc
