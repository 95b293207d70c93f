// The stack arguments of a tail call, which take the place of the function's own.
//
// Those may be needed until every argument has been read. So both allocators first pass a tail
// call's arguments as they would a call's, and then copy the ones on the stack to their places.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/regalloc/function.hpp>

namespace ctisel::inline v1::detail::regalloc {

[[gnu::always_inline]] inline bool has_stack_results(const auto& f) {
    argument_assigner assigner(f.machine, f.machine.convention.results);
    for (const std::uint8_t given : f.info.results) {
        const auto register_class = static_cast<std::uint8_t>(given & ~as_pair);
        if (register_class >= f.machine.classes.size()) return true;
        if (given != register_class)
            assigner.take_register(register_class, f.machine.convention.pairs_start_even);
        if (assigner.take_register(register_class) == absent) return true;
    }
    return false;
}

/// Adds the copies, by calls of `out.add_edit(to, from, class)`. The `busy` registers hold the
/// tail call's other inputs.
template <class Machine, class Base>
void forward_stack_arguments(machine_function<Machine, Base>& f, opcode code, operand_span operands,
                             typename Machine::unit_set busy, auto& out) {
    // The epilogue would take away a callee-saved register, or a slot that the instruction reads.
    bool is_possible = (busy & f.machine.must_save).empty();
    argument_assigner assigner = f.assign_inputs(code, operands);
    const std::size_t own = f.machine.own_operand_count(code, operands);
    for (std::size_t i = 0; i < operands.size(); ++i) {
        is_possible &= operands[i].kind != operand_kind::frame_slot;
        if (i < own || !operands[i].is_register()) continue;
        const argument_location place = assigner.next(operands[i]);
        const bool is_split =
            Machine::may_overflow && place.high_displacement != 0 && place.high_unit == absent;
        if (place.unit != absent && !is_split) continue;

        const std::uint8_t moved = is_split ? place.carrier : place.register_class;
        const auto& of = f.machine.classes[moved];
        const auto spare = of.allocatable - busy.overlapped_by(of.span);
        is_possible &= !spare.empty();
        if (!is_possible) break;
        const location through = location::of(spare.avoiding(f.unused_callee_saved()).first());
        out.add_edit(through, {location::outgoing, place.offset}, moved);
        out.add_edit({location::incoming, place.offset}, through, moved);
    }

    // The callee puts its stack results just above its arguments, and our caller looks above ours.
    const std::uint32_t bytes = assigner.stack_bytes();
    const std::uint32_t room = f.frame.parameter_bytes;
    if (!is_possible || bytes > room || (bytes < room && has_stack_results(f)))
        f.fail(allocation_error::impossible_tail_call);
    f.frame.outgoing_bytes = larger(f.frame.outgoing_bytes, bytes);
}

} // namespace ctisel::inline v1::detail::regalloc
