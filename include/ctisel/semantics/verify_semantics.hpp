// Tests every rule and recipe of a target against the meanings of what it emits.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/check/verify.hpp>
#include <ctisel/semantics/convention/condition.hpp>
#include <ctisel/semantics/peephole_condition.hpp>
#include <ctisel/semantics/report.hpp>
#include <ctisel/semantics/trials.hpp>
#include <string_view>
#include <utility>

namespace ctisel::inline v1 {
namespace detail::semantics {

/// Whether an obstacle is an `untested-rule` error in the declaration with these attributes.
constexpr bool refuses_obstacle(const target_facts& facts, const term& syntax, obstacle reason) {
    return reason != obstacle::none && reason != obstacle::waived && facts.refuses_untested &&
           !waives_on(syntax, tag::untested_rule);
}

/// A rule that the target's fixed features turn off is never selected, so it need not be testable.
constexpr bool is_refused(const target_facts& facts, const rule_model& rule) {
    const rule_test outcome = test_rule(facts, rule);
    return outcome.failed() || (refuses_obstacle(facts, *rule.syntax, outcome.obstacle) &&
                                can_apply(facts.target, rule));
}

/// For a peephole, or a claim of a convention or of an expansion.
constexpr bool is_refused(const target_facts& facts, const auto& claim) {
    const rule_test outcome = test_rule(facts, claim);
    return outcome.failed() || (refuses_obstacle(facts, *claim.syntax, outcome.obstacle) &&
                                !is_waived(claim, tag::untested_rule));
}

/// Defined by <ctisel/legalize.hpp>, which has the words for expansions.
template <class Target, bool IncludesLibrary>
struct expansion_claims;

/// The subjects of the checks are the target's rules, the claims of its convention, its peepholes,
/// and last the claims of its expansions.
template <class Target>
inline constexpr std::size_t subject_count = [] {
    std::size_t count =
        members_of<Target>.rules.size + claim_count<Target> + peepholes_of<Target>.size;
    if constexpr (has_expansions<Target>) count += expansion_claims<Target, false>::all.size;
    return count;
}();

template <class Target, std::size_t Position>
constexpr const auto& subject_at() {
    constexpr std::size_t rule_count = members_of<Target>.rules.size;
    if constexpr (Position < rule_count) {
        return *members_of<Target>.rules.items[Position];
    } else if constexpr (Position - rule_count < claim_count<Target>) {
        return claims_of<Target>[Position - rule_count];
    } else if constexpr (constexpr std::size_t rest = Position - rule_count - claim_count<Target>;
                         rest < peepholes_of<Target>.size) {
        return *peepholes_of<Target>[rest];
    } else {
        return *expansion_claims<Target, false>::all[rest - peepholes_of<Target>.size];
    }
}

/// Visits the subjects whose names contain `filter`.
template <class Target, class Visit>
constexpr void for_each_subject(std::string_view filter, const Visit& visit) {
    const auto offer = [&](const auto& subject) {
        if (filter.empty() || subject.name.view().find(filter) != std::string_view::npos)
            visit(subject);
    };
    for (const rule_model* rule : members_of<Target>.rules) offer(*rule);
    if constexpr (claim_count<Target> != 0)
        for (const convention_claim& claim : claims_of<Target>) offer(claim);
    for (const peephole_model* peephole : peepholes_of<Target>) offer(*peephole);
    if constexpr (has_expansions<Target>)
        for (const auto* claim : expansion_claims<Target, true>::all) offer(*claim);
}

/// Each rule has a constant evaluation of its own, so no target is too large for the step limits.
template <class Target, std::size_t Rule>
inline constexpr bool rule_fails = is_refused(facts_of<Target>, subject_at<Target, Rule>());

template <class Target, std::size_t... Rule>
constexpr std::size_t first_failure(std::index_sequence<Rule...> /*rules*/) {
    const bool fails[] = {rule_fails<Target, Rule>..., true};
    std::size_t first = 0;
    while (!fails[first]) ++first;
    return first;
}

template <class Target, std::size_t Rule>
inline constexpr rule_test failure_of = test_rule(facts_of<Target>, subject_at<Target, Rule>());

template <class Target, std::size_t Rule>
inline constexpr test_report report_of = describe(failure_of<Target, Rule>.difference);

template <class Target>
constexpr finding first_wrong_rule() {
    constexpr std::size_t count = subject_count<Target>;
    constexpr std::size_t first = first_failure<Target>(std::make_index_sequence<count>());
    if constexpr (first == count) {
        return {};
    } else {
        const auto& rule = subject_at<Target, first>();
        const rule_test& failure = failure_of<Target, first>;
        if (failure.obstacle == obstacle::ill_typed)
            return rule.blame(tag::ill_typed_meaning, failure.culprit);
        if (failure.obstacle != obstacle::none)
            return rule.blame(tag::untested_rule, make_text(describe(failure.obstacle)),
                              failure.culprit);
        return rule.blame(tag::wrong_value, make_text(report_of<Target, first>.view()));
    }
}

template <class Target>
inline constexpr finding wrong_rule = first_wrong_rule<Target>();

/// Meanings can be read once the target's structure is valid, even if other checks fail.
template <class Target>
using structure_verdict = verdict<Target, stage::post_ra>;

} // namespace detail::semantics

/// `static_assert(ctisel::verify_semantics<my_target>());` stops the build at the first rule that
/// is seen to compute the wrong thing or, from edition 2 on, that cannot be tested. This is
/// testing, not proof.
template <class Target>
constexpr bool verify_semantics() {
    if constexpr (!detail::semantics::structure_verdict<Target>::diagnose())
        static_cast<void>(detail::verdict_on<detail::semantics::wrong_rule<Target>>::diagnose());
    return true;
}

struct test_options {
    std::uint64_t inputs = 100000; ///< For each rule. Zero means the ones that the compiler tries.
    std::uint64_t seed = 0;
};

/// The same test at run time. Calls `visit(const rule_test&)` for each rule and each alternative of
/// its pattern, and then for each claim of the convention and each peephole. Returns how many of
/// those failed.
template <class Target, class Visit>
constexpr std::size_t test_rules(const test_options& options, Visit visit) {
    using namespace detail::semantics;
    std::size_t failures = 0;
    if constexpr (!structure_verdict<Target>::diagnose()) {
        for_each_subject<Target>({}, [&](const auto& rule) {
            const rule_test outcome =
                test_rule(facts_of<Target>, rule, options.inputs, options.seed);
            if (outcome.failed()) ++failures;
            visit(outcome);
        });
    }
    return failures;
}

} // namespace ctisel::inline v1
