// What a linker can know of an encoding: its fixed bits, and its units that have a symbol.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/emit/encoding_values.hpp>
#include <ctisel/emit/relocation_kind.hpp>
#include <ctisel/model/expressions.hpp>

namespace ctisel::inline v1::detail {

class encoding_outline {
public:
    struct symbol_unit {
        const term* unit;
        std::uint8_t offset;
        relocation_origin origin;
    };

    fixed_bits fixed{};
    bounded_list<symbol_unit, 8> units{};

    constexpr explicit encoding_outline(const term& parts) {
        for (const term* part : parts.children) add(*part);
        if (is_plain_) return;
        fixed = {};
        for (std::size_t i = 0; i < units.size; ++i) units[i].offset = 0;
    }

private:
    static constexpr bool is_constant(const term& value) {
        if (!is_arithmetic(value)) return value.kind == word::lit;
        for (const term* operand : value.children)
            if (!is_constant(*operand)) return false;
        return true;
    }

    static constexpr bool uses(const term& value, encoding_word leaf) {
        bool found = encodings::is(value, leaf);
        for (const term* child : value.children) found = found || uses(*child, leaf);
        return found;
    }

    static constexpr relocation_origin origin_of(const term& unit) {
        relocation_origin origin = relocation_origin::zero;
        for (const term* field : gather_fields(unit).relocated) {
            if (uses(*field, encoding_word::here)) origin = relocation_origin::here;
            if (uses(*field, encoding_word::next_instruction))
                origin = relocation_origin::next_instruction;
        }
        return origin;
    }

    constexpr void add(const term& part) {
        if (encodings::is(part, encoding_word::unit)) return add_unit(part);
        if (part.kind != word::group) is_plain_ = false;
        if (part.kind == word::group || part.kind == word::encoding_part)
            for (const term* child : part.children) add(*child);
    }

    constexpr void add_unit(const term& unit) {
        if (mentions(unit, word::symbol)) units.push({&unit, fixed.length, origin_of(unit)});
        const auto size = static_cast<std::size_t>(unit.value / 8);
        if (fixed.length + size > fixed_bits::most_bytes) is_plain_ = false;
        if (!is_plain_) return;
        std::uint64_t mask = 0;
        std::uint64_t bits = 0;
        for_each_attribute(unit, [&](const term& field) {
            if (!encodings::is_field(field) || !is_constant(*field.children[0])) return;
            const field_span place(field);
            mask |= place.mask();
            bits |= place.holding(
                evaluate_immediate(*field.children[0], [](const term&) { return 0; }));
        });
        for (std::size_t i = 0; i < size; ++i, ++fixed.length, mask >>= 8U, bits >>= 8U) {
            fixed.mask[fixed.length] = static_cast<std::uint8_t>(mask);
            fixed.bits[fixed.length] = static_cast<std::uint8_t>(bits);
        }
    }

    bool is_plain_ = true; ///< Whether it is a short, unconditional row of units.
};

} // namespace ctisel::inline v1::detail
