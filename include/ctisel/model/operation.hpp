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
    operation_id id;
    std::uint16_t properties;
    std::uint8_t result_count;
    std::uint8_t operand_count;
    /// The results' types, then the operands': each a `value_type` or a `type_variable`.
    bounded_list<const term*, max_results + max_operands> signature;
    /// For each place in the signature, the first place that has the same variable.
    std::uint8_t same_as[max_results + max_operands];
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

    const list<const term*> results = find_attribute(syntax, word::results).children;
    const list<const term*> operands = find_attribute(syntax, word::takes).children;
    if (results.size > max_results || operands.size > max_operands) {
        operation.fail(tag::limit_exceeded, text_of<"4 results and 8 operands">);
        return operation;
    }
    operation.result_count = static_cast<std::uint8_t>(results.size);
    operation.operand_count = static_cast<std::uint8_t>(operands.size);
    for (const term* result : results) operation.signature.push(result);
    for (const term* operand : operands) operation.signature.push(operand);
    for (std::size_t place = 0; place < operation.signature.size; ++place) {
        std::uint8_t& first = operation.same_as[place];
        while (operation.signature[first]->name != operation.signature[place]->name) ++first;
    }

    const operation_row& row = row_of(operation.id);
    declared_properties declared{0, row.properties};
    for_each_attribute(syntax, [&](const term& attribute) {
        if (attribute.kind == word::property) declared.apply(attribute);
    });
    operation.properties = declared.values;
    operation.width =
        static_cast<width_relation>(find_attribute(syntax, word::width_relation).which);
    operation.memory_bits = static_cast<std::uint16_t>(
        row.memory_bits | find_attribute(syntax, word::memory_width).value);
    operation.immediate_arity = row.immediate_arity == 0 ? not_found : row.immediate_arity;
    return operation;
}

} // namespace ctisel::inline v1::detail
