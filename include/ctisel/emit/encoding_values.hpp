// The fields of an encoding, and where they lie in their unit.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/dsl/encoding.hpp>
#include <ctisel/emit/relocation.hpp>
#include <ctisel/model/expanded_immediates.hpp>

namespace ctisel::inline v1::detail {

constexpr bool is_part(const term& part, encoding_word which) {
    return part.kind == word::encoding_part && part.which == static_cast<std::int64_t>(which);
}

constexpr bool mentions(const term& within, word kind) {
    bool found = within.kind == kind;
    for (const term* child : within.children) found = found || mentions(*child, kind);
    return found;
}

struct field_place {
    unsigned low;
    unsigned width;
    bool is_signed;

    constexpr std::uint64_t mask() const { return ~std::uint64_t{0} >> (64 - width) << low; }
    constexpr std::uint64_t holding(std::int64_t value) const {
        return (raw(value) << low) & mask();
    }
    constexpr bool fits(std::int64_t value) const {
        if (width == 64) return true;
        const std::uint64_t bias = is_signed ? std::uint64_t{1} << (width - 1) : 0;
        return (static_cast<std::uint64_t>(value) + bias) >> width == 0;
    }
};

constexpr field_place place_of(const term& field) {
    const auto place = static_cast<unsigned>(field.value);
    return {place & 0xffffU, (place >> 16U) - (place & 0xffffU) + 1,
            is_part(field, encoding_word::signed_field)};
}

/// A unit's fields, with its groups flattened.
struct unit_fields {
    bounded_list<const term*, 64> known;     ///< Those that the encoder fills in.
    bounded_list<const term*, 64> relocated; ///< Those that depend on a symbol.
    std::uint64_t relocated_mask;
};

constexpr unit_fields gather_fields(const term& unit) {
    unit_fields fields{};
    for_each_attribute(unit, [&](const term& field) {
        const field_place place = place_of(field);
        const bool is_relocated = mentions(field, word::symbol);
        (is_relocated ? fields.relocated : fields.known).push(&field);
        if (is_relocated) fields.relocated_mask |= place.mask();
    });
    return fields;
}

template <const term* Unit>
inline constexpr unit_fields fields_of = gather_fields(*Unit);

template <const term* Field, class Leaves>
constexpr std::uint64_t field_bits(Leaves& leaves) {
    constexpr field_place place = place_of(*Field);
    const std::int64_t value = expand_immediate<Field->children[0]>(leaves);
    leaves.require(place.fits(value));
    return place.holding(value);
}

struct relocation_leaves {
    const relocation_addresses& addresses;
    bool fits = true;

    constexpr void require(bool condition) { fits = fits && condition; }

    template <const term* Leaf>
    constexpr std::int64_t leaf() const {
        if constexpr (Leaf->kind == word::symbol) {
            return addresses.symbol;
        } else if constexpr (is_part(*Leaf, encoding_word::here)) {
            return addresses.here;
        } else {
            return addresses.next_instruction;
        }
    }
};

template <const term* Unit>
constexpr bool patch_unit(std::uint64_t& unit, const relocation_addresses& addresses) {
    relocation_leaves leaves{addresses};
    constexpr std::uint64_t kept = ~fields_of<Unit>.relocated_mask;
    [&]<std::size_t... Field>(std::index_sequence<Field...>) {
        unit = ((unit & kept) | ... | field_bits<fields_of<Unit>.relocated[Field]>(leaves));
    }(std::make_index_sequence<fields_of<Unit>.relocated.size>());
    return leaves.fits;
}

} // namespace ctisel::inline v1::detail
