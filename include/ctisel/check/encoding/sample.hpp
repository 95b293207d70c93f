// Encodes an instruction once, with its least registers, its smallest immediates and the first
// form of each nonterminal. Two instructions with the same sample certainly collide.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/check/encoding/parts.hpp>

namespace ctisel::inline v1::detail::encodings {

struct sample {
    std::uint64_t hash = 0; ///< Of the bytes.
    bool is_valid = true;
    std::int64_t slot_offset = 0; ///< The caller may choose what every frame slot stands for.
};

class sampler {
public:
    constexpr sampler(const class_numbers& numbers, const instruction_model& owner, sample& out)
        : numbers_(numbers), owner_(owner), out_(out) {}

    constexpr void write(const term& part) {
        if (part.kind != word::encoding_part) return write_children(part, 0);
        switch (static_cast<encoding_word>(part.which)) {
        case encoding_word::unit: return write_unit(part);
        case encoding_word::only_if:
            if (value_of(*part.children.items[0]) != 0) write_children(part, 1);
            return;
        case encoding_word::first_fit:
        case encoding_word::relaxed: return write_first_fit(part);
        case encoding_word::piece_of: return static_cast<void>(use_piece(part, false));
        case encoding_word::label_table: return;
        default: return write_children(part, 0);
        }
    }

private:
    constexpr void write_children(const term& part, std::size_t first) {
        for (std::size_t i = first; i < part.children.size; ++i) write(*part.children.items[i]);
    }

    constexpr void write_unit(const term& unit) {
        std::uint64_t bits = 0;
        for_each_attribute(unit, [&](const term& field) {
            if (!is_field(field)) return;
            const field_span place(field);
            const std::int64_t value = value_of(*field.children.items[0]);
            out_.is_valid &=
                place.low <= place.high && place.high < 64 && place.takes(value, value);
            if (out_.is_valid) bits |= place.holding(value);
        });
        for (std::int64_t done = 0; done < unit.value; done += 8, bits >>= 8U)
            out_.hash = mix(out_.hash, (bits & 0xffU) + 1);
    }

    constexpr void write_first_fit(const term& choice) {
        const sample before = out_;
        for (const term* alternative : choice.children) {
            out_ = before;
            write(*alternative);
            if (out_.is_valid) return;
        }
    }

    constexpr std::int64_t value_of(const term& value) {
        return evaluate_immediate(value, [this](const term& leaf) { return value_of_leaf(leaf); });
    }

    constexpr std::int64_t value_of_leaf(const term& value) {
        if (value.kind == word::arg) return value.value < 3 ? arguments_[value.value] : 0;
        if (value.kind == word::slot) return out_.slot_offset;
        if (value.kind == word::imm) return least_of(*value.operand);
        if (value.kind == word::in || value.kind == word::out) {
            const std::size_t position = owner_.find_operand(value.name);
            out_.is_valid &= position != not_found;
            return out_.is_valid ? numbers_.range_of(*owner_.operands[position]).lowest : 0;
        }
        if (is(value, encoding_word::piece_of)) return use_piece(value, true);
        if (!is(value, encoding_word::checked)) return 0; // Every address is zero.
        const std::int64_t checked = value_of(*value.children[0]);
        out_.is_valid &= admits(*value.children[1]->operand, checked);
        return checked;
    }

    constexpr std::int64_t least_of(const operand_model& immediate) {
        if (admits(immediate, 0)) return 0;
        for (const std::int64_t value : {immediate.multiple, immediate.lowest, immediate.highest})
            if (admits(immediate, value)) return value;
        for (const term* guard : immediate.predicates)
            if (guard->kind == word::one_of && admits(immediate, guard->children[0]->value))
                return guard->children[0]->value;
        out_.is_valid = false;
        return 0;
    }

    constexpr const instruction_model& first_form_of(const term& operand) const {
        if (operand.kind == word::in)
            for (const instruction_model* form : numbers_.target.members.forms)
                if (form->produces->name.hash == operand.operand->value_class->name.hash)
                    return *form;
        return no_instruction;
    }

    constexpr std::int64_t use_piece(const term& use, bool is_value) {
        const instruction_model& form = first_form_of(*use.children.items[0]);
        const term* piece = &no_term;
        if (form.is_form && depth_ < 8)
            for_each_attribute(*form.encoding, [&](const term& part) {
                if (part.name.hash == use.name.hash) piece = &part;
            });
        out_.is_valid &= piece->children.size != 0 && use.children.size <= 4;
        if (!out_.is_valid) return 0;
        sampler inner(numbers_, form, out_);
        inner.depth_ = depth_ + 1;
        for (std::size_t i = 1; i < use.children.size; ++i)
            inner.arguments_[i - 1] = value_of(*use.children.items[i]);
        if (is_value) return inner.value_of(*piece->children[0]);
        inner.write(*piece);
        return 0;
    }

    const class_numbers& numbers_;
    const instruction_model& owner_;
    sample& out_;
    std::int64_t arguments_[3]{};
    unsigned depth_ = 0;
};

} // namespace ctisel::inline v1::detail::encodings
