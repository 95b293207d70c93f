// The byte-code of the compact encoder.
//
// A node is a kind and a few bytes, and names its children by two-byte links. A link is a node's
// offset, a small number, or a variable: an operand's value, an argument or `self`.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/emit/encoding_parts.hpp>
#include <ctisel/support/bit_set.hpp>

namespace ctisel::inline v1::detail {

/// The comments say what follows each kind in the byte-code. A list is a count and that many
/// children.
enum class encoding_node : std::uint8_t {
    // Values.
    literal, ///< A width, and that many bytes, signed.
    label,   ///< An operand's position.
    here,
    next_instruction,
    each_label,
    each_entry,
    checked, ///< The value, and a guard on `self`.
    field,   ///< Its lowest bit, its width with `signed_width`, and the value.
    slice,  ///< The same for a field that takes some bits of a value, and then the lowest of those.
    select, ///< A condition and two values.
    piece,  ///< An operand's position, a list of arguments, and its choices.
    // Parts.
    unit,     ///< A size, and a list of values to combine.
    relocate, ///< An operand's position, a size, the number of a patch, and the unit.
    addend,   ///< A value, and the `relocate` that it is for.
    only_if,  ///< The condition, and a part.
    sequence, ///< A list, as are the next two.
    first_fit,
    relaxed,
    label_table, ///< The position of the first variadic operand, and a part.
    no_encoding,
    require, ///< A value that must not be zero. A guard is a part made of these and of fields.
    // Checks. An instruction or a piece is a `body`.
    body,           ///< A list of a check for each operand, and the part or value.
    is_register,    ///< The position of a tie or `absent`, and the `numbers` of those allowed.
    is_of_kind,     ///< An `operand_kind`.
    is_immediate,   ///< A guard on `self`.
    first_operation ///< Plus an `operation_id`. Two operands follow.
};
static_assert(static_cast<unsigned>(encoding_node::first_operation) + standard_operation_count <=
              256);

inline constexpr unsigned signed_width = 0x80;

/// The links that are not offsets, by their high bytes. The low byte is the index or the number.
inline constexpr unsigned variable_links = 0xfe;
inline constexpr unsigned number_links = 0xff;
/// The variables are the arguments, then `self`, and then the operands' values.
inline constexpr unsigned self_variable = max_piece_arguments;
inline constexpr unsigned first_operand_variable = self_variable + 1;
inline constexpr unsigned max_interpreted_operands = 8;

using encoding_node_set = bit_set<encoding_node, 32>;

constexpr std::int64_t read_literal(const std::uint8_t* node) {
    std::size_t width = node[1];
    std::int64_t value = static_cast<std::int8_t>(node[1 + width]); // NOLINT(*-char-misuse)
    while (--width != 0) value = value * 256 + node[1 + width];
    return value;
}

} // namespace ctisel::inline v1::detail
