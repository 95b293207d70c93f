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

/// An upper bound for `put_file`, given the size of the function's unwind program.
constexpr std::size_t file_bytes(std::size_t name_bytes, std::size_t program_bytes) {
    return 592 + name_bytes + program_bytes;
}

/// Writes a file with one symbol and its unwind table, but without the code.
inline void put_file(byte_cursor& out, const object_format& format, const compiled& function,
                     const std::byte* code, std::string_view name) {
    using enum elf::section_type;
    constexpr std::uint32_t word = sizeof(void*);
    constexpr char section_names[] = "\0.text\0.eh_frame\0.symtab\0.strtab";
    const auto address = reinterpret_cast<std::uintptr_t>(code);
    const std::size_t size = function.code.size();

    // The table comes first in its cursor, since its entry counts back to the start.
    const std::size_t frames = elf::header_bytes(word);
    byte_cursor table{out.room.subspan(frames)};
    if (!format.unwind.numbers.empty()) {
        dwarf::put_common_entry(table, format, dwarf::address_encoding::pointer);
        const std::size_t start = dwarf::begin_entry(table, address, size, word);
        dwarf::put_program(table, format.unwind, function.frame.events);
        dwarf::end_entry(table, start, format);
    }
    const std::size_t symbols = out.size = frames + table.size;
    put(out, elf::symbol_entry{}, word);
    put(out,
        elf::symbol_entry{sizeof(section_names),
                          elf::symbol_type::function,
                          elf::binding::global,
                          {},
                          1,
                          address,
                          size},
        word);
    const std::size_t strings = out.size;
    out.put_string({section_names, sizeof(section_names) - 1});
    out.put_string(name);
    out.align(word);

    const std::size_t headers = out.size;
    const elf::section_header sections[] = {
        {},
        {1, nobits, elf::allocated | elf::executable, address, 0, size},
        {7, progbits, elf::allocated, reinterpret_cast<std::uintptr_t>(table.room.data()), frames,
         table.size},
        {17, symtab, 0, 0, symbols, strings - symbols, 4, 1, word, elf::symbol_bytes(word)},
        {25, strtab, 0, 0, strings, headers - strings}};
    for (const elf::section_header& each : sections) put(out, each, word);
    byte_cursor start{out.room.first(frames)};
    elf::put_header(start, format, elf::file_type::executable, headers, std::size(sections));
}

} // namespace ctisel::inline v1::detail::debugger
