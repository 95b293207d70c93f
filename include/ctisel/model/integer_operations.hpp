// What the integer operations give on immediates, in guards, transforms and encodings.
#pragma once

#include <bit>
#include <cstdint>
#include <ctisel/dsl/operation_id.hpp>
#include <ctisel/support/bits.hpp>

namespace ctisel::inline v1::detail {

/// A constant of a type of this width as guards and operands see it: signed, except that a boolean
/// is 0 or 1.
constexpr std::int64_t canonical_constant(std::int64_t value, unsigned bits) {
    return bits == 1 ? value & 1 : sign_extend(value, bits);
}

/// How many operands an operation takes in an expression over immediates; 0 if it has no place
/// there.
constexpr unsigned immediate_arity(operation_id operation) {
    using enum operation_id;
    switch (operation) {
        // clang-format off
    case neg: case bit_not: case clz: case ctz: case popcount: case sext8: case sext16: case sext32:
        return 1;
    case add: case sub: case mul: case sdiv: case srem: case bit_and: case bit_or: case bit_xor:
    case shl: case lshr: case ashr: case rotl: case rotr:
    case eq: case ne: case slt: case sle: case sgt: case sge: case ult: case ule: case ugt: case uge:
        return 2;
    // clang-format on
    case select: return 3;
    default: return 0;
    }
}

/// At 64 bits, and total: shift counts are taken modulo 64, and dividing by zero gives zero.
constexpr std::int64_t apply_to_immediates(operation_id operation, std::int64_t a, std::int64_t b,
                                           std::int64_t c) {
    using enum operation_id;
    const auto ua = static_cast<std::uint64_t>(a);
    const auto ub = static_cast<std::uint64_t>(b);
    const auto count = static_cast<int>(ub % 64);
    const auto wrap = [](std::uint64_t bits) { return static_cast<std::int64_t>(bits); };
    switch (operation) {
    case neg: return wrap(0 - ua);
    case bit_not: return ~a;
    case clz: return std::countl_zero(ua);
    case ctz: return std::countr_zero(ua);
    case popcount: return std::popcount(ua);
    case sext8: return sign_extend(a, 8);
    case sext16: return sign_extend(a, 16);
    case sext32: return sign_extend(a, 32);
    case add: return wrap(ua + ub);
    case sub: return wrap(ua - ub);
    case mul: return wrap(ua * ub);
    case sdiv: return b == 0 ? 0 : (b == -1 ? wrap(0 - ua) : a / b);
    case srem: return b == 0 || b == -1 ? 0 : a % b;
    case bit_and: return a & b;
    case bit_or: return a | b;
    case bit_xor: return a ^ b;
    case shl: return wrap(ua << count);
    case lshr: return wrap(ua >> count);
    case ashr: return a >> count;
    case rotl: return wrap(std::rotl(ua, count));
    case rotr: return wrap(std::rotr(ua, count));
    case eq: return a == b ? 1 : 0;
    case ne: return a != b ? 1 : 0;
    case slt: return a < b ? 1 : 0;
    case sle: return a <= b ? 1 : 0;
    case sgt: return a > b ? 1 : 0;
    case sge: return a >= b ? 1 : 0;
    case ult: return ua < ub ? 1 : 0;
    case ule: return ua <= ub ? 1 : 0;
    case ugt: return ua > ub ? 1 : 0;
    case uge: return ua >= ub ? 1 : 0;
    case select: return a != 0 ? b : c;
    default: return 0;
    }
}

} // namespace ctisel::inline v1::detail
