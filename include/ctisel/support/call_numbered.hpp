// Calls one of an array of functions.
#pragma once

#include <cstddef>

namespace ctisel::inline v1::detail {

/// In a position-independent program, each pointer in a table takes 32 bytes with its relocation.
/// So a few functions are called directly, and their array does not reach the program.
inline constexpr std::size_t most_direct_calls = 32;

template <const auto& Functions, std::size_t Number = 0, class... Arguments>
[[gnu::always_inline]] constexpr auto call_numbered(std::size_t number, Arguments&&... arguments) {
    if constexpr (Functions.size() > most_direct_calls || Functions.empty()) {
        return Functions[number](arguments...);
    } else {
        constexpr auto function = Functions[Number];
        if constexpr (Number + 1 != Functions.size())
            if (number != Number) return call_numbered<Functions, Number + 1>(number, arguments...);
        return function(arguments...);
    }
}

} // namespace ctisel::inline v1::detail
