// Builds the compact tables that describe a target's instructions at run time.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/model/flags.hpp>
#include <ctisel/model/machine.hpp>
#include <ctisel/model/state_use.hpp>
#include <ctisel/model/target.hpp>
#include <span>

namespace ctisel::inline v1::detail {

constexpr operand_kind kind_of(const operand_model& operand) {
    switch (operand.kind) {
    case word::imm: return operand_kind::immediate;
    case word::symbol: return operand_kind::symbol;
    case word::slot: return operand_kind::frame_slot;
    case word::label: return operand_kind::label;
    default: return operand.is_register() ? operand_kind::virtual_register : operand_kind::form;
    }
}

constexpr operand_constraint constraint_of(const target_model& target,
                                           const instruction_model& instruction,
                                           std::size_t position) {
    const operand_model& operand = *instruction.operands[position];
    operand_constraint constraint{kind_of(operand), absent, operand.kind == word::out,
                                  operand.early_clobber};
    if (!operand.is_register()) return constraint;
    constraint.register_class =
        static_cast<std::uint8_t>(target.catalog.number_of(*operand.value_class));
    if (!operand.fixed.empty()) constraint.fixed = target.registers.named(operand.fixed).unit;
    if (!operand.tied_to.empty())
        constraint.tied_to = static_cast<std::uint8_t>(instruction.find_operand(operand.tied_to));
    for (std::size_t output = 0; output < instruction.output_count; ++output)
        if (instruction.operands[output]->tied_to == operand.name)
            constraint.tied_to = static_cast<std::uint8_t>(output);
    return constraint;
}

/// An instruction also reads whatever a form of one of its operands may read.
constexpr implicit_operands implicit_operands_of(const target_model& target,
                                                 const instruction_model& instruction,
                                                 const implicit_operands* of_classes) {
    implicit_operands implicit;
    if ((instruction.syntax->summary & has_machine_state) != 0) {
        const state_use use = state_use_of(target, instruction);
        const state_set writes = use.writes();
        implicit = {{use.reads.low, use.reads.high},
                    {writes.low, writes.high},
                    use.reads.flags,
                    writes.flags};
    }
    if ((instruction.syntax->summary & has_nonterminals) == 0) return implicit;
    for (std::size_t i = instruction.output_count; i < instruction.operands.size; ++i) {
        const operand_model& operand = *instruction.operands.items[i];
        if (!operand.is_nonterminal()) continue;
        const implicit_operands& through =
            of_classes[target.catalog.number_of(*operand.value_class)];
        implicit.uses |= through.uses;
        implicit.flags_read |= through.flags_read;
    }
    return implicit;
}

struct nonterminal_state {
    implicit_operands of_classes[max_classes];
};

constexpr nonterminal_state state_read_by_forms(const target_model& target) {
    nonterminal_state state{};
    for (bool changed = true; changed;) {
        changed = false;
        for (const instruction_model* form : target.members.forms) {
            const implicit_operands own = implicit_operands_of(target, *form, state.of_classes);
            implicit_operands& all = state.of_classes[target.catalog.number_of(*form->produces)];
            changed |= !all.uses.includes(own.uses) || (own.flags_read & ~all.flags_read) != 0;
            all.uses |= own.uses;
            all.flags_read |= own.flags_read;
        }
    }
    return state;
}

/// Declared so, or its pattern is a commutative operation on its first two inputs alone.
constexpr bool is_commutable(const instruction_model& instruction) {
    const std::size_t first = instruction.output_count;
    if (instruction.operands.size < first + 2) return false;
    const operand_model& a = *instruction.operands.items[first];
    const operand_model& b = *instruction.operands.items[first + 1];
    if (!a.value_class->is_register_class || a.value_class->name.hash != b.value_class->name.hash ||
        a.fixed.size + b.fixed.size != 0)
        return false;
    if ((instruction.declared.values & commutes) != 0) return true;
    if (instruction.pattern->kind != word::pattern) return false;
    const term& source = value_of_pattern(*instruction.pattern);
    if (source.kind != word::operation || !source.operation->has(commutes)) return false;
    const list<const term*> operands = operands_of(source);
    return operands.size == 2 && operands[0]->kind == word::in && operands[1]->kind == word::in &&
           (operands[0]->name == a.name
                ? operands[1]->name == b.name
                : operands[0]->name == b.name && operands[1]->name == a.name);
}

constexpr bool ends_with_immediate(const instruction_model& instruction) {
    const std::size_t count = instruction.operands.size;
    return count != 0 && instruction.operands[count - 1]->kind == word::imm;
}

constexpr instruction_traits traits_from(const instruction_model& instruction,
                                         unsigned properties) {
    return {.may_load = (properties & loads) != 0,
            .may_store = (properties & stores) != 0,
            .has_side_effects = (properties & side_effects) != 0,
            .may_trap = (properties & traps) != 0,
            .is_bitcast = (properties & casts_bits) != 0,
            .is_variadic = instruction.is_variadic,
            .is_pseudo = instruction.is_pseudo,
            .is_terminator = (properties & terminates) != 0,
            .falls_through = (properties & falls_through) != 0,
            .is_call = (properties & calls) != 0,
            .is_return = (properties & returns) != 0,
            .is_commutable = is_commutable(instruction),
            .has_constraints = instruction.has_fixed_or_tied_operand,
            .is_variadic_call =
                (properties & counts_named_arguments) != 0 && ends_with_immediate(instruction),
            .is_indirect_jump = (properties & jumps_to_address) != 0,
            .moves_halves = (instruction.declared.values & moves_halves) != 0,
            .output_count = static_cast<std::uint8_t>(instruction.output_count),
            .operand_count = static_cast<std::uint8_t>(instruction.operands.size)};
}

/// One instruction's row, before equal lists of operands are merged.
struct instruction_row {
    instruction_traits traits;
    implicit_operands implicit;
    const instruction_model* instruction;
    std::uint64_t implicit_hash;
};

/// The target's instructions, then its forms.
constexpr instruction_row make_row(const target_model& target, const inferred_flags& flags,
                                   const nonterminal_state& state, std::size_t number) {
    const std::size_t count = target.instructions.size;
    const instruction_model& instruction =
        *(number < count ? target.instructions.items[number]
                         : target.members.forms.items[number - count]);
    instruction_traits traits =
        traits_from(instruction, number < count ? flags.instructions[number].properties
                                                : flags.forms[number - count]);
    if ((instruction.syntax->summary & (has_machine_state | has_nonterminals)) == 0)
        return {traits, {}, &instruction, 0};

    const implicit_operands implicit = implicit_operands_of(target, instruction, state.of_classes);
    std::uint64_t hash = 0;
    if ((implicit.uses.low | implicit.uses.high | implicit.defs.low | implicit.defs.high) != 0) {
        traits.has_constraints = true;
        hash = mix(mix(mix(mix(0, implicit.uses.low), implicit.uses.high), implicit.defs.low),
                   implicit.defs.high);
    }
    return {traits, implicit, &instruction,
            hash ^ (std::uint64_t{implicit.flags_read} << 32U | implicit.flags_written)};
}

inline constexpr std::size_t rows_per_batch = 256;

template <class Target>
inline constexpr nonterminal_state nonterminal_state_of = state_read_by_forms(model_of<Target>);

template <class Target>
inline constexpr std::size_t row_count = opcodes_of<Target>.size + members_of<Target>.forms.size;

template <class Target>
constexpr bounded_list<instruction_row, rows_per_batch> make_rows(std::size_t first,
                                                                  std::size_t end) {
    bounded_list<instruction_row, rows_per_batch> rows{};
    for (std::size_t i = first; i < end; ++i)
        rows.push(make_row(model_of<Target>, flags_of<Target>, nonterminal_state_of<Target>, i));
    return rows;
}

/// Instructions with equal operands, or equal implicit operands, share one entry.
template <std::size_t Rows>
struct shared_rows {
    bounded_list<instruction_traits, generic_opcode_count + Rows + 1> traits;
    bounded_list<operand_constraint, (Rows < 256 ? Rows + 1 : 256) * max_instruction_operands>
        constraints;
    keyed_list<implicit_operands, Rows + 1> implicit;
    keyed_list<std::size_t, Rows + 1> operand_lists;

