// What happens when the scan passes a value's uses or its definition. Values that meet in a phi are
// given one spill slot here if they do not interfere, which is coalescing for memory.
#pragma once

#include <cstdint>
#include <ctisel/regalloc/thorough/register_file.hpp>

namespace ctisel::inline v1::detail::regalloc::thorough {

template <class Machine>
void advance_use(function_on<Machine>& f, const register_file<Machine>& registers, value& used,
                 std::uint32_t operand_index) {
    used.next_use = f.operand_links[operand_index];
    used.last_use = registers.position;
}

template <class Machine>
void advance_uses(function_on<Machine>& f, const register_file<Machine>& registers,
                  const instruction& it) {
    for (std::uint32_t i = 0; i < it.operand_count; ++i) {
        if (is_virtual(it.first[i]) && !it.first[i].is_output)
            advance_use(f, registers, f.values[it.first[i].id], it.first_operand + i);
    }
}

/// In SSA form, two values interfere only if one is live where the other is defined. So a value can
/// share a slot if none of the slot's earlier users is live now.
template <class Machine>
bool try_sharing(function_on<Machine>& f, const register_file<Machine>& registers, std::uint32_t id,
                 location wanted) {
    constexpr unsigned max_checks = 12;
    value& it = f.values[id];
    if (wanted.kind() != location::in_slot) return false;
    spill_slot& slot = f.slots[wanted.index()];
    if (slot.move_class != f.class_of(it).move_class || !slot.is_shared) return false;
    unsigned checks = 0;
    for (std::uint32_t* link = &slot.first_user; *link != none;) {
        value& user = f.values[*link];
        if (user.end < registers.position) {
            *link = user.link;
        } else if (++checks > max_checks || !registers.is_dead(user)) {
            return false;
        } else {
            link = &user.link;
        }
    }
    it.link = slot.first_user;
    slot.first_user = id;
    f.assign_slot(it, wanted.index());
    return true;
}

/// Gives a phi, or a value that flows into one, the spill slot of a related value where it can, so
/// that an edge need not move it from one slot to another. Until a phi is defined, its `spill_slot`
/// is the one that it should try.
template <class Machine>
void share_slot(function_on<Machine>& f, const register_file<Machine>& registers, std::uint32_t id,
                location of_input = {}) {
    value& it = f.values[id];
    value* target_phi = it.target_phi == none ? nullptr : &f.values[it.target_phi];
    const bool is_shared =
        try_sharing(f, registers, id, it.spill_slot) ||
        (target_phi != nullptr && try_sharing(f, registers, id, target_phi->spill_slot)) ||
        try_sharing(f, registers, id, of_input) ||
        (target_phi != nullptr && target_phi->target_phi != none &&
         try_sharing(f, registers, id, f.values[target_phi->target_phi].spill_slot));
    if (!is_shared) {
        const std::uint32_t slot = f.add_slot(f.class_of(it).move_class);
        f.slots[slot].is_shared = true;
        f.slots[slot].first_user = id;
        it.link = none;
        f.assign_slot(it, slot);
    }
    if (target_phi != nullptr && target_phi->definition > registers.position &&
        target_phi->spill_slot.kind() == location::nowhere) {
        target_phi->spill_slot = it.spill_slot;
    }
}

/// Records that a value has just been written to a register.
template <class Machine>
void define_in(function_on<Machine>& f, register_file<Machine>& registers, std::uint32_t id,
               register_unit unit) {
    value& it = f.values[id];
    f.written |= f.units_at(unit, it);
    if (registers.is_dead(it)) return;
    registers.place(id, unit, true);
    if (it.target_phi == none) return;
    if (it.phi_use != 0) share_slot(f, registers, id);
    if (f.values[it.target_phi].preferred == absent) f.values[it.target_phi].preferred = unit;
}

} // namespace ctisel::inline v1::detail::regalloc::thorough
