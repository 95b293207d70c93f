// Gives values that meet in a phi one spill slot if they do not interfere, which is coalescing for
// memory. It happens as the scan passes each definition, and `registers` is the scan's register
// file.
#pragma once

#include <cstdint>
#include <ctisel/regalloc/thorough/function.hpp>

namespace ctisel::inline v1::detail::regalloc::thorough {

/// In SSA form, two values interfere only if one is live where the other is defined. So a value can
/// share a slot if none of the slot's earlier users is live now.
template <class Machine>
bool try_sharing(function_on<Machine>& f, const auto& registers, std::uint32_t id,
                 location wanted) {
    constexpr unsigned max_checks = 12;
    value& it = f.values[id];
    if (wanted.kind() != location::in_slot) return false;
    spill_slot& slot = f.slots[wanted.index()];
    if (slot.move_class != f.class_of(it).move_class || slot.first_user == none) return false;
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
void share_slot(function_on<Machine>& f, const auto& registers, std::uint32_t id,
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
        f.slots[slot].first_user = id;
        it.link = none;
        f.assign_slot(it, slot);
    }
    if (target_phi != nullptr && target_phi->definition > registers.position &&
        target_phi->spill_slot.kind() == location::nowhere) {
        target_phi->spill_slot = it.spill_slot;
    }
}

} // namespace ctisel::inline v1::detail::regalloc::thorough
