// The byte-code of the decision trees and of the rules at their leaves.
//
// Rules are numbered so that the lower number wins a tie, and are stored in chunks. A chunk starts
// with two offsets for each of its rules: that of its pattern, which says what it covers, and that
// of its program, which emits its result. Rules share the patterns and programs that are alike.
//
// A tree is a sequence of tests. A test that passes goes on into its subtree, which follows it, and
// one that fails skips it. So one forward pass reaches every rule that matches.
//
// The nodes that a pattern looks into are its positions, numbered in the order entered from the
// root at 0. The operands that it leaves to other rules are its leaves.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/dsl/operation_id.hpp>

namespace ctisel::inline v1::detail {

using rule_id = std::uint16_t;
inline constexpr unsigned rules_per_chunk = 128;
inline constexpr rule_id no_rule = 0xffff;
/// Marks a value that needs no rule of its own, such as an argument or one of several results.
inline constexpr rule_id given_rule = 0xfffe;

/// An operation together with a type, so that one comparison tests both.
using shape_id = std::uint16_t;
inline constexpr shape_id no_shape = 0xffff;
constexpr shape_id make_shape(std::size_t operation, std::size_t type, std::size_t type_count) {
    return static_cast<shape_id>(operation * type_count + type);
}

/// One operand of the node at a position.
using edge = std::uint8_t;
constexpr edge make_edge(std::size_t position, std::size_t operand) {
    return static_cast<edge>(position << 3U | operand);
}
constexpr std::size_t position_of(edge of) { return of >> 3U; }
constexpr std::size_t operand_of(edge of) { return of & 7U; }
/// The leaf of a chain rule is the root itself.
inline constexpr edge root_edge = 0xff;

/// Numbers that are too wide for the byte-code, which gives their index.
struct number_pair {
    std::uint64_t first;
    std::uint64_t second;
};

struct chunk_view {
    const std::uint8_t* code;
    const number_pair* numbers;
};

[[gnu::always_inline]] constexpr std::size_t two_bytes_at(const std::uint8_t* at) {
    return static_cast<std::uint16_t>(at[0] | at[1] << 8U);
}

class byte_reader {
public:
    constexpr explicit byte_reader(const std::uint8_t* start) : at_(start) {}

    constexpr const std::uint8_t* where() const { return at_; }
    [[gnu::always_inline]] constexpr std::uint8_t byte() { return *at_++; }
    constexpr void skip(std::size_t count) { at_ += count; }
    [[gnu::always_inline]] constexpr std::size_t two_bytes() {
        at_ += 2;
        return two_bytes_at(at_ - 2);
    }
    /// Seven bits a byte, low ones first.
    [[gnu::always_inline]] constexpr std::size_t number() {
        const std::size_t first = *at_++;
        if (first < 0x80) [[likely]]
            return first;
        const auto [value, end] = long_number(first, at_);
        at_ = end;
        return value;
    }

private:
    struct number_and_end {
        std::size_t value;
        const std::uint8_t* end;
    };

    /// It is not given the reader, which can thus stay in a register.
    static constexpr number_and_end long_number(std::size_t first, const std::uint8_t* rest) {
        const std::size_t value = first + ((std::size_t{rest[0]} - 1) << 7U);
        if (rest[0] < 0x80) return {value, rest + 1};
        return {value + ((std::size_t{rest[1]} - 1) << 14U), rest + 2};
    }

    const std::uint8_t* at_;
};

// Trees.

/// A tree is the size of its tests, and those. Each test but `accept` ends with the size of its
/// subtree. A test's first byte is its kind, plus a position or a rule for those that leave room.
enum class test_kind : std::uint8_t {
    /// An edge, and a shape in two bytes. The operand there must be foldable and have the shape. It
    /// becomes the position.
    enter = 0x00,
    /// A shape. It is a further case of the `enter` before it, so at most one of them passes.
    or_else = 0x20,
    /// The index of a number pair. The constant is at least its first, by at most its second.
    range = 0x40,
    // These have a byte for a position, and then a number as their argument.
    aligned = 0x60, ///< The constant has no bit of the first of a number pair.
    expression,     ///< The expression at an offset is not zero.
    hook,           ///< The guards of the hook call at an offset hold.
    result_type,    ///< The root's result number `position` has a type.
    arity,          ///< The variadic root has `position` results, and a count of operands.
    same,           ///< `position` is an edge, and another leads to the same value.
    features,       ///< The features' word at the position has a pair's first and not its second.
    enter_volatile, ///< Not a guard: it stands before an `enter` whose operand may be volatile.
    /// Plus a rule of the chunk, which matches.
    accept = 0x80,
};

inline constexpr unsigned position_mask = 0x1f;

constexpr bool is_at_least(std::uint8_t first_byte, test_kind kind) {
    return first_byte >= static_cast<std::uint8_t>(kind);
}
constexpr std::uint8_t first_byte_of(test_kind kind, std::size_t plus) {
    return static_cast<std::uint8_t>(static_cast<std::size_t>(kind) + plus);
}

/// For sets of the kinds from `aligned` on.
constexpr std::uint32_t bit_of(test_kind kind) {
    return 1U << (static_cast<unsigned>(kind) & position_mask);
}

struct guard {
    test_kind kind;
    std::size_t position;
    std::size_t argument;
};

/// Reads on from the first byte of a `range` or a later kind, up to its subtree's size.
[[gnu::always_inline]] constexpr guard read_guard(std::uint8_t first_byte, byte_reader& code) {
    if (!is_at_least(first_byte, test_kind::aligned))
        return {test_kind::range, first_byte & position_mask, code.number()};
    return {test_kind{first_byte}, code.byte(), code.number()};
}

// Patterns.

struct leaf {
    detail::edge edge;
    std::uint8_t goal;
};

struct pattern_view {
    /// Byte 1 holds the count of leaves, and above it that of their repeats.
    static constexpr unsigned repeat_shift = 5;
    static constexpr unsigned max_repeats = 7;
    /// Byte 2 holds the count of positions after the root, and these bits.
    static constexpr unsigned forms_bit = 0x40;
    static constexpr unsigned effects_bit = 0x80;
    const std::uint8_t* at;

