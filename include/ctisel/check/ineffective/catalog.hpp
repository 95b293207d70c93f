// Finds words without an effect in a target's classes, operations, types, features and flags.
#pragma once

#include <cstddef>
#include <ctisel/check/ineffective/report.hpp>

namespace ctisel::inline v1::detail::ineffective {

constexpr void check_held_types(const word_reporter& site, const class_model& value_class) {
    for (std::size_t i = 0; i < value_class.holds.size; ++i) {
        const held_type& held = value_class.holds[i];
        if (value_class.find(held.type->id) != i)
            site.report_in(text_of<"holds">, held.type->name, text_of<"it is listed before">);
        if (!value_class.is_register_class && held.upper != upper_bits::unspecified)
            site.report(held.upper == upper_bits::zeros ? text_of<"zero_extended">
                                                        : text_of<"sign_extended">);
    }
}

/// A type has one default class and one call class, and the last that asks gets the role.
constexpr void check_role(const word_reporter& site, const class_model& value_class,
                          const term& attribute, std::uint8_t type_goals::* role) {
    const target_model& target = site.out.target;
    for (const held_type& held : value_class.holds) {
        if (!target.members.restriction.allows(*held.type)) continue;
        const std::uint8_t chosen = target.goals.types[target.catalog.number_of(*held.type)].*role;
        if (chosen != target.goal_of(value_class, *held.type))
            return site.report(attribute, text_of<"a later class of the same type has it too">);
    }
}

/// A register has one number, which the first class to be numbered gives it.
constexpr void check_numbers(const word_reporter& site, const class_model& value_class) {
    for (std::size_t i = 0; i < value_class.numbers.size; ++i)
        if (site.out.target.registers.named(value_class.registers[i]->name).number !=
            value_class.numbers[i]->value)
            return site.report(text_of<"numbered">, text_of<"another class numbers its registers">);
}

constexpr void check_class_words(reporter& out, const class_model& value_class) {
    const word_reporter site{out, *value_class.syntax};
    const term* relation = &no_term;
    const term* reserved = &no_term;
    for_each_attribute(*value_class.syntax, [&](const term& attribute) {
        switch (attribute.kind) {
        case word::holds: return check_held_types(site, value_class);
        case word::numbered: return check_numbers(site, value_class);
        case word::reserved: return site.note_override(reserved, attribute);
        case word::parts_of:
        case word::joins:
        case word::pairs_of: return site.note_override(relation, attribute);
        case word::default_class:
            return check_role(site, value_class, attribute, &type_goals::for_phis);
        case word::call_class:
            return check_role(site, value_class, attribute, &type_goals::for_calls);
        case word::property:
            if (!adds_effect(attribute, memory_flags | control_flags)) site.report(attribute);
            return;
        default: return site.check_common(attribute);
        }
    });
}

constexpr void check_operation_words(reporter& out, const operation_model& operation) {
    const word_reporter site{out, *operation.syntax};
    word_set seen;
    for_each_attribute(*operation.syntax, [&](const term& attribute) {
        const word kind = attribute.kind;
        const bool first_counts =
            kind == word::width_relation || kind == word::memory_width || kind == word::meaning;
        if (first_counts && seen.contains(kind)) {
            site.report(attribute, text_of<"an earlier one counts">);
        } else if (kind == word::memory_width && !operation.has(loads) && !operation.has(stores)) {
            site.report(attribute, text_of<"it neither loads nor stores">);
        } else if (kind == word::width_relation &&
                   operation.result_count * operation.operand_count == 0) {
            site.report(attribute, text_of<"it lacks a result or an operand">);
        } else if (kind == word::property &&
                   (attribute.which == commutes || attribute.which == chooses) &&
                   operation.operand_count < 2 && !operation.has(takes_any_operands)) {
            site.report(attribute, text_of<"it has fewer than two operands">);
        } else if (kind == word::property) {
            site.check_not_overridden(attribute, operation.properties);
        }
        site.check_common(attribute);
        seen |= word_set::of(kind);
    });
}

constexpr void check_common_words(reporter& out, const term& declared) {
    for (const term* attribute : declared.children)
        word_reporter{out, declared}.check_common(*attribute);
}

constexpr void check_catalog_words(reporter& out) {
    const target_catalog& catalog = out.target.catalog;
    for (const class_model* each : catalog.classes) check_class_words(out, *each);
    for (const operation_model* each : catalog.operations)
        if (static_cast<unsigned>(each->id) >= standard_operation_count)
            check_operation_words(out, *each);
    for (const type_model* each : catalog.types) check_common_words(out, *each->syntax);
    for (const term* each : catalog.features) check_common_words(out, *each);
    for (const term* each : catalog.flags) check_common_words(out, *each);
}

} // namespace ctisel::inline v1::detail::ineffective
