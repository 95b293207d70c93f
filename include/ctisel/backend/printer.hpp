// The assembly printer, for code before and after register allocation.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <ctisel/backend/detail/assembly_printer.hpp>
#include <ctisel/backend/detail/assembly_tables.hpp>
#include <ctisel/backend/detail/spelled_name.hpp>
#include <ctisel/diagnostics/verify.hpp>
#include <string_view>

namespace ctisel::inline v1 {

/// Symbols print as `sym0` and labels as `.L0`. To change either, pass an object with
/// `symbol(id)` or `label(id)`, which returns something that converts to a `std::string_view`.
struct numbered_names {};

/// Prints `code`, a list like `instruction_list`, by calling `write` with pieces of text. Returns
/// false if an opcode or an operand made no sense; it is then printed as `?`. The entry block's
/// label is left out unless an operand refers to it.
template <class Target, class Code, std::invocable<std::string_view> Write,
          class Names = numbered_names>
constexpr bool print(const Code& code, Write&& write, const Names& names = {}) {
    if constexpr (detail::verdict<Target, detail::stage::declarations>::accepts()) {
        detail::report_assembly<detail::spelled_name<detail::find_invalid_assembly<Target>()>>();
        return detail::assembly_printer(detail::assembly_lists<Target>::tables, write, names)
            .print(code);
    } else {
        return false;
    }
}

/// Text in a buffer of fixed size, for constant evaluation.
template <std::size_t Capacity>
class assembly_text {
public:
    constexpr void operator()(std::string_view piece) {
        for (const char letter : piece) {
            if (size_ == Capacity) {
                overflowed_ = true;
            } else {
                letters_[size_++] = letter;
            }
        }
    }

    constexpr std::string_view view() const { return {letters_, size_}; }
    /// True if the end was cut off. Such a text equals no string.
    constexpr bool overflowed() const { return overflowed_; }

    friend constexpr bool operator==(const assembly_text& text, std::string_view other) {
        return !text.overflowed_ && text.view() == other;
    }

private:
    char letters_[Capacity]{};
    std::size_t size_ = 0;
    bool overflowed_ = false;
};

/// `static_assert(ctisel::assembly_of<tiny>(list) == "addi %1, %0, 4\n");`
template <class Target, std::size_t Capacity = 1024, class Code, class Names = numbered_names>
constexpr assembly_text<Capacity> assembly_of(const Code& code, const Names& names = {}) {
    assembly_text<Capacity> text;
    if constexpr (detail::verdict<Target, detail::stage::declarations>::accepts())
        print<Target>(code, text, names);
    return text;
}

} // namespace ctisel::inline v1
