// From an IR to machine code in one call.
#pragma once

#include <ctisel/compile/arguments.hpp>
#include <ctisel/compile/driver.hpp>
#include <ctisel/compile/legalizing_driver.hpp>
#include <ctisel/compile/parts.hpp>
#include <ctisel/sched/processors.hpp>
#include <ctisel/sched/rule_cycles.hpp>
#include <ctisel/sched/schedule.hpp>
#include <type_traits>

namespace ctisel::inline v1 {
namespace detail {

template <class Ir>
using compile_function = compiled (*)(const Ir&, function_type, arena, const compile_options&);

template <class Target, class Ir>
constexpr auto first_compile_verdict() {
    using selecting = select_verdict<Target, Ir, arena_list>;
    if constexpr (std::is_same_v<selecting, mistake<tag::none>>) {
        return convention_verdict<Target, void>();
    } else {
        return selecting{};
    }
}

/// Each overload diagnoses for itself, since every template on the way lengthens the error.
template <class Target, class Ir>
using compile_verdict = decltype(first_compile_verdict<Target, Ir>());

/// No plan is made for a program that leaves the pass out.
template <class Target, class Parts>
constexpr bool is_legalized_first() {
    if constexpr (Parts::may_legalize) {
        return legalizing::has_pass<Target>();
    } else {
        return false;
    }
}

template <class Target, class Ir, class... Parts>
inline constexpr compile_function<Ir> driver_for =
    &std::conditional_t<is_legalized_first<Target, compile_parts<Parts...>>(),
                        legalizing_driver<Target, compile_parts<Parts...>, Ir>,
                        driver<Target, compile_parts<Parts...>, Ir>>::run;

/// On success, the reordered code takes the place of `code`, and its room from the arena.
template <class Code>
scheduled schedule_in_arena(const machine_tables& machine, const processor_model& model, Code& code,
                            const schedule_options& options, arena& memory) {
    const std::span<std::byte> all = memory.rest<std::byte>();
    Code reordered(arena(all.first(all.size() / 2)), !code.blocks().empty());
    const scheduled done =
        schedule(machine, model, code, options, reordered, arena(all.subspan(all.size() / 2)));
    if (reordered.overflowed()) return {schedule_error::out_of_memory};
    if (!done) return done;
    reordered.trace_through(code);
    reordered.settle(memory);
    code = reordered;
    return done;
}

} // namespace detail

/// Selects, schedules if `options` names a processor, allocates and encodes. `memory` is an `arena`
/// or a `growing_arena`, and the result lasts until that is used again.
///
/// `Parts` may list `matcher::fast`, `encoder::fast`, `with_printer`, and some of the allocators to
/// leave out the rest.
template <class Target, detail::target_part... Parts, class Ir, detail::working_memory Memory>
compiled compile(const Ir& ir, function_type type, Memory&& memory,
                 const compile_options& options = {}) {
    if constexpr (detail::compile_verdict<Target, Ir>::diagnose()) {
        return {};
    } else {
        return detail::compile_in(detail::driver_for<Target, Ir, Parts...>, ir, type, memory,
                                  options);
    }
}

/// For a builder, which it finishes.
template <class Target, detail::target_part... Parts, detail::typed_function Function,
          detail::working_memory Memory>
compiled compile(Function&& f, Memory&& memory, const compile_options& options = {}) {
    if constexpr (detail::compile_verdict<Target, detail::ir_type<Function>>::diagnose()) {
        return {};
    } else {
        return compile<Target, Parts...>(detail::ir_of(f), f.signature(), memory, options);
    }
}

// These two take their memory from the heap.

template <class Target, detail::target_part... Parts, class Ir>
owned_code compile(const Ir& ir, function_type type, const compile_options& options = {}) {
    if constexpr (detail::compile_verdict<Target, Ir>::diagnose()) {
        return {};
    } else {
        return detail::compile_alone(detail::driver_for<Target, Ir, Parts...>, ir, type, options);
    }
}

template <class Target, detail::target_part... Parts, detail::typed_function Function>
owned_code compile(Function&& f, const compile_options& options = {}) {
    if constexpr (detail::compile_verdict<Target, detail::ir_type<Function>>::diagnose()) {
        return {};
    } else {
        return compile<Target, Parts...>(detail::ir_of(f), f.signature(), options);
    }
}

/// For `compile_options::processor`. `Modelled` is the target that has the processor, if that is
/// another with the same instructions.
template <class Target, class Processor, class Modelled = Target>
inline constexpr tuning tuning_for{processor_of<Modelled, Processor>,
                                   rule_cycles<Target, Processor, Modelled>,
                                   &detail::schedule_in_arena<arena_list>};

} // namespace ctisel::inline v1
