// Runs the legaliser in front of the other passes, for a target that has a plan.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/compile/driver.hpp>
#include <ctisel/emit/object_format_of.hpp>
#include <ctisel/legalize/legalize.hpp>
#include <ctisel/legalize/patcher.hpp>
#include <span>
#include <type_traits>

namespace ctisel::inline v1 {

/// The symbol by which `compile`'s code calls the first of the target's `library_routines`. They
/// follow any routines of its `linking::facts`.
template <class Target>
inline constexpr std::uint32_t first_library_routine =
    detail::routine_symbols_of<Target>.first_routine +
    static_cast<std::uint32_t>(detail::listed_routines<Target>().size);

namespace detail {

template <class Target>
struct planned_routines {
    static constexpr std::span<const library_routine> all = library_routines<Target>;
};

template <class Target, class Parts, class Ir>
struct legalizing_driver {
    /// If the IR's summary raises no suspicion, only an operation without a rule can need the pass,
    /// and the selector finds that out by itself.
    static compiled run(const Ir& ir, function_type type, arena memory,
                        const compile_options& options) {
        const bool is_surveyed = is_suspect(ir);
        compiled result = is_surveyed && needs_pass(ir, type, options)
                              ? legalize_and_run(ir, type, memory, options)
                              : driver<Target, Parts, Ir>::run(ir, type, memory, options);
        if (!is_surveyed && result.error.stage == compile_stage::selection &&
            needs_pass(ir, type, options)) [[unlikely]]
            result = legalize_and_run(ir, type, memory, options);
        return result;
    }

private:
    static bool is_suspect([[maybe_unused]] const Ir& ir) {
        if constexpr (summarized_ir<Ir>) {
            constexpr legalizing::suspicions wary = legalizing::suspicions_of<Target>;
            return wary.of_any_function || ir.summary().shares_any(wary.of_contents);
        } else {
            return true;
        }
    }

    static bool needs_pass(const Ir& ir, function_type type, const compile_options& options) {
        return needs_legalizing<Target>(ir, type, {options.goal, options.features});
    }

    /// It is kept apart, with its own options, so that a function which needs nothing is compiled
    /// by the same code as on a target without expansions.
    [[gnu::noinline]] static compiled legalize_and_run(const Ir& ir, function_type type,
                                                       arena memory, compile_options options) {
        legalize_options how{options.goal, options.features};
        if constexpr (!library_routines<Target>.empty())
            how.first_routine = first_library_routine<Target>;
        compiled result;
        if constexpr (std::is_same_v<Ir, function_ir>) {
            if (patch_and_run(ir, type, memory, options, how, result)) return result;
            result = {};
        }
        legal_ir legal = legalize<Target>(ir, type, memory, how);
        if (legal) {
            if constexpr (!requires { ir.slots(); }) legal.set_slots(options.slots);
            result =
                driver<Target, Parts, legal_ir>::run(legal, legal.signature(), memory, options);
            if (result || result.error.node >= legal.size()) return result;
            result.error.node = legal.origin(legal.node_with_index(result.error.node));
        } else {
            result.error.stage = compile_stage::selection;
            result.error.needs_memory = legal.error().cause == select_error::scratch_too_small;
            result.error.selection = legal.error().cause;
            result.error.node = legal.error().node;
        }
        describe_node(ir, result.error);
        return result;
    }

    /// It leaves any mistake to the whole pass, whose nodes know where they came from.
    static bool patch_and_run(const Ir& ir, function_type type, arena memory,
                              const compile_options& options, const legalize_options& how,
                              compiled& result) {
        const std::size_t plan = legalizing::plan_number<Target>(how);
        function_ir patched;
        if (plan == not_found ||
            !legalizing::patcher::run(legalizing::plan_numbered<Target>(plan), ir, type, memory,
                                      how.first_routine, patched))
            return false;
        result = driver<Target, Parts, Ir>::run(patched, type, memory, options);
        return static_cast<bool>(result) || result.error.needs_memory;
    }
};

} // namespace detail
} // namespace ctisel::inline v1
