// Lets libgcc's unwinder through the JIT's code.
//
// Before GCC 13 the unwinder keeps registered tables in a list, and sorts each one when it first
// meets it. A table for each function would take quadratic time, and so would replacing a table as
// it grows. But the unwinder reads an entry's program only when it is in that entry's code. So each
// slab registers one table, with an entry for each cell, and a function just fills in its program.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/compile/compiled.hpp>
#include <ctisel/jit/slab_heap.hpp>
#include <ctisel/jit/system.hpp>
#include <ctisel/object/call_frames.hpp>

namespace ctisel::inline v1::detail {

/// The bytes that a cell has for its program.
constexpr std::size_t program_room(std::size_t cell_bytes) { return 39 + cell_bytes / 2; }

/// The smallest cell that has room for a program.
constexpr std::size_t cell_for_program(std::size_t bytes) {
    return bytes > program_room(0) ? 2 * (bytes - program_room(0)) : 0;
}

constexpr std::size_t unwind_entry_bytes(std::size_t cell_bytes) {
    return dwarf::address_offset + 2 * sizeof(void*) + 1 + program_room(cell_bytes);
}

/// Moves past all code, so that the unwinder reads no further.
inline void end_program(byte_cursor& out) { dwarf::put_advance(out, slab_heap::most_bytes); }

/// Each program starts empty, which suits a function without a frame.
[[gnu::flatten]] inline void register_slab(heap_slab& slab, const object_format& format) {
    byte_cursor out{slab.extra};
    dwarf::put_common_entry(out, format, dwarf::address_encoding::pointer);
    for (heap_cell& cell : slab.cells) {
        const std::size_t start =
            dwarf::begin_entry(out, reinterpret_cast<std::uintptr_t>(cell.start), cell.size,
                               sizeof(void*), unwind_entry_bytes(cell.size));
        cell.extra = slab.extra.data() + out.size;
        end_program(out);
        out.size = start + unwind_entry_bytes(cell.size);
    }
    out.put(0, 4); // The end of the table.
    host::register_frames(slab.extra.data());
}

/// After the code, the frame is again as at its start, since the veneers lie there. False if a
/// register has no number.
inline bool put_cell_program(byte_cursor& out, const object_format& format,
                             const compiled& function) {
    const std::span<const frame_event> events = function.frame.events;
    out.put(dwarf::remember_state);
    if (!dwarf::put_program(out, format.unwind, events)) return false;
    std::size_t remembered = 1;
    std::uint32_t position = 0;
    for (const frame_event& each : events) {
        remembered += each.change == frame_change::epilogue_begins ? 1 : 0;
        remembered -= each.change == frame_change::epilogue_ends ? 1 : 0;
        position = each.offset;
    }
    dwarf::put_advance(out, static_cast<std::uint32_t>(function.code.size()) - position);
    for (; remembered != 0; --remembered) out.put(dwarf::restore_state);
    end_program(out);
    return true;
}

} // namespace ctisel::inline v1::detail
