// A counterexample in words.
#pragma once

#include <cstdint>
#include <ctisel/analysis/semantics/rule_test.hpp>
#include <string_view>

namespace ctisel::inline v1 {

/// Text that needs no heap.
class test_report {
public:
    constexpr std::string_view view() const { return {chars_.items, chars_.size}; }

    constexpr test_report& operator<<(std::string_view part) {
        for (const char c : part) chars_.push(c);
        return *this;
    }

    /// In hexadecimal, from 10 on.
    constexpr test_report& operator<<(std::uint64_t value) {
        if (value >= 10) *this << "0x";
        for (unsigned shift = 60; shift < 64; shift -= 4)
            if (value >> shift != 0 || shift == 0)
                chars_.push("0123456789abcdef"[value >> shift & 15U]);
        return *this;
    }

private:
    detail::bounded_list<char, 400> chars_{};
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
