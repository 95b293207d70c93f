// Where each instruction and form has its registers, by its declaration. For code that is known to
// follow the declarations, the first pass reads this in place of walking the operands.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <ctisel/regalloc/instruction_summary.hpp>
#include <ctisel/regalloc/quick/function.hpp>

namespace ctisel::inline v1::detail::regalloc::quick {

template <class Machine>
struct alignas(16) operand_roles {
    instruction_summary<Machine> summary{{}, {}};
    // These two have a bit for each operand.
    std::uint16_t inputs = 0;
    std::uint16_t forms = 0;
    std::uint8_t label = absent; ///< The position of a branch's label.
    instruction_kind kind = instruction_kind::reads;
    /// It needs no more than the members above tell, so it has at most one result and one tie.
    bool is_plain = false;
};

template <class Machine>
constexpr operand_roles<Machine> roles_in(const instruction_traits& it, const auto& info) {
    constexpr const machine_tables& tables = Machine::tables;
    constexpr unsigned unusual = is_constrained | passes_values | clobbers_link | ends_block |
                                 uses_address | may_change_pinned;
    if ((info.properties & unusual) != 0 || it.is_variadic ||
        it.operand_count > max_recipe_operands || it.output_count > (it.is_terminator ? 0 : 1))
        return {};
    operand_roles<Machine> roles{{info, {}}};
    std::uint8_t position = 0;
    for (const operand_constraint& each : tables.operands(it)) {
        const auto bit = static_cast<std::uint16_t>(1U << position);
        if (each.kind == operand_kind::virtual_register) {
            if (each.register_class == absent || tables.classes[each.register_class].span != 1)
                return {};
            if (!each.is_output) roles.inputs |= bit;
            if (each.is_output)
                roles.kind =
                    each.tied_to == absent ? instruction_kind::defines : instruction_kind::replaces;
        } else if (each.kind == operand_kind::form) {
            roles.forms |= bit;
        } else if (each.kind == operand_kind::label && it.is_terminator && roles.label == absent) {
            roles.label = position;
        } else if (each.kind != operand_kind::immediate && each.kind != operand_kind::symbol) {
            return {};
        }
        ++position;
    }
    roles.is_plain = true;
    return roles;
}

/// The generic instructions are not plain, and a plain form has only inputs and forms.
template <class Machine, class Info, std::size_t Count>
constexpr auto list_roles(const std::array<Info, Count>& infos, bool are_opcodes) {
    constexpr const machine_tables& tables = Machine::tables;
    std::array<operand_roles<Machine>, Count> all{};
    for (std::size_t id = are_opcodes ? generic_opcode_count : 0; id < Count; ++id) {
        operand_roles<Machine>& own = all[id];
        own = roles_in<Machine>((are_opcodes ? tables.instructions : tables.forms)[id], infos[id]);
        if (!are_opcodes && (own.kind != instruction_kind::reads || own.label != absent)) own = {};
    }
    return all;
}

template <class Machine>
inline constexpr auto opcode_roles = list_roles<Machine>(Machine::opcodes, true);
template <class Machine>
inline constexpr auto form_roles = list_roles<Machine>(Machine::forms, false);

} // namespace ctisel::inline v1::detail::regalloc::quick
