// Memory that a function wants in its frame.
#pragma once

#include <cstdint>

namespace ctisel::inline v1 {

struct frame_slot_shape {
    std::uint32_t size = 0;
    std::uint32_t alignment = 1; ///< A power of two, at most the stack's alignment.
};

} // namespace ctisel::inline v1
