// Working memory that a hosted program keeps from one compile to the next.
#pragma once

#include <cstddef>
#include <ctisel/support/arena.hpp>
#include <ctisel/support/heap_storage.hpp>

namespace ctisel::inline v1 {

class growing_arena {
public:
    growing_arena() = default;
    growing_arena(growing_arena&&) = default;
    growing_arena& operator=(growing_arena&&) = default;
    growing_arena(const growing_arena&) = delete;
    growing_arena& operator=(const growing_arena&) = delete;
    ~growing_arena() = default;

    /// It takes back whatever it gave before. Pages that are never touched cost nothing.
    arena with(std::size_t bytes) { return arena({room_.try_reserve(bytes), bytes}); }

private:
    heap_storage::array<std::byte> room_;
};

} // namespace ctisel::inline v1
