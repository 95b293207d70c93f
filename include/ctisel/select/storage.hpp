// Where the ready-made containers keep their elements.
#pragma once

#include <cstddef>
#include <span>
#include <utility>

namespace ctisel {

/// Room for `Capacity` elements in each array, inside the container itself.
template <std::size_t Capacity>
struct fixed_storage {
    static constexpr std::size_t capacity = Capacity;

    template <class Element, std::size_t PerItem = 1>
    class array {
    public:
        /// False, and no change, if there is no room.
        constexpr bool try_push(const Element& element) {
            if (size_ == Capacity * PerItem) return false;
            elements_[size_++] = element;
            return true;
        }
        constexpr bool try_append(std::span<const Element> more) {
            if (more.size() > Capacity * PerItem - size_) return false;
            for (const Element& element : more) elements_[size_++] = element;
            return true;
        }
        constexpr void clear() { size_ = 0; }
        constexpr std::size_t size() const { return size_; }
        constexpr Element* data() { return elements_; }
        constexpr const Element* data() const { return elements_; }

    private:
        Element elements_[Capacity * PerItem]{};
        std::size_t size_ = 0;
    };
};

/// Arrays that grow, in a container of the caller's choice: `growing_storage<std::vector>`.
template <template <class...> class Vector>
struct growing_storage {
    /// It keeps its own size, so that adding an element is a comparison and a store.
    template <class Element, std::size_t PerItem = 1>
    class array {
    public:
        array() = default;
        array(const array&) = default;
        constexpr array(array&& other) noexcept
            : room_(std::move(other.room_)), size_(std::exchange(other.size_, 0)) {}
        constexpr array& operator=(array other) noexcept {
            room_.swap(other.room_);
            size_ = other.size_;
            return *this;
        }
        ~array() = default;

        constexpr bool try_push(const Element& element) { return try_append({&element, 1}); }
        constexpr bool try_append(std::span<const Element> more) {
            if (more.size() > room_.size() - size_) [[unlikely]]
                return grow_and_append(more);
            Element* end = room_.data() + size_;
            size_ += more.size();
            for (const Element& element : more) *end++ = element;
            return true;
        }
        constexpr void clear() { size_ = 0; }
        constexpr std::size_t size() const { return size_; }
        constexpr Element* data() { return room_.data(); }
        constexpr const Element* data() const { return room_.data(); }

    private:
        /// The room grows in small steps within its capacity, so that unused pages stay untouched.
        /// `more` may lie in the old room, which therefore goes last.
        [[gnu::noinline]] constexpr bool grow_and_append(std::span<const Element> more) {
            const std::size_t wanted = size_ + more.size() + step;
            Vector<Element> old;
            if (wanted > room_.capacity()) {
                old.swap(room_);
                room_.reserve(2 * wanted);
                room_.assign(old.begin(), old.end());
            }
            room_.resize(wanted);
            for (const Element& element : more) room_[size_++] = element;
            return true;
        }

        static constexpr std::size_t step = 128;
        Vector<Element> room_;
        std::size_t size_ = 0;
    };
};

} // namespace ctisel
