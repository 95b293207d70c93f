// A counterexample in words.
#pragma once

#include <cstdint>
#include <ctisel/semantics/rule_test.hpp>
#include <ctisel/support/text_buffer.hpp>
#include <string_view>

namespace ctisel::inline v1 {

/// Text that needs no heap.
struct test_report : detail::text_buffer<400> {
    constexpr test_report& operator<<(std::string_view part) {
        text_buffer::operator<<(part);
        return *this;
    }

    /// In hexadecimal, from 10 on.
    constexpr test_report& operator<<(std::uint64_t value) {
        (*this << (value >= 10 ? "0x" : "")).add_digits(value, 16);
        return *this;
    }
};

/// "with b=0 i=0x40000000 the load address should be 0 but is 0x100000000"
constexpr test_report describe(const counterexample& found) {
    test_report words;
    if (found.what.empty()) return words;
    if (found.inputs.size != 0) words << "with ";
    for (const test_input& input : found.inputs)
        words << input.name.view() << (input.is_upper_part ? ".upper=" : "=") << input.value << " ";
    words << "the " << found.what.view();
    if (!found.about.empty()) words << " (" << found.about.view() << ")";
    if (found.has_expected)
        return words << " should be " << found.expected << " but is " << found.actual;
    return words << " is " << found.actual << ", which is not allowed";
}

} // namespace ctisel::inline v1
