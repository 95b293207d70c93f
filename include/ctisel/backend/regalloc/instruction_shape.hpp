// Checks an instruction's operands against the tables, and sums up what matters about it.
#pragma once

#include <cstdint>
#include <ctisel/backend/regalloc/function.hpp>

namespace ctisel::detail::regalloc {

/// What an instruction and its forms do together.
struct instruction_shape {
    std::uint32_t flags_read = 0;
    std::uint32_t flags_written = 0;
    bool is_pure = true; ///< Its result depends on nothing that changes, and it has no effect.
    bool is_constrained = false;
    bool loses_link = false;

    void add(const machine_view& machine, const instruction_traits& traits) {
        const implicit_operands& implicit = machine.tables.implicit_of(traits);
        flags_read |= implicit.flags_read;
        flags_written |= implicit.flags_written;
        if (traits.may_load || traits.may_store || traits.has_side_effects || traits.may_trap ||
            traits.is_terminator || traits.is_call)
            is_pure = false;
        if (!traits.has_constraints) return;
        is_pure = false;
        is_constrained |= !machine.reserved.includes(implicit.uses | implicit.defs);
        const register_unit link = machine.convention.link_register;
        loses_link |= link != absent && implicit.defs.contains(link);
        for (const operand_constraint& each : machine.tables.operands(traits))
            is_constrained |= each.fixed != absent;
    }
};

inline bool is_valid_register(const function& f, const operand& it) {
    if (it.register_class >= f.machine.classes.size()) return false;
    return it.kind == operand_kind::virtual_register
               ? it.id < f.values.size()
               : it.id <= max_register_units - f.machine.classes[it.register_class].span;
}

/// Whether the instruction has as many operands from `first` on as `traits` declares.
inline bool has_room_for(const instruction& it, const instruction_traits& traits,
                         std::uint64_t first) {
    return first <= it.operand_count && traits.operand_count <= it.operand_count - first;
}

/// Whether the operands from `first` on have registers just where `traits` declares them.
inline bool matches(const function& f, const instruction& it, const instruction_traits& traits,
                    std::int64_t first) {
    const operand* given = it.first + first;
    for (const operand_constraint& declared : f.machine.tables.operands(traits)) {
        if (given->is_register() != (declared.kind == operand_kind::virtual_register) ||
            given->is_output != declared.is_output) {
            return false;
        }
        ++given;
    }
    return true;
}

/// The full comparison, for constrained instructions. The others rely on less.
inline bool matches_declaration(const function& f, const instruction& it) {
    if (it.code == opcode::copy) return true;
    for (const operand& each : it.operands()) {
        if (each.kind == operand_kind::form &&
            !matches(f, it, f.machine.tables.forms[each.id], each.value))
            return false;
    }
    return matches(f, it, f.traits_of(it), 0);
}

inline bool has_its_operands(const function& f, const instruction& it, const block& within) {
    const auto is_result = [&] {
        return it.first->kind == operand_kind::virtual_register && it.first->is_output;
    };
    switch (it.code) {
    case opcode::copy:
        return it.operand_count == 2 && it.first[0].is_register() && it.first[0].is_output &&
               it.first[1].is_register() && !it.first[1].is_output;
    case opcode::implicit_def: return it.operand_count == 1 && is_result();
    case opcode::argument:
        return within.rank == 0 && it.operand_count == 2 && is_result() &&
               it.first[1].kind == operand_kind::immediate && it.first[1].id < 2 &&
               static_cast<std::uint64_t>(it.first[1].value) < f.info.parameters.size();
    default: return has_room_for(it, f.traits_of(it), 0);
    }
}

} // namespace ctisel::detail::regalloc
