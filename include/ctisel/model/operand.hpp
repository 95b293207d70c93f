// Register classes, nonterminals and operands, lowered.
#pragma once

#include <cstdint>
#include <ctisel/dsl/registers.hpp>
#include <ctisel/dsl/tablegen.hpp>
#include <ctisel/model/finding.hpp>
#include <ctisel/model/guards.hpp>
#include <ctisel/model/operation.hpp>
#include <ctisel/model/term.hpp>

namespace ctisel::inline v1::detail {

struct held_type {
    const type_model* type;
    upper_bits upper;
};

/// A register class or a nonterminal. Every value that a rule produces is in one.
struct class_model : declaration_model {
    const term* syntax;
    std::uint64_t key; ///< It tells two classes of one name apart.
    bool is_register_class;
    bool is_default;
    bool is_for_calls;
    bool is_for_arrivals;
    std::uint16_t effects; ///< As declared, for a nonterminal.
    bounded_list<held_type, 48> holds;
    type_set standard_types; ///< Those of `holds`.
    list<const term*> registers;
    list<const term*> numbers;
    list<const term*> reserved;
    word relation;             ///< `parts_of`, `joins`, `pairs_of`, or else `foreign`.
    const class_model* parent; ///< Valid if there is a relation.
    text whole; ///< It names the class that its registers are parts of, or else itself.

    constexpr bool is_pair() const { return relation == word::pairs_of; }
    constexpr std::size_t find(type_id type) const {
        for (std::size_t i = 0; i < holds.size; ++i)
            if (holds.items[i].type->id == type) return i;
        return not_found;
    }
};

inline constexpr class_model no_class{};

constexpr type_set types_held(const type_numbering& numbering, const class_model& value_class) {
    type_set types = 0;
    for (const held_type& held : value_class.holds) types |= numbering.set_of(*held.type);
    return types;
}

constexpr unsigned widest_bits(const class_model& value_class) {
    unsigned bits = 0;
    for (const held_type& held : value_class.holds)
        if (held.type->bits > bits) bits = held.type->bits;
    return bits;
}

/// For a class that has a relation.
constexpr const term& parent_term_of(const class_model& value_class) {
    return *find_attribute(*value_class.syntax, value_class.relation).children[0];
}

constexpr void check_register_counts(class_model& value_class) {
    const std::size_t count = value_class.registers.size;
    if (value_class.is_pair() != (count == 0))
        value_class.fail(tag::invalid_register_class, text_of<"registers or pairs_of, not both">);
    if (value_class.numbers.size != 0 && value_class.numbers.size != count)
        value_class.fail(tag::invalid_register_class, text_of<"one number for each register">);
    if (value_class.relation == word::foreign) return;
    if (value_class.parent->is_pair())
        value_class.fail(
            tag::invalid_register_class,
            text_of<"joins or expansions, since pairs cannot nest, in place of the pairs of">,
            value_class.parent->name);
    const std::size_t needed =
        value_class.is_pair() ? 1 : count * (value_class.relation == word::joins ? 2 : 1);
    if (needed > value_class.parent->registers.size)
        value_class.fail(tag::invalid_register_class, text_of<"more registers in">,
                         value_class.parent->name);
}

constexpr class_model lower_class(const term& syntax) {
    class_model value_class{};
    value_class.name = value_class.whole = syntax.name;
    value_class.where = syntax.where;
    value_class.syntax = &syntax;
    value_class.key = declaration_key(syntax);
    value_class.is_register_class = syntax.kind == word::register_class;
    if ((syntax.summary & malformed) != 0) return value_class;
    for_each_attribute(syntax, [&](const term& attribute) {
        switch (attribute.kind) {
        case word::holds:
            for (const term* held : attribute.children) {
                if (held->kind == word::value_type) {
                    value_class.holds.push({held->type, upper_bits::unspecified});
                } else {
                    value_class.holds.push(
                        {held->children[0]->type, static_cast<upper_bits>(held->which)});
                }
            }
            break;
        case word::registers: value_class.registers = attribute.children; break;
        case word::numbered: value_class.numbers = attribute.children; break;
        case word::reserved: value_class.reserved = attribute.children; break;
        case word::default_class: value_class.is_default = true; break;
        case word::call_class: value_class.is_for_calls = true; break;
        case word::arrival_class: value_class.is_for_arrivals = true; break;
        case word::property:
            value_class.effects |= static_cast<std::uint16_t>(attribute.value);
            break;
        case word::parts_of:
        case word::joins:
        case word::pairs_of:
            value_class.relation = attribute.kind;
            value_class.parent = attribute.children[0]->value_class;
            if (attribute.kind == word::parts_of) value_class.whole = value_class.parent->whole;
            break;
        default: break;
        }
    });
    value_class.standard_types = types_held(standard_numbering, value_class);
    if (value_class.holds.overflowed)
        value_class.fail(tag::limit_exceeded, text_of<"48 types in a class">);
    if (value_class.is_register_class) check_register_counts(value_class);
    return value_class;
}

/// Only an immediate has guards that can fail.
struct operand_model : guard_set {
    word kind;
    text name;
    const class_model* value_class; ///< `no_class` unless it is an `in` or an `out`.
    const type_model* type;         ///< `no_type` unless one is stated.
    text tied_to;
    text fixed;
    bool early_clobber;
    list<const term*> attributes;
    /// Operands of one name, kind and class have the same.
    std::uint64_t identity = 0;
    std::uint64_t structure = 0; ///< This takes in its guards and its other attributes too.
    type_set standard_types = 0; ///< Those that it can have as a leaf of a pattern.

