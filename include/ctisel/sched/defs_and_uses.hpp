// The defs, uses and effects of one instruction, with those of its forms included.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/code/code_view.hpp>
#include <span>

namespace ctisel::inline v1::detail {

/// The position among an instruction's reads of something that no `sched::read` can stand for.
inline constexpr std::size_t implicit_use = 0xff;

inline register_set units_of(const machine_tables& machine, unsigned first,
                             std::uint8_t register_class) {
    return units_from(first, machine.classes[register_class].span);
}

/// Flags, numbered as in `implicit_operands`.
using flag_set = bit_set<unsigned, 32>;

struct defs_and_uses {
    implicit_operands implicit;
    bool loads = false;
    bool is_ordered = false; ///< It stores, may trap or has side effects.

    defs_and_uses() = default;
    defs_and_uses(const machine_tables& machine, opcode code, std::span<const operand> operands) {
        add(machine, machine[code]);
        for (const operand& each : operands) {
            if (each.kind == operand_kind::form) add(machine, machine.forms[each.id]);
            // A handler of a trap may look at a pinned register.
            is_ordered |=
                each.kind == operand_kind::physical_register && each.value == current_contents;
        }
    }

private:
    void add(const machine_tables& machine, const instruction_traits& traits) {
        const implicit_operands& more = machine.implicit_of(traits);
        implicit.uses |= more.uses;
        implicit.defs |= more.defs;
        implicit.flags_read |= more.flags_read;
        implicit.flags_written |= more.flags_written;
        loads |= traits.may_load;
        is_ordered |= traits.may_store || traits.may_trap || traits.has_side_effects;
    }
};

/// Visits each register that is read, with its position among the reads of a scheduling class.
/// The registers in a form share the form's.
template <class Visit>
void for_each_timed_input(const machine_tables& machine, opcode code,
                          std::span<const operand> operands, Visit visit) {
    constexpr std::size_t tracked = 64;
    std::uint8_t inherited[tracked]{};
    std::uint64_t in_a_form = 0;
    std::size_t count = 0;
    for (std::size_t i = 0; i < operands.size(); ++i) {
        const operand& each = operands[i];
        if (each.is_output || (!each.is_register() && each.kind != operand_kind::form)) continue;
        std::size_t use = implicit_use;
        if (i < tracked && ((in_a_form >> i) & 1U) != 0) {
            use = inherited[i];
        } else if (i < machine[code].operand_count || code == opcode::copy) {
            use = count++;
        }
        if (each.is_register()) {
            visit(each, use);
            continue;
        }
        const auto first = static_cast<std::size_t>(each.value);
        for (std::size_t at = first;
             at < first + machine.forms[each.id].operand_count && at < tracked; ++at) {
            inherited[at] = static_cast<std::uint8_t>(use);
            in_a_form |= std::uint64_t{1} << at;
        }
    }
}

} // namespace ctisel::inline v1::detail
