// Integers of any width up to 64, held in the low bits of a word.
#pragma once

#include <bit>
#include <concepts>
#include <cstdint>

namespace ctisel::inline v1::detail {

inline constexpr unsigned max_bits = 64;

constexpr std::uint64_t raw(std::int64_t value) { return static_cast<std::uint64_t>(value); }
constexpr std::int64_t signed_of(std::uint64_t bits) { return static_cast<std::int64_t>(bits); }
constexpr std::uint64_t magnitude(std::int64_t value) {
    return value < 0 ? 0 - raw(value) : raw(value);
}

constexpr std::uint64_t low_mask(std::uint64_t bits) {
    return bits >= max_bits ? ~std::uint64_t{0} : (std::uint64_t{1} << bits) - 1;
}

constexpr std::uint64_t top_bit(unsigned bits) { return std::uint64_t{1} << (bits - 1); }

/// The position of the lowest set bit. There must be one.
template <class Word>
#if defined(__OPTIMIZE_SIZE__) && defined(__riscv) && !defined(__riscv_zbb)
[[gnu::noinline]] // Without an instruction for it, each copy is a table look-up of 30 bytes.
#endif
constexpr unsigned
lowest_bit(Word bits) {
    if constexpr (sizeof(Word) <= sizeof(unsigned)) {
        return static_cast<unsigned>(__builtin_ctz(bits));
    } else {
        return static_cast<unsigned>(__builtin_ctzll(bits));
    }
}

/// The low `bits` of a value, read as a signed number. A width of zero stands for all of them.
constexpr std::int64_t sign_extend(std::integral auto value, unsigned bits) {
    const unsigned unused = bits == 0 || bits >= max_bits ? 0 : max_bits - bits;
    return static_cast<std::int64_t>(static_cast<std::uint64_t>(value) << unused) >> unused;
}

/// A number's bits as a float of 32 or 64 bits.
constexpr std::int64_t float_bits(std::floating_point auto number, unsigned width) {
    return width == 32 ? std::bit_cast<std::int32_t>(static_cast<float>(number))
                       : std::bit_cast<std::int64_t>(static_cast<double>(number));
}

/// The upper half of the 128-bit product.
constexpr std::uint64_t high_product(std::uint64_t a, std::uint64_t b) {
    constexpr std::uint64_t half = 0xffffffffU;
    const std::uint64_t first = (a >> 32U) * (b & half) + ((a & half) * (b & half) >> 32U);
    const std::uint64_t second = (a & half) * (b >> 32U) + (first & half);
    return (a >> 32U) * (b >> 32U) + (first >> 32U) + (second >> 32U);
}

} // namespace ctisel::inline v1::detail
