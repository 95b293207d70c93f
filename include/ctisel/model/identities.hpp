// The algebraic identities that the builder, the legaliser and the adoption of expansions apply.
#pragma once

#include <cstdint>
#include <ctisel/dsl/operation_id.hpp>

namespace ctisel::inline v1::detail {

/// Which operand an operation simply gives back.
enum class survivor : std::uint8_t { neither, first, second };

/// The second operand is the constant `b`. `ones` is the constant that has every bit set.
[[gnu::always_inline]] constexpr survivor
survivor_with_constant(operation_id operation, std::int64_t b, std::int64_t ones) {
    using enum operation_id;
    using enum survivor;
    switch (operation) {
    case add:
    case sub:
    case bit_xor:
    case shl:
    case lshr:
    case ashr:
    case masked_shl:
    case masked_lshr:
    case masked_ashr:
    case rotl:
    case rotr: return b == 0 ? first : neither;
    case mul: return b == 1 ? first : b == 0 ? second : neither;
    case umul_high:
    case smul_high: return b == 0 ? second : neither;
    case sdiv:
    case udiv: return b == 1 ? first : neither;
    case bit_and: return b == ones ? first : b == 0 ? second : neither;
    case bit_or: return b == 0 ? first : b == ones ? second : neither;
    default: return neither;
    }
}

} // namespace ctisel::inline v1::detail
