// The integer primitives at widths from 65 to 128 bits. Not every compiler has a type that wide, so
// a value is two 64-bit words.
#pragma once

#include <bit>
#include <cstdint>
#include <ctisel/model/primitives.hpp>

namespace ctisel::inline v1::detail::semantics {

inline constexpr unsigned max_formula_bits = 2 * max_bits;

/// An unsigned number that wraps at 128 bits.
struct double_word {
    std::uint64_t low = 0;
    std::uint64_t high = 0;

    friend constexpr bool operator==(double_word a, double_word b) {
        return a.low == b.low && a.high == b.high;
    }
    friend constexpr bool operator<(double_word a, double_word b) {
        return a.high != b.high ? a.high < b.high : a.low < b.low;
    }
    friend constexpr double_word operator~(double_word a) { return {~a.low, ~a.high}; }
    friend constexpr double_word operator&(double_word a, double_word b) {
        return {a.low & b.low, a.high & b.high};
    }
    friend constexpr double_word operator|(double_word a, double_word b) {
        return {a.low | b.low, a.high | b.high};
    }
    friend constexpr double_word operator^(double_word a, double_word b) {
        return {a.low ^ b.low, a.high ^ b.high};
    }
    friend constexpr double_word operator+(double_word a, double_word b) {
        return {a.low + b.low, a.high + b.high + (a.low + b.low < a.low ? 1 : 0)};
    }
    friend constexpr double_word operator-(double_word a, double_word b) {
        return {a.low - b.low, a.high - b.high - (a.low < b.low ? 1 : 0)};
    }
    friend constexpr double_word operator*(double_word a, double_word b) {
        return {a.low * b.low, high_product(a.low, b.low) + a.low * b.high + a.high * b.low};
    }
    /// Either shift gives zero if the count is 128 or more.
    friend constexpr double_word operator<<(double_word a, unsigned count) {
        if (count >= max_bits)
            return {0, count < max_formula_bits ? a.low << (count - max_bits) : 0};
        return count == 0
                   ? a
                   : double_word{a.low << count, a.high << count | a.low >> (max_bits - count)};
    }
    friend constexpr double_word operator>>(double_word a, unsigned count) {
        if (count >= max_bits)
            return {count < max_formula_bits ? a.high >> (count - max_bits) : 0, 0};
        return count == 0
                   ? a
                   : double_word{a.low >> count | a.high << (max_bits - count), a.high >> count};
    }

    static constexpr double_word ones_from(unsigned bit) { return ~double_word{} << bit; }

    constexpr double_word truncated(unsigned bits) const { return *this & ~ones_from(bits); }
    constexpr bool is_negative(unsigned bits) const {
        return ((*this >> (bits - 1)).low & 1U) != 0;
    }
    constexpr double_word sign_extended(unsigned bits) const {
        return is_negative(bits) ? *this | ones_from(bits) : *this;
    }
    constexpr double_word negated_if(bool negates) const {
        return negates ? double_word{} - *this : *this;
    }
    constexpr unsigned significant_bits() const {
        return max_formula_bits - static_cast<unsigned>(high != 0 ? std::countl_zero(high)
                                                                  : 64 + std::countl_zero(low));
    }
    constexpr unsigned count_ones() const {
        return static_cast<unsigned>(std::popcount(low) + std::popcount(high));
    }
};

/// Long division in base 2. Dividing by zero gives zero.
constexpr double_word wide_quotient(double_word a, double_word b) {
    if (a < b || b == double_word{}) return {};
    if (a.high == 0) return {a.low / b.low};
    const unsigned places = a.significant_bits() - b.significant_bits();
    b = b << places;
    double_word quotient;
    for (unsigned place = 0; place <= places; ++place) {
        const bool fits = !(a < b);
        if (fits) a = a - b;
        quotient = {quotient.low << 1U | (fits ? 1U : 0U),
                    quotient.high << 1U | quotient.low >> 63U};
        b = {b.low >> 1U | b.high << 63U, b.high >> 1U};
    }
    return quotient;
}

constexpr double_word wide_signed_quotient(double_word a, double_word b, unsigned bits) {
    return wide_quotient(a.sign_extended(bits).negated_if(a.is_negative(bits)),
                         b.sign_extended(bits).negated_if(b.is_negative(bits)))
        .negated_if(a.is_negative(bits) != b.is_negative(bits));
}

/// Long multiplication in base 2^64, as `high_product` does it in base 2^32.
constexpr double_word wide_upper_product(double_word a, double_word b, unsigned bits) {
    using word = double_word;
    a = a << (max_formula_bits - bits);
    const word first = word{a.high} * word{b.low} + word{high_product(a.low, b.low)};
    const word second = word{a.low} * word{b.high} + word{first.low};
    return word{a.high} * word{b.high} + word{first.high} + word{second.high};
}

/// `compute`, for an operation whose result or operands are wider than 64 bits.
constexpr double_word compute_wide(operation_id operation, unsigned bits, unsigned from,
                                   double_word a, double_word b, double_word c) {
    using enum operation_id;
    using word = double_word;
    const unsigned count = b.high == 0 && b.low < bits ? static_cast<unsigned>(b.low) : bits;
    switch (operation) {
    case eq: return {a == b ? 1U : 0U};
    case bit_and: return a & b;
    case bit_or: return a | b;
    case bit_xor: return a ^ b;
    case select: return a.low != 0 ? b : c;
    case zext:
    case trunc: return a;
    case sext: return a.sign_extended(from);
    case add: return a + b;
    case sub: return a - b;
    case slt: return {(a < b) != (a.is_negative(from) != b.is_negative(from)) ? 1U : 0U};
    case ult: return {a < b ? 1U : 0U};
    case shl: return a << count;
    case lshr: return a >> count;
    case ashr: return a.is_negative(bits) ? a >> count | word::ones_from(bits - count) : a >> count;
    case mul: return a * b;
    case umul_high: return wide_upper_product(a, b, bits);
    case smul_high:
        return wide_upper_product(a, b, bits) - (a.is_negative(bits) ? b : word{}) -
               (b.is_negative(bits) ? a : word{});
    case udiv: return wide_quotient(a, b);
    case urem: return a - wide_quotient(a, b) * b;
    case sdiv: return wide_signed_quotient(a, b, bits);
    case srem: return a - wide_signed_quotient(a, b, bits) * b;
    case clz: return {bits - a.significant_bits()};
    case ctz: return {(~a & (a - word{1})).truncated(bits).count_ones()};
    case popcount: return {a.count_ones()};
    case byte_swap:
        return word{swap_bytes(a.high, max_bits), swap_bytes(a.low, max_bits)} >>
               (max_formula_bits - bits);
    default: operation_has_no_meaning();
    }
}

} // namespace ctisel::inline v1::detail::semantics
