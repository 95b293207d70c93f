// Working memory for the back end, carved from bytes that the caller owns.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/support/array_ref.hpp>
#include <new>
#include <span>
#include <type_traits>

namespace ctisel::inline v1 {

namespace detail {
class arena_ref;
} // namespace detail

/// Hands out arrays and never frees them. Copying an arena marks its position: whatever the copy
/// hands out is free again once the copy is gone.
class arena {
public:
    explicit arena(std::span<std::byte> memory) : free_(memory) {}

    /// Takes `count` value-initialised elements. If they do not fit, the result is empty and
    /// `exhausted` becomes true.
    template <class Element>
    std::span<Element> take(std::size_t count) {
        return initialise(take_uninitialised<Element>(count));
    }

    /// As `take`, for elements that are assigned before they are read. It touches no memory.
    template <class Element>
    std::span<Element> take_uninitialised(std::size_t count) {
        void* const start = claim(count, stride<Element>, alignof(Element));
        return {static_cast<Element*>(start), start != nullptr ? count : 0};
    }

    /// Returns all that is left, without taking it. An array of unknown length can grow here, and
    /// then be kept with `take_uninitialised`.
    template <class Element>
    [[gnu::always_inline]] std::span<Element> rest() const {
        const auto left = free_array<Element>();
        return {left.data(), left.size()};
    }

    /// True once a request has not fitted, so that several can be checked together.
    bool exhausted() const { return exhausted_; }
    std::size_t bytes_left() const { return free_.size(); }

private:
    friend detail::arena_ref;

    template <class Array>
    static Array initialise(Array elements) {
        for (auto& each : elements)
            ::new (static_cast<void*>(&each)) std::remove_reference_t<decltype(each)>();
        return elements;
    }

    template <class Element>
    [[gnu::always_inline]] detail::array_ref<Element> free_array() const {
        const std::size_t skipped = padding(alignof(Element));
        if (skipped >= free_.size()) return {};
        return {reinterpret_cast<Element*>(free_.data() + skipped),
                (free_.size() - skipped) / stride<Element>};
    }

    template <class Element>
        requires std::is_trivially_copyable_v<Element> // An arena runs no destructors.
    static constexpr std::size_t stride = sizeof(Element[1]);

    [[gnu::always_inline]] std::size_t padding(std::size_t alignment) const {
        return (0 - reinterpret_cast<std::uintptr_t>(free_.data())) & (alignment - 1);
    }

    [[gnu::always_inline]] void* claim(std::size_t count, std::size_t size, std::size_t alignment) {
        if (count == 0) return nullptr;
        const std::size_t skipped = padding(alignment);
        std::size_t bytes = 0;
        if (__builtin_mul_overflow(count, size, &bytes) ||
            __builtin_add_overflow(bytes, skipped, &bytes) || bytes > free_.size()) {
            exhausted_ = true;
            return nullptr;
        }
        std::byte* const start = free_.data() + skipped;
        free_ = {free_.data() + bytes, free_.size() - bytes};
        return start;
    }

    std::span<std::byte> free_;
    bool exhausted_ = false;
};

namespace detail {

/// Refers to an arena, and gives its arrays as `array_ref`s.
class arena_ref {
public:
    explicit arena_ref(arena& memory) : memory_(memory) {}

    template <class Element>
    array_ref<Element> take(std::size_t count) const {
        return arena::initialise(take_uninitialised<Element>(count));
    }
    template <class Element>
    array_ref<Element> take_uninitialised(std::size_t count) const {
        void* const start = claim(memory_, count, arena::stride<Element>, alignof(Element));
        return {static_cast<Element*>(start), start != nullptr ? count : 0};
    }
    template <class Element>
    array_ref<Element> rest() const {
        return memory_.free_array<Element>();
    }
    /// Takes what is left before `end`, which lies within that.
    void take_up_to(void* end) const {
        std::span<std::byte>& left = memory_.free_;
        left = {static_cast<std::byte*>(end), left.data() + left.size()};
    }
    bool exhausted() const { return memory_.exhausted(); }
    std::size_t bytes_left() const { return memory_.bytes_left(); }

    /// What the copy hands out stays free in the arena itself.
    arena copy() const { return memory_; }

private:
    /// The allocators take dozens of arrays, so a small build has one copy for them all.
#ifdef __OPTIMIZE_SIZE__
    [[gnu::noinline]]
#endif
    static void* claim(arena& from, std::size_t count, std::size_t size, std::size_t alignment) {
        return from.claim(count, size, alignment);
    }

    arena& memory_;
};

} // namespace detail
} // namespace ctisel::inline v1
