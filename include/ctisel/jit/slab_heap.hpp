// A slab allocator, for the JIT's code and for its data. Each slab has cells of one size, and a
// free list for each size makes taking and freeing a cell constant in time. There are four sizes to
// each doubling. A size's slabs double up to a limit, so that they are few but start small.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <ctisel/object/byte_cursor.hpp>
#include <span>

namespace ctisel::inline v1::detail {

struct function_notes;

struct heap_cell {
    std::byte* start;
    heap_cell* next_free;
    std::byte* extra; ///< Bytes of its own outside the heap, if its slab was given any.
    function_notes* notes;
    std::uint32_t size;
    std::uint32_t used; ///< Zero while it is free.
    std::uint32_t symbol;
    bool was_used;
};

struct heap_slab {
    heap_slab* older;
    std::span<heap_cell> cells;
    std::span<std::byte> extra;
};

struct cell_class {
    std::uint32_t number;
    std::uint32_t size; ///< It is a multiple of each power of two that divides the wanted size.

    /// For 1 to 2^31 bytes.
    [[gnu::always_inline]] constexpr explicit cell_class(std::size_t wanted) {
        const auto last = static_cast<std::uint32_t>(wanted - 1);
        const auto shift = static_cast<std::uint32_t>(29 - __builtin_clz(last | 127U));
        number = 4 * (shift - 4) + (last >> shift);
        size = ((last >> shift) + 1) << shift;
    }
};

class slab_heap {
public:
    static constexpr std::size_t most_bytes = std::size_t{1} << 30U;
    static constexpr std::size_t most_alignment = 4096;
    /// A slab's extra bytes have this many more than its cells need.
    static constexpr std::size_t spare_extra = 64;

    [[gnu::always_inline]] slab_heap() = default;
    slab_heap(const slab_heap&) = delete;
    slab_heap& operator=(const slab_heap&) = delete;
    ~slab_heap() {
        while (heap_slab* const last = newest_) {
            newest_ = last->older;
            std::free(last);
        }
    }

    /// How much of the room has been given to slabs.
    std::size_t used() const { return used_; }

    /// Another thread may follow the list, and read the slabs, while one is being added.
    heap_slab* newest() const { return __atomic_load_n(&newest_, __ATOMIC_ACQUIRE); }

    /// Null if the class needs another slab.
    heap_cell* take(cell_class wanted) {
        heap_cell* const found = free_[wanted.number];
        if (found != nullptr) free_[wanted.number] = found->next_free;
        return found;
    }

    void give_back(heap_cell& cell) {
        heap_cell*& first = free_[cell_class(cell.size).number];
        cell.used = 0;
        cell.next_free = first;
        first = &cell;
    }

    /// `room` is the same each time. Null if that or the C heap is used up.
    heap_slab* add_slab(cell_class wanted, std::span<std::byte> room, std::size_t extra_per_cell) {
        const std::size_t alignment =
            (wanted.size | most_alignment) & -(wanted.size | most_alignment);
        const std::size_t offset = round_up(used_, alignment);
        if (offset + wanted.size > room.size()) return nullptr;
        // No size may take much of what is left from the others.
        std::size_t bytes = first_slab << doublings_[wanted.number];
        if (bytes > (room.size() - offset) / 8) bytes = (room.size() - offset) / 8;
        const std::size_t count = bytes < wanted.size ? 1 : bytes / wanted.size;
        const std::size_t extra = extra_per_cell == 0 ? 0 : spare_extra + count * extra_per_cell;

        auto* const slab = static_cast<heap_slab*>(
            std::malloc(sizeof(heap_slab) + count * sizeof(heap_cell) + extra));
        if (slab == nullptr) return nullptr;
        auto* const cells = reinterpret_cast<heap_cell*>(slab + 1);
        *slab = {newest_, {cells, count}, {reinterpret_cast<std::byte*>(cells + count), extra}};
        for (std::size_t i = count; i-- > 0;) {
            cells[i] = {room.data() + offset + i * wanted.size,
                        free_[wanted.number],
                        nullptr,
                        nullptr,
                        wanted.size,
                        0,
                        0,
                        false};
            free_[wanted.number] = &cells[i];
        }
        used_ = offset + count * wanted.size;
        if (doublings_[wanted.number] < most_doublings) ++doublings_[wanted.number];
        __atomic_store_n(&newest_, slab, __ATOMIC_RELEASE);
        return slab;
    }

    /// The cell that has an address, or null. It takes no lock.
    const heap_cell* find(const void* address) const {
        for (const heap_slab* slab = newest(); slab != nullptr; slab = slab->older) {
            const heap_cell& first = slab->cells[0];
            const std::uintptr_t offset = reinterpret_cast<std::uintptr_t>(address) -
                                          reinterpret_cast<std::uintptr_t>(first.start);
            if (offset < slab->cells.size() * first.size) return &slab->cells[offset / first.size];
        }
        return nullptr;
    }

private:
    static constexpr std::size_t first_slab = 256;
    static constexpr std::uint8_t most_doublings = 12;
    static constexpr std::size_t class_count = cell_class(most_bytes).number + 1;

    heap_slab* newest_ = nullptr;
    /// Clang's -fsanitize=function reads the bytes before each function that is called.
    std::size_t used_ = 16;
    heap_cell* free_[class_count]{};
    std::uint8_t doublings_[class_count]{};
};

} // namespace ctisel::inline v1::detail
