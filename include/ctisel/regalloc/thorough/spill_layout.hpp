// Gives each spill slot its offset, by a linear scan over the slots' lifetimes. A slot reuses the
// memory of one of the same size whose lifetime has ended, so slots that overlap in time never
// share.
#pragma once

#include <array>
#include <cstdint>
#include <ctisel/regalloc/thorough/function.hpp>
#include <utility>

namespace ctisel::inline v1::detail::regalloc::thorough {

template <class Machine>
bool lay_out_spill_slots(function_on<Machine>& f) {
    /// The lists of the slots whose lifetimes start and end at one position.
    struct events {
        std::uint32_t starting = none;
        std::uint32_t ending = none;
    };
    const auto bytes_of = [&](const spill_slot& slot) -> std::uint32_t {
        return slot.move_class == absent ? f.machine.widest_bytes
                                         : f.machine.classes[slot.move_class].bytes;
    };
    f.frame.used_bytes = f.frame.outgoing_bytes;
    array_ref<events> timeline;
    for (std::uint32_t id = 0; id < f.slots.size; ++id) {
        spill_slot& slot = f.slots[id];
        if (!slot.is_used) continue;
        if (timeline.empty()) timeline = f.memory.template take<events>(f.position_count);
        if (!f.has_memory()) return false;
        slot.next = std::exchange(timeline[slot.start].starting, id);
    }
    std::array<std::uint32_t, 16> finished; // It is indexed by the logarithm of the size.
    finished.fill(none);
    const auto finished_like = [&](const spill_slot& slot) -> std::uint32_t& {
        return finished[lowest_bit(bytes_of(slot))];
    };
    for (events& now : timeline) {
        while (now.starting != none) {
            const std::uint32_t id = now.starting;
            spill_slot& slot = f.slots[id];
            now.starting = slot.next;
            std::uint32_t& reusable = finished_like(slot);
            if (reusable == none) {
                slot.offset = f.reserve(bytes_of(slot), bytes_of(slot));
            } else {
                slot.offset = f.slots[reusable].offset;
                reusable = f.slots[reusable].next;
            }
            slot.next = std::exchange(timeline[slot.end].ending, id);
        }
        while (now.ending != none) {
            const std::uint32_t id = now.ending;
            now.ending =
                std::exchange(f.slots[id].next, std::exchange(finished_like(f.slots[id]), id));
        }
    }
    return true;
}

} // namespace ctisel::inline v1::detail::regalloc::thorough
