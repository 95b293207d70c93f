// Numbers the classes, types, operations, features and flags that a target's members mention.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/dsl/operations.hpp>
#include <ctisel/model/joined_registers.hpp>
#include <ctisel/model/lower.hpp>
#include <ctisel/model/members.hpp>

namespace ctisel::inline v1::detail {

inline constexpr std::size_t max_classes = 128;
inline constexpr std::size_t max_types = 57; ///< The nine standard ones, and 48 of a target's own.
inline constexpr std::size_t max_operations = 8192;
inline constexpr std::size_t max_features = 128;
inline constexpr std::size_t max_flags = 32;

/// Every target knows these, since leaves match them or the selector handles them itself.
inline constexpr const term* leaf_operations[] = {
    &term_of<dsl::op::constant<>>,   &term_of<dsl::op::symbol<>>,
    &term_of<dsl::op::frame_slot<>>, &term_of<dsl::op::label<>>,
    &term_of<dsl::op::argument<>>,   &term_of<dsl::op::machine_register<>>,
    &term_of<dsl::op::undefined<>>,  &term_of<dsl::op::phi<>>};

/// Each declaration's number is its position here. The standard types come first, at their
/// `type_id`s.
struct target_catalog : declaration_model {
    keyed_list<const class_model*, max_classes> classes;
    keyed_list<const type_model*, max_types> types;
    keyed_list<const operation_model*, max_operations> operations;
    keyed_list<const term*, max_features> features;
    keyed_list<const term*, max_flags> flags;
    /// The latest class or operation for each value of a hash. Nearly every mention is of one of
    /// these, and then costs no search.
    std::uint64_t recent[256];
    const detail::restriction* restriction; ///< Operations that it rules out get no number.

