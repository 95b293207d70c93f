// Turns a claim of a convention into a verification condition, which is then tested or proved as a
// rule's is.
#pragma once

#include <ctisel/model/findings.hpp>
#include <ctisel/semantics/convention/opposites.hpp>
#include <ctisel/semantics/convention/recipes.hpp>

namespace ctisel::inline v1::detail::semantics {

/// A waiver may stand in a recipe or in its convention.
constexpr bool is_waived(const convention_claim& claim, tag kind) {
    return waives_on(*claim.syntax, kind) || waives_on(*claim.convention->syntax, kind);
}

constexpr void write_condition(formula& terms, obligation_list& obligations,
                               const target_facts& facts, const convention_claim& claim) {
    if (facts.waives_check || is_waived(claim, tag::wrong_value)) {
        terms.give_up(obstacle::waived);
    } else if (claim.kind == claim_kind::unreadable) {
        terms.give_up(obstacle::malformed_convention,
                      make_text(slug(claim.convention->problem.tag)));
    } else if (claim.kind == claim_kind::opposites || claim.kind == claim_kind::inverted_branch) {
        opposites_condition(terms, obligations, facts, claim).write();
    } else {
        recipe_condition(terms, obligations, facts, claim).write();
    }
}

} // namespace ctisel::inline v1::detail::semantics
