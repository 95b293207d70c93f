// Sets of register units.
#pragma once

#include <cstdint>
#include <ctisel/support/bit_set.hpp>

namespace ctisel::inline v1 {

/// The smallest piece of register that can be allocated. A register and its low parts share one
/// unit; a register that `joins` two others covers both of theirs, which are consecutive.
using register_unit = std::uint8_t;
inline constexpr unsigned max_register_units = 128;

/// Marks an absent unit, class or operand position in the tables.
inline constexpr std::uint8_t absent = 0xff;

using register_set = detail::bit_set<register_unit, max_register_units>;

} // namespace ctisel::inline v1
