// Selects instructions for an IR.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/check/verify.hpp>
#include <ctisel/select/emit.hpp>
#include <ctisel/select/matcher/rule_costs.hpp>
#include <ctisel/select/matcher/tree_matcher.hpp>
#include <ctisel/select/reduce.hpp>
#include <ctisel/select/requirements.hpp>
#include <ctisel/select/selection.hpp>
#include <ctisel/select/use_analysis.hpp>
#include <ctisel/support/storage.hpp>
#include <span>
#include <type_traits>

namespace ctisel::inline v1 {

/// Scratch memory is an array of these, one for each index of the IR. It needs no initialising.
template <class Target, class Ir>
using scratch_cell = detail::cell_for<detail::state_for<Target>, Ir>;

namespace detail {

/// The scratch cells that `select` keeps on the stack if it is given none.
template <class Ir>
inline constexpr std::size_t own_scratch_size = 256;

template <class Ir>
    requires(Ir::capacity < 256)
inline constexpr std::size_t own_scratch_size<Ir> = Ir::capacity;

/// `sets` has one for each feature.
template <class Target>
constexpr auto narrow_sets(const feature_set* sets) {
    std::array<present_features<Target>, feature_model_of<Target>.count> narrowed{};
    for (std::size_t i = 0; i != narrowed.size(); ++i) narrowed[i] = as_present<Target>(sets[i]);
    return narrowed;
}

/// Adds the features that are enabled or implied. Returns false if the target rules the result out.
template <class Target>
constexpr bool complete_features(present_features<Target>& features) {
    constexpr const feature_model& model = feature_model_of<Target>;
    constexpr auto implied = narrow_sets<Target>(model.implied);
    constexpr auto excluded = narrow_sets<Target>(model.excluded);
    constexpr auto enabled = as_present<Target>(model.enabled);
    constexpr auto allowed = as_present<Target>(model.all() - model.disabled);

    features |= enabled;
    // Where the target fixes every feature, nothing is left to work out.
    if constexpr (allowed == enabled && model.is_possible({model.enabled, model.disabled}))
        return features == enabled;
    if constexpr (model.are_unrelated()) return allowed.includes(features);

    auto permitted = allowed;
    for (unsigned i = 0; i != implied.size(); ++i)
        if (features.contains(i)) features |= implied[i];
    for (unsigned i = 0; i != excluded.size(); ++i)
        if (features.contains(i)) permitted -= excluded[i];
    return permitted.includes(features);
}

/// The way here is inlined, so that a program with fixed options links only the table that it uses.
template <class Target>
[[gnu::always_inline]] constexpr const std::uint16_t*
cost_table_for(const select_options& options) {
    if (options.goal == objective::size) return rule_costs_of<Target, declared_bytes>.data();
    return options.cycles.empty() ? rule_costs_of<Target, declared_cycles>.data()
                                  : options.cycles.data();
}

/// Checks what a selection is given, and completes its features.
template <class Workspace>
constexpr bool check_arguments(Workspace& work, std::size_t cell_count,
                               const select_options& options) {
    using tables = typename Workspace::tables;
    if constexpr (requires { work.ir.overflowed(); }) {
        if (work.ir.overflowed()) return work.fail_at_index(select_error::ir_overflowed, work.size);
    }
    if (cell_count < work.size)
        return work.fail_at_index(select_error::scratch_too_small, cell_count);
    if (!complete_features<typename tables::target>(work.features))
        return work.fail_at_index(select_error::invalid_features, 0);
    return options.cycles.empty() || options.cycles.size() == tables::rule_count ||
           work.fail_at_index(select_error::invalid_cycles, 0);
}

template <class Matcher, class Workspace, class Sink>
constexpr void run_passes(Workspace& work, Sink& sink, std::uint32_t first_register) {
    if (use_analysis<Workspace>::run(work, variadic_sink<Sink>) &&
        labeller<Workspace, Matcher>::run(work) && reducer<Workspace, Matcher>(work).run())
        emitter<Workspace, Sink>(work, sink, first_register).run();
}

template <class Target, class Matcher, class Ir, class Sink>
[[gnu::always_inline]] constexpr selection
run_selection(const Ir& ir, Sink& sink, std::span<scratch_cell<Target, Ir>> scratch,
              const select_options& options) {
    using work_type = workspace<matcher_tables<Target>, Ir>;
    work_type work{ir, scratch.data(), ir.size(), as_present<Target>(options.features),
                   cost_table_for<Target>(options)};
    if (check_arguments(work, scratch.size(), options))
        run_passes<Matcher>(work, sink, options.first_register);
    return work.outcome;
}

} // namespace detail

/// Sends the cheapest cover of `ir` to `sink`. On an error, the sink has received nothing, unless
/// it overflowed. `Options` may have `verified_elsewhere`.
template <class Target, class... Options, class Ir, class Sink>
[[gnu::always_inline]] constexpr selection
select(const Ir& ir, Sink& sink, std::span<std::type_identity_t<scratch_cell<Target, Ir>>> scratch,
       const select_options& options = {}) {
    if constexpr (!detail::select_verdict<Target, Ir, Sink, Options...>::diagnose()) {
        return detail::run_selection<Target, detail::tree_matcher>(ir, sink, scratch, options);
    } else {
        return {};
    }
}

/// For an IR of at most 256 indices, with the scratch memory on the stack.
template <class Target, class... Options, class Ir, class Sink>
[[gnu::always_inline]] constexpr selection select(const Ir& ir, Sink& sink,
                                                  const select_options& options = {}) {
    if constexpr (!detail::select_verdict<Target, Ir, Sink, Options...>::diagnose()) {
        auto scratch =
            detail::uncleared_array<scratch_cell<Target, Ir>, detail::own_scratch_size<Ir>>::make();
        return select<Target, Options...>(ir, sink, scratch.elements, options);
    } else {
        return {};
    }
}

} // namespace ctisel::inline v1
