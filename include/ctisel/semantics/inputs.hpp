// Chooses the inputs on which a rule is tested: boundary values, the rule's own constants, and
// random values.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <ctisel/model/guards.hpp>
#include <ctisel/semantics/formula.hpp>
#include <initializer_list>
#include <limits>

namespace ctisel::inline v1::detail::semantics {

/// Inputs are chosen in a cycle of styles, so that even a few of them reach each kind of corner.
enum class input_style : std::uint8_t {
    random,
    equal,
    edge,
    small_number,
    neighbour,
    own,
    mixed,
    corner
};

// clang-format off
inline constexpr input_style style_cycle[] = {
    input_style::random, input_style::equal,     input_style::small_number, input_style::own,
    input_style::edge,   input_style::neighbour, input_style::mixed, input_style::equal,
    input_style::own,    input_style::edge,      input_style::small_number};

/// Pairs of operands that are too important to leave to chance. They take every other early round.
inline constexpr std::size_t corner_count = 8;
inline constexpr std::int64_t integer_corners[corner_count][2] = {
    {0, 0}, {INT64_MIN, -1}, {-1, 1}, {1, 0}, {INT64_MIN, 1}, {INT64_MAX, -1}, {0, 1}, {-1, -1}};

template <class Float, class Limits = std::numeric_limits<Float>>
inline constexpr Float float_corners[corner_count][2] = {
    {-0.0F, 0.0F}, {0.0F, -0.0F}, {Limits::quiet_NaN(), 1}, {1, Limits::quiet_NaN()},
    {2.5F, 2.5F}, {-2.5F, 1}, {Limits::infinity(), Limits::infinity()}, {-0.25F, -0.0F}};
// clang-format on

class input_chooser {
public:
    constexpr input_chooser(const formula& terms, const bool* is_used, std::uint64_t seed)
        : terms_(terms), state_(seed) {
        constants_.push(0);
        for (std::size_t i = 2; i < terms.size; ++i)
            if (is_used[i] && terms.nodes[i].operation == operation_id::constant)
                constant_bits_[constants_.push(terms.nodes[i].value)] = terms.nodes[i].bits;
        for (const variable& each : terms.variables)
            if (is_used[each.node])
                (each.origin == origin::immediate ? immediates_ : others_).push(&each);
        for (std::size_t i = 0; i < immediates_.size; ++i) gather_boundaries(i);
    }

    /// Sets the value of each variable that is used.
    constexpr void choose(std::uint64_t round, node_values& values) {
        const bool is_early = round < 2 * corner_count;
        const input_style style =
            is_early && round % 2 != 0
                ? input_style::corner
                : style_cycle[(is_early ? round / 2 : round - corner_count) % 11];
        has_latest_ = false;
        for (std::size_t i = 0; i < immediates_.size; ++i)
            set(*immediates_.items[i], immediate(i, round), values);
        std::size_t position = 0;
        for (std::size_t i = 0; i < others_.size; ++i) {
            const variable* each = others_.items[i];
            if (each->origin == origin::above_operand || each->origin == origin::unspecified) {
                values[each->node] = next() >> (max_bits - terms_.nodes[each->node].bits);
            } else if (style == input_style::corner) {
                set(*each, corner_value(*each, round / 2, position++ % 2), values);
            } else {
                const bool mixes = style == input_style::mixed;
                set(*each, in_style(mixes ? static_cast<input_style>(next() % 6) : style, *each),
                    values);
            }
        }
    }

private:
    constexpr std::uint64_t corner_value(const variable& which, std::uint64_t pair,
                                         std::size_t side) const {
        const unsigned bits = terms_.nodes[which.node].bits;
        if (which.is_float && bits == 32)
            return std::bit_cast<std::uint32_t>(float_corners<float>[pair][side]);
        if (which.is_float && bits == 64)
            return std::bit_cast<std::uint64_t>(float_corners<double>[pair][side]);
        const std::int64_t value = integer_corners[pair][side];
        // The extremes shrink to the width, and the small values stay as they are.
        return static_cast<std::uint64_t>(
            value == INT64_MIN || value == INT64_MAX ? value >> (max_bits - bits) : value);
    }

    /// The formula's constants of this width, in turn.
    constexpr std::uint64_t own_constant(unsigned bits) {
        for (std::size_t tried = 0; tried < constants_.size; ++tried) {
            const std::size_t at = turn_++ % constants_.size;
            if (constant_bits_[at] == bits) return constants_.items[at];
        }
        return next();
    }

    constexpr std::uint64_t next() {
        state_ += 0x9e3779b97f4a7c15U;
        const std::uint64_t scrambled = (state_ ^ state_ >> 31U) * 0xd6e8feb86659fd93U;
        return scrambled ^ scrambled >> 32U;
    }

    constexpr void set(const variable& which, std::uint64_t value, node_values& values) {
        values[which.node] =
            value & ~std::uint64_t{0} >> (max_bits - terms_.nodes[which.node].bits);
        latest_ = value;
        has_latest_ = true;
    }

    constexpr std::uint64_t in_style(input_style style, const variable& which) {
        const unsigned bits = terms_.nodes[which.node].bits;
        const std::uint64_t entropy = next();
        const bool is_float = which.is_float && (bits == 32 || bits == 64);
        if (style == input_style::random) return entropy;
        if (style == input_style::own) return own_constant(bits);
        if (style == input_style::small_number)
            return is_float ? moderate_float(bits, entropy) : entropy % (bits + 2);
        if (style == input_style::edge || !has_latest_)
            return is_float ? float_edge(bits, entropy) : integer_edge(bits, entropy);
        if (style == input_style::equal) return latest_;
        return is_float ? latest_ ^ top_bit(bits) : latest_ + (entropy & 2U) - 1;
    }

