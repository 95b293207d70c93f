// Sets of register units that are no wider than a machine needs.
#pragma once

#include <cstdint>
#include <ctisel/model/register_set.hpp>
#include <ctisel/regalloc/numbers.hpp>
#include <type_traits>

namespace ctisel::inline v1::detail::regalloc {

/// Two words that shift and mask as one.
struct double_word {
    constexpr double_word(std::uint64_t low_word = 0, std::uint64_t high_word = 0)
        : low(low_word), high(high_word) {}

    std::uint64_t low;
    std::uint64_t high;

    friend constexpr double_word operator|(double_word a, double_word b) {
        return {a.low | b.low, a.high | b.high};
    }
    friend constexpr double_word operator&(double_word a, double_word b) {
        return {a.low & b.low, a.high & b.high};
    }
    friend constexpr double_word operator~(double_word a) { return {~a.low, ~a.high}; }
    friend constexpr bool operator==(double_word, double_word) = default;
};

/// As `register_set`, for units below `Capacity`, which is 32, 64 or 128.
template <unsigned Capacity>
class basic_unit_set {
    static constexpr bool is_double = Capacity > 64;
    using word =
        std::conditional_t<is_double, double_word,
                           std::conditional_t<Capacity == 64, std::uint64_t, std::uint32_t>>;

public:
    static constexpr unsigned capacity = Capacity;

    constexpr basic_unit_set() = default;
    /// Units beyond the capacity are dropped.
    constexpr explicit basic_unit_set(const register_set& all) {
        if constexpr (is_double) {
            bits_ = {all.low, all.high};
        } else {
            bits_ = static_cast<word>(all.low);
        }
    }
    constexpr register_set widened() const {
        const double_word all = bits_;
        return {all.low, all.high};
    }

    static constexpr basic_unit_set of(unsigned unit) {
        if constexpr (is_double) {
            return basic_unit_set(register_set::of(unit));
        } else {
            return from(word{1} << (unit % Capacity));
        }
    }
    /// The units of the register that starts at `unit`.
    static constexpr basic_unit_set of(unsigned unit, auto span) {
        basic_unit_set units = of(unit);
        for (unsigned next = 1; next < span; ++next) units |= of(unit + next);
        return units;
    }

    constexpr bool empty() const { return bits_ == word{}; }
    constexpr bool contains(unsigned unit) const { return !(*this & of(unit)).empty(); }
    constexpr bool includes(basic_unit_set other) const { return (other - *this).empty(); }
    constexpr unsigned size() const {
        unsigned count = 0;
        for (basic_unit_set rest = *this; !rest.empty(); rest.drop_first()) ++count;
        return count;
    }

    /// The set must not be empty.
    constexpr register_unit first() const {
        if constexpr (is_double) {
            return widened().first();
        } else {
            return static_cast<register_unit>(lowest_bit(bits_));
        }
    }
    constexpr register_unit pop_first() {
        const register_unit unit = first();
        drop_first();
        return unit;
    }

    /// Where a register of `span` units would have to start to overlap this set.
    constexpr basic_unit_set overlapped_by(auto span) const {
        word bits = bits_;
        for (unsigned next = 1; next < span; ++next) {
            if constexpr (is_double) {
                bits = bits | word{(bits.low >> 1U) | (bits.high << 63U), bits.high >> 1U};
            } else {
                bits |= bits >> 1U;
            }
        }
        return from(bits);
    }

    /// The wanted ones, or all of them if none is wanted.
    constexpr basic_unit_set preferring(basic_unit_set wanted) const {
        return (*this & wanted).empty() ? *this : *this & wanted;
    }
    constexpr basic_unit_set avoiding(basic_unit_set unwanted) const {
        return preferring(from(~unwanted.bits_));
    }

    friend constexpr basic_unit_set operator|(basic_unit_set a, basic_unit_set b) {
        return from(a.bits_ | b.bits_);
    }
    friend constexpr basic_unit_set operator&(basic_unit_set a, basic_unit_set b) {
        return from(a.bits_ & b.bits_);
    }
    friend constexpr basic_unit_set operator-(basic_unit_set a, basic_unit_set b) {
        return from(a.bits_ & ~b.bits_);
    }
    constexpr basic_unit_set& operator|=(basic_unit_set other) { return *this = *this | other; }
    constexpr basic_unit_set& operator&=(basic_unit_set other) { return *this = *this & other; }
    constexpr basic_unit_set& operator-=(basic_unit_set other) { return *this = *this - other; }
    friend constexpr bool operator==(basic_unit_set, basic_unit_set) = default;

private:
    static constexpr basic_unit_set from(word bits) {
        basic_unit_set made;
        made.bits_ = bits;
        return made;
    }
    constexpr void drop_first() {
        if constexpr (is_double) {
            std::uint64_t& part = bits_.low != 0 ? bits_.low : bits_.high;
            part &= part - 1;
        } else {
            bits_ &= bits_ - 1;
        }
    }

    word bits_{};
};

/// The span of every register on a machine that joins none. Loops over it vanish.
struct single_span {
    constexpr single_span(unsigned /*span*/ = 1) {}
    constexpr operator unsigned() const { return 1; }
};

} // namespace ctisel::inline v1::detail::regalloc
