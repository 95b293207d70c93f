// Writes what `byte_reader` reads.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/matcher/bytecode.hpp>

namespace ctisel::detail {

struct byte_writer {
    /// Offsets within a chunk take two bytes. Past this size, writing wraps and the chunk is void.
    static constexpr std::size_t capacity = 0x10000;

    std::uint8_t bytes[capacity];
    std::size_t size;

    constexpr void byte(std::uint64_t value) {
        bytes[size++ % capacity] = static_cast<std::uint8_t>(value);
    }
    constexpr void number(std::uint64_t value) {
        for (; value >= 0x80; value >>= 7U) byte(value | 0x80U);
        bytes[size++ % capacity] = static_cast<std::uint8_t>(value);
    }
    /// Leaves room for two bytes that are known only later, and returns where.
    constexpr std::size_t reserve() {
        byte(0);
        byte(0);
        return size - 2;
    }
    constexpr void fill(std::size_t at, std::size_t value) {
        bytes[at % capacity] = static_cast<std::uint8_t>(value);
        bytes[(at + 1) % capacity] = static_cast<std::uint8_t>(value >> 8U);
    }
};

} // namespace ctisel::detail