    constexpr void add_generic() {
        implicit.add(0, {});
        constexpr operand_kind any_register = operand_kind::virtual_register;
        for (const operand_constraint each : {operand_constraint{any_register, absent, true},
                                              {any_register},
                                              {any_register, absent, true},
                                              {}})
            constraints.push(each);
        traits.push(
            {.is_variadic = true, .is_pseudo = true, .output_count = 1, .operand_count = 1});
        traits.push({.is_pseudo = true, .output_count = 1, .operand_count = 2});
        traits.push({.is_pseudo = true, .output_count = 1, .operand_count = 1});
        traits.push(
            {.is_pseudo = true, .output_count = 1, .operand_count = 2, .first_constraint = 2});
    }

    constexpr void add(const target_model& target, const instruction_row& row) {
        std::size_t list = operand_lists.find(row.instruction->operands_hash);
        if (list == not_found) {
            list = operand_lists.add(row.instruction->operands_hash, constraints.size);
            for (std::size_t i = 0; i < row.traits.operand_count; ++i)
                constraints.push(constraint_of(target, *row.instruction, i));
        }
        instruction_traits added = row.traits;
        added.first_constraint = static_cast<std::uint16_t>(operand_lists.items[list]);
        if (row.implicit_hash != 0)
            added.implicit_index =
                static_cast<std::uint16_t>(implicit.add(row.implicit_hash, row.implicit));
        traits.push(added);
    }
};

template <class Target>
inline constexpr auto shared_rows_of = [] {
    shared_rows<row_count<Target>> shared{};
    shared.add_generic();
    for (const auto* rows : in_batches<make_rows<Target>, row_count<Target>, rows_per_batch>)
        for (const instruction_row& row : *rows) shared.add(model_of<Target>, row);
    return shared;
}();

template <class Target>
struct machine_data {
    static constexpr const auto& rows = shared_rows_of<Target>;
    static_assert(!rows.constraints.overflowed,
                  "ctisel[limit-exceeded]: the target's distinct operand lists have over 4096 "
                  "operands; split the target");
    /// A spare row keeps GCC from warning about the unreachable reads of a target with no forms.
    static constexpr auto traits = trim<rows.traits.size + 1>(rows.traits.items);
    static constexpr auto constraints = trim<rows.constraints.size>(rows.constraints.items);
    static constexpr auto implicit = trim<rows.implicit.size>(rows.implicit.items);
    static constexpr auto classes =
        trim<catalog_of<Target>.classes.size>(registers_of<Target>.classes);

    static constexpr std::size_t opcode_count = generic_opcode_count + opcodes_of<Target>.size;
    static constexpr machine_tables tables{
        std::span(traits).first(opcode_count),
        std::span(traits).subspan(opcode_count, rows.traits.size - opcode_count),
        constraints,
        implicit,
        classes,
        registers_of<Target>.reserved,
        catalog_of<Target>.number_of(operation_id::read_register) != not_found ||
            catalog_of<Target>.number_of(operation_id::write_register) != not_found};
};

} // namespace ctisel::inline v1::detail
