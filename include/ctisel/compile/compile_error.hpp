// The one error type of `compile`, and of what is built on it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/compile/link_error.hpp>
#include <ctisel/dsl/value_types.hpp>
#include <ctisel/emit/encoded.hpp>
#include <ctisel/ir/builder/build_error.hpp>
#include <ctisel/regalloc/allocation.hpp>
#include <ctisel/sched/scheduling.hpp>
#include <ctisel/select/selection.hpp>

namespace ctisel::inline v1 {

enum class compile_stage : std::uint8_t {
    none, ///< Nothing went wrong.
    building,
    selection,
    scheduling,
    allocation,
    encoding,
    printing,
    linking,
};

/// In a `compile_error`: the cause lies with the whole function.
inline constexpr std::size_t no_node = SIZE_MAX;

/// Of the causes, only the one for its stage is set.
struct compile_error {
    compile_stage stage = compile_stage::none;
    bool needs_memory = false; ///< The arena is too small. A larger one may do.
    /// The node that it is about: by its number while building, and later by its index in the IR.
    std::size_t node = no_node;
    // These three are the node's. They are known for a builder, and a sequential or marked IR.
    operation_id operation = operation_id::unknown;
    type_id type = type_id::none;
    std::uint32_t mark = 0;

    build_error building{};
    select_error selection{};
    schedule_error scheduling{};
    allocation_error allocation{};
    encode_error encoding{};
    link_error linking{};
    std::uint32_t symbol = no_symbol; ///< An object file or a JIT says which one it is about.
    recipe_request missing{};         ///< For `allocation_error::missing_recipe`.
};

namespace detail {

constexpr compile_error link_failure(link_error cause, std::uint32_t symbol = no_symbol) {
    return {.stage = compile_stage::linking, .linking = cause, .symbol = symbol};
}

/// For what keeps its first error. `fail` returns false, so that a caller can pass that on.
struct first_error {
    compile_error error{};

    constexpr bool is_set() const { return error.stage != compile_stage::none; }
    constexpr bool fail(compile_error latest, std::uint32_t symbol) {
        latest.symbol = symbol;
        if (!is_set()) error = latest;
        return false;
    }
    constexpr bool fail(link_error cause, std::uint32_t symbol) {
        return fail(link_failure(cause), symbol);
    }
};

} // namespace detail

} // namespace ctisel::inline v1
