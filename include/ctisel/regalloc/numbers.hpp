// The allocators' indices, and small arithmetic on them.
#pragma once

#include <cstdint>

namespace ctisel::inline v1::detail::regalloc {

inline constexpr std::uint32_t none = 0xffff'ffff;

constexpr std::uint32_t smaller(std::uint32_t a, std::uint32_t b) { return a < b ? a : b; }
constexpr std::uint32_t larger(std::uint32_t a, std::uint32_t b) { return a < b ? b : a; }
constexpr std::uint32_t saturating_sum(std::uint32_t a, std::uint32_t b) {
    return a + smaller(b, none - a);
}
/// `alignment` is a power of two.
constexpr std::uint32_t round_up(std::uint32_t size, std::uint32_t alignment) {
    return (size + alignment - 1) & (0 - alignment);
}

} // namespace ctisel::inline v1::detail::regalloc
