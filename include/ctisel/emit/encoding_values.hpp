// The fields of an encoding, and where they lie in their unit.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/check/encoding/parts.hpp>
#include <ctisel/emit/relocation.hpp>
#include <ctisel/model/expanded_immediates.hpp>

namespace ctisel::inline v1::detail {

using encodings::field_span;

constexpr bool contains_term(const term& within, const auto& is_wanted) {
    bool found = is_wanted(within);
    for (std::size_t i = 0; i < within.children.size && !found; ++i)
        found = contains_term(*within.children.items[i], is_wanted);
    return found;
}

constexpr bool mentions(const term& within, word kind) {
    return contains_term(within, [kind](const term& each) { return each.kind == kind; });
}

constexpr bool mentions(const term& within, encoding_word which) {
    return contains_term(within, [which](const term& each) { return encodings::is(each, which); });
}

/// Whether a part's size may depend on where its instruction lies, as that of padding does.
constexpr bool is_padding(const term& part) {
    if (encodings::is(part, encoding_word::only_if))
        return mentions(*part.children.items[0], encoding_word::here);
    return encodings::is(part, encoding_word::piece_of) && mentions(part, encoding_word::here);
}

constexpr bool has_padding(const term& within) {
    if (encodings::is(within, encoding_word::unit)) return false;
    bool found = is_padding(within);
    for (const term* child : within.children) found = found || has_padding(*child);
    return found;
}

/// The immediate that a unit adds to its symbol, or `no_term`.
constexpr const term& find_addend(const term& within) {
    if (const term& own = encodings::addend_in(within); own.kind == word::imm) return own;
    for (const term* child : within.children)
        if (const term& found = find_addend(*child); found.kind == word::imm) return found;
    return no_term;
}

/// A hash of what a term says, which tells whether two parts of encodings are the same. An
/// addend makes no difference, since it is not in a unit's patch.
constexpr std::uint64_t fingerprint(const term& it) {
    if (encodings::addend_in(it).kind == word::imm)
        return fingerprint(*it.children[it.children[0]->kind == word::symbol ? 0 : 1]);
    std::uint64_t key = mix(mix(mix(it.name.hash, static_cast<std::uint64_t>(it.kind)),
                                static_cast<std::uint64_t>(it.which)),
                            static_cast<std::uint64_t>(it.value));
    if (it.kind == word::operation) key = mix(key, static_cast<std::uint64_t>(it.operation->id));
    for (const term* child : it.children) key = mix(key, fingerprint(*child));
    return key;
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
        const field_span place(field);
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
    constexpr field_span place(*Field);
    const std::int64_t value = expand_immediate<Field->children[0]>(leaves);
    leaves.require(place.fits(value));
    return place.holding(value);
}

template <const term* Checked, class Leaves>
constexpr std::int64_t checked_value(Leaves& leaves) {
    const std::int64_t value = expand_immediate<Checked->children[0]>(leaves);
    leaves.require(passes_guards<Checked->children[1]->operand>(value));
    return value;
}

struct relocation_leaves {
    const relocation_addresses& addresses;
    bool fits = true;

    constexpr void require(bool condition) { fits = fits && condition; }

    template <const term* Leaf>
    constexpr std::int64_t leaf() {
        if constexpr (Leaf->kind == word::symbol) {
            return addresses.symbol;
        } else if constexpr (Leaf->kind == word::imm) {
            return 0; // It is the addend, which the symbol's address includes.
        } else if constexpr (encodings::is(*Leaf, encoding_word::here)) {
            return addresses.here;
        } else if constexpr (encodings::is(*Leaf, encoding_word::checked)) {
            return checked_value<Leaf>(*this);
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
