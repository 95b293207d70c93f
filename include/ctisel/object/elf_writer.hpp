// Lays out sections, symbols and relocations as a relocatable ELF file.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/object/elf_records.hpp>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace ctisel::inline v1::detail::elf {

/// Adds to `bytes` what `write(byte_cursor&)` writes. That is called twice, first to measure.
inline void append(std::vector<std::byte>& bytes, const auto& write) {
    const std::size_t start = bytes.size();
    byte_cursor out{{}, start};
    write(out);
    bytes.resize(out.size);
    out = {bytes, start};
    write(out);
}

struct section {
    std::string_view name{};
    section_type type{};
    std::uint32_t flags = 0;
    std::uint32_t alignment = 1;
    bool is_used = false;
    std::uint64_t zeroed_bytes = 0; ///< The size of a `nobits` section.
    std::vector<std::byte> bytes{};
    std::vector<relocation_entry> relocations{}; ///< Their symbols are positions in the list.

    std::uint64_t size() const { return zeroed_bytes + bytes.size(); }

    /// Pads the section for something new, and returns where that starts.
    std::uint64_t begin_item(std::uint32_t wanted, std::byte padding = {}) {
        is_used = true;
        if (wanted > alignment) alignment = wanted;
        if (type == section_type::nobits) return zeroed_bytes = round_up(zeroed_bytes, wanted);
        bytes.resize(round_up(bytes.size(), wanted), padding);
        return bytes.size();
    }
};

struct symbol {
    std::string name{};
    symbol_entry entry{}; ///< Its section is a position in the list, plus one.
    bool is_used = false; ///< An undefined symbol is left out unless it is used.
};

class writer {
public:
    writer(const object_format& format, std::span<const section> sections,
           std::span<const symbol> symbols)
        : format_(format), word_(format.pointer_bytes), sections_(sections), symbols_(symbols) {}

    /// Empty if it is too large for its class.
    std::vector<std::byte> write() {
        file_.resize(header_bytes(word_));
        section_numbers_.push_back(0);
        for (const section& each : sections_) {
            section_numbers_.push_back(static_cast<std::uint16_t>(headers_.size()));
            if (each.is_used) add_contents(each);
        }
        if (const extra_section& extra = format_.extra_section; !extra.name.empty()) {
            const auto bytes = std::as_bytes(std::span(extra.contents));
            add_contents({.name = extra.name,
                          .type = section_type{extra.type},
                          .bytes = {bytes.begin(), bytes.end()}});
        }
        const auto symbol_table = static_cast<std::uint32_t>(headers_.size());
        add_symbols();
        for (std::size_t i = 0; i < sections_.size(); ++i)
            if (!sections_[i].relocations.empty())
                add_relocations(sections_[i], section_numbers_[i + 1], symbol_table);
        const std::uint32_t strings = add_strings();
        headers_[symbol_table].link = strings;

        file_.resize(round_up(file_.size(), word_));
        byte_cursor start{std::span(file_).first(header_bytes(word_))};
        put_header(start, format_, file_type::relocatable, file_.size(), headers_.size());
        append(file_, [&](byte_cursor& out) {
            for (const section_header& each : headers_) put(out, each, word_);
        });
        const bool fits =
            strings_.size() <= UINT32_MAX &&
            (word_ == 8 || (file_.size() <= UINT32_MAX && symbols_.size() < 1U << 24U));
        return fits ? std::move(file_) : std::vector<std::byte>();
    }

private:
    std::uint32_t add_string(std::string_view name) {
        if (name.empty()) return 0;
        const auto start = static_cast<std::uint32_t>(strings_.size());
        strings_.append(name).push_back('\0');
        return start;
    }

    /// Adds a section that has what `fill()` appends to the file.
    section_header& add_section(section_header header, const auto& fill) {
        file_.resize(round_up(file_.size(), word_));
        header.offset = file_.size();
        fill();
        header.size += file_.size() - header.offset;
        return headers_.emplace_back(header);
    }

    void add_contents(const section& it) {
        add_section({.name = add_string(it.name),
                     .type = it.type,
                     .flags = it.flags,
                     .size = it.zeroed_bytes,
                     .alignment = it.alignment},
                    [&] { file_.insert(file_.end(), it.bytes.begin(), it.bytes.end()); });
    }

    /// ELF wants the local symbols first.
    void add_symbols() {
        std::vector<symbol_entry> entries(1);
        symbol_numbers_.resize(symbols_.size());
        const auto add_those = [&](bool are_local) {
            for (std::size_t i = 0; i < symbols_.size(); ++i) {
                symbol_entry entry = symbols_[i].entry;
                if ((entry.binding == binding::local) != are_local ||
                    (entry.section == 0 && !symbols_[i].is_used))
                    continue;
                entry.name = add_string(symbols_[i].name);
                entry.section = section_numbers_[entry.section];
                symbol_numbers_[i] = static_cast<std::uint32_t>(entries.size());
                entries.push_back(entry);
            }
        };
        add_those(true);
        const auto first_global = static_cast<std::uint32_t>(entries.size());
        add_those(false);
        add_section({.name = add_string(".symtab"),
                     .type = section_type::symtab,
                     .info = first_global,
                     .alignment = word_,
                     .entry_bytes = symbol_bytes(word_)},
                    [&] {
                        append(file_, [&](byte_cursor& out) {
                            for (const symbol_entry& each : entries) put(out, each, word_);
                        });
                    });
    }

    void add_relocations(const section& owner, std::uint32_t number, std::uint32_t symbol_table) {
        const bool has_addends = !format_.has_implicit_addends;
        add_section(
            {.name = add_string(std::string(has_addends ? ".rela" : ".rel").append(owner.name)),
             .type = has_addends ? section_type::rela : section_type::rel,
             .flags = info_link,
             .link = symbol_table,
             .info = number,
             .alignment = word_,
             .entry_bytes = relocation_bytes(word_, has_addends)},
            [&] {
                append(file_, [&](byte_cursor& out) {
                    for (relocation_entry each : owner.relocations) {
                        each.symbol = symbol_numbers_[each.symbol];
                        put(out, each, word_, has_addends);
                    }
                });
            });
    }

    /// One table has the names of the sections and of the symbols. Returns its number.
    std::uint32_t add_strings() {
        add_section({.name = add_string(".strtab"), .type = section_type::strtab, .alignment = 1},
                    [&] {
                        const auto bytes = std::as_bytes(std::span(strings_));
                        file_.insert(file_.end(), bytes.begin(), bytes.end());
                    });
        return static_cast<std::uint32_t>(headers_.size() - 1);
    }

    const object_format& format_;
    std::uint32_t word_;
    std::span<const section> sections_;
    std::span<const symbol> symbols_;
    std::vector<std::byte> file_;
    std::vector<section_header> headers_{section_header{}};
    std::string strings_{'\0'};
    std::vector<std::uint16_t> section_numbers_;
    std::vector<std::uint32_t> symbol_numbers_;
};

} // namespace ctisel::inline v1::detail::elf
