// Lays out a function's frame. From the stack pointer upwards it holds: the stack arguments and
// results of calls, spill slots, the client's slots, spilled and then pushed callee-saved
// registers.
#pragma once

#include <cstdint>
#include <ctisel/regalloc/machine_view.hpp>
#include <span>

namespace ctisel::inline v1::detail::regalloc {

/// The first recipe of a kind that serves the class and the offset or size.
template <class Machine>
const recipe* find_recipe(const machine_view<Machine>& machine, recipe_kind kind,
                          std::uint8_t register_class, std::uint32_t amount = 0) {
    const bool is_indexed = kind <= recipe_kind::reload && register_class != absent;
    const std::size_t first =
        is_indexed ? machine.classes[register_class].first_recipe[static_cast<unsigned>(kind)]
                   : machine.first_recipes[static_cast<unsigned>(kind)];
    for (const recipe& each : machine.convention.recipes.subspan(first)) {
        if (each.kind == kind && each.register_class == register_class && each.serves(amount)) {
            return &each;
        }
    }
    return nullptr;
}

struct saved_register {
    std::uint32_t offset = none; ///< None if it is pushed.
    register_unit unit = absent;
    std::uint8_t mover = absent;
};

struct frame {
    std::span<std::uint32_t> slot_offsets; ///< Of the client's slots.
    std::span<saved_register> saved;
    std::uint32_t grown_bytes = 0; ///< What the stack grows by after the pushes.
    std::uint32_t incoming_offset = 0;
    bool makes_calls = false;
};

/// What allocating registers has found out.
template <class Machine>
struct frame_needs {
    std::uint32_t bytes = 0; ///< For calls and spills.
    std::uint32_t parameter_bytes = 0;
    typename Machine::unit_set written{};
    bool makes_calls = false;
    bool loses_link = false; ///< Something other than a call overwrites the link register.
};

template <class Machine>
class frame_builder {
    using unit_set = typename Machine::unit_set;

public:
    frame_builder(const machine_view<Machine>& machine, const frame_needs<Machine>& needs,
                  allocation& outcome)
        : machine_(machine), needs_(needs), outcome_(outcome), size_(needs.bytes) {}

    bool lay_out(frame& result, std::span<const frame_slot_shape> slots, arena& memory) {
        result.slot_offsets = memory.take_uninitialised<std::uint32_t>(slots.size());
        bounded_list<saved_register> saved =
            list_in(memory.take_uninitialised<saved_register>(unit_set::capacity));
        if (memory.exhausted()) return fail(allocation_error::out_of_memory);
        for (std::size_t id = 0; id < slots.size(); ++id) {
            const frame_slot_shape& shape = slots[id];
            if (shape.alignment == 0 || (shape.alignment & (shape.alignment - 1)) != 0 ||
                shape.alignment > machine_.convention.stack_alignment) {
                return fail(allocation_error::unsupported_frame);
            }
            result.slot_offsets[id] = reserve(shape.size, shape.alignment);
        }
        const std::uint32_t pushed = save_registers(saved);
        result.saved = saved.all();

        // A function that uses no stack memory and calls nothing need not align the stack.
        const std::uint32_t above = pushed + machine_.convention.return_address_bytes;
        if (size_ != 0 || needs_.makes_calls)
            result.grown_bytes =
                round_up(size_ + above, machine_.convention.stack_alignment) - above;
        result.makes_calls = needs_.makes_calls;
        result.incoming_offset = result.grown_bytes + above;
        outcome_.frame_bytes = result.grown_bytes + pushed;
        return larger(outcome_.frame_bytes, needs_.parameter_bytes) <= max_frame_bytes ||
               fail(allocation_error::unsupported_frame);
    }

private:
    bool fail(allocation_error error) {
        outcome_.error = error;
        return false;
    }

    std::uint32_t reserve(std::uint32_t bytes, std::uint32_t alignment) {
        const std::uint32_t offset =
            round_up(size_, smaller(alignment, machine_.convention.stack_alignment));
        size_ = smaller(saturating_sum(offset, bytes), 2 * max_frame_bytes);
        return offset;
    }

    /// Returns how many bytes are pushed.
    std::uint32_t save_registers(bounded_list<saved_register>& saved) {
        unit_set changed = needs_.written & machine_.must_save;
        if ((needs_.makes_calls || needs_.loses_link) &&
            machine_.convention.link_register != absent)
            changed |= unit_set::of(machine_.convention.link_register);
        std::uint32_t pushed = 0;
        for (const register_sequence& each : machine_.convention.saved) {
            const auto& saved_as = machine_.classes[each.register_class];
            for (const register_unit unit : each.units) {
                const unit_set units = unit_set::of(unit, saved_as.span);
                if ((changed & units).empty()) continue;
                changed -= units;
                outcome_.saved |= register_set(units);
                if (Machine::may_push &&
                    find_recipe(machine_, recipe_kind::push, saved_as.mover) != nullptr) {
                    pushed += saved_as.bytes;
                    saved.push({none, unit, saved_as.mover});
                } else {
                    saved.push({reserve(saved_as.bytes, saved_as.bytes), unit, saved_as.mover});
                }
            }
        }
        return pushed;
    }

    const machine_view<Machine>& machine_;
    const frame_needs<Machine>& needs_;
    allocation& outcome_;
    std::uint32_t size_;
};

} // namespace ctisel::inline v1::detail::regalloc
