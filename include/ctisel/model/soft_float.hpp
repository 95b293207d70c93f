// IEEE 754 arithmetic on bit patterns, since constant evaluation refuses NaNs and overflow.
#pragma once

#include <bit>
#include <cstdint>
#include <ctisel/support/bits.hpp>

namespace ctisel::inline v1::detail::semantics {

enum class rounding : std::uint8_t { down, up, to_zero, nearest_even };

/// Binary32 or binary64. Results round to nearest even, and every NaN result is `nan`.
class float_format {
public:
    using bits = std::uint64_t;

    unsigned fraction_bits;
    int bias;
    bits sign;
    bits infinity;
    bits nan;

    constexpr float_format(unsigned width, unsigned fraction)
        : fraction_bits(fraction), bias((1 << (width - fraction - 2)) - 1), sign(top_bit(width)),
          infinity(sign - 1 - low_mask(fraction)), nan(infinity | top_bit(fraction)) {}

    constexpr bool is_nan(bits a) const { return (a & ~sign) > infinity; }
    constexpr bool unordered(bits a, bits b) const {
        return (a & ~sign) > infinity || (b & ~sign) > infinity;
    }
    constexpr bool equal(bits a, bits b) const {
        return !unordered(a, b) && (a == b || ((a | b) & ~sign) == 0);
    }
    constexpr bool less(bits a, bits b) const { return !unordered(a, b) && rank(a) < rank(b); }

    constexpr bits power_of_two(int exponent) const {
        return static_cast<bits>(exponent + bias) << fraction_bits;
    }

    constexpr bits add(bits a, bits b) const {
        if (unordered(a, b)) return nan;
        if ((a & ~sign) < (b & ~sign)) return add(b, a);
        if (is_infinite(a)) return (a ^ b) == sign ? nan : a;
        if (is_zero(b)) return is_zero(a) ? a & b : a;
        if ((a ^ b) == sign) return 0;
        const number larger = unpack(a, 61);
        const number smaller = unpack(b, 61);
        const auto gap = static_cast<unsigned>(larger.exponent - smaller.exponent);
        const bits aligned =
            gap >= max_bits ? 1 : smaller.digits >> gap | sticky(smaller.digits & low_mask(gap));
        return pack(a & sign, larger.exponent,
                    ((a ^ b) & sign) == 0 ? larger.digits + aligned : larger.digits - aligned);
    }

    constexpr bits multiply(bits a, bits b) const {
        const bits negative = (a ^ b) & sign;
        if (unordered(a, b)) return nan;
        if (is_infinite(a) || is_infinite(b))
            return is_zero(a) || is_zero(b) ? nan : negative | infinity;
        if (is_zero(a) || is_zero(b)) return negative;
        const number x = unpack(a, 63);
        const number y = unpack(b, 63);
        return pack(negative, x.exponent + y.exponent + 64,
                    high_product(x.digits, y.digits) | sticky(x.digits * y.digits));
    }

    constexpr bits divide(bits a, bits b) const {
        const bits negative = (a ^ b) & sign;
        if (unordered(a, b) || (is_infinite(a) && is_infinite(b)) || (is_zero(a) && is_zero(b)))
            return nan;
        if (is_infinite(a) || is_zero(b)) return negative | infinity;
        if (is_zero(a) || is_infinite(b)) return negative;
        const number x = unpack(a, 52);
        const number y = unpack(b, 52);
        bits quotient = x.digits / y.digits;
        bits rest = x.digits % y.digits;
        for (int round = 0; round < 5; ++round) { // Eleven more bits each.
            quotient = quotient << 11U | (rest << 11U) / y.digits;
            rest = (rest << 11U) % y.digits;
        }
        return pack(negative, x.exponent - y.exponent - 56, quotient << 1U | sticky(rest));
    }

    constexpr bits square_root(bits a) const {
        if (is_zero(a) || a == infinity) return a;
        if (a > infinity) return nan;
        number x = unpack(a, 62);
        if (x.exponent % 2 != 0) x = {x.digits << 1U, x.exponent - 1};
        bits root = 0;
        bits rest = 0;
        for (int digit = 0; digit < 56; ++digit, x.digits <<= 2U) {
            rest = rest << 2U | x.digits >> 62U;
            const bits trial = root << 2U | 1U;
            root = root << 1U | (rest >= trial ? 1U : 0U);
            if (rest >= trial) rest -= trial;
        }
        return pack(0, x.exponent / 2 - 24, root | sticky(rest));
    }

