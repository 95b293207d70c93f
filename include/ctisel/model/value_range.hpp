// Interval arithmetic with strides. It is an abstract interpretation of the operators on
// immediates: each result includes every value that can really occur, and may include more.
#pragma once

#include <bit>
#include <cstdint>
#include <ctisel/model/guards.hpp>
#include <ctisel/model/integer_operations.hpp>
#include <ctisel/support/bits.hpp>

namespace ctisel::inline v1::detail::ranges {

/// `lowest`, `lowest + stride`, and so on up to `highest`, which is one of them.
struct value_range {
    std::int64_t lowest;
    std::int64_t highest;
    std::uint64_t stride; ///< Zero for a single value.

    constexpr bool is_single() const { return lowest == highest; }
    constexpr bool is_empty() const { return lowest > highest; }
};

inline constexpr value_range every_value{INT64_MIN, INT64_MAX, 1};
inline constexpr value_range no_value{1, 0, 1};
inline constexpr value_range either_truth{0, 1, 1};

constexpr value_range exactly(std::int64_t value) { return {value, value, 0}; }
constexpr value_range between(std::int64_t lowest, std::int64_t highest, std::uint64_t stride = 1) {
    return {lowest, highest, lowest == highest ? 0 : stride};
}
constexpr value_range signed_range(unsigned bits) {
    if (bits == 0 || bits >= 64) return every_value;
    const std::int64_t half = std::int64_t{1} << (bits - 1);
    return bits == 1 ? either_truth : value_range{-half, half - 1, 1};
}

/// The members of a range that lie between two bounds.
constexpr value_range clamp(value_range of, std::int64_t lowest, std::int64_t highest) {
    if (of.is_empty() || lowest > highest || lowest > of.highest || highest < of.lowest)
        return no_value;
    if (lowest > of.lowest)
        of.lowest = signed_of(raw(lowest) + (raw(of.highest) - raw(lowest)) % of.stride);
    if (highest < of.lowest) return no_value;
    if (highest < of.highest)
        of.highest = signed_of(raw(highest) - (raw(highest) - raw(of.lowest)) % of.stride);
    return between(of.lowest, of.highest, of.stride);
}

constexpr value_range multiples_of(std::int64_t factor) {
    return {INT64_MIN / factor * factor, INT64_MAX / factor * factor, raw(factor)};
}

/// What the range and alignment of some guards admit, in a type of this width (or of any, if zero).
constexpr value_range range_of(const guard_set& guards, unsigned bits) {
    const value_range of_type = signed_range(bits);
    return clamp(clamp(multiples_of(guards.multiple), guards.lowest, guards.highest),
                 of_type.lowest, of_type.highest);
}

/// Whether every member has the range and alignment that the guards ask for.
constexpr bool is_within(const value_range& value, const guard_set& wanted) {
    return value.lowest >= wanted.lowest && value.highest <= wanted.highest &&
           value.lowest % wanted.multiple == 0 && value.stride % raw(wanted.multiple) == 0;
}

constexpr std::uint64_t common_divisor(std::uint64_t a, std::uint64_t b) {
    return b == 0 ? a : common_divisor(b, a % b);
}

constexpr value_range unite(const value_range& a, const value_range& b) {
    if (b.lowest < a.lowest) return unite(b, a);
    return {a.lowest, a.highest > b.highest ? a.highest : b.highest,
            common_divisor(common_divisor(a.stride, b.stride), raw(b.lowest) - raw(a.lowest))};
}

/// The bits that are set in every member, and those that are set in any.
struct bit_bounds {
    std::uint64_t always;
    std::uint64_t ever;
};

constexpr bit_bounds bits_of(const value_range& of) {
    const std::uint64_t varying =
        low_mask(static_cast<std::uint64_t>(std::bit_width(raw(of.lowest ^ of.highest)))) &
        ~((of.stride & (0 - of.stride)) - 1);
    return {raw(of.lowest) & ~varying, raw(of.lowest) | varying};
}

constexpr value_range with_bits(std::uint64_t always, std::uint64_t ever) {
    const std::uint64_t varying = always ^ ever;
    const std::uint64_t sign = varying & raw(INT64_MIN);
    return {signed_of(always | sign), signed_of(ever & ~sign), varying & (0 - varying)};
}

constexpr value_range sum(const value_range& a, const value_range& b) {
    value_range result{0, 0, common_divisor(a.stride, b.stride)};
    const bool wraps_low = __builtin_add_overflow(a.lowest, b.lowest, &result.lowest);
    const bool wraps_high = __builtin_add_overflow(a.highest, b.highest, &result.highest);
    return wraps_low || wraps_high ? every_value : result;
}

constexpr value_range negation(const value_range& a) {
    return a.lowest == INT64_MIN ? every_value : value_range{-a.highest, -a.lowest, a.stride};
}

constexpr value_range product(const value_range& a, const value_range& b) {
    value_range result{INT64_MAX, INT64_MIN, 1};
    for (unsigned corner = 0; corner < 4; ++corner) {
        std::int64_t value = 0;
        if (__builtin_mul_overflow(corner < 2 ? a.lowest : a.highest,
                                   corner % 2 == 0 ? b.lowest : b.highest, &value))
            return every_value;
        if (value < result.lowest) result.lowest = value;
        if (value > result.highest) result.highest = value;
    }
    if (a.is_single()) result.stride = b.stride * magnitude(a.lowest);
    if (b.is_single()) result.stride = a.stride * magnitude(b.lowest);
    return between(result.lowest, result.highest, result.stride);
}

constexpr value_range shifted(operation_id operation, const value_range& a, unsigned count) {
    if (count == 0) return a;
    const bit_bounds bits = bits_of(a);
    if (operation == operation_id::shl) {
        const bool keeps_all = a.lowest >= INT64_MIN >> count && a.highest <= INT64_MAX >> count;
        return keeps_all ? value_range{signed_of(raw(a.lowest) << count),
                                       signed_of(raw(a.highest) << count), a.stride << count}
                         : with_bits(bits.always << count, bits.ever << count);
    }
    if (operation == operation_id::lshr && a.lowest < 0 && a.highest >= 0)
        return with_bits(bits.always >> count, bits.ever >> count);
    return between(apply_to_immediates(operation, a.lowest, count, 0),
                   apply_to_immediates(operation, a.highest, count, 0),
                   (a.stride & low_mask(count)) == 0 ? a.stride >> count : 1);
}

/// The divisor is positive.
constexpr value_range divided(operation_id operation, const value_range& a, std::int64_t divisor) {
    const bool keeps_rest = a.stride % raw(divisor) == 0 &&
                            (a.lowest % divisor == 0 || a.lowest >= 0 || a.highest <= 0);
    if (operation == operation_id::sdiv)
        return between(a.lowest / divisor, a.highest / divisor,
                       keeps_rest ? a.stride / raw(divisor) : 1);
    if (keeps_rest) return exactly(a.lowest % divisor);
    return between(a.lowest < 0 ? 1 - divisor : 0, a.highest > 0 ? divisor - 1 : 0);
}

constexpr value_range truth(bool is_possible, bool is_certain) {
    return between(is_certain ? 1 : 0, is_possible ? 1 : 0);
}
constexpr value_range inverse(const value_range& truths) {
    return between(1 - truths.highest, 1 - truths.lowest);
}
constexpr value_range is_less(const value_range& a, const value_range& b) {
    return truth(a.lowest < b.highest, a.highest < b.lowest);
}
constexpr value_range is_equal(const value_range& a, const value_range& b) {
    const bit_bounds x = bits_of(a);
    const bit_bounds y = bits_of(b);
    return truth(a.lowest <= b.highest && b.lowest <= a.highest &&
                     ((x.always & ~y.ever) | (y.always & ~x.ever)) == 0,
                 a.is_single() && b.is_single() && a.lowest == b.lowest);
}
constexpr value_range is_nonzero(const value_range& a) {
    return truth(a.lowest != 0 || a.highest != 0, clamp(a, 0, 0).is_empty());
}

/// Flips the sign bit, so that signed order becomes unsigned order.
constexpr value_range as_unsigned(const value_range& a) {
    return a.lowest < 0 && a.highest >= 0
               ? every_value
               : value_range{a.lowest ^ INT64_MIN, a.highest ^ INT64_MIN, a.stride};
}

constexpr value_range extended_from(unsigned bits, const value_range& a) {
    const value_range all = signed_range(bits);
    return a.lowest >= all.lowest && a.highest <= all.highest ? a : all;
}

constexpr value_range apply_to_bits(operation_id operation, const value_range& a,
                                    const value_range& b) {
    using enum operation_id;
    const bit_bounds x = bits_of(a);
    const bit_bounds y = bits_of(b);
    const bool has_zero = !clamp(a, 0, 0).is_empty();
    switch (operation) {
    case bit_and: return with_bits(x.always & y.always, x.ever & y.ever);
    case bit_or: return with_bits(x.always | y.always, x.ever | y.ever);
    case bit_xor:
        return with_bits((x.always & ~y.ever) | (y.always & ~x.ever),
                         (x.ever | y.ever) & ~(x.always & y.always));
    case clz: return between(std::countl_zero(x.ever), std::countl_zero(x.always));
    case ctz:
        return between(std::countr_zero(x.ever), x.always != 0 || has_zero
                                                     ? std::countr_zero(x.always)
                                                     : 63 - std::countl_zero(x.ever));
    case popcount:
        return between(std::popcount(x.always) +
                           (clamp(a, signed_of(x.always), signed_of(x.always)).is_empty() ? 1 : 0),
                       std::popcount(x.ever));
    default: return every_value;
    }
}

/// The counterpart of `apply_to_immediates`, and exact on single values.
constexpr value_range apply_to_ranges(operation_id operation, const value_range& a,
                                      const value_range& b, const value_range& c) {
    using enum operation_id;
    if ((a.stride | b.stride | c.stride) == 0)
        return exactly(apply_to_immediates(operation, a.lowest, b.lowest, c.lowest));
    switch (operation) {
    case neg: return negation(a);
    case bit_not: return {~a.highest, ~a.lowest, a.stride};
    case add: return sum(a, b);
    case sub: return sum(a, negation(b));
    case mul: return product(a, b);
    case sdiv:
    case srem: return b.is_single() && b.lowest > 0 ? divided(operation, a, b.lowest) : every_value;
    case shl:
    case lshr:
    case ashr:
        return b.is_single() ? shifted(operation, a, static_cast<unsigned>(raw(b.lowest) % 64))
                             : every_value;
    case sext8: return extended_from(8, a);
    case sext16: return extended_from(16, a);
    case sext32: return extended_from(32, a);
    case eq: return is_equal(a, b);
    case ne: return inverse(is_equal(a, b));
    case slt: return is_less(a, b);
    case sgt: return is_less(b, a);
    case sle: return inverse(is_less(b, a));
    case sge: return inverse(is_less(a, b));
    case ult: return is_less(as_unsigned(a), as_unsigned(b));
    case ugt: return is_less(as_unsigned(b), as_unsigned(a));
    case ule: return inverse(is_less(as_unsigned(b), as_unsigned(a)));
    case uge: return inverse(is_less(as_unsigned(a), as_unsigned(b)));
    case select: {
        const value_range chosen = is_nonzero(a);
        return !chosen.is_single() ? unite(b, c) : chosen.lowest == 1 ? b : c;
    }
    default: return apply_to_bits(operation, a, b);
    }
}

/// Lets `fold` evaluate an expression on ranges.
struct range_domain {
    using value = value_range;
    static constexpr auto& literal = exactly;
    static constexpr auto& apply = apply_to_ranges;
};

} // namespace ctisel::inline v1::detail::ranges
