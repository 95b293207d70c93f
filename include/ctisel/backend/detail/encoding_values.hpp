// Expands the values and fields of an encoding into code.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/backend/relocation.hpp>
#include <ctisel/dsl/encoding.hpp>
#include <ctisel/model/integer_operations.hpp>
#include <ctisel/model/operand.hpp>
#include <ctisel/model/term.hpp>
#include <utility>

namespace ctisel::inline v1::detail {

constexpr bool is_part(const term& part, encoding_word which) {
    return part.kind == word::encoding_part && part.first == static_cast<std::int64_t>(which);
}

constexpr bool mentions(const term& within, word kind) {
    bool found = within.kind == kind;
    for (const term* child : within.children) found = found || mentions(*child, kind);
    return found;
}

template <const term* Parent>
using child_indices = std::make_index_sequence<Parent->children.size>;

/// Evaluates an expression. `Leaves` has `leaf<Term>()` and `require(bool)`.
template <const term* Value, class Leaves>
constexpr std::int64_t encoding_value(Leaves& leaves);

struct guarded_value {
    std::int64_t self;

    template <const term* Leaf>
    constexpr std::int64_t leaf() const {
        return self;
    }
};

template <const term* Guard, std::size_t... Child>
constexpr bool passes_predicate(std::int64_t value, std::index_sequence<Child...> /*children*/) {
    if constexpr (Guard->kind == word::one_of) {
        constexpr std::int64_t members[] = {Guard->children[Child]->first...};
        return ((value == members[Child]) || ...);
    } else if constexpr (Guard->kind == word::where) {
        guarded_value leaves{value};
        return encoding_value<Guard->children[0]>(leaves) != 0;
    } else {
        return true;
    }
}

/// As `admits`, but expanded, so that no term reaches the program.
template <const operand_model* Immediate>
constexpr bool passes_guards(std::int64_t value) {
    constexpr std::int64_t lowest = Immediate->lowest;
    constexpr std::int64_t highest = Immediate->highest;
    constexpr std::int64_t multiple = Immediate->multiple;
    if (value < lowest || value > highest || value % multiple != 0) return false;
    if constexpr (Immediate->has_predicates) {
        return [value]<std::size_t... Guard>(std::index_sequence<Guard...>) {
            return (passes_predicate<Immediate->attributes[Guard]>(
                        value, child_indices<Immediate->attributes[Guard]>()) &&
                    ...);
        }(std::make_index_sequence<Immediate->attributes.size>());
    } else {
        return true;
    }
}

/// The switch in `apply_to_immediates` is too large to be inlined, so the common cases are here.
template <operation_id Operation>
constexpr std::int64_t apply_operation(std::int64_t a, std::int64_t b = 0, std::int64_t c = 0) {
    const auto ua = static_cast<std::uint64_t>(a);
    const auto ub = static_cast<std::uint64_t>(b);
    switch (Operation) {
    case operation_id::bit_and: return a & b;
    case operation_id::bit_or: return a | b;
    case operation_id::bit_xor: return a ^ b;
    case operation_id::add: return static_cast<std::int64_t>(ua + ub);
    case operation_id::sub: return static_cast<std::int64_t>(ua - ub);
    case operation_id::shl: return static_cast<std::int64_t>(ua << (ub % 64));
    case operation_id::lshr: return static_cast<std::int64_t>(ua >> (ub % 64));
    case operation_id::eq: return a == b ? 1 : 0;
    case operation_id::ne: return a != b ? 1 : 0;
    case operation_id::ult: return ua < ub ? 1 : 0;
    case operation_id::uge: return ua >= ub ? 1 : 0;
    case operation_id::select: return a != 0 ? b : c;
    default: return apply_to_immediates(Operation, a, b, c);
    }
}

template <const term* Value, class Leaves, std::size_t... Child>
constexpr std::int64_t operation_value(Leaves& leaves, std::index_sequence<Child...> /*children*/) {
    return apply_operation<Value->operation->id>(encoding_value<Value->children[Child]>(leaves)...);
}

template <const term* Value, class Leaves>
constexpr std::int64_t encoding_value(Leaves& leaves) {
    if constexpr (Value->kind == word::lit) {
        constexpr std::int64_t literal = Value->first;
        return literal;
    } else if constexpr (Value->kind == word::operation) {
        return operation_value<Value>(leaves, child_indices<Value>());
    } else if constexpr (is_part(*Value, encoding_word::checked)) {
        const std::int64_t value = encoding_value<Value->children[0]>(leaves);
        leaves.require(passes_guards<Value->children[1]->operand>(value));
        return value;
    } else {
        return leaves.template leaf<Value>();
    }
}

struct field_place {
    unsigned low;
    unsigned width;
    bool is_signed;

    constexpr std::uint64_t mask() const { return ~std::uint64_t{0} >> (64 - width) << low; }
    constexpr bool fits(std::int64_t value) const {
        if (width == 64) return true;
        const std::uint64_t bias = is_signed ? std::uint64_t{1} << (width - 1) : 0;
        return (static_cast<std::uint64_t>(value) + bias) >> width == 0;
    }
};

constexpr field_place place_of(const term& field) {
    const auto place = static_cast<unsigned>(field.second);
    return {place & 0xffffU, (place >> 16U) - (place & 0xffffU) + 1,
            is_part(field, encoding_word::signed_field)};
}

/// A unit's fields, with groups opened.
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
    const std::int64_t value = encoding_value<Field->children[0]>(leaves);
    leaves.require(place.fits(value));
    return (static_cast<std::uint64_t>(value) << place.low) & place.mask();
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
