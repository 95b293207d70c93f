// The frozen form of the decision trees and of the rules at their leaves.
//
// Rules are numbered so that the lower number wins a tie, and are stored in chunks. A chunk holds
// a two-byte offset for each of its rules, their records, and then its trees.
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

namespace ctisel::detail {

using rule_id = std::uint16_t;
inline constexpr unsigned rules_per_chunk = 128;
inline constexpr rule_id no_rule = 0xffff;
/// Marks a value that its node gives with no rule for it: an argument, or one of several results.
inline constexpr rule_id given_rule = 0xfffe;

/// One operand of the node at a position.
using edge = std::uint8_t;
constexpr edge make_edge(std::size_t position, std::size_t operand) {
    return static_cast<edge>(position << 3U | operand);
}
constexpr std::size_t position_of(edge of) { return of >> 3U; }
constexpr std::size_t operand_of(edge of) { return of & 7U; }
/// The leaf of a chain rule is the root itself.
inline constexpr edge root_edge = 0xff;
inline constexpr std::size_t max_positions = 31;

class byte_reader {
public:
    constexpr explicit byte_reader(const std::uint8_t* start) : at_(start) {}

    constexpr const std::uint8_t* where() const { return at_; }
    constexpr void skip(std::size_t count) { at_ += count; }
    constexpr std::uint8_t byte() { return *at_++; }
    constexpr std::size_t two_bytes() {
        at_ += 2;
        return std::size_t{at_[-2]} | std::size_t{at_[-1]} << 8U;
    }
    /// Seven bits a byte, low ones first.
    constexpr std::uint64_t number() {
        std::uint64_t value = *at_++;
        if (value < 0x80) return value;
        value &= 0x7fU;
        for (unsigned shift = 7;; shift += 7) {
            value |= std::uint64_t{*at_ & 0x7fU} << shift;
            if (*at_++ < 0x80) return value;
        }
    }
    constexpr std::size_t index() { return static_cast<std::size_t>(number()); }

private:
    const std::uint8_t* at_;
};

/// Puts the sign in the lowest bit, so that small negative numbers stay short.
constexpr std::uint64_t fold_sign(std::int64_t value) {
    return static_cast<std::uint64_t>(value) << 1U ^ static_cast<std::uint64_t>(value >> 63);
}
constexpr std::int64_t unfold_sign(std::uint64_t folded) {
    return static_cast<std::int64_t>(folded >> 1U ^ (0 - (folded & 1U)));
}

enum class test_kind : std::uint8_t {
    accept,         ///< Rule `a` of the chunk matches; its last position is `position`.
    enter,          ///< The operand at edge `a` may be folded; it becomes `position`.
    enter_volatile, ///< Likewise, even if it is volatile.
    multiple,       ///< The constant at `position` is a multiple of `a`.
    expression,     ///< The expression at offset `a` is not zero.
    hook,           ///< The guards of the hook call at offset `a` hold.
    improved,       ///< The root's slot `a` became cheaper since this was last asked.
    result_type,    ///< The root's result number `position` has type `a`.
    arity,          ///< The variadic root has `position` results and `a` operands.
    // These have a second argument.
    is,       ///< The node at `position` has operation `a` and type `b`.
    range,    ///< The constant at `position` is at least `a` and at most `b`, signs folded.
    same,     ///< Edges `a` and `b` lead to the same value.
    features, ///< All of `a` are present, and none of `b`.
};

constexpr bool has_second_argument(test_kind kind) { return kind >= test_kind::is; }

struct test {
    test_kind kind;
    std::uint8_t position;
    std::uint64_t a;
    std::uint64_t b;
    std::size_t subtree_size;
};

[[gnu::always_inline]] constexpr test read_test(byte_reader& code) {
    test read{static_cast<test_kind>(code.byte()), code.byte(), code.number(), 0, 0};
    if (has_second_argument(read.kind)) read.b = code.number();
    if (read.kind != test_kind::accept) read.subtree_size = code.two_bytes();
    return read;
}

/// How a record starts. It goes on with its results (a count, then for each a goal and one
/// argument, or two for a pair) and its steps.
struct rule_header {
    std::uint8_t goal; ///< The statement goal, unless the rule has exactly one result.
    std::int8_t priority;
    std::int32_t bytes;
    std::int32_t cycles;
    std::size_t leaf_count;
    /// With the repeats of leaves that are forms. Each use of a shared node earns a share of its
    /// saving, so a read-modify-write must claim both of its address's.
    std::size_t priced_count;
    const std::uint8_t* leaves; ///< An edge and a goal for each.
    std::size_t entered_count;
    const std::uint8_t* entered; ///< The edge of each position after the root.
};

constexpr byte_reader record_at(const std::uint8_t* chunk, std::size_t rule) {
    return byte_reader(chunk + byte_reader(chunk + 2 * rule).two_bytes());
}

/// One byte holds the count of leaves, and above it that of their repeats.
inline constexpr unsigned repeat_shift = 5;
inline constexpr unsigned max_repeats = 7;

[[gnu::always_inline]] constexpr rule_header read_header(byte_reader& record) {
    rule_header header{};
    header.goal = record.byte();
    header.priority = static_cast<std::int8_t>(record.byte());
    header.bytes = static_cast<std::int32_t>(record.number());
    header.cycles = static_cast<std::int32_t>(record.number());
    const std::size_t counts = record.byte();
    header.leaf_count = counts % (1U << repeat_shift);
    header.priced_count = header.leaf_count + (counts >> repeat_shift);
    header.leaves = record.where();
    record.skip(2 * header.priced_count);
    header.entered_count = record.byte();
    header.entered = record.where();
    record.skip(header.entered_count);
    return header;
}

/// A step is a number. Each value that it produces becomes the next local.
enum step_code : std::uint8_t {
    last_step,
    copy_step,  ///< Then the classes to and from, and an argument.
    hook_step,  ///< Then the offset of a hook call.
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

/// An expression is in postfix order. Any higher code is `first_operator` plus an `operation_id`.
enum expression_code : std::uint8_t {
    last_token,
    number_token,  ///< Then the number, sign folded.
    payload_token, ///< Then a position.
    first_operator,
};

// A hook call is the hooked rule's number, then a byte for each capture: an edge for a leaf, or
// else a position.

} // namespace ctisel::detail
