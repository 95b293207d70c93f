// Value types and operations, lowered.
#pragma once

#include <cstdint>
#include <ctisel/dsl/operation_table.hpp>
#include <ctisel/model/finding.hpp>
#include <ctisel/model/term.hpp>

namespace ctisel::inline v1::detail {

inline constexpr unsigned standard_type_count = static_cast<unsigned>(type_id::f64) + 1;
inline constexpr unsigned max_operands = 8;
inline constexpr unsigned max_results = 4;

struct type_model {
    text name;
    type_id id;
    type_kind kind;
    std::uint16_t bits;
    const term* syntax = &no_term;

    constexpr bool is_standard() const { return static_cast<unsigned>(id) < standard_type_count; }
};

/// By `type_id`.
inline constexpr type_model standard_types[standard_type_count] = {
    {text_of<"none">, type_id::none, {}, 0},
    {text_of<"label">, type_id::label, type_kind::label, 0},
    {text_of<"i1">, type_id::i1, type_kind::boolean, 1},
    {text_of<"i8">, type_id::i8, type_kind::integer, 8},
    {text_of<"i16">, type_id::i16, type_kind::integer, 16},
    {text_of<"i32">, type_id::i32, type_kind::integer, 32},
    {text_of<"i64">, type_id::i64, type_kind::integer, 64},
    {text_of<"f32">, type_id::f32, type_kind::floating, 32},
    {text_of<"f64">, type_id::f64, type_kind::floating, 64},
};
inline constexpr const type_model* no_type = &standard_types[0];

/// One bit for each standard type, at its `type_id`. The bits above stand for the user's own types.
using type_set = std::uint64_t;
inline constexpr type_set all_types = ~type_set{0};

constexpr type_set only_type(type_id standard) {
    return type_set{1} << static_cast<unsigned>(standard);
}

/// Gives each of the user's types a bit. Most rules mention none, so lowering notes the sets of
/// classes, operands and signatures as they are without any.
struct type_numbering {
    list<const type_model*> own{};

    constexpr const type_model& at(std::size_t bit) const {
        return bit < standard_type_count ? standard_types[bit] : *own[bit - standard_type_count];
    }
    constexpr type_set set_of(const type_model& type) const {
        if (type.is_standard()) return only_type(type.id);
        for (std::size_t i = 0; i < own.size; ++i)
            if (own[i]->id == type.id) return type_set{1} << (standard_type_count + i);
        return 0;
    }
    constexpr type_set set_of_kinds(std::int64_t kinds) const {
        using enum type_id;
        constexpr type_set integers =
            only_type(i8) | only_type(i16) | only_type(i32) | only_type(i64);
        constexpr type_set floats = only_type(f32) | only_type(f64);
        type_set types = ((kinds & static_cast<int>(type_kind::boolean)) != 0 ? only_type(i1) : 0) |
                         ((kinds & static_cast<int>(type_kind::integer)) != 0 ? integers : 0) |
                         ((kinds & static_cast<int>(type_kind::floating)) != 0 ? floats : 0);
        if ((kinds & static_cast<int>(type_kind::label)) != 0) types |= only_type(label);
        for (std::size_t i = 0; i < own.size; ++i)
            if ((kinds & static_cast<int>(own[i]->kind)) != 0) types |= set_of(*own[i]);
        return types;
    }
    /// The types that a place in a signature allows.
    constexpr type_set set_of(const term& place) const {
        if (place.kind == word::value_type) return set_of(*place.type);
        type_set types = set_of_kinds(place.which);
        for (std::size_t i = 0; i < place.children.size; ++i)
            types |= set_of(*place.children[i]->type);
        return types;
    }
};
inline constexpr type_numbering standard_numbering{};

/// A user's type or operation is identified by a hash of its name, so that an IR can use it
/// without knowing any target. Targets check for collisions.
template <class Id, class Number>
constexpr Id identify(const term& syntax) {
    const term& standard = find_attribute(syntax, word::standard);
    if (standard.kind == word::standard) return static_cast<Id>(standard.value);
    constexpr auto top_bit = static_cast<Number>(Number{1} << (8 * sizeof(Number) - 1));
    return static_cast<Id>(static_cast<Number>(mix(syntax.name.hash, 0) | top_bit));
}

constexpr type_model lower_type(const term& syntax) {
    return {syntax.name, identify<type_id, std::uint16_t>(syntax),
            static_cast<type_kind>(syntax.which), static_cast<std::uint16_t>(syntax.value),
            &syntax};
}

/// Properties that are each true, false or not stated.
struct declared_properties {
    std::uint16_t stated;
    std::uint16_t values;

