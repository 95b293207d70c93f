// The one error type of `compile`, and of what is built on it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/compile/link_error.hpp>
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
    linking,
};

/// In a `compile_error`: the cause lies with the whole function.
inline constexpr std::size_t no_node = SIZE_MAX;

/// Of the causes, only the one for its stage is set.
struct compile_error {
    compile_stage stage = compile_stage::none;
    std::size_t node = no_node; ///< The index of the node that it is about.
    build_error building{};
    select_error selection{};
    schedule_error scheduling{};
    allocation_error allocation{};
    encode_error encoding{};
    link_error linking{};
    std::uint32_t symbol = no_symbol; ///< An object file or a JIT says which one it is about.
};

namespace detail {

constexpr compile_error link_failure(link_error cause, std::uint32_t symbol = no_symbol) {
    return {.stage = compile_stage::linking, .linking = cause, .symbol = symbol};
}

} // namespace detail

} // namespace ctisel::inline v1
