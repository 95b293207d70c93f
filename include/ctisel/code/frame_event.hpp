// What a prologue or an epilogue did to the stack, which is all that an unwinder needs.
#pragma once

#include <cstdint>
#include <ctisel/model/register_set.hpp>

namespace ctisel::inline v1 {

/// Distances count down from the top of the frame, which is where the stack pointer stood before
/// the call. DWARF names that the canonical frame address.
enum class frame_change : std::uint8_t {
    stack_moved,     ///< The stack pointer is now `distance` below the top.
    saved,           ///< The caller's `unit` is now in memory, `distance` below the top.
    restored,        ///< `unit` has the caller's value again.
    epilogue_begins, ///< The changes up to `epilogue_ends` hold only for this way out.
    epilogue_ends,   ///< The frame is again as it was when the epilogue began.
};

struct frame_event {
    frame_change change{};
    register_unit unit = absent;
    std::uint32_t distance = 0;
    /// The offset of the first instruction that runs with this change made. The allocator leaves it
    /// zero, and `compile` fills it in.
    std::uint32_t offset = 0;

    friend constexpr bool operator==(const frame_event&, const frame_event&) = default;
};

/// Learns of each change to the frame from the allocator, after the instructions that make it.
template <class Sink>
concept frame_sink = requires(Sink& sink, frame_event event) { sink.frame_changed(event); };

} // namespace ctisel::inline v1
