// Changes an input so that it meets an equation in the premise, which chance would hardly ever do.
// The wanted value is pushed down one path of the formula to a variable, by inverting each
// operation on the way. This is only a guess, so the caller evaluates the premise again.
#pragma once

#include <cstdint>
#include <ctisel/semantics/formula.hpp>

namespace ctisel::inline v1::detail::semantics {

struct input_repair {
    using enum operation_id;

    const formula& terms;
    std::uint64_t* values;
    std::uint64_t choices; ///< One bit for each fork in the path.

    /// Returns whether it changed a variable.
    constexpr bool satisfy(node_id condition) {
        const formula_node& node = terms.nodes[condition];
        if (values[condition] != 0 || node.from > max_bits) return false;
        if (node.operation == bit_and) return satisfy(values[node.a] == 0 ? node.a : node.b);
        if (node.operation != eq) return false;
        return goes_left(node) ? force(node.a, values[node.b]) : force(node.b, values[node.a]);
    }

private:
    constexpr bool goes_left(const formula_node& node) {
        if (terms.nodes[node.a].operation == constant) return false;
        if (terms.nodes[node.b].operation == constant) return true;
        choices >>= 1U;
        return (choices & 1U) != 0;
    }

    constexpr bool force(node_id at, std::uint64_t wanted) {
        const formula_node& node = terms.nodes[at];
        if (node.is_wide()) return false;
        const std::uint64_t a = values[node.a];
        const std::uint64_t b = values[node.b];
        // Bits that do not reach the result keep their values.
        const auto force_bits = [&](std::uint64_t mask, std::uint64_t bits) {
            return force(node.a, (a & ~mask) | (bits & mask));
        };
        switch (node.operation) {
        case argument: values[at] = wanted & low_mask(node.bits); return true;
        case zext:
        case sext:
        case trunc: return force_bits(low_mask(node.bits), wanted);
        case shl: return b < node.bits && force_bits(low_mask(node.bits - b), wanted >> b);
        case lshr:
        case ashr: return b < node.bits && force_bits(~low_mask(b), wanted << b);
        case bit_xor:
            return goes_left(node) ? force(node.a, wanted ^ b) : force(node.b, wanted ^ a);
        case add: return goes_left(node) ? force(node.a, wanted - b) : force(node.b, wanted - a);
        case sub: return goes_left(node) ? force(node.a, wanted + b) : force(node.b, a - wanted);
        default: return false;
        }
    }
};

} // namespace ctisel::inline v1::detail::semantics
