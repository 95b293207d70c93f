// Sets of small numbers or enumerators, held in one word or two.
#pragma once

#include <cstdint>
#include <ctisel/support/bits.hpp>
#include <initializer_list>
#include <type_traits>

namespace ctisel::inline v1::detail {

/// Stands in for a field whose value is known at compile time. It takes no room and ignores what is
/// assigned to it, so the code that depends on the field folds away.
template <auto Value>
struct always {
    constexpr always(decltype(Value) /*ignored*/ = Value) {}
    constexpr operator decltype(Value)() const { return Value; }
};

/// A set of members below `Capacity`, which is 32, 64 or 128.
template <class Member, unsigned Capacity>
struct bit_set {
    using bits_type = std::conditional_t<(Capacity > 32), std::uint64_t, std::uint32_t>;
    using key_type = std::conditional_t<std::is_enum_v<Member>, Member, unsigned>;
    static constexpr unsigned capacity = Capacity;
    static constexpr unsigned word_bits = 8 * sizeof(bits_type);
    static constexpr bool is_double = Capacity > word_bits;

    bits_type low = 0;
    [[no_unique_address]] std::conditional_t<is_double, bits_type, always<bits_type{0}>> high = 0;

    static constexpr bit_set of(key_type member) {
        const auto at = static_cast<unsigned>(member);
        const bits_type bit = bits_type{1} << (at % word_bits);
        return is_double && at >= word_bits ? bit_set{0, bit} : bit_set{bit, 0};
    }
    /// `count` consecutive members, and at least one.
    static constexpr bit_set of(unsigned first, auto count) {
        bit_set members = of(first);
        for (unsigned next = 1; next < count; ++next) members |= of(first + next);
        return members;
    }
    static constexpr bit_set of_each(std::initializer_list<Member> listed) {
        bits_type words[2]{};
        for (const Member each : listed)
            words[static_cast<unsigned>(each) / word_bits] |=
                bits_type{1} << static_cast<unsigned>(each) % word_bits;
        return {words[0], words[1]};
    }
    /// Members beyond the other set's capacity are dropped.
    template <unsigned Other>
    constexpr explicit operator bit_set<Member, Other>() const {
        using other_bits = typename bit_set<Member, Other>::bits_type;
        return {static_cast<other_bits>(low), static_cast<other_bits>(high)};
    }

    constexpr bool empty() const { return (low | high) == 0; }
    constexpr bool contains(key_type member) const {
        const auto at = static_cast<unsigned>(member);
        return (((is_double && at >= word_bits ? +high : low) >> (at % word_bits)) & 1U) != 0;
    }
    constexpr bool includes(bit_set other) const { return (other - *this).empty(); }
    /// This counts in a loop, since `std::popcount` can call a library that a small target lacks.
    constexpr int size() const {
        int count = 0;
        for (iterator at = begin(); at != end(); ++at) ++count;
        return count;
    }
    /// The lowest member. The set must not be empty.
    constexpr Member first() const {
        return static_cast<Member>(is_double && low == 0 ? word_bits + lowest_bit(+high)
                                                         : lowest_bit(low));
    }

    /// Goes upwards through a copy of the set, so a loop may change the original.
    struct iterator {
        bit_set rest;

        constexpr Member operator*() const { return rest.first(); }
        constexpr void operator++() {
            if (is_double && rest.low == 0) rest.high = rest.high & (rest.high - 1);
            rest.low &= rest.low - 1;
        }
        constexpr bool operator==(const iterator&) const = default;
    };
    constexpr iterator begin() const { return {*this}; }
    constexpr iterator end() const { return {}; }

    /// Where a run of `count` members would have to start to overlap this set.
    constexpr bit_set overlapped_by(auto count) const {
        bit_set starts = *this;
        for (unsigned next = 1; next < count; ++next)
            starts |= {starts.low >> 1U | starts.high << (word_bits - 1), starts.high >> 1U};
        return starts;
    }
    /// The members that are wanted, or all of them if none is.
    [[gnu::always_inline]] constexpr bit_set preferring(bit_set wanted) const {
        return (*this & wanted).empty() ? *this : *this & wanted;
    }
    /// This takes no branch.
    constexpr bit_set only_if(bool condition) const {
        const bits_type mask = 0 - static_cast<bits_type>(condition);
        return {low & mask, high & mask};
    }
    [[gnu::always_inline]] constexpr bit_set avoiding(bit_set unwanted) const {
        return preferring(*this - unwanted);
    }

    friend constexpr bit_set operator|(bit_set a, bit_set b) {
        return {a.low | b.low, a.high | b.high};
    }
    friend constexpr bit_set operator&(bit_set a, bit_set b) {
        return {a.low & b.low, a.high & b.high};
    }
    friend constexpr bit_set operator-(bit_set a, bit_set b) {
        return {a.low & ~b.low, a.high & ~b.high};
    }
    constexpr bit_set& operator|=(bit_set other) { return *this = *this | other; }
    constexpr bit_set& operator&=(bit_set other) { return *this = *this & other; }
    constexpr bit_set& operator-=(bit_set other) { return *this = *this - other; }
    friend constexpr bool operator==(bit_set, bit_set) = default;
};

} // namespace ctisel::inline v1::detail
