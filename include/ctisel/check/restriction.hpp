// Checks that a target keeps something for all that its last `restricted_to` lists.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/model/findings.hpp>

namespace ctisel::inline v1::detail {

constexpr void check_listed_types(reporter& out, const term& restricted) {
    const target_members& kept = out.target.members;
    for_each_listed(restricted, word::types, [&](const term& listed) {
        bool is_held =
            listed.type->id == type_id::label || (listed.type->is_standard() && kept.has_plan());
        for (const class_model* each : out.target.catalog.classes)
            is_held |= each->is_register_class && each->find(listed.type->id) != not_found;
        if (!is_held || !kept.restriction.allows(*listed.type))
            out.report_unwaivable(
                kept.blame(tag::invalid_restriction, listed.name, text_of<"register class">));
    });
}

constexpr void check_listed_operations(reporter& out, const term& restricted) {
    const target_members& kept = out.target.members;
    const target_catalog& catalog = out.target.catalog;
    bool is_matched[max_operations]{};
    for (const rule_model* rule : kept.rules)
        for (const pattern_node& node : rule->nodes)
            if (node.source->kind != word::in)
                is_matched[catalog.number_of(matched_operation(*node.source))] = true;
    for_each_listed(restricted, word::operations, [&](const term& listed) {
        const std::size_t number = catalog.number_of(listed.operation->id);
        const bool needs_rule = row_of(listed.operation->id).kind != operation_kind::pinned;
        const bool is_planned = is_expandable(row_of(listed.operation->id)) && kept.has_plan();
        if (!needs_no_listing(listed.operation->id) && !is_planned &&
            (number == not_found || (needs_rule && !is_matched[number])))
            out.report_unwaivable(
                kept.blame(tag::invalid_restriction, listed.name, text_of<"rule">));
    });
}

/// Every rule must be valid.
constexpr finding_list check_restriction(const target_model& target) {
    reporter out{target};
    const term& restricted = target.members.restriction.last();
    check_listed_types(out, restricted);
    check_listed_operations(out, restricted);
    for_each_attribute(restricted, [&](const term& listed) {
        if ((listed.kind == word::instruction || listed.kind == word::form) &&
            target.number_of(*listed.instruction) == not_found)
            out.report_unwaivable(target.members.blame(tag::not_in_target, listed.name));
    });
    return out.found;
}

} // namespace ctisel::inline v1::detail
