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
 each.serves(list_for(f, convention.recipes[push]))) return &each;
    return nullptr;
}

} // namespace ctisel::inline v1::detail::regalloc
