// Names and source locations as constexpr values.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/support/fixed_string.hpp>
#include <string_view>

namespace ctisel::inline v1 {

/// Where a declaration stands in the user's source.
struct location {
    const char* file;
    int line; ///< Zero if unknown, and `file` is then not to be read.
};

/// A string with its hash. Equal hashes count as equal strings, so comparing takes one step.
struct text {
    const char* data;
    std::size_t size;
    std::uint64_t hash;

    constexpr bool empty() const { return size == 0; }
    constexpr std::string_view view() const { return {size == 0 ? "" : data, size}; }
    friend constexpr bool operator==(const text& a, const text& b) { return a.hash == b.hash; }
    friend constexpr bool operator==(const text& a, std::string_view b) { return a.view() == b; }
};

namespace detail {

/// The hash is FNV-1a. A rule that a template makes can have a name of a thousand characters, so
/// all but the end of a long text is taken eight at a time, which halves GCC's work.
constexpr text make_text(const char* data, std::size_t size) {
    struct eight {
        char chars[8];
    };
    std::uint64_t hash = size == 0 ? 0 : 0xcbf29ce484222325U;
    std::size_t i = 0;
    if (size > 64)
        for (; i + 8 <= size; i += 8)
            hash = (hash ^ hash >> 32U ^
                    __builtin_bit_cast(std::uint64_t, eight{{data[i], data[i + 1], data[i + 2],
                                                             data[i + 3], data[i + 4], data[i + 5],
                                                             data[i + 6], data[i + 7]}})) *
                   0x9e3779b97f4a7c15U;
    for (; i < size; ++i) hash = (hash ^ static_cast<unsigned char>(data[i])) * 0x100000001b3U;
    return {data, size, hash};
}

constexpr text make_text(std::string_view string) {
    return make_text(string.data(), string.size());
}

template <fixed_string String>
inline constexpr text text_of = make_text(String.chars, String.size());

/// The way back, from text to a template argument.
template <std::size_t Length>
constexpr fixed_string<Length + 1> to_fixed_string(const char* data) {
    fixed_string<Length + 1> fixed;
    for (std::size_t i = 0; i < Length; ++i) fixed.chars[i] = data[i];
    fixed.chars[Length] = 0; // Clang prints numbers unless this is written too.
    return fixed;
}

/// Clang's errors do not show what a pointer argument refers to, so a template that can fail takes
/// the name as a further argument.
template <auto Named>
inline constexpr auto spelled_name = to_fixed_string<Named->name.size>(Named->name.data);

} // namespace detail
} // namespace ctisel::inline v1
