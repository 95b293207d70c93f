// What an instruction and its forms do together. Both allocators sum this up as they go backwards
// through a block, and use it to find the constants that they can rematerialise.
#pragma once

#include <ctisel/regalloc/function.hpp>

namespace ctisel::inline v1::detail::regalloc {

template <class Machine>
struct instruction_summary {
    using flag_set = typename Machine::flag_set;

    instruction_summary(const opcode_info<flag_set>& own, operand_span operands)
        : properties(own.properties |
                     (operands.size() > max_recipe_operands ? unsigned{has_extra_operands} : 0U)),
          flags_read(own.flags_read), flags_written(own.flags_written) {}

    unsigned properties;
    [[no_unique_address]] flag_set flags_read;
    [[no_unique_address]] flag_set flags_written;

    /// Adds one of the `operands` that is not a register. Returns false if it is malformed.
    [[gnu::always_inline]] bool add(const auto& f, const operand& it, operand_span operands) {
        if (it.kind == operand_kind::form) {
            if (!is_valid_form(it, f.machine.forms, operands)) return false;
            const auto& form = f.machine.forms[it.id];
            properties |= form.properties;
            flags_read = static_cast<flag_set>(flags_read | form.flags_read);
            flags_written = static_cast<flag_set>(flags_written | form.flags_written);
            return true;
        }
        if (it.kind == operand_kind::label) return (properties & is_terminator) != 0;
        if (it.kind != operand_kind::frame_slot) return true;
        properties |= has_slot;
        return Machine::may_use_slots && it.id < f.info.slots.size();
    }

    /// Turns the flags that are live after the instruction into those that are live before it.
    [[gnu::always_inline]] void update_live_flags(auto& f, flag_set& live, operand_span operands,
                                                  bool has_inputs = true) {
        properties |= ((live & flags_written) | flags_read) != 0 ? unsigned{is_impure} : 0U;
        live = static_cast<flag_set>((live & ~flags_written) | flags_read);
        if (live == 0 || !has_inputs) return;
        for (const operand& each : operands) {
            if (is_virtual(each) && !each.is_output)
                f.values[each.id].is_used_with_live_flags = true;
        }
    }

    bool needs_constraints() const {
        return (properties &
                (is_constrained | has_extra_operands | passes_values | clobbers_link)) != 0;
    }
    /// For an instruction without virtual inputs. It would be repeated just before the uses of its
    /// result, where it must not clobber a live flag.
    bool can_rematerialise(const value_base& result) const {
        return (properties & is_impure) == 0 &&
               (flags_written == 0 || !result.is_used_with_live_flags);
    }
};

} // namespace ctisel::inline v1::detail::regalloc
