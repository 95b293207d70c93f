// Lists the checks that neither passed nor gave an error.
#pragma once

#include <ctisel/check/stages.hpp>
#include <span>

namespace ctisel::inline v1 {

/// A mistake that was not ruled out. Its `tag` names the check.
struct undecided_check : finding {
    /// The mistake is real, but only a later edition than the target's refuses it.
    bool is_mistake;
};

namespace detail {

/// The selector relies on what these checks prove, so giving up is a finding too.
constexpr bool is_unproven(tag kind) {
    return kind == tag::immediate_unproven || kind == tag::coverage_unproven;
}

using undecided_list = bounded_list<undecided_check, 4 * max_findings>;

template <class Target, stage Stage = stage::syntax>
constexpr void gather_undecided(undecided_list& all) {
    if constexpr (can_run<Target, Stage>) {
        constexpr const finding_list& quick = quick_findings<Target, Stage>;
        for (const finding& each : quick)
            if (is_unproven(each.tag)) all.push({each, false});
        if constexpr (quick.doubts.size != 0) {
            for (const search_outcome& each : outcomes_of<Target, quick_findings<Target, Stage>>)
                if (each.result == search_result::unknown ||
                    (each.result == search_result::found && members_of<Target>.edition == 1))
                    all.push({each.about, each.result == search_result::found});
            if (quick.doubts.overflowed)
                all.push({members_of<Target>.blame(quick.doubts[max_doubts - 1].check), false});
        }
    }
    if constexpr (Stage != last_stage) gather_undecided<Target, step_from(Stage, 1)>(all);
}

template <class Target>
inline constexpr undecided_list undecided_of = [] {
    undecided_list all{};
    gather_undecided<Target>(all);
    return all;
}();

} // namespace detail

/// The checks that gave up, and those whose mistake the target's edition lets pass.
template <class Target>
inline constexpr std::span<const undecided_check> undecided_checks{
    detail::undecided_of<Target>.items, detail::undecided_of<Target>.size};

/// False if a finding kept later checks from running, or if there are `undecided_checks`.
template <class Target>
inline constexpr bool every_check_ran =
    !detail::all_findings_of<Target>.skipped_a_stage && undecided_checks<Target>.empty();

} // namespace ctisel::inline v1