    constexpr std::uint64_t integer_edge(unsigned bits, std::uint64_t entropy) const {
        const std::uint64_t power = std::uint64_t{1} << (entropy >> 8U) % bits;
        switch (entropy % 12) {
        case 0:
        case 1: return 0;
        case 2: return 1;
        case 3:
        case 4: return ~std::uint64_t{0};
        case 5: return top_bit(bits);
        case 6: return top_bit(bits) - 1;
        case 7: return power;
        case 8: return power - 1;
        case 9: return 0 - power;
        default:
            return constants_.items[(entropy >> 8U) % constants_.size] + (entropy >> 32U) % 3 - 1;
        }
    }

    /// A multiple of a quarter below 16, so ties are common; or anything up to 2^66.
    static constexpr std::uint64_t moderate_float(unsigned bits, std::uint64_t entropy) {
        const float_format& format = format_of(bits);
        const std::uint64_t sign = entropy & format.sign;
        if ((entropy & 1U) != 0)
            return sign | (format.from_integer((entropy >> 1U) % 63 + 1, false) -
                           (std::uint64_t{2} << format.fraction_bits));
        return sign | format.power_of_two(static_cast<int>((entropy >> 1U) % 69) - 3) |
               (entropy >> 8U & low_mask(format.fraction_bits));
    }

    constexpr std::uint64_t float_edge(unsigned bits, std::uint64_t entropy) const {
        constexpr int exponents[] = {-1, 0, 23, 31, 32, 52, 63, 64};
        const float_format& format = format_of(bits);
        const std::uint64_t sign = entropy & format.sign;
        const std::uint64_t nudge = (entropy >> 16U) % 3 - 1;
        switch (entropy % 10) {
        case 0:
        case 1:
        case 2: return sign;
        case 3: return sign | format.nan;
        case 4: return sign | (format.infinity + 1 + (entropy >> 8U) % 256);
        case 5: return sign | (format.infinity - (entropy >> 8U) % 2);
        case 6: return sign | std::uint64_t{1} << (entropy >> 8U) % (format.fraction_bits + 1);
        case 7: return sign ^ (constants_.items[(entropy >> 8U) % constants_.size] + nudge);
        default: return sign | (format.power_of_two(exponents[(entropy >> 8U) % 8]) + nudge);
        }
    }

    /// An immediate takes each of its boundary values first, and after that other values that its
    /// guards admit.
    constexpr std::uint64_t immediate(std::size_t index, std::uint64_t round) {
        const variable& which = *immediates_.items[index];
        const std::size_t first = first_boundary_[index];
        const std::size_t count = first_boundary_[index + 1] - first;
        if (count != 0 && round < count) return boundaries_.items[first + round];
        // A rule may ask for two masks that complement each other.
        if (round % 8 == 6 && has_latest_ && is_admitted(which, ~latest_)) return ~latest_;
        if (round % 2 == 0 || count == 0) {
            const std::uint64_t value =
                round % 4 == 0 ? within_range(*which.guards) : in_style(input_style::edge, which);
            if (is_admitted(which, value)) return value;
        }
        return count == 0 ? within_range(*which.guards) : boundaries_.items[first + next() % count];
    }

    constexpr std::uint64_t within_range(const guard_set& guards) {
        const auto lowest = static_cast<std::uint64_t>(guards.lowest);
        const std::uint64_t span = static_cast<std::uint64_t>(guards.highest) - lowest + 1;
        const auto value = static_cast<std::int64_t>(span == 0 ? next() : lowest + next() % span);
        return static_cast<std::uint64_t>(value - value % guards.multiple);
    }

    constexpr bool is_admitted(const variable& which, std::uint64_t value) const {
        return admits(*which.guards, canonical_constant(static_cast<std::int64_t>(value),
                                                        terms_.nodes[which.node].bits));
    }

    constexpr void gather_boundaries(std::size_t index) {
        const variable& which = *immediates_.items[index];
        const guard_set& guards = *which.guards;
        const unsigned bits = terms_.nodes[which.node].bits;
        const std::size_t first = boundaries_.size;
        const auto offer = [&](std::uint64_t value) {
            for (std::size_t i = first; i < boundaries_.size; ++i)
                if (boundaries_.items[i] == value) return;
            if (boundaries_.size - first < 12 && is_admitted(which, value)) boundaries_.push(value);
        };
        for (const std::int64_t end : {guards.highest, guards.lowest})
            offer(static_cast<std::uint64_t>(end - end % guards.multiple));
        guards.for_each_listed_value([&](std::int64_t value) { offer(raw(value)); });
        for (const std::uint64_t value : {top_bit(bits) - 1, 0 - top_bit(bits), std::uint64_t{0}})
            offer(value);
        for (std::size_t i = 1; i < constants_.size; ++i) offer(constants_.items[i]);
        // A predicate most often asks for one bit, or for a run of them.
        for (unsigned bit = 0; !guards.is_plain() && bit < bits; bit += 1 + bit / 3) {
            offer(std::uint64_t{1} << bit);
            offer(low_mask(bit + 1));
        }
        first_boundary_[index + 1] = boundaries_.size;
    }

    const formula& terms_;
    std::uint64_t state_;
    std::uint64_t latest_ = 0;
    bool has_latest_ = false;
    bounded_list<std::uint64_t, 32> constants_{};
    std::uint8_t constant_bits_[32]{};
    std::size_t turn_ = 0;
    bounded_list<const variable*, max_variables> immediates_{};
    bounded_list<const variable*, max_variables> others_{};
    bounded_list<std::uint64_t, 256> boundaries_{};
    std::size_t first_boundary_[max_variables + 1]{};
};

} // namespace ctisel::inline v1::detail::semantics
