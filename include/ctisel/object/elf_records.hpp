// The records of a little-endian ELF file, in either class.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/emit/object_format.hpp>
#include <ctisel/object/byte_cursor.hpp>

namespace ctisel::inline v1::detail::elf {

enum class file_type : std::uint8_t { relocatable = 1, executable = 2 };
enum class section_type : std::uint32_t { null, progbits, symtab, strtab, rela, nobits = 8, rel };
enum section_flag : std::uint8_t { writable = 1, allocated = 2, executable = 4, info_link = 0x40 };
enum class symbol_type : std::uint8_t { none, object, function, section };
enum class binding : std::uint8_t { local, global, weak };
enum class visibility : std::uint8_t { visible = 0, hidden = 2 };

struct section_header {
    std::uint32_t name = 0;
    section_type type{};
    std::uint32_t flags = 0;
    std::uint64_t address = 0;
    std::uint64_t offset = 0;
    std::uint64_t size = 0;
    std::uint32_t link = 0;
    std::uint32_t info = 0;
    std::uint32_t alignment = 0;
    std::uint32_t entry_bytes = 0;
};

struct symbol_entry {
    std::uint32_t name = 0;
    symbol_type type{};
    elf::binding binding{};
    elf::visibility visibility{};
    std::uint16_t section = 0; ///< Zero if it is undefined.
    std::uint64_t value = 0;
    std::uint64_t size = 0;
};

struct relocation_entry {
    std::uint64_t offset = 0;
    std::uint32_t symbol = 0;
    std::uint32_t type = 0;
    std::int64_t addend = 0;
};

// `word` is the size of a pointer.
constexpr std::uint32_t header_bytes(std::uint32_t word) { return 40 + 3 * word; }
constexpr std::uint32_t section_header_bytes(std::uint32_t word) { return 16 + 6 * word; }
constexpr std::uint32_t symbol_bytes(std::uint32_t word) { return 8 + 2 * word; }
constexpr std::uint32_t relocation_bytes(std::uint32_t word, bool has_addend) {
    return (has_addend ? 3 : 2) * word;
}

/// The last section must be the one with the sections' names.
constexpr void put_header(byte_cursor& out, const object_format& format, file_type type,
                          std::uint64_t section_headers, std::size_t section_count) {
    const std::uint32_t word = format.pointer_bytes;
    out.put(0x464c457f, 4);
    out.put(word / 4 | 0x010100U, 4); // The class, little-endian, version 1, System V.
    out.put(0, 8);
    out.put(static_cast<unsigned>(type), 2);
    out.put(format.elf_machine, 2);
    out.put(1, 4);
    out.put(0, word); // It has no entry point and no program headers.
    out.put(0, word);
    out.put(section_headers, word);
    out.put(format.elf_flags, 4);
    out.put(header_bytes(word), 6);
    out.put(section_header_bytes(word), 2);
    out.put(section_count, 2);
    out.put(section_count - 1, 2);
}

constexpr void put(byte_cursor& out, const section_header& it, std::uint32_t word) {
    out.put(it.name | std::uint64_t{static_cast<unsigned>(it.type)} << 32U, 8);
    out.put(it.flags, word);
    out.put(it.address, word);
    out.put(it.offset, word);
    out.put(it.size, word);
    out.put(it.link | std::uint64_t{it.info} << 32U, 8);
    out.put(it.alignment, word);
    out.put(it.entry_bytes, word);
}

constexpr void put(byte_cursor& out, const symbol_entry& it, std::uint32_t word) {
    const std::uint32_t kind =
        static_cast<unsigned>(it.type) | static_cast<unsigned>(it.binding) << 4U |
        static_cast<unsigned>(it.visibility) << 8U | std::uint32_t{it.section} << 16U;
    out.put(it.name, 4);
    if (word == 8) out.put(kind, 4);
    out.put(it.value, word);
    out.put(it.size, word);
    if (word == 4) out.put(kind, 4);
}

constexpr void put(byte_cursor& out, const relocation_entry& it, std::uint32_t word,
                   bool has_addend) {
    out.put(it.offset, word);
    out.put(std::uint64_t{it.symbol} << (word == 8 ? 32U : 8U) | it.type, word);
    if (has_addend) out.put(static_cast<std::uint64_t>(it.addend), word);
}

} // namespace ctisel::inline v1::detail::elf
