// What the register allocator is told about a function, and what it reports.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/model/convention_tables.hpp>
#include <ctisel/model/frame_slot.hpp>
#include <ctisel/model/register_set.hpp>
#include <ctisel/support/is_one_of.hpp>
#include <span>
#include <string_view>
#include <type_traits>

namespace ctisel::inline v1 {

/// The ways to allocate registers.
namespace allocator {
/// Tries `leaf`, and then `thorough`. The default.
struct automatic {};
/// Makes the better code, and takes any function.
struct thorough {};
/// Is faster and half the size, but refuses a few kinds of function.
struct quick {};
/// Is the fastest and smallest, but takes only one block that needs no call, copy or frame.
struct leaf {};
} // namespace allocator

namespace detail {

template <class... Allocators>
struct allocator_list {
    static constexpr std::size_t size = sizeof...(Allocators);
    template <class Wanted>
    static constexpr bool has = is_one_of<Wanted, Allocators...>;
    /// It is `size` for any other type.
    template <class Wanted>
    static constexpr std::size_t position_of() {
        std::size_t before = 0;
        static_cast<void>(((!std::is_same_v<Wanted, Allocators> && ++before != 0) && ...));
        return before;
    }
    [[gnu::always_inline]] static constexpr void for_each(auto visit) {
        (visit(Allocators{}), ...);
    }
};

/// The order in which they are tried. Each takes more functions than the one before.
using allocators = allocator_list<allocator::leaf, allocator::quick, allocator::thorough>;

template <class Part>
concept allocator_part = allocators::has<Part> || std::is_same_v<Part, allocator::automatic>;

} // namespace detail

/// In `function_info::parameters`: an argument that comes in two registers of the class, low first.
inline constexpr std::uint8_t as_pair = 0x80;

/// What the allocator needs to know besides the instructions.
struct function_info {
    /// The number of virtual registers: `selection::register_count`.
    std::uint32_t register_count = 0;
    /// The register class of each argument, used or not; for a pair, `as_pair | halves`.
    std::span<const std::uint8_t> parameters{};
    /// Indexed by the `id` of frame-slot operands.
    std::span<const frame_slot_shape> slots{};
    /// These registers are neither allocated nor saved, like those that the target reserves.
    register_set reserved{};
    /// Where this function's calls put arguments and results, and what they preserve, if that
    /// differs from the function's own convention.
    const convention_tables* callees = nullptr;
    /// The labels of the blocks that rarely run. The thorough allocator puts its spills there.
    std::span<const std::uint32_t> cold_blocks{};
    /// Starts the frame with a record that the convention's `frame_pointer` points to, and reserves
    /// that register.
    bool keeps_frame_pointer = false;
    /// Returns share one epilogue, and a list of registers grows if that saves an instruction.
    bool favours_size = false;
    /// The class of each result, as in `parameters`. Only a function with a tail call needs them,
    /// and only if some do not fit in registers.
    std::span<const std::uint8_t> results{};
};

/// Why an allocation failed.
enum class allocation_error : std::uint8_t {
    none,
    out_of_memory,         ///< The arena is too small. A retry with more may succeed.
    malformed_instruction, ///< An unknown opcode, class, slot or argument, or ill-fitting operands.
    malformed_control_flow, ///< An unknown or repeated label, no end, or an incomplete phi.
    not_ssa,                ///< A register is written twice, or read where it may be unwritten.
    impossible_constraints, ///< No choice of the allowed registers satisfies an instruction.
    missing_recipe,         ///< The convention does not say how to do something that is needed.
    unsupported_frame,      ///< Beyond `max_frame_bytes`, or more aligned than the stack.
    sink_overflow,
    unsupported_code,     ///< Only `allocator::thorough` can allocate this function.
    impossible_tail_call, ///< The callee's arguments or results cannot take the function's places.
    overwritten_register, ///< A `machine_register` may be used after a write to its register.
    unsafe_move,          ///< Each recipe for a move would overwrite a live register or flag.
};

/// The error in a few words.
constexpr std::string_view describe(allocation_error error) {
    switch (error) {
    case allocation_error::none: return "no error";
    case allocation_error::out_of_memory: return "the arena is too small";
    case allocation_error::malformed_instruction: return "malformed instruction";
    case allocation_error::malformed_control_flow: return "malformed control flow";
    case allocation_error::not_ssa: return "a register is written twice or read unwritten";
    case allocation_error::impossible_constraints: return "impossible register constraints";
    case allocation_error::missing_recipe: return "the convention lacks a recipe";
    case allocation_error::unsupported_frame: return "the frame is too large or too aligned";
    case allocation_error::sink_overflow: return "the sink is full";
    case allocation_error::unsupported_code: return "the code is beyond the quick allocator";
    case allocation_error::impossible_tail_call:
        return "the tail call does not fit the caller's arguments and results";
    case allocation_error::overwritten_register:
        return "a machine_register is used after a write to it";
    case allocation_error::unsafe_move: return "a move would overwrite a live register or flag";
    }
    return "unknown error";
}

/// What the allocator wanted a recipe for. A member says nothing if the kind has no use for it.
struct recipe_request {
    recipe_kind kind{};
    /// The class whose recipes were searched, or `absent` if no `to_copy` serves the register.
    std::uint8_t register_class = 0;
    /// The register. It is `absent` if what the convention lacks is its callees' `overflows_into`.
    register_unit unit = 0;
    std::uint32_t amount = 0; ///< The offset or the size.
};

/// The outcome of `allocate`; true on success.
struct allocation {
    allocation_error error = allocation_error::none;
    /// The position in the input of the instruction at fault, where there is one.
    std::uint32_t instruction = 0;
    /// How far the prologue moves the stack pointer, saved registers included.
    std::uint32_t frame_bytes = 0;
    /// Every label of the output is below this. New blocks are numbered after the input's.
    std::uint32_t label_count = 0;
    /// The callee-saved registers that the prologue saves, with the link register.
    register_set saved{};
    /// The first recipe that was missing, if the error is `missing_recipe`.
    recipe_request missing{};

    constexpr explicit operator bool() const { return error == allocation_error::none; }
};

} // namespace ctisel::inline v1
