// What the selector remembers about each value.
#pragma once

#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <ctisel/model/machine.hpp>
#include <ctisel/select/matcher/bytecode.hpp>
#include <limits>
#include <type_traits>

namespace ctisel::inline v1::detail {

enum mark : std::uint8_t {
    pending = 1U << 0U,            ///< Use analysis has seen it, and it is not yet emitted.
    forward_referenced = 1U << 1U, ///< A phi that comes before it uses it.
    must_emit = 1U << 2U,          ///< It is emitted even if unused, unless a user folds it.
    is_volatile = 1U << 3U,
    has_effect = 1U << 4U, ///< It has an effect, or may fold an operand that has.
    starts_block = 1U << 5U,
    is_irregular = 1U << 6U, ///< It is variadic, or has other than one result.
    has_one_rule = 1U << 7U, ///< Running `rule` gives every goal that is demanded.
};

/// A slot holds a cost and the rule that has it, ordered by cost and then by rule.
constexpr std::ptrdiff_t cost_of(std::integral auto choice) {
    return static_cast<std::ptrdiff_t>(choice >> 16U);
}
constexpr rule_id rule_of(std::integral auto choice) { return static_cast<rule_id>(choice); }

/// After emission a slot holds a virtual register's number, or a register unit with this bit set.
inline constexpr std::uint32_t physical_bit = 1U << 31U;

[[gnu::always_inline]] constexpr operand
register_operand(std::uint32_t packed, std::uint8_t register_class, bool is_output = false) {
    return {(packed & physical_bit) != 0 ? operand_kind::physical_register
                                         : operand_kind::virtual_register,
            register_class, is_output, packed & ~physical_bit};
}

inline constexpr rule_id further_result = 0xfffd;

/// Eight bits that alias nothing else. After a store to an `std::uint8_t`, the compiler would have
/// to read every pointer of the IR again.
using state_byte = char8_t;

inline constexpr state_byte most_uses = 255;

/// What use analysis finds out about a value's users.
struct usage {
    state_byte count;    ///< It saturates at `most_uses`.
    state_byte crossing; ///< The strongest `effect` between it and its user, or `block_edge`.
};

/// What the labeller tells a value's users.
template <class Cost>
struct foldability {
    shape_id shape; ///< It is `no_shape` if they may not fold it.
    Cost saving;    ///< What a rule saves by folding it.
};

/// The start of a node's state.
template <class SlotMask>
struct node_facts {
    using slot_mask = SlotMask;

    rule_id rule; ///< The rule that covers it, where one rule gives all that is needed.
    std::uint16_t operation;
    state_byte effect; ///< After labelling, the effect that a user takes on by folding it.
    state_byte type;
    state_byte marks;
    slot_mask demanded; ///< The register slots that some user needs.

    /// No rule covers a result after a node's first.
    constexpr bool is_further_result() const { return rule == further_result; }

    constexpr bool has(unsigned mark) const { return (marks & mark) != 0; }
    constexpr void set(unsigned mark) { marks = static_cast<state_byte>(marks | mark); }
    constexpr void clear(unsigned mark) { marks = static_cast<state_byte>(marks & ~mark); }
    constexpr void demand(std::size_t slot) {
        demanded = static_cast<slot_mask>(demanded | 1U << slot);
    }
};

template <std::size_t Slots, class Slot>
struct node_state : node_facts<std::conditional_t<Slots <= 8, state_byte, std::uint32_t>> {
    using slot_type = Slot;
    using cost_type = std::conditional_t<sizeof(Slot) == 4, std::int16_t, Slot>;
    static constexpr Slot no_choice = (std::numeric_limits<Slot>::max)();
    /// Stored costs are relative, and stay within this of zero.
    static constexpr std::ptrdiff_t cost_limit = no_choice >> 17U;

    /// Use analysis, labelling and emission use these in turn.
    union {
        usage uses;
        foldability<cost_type> folding;
        std::uint32_t reserved_register; ///< Valid if it is `forward_referenced`.
    };
    /// A choice for each goal of its type, whose cost is relative to that of its cheapest register.
    /// A form may have a second, for the node's own use. Emission replaces a register goal's choice
    /// by the register.
    Slot slots[Slots];

    /// The register that emission left in a slot. A pair's high half is in the next.
    constexpr std::uint32_t register_in(std::size_t slot) const {
        return static_cast<std::uint32_t>(slots[Slots == 1 ? 0 : slot]);
    }
    constexpr operand operand_in(std::size_t slot, std::uint8_t register_class,
                                 bool is_output) const {
        return register_operand(register_in(slot), register_class, is_output);
    }
    constexpr void set_register(std::size_t slot, std::uint32_t value) {
        slots[Slots == 1 ? 0 : slot] = static_cast<Slot>(value);
    }
    /// Until it is labelled, the first slot has its place in the order.
    constexpr std::uint32_t place() const { return register_in(0); }
    constexpr void set_place(std::uint32_t place) { set_register(0, place); }

    /// The rule that makes the node a form, for its own register or for a user that folds it.
    constexpr rule_id form_rule(std::size_t slot, bool is_for_itself) const {
        return rule_of(register_in(slot + (is_for_itself ? 1 : 0)));
    }

    /// Makes it ready for use analysis. Labelling writes the slots.
    [[gnu::always_inline]] constexpr void reset() {
        if (std::is_constant_evaluated()) *this = {};
        static_cast<typename node_state::node_facts&>(*this) = {};
        uses = {};
        set_place(0);
    }
    constexpr void cross(state_byte at_least) {
        if (uses.crossing < at_least) uses.crossing = at_least;
    }
    [[gnu::always_inline]] constexpr void add_use() {
        uses.count = static_cast<state_byte>(uses.count + (uses.count != most_uses ? 1 : 0));
    }
};

/// An IR without an order of its own also needs room for one, and for the walk that finds it.
template <class State, class Node>
struct unordered_node_state : State {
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
