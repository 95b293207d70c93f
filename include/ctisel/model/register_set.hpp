// Sets of register units.
#pragma once

#include <cstdint>
#include <ctisel/support/bit_set.hpp>

namespace ctisel::inline v1 {

/// The smallest piece of register that can be allocated. A register and its low parts share one
/// unit; a register that `joins` two others covers both of theirs, which are consecutive.
using register_unit = std::uint8_t;
/// A `register_set` tells this many units apart. If a target has more, the last of these is
/// reserved, and stands in sets for all the later ones too.
inline constexpr unsigned max_register_units = 128;

/// Marks an absent unit, class or operand position in the tables.
inline constexpr std::uint8_t absent = 0xff;

using register_set = detail::bit_set<register_unit, max_register_units>;

namespace detail {

/// The most units that a target can have.
inline constexpr unsigned max_numbered_units = absent;

/// The units of a register, as far as a set tells them apart.
constexpr register_set units_from(unsigned first, unsigned span) {
    constexpr unsigned last = max_register_units - 1;
    if (first + span <= max_register_units) return register_set::of(first, span);
    return first < last ? register_set::of(first, max_register_units - first)
                        : register_set::of(last);
}

} // namespace detail
} // namespace ctisel::inline v1