    /// The statement goal, unless the rule has exactly one result.
    constexpr std::uint8_t goal() const { return at[0]; }
    constexpr std::size_t leaf_count() const { return at[1] % (1U << repeat_shift); }
    /// The number of leaves that have a cost, which counts each repeat of a form. The saving on a
    /// shared node is divided among its uses, so a read-modify-write must count both uses of its
    /// address.
    constexpr std::size_t priced_count() const { return leaf_count() + (at[1] >> repeat_shift); }
    constexpr std::size_t entered_count() const { return at[2] % forms_bit; }
    /// Only a form can cost less than a leaf's cheapest register.
    constexpr bool has_form_leaves() const { return (at[2] & forms_bit) != 0; }
    /// Whether a node that it absorbs might otherwise be emitted for its effect.
    constexpr bool absorbs_effects() const { return at[2] >= effects_bit; }
    constexpr int priority() const { return static_cast<std::int8_t>(at[3]); }
    [[gnu::always_inline]] constexpr leaf leaf_at(std::size_t number) const {
        return {at[4 + 2 * number], at[5 + 2 * number]};
    }
    /// The edge of each position after the root.
    constexpr const edge* entered() const { return at + 4 + 2 * priced_count(); }
    /// For a chain rule, a count of guards and the guards, with no sizes. For a rule with the
    /// statement goal, the goal of each result.
    constexpr const std::uint8_t* rest() const { return entered() + entered_count(); }
};

[[gnu::always_inline]] constexpr pattern_view pattern_in(const chunk_view& chunk,
                                                         std::size_t rule) {
    return {chunk.code + two_bytes_at(chunk.code + 4 * rule)};
}

// Programs.

constexpr const std::uint8_t* program_in(const chunk_view& chunk, std::size_t rule) {
    return chunk.code + two_bytes_at(chunk.code + 4 * rule + 2);
}

/// A program is the local that becomes its one result (else `absent`), then that of the high half
/// if the result is a pair, and then steps. A step is a number. Each value that it produces becomes
/// the next local.
enum step_code : std::uint8_t {
    last_step,
    give_step,       ///< Then an argument, which is the one result. It ends the program too.
    give_local_step, ///< The local that the program names first is the result. It ends it too.
    result_step,     ///< Then a result's position, a slot of it, and an argument.
    copy_step,       ///< Then the classes to and from, and an argument.
    leaf_form_step,  ///< Then a leaf, whose form is made now, directly before its first user.
    extras_step,     ///< Passes the root's variadic results and operands to the latest instruction.
    hook_step,  ///< Then the offset of a hook call. The leaves' forms are the locals before it.
    first_emit, ///< From here on: twice an opcode, or twice a form plus one. Then its arguments.
};
inline constexpr std::size_t max_locals = 128;

/// An argument is a number, with this in its low three bits and an index above.
enum class source_code : std::uint8_t {
    local,
    leaf,
    leaf_high,  ///< The high half of a leaf that is a pair.
    payload,    ///< Of the node at a position.
    unit,       ///< A physical register.
    expression, ///< The index is its offset.
    computed,   ///< The index is a hook call's offset; which `compute` it is follows.
};
constexpr std::size_t make_argument(source_code source, std::size_t index) {
    return index << 3U | static_cast<unsigned>(source);
}
constexpr source_code source_in(std::size_t argument) {
    return static_cast<source_code>(argument & 7U);
}
constexpr std::size_t index_in(std::size_t argument) { return argument >> 3U; }

/// An expression is in postfix order. Any higher code is `first_operator` plus an `operation_id`.
enum expression_code : std::uint8_t {
    last_token,
    small_token,   ///< Then a signed byte.
    number_token,  ///< Then the index of a number pair, whose first it is.
    payload_token, ///< Then a position.
    first_operator,
};

// A hook call is the hooked rule's number, then a byte for each capture: an edge for a leaf, or
// else a position.

} // namespace ctisel::inline v1::detail
