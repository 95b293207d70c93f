// Gives each spill slot its offset.
#pragma once

#include <array>
#include <cstdint>
#include <ctisel/regalloc/thorough/function.hpp>
#include <span>
#include <utility>

namespace ctisel::inline v1::detail::regalloc::thorough {

template <class Machine>
class spill_layout {
public:
    explicit spill_layout(function_on<Machine>& f) : f_(f), size_(f.outgoing_bytes) {}

    /// With the area for calls below the slots.
    std::uint32_t bytes() const { return size_; }

    /// A linear scan of its own: a slot takes the memory of a finished one of the same size.
    bool run() {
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
                    slot.offset = reserve(bytes_of(slot));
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

private:
    /// The slots whose lifetimes start and end at one position.
    struct events {
        std::uint32_t starting = none;
        std::uint32_t ending = none;
    };

    std::uint32_t bytes_of(const spill_slot& slot) const {
        return slot.mover == absent ? f_.machine.widest_bytes
                                    : f_.machine.classes[slot.mover].bytes;
    }

    std::uint32_t reserve(std::uint32_t bytes) {
        const std::uint32_t offset =
            round_up(size_, smaller(bytes, f_.machine.convention.stack_alignment));
        size_ = smaller(offset + bytes, 2 * max_frame_bytes);
        return offset;
    }

    function_on<Machine>& f_;
    std::uint32_t size_;
};

} // namespace ctisel::inline v1::detail::regalloc::thorough
