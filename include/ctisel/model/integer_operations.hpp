// What the integer operations give on immediates, in guards, transforms and encodings.
#pragma once

#include <bit>
#include <cstdint>
#include <ctisel/dsl/operation_table.hpp>
#include <ctisel/support/bit_set.hpp>
#include <type_traits>

namespace ctisel::inline v1::detail {

/// A constant of a type of this width as guards and operands see it: signed, except that a boolean
/// is 0 or 1.
constexpr std::int64_t canonical_constant(std::int64_t value, unsigned bits) {
    return bits == 1 ? value & 1 : sign_extend(value, bits);
}

/// How many operands an operation takes in an expression over immediates; 0 if it has no place
/// there.
constexpr unsigned immediate_arity(operation_id operation) {
    return row_of(operation).immediate_arity;
}

/// Stands where a `switch` has no case for an operation. It is not `constexpr`, so an operation
/// whose meaning was forgotten stops the build at the assertion in `semantics/behaviour.hpp`.
[[noreturn]] inline void operation_has_no_meaning() { __builtin_trap(); }

/// The one definition of the operators, for the checks, the selector and the encoder alike. They
/// work at 64 bits and are total: shift counts are taken modulo 64, and dividing by zero gives
/// zero.
constexpr std::int64_t apply_to_immediates(operation_id operation, std::int64_t a, std::int64_t b,
                                           std::int64_t c) {
    using enum operation_id;
    const auto ua = static_cast<std::uint64_t>(a);
    const auto ub = static_cast<std::uint64_t>(b);
    const auto count = static_cast<int>(ub % 64);
    switch (operation) {
    case neg: return signed_of(0 - ua);
    case bit_not: return ~a;
    case clz: return std::countl_zero(ua);
    case ctz: return std::countr_zero(ua);
    case popcount: return std::popcount(ua);
    case sext8: return sign_extend(a, 8);
    case sext16: return sign_extend(a, 16);
    case sext32: return sign_extend(a, 32);
    case add: return signed_of(ua + ub);
    case sub: return signed_of(ua - ub);
    case mul: return signed_of(ua * ub);
    case sdiv: return b == 0 ? 0 : (b == -1 ? signed_of(0 - ua) : a / b);
    case srem: return b == 0 || b == -1 ? 0 : a % b;
    case bit_and: return a & b;
    case bit_or: return a | b;
    case bit_xor: return a ^ b;
    case shl: return signed_of(ua << count);
    case lshr: return signed_of(ua >> count);
    case ashr: return a >> count;
    case rotl: return signed_of(std::rotl(ua, count));
    case rotr: return signed_of(std::rotr(ua, count));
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
    default: operation_has_no_meaning();
    }
}

/// The same for a known operation. The `switch` is too large to be inlined unless that is forced.
template <operation_id Operation>
[[gnu::flatten]] constexpr std::int64_t apply_operation(std::int64_t a, std::int64_t b = 0,
                                                        std::int64_t c = 0) {
    return apply_to_immediates(Operation, a, b, c);
}

template <operation_id Operation>
inline constexpr unsigned arity_of = immediate_arity(Operation);

using operator_set = bit_set<operation_id, 128>;
static_assert(standard_operation_count <= operator_set::capacity);

/// The standard operations whose rows pass a test. It takes far less of a program than the rows.
constexpr operator_set operations_where(const auto& test) {
    operator_set found;
    for (const operation_row& each : operation_table::rows)
        if (test(each)) found |= operator_set::of(each.id);
    return found;
}

/// Calls `visit` with an operator as a constant. There is code only for those that are `Used`.
template <operator_set Used>
[[gnu::always_inline]] constexpr void with_operator(operation_id wanted, const auto& visit) {
    if constexpr (!Used.empty()) {
        constexpr std::integral_constant<operation_id, Used.first()> first;
        if (wanted == first) return visit(first);
        with_operator<Used - operator_set::of(first())>(wanted, visit);
    }
}

} // namespace ctisel::inline v1::detail
