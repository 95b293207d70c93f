// Working memory for the back end, carved from bytes that the caller owns.
#pragma once

#include <cstddef>
#include <cstdint>
#include <new>
#include <span>
#include <type_traits>

namespace ctisel {

/// Hands out arrays and never frees them. Copying an arena marks its position: whatever the copy
/// hands out is free again once the copy is gone.
class arena {
public:
    explicit arena(std::span<std::byte> memory) : free_(memory) {}

    /// `count` value-initialised elements. If they do not fit, none, and `exhausted` turns true.
    template <class Element>
    std::span<Element> take(std::size_t count) {
        const std::span<Element> elements = take_uninitialised<Element>(count);
        for (Element& each : elements) ::new (static_cast<void*>(&each)) Element();
        return elements;
    }

    /// As `take`, for elements that are assigned before they are read. It touches no memory.
    template <class Element>
    std::span<Element> take_uninitialised(std::size_t count) {
        const std::span<Element> room = rest<Element>();
        if (count > room.size()) {
            exhausted_ = true;
            return {};
        }
        if (count != 0) free_ = free_.subspan(padding<Element>() + count * stride<Element>);
        return room.first(count);
    }

    /// All that is left, without taking it. An array of unknown length can grow here, and then be
    /// kept with `take_uninitialised`.
    template <class Element>
    std::span<Element> rest() const {
        static_assert(std::is_trivially_copyable_v<Element>, "an arena runs no destructors");
        if (padding<Element>() >= free_.size()) return {};
        const std::span<std::byte> aligned = free_.subspan(padding<Element>());
        return {reinterpret_cast<Element*>(aligned.data()), aligned.size() / stride<Element>};
    }

    /// True once a request has not fitted, so that several can be checked together.
    bool exhausted() const { return exhausted_; }
    std::size_t bytes_left() const { return free_.size(); }

private:
    template <class Element>
    static constexpr std::size_t stride = sizeof(Element[1]);

    template <class Element>
    std::size_t padding() const {
        return (0 - reinterpret_cast<std::uintptr_t>(free_.data())) % alignof(Element);
    }

    std::span<std::byte> free_;
    bool exhausted_ = false;
};

} // namespace ctisel
