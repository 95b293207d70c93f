// Selects instructions for an IR.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/check/verify.hpp>
#include <ctisel/select/emit.hpp>
#include <ctisel/select/matcher/compact.hpp>
#include <ctisel/select/matcher/fast.hpp>
#include <ctisel/select/matcher/rule_costs.hpp>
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
using scratch_cell = detail::cell_for<Target, Ir>;

namespace detail {

/// The scratch cells that `select` keeps on the stack if it is given none.
template <class Ir>
inline constexpr std::size_t own_scratch_size = 256;

template <class Ir>
    requires(Ir::capacity < 256)
inline constexpr std::size_t own_scratch_size<Ir> = Ir::capacity;

/// Adds the features that are enabled or implied. Returns false if the target rules the result out.
template <class Target>
constexpr bool complete_features(std::uint64_t& features) {
    constexpr const feature_model& model = feature_model_of<Target>;
    constexpr auto implied = trim<model.count>(model.implied);
    constexpr auto excluded = trim<model.count>(model.excluded);
    constexpr std::uint64_t known =
        model.count == 64 ? ~std::uint64_t{0} : (std::uint64_t{1} << model.count) - 1;
    constexpr std::uint64_t enabled = model.enabled;
    constexpr std::uint64_t disabled = model.disabled;

    // Where the target fixes every feature, nothing is left to work out.
    constexpr std::uint64_t least = model.with_implied(enabled);
    if constexpr ((least | disabled) == known && model.is_possible({enabled, disabled})) {
        features |= least;
        return features == least;
    }

    std::uint64_t forbidden = disabled | ~known;
    features |= enabled;
    for (std::size_t i = 0; i != implied.size(); ++i)
        if (((features >> i) & 1U) != 0) features |= implied[i];
    for (std::size_t i = 0; i != excluded.size(); ++i)
        if (((features >> i) & 1U) != 0) forbidden |= excluded[i];
    return (features & forbidden) == 0;
}

template <class Target>
constexpr const std::uint16_t* cost_table_for(const select_options& options) {
    if (options.goal == objective::size) return rule_costs_of<Target, declared_bytes>.data();
    return options.cycles.empty() ? rule_costs_of<Target, declared_cycles>.data()
                                  : options.cycles.data();
}

template <class Target, class Form, class Ir, class Sink>
constexpr selection run_selection(const Ir& ir, Sink& sink,
                                  std::span<scratch_cell<Target, Ir>> scratch,
                                  const select_options& options) {
    if constexpr (requires { ir.overflowed(); }) {
        if (ir.overflowed()) return {select_error::ir_overflowed, ir.size()};
    }
    if (scratch.size() < ir.size()) return {select_error::scratch_too_small, scratch.size()};
    std::uint64_t features = options.features.bits;
    if (!complete_features<Target>(features)) return {select_error::invalid_features};
    constexpr std::size_t rule_count = plan_of<Target>.variants.size;
    if (!options.cycles.empty() && options.cycles.size() != rule_count)
        return {select_error::invalid_cycles};

    using work_type = workspace<matcher_tables<Target>, Ir>;
    work_type work{ir, scratch.data(), ir.size(), features, cost_table_for<Target>(options)};
    if (use_analysis<work_type>::run(work, variadic_sink<Sink>) &&
        labeller<work_type, Form>::run(work) && reducer<work_type, Form>(work).run())
        emitter<work_type, Sink, Form>(work, sink, options.first_register).run();
    return work.outcome;
}

} // namespace detail

/// Sends the cheapest cover of `ir` to `sink`. On an error, the sink has received nothing, unless
/// it overflowed. `Options` are `matcher::compact` (the default) or `matcher::fast`, and
/// `verified_elsewhere`, in any order.
template <class Target, class... Options, class Ir, class Sink>
constexpr selection select(const Ir& ir, Sink& sink,
                           std::span<std::type_identity_t<scratch_cell<Target, Ir>>> scratch,
                           const select_options& options = {}) {
    if constexpr (!detail::select_verdict<Target, Ir, Sink, Options...>::diagnose()) {
        using form = std::conditional_t<(std::is_same_v<Options, matcher::fast> || ...),
                                        matcher::fast, matcher::compact>;
        return detail::run_selection<Target, form>(ir, sink, scratch, options);
    } else {
        return {};
    }
}

/// For an IR of at most 256 indices, with the scratch memory on the stack.
template <class Target, class... Options, class Ir, class Sink>
constexpr selection select(const Ir& ir, Sink& sink, const select_options& options = {}) {
    if constexpr (!detail::select_verdict<Target, Ir, Sink, Options...>::diagnose()) {
        auto scratch =
            detail::uncleared_array<scratch_cell<Target, Ir>, detail::own_scratch_size<Ir>>::make();
        return select<Target, Options...>(ir, sink, scratch.elements, options);
    } else {
        return {};
    }
}

} // namespace ctisel::inline v1
