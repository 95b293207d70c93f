// The few total operations that formulas are made of. `behaviour` builds the others from them.
#pragma once

#include <bit>
#include <cstdint>
#include <ctisel/model/integer_operations.hpp>
#include <ctisel/model/soft_float.hpp>
#include <ctisel/support/bits.hpp>

namespace ctisel::inline v1::detail::semantics {

constexpr bool is_float_operation(operation_id operation) {
    return row_of(operation).kind == operation_kind::floating;
}

constexpr std::uint64_t compute_float(operation_id operation, unsigned bits, unsigned from,
                                      std::uint64_t a, std::uint64_t b) {
    using enum operation_id;
    const float_format& format = format_of(from);
    switch (operation) {
    case feq: return format.equal(a, b) ? 1 : 0;
    case flt: return format.less(a, b) ? 1 : 0;
    case funordered: return format.unordered(a, b) ? 1 : 0;
    case fadd: return format.add(a, b);
    case fsub: return format.add(a, b ^ format.sign);
    case fmul: return format.multiply(a, b);
    case fdiv: return format.divide(a, b);
    case fsqrt: return format.square_root(a);
    case ffloor: return format.round_to_whole(a, rounding::down);
    case fceil: return format.round_to_whole(a, rounding::up);
    case ftrunc: return format.round_to_whole(a, rounding::to_zero);
    case fnearest: return format.round_to_whole(a, rounding::nearest_even);
    case fpromote:
    case fdemote: return format_of(bits).convert(format, a);
    case sint_to_float:
        return format_of(bits).from_integer(static_cast<std::uint64_t>(sign_extend(a, from)), true);
    case uint_to_float: return format_of(bits).from_integer(a, false);
    case float_to_sint:
    case float_to_uint: return format.truncate(a);
    default: operation_has_no_meaning();
    }
}

constexpr std::uint64_t upper_product(std::uint64_t a, std::uint64_t b, unsigned bits) {
    return high_product(a << (max_bits - bits), b);
}

constexpr std::uint64_t swap_bytes(std::uint64_t a, unsigned bits) {
    std::uint64_t swapped = 0;
    for (unsigned done = 0; done < bits; done += 8) swapped = swapped << 8U | (a >> done & 0xffU);
    return swapped;
}

/// The result has `bits` bits, and whatever is returned above them is to be ignored. The first
/// operand has `from` bits. Outside an operation's domain the result means nothing.
template <bool HasFloats = true>
constexpr std::uint64_t compute(operation_id operation, unsigned bits, unsigned from,
                                std::uint64_t a, std::uint64_t b, std::uint64_t c) {
    using enum operation_id;
    using word = std::uint64_t;
    switch (operation) {
    case eq: return a == b ? 1 : 0;
    case bit_and: return a & b;
    case bit_or: return a | b;
    case bit_xor: return a ^ b;
    case select: return a != 0 ? b : c;
    case zext:
    case trunc: return a;
    case sext: return (a ^ word{1} << (from - 1)) - (word{1} << (from - 1));
    case add: return a + b;
    case sub: return a - b;
    case slt: return (a ^ word{1} << (from - 1)) < (b ^ word{1} << (from - 1)) ? 1 : 0;
    case ult: return a < b ? 1 : 0;
    case shl: return b < bits ? a << b : 0;
    case lshr: return b < bits ? a >> b : 0;
    case ashr: return static_cast<word>(sign_extend(a, bits) >> (b < bits ? b : bits - 1));
    case mul: return a * b;
    case umul_high: return upper_product(a, b, bits);
    case smul_high:
        return upper_product(a, b, bits) - (a >= top_bit(bits) ? b : 0) -
               (b >= top_bit(bits) ? a : 0);
    case udiv: return b == 0 ? 0 : a / b;
    case urem: return b == 0 ? 0 : a % b;
    case sdiv:
    case srem:
        return raw(apply_to_immediates(operation, sign_extend(a, bits), sign_extend(b, bits), 0));
    case clz: return bits - static_cast<word>(std::bit_width(a));
    case ctz: return a == 0 ? bits : static_cast<word>(std::countr_zero(a));
    case popcount: return static_cast<word>(std::popcount(a));
    case byte_swap: return swap_bytes(a, bits);
    default:
        if constexpr (HasFloats) return compute_float(operation, bits, from, a, b);
        operation_has_no_meaning();
    }
}

} // namespace ctisel::inline v1::detail::semantics
