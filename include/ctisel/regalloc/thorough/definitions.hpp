// What happens when the scan passes a value's uses or its definition.
#pragma once

#include <cstdint>
#include <ctisel/regalloc/thorough/register_file.hpp>
#include <ctisel/regalloc/thorough/spill_slots.hpp>

namespace ctisel::inline v1::detail::regalloc::thorough {

template <class Machine>
void pass_use(function_on<Machine>& f, const register_file<Machine>& registers, value& used,
              std::uint32_t operand_index) {
    used.next_use = f.operand_links[operand_index];
    used.last_use = registers.position;
}

template <class Machine>
void pass_uses(function_on<Machine>& f, const register_file<Machine>& registers,
               const instruction& it) {
    for (std::uint32_t i = 0; i < it.operand_count; ++i) {
        if (is_virtual(it.first[i]) && !it.first[i].is_output)
            pass_use(f, registers, f.values[it.first[i].id], it.first_operand + i);
    }
}

/// In SSA two values interfere only if one is live where the other is defined. So a value can move
/// into a slot if none of the slot's earlier users is live now.
template <class Machine>
bool try_sharing(function_on<Machine>& f, const register_file<Machine>& registers, std::uint32_t id,
                 location home) {
    constexpr unsigned most_checks = 12;
    value& it = f.values[id];
    if (home.kind() != location::in_slot) return false;
    spill_slot& slot = f.slots[home.index()];
    if (slot.mover != f.class_of(it).mover || !slot.is_shared) return false;
    unsigned checks = 0;
    for (std::uint32_t* link = &slot.first_user; *link != none;) {
        value& user = f.values[*link];
        if (user.end < registers.position) {
            *link = user.link;
        } else if (++checks > most_checks || !registers.is_dead(user)) {
            return false;
        } else {
            link = &user.link;
        }
    }
    it.link = slot.first_user;
    slot.first_user = id;
    move_in(f, it, home.index());
    return true;
}

/// Gives a phi, or a value that flows into one, the home of its relatives where it can, so that
/// an edge need not move it from one slot to another. Until a phi is defined, its `home` is the
/// one that it should try.
template <class Machine>
void share_home(function_on<Machine>& f, const register_file<Machine>& registers, std::uint32_t id,
                location of_input = {}) {
    value& it = f.values[id];
    value* leader = it.leader == none ? nullptr : &f.values[it.leader];
    const bool is_shared = try_sharing(f, registers, id, it.home) ||
                           (leader != nullptr && try_sharing(f, registers, id, leader->home)) ||
                           try_sharing(f, registers, id, of_input) ||
                           (leader != nullptr && leader->leader != none &&
                            try_sharing(f, registers, id, f.values[leader->leader].home));
    if (!is_shared) {
        const std::uint32_t slot = add_slot(f, f.class_of(it).mover);
        f.slots[slot].is_shared = true;
        f.slots[slot].first_user = id;
        it.link = none;
        move_in(f, it, slot);
    }
    if (leader != nullptr && leader->definition > registers.position &&
        leader->home.kind() == location::nowhere) {
        leader->home = it.home;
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
    if (it.leader == none) return;
    if (it.phi_use != 0) share_home(f, registers, id);
    if (f.values[it.leader].preferred == absent) f.values[it.leader].preferred = unit;
}

} // namespace ctisel::inline v1::detail::regalloc::thorough
