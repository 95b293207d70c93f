// Allocated code that waits for `finalize`, with the changes to its frame.
#pragma once

#include <ctisel/code/arena_list.hpp>
#include <ctisel/code/frame_event.hpp>

namespace ctisel::inline v1::detail {

struct allocated_list : arena_list {
    bounded_list<frame_event> events{}; ///< Their offsets count instructions.

    static allocated_list in(std::span<std::byte> bytes, bool has_events) {
        const std::size_t event_bytes = has_events ? bytes.size() / 12 : 0;
        return {arena_list(arena(bytes.subspan(event_bytes)), true),
                list_in(arena(bytes.first(event_bytes)).rest<frame_event>())};
    }

    void frame_changed(frame_event event) {
        event.offset = static_cast<std::uint32_t>(size());
        events.push(event);
    }

    std::span<const frame_event> frame_events() const { return events.all(); }
};

} // namespace ctisel::inline v1::detail
