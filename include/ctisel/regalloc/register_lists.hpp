// Decides which callee-saved registers are pushed and popped in lists.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/regalloc/function.hpp>

namespace ctisel::inline v1::detail::regalloc {

/// Takes from `changed` the registers that go in lists. Returns the bytes that they take.
template <class Machine, class Base>
std::uint32_t save_in_lists(machine_function<Machine, Base>& f,
                            typename Machine::unit_set& changed) {
    std::uint32_t pushed = 0;
    for (const recipe& each : f.machine.convention.recipes) {
        if (each.kind != recipe_kind::push_list) continue;
        const auto& saved_as = f.machine.classes[each.register_class];
        for (const register_unit unit : saved_as.units & changed.overlapped_by(saved_as.span)) {
            const auto units = Machine::unit_set::of(unit, saved_as.span);
            changed -= units;
            f.result.saved |= register_set(units);
            f.listed |= Machine::unit_set::of(unit);
            pushed += slot_bytes_of(f.machine.tables.classes[each.register_class]);
        }
    }
    return pushed;
}

/// Adds a register to the first list where that takes the place of an instruction: the link
/// register, so that the pop can return, or else any that fills the `padding` which aligns the
/// stack. Returns the bytes that it has added.
template <class Machine, class Base>
std::uint32_t lengthen_list(machine_function<Machine, Base>& f, std::uint32_t padding) {
    using unit_set = typename Machine::unit_set;
    if (f.listed.empty() || f.keeps_frame_pointer()) return 0;
    const convention_tables& convention = f.machine.convention;
    const recipe& push =
        convention.recipes[f.machine.first_recipes[static_cast<unsigned>(recipe_kind::push_list)]];
    const auto& saved_as = f.machine.classes[push.register_class];
    unit_set spare = saved_as.units - f.listed;
    if (convention.link_register != absent && spare.contains(convention.link_register)) {
        spare = unit_set::of(convention.link_register);
    } else {
        spare &= f.machine.must_save;
        if (spare.empty() || padding != saved_as.bytes || saved_as.span != 1) return 0;
        spare = unit_set::of(spare.first());
    }
    return save_in_lists(f, spare);
}

/// The registers of the prologue's lists that a recipe pushes, as its argument. It is zero for
/// any other kind of recipe.
template <class Machine, class Base>
std::uint32_t list_for(const machine_function<Machine, Base>& f, const recipe& push) {
    if (push.kind != recipe_kind::push_list) return 0;
    auto own = f.listed;
    for (const recipe* earlier = f.machine.convention.recipes.data(); earlier != &push; ++earlier)
        if (earlier->kind == recipe_kind::push_list)
            own -= f.machine.classes[earlier->register_class].units;
    std::uint32_t list = 0;
    unsigned position = 0;
    for (const register_unit unit : f.machine.classes[push.register_class].units)
        list |= (own.contains(unit) ? 1U : 0U) << position++;
    return list;
}

/// The recipe that undoes the one at position `push` and also does what `exit` does, or null.
template <class Machine, class Base>
const recipe* find_returning_pop(const machine_function<Machine, Base>& f, std::size_t push,
                                 opcode exit) {
    const convention_tables& convention = f.machine.convention;
    const register_unit link = convention.link_register;
    if (push != f.machine.first_recipes[static_cast<unsigned>(recipe_kind::push_list)] ||
        link == absent ||
        !(f.listed & f.machine.classes[convention.recipes[push].register_class].units)
             .contains(link))
        return nullptr;
    for (const recipe& each : convention.recipes)
        if (each.kind == recipe_kind::pop_and_return && each.replaced == exit &&
            each.serves(list_for(f, convention.recipes[push])))
            return &each;
    return nullptr;
}

} // namespace ctisel::inline v1::detail::regalloc
