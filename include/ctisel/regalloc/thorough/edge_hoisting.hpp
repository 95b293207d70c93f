// Finds the edges whose edits can come before their branch, which spares them a stub and its jump.
// The edits then run on the other path too, so they may write only registers that are free there.
#pragma once

#include <ctisel/regalloc/thorough/function.hpp>

namespace ctisel::inline v1::detail::regalloc::thorough {

/// The registers that hold a value as control leaves along an edge, or that its branch reads.
template <class Machine>
typename Machine::unit_set units_in_use(const function_on<Machine>& f, const edge& leaving) {
    using unit_set = typename Machine::unit_set;
    unit_set used;
    for (const resident& each : slice(f.snapshots.items, leaving.registers))
        if (each.id != none) used |= unit_set::of(each.unit, f.class_of(f.values[each.id]).span);
    const instruction& branch = f.instructions[leaving.instruction];
    for (std::uint32_t i = 0; i < branch.operand_count; ++i)
        if (const operand& each = branch.first[i]; is_virtual(each))
            used |= unit_set::of(f.operand_units[branch.first_operand + i],
                                 f.machine.classes[each.register_class].span);
    return used;
}

/// The branch may test the flags.
inline bool changes_flags(const function& f, const edit& move) {
    return move.from.kind() == location::constant &&
           f.values[f.instructions[move.from.index()].first->id].is_remade_with_flags;
}

template <class Machine>
void hoist_edge_edits(function_on<Machine>& f) {
    // Otherwise a register may be in use, though it holds no value.
    if (!f.pinned.empty() || !f.channel_registers.empty() || Machine::may_move_lossily) return;
    for (std::size_t i = 0; i < f.edges.size(); ++i) {
        edge& each = f.edges[i];
        if (each.edits.size() == 0) continue;
        const instruction& branch = f.instructions[each.instruction];
        const bool is_only_edge =
            (i == 0 || f.edges[i - 1].instruction != each.instruction) &&
            (i + 1 == f.edges.size() || f.edges[i + 1].instruction != each.instruction);
        if (branch.kind != instruction_kind::plain || branch.has_result || !is_only_edge) continue;
        const auto used = units_in_use(f, each);
        each.is_hoisted = true;
        for (const edit& move : slice(f.edits.items, each.edits))
            each.is_hoisted &= move.to.is_register() && move.move_class != absent &&
                               !changes_flags(f, move) &&
                               !used.overlapped_by(f.machine.classes[move.move_class].span)
                                    .contains(move.to.unit());
    }
}

} // namespace ctisel::inline v1::detail::regalloc::thorough
