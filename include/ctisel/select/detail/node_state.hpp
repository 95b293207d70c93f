// What the selector remembers about each value.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/matcher/bytecode.hpp>
#include <type_traits>

namespace ctisel::detail {

/// What may lie between a node and its user, and so stop it from being folded into that user.
enum hazard : std::uint8_t {
    load_hazard = 1U << 0U,
    trap_hazard = 1U << 1U,
    barrier_hazard = 1U << 2U, ///< A store, call, side effect, terminator or volatile access.
    block_hazard = 1U << 3U,
    any_hazard = load_hazard | trap_hazard | barrier_hazard,
};

enum mark : std::uint8_t {
    pending = 1U << 0U,   ///< Surveyed, and not yet emitted.
    awaited = 1U << 1U,   ///< A phi needs it from before its own place.
    must_emit = 1U << 2U, ///< Even if unused. Cleared if a user absorbs it.
    is_volatile = 1U << 3U,
    opaque = 1U << 4U,        ///< Users see only the registers that it is in.
    only_volatile = 1U << 5U, ///< It is opaque for no other reason than being volatile.
    has_own_forms = 1U << 6U, ///< Its own rules use other forms than its users do.
};

/// A cost and the rule that has it, ordered by cost and then by rule.
using choice = std::int64_t;
constexpr choice make_choice(std::int64_t cost, rule_id rule) { return cost * 0x10000 + rule; }
constexpr std::int32_t cost_of(choice of) { return static_cast<std::int32_t>(of >> 16U); }
constexpr rule_id rule_of(choice of) { return static_cast<rule_id>(of); }
/// Stored costs are relative, and stay within this of zero.
inline constexpr std::int32_t max_relative_cost = 0x3fff;
inline constexpr std::int32_t no_choice = INT32_MAX;

/// A register as a slot holds it once emitted: a virtual one, or this bit and a unit.
inline constexpr std::uint32_t physical_bit = 1U << 31U;

/// Eight bits that alias nothing else. After a store to an `std::uint8_t`, the compiler would have
/// to read every pointer of the IR again.
using small = char8_t;

template <std::size_t Slots>
struct node_state {
    using slot_mask = std::conditional_t<Slots <= 8, small, std::uint32_t>;

    std::uint16_t operation;
    small type;
    small uses;          ///< Stops counting at 255.
    small crossed : 4;   ///< The hazards between it and its users.
    small conflicts : 4; ///< Those that it, or what may be folded into it, must not cross.
    small given_slot;    ///< Where a value arrives that has no rule of its own.
    small marks;
    slot_mask demanded;  ///< The register slots that some user needs.
    std::int16_t saving; ///< What a rule saves by absorbing it.
    rule_id rule;        ///< For a node with no result or several.
    /// Its place in the order. From emission on, the register that a phi was promised.
    std::uint32_t place;
    /// A `choice` for each goal of its type, whose cost is relative to that of its cheapest
    /// register. Emission replaces a register goal's choice by the register.
    std::int32_t slots[Slots];

    /// The register that emission left in a slot. A pair's high half is in the next.
    constexpr std::uint32_t held(std::size_t slot) const {
        return static_cast<std::uint32_t>(slots[Slots == 1 ? 0 : slot]);
    }
    constexpr void hold(std::size_t slot, std::uint32_t value) {
        slots[Slots == 1 ? 0 : slot] = static_cast<std::int32_t>(value);
    }

    constexpr bool has(unsigned mark) const { return (marks & mark) != 0; }
    constexpr void set(unsigned mark) { marks = static_cast<small>(marks | mark); }
    constexpr void clear(unsigned mark) { marks = static_cast<small>(marks & ~mark); }
    constexpr void demand(std::size_t slot) {
        demanded = static_cast<slot_mask>(demanded | 1U << slot);
    }
    constexpr void add_use() { uses = static_cast<small>(uses + (uses != 255 ? 1 : 0)); }
};

/// An IR without an order of its own also needs room for one, and for the walk that finds it.
template <std::size_t Slots, class Node>
struct unordered_node_state : node_state<Slots> {
    Node in_order;
    Node on_stack;
    std::size_t next_operand;
};

} // namespace ctisel::detail
