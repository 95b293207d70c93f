// The standard operations in plain C++, on values given as their zero-extended bits.
#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <ctisel/dsl/operation_id.hpp>
#include <ctisel/dsl/value_types.hpp>
#include <limits>
#include <optional>
#include <stdexcept>
#include <type_traits>

namespace x86_test {

using ctisel::operation_id;
using ctisel::type_id;

/// Empty outside the operation's domain.
using outcome = std::optional<std::uint64_t>;

inline bool is_float(type_id type) { return type == type_id::f32 || type == type_id::f64; }

inline std::uint64_t mask_of(type_id type) {
    if (type == type_id::i1) return 1;
    return type == type_id::i32 || type == type_id::f32 ? UINT32_MAX : UINT64_MAX;
}

inline std::uint64_t bits_of(float value) { return std::bit_cast<std::uint32_t>(value); }
inline std::uint64_t bits_of(double value) { return std::bit_cast<std::uint64_t>(value); }

template <class Number>
std::uint64_t as_float(Number value, type_id result) {
    return result == type_id::f32 ? bits_of(static_cast<float>(value))
                                  : bits_of(static_cast<double>(value));
}

template <class Unsigned>
outcome on_integers(operation_id operation, Unsigned a, Unsigned b, type_id result) {
    using enum operation_id;
    using signed_type = std::make_signed_t<Unsigned>;
    __extension__ using wide = __int128;
    __extension__ using unsigned_wide = unsigned __int128;
    constexpr unsigned width = std::numeric_limits<Unsigned>::digits;
    const auto sa = static_cast<signed_type>(a);
    const auto sb = static_cast<signed_type>(b);
    const auto count = static_cast<int>(b % width);
    const bool divides = b != 0 && (sa != std::numeric_limits<signed_type>::min() || sb != -1);
    const auto only = [](bool is_defined, auto value) {
        return is_defined ? outcome(value) : std::nullopt;
    };
    switch (operation) {
    case add: return a + b;
    case sub: return a - b;
    case mul: return a * b;
    case neg: return 0 - a;
    case smul_high: return static_cast<Unsigned>(wide{sa} * sb >> width);
    case umul_high: return static_cast<Unsigned>(unsigned_wide{a} * b >> width);
    case sdiv:
    case trapping_sdiv: return only(divides, divides ? sa / sb : 0);
    case srem:
    case trapping_srem: return only(divides, divides ? sa % sb : 0);
    case udiv:
    case trapping_udiv: return only(b != 0, b != 0 ? a / b : 0);
    case urem:
    case trapping_urem: return only(b != 0, b != 0 ? a % b : 0);
    case bit_and: return a & b;
    case bit_or: return a | b;
    case bit_xor: return a ^ b;
    case bit_not: return ~a;
    case shl: return only(b < width, a << count);
    case lshr: return only(b < width, a >> count);
    case ashr: return only(b < width, sa >> count);
    case masked_shl: return a << count;
    case masked_lshr: return a >> count;
    case masked_ashr: return sa >> count;
    case rotl: return std::rotl(a, count);
    case rotr: return std::rotr(a, count);
    case clz: return std::countl_zero(a);
    case ctz: return std::countr_zero(a);
    case popcount: return std::popcount(a);
    case byte_swap: return __builtin_bswap64(a) >> (64 - width);
    case sext: return sa;
    case zext:
    case trunc:
    case bitcast: return a;
    case sext8: return static_cast<std::int8_t>(a);
    case sext16: return static_cast<std::int16_t>(a);
    case sext32: return static_cast<std::int32_t>(a);
    case eq: return a == b;
    case ne: return a != b;
    case slt: return sa < sb;
    case sle: return sa <= sb;
    case sgt: return sa > sb;
    case sge: return sa >= sb;
    case ult: return a < b;
    case ule: return a <= b;
    case ugt: return a > b;
    case uge: return a >= b;
    case sint_to_float: return as_float(sa, result);
    case uint_to_float: return as_float(a, result);
    default: throw std::logic_error("not an integer operation");
    }
}

template <class Float>
outcome on_floats(operation_id operation, Float a, Float b, type_id result) {
    using enum operation_id;
    const Float half_range = std::ldexp(Float{1}, result == type_id::i32 ? 31 : 63);
    const Float whole = std::trunc(a);
    const bool is_unordered = std::isunordered(a, b);
    const bool is_below = a < b || (a == b && std::signbit(a));
    switch (operation) {
    case fadd: return bits_of(a + b);
    case fsub: return bits_of(a - b);
    case fmul: return bits_of(a * b);
    case fdiv: return bits_of(a / b);
    case fsqrt: return bits_of(std::sqrt(a));
    case fneg: return bits_of(-a);
    case fabs: return bits_of(std::fabs(a));
    case fcopysign: return bits_of(std::copysign(a, b));
    case fmin: return bits_of(is_unordered ? a + b : is_below ? a : b);
    case fmax: return bits_of(is_unordered ? a + b : is_below ? b : a);
    case ffloor: return bits_of(std::floor(a));
    case fceil: return bits_of(std::ceil(a));
    case ftrunc: return bits_of(whole);
    case fnearest: return bits_of(std::nearbyint(a));
    case feq: return a == b;
    case fne: return a != b;
    case flt: return a < b;
    case fle: return a <= b;
    case fgt: return a > b;
    case fge: return a >= b;
    case funordered: return is_unordered;
    case fpromote:
    case fdemote: return as_float(a, result);
    case bitcast: return bits_of(a);
    case float_to_sint:
        return whole >= -half_range && whole < half_range ? outcome(static_cast<std::int64_t>(a))
                                                          : std::nullopt;
    case float_to_uint:
        return whole >= 0 && whole < 2 * half_range ? outcome(static_cast<std::uint64_t>(a))
                                                    : std::nullopt;
    default: throw std::logic_error("not a float operation");
    }
}

inline outcome evaluate(operation_id operation, type_id type, type_id result, std::uint64_t a,
                        std::uint64_t b) {
    const auto a32 = static_cast<std::uint32_t>(a);
    const auto b32 = static_cast<std::uint32_t>(b);
    outcome bits;
    switch (type) {
    case type_id::i1:
        bits = operation == operation_id::sext ? 0 - a : on_integers(operation, a, b, result);
        break;
    case type_id::i32: bits = on_integers(operation, a32, b32, result); break;
    case type_id::i64: bits = on_integers(operation, a, b, result); break;
    case type_id::f32:
        bits = on_floats(operation, std::bit_cast<float>(a32), std::bit_cast<float>(b32), result);
        break;
    default:
        bits = on_floats(operation, std::bit_cast<double>(a), std::bit_cast<double>(b), result);
    }
    return bits ? outcome(*bits & mask_of(result)) : std::nullopt;
}

} // namespace x86_test
