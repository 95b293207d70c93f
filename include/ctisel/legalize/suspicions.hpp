// Decides at compile time whether a target needs the pass at all, and for which functions.
#pragma once

#include <cstdint>
#include <ctisel/ir/adaptor.hpp>
#include <ctisel/legalize/planning.hpp>

namespace ctisel::inline v1::detail::legalizing {

/// When the pass may have work although the selector would take the function as it is.
struct suspicions {
    ir_summary of_contents;
    /// A plan prefers other operations to a rule, which no summary shows. An operation that just
    /// gives back its operand is not worth a survey.
    bool of_any_function;
    bool expands; ///< Some plan has an expansion that the IR can reach.
};

constexpr suspicions find_suspicions(const target_offers& offered, const way_graph& graph,
                                     const restriction& restricted,
                                     list<const reached_plan*> plans) {
    suspicions found{};
    for (const type_model& type : standard_types)
        if (!offered.layout.is_held(type.id) && restricted.allows(type))
            found.of_contents.add(type.id);
    bool has_rule[key_count]{};
    for (const offer& each : offered.offers) has_rule[each.key] = true;
    for (const reached_plan* reached : plans) {
        for (const reached_choice& each : reached->choices) {
            if (each.choice < first_way) continue;
            found.expands = true;
            const typed_action typed(each.key);
            const auto known = static_cast<unsigned>(typed.second);
            if (!has_rule[each.key] && !has_rule[each.key - known]) continue;
            if (known != 0 && is_among(operation_sets::strong, typed.what)) {
                found.of_contents.add_constant_factor();
            } else if (graph.ways.items[each.choice - first_way].steps.size() != 0) {
                found.of_any_function = true;
            }
        }
    }
    return found;
}

template <class Target>
inline constexpr suspicions suspicions_of =
    find_suspicions(planning<Target>::offered, planning<Target>::graph,
                    written_restriction<Target>(), reached_plans_of<Target>);

/// Without expansions of its own, a restricted target lists only what its rules select, so that is
/// decided without a plan. A hook may read the user's IR, and would not know the pass's.
template <class Target>
constexpr bool has_pass() {
    if constexpr (has_expansions<Target>) {
        return suspicions_of<Target>.expands || suspicions_of<Target>.of_contents.bits != 0;
    } else {
        return members_of<Target>.has_attribute(word::legalized_by_compile) &&
               !members_of<Target>.restriction.is_given() &&
               (term_of<Target>.summary & has_hooks) == 0;
    }
}

} // namespace ctisel::inline v1::detail::legalizing
