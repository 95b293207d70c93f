// What the selector remembers about each value.
#pragma once

#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <ctisel/select/matcher/bytecode.hpp>
#include <type_traits>

namespace ctisel::inline v1::detail {

enum mark : std::uint8_t {
    pending = 1U << 0U,   ///< Surveyed, and not yet emitted.
    awaited = 1U << 1U,   ///< A phi needs it from before its own place.
    must_emit = 1U << 2U, ///< Even if unused. Cleared if a user absorbs it.
    is_volatile = 1U << 3U,
    has_effect = 1U << 4U, ///< Its own, or that of an operand which it may absorb.
    starts_block = 1U << 5U,
    is_irregular = 1U << 6U, ///< It is variadic, or has other than one result.
    has_one_rule = 1U << 7U, ///< To emit it is to run `rule`.
};

/// A slot holds a cost and the rule that has it, ordered by cost and then by rule.
constexpr std::int32_t cost_of(std::integral auto choice) {
    return static_cast<std::int32_t>(choice >> 16U);
}
constexpr rule_id rule_of(std::integral auto choice) { return static_cast<rule_id>(choice); }
/// Stored costs are relative, and stay within this of zero.
inline constexpr std::int32_t max_relative_cost = 0x3fff;
inline constexpr std::int32_t no_choice = INT32_MAX;

/// A register as a slot holds it once emitted: a virtual one, or this bit and a unit.
inline constexpr std::uint32_t physical_bit = 1U << 31U;

/// Eight bits that alias nothing else. After a store to an `std::uint8_t`, the compiler would have
/// to read every pointer of the IR again.
using small = char8_t;

/// What the survey finds out about a value's users.
struct usage {
    small count;    ///< Stops at 255.
    small crossing; ///< The strongest `effect` between it and its user, or `block_edge`.
};

/// What the labeller tells a value's users.
struct foldability {
    shape_id shape;      ///< `no_shape` if they see only the registers that it is in.
    std::int16_t saving; ///< What a rule saves by absorbing it.
};

template <std::size_t Slots>
struct node_state {
    using slot_mask = std::conditional_t<Slots <= 8, small, std::uint32_t>;

    std::uint16_t operation;
    small type;
    small marks;
    slot_mask demanded; ///< The register slots that some user needs.
    small effect;       ///< Once it is labelled: what a user takes on by absorbing it.
    rule_id rule;       ///< If it `has_one_rule` or no result or several; or a lone `given_rule`.
    /// Each pass has no more need of the one before.
    union {
        usage uses;
        foldability folding;
        std::uint32_t promised; ///< The register, if it is `awaited`.
    };
    /// A choice for each goal of its type, whose cost is relative to that of its cheapest register.
    /// A form may have a second, for the node's own use. Emission replaces a register goal's choice
    /// by the register.
    std::int32_t slots[Slots];

    /// The register that emission left in a slot. A pair's high half is in the next.
    constexpr std::uint32_t held(std::size_t slot) const {
        return static_cast<std::uint32_t>(slots[Slots == 1 ? 0 : slot]);
    }
    constexpr void hold(std::size_t slot, std::uint32_t value) {
        slots[Slots == 1 ? 0 : slot] = static_cast<std::int32_t>(value);
    }
    /// Until it is labelled, the first slot has its place in the order.
    constexpr std::uint32_t place() const { return held(0); }
    constexpr void set_place(std::uint32_t place) { hold(0, place); }

    /// The rule that makes a form of it, for itself or for a user.
    constexpr rule_id form_rule(std::size_t slot, bool is_for_itself) const {
        return rule_of(held(slot + (is_for_itself ? 1 : 0)));
    }

    constexpr bool has(unsigned mark) const { return (marks & mark) != 0; }
    constexpr void set(unsigned mark) { marks = static_cast<small>(marks | mark); }
    constexpr void clear(unsigned mark) { marks = static_cast<small>(marks & ~mark); }
    constexpr void demand(std::size_t slot) {
        demanded = static_cast<slot_mask>(demanded | 1U << slot);
    }
    constexpr void add_use() {
        uses.count = static_cast<small>(uses.count + (uses.count != 255 ? 1 : 0));
    }
};

/// An IR without an order of its own also needs room for one, and for the walk that finds it.
template <std::size_t Slots, class Node>
struct unordered_node_state : node_state<Slots> {
    Node in_order;
    Node on_stack;
    std::size_t next_operand;
};

/// The lowest slot of a set that is not empty.
template <std::size_t Slots>
constexpr std::size_t first_slot(std::uint32_t slots) {
    // Small processors have no instruction that counts zeros.
    if constexpr (Slots <= 3) return (slots & (0 - slots)) >> 1U;
    return static_cast<std::size_t>(std::countr_zero(slots));
}

constexpr bool has_slot(std::uint32_t slots, std::size_t slot) {
    return ((slots >> slot) & 1U) != 0;
}

} // namespace ctisel::inline v1::detail
