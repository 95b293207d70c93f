// How instructions and forms become bytes.
#pragma once

#include <cstdint>
#include <ctisel/dsl/operands.hpp>
#include <ctisel/dsl/operations.hpp>
#include <ctisel/dsl/syntax.hpp>

namespace ctisel::inline v1::detail {

/// The words of the kind `word::encoding_part`.
enum class encoding_word : std::uint8_t {
    unit,         ///< Its value is its width in bits, and the children are its fields.
    field,        ///< Its value is its `place`, and the child is what it holds.
    signed_field, ///< It is laid out as `field` is.
    only_if,
    first_fit,
    relaxed,
    label_table,
    piece,
    piece_of,
    checked, ///< Its children are the value and an `imm` with the guards.
    here,
    next_instruction,
    each_label,
    each_entry,
};

template <encoding_word Which, unsigned Number, class... Children>
using encoding_part =
    syntax<word::encoding_part, numbers<static_cast<std::int64_t>(Which), Number>, Children...>;

template <encoding_word Which, class Letters, class... Children>
using named_part =
    syntax<word::encoding_part,
           letters_and_numbers<Letters, numbers<static_cast<std::int64_t>(Which), 0>>, Children...>;

constexpr unsigned place(unsigned high, unsigned low) { return high << 16U | low; }

} // namespace ctisel::inline v1::detail

namespace ctisel::inline v1::dsl {

/// The parts, one after the other; `group`s of them are opened. A form's encoding lists `piece`s.
///
/// A value is a `lit`, an operand, or an integer operation on values, taken at 64 bits. A register
/// stands for its number, a frame slot for its offset, and a label or a symbol for its address.
/// In `op::add<symbol, immediate>`, the immediate becomes the addend of the relocation.
template <class... Parts>
using encoding = detail::list_word<detail::word::encoding, Parts...>;

/// A little-endian number of 8, 16, ... 64 bits, made of fields.
template <unsigned Bits, class... Fields>
using unit = detail::encoding_part<detail::encoding_word::unit, Bits, Fields...>;

/// Bits `High` down to `Low` of a unit. The value must fit, as an unsigned or as a signed number.
template <unsigned High, unsigned Low, class Value>
using field = detail::encoding_part<detail::encoding_word::field, detail::place(High, Low), Value>;
template <unsigned High, unsigned Low, class Value>
using signed_field =
    detail::encoding_part<detail::encoding_word::signed_field, detail::place(High, Low), Value>;

/// Bits `High` down to `Low` of a value: the way to scatter one over several fields.
template <class Value, unsigned High, unsigned Low = High>
using slice = op::bit_and<op::lshr<Value, lit<Low>>, lit<detail::all_ones(High - Low + 1)>>;

/// The value, which fits only if it passes the guards. Immediates have their own guards checked.
template <class Value, class... Guards>
using checked = detail::encoding_part<detail::encoding_word::checked, 0, Value, imm<"", Guards...>>;

/// The parts are present if the value is not zero.
template <class Condition, class... Parts>
using only_if = detail::encoding_part<detail::encoding_word::only_if, 0, Condition, Parts...>;

/// The first alternative whose values all fit. They may not depend on addresses.
template <class... Alternatives>
using first_fit = detail::encoding_part<detail::encoding_word::first_fit, 0, Alternatives...>;

/// The first alternative that reaches its label; list them from short to long. An instruction has
/// at most one of these.
template <class... Alternatives>
using relaxed = detail::encoding_part<detail::encoding_word::relaxed, 0, Alternatives...>;

/// The address of the instruction, and the one just after it.
using here = detail::encoding_part<detail::encoding_word::here, 0>;
using next_instruction = detail::encoding_part<detail::encoding_word::next_instruction, 0>;

/// Ends the encoding of a variadic instruction: the parts are repeated for `each_label` among its
/// further operands. The table starts at `next_instruction`.
template <class... Parts>
using label_table = detail::encoding_part<detail::encoding_word::label_table, 0, Parts...>;
using each_label = detail::encoding_part<detail::encoding_word::each_label, 0>;
/// The address of that label's entry in the table.
using each_entry = detail::encoding_part<detail::encoding_word::each_entry, 0>;

/// What a form contributes to its instruction: either one value, or parts.
template <fixed_string Name, class... ValueOrParts>
using piece =
    detail::named_part<detail::encoding_word::piece, detail::letters<Name>, ValueOrParts...>;

/// The named piece of the form that the operand has. In the piece, `arg<N>` stands for these
/// arguments.
template <class Operand, fixed_string Name, class... Arguments>
using piece_of = detail::named_part<detail::encoding_word::piece_of, detail::letters<Name>, Operand,
                                    Arguments...>;

} // namespace ctisel::inline v1::dsl
