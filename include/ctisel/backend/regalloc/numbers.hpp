// Small arithmetic on the allocator's indices.
#pragma once

#include <cstdint>

namespace ctisel::detail::regalloc {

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

/// The position of the lowest set bit; there must be one.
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

} // namespace ctisel::detail::regalloc
