// The allocators' indices, and small arithmetic on them.
#pragma once

#include <cstdint>
#include <span>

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

/// The indices from `first` up to `end`.
struct index_range {
    std::uint32_t first = 0;
    std::uint32_t end = 0;

    constexpr std::uint32_t size() const { return end - first; }
    friend constexpr bool operator==(index_range, index_range) = default;
};

template <class Element>
constexpr std::span<Element> slice(std::span<Element> all, index_range part) {
    return all.subspan(part.first, part.size());
}

/// An array that grows within room that was set aside.
template <class Element>
struct bounded_list {
    std::span<Element> room;
    std::uint32_t size = 0;
    bool overflowed = false;

    void push(const Element& element) {
        if (size < room.size()) {
            room[size++] = element;
        } else {
            overflowed = true;
        }
    }
    Element& operator[](std::uint32_t index) const { return room[index]; }
    std::span<Element> all() const { return room.first(size); }
};

} // namespace ctisel::inline v1::detail::regalloc