    constexpr void apply(const term& property) {
        stated = static_cast<std::uint16_t>(stated | property.which);
        values = static_cast<std::uint16_t>((values & ~property.which) | property.value);
    }
};

struct operation_model : declaration_model {
    const term* syntax;
    std::uint64_t key; ///< It tells two operations of one name apart.
    operation_id id;
    std::uint16_t properties;
    std::uint8_t result_count;
    std::uint8_t operand_count;
    /// The results' types, then the operands': each a `value_type` or a `type_variable`.
    bounded_list<const term*, max_results + max_operands> signature;
    /// For each place in the signature, the first place that has the same variable.
    std::uint8_t same_as[max_results + max_operands];
    type_set allowed[max_results + max_operands]; ///< The standard types of each such first place.
    width_relation width;
    std::uint16_t memory_bits; ///< Zero where an access is as wide as its value.
    /// Its number of operands in expressions over immediates, or `not_found` if it is not allowed
    /// there.
    std::size_t immediate_arity;

    constexpr bool has(property which) const { return (properties & which) != 0; }
    constexpr bool is_variadic() const {
        return (properties & (takes_any_operands | gives_any_results)) != 0;
    }
};

/// Whether a place in a signature, which is a type or a type variable, allows a type.
constexpr bool allows(const term& place, const type_model& type) {
    if (place.kind == word::value_type) return place.type->id == type.id;
    for (std::size_t i = 0; i < place.children.size; ++i)
        if (place.children.items[i]->type->id == type.id) return true;
    return (place.which & static_cast<std::int64_t>(type.kind)) != 0;
}

constexpr operation_model lower_operation(const term& syntax) {
    operation_model operation{};
    operation.name = syntax.name;
    operation.where = syntax.where;
    operation.id = identify<operation_id, std::uint32_t>(syntax);
    operation.syntax = &syntax;
    operation.key = declaration_key(syntax);

    const operation_row& row = row_of(operation.id);
    declared_properties declared{0, row.properties};
    for_each_attribute(syntax, word::property, [&](const term& stated) { declared.apply(stated); });
    operation.properties = declared.values;

    const list<const term*> results = find_attribute(syntax, word::results).children;
    const list<const term*> operands = find_attribute(syntax, word::takes).children;
    if (results.size > max_results || operands.size > max_operands) {
        operation.fail(tag::limit_exceeded, text_of<"4 results and 8 operands">);
        return operation;
    }
    operation.result_count = static_cast<std::uint8_t>(results.size);
    operation.operand_count = static_cast<std::uint8_t>(operands.size);
    operation.signature.size = results.size + operands.size;
    for (std::size_t place = 0; place < operation.signature.size; ++place) {
        const term& variable =
            *(place < results.size ? results.items[place] : operands.items[place - results.size]);
        operation.signature.items[place] = &variable;
        std::uint8_t first = 0;
        while (operation.signature.items[first]->name.hash != variable.name.hash) ++first;
        operation.same_as[place] = first;
        if (first == place && (syntax.summary & malformed) == 0)
            operation.allowed[place] = standard_numbering.set_of(variable);
    }

    operation.width =
        static_cast<width_relation>(find_attribute(syntax, word::width_relation).which);
    operation.memory_bits = static_cast<std::uint16_t>(
        row.memory_bits | find_attribute(syntax, word::memory_width).value);
    operation.immediate_arity = row.immediate_arity == 0 ? not_found : row.immediate_arity;
    return operation;
}

} // namespace ctisel::inline v1::detail
