// Asks the processor for memory that will soon be read.
#pragma once

#include <cstddef>
#include <cstdint>

namespace ctisel::inline v1::detail {

inline constexpr std::size_t cache_line = 64;

/// The address need not lie within the object.
[[gnu::always_inline]] inline void prefetch_near(const void* object, std::size_t offset) {
    __builtin_prefetch(
        reinterpret_cast<const void*>(reinterpret_cast<std::uintptr_t>(object) + offset));
}

} // namespace ctisel::inline v1::detail
