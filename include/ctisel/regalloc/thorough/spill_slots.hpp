// Gives values their spill slots, and records the edits that move values about.
#pragma once

#include <cstdint>
#include <ctisel/regalloc/thorough/function.hpp>

namespace ctisel::inline v1::detail::regalloc::thorough {

/// When there is no room this gives an existing slot; the overflow ends the allocation later.
inline std::uint32_t add_slot(function& f, std::uint8_t move_class) {
    f.slots.push({.move_class = move_class});
    return f.slots.size - 1;
}

inline void assign_slot(function& f, value& it, std::uint32_t slot) {
    it.spill_slot = {location::in_slot, slot};
    f.slots[slot].start = smaller(f.slots[slot].start, it.definition);
    f.slots[slot].end = larger(f.slots[slot].end, it.end);
}

/// Most values are never spilled, so a value gets its slot when that is first asked for.
template <class Machine>
location spill_slot_of(function_on<Machine>& f, value& it) {
    if (it.spill_slot.kind() == location::nowhere)
        assign_slot(f, it, add_slot(f, f.class_of(it).move_class));
    return it.spill_slot;
}

inline void mark_used(function& f, location used) {
    if (used.kind() == location::in_slot) f.slots[used.index()].is_used = true;
}

template <class Machine>
void use_slot_of(function_on<Machine>& f, value& it) {
    mark_used(f, spill_slot_of(f, it));
}

/// Accounts for a store of `it` that runs with the given frequency. Once such stores cost as much
/// as one at the definition would, or merely become many, that one replaces them all.
inline void charge_store(value& it, std::uint32_t frequency) {
    constexpr unsigned many = 5;
    if (it.stored_at_definition || it.is_defined_by_branch) return;
    it.store_balance -= static_cast<std::int32_t>(frequency);
    it.stored_at_definition = it.store_balance <= 0 || ++it.store_count == many;
}

/// Appends an edit in the class `own`, or in `wider` if only that one has the registers.
template <class Machine>
void add_edit(function_on<Machine>& f, location to, location from, std::uint8_t own,
              std::uint8_t wider, std::uint32_t spilled = none) {
    using unit_set = typename Machine::unit_set;
    unit_set units;
    if (to.is_register()) {
        units |= unit_set::of(to.unit());
        f.written |= unit_set::of(to.unit(), f.machine.classes[own].span);
    }
    if (from.is_register()) units |= unit_set::of(from.unit());
    const bool is_copy = to.is_register() && from.is_register();
    const auto* moved = &f.machine.classes[own];
    if (is_copy && !moved->move_units.includes(units)) moved = &f.machine.classes[wider];
    if (!moved->move_units.includes(units))
        f.lack({recipe_kind::copy, absent, (units - moved->move_units).first()});
    mark_used(f, to);
    mark_used(f, from);
    f.edits.push({to, from, spilled, moved->move_class});
}

/// Makes the callback for `send_overflowed` and `receive_overflowed`.
template <class Machine>
auto edit_adder(function_on<Machine>& f) {
    return [&f](location into, location out_of, std::uint8_t carrier, std::uint8_t displacement) {
        add_edit(f, into, out_of, carrier, carrier);
        if (!f.edits.overflowed) f.edits[f.edits.size - 1].displacement = displacement;
    };
}

} // namespace ctisel::inline v1::detail::regalloc::thorough
