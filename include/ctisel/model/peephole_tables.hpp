// Peepholes as plain data. A short form is a peephole of one instruction.
#pragma once

#include <cstdint>
#include <ctisel/model/machine.hpp>
#include <span>

namespace ctisel::inline v1::detail {

inline constexpr unsigned max_peephole_steps = 4; ///< On each side.
inline constexpr unsigned max_peephole_variables = 16;
inline constexpr unsigned max_peephole_operands = 24; ///< Of one step, with those of its forms.

/// One bit for each variable.
using variable_set = bit_set<unsigned, 32>;

/// Computes an immediate, or a condition, from the variables' values.
using peephole_formula = std::int64_t (*)(const std::int64_t* values);

struct peephole_operand {
    enum class source : std::uint8_t { variable, named_register, computed, form };

    source from = source::variable;
    operand_kind kind = operand_kind::immediate;
    /// In a match it is the variable's class, and in a replacement the instruction's.
    std::uint8_t register_class = absent;
    bool is_output = false;
    std::uint8_t number = 0;       ///< Of the variable, the unit or the form.
    std::uint8_t first = 0;        ///< The position of a form's own operands.
    std::uint8_t tied_to = absent; ///< These two are the demands of a replacement's instruction.
    register_unit fixed = absent;
    peephole_formula compute = nullptr;
    bool (*admits)(std::int64_t value) = nullptr; ///< Every immediate has one.
};

struct peephole_step {
    opcode code{};
    std::span<const peephole_operand> operands{};
};

struct peephole_row {
    std::span<const peephole_step> steps{}; ///< Those that it replaces come first.
    std::uint8_t matched_count = 0;
    std::uint8_t skipped_to = absent; ///< The variable of the label that must follow the match.
    bool is_for_size = false;
    std::uint32_t dead_flags = 0;
    variable_set dead_variables{};
    peephole_formula holds = nullptr;

    // The proof takes different names for different registers. These say where that matters.
    variable_set written{};
    std::uint16_t kept_apart[max_peephole_variables]{}; ///< For each variable, a set of others.
    register_set named{};
    register_set named_and_written{};
};

struct peephole_tables {
    std::span<const peephole_row> rows; ///< By their first opcode, and then the longest first.
    /// By opcode: its first row, and the flags that it reads by itself, without its forms.
    std::span<const std::uint16_t> first_rows;
    std::span<const std::uint32_t> flags_read;
    bool needs_dead_registers = false;
    bool serves_speed = false; ///< Some row is not `for_size`.
};

} // namespace ctisel::inline v1::detail
