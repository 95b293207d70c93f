// Numbers the library routines that a target's rules call.
#pragma once

#include <cstdint>
#include <ctisel/code.hpp>
#include <span>
#include <string_view>

namespace ctisel::inline v1::shared {

/// A name that is not listed stops the compiler.
consteval std::uint32_t symbol_among(std::span<const std::string_view> routines,
                                     std::string_view name) {
    std::uint32_t position = 0;
    while (routines[position] != name) ++position;
    return default_first_routine + position;
}

} // namespace ctisel::inline v1::shared
