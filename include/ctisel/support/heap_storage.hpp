// Arrays that grow on the heap, with no container of the hosted library.
#pragma once

#include <cstddef>
#include <new>
#include <span>
#include <type_traits>
#include <utility>

namespace ctisel::inline v1 {
namespace detail {

/// One copy serves every type of element, and it leaves the new room untouched.
[[gnu::noinline]] inline void* move_to_larger(void* old, std::size_t used, std::size_t bytes) {
    void* const room = ::operator new(bytes);
    if (old == nullptr) return room;
    __builtin_memcpy(room, old, used);
    ::operator delete(old);
    return room;
}

} // namespace detail

/// Arrays that grow with `operator new`. They also work in constant evaluation.
struct heap_storage {
    static constexpr bool can_overflow = false;

    template <class Element, std::size_t PerItem = 1>
        requires std::is_trivially_copyable_v<Element>
    class array {
    public:
        array() = default;
        constexpr array(const array& other) { try_append({other.first_, other.size_}); }
        constexpr array(array&& other) noexcept { swap(other); }
        constexpr array& operator=(array other) noexcept {
            swap(other);
            return *this;
        }
        constexpr ~array() {
            if (std::is_constant_evaluated()) {
                delete[] first_;
            } else if (capacity_ != 0) {
                ::operator delete(first_);
            }
        }

        /// The element is taken by value, since it may lie in the room that moves.
        [[gnu::always_inline]] constexpr bool try_push(Element element) {
            if (size_ == capacity_) [[unlikely]]
                grow(2 * size_ + 16);
            first_[size_++] = element;
            return true;
        }
        /// `more` must lie outside this array.
        constexpr bool try_append(std::span<const Element> more) {
            Element* end = try_reserve(more.size());
            size_ += more.size();
            for (const Element& element : more) *end++ = element;
            return true;
        }
        [[gnu::returns_nonnull]] constexpr Element* try_reserve(std::size_t more) {
            if (size_ + more >= capacity_) [[unlikely]]
                grow(2 * (size_ + more) + 16);
            return first_ + size_;
        }
        /// Lets an array that has never grown stand for some elements. It can then only be read.
        void borrow(std::span<const Element> elements) {
            first_ = const_cast<Element*>(elements.data());
            size_ = elements.size();
        }
        constexpr void keep(std::size_t written) { size_ += written; }
        constexpr void clear() { size_ = 0; }
        constexpr std::size_t size() const { return size_; }
        constexpr Element* data() { return first_; }
        constexpr const Element* data() const { return first_; }

    private:
        constexpr void swap(array& other) noexcept {
            std::swap(first_, other.first_);
            std::swap(size_, other.size_);
            std::swap(capacity_, other.capacity_);
        }

        [[gnu::noinline]] constexpr void grow(std::size_t capacity) {
            if (std::is_constant_evaluated()) {
                auto* const room = new Element[capacity]();
                for (std::size_t i = 0; i != size_; ++i) room[i] = first_[i];
                delete[] std::exchange(first_, room);
            } else {
                first_ = static_cast<Element*>(detail::move_to_larger(
                    first_, size_ * sizeof(Element), capacity * sizeof(Element)));
            }
            capacity_ = capacity;
        }

        Element* first_ = nullptr;
        std::size_t size_ = 0;
        std::size_t capacity_ = 0;
    };
};

} // namespace ctisel::inline v1
