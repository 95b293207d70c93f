// Collects compiled functions and data, and writes them as a relocatable ELF file.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <ctisel/compile/compiled.hpp>
#include <ctisel/object/call_frames.hpp>
#include <ctisel/object/object_contents.hpp>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace ctisel::inline v1 {

enum class linkage : std::uint8_t {
    global,
    hidden, ///< Other objects see it, but other shared libraries do not.
    weak,   ///< Another definition overrides it. If it has none at all, its address is zero.
    local,
};

enum class data_section : std::uint8_t { writable, read_only, zeroed };

/// A pointer within some data.
struct data_pointer {
    std::uint64_t offset = 0;
    std::uint32_t symbol = 0;
    std::int64_t addend = 0;
};

struct data_definition {
    data_section section = data_section::writable;
    std::span<const std::byte> bytes{};
    std::uint64_t size = 0; ///< If it is more than the bytes, zeros follow them.
    std::uint32_t alignment = 16;
    std::span<const data_pointer> pointers{};
};

struct object_options {
    /// Whether the object may go into a shared library, or use a shared library's data.
    bool is_position_independent = true;
};

/// True on success.
struct object_bytes {
    compile_error error{};
    std::vector<std::byte> bytes{};

    explicit operator bool() const { return error.stage == compile_stage::none; }
};

/// It keeps its first error, so a caller need only check what `write` returns.
class object_file {
public:
    /// The format must outlive it.
    explicit object_file(const object_format& format, const object_options& options = {})
        : contents_{&format}, options_(options) {}

    /// Symbols are numbered from 0, and a name that is declared again keeps its number. Only a
    /// local symbol may lack a name.
    std::uint32_t declare(std::string_view name, linkage how = linkage::global) {
        namespace elf = detail::elf;
        const elf::symbol_entry wanted{.binding = how == linkage::local  ? elf::binding::local
                                                  : how == linkage::weak ? elf::binding::weak
                                                                         : elf::binding::global,
                                       .visibility = how == linkage::hidden
                                                         ? elf::visibility::hidden
                                                         : elf::visibility::visible};
        auto symbol = static_cast<std::uint32_t>(contents_.symbols.size());
        if (!name.empty())
            symbol = contents_.numbers.try_emplace(std::string(name), symbol).first->second;
        if (symbol == contents_.symbols.size()) contents_.add_symbol(std::string(name), wanted);

        const elf::symbol_entry& known = contents_.symbols[symbol].entry;
        if (known.binding != wanted.binding || known.visibility != wanted.visibility)
            first_.fail(link_error::conflicting_linkage, symbol);
        // A linker reads what follows an @ as a version.
        if (name.find('\0') != std::string_view::npos ||
            (how != linkage::local && (name.empty() || name.find('@') != std::string_view::npos)))
            first_.fail(link_error::invalid_name, symbol);
        return symbol;
    }

    /// Copies the function. If that failed to compile, its error becomes the object's.
    bool define(std::uint32_t symbol, const compiled& function) {
        if (!function) return first_.fail(function.error, symbol);
        if (!may_define(symbol)) return false;
        const object_format& format = *contents_.format;
        detail::elf::section& code = contents_.sections[section_id::text];
        const std::uint64_t start = code.begin_item(format.code_alignment, format.padding);
        code.bytes.insert(code.bytes.end(), function.code.begin(), function.code.end());
        place(symbol, detail::elf::symbol_type::function, section_id::text, start);
        contents_.symbols[symbol].entry.value |= format.function_address_bits;
        for (const relocation& each : function.relocations) {
            const auto* kind = detail::find_kind(format.relocation_kinds, each, function.code);
            if (kind == nullptr) return first_.fail(link_error::unknown_relocation, symbol);
            contents_.references.push_back({start, each, kind});
        }
        return format.unwind.numbers.empty() || describe_frame(function, start) ||
               first_.fail(link_error::unknown_register, symbol);
    }

