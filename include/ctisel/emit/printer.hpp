// The assembly printer, for code before and after register allocation.
#pragma once

#include <concepts>
#include <cstddef>
#include <ctisel/check/verify.hpp>
#include <ctisel/emit/assembly_printer.hpp>
#include <ctisel/emit/assembly_tables.hpp>
#include <ctisel/support/text_buffer.hpp>
#include <string_view>

namespace ctisel::inline v1 {

/// Symbols print as `sym0` and labels as `.L0`. To change either, pass an object with
/// `symbol(id)` or `label(id)`, which returns something that converts to a `std::string_view`.
struct numbered_names {};

/// Prints `code`, a list like `instruction_list`, by calling `write` with pieces of text. Returns
/// false if an opcode or an operand made no sense; it is then printed as `?`. It also returns false
/// if a block starts past the end. The entry block's label is left out unless an operand refers to
/// it.
template <class Target, class Code, std::invocable<std::string_view> Write,
          class Names = numbered_names>
constexpr bool print(const Code& code, Write&& write, const Names& names = {}) {
    if constexpr (!detail::verdict<Target, detail::stage::declarations>::diagnose()) {
        detail::report_assembly<detail::spelled_name<detail::find_invalid_assembly<Target>()>>();
        return detail::assembly_printer(detail::assembly_lists<Target>::tables, write, names)
            .print(code);
    } else {
        return false;
    }
}

/// Text in a buffer of fixed size, for constant evaluation.
template <std::size_t Capacity>
struct assembly_text : detail::text_buffer<Capacity> {
    constexpr void operator()(std::string_view piece) { *this << piece; }

    /// A text that has `overflowed` equals no string.
    friend constexpr bool operator==(const assembly_text& text, std::string_view other) {
        return !text.overflowed() && text.view() == other;
    }
};

/// `static_assert(ctisel::assembly_of<tiny>(list) == "addi %1, %0, 4\n");`
template <class Target, std::size_t Capacity = 1024, class Code, class Names = numbered_names>
constexpr assembly_text<Capacity> assembly_of(const Code& code, const Names& names = {}) {
    assembly_text<Capacity> text;
    if constexpr (!detail::verdict<Target, detail::stage::declarations>::diagnose())
        print<Target>(code, text, names);
    return text;
}

} // namespace ctisel::inline v1
