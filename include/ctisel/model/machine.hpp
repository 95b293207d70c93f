// Selected code as plain data: what a sink receives, and the tables that describe it.
#pragma once

#include <cstdint>
#include <ctisel/model/register_set.hpp>
#include <span>

namespace ctisel::inline v1 {

/// The generic opcodes. A target's pseudos follow them, then its other instructions, each by name.
enum class opcode : std::uint16_t {
    phi,          ///< A result, then pairs of a predecessor's label and a register.
    copy,         ///< A result and a register, in classes whose units overlap.
    implicit_def, ///< A result whose value does not matter.
    argument,     ///< A result, and the argument's position as an immediate.
};
inline constexpr unsigned generic_opcode_count = 4;

enum class operand_kind : std::uint8_t {
    virtual_register,  ///< `id` counts from 0, and is written by exactly one instruction.
    physical_register, ///< `id` is its (first) unit.
    immediate,         ///< `value`.
    symbol,            ///< `id` is the IR's payload, as it is for the next two.
    frame_slot,        ///< `value` is its offset, once a frame has been laid out.
    label,
    form, ///< `id` says which form; its operands start at position `value` of the same instruction.
};

/// An instruction's operands are its declared ones, in order; then those of its forms; then a
/// variadic instruction's results, and last its further inputs.
struct operand {
    operand_kind kind = operand_kind::immediate;
    /// The class that this instruction needs a register to be in. One virtual register can be
    /// used in several classes, such as a register's and its low part's; each of them has every
    /// unit of the class that it is written in.
    std::uint8_t register_class = absent;
    bool is_output = false;
    std::uint32_t id = 0;
    std::int64_t value = 0;

    constexpr bool is_register() const { return kind <= operand_kind::physical_register; }
    friend constexpr bool operator==(const operand&, const operand&) = default;
};

/// The `value` of a call's or a return's variadic register whose high half is the next operand.
inline constexpr std::int64_t low_half_of_pair = 1;

/// The `value` of the reserved register in a copy that comes from `read_register` or
/// `write_register`. Any other input in a reserved register is taken to be constant.
inline constexpr std::int64_t current_contents = 2;

/// Library routines are the symbols from here on, unless a target's linking facts say otherwise.
inline constexpr std::uint32_t default_first_routine = 0x7fff0000;

/// What an allocator must know about one declared operand.
struct operand_constraint {
    operand_kind kind = operand_kind::immediate; ///< Any register is a `virtual_register` here.
    std::uint8_t register_class = absent;
    bool is_output = false;
    bool early_clobber = false;
    std::uint8_t tied_to = absent; ///< The other operand's position, on both sides of a tie.
    register_unit fixed = absent;

    friend constexpr bool operator==(const operand_constraint&,
                                     const operand_constraint&) = default;
};

/// Registers and flags that an instruction touches without naming them as operands.
struct implicit_operands {
    register_set uses;
    register_set defs;
    std::uint32_t flags_read = 0; ///< One bit for each flag of the target.
    std::uint32_t flags_written = 0;

    friend constexpr bool operator==(const implicit_operands&, const implicit_operands&) = default;
};

/// Describes an instruction or a form.
struct instruction_traits {
    bool may_load : 1 = false;
    bool may_store : 1 = false;
    bool has_side_effects : 1 = false;
    bool may_trap : 1 = false;
    bool is_bitcast : 1 = false;
    bool is_variadic : 1 = false;
    bool is_pseudo : 1 = false;
    bool is_terminator : 1 = false;
    bool falls_through : 1 = false; ///< A terminator after which control may still go on.
    bool is_call : 1 = false;
    bool is_return : 1 = false;
    bool is_commutable : 1 = false;    ///< The first two inputs are registers and may be swapped.
    bool has_constraints : 1 = false;  ///< A tie, a fixed operand, or an implicit register.
    bool is_variadic_call : 1 = false; ///< Its last declared operand counts the named arguments.
    bool is_indirect_jump : 1 = false; ///< It goes to the address of one of its labels.
    /// It takes a half of a joined register, which its immediate numbers, or it joins two halves.
    bool moves_halves : 1 = false;
    std::uint8_t output_count = 0;
    std::uint8_t operand_count = 0; ///< Declared operands, with the outputs.
    std::uint16_t first_constraint = 0;
    std::uint16_t implicit_index = 0;
};

struct register_class_traits {
    register_set units;     ///< The first unit of each register; empty for a class of pairs.
    std::uint8_t span = 1;  ///< Units in one register.
    std::uint16_t bits = 0; ///< The width of the widest type that it holds.
};

/// The constexpr tables of a target, for any allocator or scheduler: see `ctisel::tables`.
struct machine_tables {
    std::span<const instruction_traits> instructions; ///< By opcode, with the generic ones.
    std::span<const instruction_traits> forms;
    std::span<const operand_constraint> constraints;
    std::span<const implicit_operands> implicit;
    std::span<const register_class_traits> classes;
    register_set reserved;
    bool pins_registers = false; ///< The target has `read_register` or `write_register`.

    constexpr const instruction_traits& operator[](opcode code) const {
        return instructions[static_cast<std::size_t>(code)];
    }
    constexpr std::span<const operand_constraint> operands(const instruction_traits& of) const {
        return constraints.subspan(of.first_constraint, of.operand_count);
    }
    constexpr const implicit_operands& implicit_of(const instruction_traits& of) const {
        return implicit[of.implicit_index];
    }
};

} // namespace ctisel::inline v1