    /// Copies the data.
    bool define(std::uint32_t symbol, const data_definition& data) {
        if (!may_define(symbol)) return false;
        const object_format& format = *contents_.format;
        const std::uint64_t size = data.size > data.bytes.size() ? data.size : data.bytes.size();
        if (!is_valid(data, size)) return first_.fail(link_error::invalid_data, symbol);
        if (!data.pointers.empty() && format.pointer_relocation == 0)
            return first_.fail(link_error::unknown_relocation, symbol);

        const section_id id = data.section == data_section::zeroed     ? section_id::bss
                              : data.section == data_section::writable ? section_id::data
                              : data.pointers.empty()                  ? section_id::rodata
                                                                       : section_id::relro;
        detail::elf::section& holder = contents_.sections[id];
        if (size > max_section_bytes ||
            detail::round_up(holder.size(), data.alignment) + size > max_section_bytes)
            return first_.fail(link_error::too_large, symbol);
        const std::uint64_t start = holder.begin_item(data.alignment);
        if (id == section_id::bss) {
            holder.zeroed_bytes += size;
        } else {
            holder.bytes.insert(holder.bytes.end(), data.bytes.begin(), data.bytes.end());
            holder.bytes.resize(static_cast<std::size_t>(start + size));
        }
        for (const data_pointer& each : data.pointers) {
            // Some linkers add to what they find.
            detail::byte_cursor{holder.bytes}.put_at(static_cast<std::size_t>(start + each.offset),
                                                     0, format.pointer_bytes);
            holder.relocations.push_back(
                {start + each.offset, each.symbol, format.pointer_relocation, each.addend});
        }
        place(symbol, detail::elf::symbol_type::object, id, start);
        return true;
    }

    /// What to compile its functions with, besides the processor's features.
    feature_set features() const {
        return options_.is_position_independent ? contents_.format->far_data : feature_set{};
    }

    /// Empty if there is no such symbol.
    std::string_view name_of(std::uint32_t symbol) const {
        return symbol < contents_.symbols.size() ? contents_.symbols[symbol].name
                                                 : contents_.format->routine_name(symbol);
    }

    /// A symbol that is used and not defined is left to the linker.
    [[nodiscard]] object_bytes write() const {
        if (first_.is_set()) return {first_.error};
        detail::object_contents whole = contents_;
        object_bytes result{
            detail::reference_resolver(whole, options_.is_position_independent).run()};
        if (!result) return result;
        result.bytes = detail::elf::writer(*whole.format, whole.sections, whole.symbols).write();
        if (result.bytes.empty()) result.error = detail::link_failure(link_error::too_large);
        return result;
    }

private:
    using section_id = detail::object_contents::section_id;

    /// No bundled target's code reaches further.
    static constexpr std::uint64_t max_section_bytes = 0x7fffffff;

    bool may_define(std::uint32_t symbol) {
        if (symbol >= contents_.symbols.size())
            return first_.fail(link_error::unknown_symbol, symbol);
        return contents_.symbols[symbol].entry.section == 0 ||
               first_.fail(link_error::duplicate_definition, symbol);
    }

    bool is_valid(const data_definition& data, std::uint64_t size) const {
        for (const data_pointer& each : data.pointers)
            if (each.offset > size || size - each.offset < contents_.format->pointer_bytes)
                return false;
        return std::has_single_bit(data.alignment) &&
               (data.section != data_section::zeroed ||
                (data.bytes.empty() && data.pointers.empty()));
    }

    /// The symbol covers the section from `start` to its present end.
    void place(std::uint32_t symbol, detail::elf::symbol_type type, section_id section,
               std::uint64_t start) {
        detail::elf::symbol_entry& entry = contents_.symbols[symbol].entry;
        entry.type = type;
        entry.section = static_cast<std::uint16_t>(section + 1);
        entry.value = start;
        entry.size = contents_.sections[section].size() - start;
    }

    bool describe_frame(const compiled& function, std::uint64_t start) {
        namespace dwarf = detail::dwarf;
        const object_format& format = *contents_.format;
        detail::elf::section& frames = contents_.sections[section_id::eh_frame];
        frames.begin_item(format.pointer_bytes);
        bool is_described = false;
        std::size_t entry = 0;
        detail::elf::append(frames.bytes, [&](detail::byte_cursor& out) {
            if (out.size == 0)
                dwarf::put_common_entry(out, format, dwarf::address_encoding::relative_32);
            entry = dwarf::begin_entry(out, 0, function.code.size(), 4);
            is_described = dwarf::put_program(out, format.unwind, function.frame.events);
            dwarf::end_entry(out, entry, format);
        });
        frames.relocations.push_back({entry + dwarf::address_offset, no_symbol,
                                      format.offset_relocation, detail::signed_of(start)});
        return is_described;
    }

    detail::object_contents contents_;
    object_options options_;
    detail::first_error first_;
};

} // namespace ctisel::inline v1
