// Integers of any width up to 64, held in the low bits of a word with zeros above.
#pragma once

#include <cstdint>

namespace ctisel::inline v1::detail::semantics {

inline constexpr unsigned max_bits = 64;

constexpr std::uint64_t low_mask(unsigned bits) {
    return bits >= max_bits ? ~std::uint64_t{0} : (std::uint64_t{1} << bits) - 1;
}

constexpr std::uint64_t top_bit(unsigned bits) { return std::uint64_t{1} << (bits - 1); }

constexpr std::int64_t as_signed(std::uint64_t value, unsigned bits) {
    return static_cast<std::int64_t>(value << (max_bits - bits)) >> (max_bits - bits);
}

/// The upper half of the 128-bit product.
constexpr std::uint64_t high_product(std::uint64_t a, std::uint64_t b) {
    constexpr std::uint64_t half = 0xffffffffU;
    const std::uint64_t first = (a >> 32U) * (b & half) + ((a & half) * (b & half) >> 32U);
    const std::uint64_t second = (a & half) * (b >> 32U) + (first & half);
    return (a >> 32U) * (b >> 32U) + (first >> 32U) + (second >> 32U);
}

} // namespace ctisel::inline v1::detail::semantics
