// Writes `.eh_frame`, which is DWARF's call frame information. One common entry (CIE) says how
// things stand just after a call. Each function's own entry (FDE) then has a program, which follows
// what its prologue and epilogues do.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/code/frame_event.hpp>
#include <ctisel/emit/object_format.hpp>
#include <ctisel/object/byte_cursor.hpp>
#include <span>

namespace ctisel::inline v1::detail::dwarf {

/// The instructions, without their prefix `DW_CFA_`. The last three hold an operand in six bits.
enum instruction : std::uint8_t {
    advance_loc1 = 0x02,
    advance_loc4 = 0x04,
    offset_extended = 0x05,
    restore_extended = 0x06,
    remember_state = 0x0a,
    restore_state = 0x0b,
    def_cfa = 0x0c,
    def_cfa_offset = 0x0e,
    advance_loc = 0x40,
    offset = 0x80,
    restore = 0xc0,
};

/// How an entry gives its code's address and size.
enum class address_encoding : std::uint8_t { pointer = 0x00, relative_32 = 0x1b };

inline void put_advance(byte_cursor& out, std::uint32_t distance) {
    if (distance > 0xff) return out.put(advance_loc4 | std::uint64_t{distance} << 8U, 5);
    if (distance > 0x3f) return out.put(advance_loc1 | distance << 8U, 2);
    if (distance != 0) out.put(advance_loc | distance);
}

inline void put_register(byte_cursor& out, instruction brief, instruction extended,
                         std::uint16_t number) {
    if (number <= 0x3f) return out.put(brief | number);
    out.put(extended);
    out.put_uleb128(number);
}

/// Pads an entry, and fills in its length.
inline void end_entry(byte_cursor& out, std::size_t start, const object_format& format) {
    out.align(format.pointer_bytes);
    out.put_at(start, out.size - start - 4, 4);
}

/// It must be the first thing that the cursor writes.
[[gnu::noinline]] inline void put_common_entry(byte_cursor& out, const object_format& format,
                                               address_encoding addresses) {
    const unwind_facts& facts = format.unwind;
    out.put(0, 8);                           // The length, and the mark of a common entry.
    out.put(1U | 'z' << 8U | 'R' << 16U, 4); // The version, and the string "zR".
    // Code counts in bytes, and the frame in bytes downwards.
    out.put(0x7f01U | unsigned{facts.return_address_column} << 16U, 3);
    // The one byte that "zR" announces, and the first instruction.
    out.put(1U | static_cast<unsigned>(addresses) << 8U | unsigned{def_cfa} << 16U, 3);
    out.put_uleb128(facts.stack_pointer);
    out.put_uleb128(facts.return_address_bytes);
    if (facts.return_address_bytes != 0) {
        put_register(out, offset, offset_extended, facts.return_address_column);
        out.put_uleb128(facts.return_address_bytes);
    }
    end_entry(out, 0, format);
}

/// Where in a function's entry its address lies.
inline constexpr std::size_t address_offset = 8;

/// Writes what comes before the program, with addresses of `width` bytes. Returns the entry's
/// start. If `entry_bytes` is not known yet, `end_entry` must follow.
inline std::size_t begin_entry(byte_cursor& out, std::uint64_t address, std::uint64_t size,
                               std::size_t width, std::size_t entry_bytes = 4) {
    const std::size_t start = out.size;
    // The length, and the way to the common entry.
    out.put((entry_bytes - 4) | std::uint64_t{start + 4} << 32U, 8);
    out.put(address, width);
    out.put(size, width);
    out.put(0);
    return start;
}

/// False if a register has no number.
inline bool put_program(byte_cursor& out, const unwind_facts& facts,
                        std::span<const frame_event> events) {
    std::uint32_t position = 0;
    for (const frame_event& each : events) {
        put_advance(out, each.offset - position);
        position = each.offset;
        switch (each.change) {
        case frame_change::stack_moved:
            out.put(def_cfa_offset);
            out.put_uleb128(each.distance);
            break;
        case frame_change::epilogue_begins: out.put(remember_state); break;
        case frame_change::epilogue_ends: out.put(restore_state); break;
        case frame_change::saved:
        case frame_change::restored:
            if (each.unit >= facts.numbers.size() || facts.numbers[each.unit] == no_dwarf_number)
                return false;
            if (each.change == frame_change::saved) {
                put_register(out, offset, offset_extended, facts.numbers[each.unit]);
                out.put_uleb128(each.distance);
            } else {
                put_register(out, restore, restore_extended, facts.numbers[each.unit]);
            }
        }
    }
    return true;
}

} // namespace ctisel::inline v1::detail::dwarf
