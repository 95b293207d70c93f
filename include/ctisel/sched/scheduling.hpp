// What the scheduler and the cycle estimate are told, and what they report.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/sched/processor_model.hpp>
#include <span>
#include <string_view>

namespace ctisel::inline v1 {

enum class schedule_error : std::uint8_t {
    none,
    out_of_memory,         ///< The arena is too small. A retry with more may succeed.
    malformed_instruction, ///< An unknown opcode, form, class or register, or too few operands.
    not_ssa,
    foreign_processor, ///< It has another number of opcodes than the target.
    sink_overflow,
};

constexpr std::string_view describe(schedule_error error) {
    switch (error) {
    case schedule_error::none: return "no error";
    case schedule_error::out_of_memory: return "the arena is too small";
    case schedule_error::malformed_instruction: return "malformed instruction";
    case schedule_error::not_ssa: return "a register is written twice";
    case schedule_error::foreign_processor: return "the processor belongs to another target";
    case schedule_error::sink_overflow: return "the sink is full";
    }
    return "unknown error";
}

struct schedule_options {
    /// The number of virtual registers: `selection::register_count`.
    std::uint32_t register_count = 0;
    /// Registers to leave out of account, besides those that the target reserves.
    register_set reserved{};
    /// Lets loads pass each other. Selected code no longer shows which ones are volatile.
    bool reorders_loads = false;
};

struct scheduled {
    schedule_error error = schedule_error::none;
    std::uint32_t instruction = 0; ///< The position of the one at fault, where there is one.
    std::uint32_t moved = 0;       ///< How many have another position than before.

    constexpr explicit operator bool() const { return error == schedule_error::none; }
};

/// The cycles at which one instruction passed each stage, counted from 0.
struct instruction_cycles {
    std::uint32_t instruction = 0; ///< Its position in the code.
    std::uint64_t dispatched = 0;
    std::uint64_t started = 0;
    std::uint64_t finished = 0; ///< Its last result is ready at the start of this cycle.
};

struct estimate_options {
    std::size_t first = 0;      ///< The block is the instructions from this position,
    std::size_t end = SIZE_MAX; ///< and before this one.
    /// Runs the block as a loop. Physical registers and flags carry values around it.
    std::uint32_t iterations = 1;
    /// Receives a record of as many instructions as it has room for.
    std::span<instruction_cycles> trace{};
};

struct cycle_estimate {
    schedule_error error = schedule_error::none;
    std::uint32_t instruction = 0; ///< The position of the one at fault, where there is one.
    std::uint64_t cycles = 0;      ///< Until every result is ready.
    std::uint64_t micro_ops = 0;
    std::uint64_t undescribed = 0; ///< Instructions that were taken as one micro-op of one cycle.
    std::span<const instruction_cycles> trace{}; ///< The part of the trace that was filled in.

    constexpr explicit operator bool() const { return error == schedule_error::none; }
};

namespace detail {

constexpr bool is_model_for(const processor_model& processor, const machine_tables& machine) {
    return processor.tables.roots.size() == machine.instructions.size();
}

} // namespace detail
} // namespace ctisel::inline v1