    constexpr std::size_t number_of(const class_model& value_class) const {
        return classes.find(value_class.name.hash);
    }
    constexpr std::size_t number_of(const type_model& type) const {
        return type.id <= type_id::f64 ? static_cast<std::size_t>(type.id)
                                       : types.find(static_cast<std::size_t>(type.id));
    }
    constexpr std::size_t number_of(operation_id id) const {
        return operations.find(static_cast<std::uint64_t>(id));
    }
    /// The number of the first class that lists a register, or `not_found`.
    constexpr std::size_t class_with(const text& register_name) const {
        for (std::size_t id = 0; id < classes.size; ++id)
            for (const term* member : classes[id]->registers)
                if (member->name == register_name) return id;
        return not_found;
    }
};

/// Adds a declaration unless it is known. A second one of the same name is a mistake, since each
/// would silently stand for the other.
template <class List, class Declaration>
constexpr bool add_if_new(List& known, std::uint64_t key, const Declaration& declared,
                          finding& problem) {
    const std::size_t count = known.size;
    const std::size_t position = known.add(key, &declared);
    if (position != count && known.items[position]->where.line != declared.where.line &&
        !known.overflowed && !problem)
        problem = {tag::duplicate_name,
                   declared.name,
                   declared.where,
                   {known[position]->name},
                   known[position]->where};
    return position == count;
}

constexpr void add_features_and_flags(target_catalog& catalog, const term& within) {
    if ((within.summary & (has_features | has_machine_state)) == 0) return;
    if (within.kind == word::flag &&
        !add_if_new(catalog.flags, within.name.hash, within, catalog.problem))
        return;
    if (within.kind == word::feature &&
        !add_if_new(catalog.features, within.name.hash, within, catalog.problem))
        return;
    if (within.kind == word::emit) return; // The instruction is a member itself.
    if (within.kind == word::fragment)
        for (const term* body : within.definition->children) add_features_and_flags(catalog, *body);
    for (std::size_t i = 0; i < within.children.size; ++i)
        if ((within.children.items[i]->summary & (has_features | has_machine_state)) != 0)
            add_features_and_flags(catalog, *within.children.items[i]);
}

constexpr void add_to(target_catalog& catalog, const type_model& type) {
    const type_model& known =
        *catalog.types[catalog.types.add(static_cast<std::uint64_t>(type.id), &type)];
    if (!type.is_standard() && !catalog.types.overflowed &&
        (known.name != type.name || known.bits != type.bits))
        catalog.fail(tag::duplicate_name, type.name);
}

constexpr void add_to(target_catalog& catalog, const class_model& value_class) {
    catalog.recent[value_class.key % 256] = value_class.key;
    if (value_class.name.size == 0 ||
        !add_if_new(catalog.classes, value_class.name.hash, value_class, catalog.problem))
        return;
    catalog.fail(value_class.problem);
    for (const held_type& held : value_class.holds) add_to(catalog, *held.type);
    if (value_class.relation != word::foreign) add_to(catalog, *value_class.parent);
}

constexpr void add_to(target_catalog& catalog, const operation_model& operation) {
    catalog.recent[operation.key % 256] = operation.key;
    if (catalog.restriction->allows(operation.id) &&
        add_if_new(catalog.operations, static_cast<std::uint64_t>(operation.id), operation,
                   catalog.problem))
        catalog.fail(operation.problem);
}

constexpr void add_to(target_catalog& catalog, const instruction_model& instruction) {
    if (instruction.is_form) add_to(catalog, *instruction.produces);
    for (std::size_t i = 0; i < instruction.operands.size; ++i) {
        const class_model& used = *instruction.operands.items[i]->value_class;
        if (used.key != 0 && catalog.recent[used.key % 256] != used.key) add_to(catalog, used);
    }
    if ((instruction.syntax->summary & (has_features | has_machine_state)) != 0)
        add_features_and_flags(catalog, *instruction.syntax);
}

constexpr void add_to(target_catalog& catalog, const rule_model& rule) {
    if (rule.problem.tag != tag::none) return;
    const bool has_types = (rule.syntax->summary & has_own_types) != 0;
    for (std::size_t i = 0; i < rule.nodes.size; ++i) {
        const term& source = *rule.nodes.items[i].source;
        if (source.kind == word::operation) {
            if (catalog.recent[source.operation->key % 256] != source.operation->key)
                add_to(catalog, *source.operation);
        } else if (source.kind == word::in && !rule.is_own_pattern) {
            const class_model& used = *source.operand->value_class;
            if (catalog.recent[used.key % 256] != used.key) add_to(catalog, used);
        }
        if (has_types && !rule.nodes.items[i].type->is_standard())
            add_to(catalog, *rule.nodes.items[i].type);
    }
    if (rule.is_own_pattern) return;
    for (std::size_t i = 0; i < rule.results.size; ++i) {
        const class_model& used = *rule.results.items[i].value_class;
        if (catalog.recent[used.key % 256] != used.key) add_to(catalog, used);
    }
    add_features_and_flags(catalog, *rule.syntax);
}

constexpr void add_attribute(target_catalog& catalog, const term& attribute) {
    if (class_words.contains(attribute.kind)) add_to(catalog, *attribute.value_class);
    if (attribute.kind == word::operation) add_to(catalog, *attribute.operation);
    if (attribute.kind == word::value_type) add_to(catalog, *attribute.type);
    if (attribute.kind == word::legal || attribute.kind == word::operations ||
        attribute.kind == word::types || attribute.kind == word::convention ||
        attribute.kind == word::results || attribute.kind == word::takes ||
        attribute.kind == word::group) {
        for (const term* child : attribute.children) add_attribute(catalog, *child);
    } else {
        add_features_and_flags(catalog, attribute);
    }
}

constexpr target_catalog make_catalog(const target_members& members) {
    target_catalog catalog{};
    catalog.name = members.name;
    catalog.where = members.where;
    catalog.restriction = &members.restriction;
    for (const type_model& type : standard_types) add_to(catalog, type);
    for (const term* leaf : leaf_operations)
        catalog.operations.add(static_cast<std::uint64_t>(leaf->operation->id), leaf->operation);
    for (const term* attribute : members.attributes)
        if (attribute->kind != word::scheduling && attribute->kind != word::convention &&
            attribute->kind != word::restricted_to)
            add_attribute(catalog, *attribute);
    for (const instruction_model* instruction : members.instructions) add_to(catalog, *instruction);
    for (const instruction_model* form : members.forms) add_to(catalog, *form);
    for (const rule_model* rule : members.rules) add_to(catalog, *rule);
    for (const term* attribute : members.attributes)
        if (attribute->kind == word::convention) add_attribute(catalog, *attribute);

    if (catalog.classes.overflowed) catalog.fail(tag::limit_exceeded, text_of<"128 classes">);
    if (catalog.types.overflowed)
        catalog.fail(tag::limit_exceeded, text_of<"48 value types besides the standard ones">);
    if (catalog.operations.overflowed)
        catalog.fail(tag::limit_exceeded, text_of<"8192 operations">);
    if (catalog.features.overflowed) catalog.fail(tag::limit_exceeded, text_of<"128 features">);
    if (catalog.flags.overflowed) catalog.fail(tag::limit_exceeded, text_of<"32 flags">);
    return catalog;
}

} // namespace ctisel::inline v1::detail
