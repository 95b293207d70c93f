// Checks that no nonterminal is part of itself, by keeping the transitive closure of "contains". A
// nonterminal is expanded anew inside each user, so its nesting must be bounded by the target and
// not by the input. That keeps selection linear and its stack small.
#pragma once

#include <cstddef>
#include <ctisel/model/findings.hpp>

namespace ctisel::inline v1::detail {

/// Reports a rule that makes a nonterminal part of itself.
constexpr finding_list check_nonterminal_nesting(const target_model& target) {
    reporter out{target};
    register_set contains[max_classes]{}; // Used as sets of class numbers, and kept transitive.
    for (const rule_model* rule : target.members.rules) {
        if (!produces_form(*rule)) continue;
        const auto outer =
            static_cast<unsigned>(target.catalog.number_of(*rule->results[0].value_class));
        for (const capture& bound : rule->captures) {
            if (!bound.operand->is_nonterminal()) continue;
            const auto inner =
                static_cast<unsigned>(target.catalog.number_of(*bound.operand->value_class));
            if (inner == outer || contains[inner].contains(outer)) {
                out.report_unwaivable(
                    rule->blame(tag::recursive_nonterminal, rule->results[0].value_class->name));
            } else if (!contains[outer].contains(inner)) {
                for (unsigned each = 0; each < target.catalog.classes.size; ++each)
                    if (each == outer || contains[each].contains(outer))
                        contains[each] |= contains[inner] | register_set::of(inner);
            }
        }
    }
    return out.found;
}

} // namespace ctisel::inline v1::detail
