// Selects instructions with the help of a cache.
#pragma once

#include <cstdint>
#include <ctisel/select/cache/automaton.hpp>
#include <ctisel/select/cache/link_nodes.hpp>
#include <ctisel/select/cache/selection_cache.hpp>
#include <ctisel/select/cache/tile_emitter.hpp>
#include <ctisel/select/cache/tile_reducer.hpp>
#include <ctisel/select/select.hpp>
#include <span>
#include <type_traits>

namespace ctisel::inline v1 {

/// As `scratch_cell`, for a selection that has a cache.
template <class Target, class Ir>
using cached_scratch_cell = detail::cell_for<detail::linked_state<detail::state_for<Target>>, Ir>;

namespace detail {

template <class Workspace, class Sink>
void run_cached_passes(Workspace& work, Sink& sink, std::uint32_t first_register) {
    tile_reducer<Workspace> reduction(work);
    if (link_nodes<variadic_sink<Sink>>(work) && automaton<Workspace>::run(work) && reduction.run())
        tile_emitter<Workspace, Sink>(work, sink, first_register).run(reduction.first_place);
}

template <class Target, class Ir, class Sink>
[[gnu::noinline]] selection
run_cached_selection(const Ir& ir, Sink& sink, std::span<cached_scratch_cell<Target, Ir>> scratch,
                     cache_contents& cache, const select_options& options) {
    using work_type = cached_workspace<matcher_tables<Target>, Ir>;
    work_type work{{ir, scratch.data(), ir.size(), as_present<Target>(options.features),
                    cost_table_for<Target>(options)},
                   cache};
    if (!check_arguments(work, scratch.size(), options)) return work.outcome;
    const bool has_own_costs = work.costs == options.cycles.data();
    const bool is_usable =
        cache.prepare<matcher_tables<Target>>({work.features.low, work.features.high}, work.costs,
                                              has_own_costs) &&
        ir.size() <= INT32_MAX / sizeof(scratch[0]);
    if (is_usable) {
        run_cached_passes(work, sink, options.first_register);
    } else {
        run_passes<tree_matcher>(work, sink, options.first_register);
    }
    return work.outcome;
}

} // namespace detail

/// Selects the same code sooner, by what `cache` has learnt from earlier nodes.
template <class Target, class... Options, class Ir, class Sink>
selection select(const Ir& ir, Sink& sink,
                 std::span<std::type_identity_t<cached_scratch_cell<Target, Ir>>> scratch,
                 selection_cache& cache, const select_options& options = {}) {
    if constexpr (!detail::select_verdict<Target, Ir, Sink, Options...>::diagnose()) {
        return detail::run_cached_selection<Target>(
            ir, sink, scratch, detail::cache_access::contents_of(cache), options);
    } else {
        return {};
    }
}

} // namespace ctisel::inline v1
