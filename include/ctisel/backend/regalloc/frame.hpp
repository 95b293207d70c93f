// Lays out a function's frame. From the stack pointer upwards it holds: the stack arguments and
// results of calls, spill slots, the client's slots, spilled and then pushed callee-saved
// registers.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <ctisel/backend/regalloc/function.hpp>
#include <span>
#include <utility>

namespace ctisel::detail::regalloc {

/// The first recipe of a kind that serves the class and the offset or size.
template <class Machine>
const recipe* find_recipe(const machine_view<Machine>& machine, recipe_kind kind,
                          std::uint8_t register_class, std::int64_t amount = 0) {
    const bool is_indexed = kind <= recipe_kind::reload && register_class != absent;
    const std::size_t first =
        is_indexed ? machine.classes[register_class].first_recipe[static_cast<unsigned>(kind)] : 0;
    for (const recipe& each : machine.convention.recipes.subspan(first)) {
        if (each.kind == kind && each.register_class == register_class && amount >= each.lowest &&
            amount <= each.highest) {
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
};

template <class Machine>
class frame_builder {
    using unit_set = typename Machine::unit_set;

public:
    explicit frame_builder(function_on<Machine>& f)
        : f_(f), convention_(f.machine.convention), size_(f.outgoing_bytes) {}

    bool lay_out(frame& result) {
        result.slot_offsets =
            f_.memory.template take_uninitialised<std::uint32_t>(f_.info.slots.size());
        bounded_list<saved_register> saved{
            f_.memory.template take_uninitialised<saved_register>(unit_set::capacity)};
        if (!f_.has_memory() || !place_spill_slots()) return false;
        for (std::size_t id = 0; id < f_.info.slots.size(); ++id) {
            const frame_slot_shape& shape = f_.info.slots[id];
            if (!std::has_single_bit(shape.alignment) ||
                shape.alignment > convention_.stack_alignment) {
                return f_.fail(allocation_error::unsupported_frame);
            }
            result.slot_offsets[id] = reserve(shape.size, shape.alignment);
        }
        const std::uint32_t pushed = save_registers(saved);
        result.saved = saved.all();

        // A function that uses no stack memory and calls nothing need not align the stack.
        const std::uint32_t above = pushed + convention_.return_address_bytes;
        if (size_ != 0 || makes_calls())
            result.grown_bytes = round_up(size_ + above, convention_.stack_alignment) - above;
        result.incoming_offset = result.grown_bytes + above;
        f_.result.frame_bytes = result.grown_bytes + pushed;
        return larger(f_.result.frame_bytes, f_.parameter_bytes) <= max_frame_bytes ||
               f_.fail(allocation_error::unsupported_frame);
    }

private:
    /// The slots whose lifetimes start and end at one position.
    struct events {
        std::uint32_t starting = none;
        std::uint32_t ending = none;
    };

    bool makes_calls() const { return !f_.calls_before.empty(); }

    std::uint32_t reserve(std::uint32_t bytes, std::uint32_t alignment) {
        const std::uint32_t offset =
            round_up(size_, smaller(alignment, convention_.stack_alignment));
        size_ = smaller(saturating_sum(offset, bytes), 2 * max_frame_bytes);
        return offset;
    }

    std::uint32_t bytes_of(const spill_slot& slot) const {
        return slot.mover == absent ? f_.machine.widest_bytes
                                    : f_.machine.classes[slot.mover].bytes;
    }

    /// A linear scan of its own: a slot takes the memory of a finished one of the same size.
    bool place_spill_slots() {
        std::span<events> timeline;
        for (std::uint32_t id = 0; id < f_.slots.size; ++id) {
            spill_slot& slot = f_.slots[id];
            if (!slot.is_used) continue;
            if (timeline.empty()) timeline = f_.memory.template take<events>(f_.position_count);
            if (!f_.has_memory()) return false;
            slot.next = std::exchange(timeline[slot.start].starting, id);
        }
        std::array<std::uint32_t, 16> finished; // By the logarithm of the size.
        finished.fill(none);
        const auto finished_like = [&](const spill_slot& slot) -> std::uint32_t& {
            return finished[lowest_bit(bytes_of(slot))];
        };
        for (events& now : timeline) {
            while (now.starting != none) {
                const std::uint32_t id = now.starting;
                spill_slot& slot = f_.slots[id];
                now.starting = slot.next;
                std::uint32_t& reusable = finished_like(slot);
                if (reusable == none) {
                    slot.offset = reserve(bytes_of(slot), bytes_of(slot));
                } else {
                    slot.offset = f_.slots[reusable].offset;
                    reusable = f_.slots[reusable].next;
                }
                slot.next = std::exchange(timeline[slot.end].ending, id);
            }
            while (now.ending != none) {
                const std::uint32_t id = now.ending;
                now.ending = std::exchange(f_.slots[id].next,
                                           std::exchange(finished_like(f_.slots[id]), id));
            }
        }
        return true;
    }

    /// Returns how many bytes are pushed.
    std::uint32_t save_registers(bounded_list<saved_register>& saved) {
        unit_set changed = f_.written & f_.machine.must_save;
        if ((makes_calls() || f_.loses_link) && convention_.link_register != absent)
            changed |= unit_set::of(convention_.link_register);
        std::uint32_t pushed = 0;
        for (const register_sequence& each : convention_.saved) {
            const auto& saved_as = f_.machine.classes[each.register_class];
            for (const register_unit unit : each.units) {
                const unit_set units = unit_set::of(unit, saved_as.span);
                if ((changed & units).empty()) continue;
                changed -= units;
                f_.result.saved |= units.widened();
                if (find_recipe(f_.machine, recipe_kind::push, saved_as.mover) != nullptr) {
                    pushed += saved_as.bytes;
                    saved.push({none, unit, saved_as.mover});
                } else {
                    saved.push({reserve(saved_as.bytes, saved_as.bytes), unit, saved_as.mover});
                }
            }
        }
        return pushed;
    }

    function_on<Machine>& f_;
    const convention_tables& convention_;
    std::uint32_t size_;
};

} // namespace ctisel::detail::regalloc
