// Sets of numbers, described by an interval and by the bits that all members share. Each
// description tightens the other, which makes this the reduced product of the two domains. As with
// `value_range.hpp`, each result includes every value that can really occur, and may include more.
#pragma once

#include <bit>
#include <cstdint>
#include <ctisel/model/value_range.hpp>

namespace ctisel::inline v1::detail {

struct known_bits {
    std::uint64_t mask = 0;
    std::uint64_t value = 0; ///< It has no bit outside the mask.

    constexpr bool agrees_with(const known_bits& other) const {
        return ((value ^ other.value) & mask & other.mask) == 0;
    }
    constexpr known_bits with(const known_bits& other) const {
        return {mask | other.mask, value | other.value};
    }
    constexpr std::uint64_t zeros() const { return mask & ~value; }
};

constexpr known_bits bits_within(std::uint64_t mask, std::uint64_t value) {
    return {mask, value & mask};
}

/// After `intersect`, both bounds are members, and the bits above their first difference are known.
struct value_set {
    std::int64_t lowest;
    std::int64_t highest;
    known_bits bits{};

    static constexpr value_set of(std::int64_t value) {
        return {value, value, {~std::uint64_t{0}, raw(value)}};
    }
    static constexpr value_set with(const known_bits& known) {
        return {INT64_MIN, INT64_MAX, known};
    }

