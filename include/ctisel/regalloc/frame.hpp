// Lays out a function's frame. From the stack pointer upwards it holds: the stack arguments and
// results of calls, spill slots, the client's slots, callee-saved registers that are
// spilled, pushed, and pushed in lists, and the frame record if the function keeps a frame pointer.
#pragma once

#include <cstdint>
#include <ctisel/regalloc/function.hpp>
#include <ctisel/regalloc/register_lists.hpp>

namespace ctisel::inline v1::detail::regalloc {

template <class Machine>
bool serves_register(const machine_view<Machine>& machine, const recipe& it, std::uint32_t unit) {
    return !Machine::may_filter_recipes || it.only_class == absent ||
           machine.classes[it.only_class].units.contains(unit);
}

/// The first recipe of a kind that serves the class, the offset or size, and the register.
template <class Machine>
inline const recipe* find_recipe(const machine_view<Machine>& machine, recipe_kind kind,
                                 std::uint8_t register_class, std::uint32_t amount = 0,
                                 std::uint32_t unit = 0) {
    const bool is_indexed = kind <= recipe_kind::reload && register_class != absent;
    const std::size_t first =
        is_indexed ? machine.classes[register_class].first_recipe[static_cast<unsigned>(kind)]
                   : machine.first_recipes[static_cast<unsigned>(kind)];
    for (const recipe& each : machine.convention.recipes.subspan(first)) {
        if (each.kind == kind && each.register_class == register_class && each.serves(amount) &&
            serves_register(machine, each, unit)) {
            return &each;
        }
    }
    return nullptr;
}

/// Lists the link register, if there is one, and the frame pointer. Returns the bytes that they
/// take.
template <class Machine, class Base>
[[gnu::always_inline]] inline std::uint32_t lay_out_record(machine_function<Machine, Base>& f,
                                                           bounded_list<saved_register>& saved) {
    const convention_tables& convention = f.machine.convention;
    const auto& saved_as = f.machine.classes[convention.frame_pointer_class];
    const bool is_pushed = Machine::may_push && find_recipe(f.machine, recipe_kind::push,
                                                            saved_as.move_class) != nullptr;
    const std::uint32_t bytes = frame_record_bytes(convention, saved_as.bytes, is_pushed);
    std::uint32_t offset = bytes;
    const auto add = [&](register_unit unit) {
        offset -= saved_as.bytes;
        saved.push({is_pushed ? none : offset, unit, saved_as.move_class});
        f.result.saved |= register_set::of(unit, saved_as.span);
    };
    if (convention.link_register != absent) add(convention.link_register);
    add(convention.frame_pointer);
    f.frame.record = saved.all();
    f.frame.record_grown_bytes = is_pushed ? 0 : bytes;
    return bytes;
}

/// Lists the registers that the prologue must save. Returns how many bytes of them it pushes.
template <class Machine, class Base>
std::uint32_t save_registers(machine_function<Machine, Base>& f,
                             bounded_list<saved_register>& saved) {
    using unit_set = typename Machine::unit_set;
    const convention_tables& convention = f.machine.convention;
    unit_set changed = f.written & f.machine.must_save;
    if ((f.frame.makes_calls || f.frame.clobbers_link) && convention.link_register != absent &&
        !f.keeps_frame_pointer())
        changed |= unit_set::of(convention.link_register);
    if (changed.empty()) return 0;
    std::uint32_t pushed = 0;
    if constexpr (Machine::may_push_lists) pushed = save_in_lists(f, changed);
    for (const register_sequence& each : convention.saved) {
        const auto& saved_as = f.machine.classes[each.register_class];
        for (const register_unit unit : each.units) {
            const unit_set units = unit_set::of(unit, saved_as.span);
            if ((changed & units).empty()) continue;
            changed -= units;
            f.result.saved |= register_set(units);
            if (Machine::may_push &&
                find_recipe(f.machine, recipe_kind::push, saved_as.move_class) != nullptr) {
                pushed += saved_as.bytes;
                saved.push({none, unit, saved_as.move_class});
            } else {
                saved.push({f.reserve(saved_as.bytes, saved_as.bytes), unit, saved_as.move_class});
            }
        }
    }
    return pushed;
}

/// Completes a frame that already holds the area for calls and the spill slots.
template <class Machine, class Base>
bool lay_out_frame(machine_function<Machine, Base>& f) {
    const convention_tables& convention = f.machine.convention;
    stack_frame& frame = f.frame;
    const arena_ref memory = f.memory;
    f.current = 0;
    frame.slot_offsets = memory.take_uninitialised<std::uint32_t>(f.info.slots.size());
    std::size_t most_saved = f.keeps_frame_pointer() ? 2 : 0;
    for (const register_sequence& each : convention.saved) most_saved += each.units.size();
    auto saved = list_in(memory.take_uninitialised<saved_register>(most_saved));
    if (!f.has_memory()) return false;
    for (std::size_t id = 0; id < f.info.slots.size(); ++id) {
        const auto [size, alignment] = f.info.slots[id];
        if (alignment == 0 || (alignment & (alignment - 1)) != 0 ||
            alignment > convention.stack_alignment)
            return f.fail(allocation_error::unsupported_frame);
        frame.slot_offsets[id] = f.reserve(size, larger(alignment, convention.slot_alignment));
    }
    const std::uint32_t record_bytes = f.keeps_frame_pointer() ? lay_out_record(f, saved) : 0;
    const std::uint32_t record_size = saved.size;
    std::uint32_t pushed = record_bytes + save_registers(f, saved);
    frame.saved = saved.all().subspan(record_size);
    if constexpr (Machine::may_push_lists) {
        const std::uint32_t depth = pushed + convention.return_address_bytes;
        const bool is_only_padded = frame.used_bytes == 0 && frame.makes_calls;
        if (f.info.favours_size)
            pushed += lengthen_list(
                f, is_only_padded ? round_up(depth, convention.stack_alignment) - depth : 0);
    }

    // A function that uses no stack memory and calls nothing need not align the stack.
    const std::uint32_t above = pushed + convention.return_address_bytes;
    if (frame.used_bytes != 0 || frame.makes_calls)
        frame.grown_bytes = round_up(frame.used_bytes + above, convention.stack_alignment) - above;
    frame.incoming_offset = frame.grown_bytes + above;
    f.result.frame_bytes = frame.grown_bytes + pushed;
    return larger(f.result.frame_bytes, frame.parameter_bytes) <= max_frame_bytes ||
           f.fail(allocation_error::unsupported_frame);
}

} // namespace ctisel::inline v1::detail::regalloc