    constexpr bool is_register() const { return value_class->is_register_class; }
    constexpr bool is_nonterminal() const {
        return kind == word::in && !value_class->is_register_class;
    }
};

/// The types that an operand's stated type and its class allow.
constexpr type_set types_stated(const type_numbering& numbering, const operand_model& operand) {
    return (operand.type->id == type_id::none ? all_types : numbering.set_of(*operand.type)) &
           (operand.kind != word::in  ? all_types
            : numbering.own.size == 0 ? operand.value_class->standard_types
                                      : types_held(numbering, *operand.value_class));
}

/// The types that an operand can have as a leaf of a pattern.
constexpr type_set types_of_leaf(const type_numbering& numbering, const operand_model& operand) {
    if (operand.kind == word::label) return only_type(type_id::label);
    type_set stated = types_stated(numbering, operand);
    type_set types = operand.kind == word::symbol || operand.kind == word::slot
                         ? numbering.set_of_kinds(static_cast<int>(type_kind::integer))
                         : all_types;
    for (std::size_t i = 0; i < operand.attributes.size; ++i) {
        const term& attribute = *operand.attributes.items[i];
        if (attribute.kind == word::type_variable && (attribute.summary & malformed) == 0)
            types &= numbering.set_of(attribute);
        if (attribute.kind == word::tablegen &&
            attribute.which == static_cast<int>(tablegen_word::borrowed))
            stated = all_types;
    }
    return types & stated;
}

constexpr std::int64_t least_common_multiple(std::int64_t a, std::int64_t b) {
    std::int64_t multiple = a;
    while (b != 0 && multiple % b != 0) multiple += a;
    return multiple;
}

constexpr operand_model lower_operand(word kind, const text& name, list<const term*> attributes) {
    operand_model operand{
        {INT64_MIN, INT64_MAX, 1, {}}, kind, name, &no_class, no_type, {}, {}, false, attributes};
    operand.structure = mix(name.hash, static_cast<unsigned>(kind));
    for (const term* attribute : attributes) {
        operand.structure = mix(operand.structure, attribute->structure);
        switch (attribute->kind) {
        case word::register_class:
        case word::nonterminal: operand.value_class = attribute->value_class; break;
        case word::value_type: operand.type = attribute->type; break;
        case word::tied_to: operand.tied_to = attribute->name; break;
        case word::fixed: operand.fixed = attribute->name; break;
        case word::early_clobber: operand.early_clobber = true; break;
        case word::range:
            if (attribute->value > operand.lowest) operand.lowest = attribute->value;
            if (attribute->highest < operand.highest) operand.highest = attribute->highest;
            break;
        case word::multiple_of:
            operand.multiple = least_common_multiple(operand.multiple, attribute->value);
            break;
        case word::one_of:
        case word::where: operand.predicates = attributes; break;
        default: break;
        }
    }
    operand.identity = name.hash + 3 * operand.value_class->name.hash + static_cast<unsigned>(kind);
    operand.standard_types = types_of_leaf(standard_numbering, operand);
    return operand;
}

} // namespace ctisel::inline v1::detail
