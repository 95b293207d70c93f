// Sets of register units.
#pragma once

#include <bit>
#include <cstdint>

namespace ctisel::inline v1 {

/// The smallest piece of register that can be allocated. A register and its low parts share one
/// unit; a register that `joins` two others covers both of theirs, which are consecutive.
using register_unit = std::uint8_t;
inline constexpr unsigned max_register_units = 128;

/// Marks an absent unit, class or operand position in the tables.
inline constexpr std::uint8_t absent = 0xff;

struct register_set {
    std::uint64_t low = 0;
    std::uint64_t high = 0;

    static constexpr register_set of(unsigned unit) {
        const std::uint64_t bit = std::uint64_t{1} << (unit % 64);
        return unit < 64 ? register_set{bit, 0} : register_set{0, bit};
    }

    constexpr bool empty() const { return (low | high) == 0; }
    constexpr bool contains(unsigned unit) const {
        return (((unit < 64 ? low : high) >> (unit % 64)) & 1U) != 0;
    }
    constexpr bool includes(register_set other) const { return (other - *this).empty(); }
    constexpr int size() const { return std::popcount(low) + std::popcount(high); }
    /// The set must not be empty.
    constexpr register_unit first() const {
        return static_cast<register_unit>(low != 0 ? std::countr_zero(low)
                                                   : 64 + std::countr_zero(high));
    }

    friend constexpr register_set operator|(register_set a, register_set b) {
        return {a.low | b.low, a.high | b.high};
    }
    friend constexpr register_set operator&(register_set a, register_set b) {
        return {a.low & b.low, a.high & b.high};
    }
    friend constexpr register_set operator-(register_set a, register_set b) {
        return {a.low & ~b.low, a.high & ~b.high};
    }
    constexpr register_set& operator|=(register_set other) { return *this = *this | other; }
    constexpr register_set& operator&=(register_set other) { return *this = *this & other; }
    constexpr register_set& operator-=(register_set other) { return *this = *this - other; }
    friend constexpr bool operator==(register_set, register_set) = default;
};

} // namespace ctisel::inline v1
