// The quick allocator. It works in layout order: backwards to find the live intervals, forwards to
// assign registers, and forwards again to write the result.
#pragma once

#include <ctisel/regalloc/quick/blocks.hpp>
#include <ctisel/regalloc/quick/scan.hpp>
#include <ctisel/regalloc/quick/uses.hpp>
#include <ctisel/regalloc/quick/writer.hpp>

namespace ctisel::inline v1::detail::regalloc::quick {

/// Kept apart, its tables leave the stack before the writer and the sink need it.
template <class Machine, class Code>
[[gnu::noinline]] bool assign_registers(function<Machine>& f, const Code& code) {
    // The edits, the spill slots and the blocks' entry registers cannot be counted in advance, so
    // they share what is left of the arena.
    arena unclaimed = f.memory.copy();
    const arena_ref rest(unclaimed);
    const std::size_t eighth = rest.bytes_left() / 8;
    f.edits.items =
        rest.take_uninitialised<edit>((has_blocks<Code> ? 5 : 7) * eighth / sizeof(edit));
    f.slot_ends.items = rest.take_uninitialised<std::uint32_t>(eighth / sizeof(std::uint32_t));
    f.residents.items = rest.rest<resident>();
    linear_scan(f, code).run();
    f.memory.template take_uninitialised<edit>(f.edits.size);
    if (f.edits.overflowed || f.slot_ends.overflowed || f.residents.overflowed)
        f.result = {allocation_error::out_of_memory};

    const std::uint32_t slot_bytes = f.slot_bytes = f.machine.widest_bytes;
    f.frame.outgoing_bytes = round_up(f.frame.outgoing_bytes, slot_bytes);
    f.frame.used_bytes = f.slot_offset(smaller(f.slot_ends.size, max_frame_bytes / slot_bytes + 1));
    return static_cast<bool>(f.result);
}

/// Only the thorough allocator knows what is live at each move.
template <class Machine>
bool check_lossy_moves(function<Machine>& f) {
    if (!f.machine.moves_lossily) return true;
    auto used = f.written | f.machine.must_save;
    for (const argument_location& each : f.parameters)
        if (each.unit != absent) used |= each.units<typename Machine::unit_set>();
    return are_all_safe(f.machine.convention, f.machine.tables,
                        register_set(used - f.machine.reserved)) ||
           f.fail(allocation_error::unsupported_code, 0);
}

/// Kept apart, its room for operands is not on the stack while registers are assigned.
template <class Machine, class Code, class Sink>
[[gnu::noinline]] void write_function(function<Machine>& f, const Code& code, Sink& out) {
    writer(f, code, out).write_function();
}

template <class Machine, class Code, class Sink>
allocation allocate(const Machine& machine, const Code& code, const function_info& info, Sink& out,
                    arena& memory) {
    function<Machine> f(machine, info, memory);
    if (block_finder(f, code).run() && use_finder(f, code).run() && f.place_parameters() &&
        assign_registers(f, code) && check_lossy_moves(f) && lay_out_frame(f)) {
        write_function(f, code, out);
    }
    return f.result;
}

} // namespace ctisel::inline v1::detail::regalloc::quick