    constexpr bool is_single() const { return lowest == highest; }
    constexpr bool is_empty() const { return lowest > highest; }
    constexpr bool is_within(const value_set& other) const {
        return lowest >= other.lowest && highest <= other.highest &&
               (other.bits.mask & ~bits.mask) == 0 &&
               ((bits.value ^ other.bits.value) & other.bits.mask) == 0;
    }
    constexpr ranges::value_range range() const {
        return {lowest, highest, ~bits.mask & (bits.mask + 1)};
    }
};

inline constexpr value_set empty_set{1, 0};
inline constexpr value_set full_set{INT64_MIN, INT64_MAX};

/// Raises an unsigned number to the next one that has the known bits, if there is one.
constexpr bool raise_to_bits(std::uint64_t& number, std::uint64_t mask, std::uint64_t value) {
    const std::uint64_t wrong = (number ^ value) & mask;
    if (wrong == 0) return true;
    const std::uint64_t may_be_set =
        ~number & (value | ~mask) & ~(~std::uint64_t{0} >> 1U >> __builtin_clzll(wrong));
    const std::uint64_t bit = may_be_set & (0 - may_be_set);
    number = (number & ~(bit - 1)) | bit | (value & mask & (bit - 1));
    return bit != 0;
}

constexpr value_set intersect(const value_set& a, const value_set& b) {
    // Flipping the sign bit turns signed order into unsigned order, and inverting reverses that.
    constexpr std::uint64_t sign = raw(INT64_MIN);
    const std::uint64_t mask = a.bits.mask | b.bits.mask;
    const std::uint64_t value = a.bits.value | b.bits.value;
    std::uint64_t low = raw(a.lowest > b.lowest ? a.lowest : b.lowest) ^ sign;
    std::uint64_t inverted_high = raw(a.highest < b.highest ? a.highest : b.highest) ^ ~sign;
    if (!a.bits.agrees_with(b.bits) || !raise_to_bits(low, mask, value ^ sign) ||
        !raise_to_bits(inverted_high, mask, value ^ ~sign) || low > ~inverted_high)
        return empty_set;
    const std::uint64_t differing = low ^ ~inverted_high;
    const std::uint64_t known =
        mask | (differing == 0 ? ~differing : ~(~std::uint64_t{0} >> __builtin_clzll(differing)));
    return {signed_of(low ^ sign), signed_of(inverted_high ^ ~sign), {known, (low ^ sign) & known}};
}

/// A bit of a sum is known if those of the operands are, and if the least and the greatest operands
/// give it the same carry.
constexpr known_bits bits_of_sum(const known_bits& a, const known_bits& b, std::uint64_t carry) {
    const std::uint64_t least = a.value + b.value + carry;
    const std::uint64_t greatest = ~a.zeros() + ~b.zeros() + carry;
    return bits_within(a.mask & b.mask & ~(least ^ greatest), least);
}

/// The unbroken run of ones at the low end of a mask.
constexpr std::uint64_t low_run(std::uint64_t mask) { return mask & ~(mask + 1); }

/// For an operation that only moves the bits of its first operand, and fills the rest with zeros.
constexpr known_bits moved_bits(operation_id operation, const known_bits& a, std::int64_t count) {
    return {~raw(apply_to_immediates(operation, signed_of(~a.mask), count, 0)),
            raw(apply_to_immediates(operation, signed_of(a.value), count, 0))};
}

constexpr known_bits bits_of_result(operation_id operation, const value_set& a,
                                    const value_set& b) {
    using enum operation_id;
    const known_bits& x = a.bits;
    const known_bits& y = b.bits;
    switch (operation) {
    case bit_not: return {x.mask, x.zeros()};
    case bit_and: return {(x.mask & y.mask) | x.zeros() | y.zeros(), x.value & y.value};
    case bit_or: return {(x.mask & y.mask) | x.value | y.value, x.value | y.value};
    case bit_xor: return bits_within(x.mask & y.mask, x.value ^ y.value);
    case add: return bits_of_sum(x, y, 0);
    case sub: return bits_of_sum(x, {y.mask, y.zeros()}, 1);
    case mul:
        return bits_within(low_run(x.mask & y.mask) | low_run(x.zeros()) | low_run(y.zeros()),
                           x.value * y.value);
    case srem: // Taking away multiples of the divisor changes no bit below its lowest one.
        return b.is_single() && b.lowest != 0 ? bits_within(x.mask & low_run(y.zeros()), x.value)
                                              : known_bits{};
    case sext8:
    case sext16:
    case sext32:
    case shl:
    case lshr:
    case ashr:
    case rotl:
    case rotr: return b.is_single() ? moved_bits(operation, x, b.lowest) : known_bits{};
    default: return {};
    }
}

/// The counterpart of `apply_to_immediates`. An absent operand is the set of zero.
constexpr value_set apply_to_sets(operation_id operation, const value_set& a, const value_set& b,
                                  const value_set& c) {
    using enum operation_id;
    if (a.lowest == a.highest && b.lowest == b.highest && c.lowest == c.highest)
        return value_set::of(apply_to_immediates(operation, a.lowest, b.lowest, c.lowest));
    switch (operation) {
    case eq: return {0, intersect(a, b).is_empty() ? 0 : 1};
    case slt: return {a.highest < b.lowest ? 1 : 0, a.lowest < b.highest ? 1 : 0};
    case bit_and:
        if (a.lowest >= 0 || b.lowest >= 0)
            return {
                0, a.lowest < 0 || (b.lowest >= 0 && b.highest < a.highest) ? b.highest : a.highest,
                bits_of_result(operation, a, b)};
        [[fallthrough]];
    case bit_or:
    case bit_xor: return value_set::with(bits_of_result(operation, a, b));
    case popcount:
        return {std::popcount(a.bits.value) + (a.lowest > signed_of(a.bits.value) ? 1 : 0),
                std::popcount(~a.bits.zeros())};
    case ctz: return {std::countr_one(a.bits.zeros()), std::countr_zero(a.bits.value)};
    case clz: return {std::countl_one(a.bits.zeros()), std::countl_zero(a.bits.value)};
    default: break;
    }
    const ranges::value_range range =
        ranges::apply_to_ranges(operation, a.range(), b.range(), c.range());
    return {range.lowest, range.highest, bits_of_result(operation, a, b)};
}

/// What an operand can be, given the result and the other operand. It is the first operand of an
/// operation that is not commutative, unless `is_second`.
constexpr value_set operand_from_result(operation_id operation, const value_set& result,
                                        const value_set& own, const value_set& other,
                                        bool is_second) {
    using enum operation_id;
    constexpr value_set none = value_set::of(0);
    const known_bits& bits = result.bits;
    switch (operation) {
    case eq:
        if (result.lowest == 1) return other;
        if (result.highest != 0 || !other.is_single()) return full_set;
        if (own.is_single()) return own.lowest == other.lowest ? empty_set : own;
        return {own.lowest + (own.lowest == other.lowest ? 1 : 0),
                own.highest - (own.highest == other.lowest ? 1 : 0)};
    case slt:
        if (result.highest == 0)
            return is_second ? value_set{INT64_MIN, other.highest}
                             : value_set{other.lowest, INT64_MAX};
        if (result.lowest == 0) return full_set;
        if (is_second)
            return other.lowest == INT64_MAX ? empty_set : value_set{other.lowest + 1, INT64_MAX};
        return other.highest == INT64_MIN ? empty_set : value_set{INT64_MIN, other.highest - 1};
    case bit_and: return value_set::with({bits.value | (bits.mask & other.bits.value), bits.value});
    case bit_or:
        return value_set::with(
            bits_within(bits.zeros() | (bits.mask & other.bits.zeros()), bits.value));
    case bit_xor: return apply_to_sets(bit_xor, result, other, none);
    case add: return apply_to_sets(sub, result, other, none);
    case sub:
        return is_second ? apply_to_sets(sub, other, result, none)
                         : apply_to_sets(add, result, other, none);
    default: break;
    }
    if (is_second || !other.is_single()) return full_set;
    const std::uint64_t count = raw(other.lowest) % 64;
    switch (operation) {
    case bit_not: return apply_to_sets(bit_not, result, none, none);
    case shl: return value_set::with({bits.mask >> count, bits.value >> count});
    case lshr:
    case ashr: return value_set::with({bits.mask << count, bits.value << count});
    case rotl: return value_set::with(moved_bits(rotr, bits, other.lowest));
    case rotr: return value_set::with(moved_bits(rotl, bits, other.lowest));
    case sext8: return value_set::with(bits_within(bits.mask & low_mask(8), bits.value));
    case sext16: return value_set::with(bits_within(bits.mask & low_mask(16), bits.value));
    case sext32: return value_set::with(bits_within(bits.mask & low_mask(32), bits.value));
    case srem: return value_set::with(bits_of_result(srem, result, other));
    case ctz:
    case clz: {
        const std::uint64_t zeros = low_mask(raw(result.lowest));
        const std::uint64_t one = result.is_single() ? zeros + 1 : 0;
        if (operation == ctz) return value_set::with({zeros | one, one});
        const std::uint64_t leading = ~low_mask(raw(64 - result.lowest));
        const std::uint64_t top = result.is_single() ? std::bit_floor(~leading) : 0;
        return value_set::with({leading | top, top});
    }
    case popcount:
        if (result.highest == std::popcount(own.bits.value))
            return value_set::of(signed_of(own.bits.value));
        if (result.lowest == std::popcount(~own.bits.zeros()))
            return value_set::of(signed_of(~own.bits.zeros()));
        return full_set;
    default: return full_set;
    }
}

} // namespace ctisel::inline v1::detail
