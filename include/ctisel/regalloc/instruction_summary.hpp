// What an instruction and its forms do together. Both allocators sum this up as they go backwards
// through a block, and use it to find the constants that they can rematerialise.
#pragma once

#include <ctisel/regalloc/function.hpp>

namespace ctisel::inline v1::detail::regalloc {

template <class Machine>
struct instruction_summary {
    using flag_set = typename Machine::flag_set;

    constexpr instruction_summary(const opcode_info<flag_set>& own, operand_span operands)
        : properties(own.properties |
                     (operands.size() > max_recipe_operands ? unsigned{has_extra_operands} : 0U)),
          flags(flags_of(own)) {}

    /// The flags that are read and those that are written share a word, and so a register.
    using flag_pair = std::conditional_t<(sizeof(flag_set) > 2), std::uint64_t, std::uint32_t>;
    static constexpr unsigned flag_bits = 4 * sizeof(flag_pair);
    static constexpr flag_pair flags_of(const opcode_info<flag_set>& it) {
        return flag_pair{it.flags_read} | flag_pair{it.flags_written} << flag_bits;
    }

    unsigned properties;
    flag_pair flags;

    [[gnu::always_inline]] void add_form(const instruction_summary& form) {
        properties |= form.properties;
        flags |= form.flags;
    }

    /// Adds one of the `operands` that is not a register. Returns false if it is malformed.
    [[gnu::always_inline]] bool add(const auto& f, const operand& it, operand_span operands) {
        if (it.kind == operand_kind::form) {
            if (!is_valid_form(it, f.machine.forms, operands)) return false;
            add_form({f.machine.forms[it.id], {}});
            return true;
        }
        if (it.kind == operand_kind::label)
            return (properties & (is_terminator |
                                  (Machine::may_use_addresses ? unsigned{uses_address} : 0U))) != 0;
        if (it.kind != operand_kind::frame_slot) return true;
        properties |= has_slot;
        return Machine::may_use_slots && it.id < f.info.slots.size();
    }

    /// Turns the flags that are live after the instruction into those that are live before it.
    [[gnu::always_inline]] void update_live_flags(auto& f, flag_set& live, operand_span operands,
                                                  bool has_inputs = true) {
        const flag_pair flags_written = flags >> flag_bits;
        const flag_pair flags_read = flags << flag_bits >> flag_bits;
        if ((live | flags_read) == 0) return;
        properties |= ((live & flags_written) | flags_read) != 0 ? unsigned{is_impure} : 0U;
        live =
            static_cast<flag_set>(static_cast<std::uint32_t>((live & ~flags_written) | flags_read));
        if (live == 0 || !has_inputs) return;
        for (const operand& each : operands) {
            if (is_virtual(each) && !each.is_output)
                f.values[each.id].is_used_with_live_flags = true;
        }
    }

    bool writes_flags() const { return flags >> flag_bits != 0; }
    bool needs_constraints() const {
        return (properties &
                (is_constrained | has_extra_operands | passes_values | clobbers_link)) != 0;
    }
    /// For an instruction without virtual inputs. It would be repeated just before the uses of its
    /// result, where it must not clobber a live flag.
    bool can_rematerialise(const value_base& result) const {
        return (properties & is_impure) == 0 &&
               (!writes_flags() || !result.is_used_with_live_flags);
    }
};

} // namespace ctisel::inline v1::detail::regalloc
