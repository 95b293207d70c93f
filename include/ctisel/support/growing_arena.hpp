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

    /// At least so many bytes. It takes back whatever it gave before. It never gives fewer than
    /// before, so that the passes' arrays stay where the processor has them cached. Pages that are
    /// never touched cost nothing.
    arena with(std::size_t bytes) {
        if (bytes > size_) size_ = bytes;
        return arena({room_.try_reserve(size_), size_});
    }

private:
    heap_storage::array<std::byte> room_;
    std::size_t size_ = 0;
};

} // namespace ctisel::inline v1
