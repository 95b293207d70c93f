// Strings as template arguments.
#pragma once

#include <cstddef>
#include <cstdint>

namespace ctisel::inline v1 {

/// A string literal as a template argument. Families take one to build names and assembly.
template <std::size_t Size>
struct fixed_string {
    char chars[Size]{};

    constexpr fixed_string() = default;
    // NOLINTNEXTLINE(google-explicit-constructor): literals must convert.
    constexpr fixed_string(const char (&literal)[Size]) {
        for (std::size_t i = 0; i < Size; ++i) chars[i] = literal[i];
    }
    static constexpr std::size_t size() { return Size - 1; }
};

/// The parts, one after the other.
template <fixed_string... Parts>
inline constexpr auto joined = [] {
    fixed_string<(Parts.size() + ... + 1)> whole;
    char* next = whole.chars;
    [[maybe_unused]] const auto append = [&next](const char* part) {
        while (*part != '\0') *next++ = *part++;
    };
    (append(Parts.chars), ...);
    return whole;
}();

template <fixed_string Only>
inline constexpr auto joined<Only> = Only;

/// A number in decimal, for the names of family members.
template <std::uint64_t Number>
inline constexpr auto decimal = [] {
    constexpr char last[] = {static_cast<char>('0' + Number % 10), '\0'};
    if constexpr (Number < 10) {
        return fixed_string(last);
    } else {
        return joined<decimal<Number / 10>, fixed_string(last)>;
    }
}();

} // namespace ctisel::inline v1
