// Tells a debugger of a function, through gdb's interface for JITs: a list of ELF files in memory,
// and an empty function that the debugger stops in whenever the list changes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/compile/compiled.hpp>
#include <ctisel/jit/system.hpp>
#include <ctisel/object/call_frames.hpp>
#include <ctisel/object/elf_records.hpp>
#include <string_view>

namespace ctisel::inline v1::detail::debugger {

// The debugger knows these layouts, and the names in the labels.

struct entry {
    entry* next;
    entry* previous;
    const std::byte* file;
    std::uint64_t file_size;
};

enum class action : std::uint32_t { none, added, removed };

struct descriptor {
    std::uint32_t version;
    action latest;
    entry* changed;
    entry* first;
};

inline descriptor entries __asm__("__jit_debug_descriptor") = {1, action::none, nullptr, nullptr};

inline void notify() __asm__("__jit_debug_register_code");
inline void notify() { __asm__ volatile("" : : "r"(&entries) : "memory"); }

inline void announce(entry& changed, action what) {
    const host::process_lock lock;
    if (what == action::added) {
        changed.previous = nullptr;
        changed.next = entries.first;
    }
    const bool is_added = what == action::added;
    (changed.previous != nullptr ? changed.previous->next : entries.first) =
        is_added ? &changed : changed.next;
    if (changed.next != nullptr) changed.next->previous = is_added ? &changed : changed.previous;
    entries.latest = what;
    entries.changed = &changed;
    void (*const volatile never_inlined)() = notify;
    never_inlined();
}

/// The start of a function's file, which has one symbol and its unwind table, but not the code. The
/// function's name and then the table follow it.
struct file_outline {
    static constexpr std::uint32_t word = sizeof(void*);
    enum section : std::uint8_t { text = 1, eh_frame, symtab, strtab, section_count };
    static constexpr char section_names[] = "\0.text\0.eh_frame\0.symtab\0.strtab";

    static constexpr std::size_t header_of(section which) {
        return elf::header_bytes(word) + which * elf::section_header_bytes(word);
    }
    static constexpr std::size_t symbols =
        elf::header_bytes(word) + section_count * elf::section_header_bytes(word);
    static constexpr std::size_t strings = symbols + 2 * elf::symbol_bytes(word);

    std::byte bytes[strings + sizeof(section_names)]{};

    constexpr file_outline() {
        using type = elf::section_type;
        byte_cursor out{bytes};
        elf::put_header(
            out,
            {.elf_machine = host::elf_machine, .pointer_bytes = word, .elf_flags = host::elf_flags},
            elf::file_type::executable, elf::header_bytes(word), section_count);
        const elf::section_header sections[] = {{},
                                                {1, type::nobits, elf::allocated | elf::executable},
                                                {7, type::progbits, elf::allocated},
                                                {17, type::symtab, 0, 0, symbols, strings - symbols,
                                                 strtab, 1, word, elf::symbol_bytes(word)},
                                                {25, type::strtab, 0, 0, strings}};
        for (const elf::section_header& each : sections) elf::put(out, each, word);
        elf::put(out, elf::symbol_entry{}, word);
        elf::put(
            out,
            elf::symbol_entry{
                sizeof(section_names), elf::symbol_type::function, elf::binding::global, {}, text},
            word);
        out.put_string({section_names, sizeof(section_names) - 1});
    }
};

/// An upper bound for `write_file`, given the size of the function's unwind program.
constexpr std::size_t file_bytes(std::size_t name_bytes, std::size_t program_bytes) {
    constexpr std::size_t both_entries = 96;
    return sizeof(file_outline) + round_up(name_bytes + 1, 8) + both_entries + program_bytes;
}

/// Returns the file's size. The host is a 64-bit machine.
[[gnu::always_inline]] inline std::size_t write_file(std::span<std::byte> room,
                                                     const object_format& format,
                                                     const compiled& function,
                                                     const std::byte* code, std::string_view name) {
    static constexpr file_outline outline;
    const auto address = reinterpret_cast<std::uintptr_t>(code);
    const std::size_t size = function.code.size();
    __builtin_memcpy(room.data(), &outline, sizeof(outline));
    byte_cursor out{room, sizeof(outline)};
    out.put_string(name);
    out.align(8);

    // The table has a cursor of its own, since its entry counts back to the start.
    byte_cursor table{room.subspan(out.size)};
    if (!format.unwind.numbers.empty()) {
        dwarf::put_common_entry(table, format, dwarf::address_encoding::pointer);
        const std::size_t start = dwarf::begin_entry(table, address, size, 8);
        dwarf::put_program(table, format.unwind, function.frame.events);
        dwarf::end_entry(table, start, format);
    }

    const auto fill_in = [&](std::size_t at, std::uint64_t value) {
        __builtin_memcpy(&room[at], &value, sizeof(value));
    };
    using enum file_outline::section;
    constexpr std::size_t address_field = 16, offset_field = 24, size_field = 32;
    fill_in(file_outline::header_of(text) + address_field, address);
    fill_in(file_outline::header_of(text) + size_field, size);
    fill_in(file_outline::header_of(eh_frame) + address_field,
            reinterpret_cast<std::uintptr_t>(table.room.data()));
    fill_in(file_outline::header_of(eh_frame) + offset_field, out.size);
    fill_in(file_outline::header_of(eh_frame) + size_field, table.size);
    fill_in(file_outline::header_of(strtab) + size_field, out.size - file_outline::strings);
    // The symbol ends with its value and its size.
    fill_in(file_outline::strings - 16, address);
    fill_in(file_outline::strings - 8, size);
    return out.size + table.size;
}

} // namespace ctisel::inline v1::detail::debugger