    constexpr bits round_to_whole(bits a, rounding mode) const {
        const bits negative = a & sign;
        const bits size = a & ~sign;
        if (size > infinity) return nan;
        if (size >= power_of_two(static_cast<int>(fraction_bits))) return a;
        const bits whole = truncate(size);
        const bits below = from_integer(whole, false);
        if (below == size) return a;
        bool is_away = mode == (negative != 0 ? rounding::down : rounding::up);
        if (mode == rounding::nearest_even) {
            const bits middle = pack(0, -1, 2 * whole + 1);
            is_away = size > middle || (size == middle && whole % 2 != 0);
        }
        return negative | (is_away ? from_integer(whole + 1, false) : below);
    }

    constexpr bits from_integer(std::uint64_t value, bool is_signed) const {
        const bool is_negative = is_signed && static_cast<std::int64_t>(value) < 0;
        return pack(is_negative ? sign : 0, 0, is_negative ? 0 - value : value);
    }

    /// Towards zero, in two's complement. Zero if the magnitude needs more than 64 bits.
    constexpr std::uint64_t truncate(bits a) const {
        const bits size = a & ~sign;
        if (size < power_of_two(0) || size >= power_of_two(64)) return 0;
        const number x = unpack(a, 63);
        const std::uint64_t whole = x.digits >> static_cast<unsigned>(-x.exponent);
        return size == a ? whole : 0 - whole;
    }

    constexpr bits convert(const float_format& from, bits a) const {
        const bits negative = (a & from.sign) != 0 ? sign : 0;
        if (from.is_nan(a)) return nan;
        if (from.is_infinite(a)) return negative | infinity;
        if (from.is_zero(a)) return negative;
        const number x = from.unpack(a, 63);
        return pack(negative, x.exponent, x.digits);
    }

private:
    /// `digits` times two to the `exponent`.
    struct number {
        bits digits;
        int exponent;
    };

    /// One low bit stands for all that were lost, which is all that rounding needs of them.
    static constexpr bits sticky(bits lost) { return lost != 0 ? 1 : 0; }

    constexpr bool is_zero(bits a) const { return (a & ~sign) == 0; }
    constexpr bool is_infinite(bits a) const { return (a & ~sign) == infinity; }
    constexpr std::int64_t rank(bits a) const {
        const auto size = static_cast<std::int64_t>(a & ~sign);
        return (a & sign) != 0 ? -size : size;
    }

    /// The magnitude of a finite number other than zero, with its leading one at bit `top`.
    constexpr number unpack(bits a, int top) const {
        const auto field = static_cast<int>((a & ~sign) >> fraction_bits);
        const bits hidden = bits{1} << fraction_bits;
        const bits digits = (a & (hidden - 1)) | (field != 0 ? hidden : 0);
        const int shift = std::countl_zero(digits) - (63 - top);
        return {digits << shift,
                (field != 0 ? field : 1) - bias - static_cast<int>(fraction_bits) - shift};
    }

    constexpr bits pack(bits negative, int exponent, bits digits) const {
        if (digits == 0) return negative;
        const int shift = std::countl_zero(digits);
        digits <<= shift;
        const int field = exponent - shift + 63 + bias;
        if (field > 2 * bias) return negative | infinity;
        const int dropped = 63 - static_cast<int>(fraction_bits) + (field < 1 ? 1 - field : 0);
        if (dropped > 64) return negative;
        bits kept = dropped == 64 ? 0 : digits >> dropped;
        const bits rest = digits << (64 - dropped);
        if (rest > top_bit(64) || (rest == top_bit(64) && kept % 2 != 0)) ++kept;
        // The leading one, and any carry from rounding, add to the exponent's field.
        return negative | ((static_cast<bits>(field < 1 ? 0 : field - 1) << fraction_bits) + kept);
    }
};

inline constexpr float_format binary32(32, 23);
inline constexpr float_format binary64(64, 52);

constexpr const float_format& format_of(unsigned bits) { return bits == 32 ? binary32 : binary64; }

} // namespace ctisel::inline v1::detail::semantics
