// Strings as template arguments.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>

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

namespace detail {

template <std::size_t Size>
constexpr fixed_string<Size> join_strings(std::initializer_list<const char*> parts) {
    fixed_string<Size> whole;
    std::size_t next = 0;
    for (const char* part : parts)
        while (*part != '\0') whole.chars[next++] = *part++;
    return whole;
}

} // namespace detail

/// The parts, one after the other.
template <fixed_string... Parts>
inline constexpr auto joined =
    detail::join_strings<(1 + ... + (sizeof(Parts.chars) - 1))>({Parts.chars...});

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
