// Rewrites an IR into the operations and types that a target's rules select.
#pragma once

#include <cstdint>
#include <ctisel/code/instruction_list.hpp>
#include <ctisel/legalize/holes.hpp>
#include <ctisel/legalize/rewriter.hpp>
#include <ctisel/legalize/survey.hpp>
#include <ctisel/legalize/suspicions.hpp>
#include <ctisel/legalize/tables_of.hpp>
#include <ctisel/select/select.hpp>
#include <span>

namespace ctisel::inline v1 {

struct legalize_options {
    objective goal = objective::speed;
    /// Features to use besides those that the target enables.
    feature_set features{};
    /// The symbol of the first of `library_routines`. The IR's own symbols must be lower.
    std::uint32_t first_routine = default_first_routine;
};

namespace detail::legalizing {

/// It is `not_found` if the target rules the features out.
template <class Target>
constexpr std::size_t plan_number(const legalize_options& options) {
    auto features = as_present<Target>(options.features);
    if (!complete_features<Target>(features)) return not_found;
    return 2 * number_of_features(as_present<Target>(planning<Target>::deciding), features) +
           static_cast<std::size_t>(options.goal);
}

template <class Target>
constexpr active_plan plan_numbered(std::size_t number) {
    return {tables_of<Target>::all, tables_of<Target>::plans[number]};
}

template <class Target>
constexpr std::span<const library_routine> routines_if_valid() {
    if constexpr (!verdict<Target, essential_stages>::diagnose()) {
        return tables_of<Target>::routines;
    } else {
        return {};
    }
}

} // namespace detail::legalizing

/// The routines that the target's plans may call, in the order of their symbols.
template <class Target>
inline constexpr std::span<const library_routine> library_routines =
    detail::legalizing::routines_if_valid<Target>();

/// Whether `legalize` would change anything. It is always true for an IR that has no order.
template <class Target, class Ir>
constexpr bool needs_legalizing([[maybe_unused]] const Ir& ir, [[maybe_unused]] function_type type,
                                [[maybe_unused]] const legalize_options& options = {}) {
    using namespace detail::legalizing;
    if constexpr (!detail::select_verdict<Target, Ir, instruction_list<>>::diagnose() &&
                  ordered_ir<Ir>) {
        // If no feature decides anything, the selector can refuse a wrong set by itself.
        const std::size_t number = planning<Target>::deciding.empty()
                                       ? static_cast<std::size_t>(options.goal)
                                       : plan_number<Target>(options);
        return number != detail::not_found && has_work(plan_numbered<Target>(number), ir, type);
    } else {
        return true;
    }
}

/// The result takes its room from `memory`. An operation that has neither a rule nor an expansion
/// stays as it is if registers hold its types, and `select` then refuses it.
template <class Target, class Ir>
legal_ir legalize(const Ir& ir, function_type type, arena& memory,
                  const legalize_options& options = {}) {
    using namespace detail::legalizing;
    if constexpr (!detail::select_verdict<Target, Ir, instruction_list<>>::diagnose()) {
        if (const std::size_t number = plan_number<Target>(options); number != detail::not_found)
            return rewriter<Ir>::run(plan_numbered<Target>(number), ir, type, memory,
                                     options.first_routine);
    }
    return legal_ir(legalize_failure{select_error::invalid_features});
}

} // namespace ctisel::inline v1
