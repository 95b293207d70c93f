// Checks that an encoding is made of the right words, which the encoder and later checks rely on.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/check/encoding/parts.hpp>

namespace ctisel::inline v1::detail::encodings {

class shape_check {
public:
    constexpr explicit shape_check(const instruction_model& owner) : owner_(owner) {}

    constexpr finding run() {
        read_part(*owner_.encoding);
        if (relaxed_count_ > 1) fail(text_of<"several relaxed parts">);
        return problem_;
    }

private:
    /// What a value or a part depends on.
    enum source : unsigned { on_operand = 1, on_label = 2, on_position = 4, on_symbol = 8 };

    constexpr unsigned fail(const text& what, const text& name = {}) {
        if (!problem_) problem_ = owner_.blame(tag::invalid_encoding, what, name);
        return 0;
    }

    constexpr unsigned read_parts(const term& parent, std::size_t first) {
        unsigned sources = 0;
        for (std::size_t i = first; i < parent.children.size; ++i)
            sources |= read_part(*parent.children.items[i]);
        return sources;
    }

    constexpr unsigned read_part(const term& part) {
        if (part.kind == word::group || part.kind == word::encoding) return read_parts(part, 0);
        if (part.kind != word::encoding_part) return fail(text_of<"a value outside a field">);
        switch (static_cast<encoding_word>(part.which)) {
        case encoding_word::unit: return read_unit(part);
        case encoding_word::only_if:
            return read_number(*part.children.items[0]) | read_parts(part, 1);
        case encoding_word::relaxed: ++relaxed_count_; return read_parts(part, 0);
        case encoding_word::label_table: return read_parts(part, 0);
        case encoding_word::piece_of: return read_piece_of(part);
        case encoding_word::piece:
            return part.children.size == 1 && is_value(*part.children.items[0])
                       ? read_number(*part.children.items[0])
                       : read_parts(part, 0);
        case encoding_word::first_fit:
            if ((read_parts(part, 0) & (on_label | on_position)) == 0) return on_operand;
            return fail(text_of<"a first_fit that depends on addresses, and so must be relaxed">);
        default: return fail(text_of<"a field or a value outside a unit">);
        }
    }

    static constexpr bool is_value(const term& at) {
        return at.kind == word::encoding_part
                   ? is(at, encoding_word::checked) || is(at, encoding_word::here) ||
                         is(at, encoding_word::next_instruction)
                   : at.kind != word::group;
    }

    constexpr unsigned read_unit(const term& unit) {
        if (unit.value % 8 != 0 || unit.value < 8 || unit.value > 64)
            return fail(text_of<"a unit that is not 1 to 8 whole bytes">);
        unsigned all = 0;
        has_symbol_ = false;
        for_each_attribute(unit, [&](const term& field) { all |= read_field(field, unit.value); });
        return all;
    }

    constexpr unsigned read_field(const term& field, std::int64_t unit_bits) {
        if (!is_field(field)) return fail(text_of<"something other than a field in a unit">);
        const field_span place(field);
        if (place.high < place.low || place.high >= unit_bits)
            return fail(text_of<"a field outside its unit, or with its low bit first">);
        const unsigned sources = read_value(*field.children.items[0]);
        if ((sources & on_symbol) != 0 && (sources & (on_operand | on_label)) != 0)
            return fail(
                text_of<"a field that mixes a symbol with an operand that is not its addend">);
        return sources;
    }

    constexpr unsigned read_piece_of(const term& use) {
        const term& operand = *use.children.items[0];
        if (operand.kind != word::in || operand.operand->is_register() || use.children.size > 4)
            return fail(text_of<"a piece_of without a nonterminal, or with over three arguments">);
        unsigned sources = read_name(operand);
        for (std::size_t i = 1; i < use.children.size; ++i)
            sources |= read_number(*use.children.items[i]);
        return sources;
    }

    /// A value that the encoder must know at once.
    constexpr unsigned read_number(const term& value) {
        const unsigned sources = read_value(value);
        return (sources & on_symbol) == 0 ? sources : fail(text_of<"a symbol outside a field">);
    }

    constexpr unsigned read_value(const term& value) {
        if (value.kind == word::lit) return 0;
        if (value.kind == word::operation) {
            if (!is_arithmetic(value))
                return fail(text_of<"an operation that it cannot compute:">, value.name);
            if (const term& addend = addend_in(value); addend.kind == word::imm) {
                read_name(*value.children.items[0]);
                read_name(*value.children.items[1]);
                return note_symbol(addend.name);
            }
            unsigned sources = 0;
            for (std::size_t i = 0; i < value.children.size; ++i)
                sources |= read_value(*value.children.items[i]);
            return sources;
        }
        if (value.kind == word::in && !value.operand->is_register())
            return fail(text_of<"no piece_of around">, value.name);
        if (value.kind == word::symbol) note_symbol({});
        if (is_operand(value)) return read_name(value);
        if (value.kind == word::arg && value.value < 3) return on_operand;
        if (is(value, encoding_word::piece_of)) return read_piece_of(value);
        if (is(value, encoding_word::each_label)) return on_label;
        if (is(value, encoding_word::each_entry)) return on_position;
        if (is(value, encoding_word::here) || is(value, encoding_word::next_instruction))
            return on_position;
        if (!is(value, encoding_word::checked))
            return fail(text_of<"no value where one is needed">);
        if (!find_fault_in_guards(*value.children.items[1]->operand).empty())
            return fail(text_of<"a guard that is not arithmetic on self">);
        return read_value(*value.children.items[0]);
    }

    /// A unit gets one relocation, and so has one addend.
    constexpr unsigned note_symbol(const text& addend) {
        if (has_symbol_ && addend != addend_)
            fail(text_of<"a unit that uses its symbol with different addends">);
        has_symbol_ = true;
        addend_ = addend;
        return on_symbol;
    }

    constexpr unsigned read_name(const term& operand) {
        if (owner_.find_operand(operand.name) == not_found && !problem_)
            problem_ = owner_.blame(tag::unknown_operand, operand.name, text_of<"encoding">);
        return operand.kind == word::symbol  ? on_symbol
               : operand.kind == word::label ? on_label
                                             : on_operand;
    }

    const instruction_model& owner_;
    finding problem_{};
    unsigned relaxed_count_ = 0;
    bool has_symbol_ = false; ///< Whether the present unit has used a symbol.
    text addend_{};
};

constexpr void check_shape(reporter& out, const instruction_model& owner) {
    out.report_unwaivable(shape_check(owner).run());
}

template <class Target>
inline constexpr finding_list malformed_encodings_of =
    check_each<Target, with_encoding_of<Target>, check_shape, encodings_in_batch>();

/// The instructions and forms with a well-formed encoding, which the other checks can read.
template <class Target>
inline constexpr instruction_pointers encoded_of =
    without_broken(with_encoding_of<Target>, malformed_encodings_of<Target>);

} // namespace ctisel::inline v1::detail::encodings
