// The words that the allocators compute with: indices, and the places where a value can be.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/model/register_set.hpp>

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

/// A register, a place in memory or a constant, with an index whose meaning depends on the kind.
class location {
public:
    enum kinds : std::uint8_t {
        nowhere,
        in_register,   ///< The index is a unit.
        in_slot,       ///< The index is a spill slot.
        incoming,      ///< The index is an offset among this function's stack arguments.
        outgoing,      ///< The same, for a call that this function makes.
        constant,      ///< The index is an instruction, which can be repeated anywhere.
        slot_of_value, ///< The index is a value, which may never get a spill slot.
        label,
    };
    static constexpr unsigned index_bits = 28;

    constexpr location() = default;
    constexpr location(kinds kind, std::uint32_t index)
        : bits_((std::uint32_t{kind} << index_bits) | index) {}
    static constexpr location of(register_unit unit) { return {in_register, unit}; }

    constexpr kinds kind() const { return static_cast<kinds>(bits_ >> index_bits); }
    constexpr std::uint32_t index() const { return bits_ & ((1U << index_bits) - 1); }
    constexpr register_unit unit() const { return static_cast<register_unit>(bits_); }
    constexpr bool is_register() const { return kind() == in_register; }
    friend constexpr bool operator==(location, location) = default;

private:
    std::uint32_t bits_ = 0;
};

/// Positions, and distances a few times as large, have to fit in a `location`'s index.
inline constexpr std::size_t max_total_operands = std::size_t{1} << (location::index_bits - 2);

} // namespace ctisel::inline v1::detail::regalloc
