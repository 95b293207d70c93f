// The smallest ELF executable: one segment of code, and one of data.
#pragma once

#include "cross/architecture.hpp"

#include <cstddef>
#include <span>
#include <vector>

namespace cross {

/// Segments start at multiples of this.
inline constexpr std::uint32_t segment_alignment = 1 << 16;

struct segment {
    std::uint32_t address = 0;
    std::span<const std::byte> bytes{};
    std::uint32_t zeros = 0; ///< These many follow the bytes.
};

std::vector<std::byte> make_executable(architecture isa, segment code, segment data,
                                       std::uint32_t entry);

} // namespace cross
