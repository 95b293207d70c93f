// Finds a target's convention, and tells its words apart, before it is lowered.
#pragma once

#include <cstdint>
#include <ctisel/model/catalog.hpp>
#include <ctisel/model/convention_tables.hpp>

namespace ctisel::inline v1::detail {

constexpr bool is_convention_word(const term& at, convention_word which) {
    return at.kind == word::convention && at.which == static_cast<std::uint16_t>(which);
}

/// The target's own convention, or else the first that it inherits, or else `no_term`.
constexpr const term& find_convention(const term& target) {
    const term* own = &no_term;
    const term* inherited = &no_term;
    for_each_attribute(target, [&](const term& attribute) {
        if (own->kind == word::foreign && is_convention_word(attribute, convention_word::whole))
            own = &attribute;
        if (attribute.kind != word::extends) return;
        for (const term* base : attribute.children)
            if (inherited->kind == word::foreign) inherited = &find_convention(*base);
    });
    return own->kind == word::foreign ? *inherited : *own;
}

/// Whether a word says what may replace the instruction or form that it names first.
constexpr bool is_replacement(const term& part) {
    return is_convention_word(part, convention_word::opposites) ||
           (is_convention_word(part, convention_word::recipe) &&
            replaces_instruction(static_cast<recipe_kind>(part.value)));
}

/// Whether a word is for a frame pointer, which a target that is restricted to leaf functions
/// lacks.
constexpr bool is_for_dropped_frame_pointer(const term& part, const restriction& restricted) {
    const bool is_for_one =
        is_convention_word(part, convention_word::frame_pointer) ||
        (is_convention_word(part, convention_word::recipe) &&
         static_cast<recipe_kind>(part.value) == recipe_kind::set_frame_pointer);
    return is_for_one && !restricted.allows(operation_id::call) &&
           !restricted.allows(operation_id::variadic_call);
}

/// Whether a recipe moves registers that the target's restriction leaves untouched.
constexpr bool is_for_unused_class(const term& part, const target_catalog& catalog,
                                   const target_members& members) {
    if (!is_for_a_class(static_cast<recipe_kind>(part.value)) ||
        part.children[0]->kind != word::register_class)
        return false;
    const std::size_t id = catalog.number_of(*part.children[0]->value_class);
    return id != not_found && members.unused_classes.contains(static_cast<unsigned>(id));
}

} // namespace ctisel::inline v1::detail
