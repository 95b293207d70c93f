// Where the ready-made containers keep their elements.
#pragma once

#include <cstddef>
#include <span>
#include <type_traits>
#include <utility>

namespace ctisel::inline v1::detail {

/// An array that is cleared only in constant evaluation, where every element must have a value.
template <class Element, std::size_t Count>
union uncleared_array {
    Element elements[Count];

    static constexpr uncleared_array make() {
        return std::is_constant_evaluated() ? uncleared_array(nullptr) : uncleared_array();
    }

private:
    uncleared_array() {} // NOLINT(*-member-init, *-use-equals-default)
    constexpr explicit uncleared_array(std::nullptr_t /*cleared*/) : elements{} {}
};

/// An element that owns something must be constructed before it is assigned.
template <class Element, std::size_t Count>
struct cleared_array {
    Element elements[Count]{};

    static constexpr cleared_array make() { return {}; }
};

} // namespace ctisel::inline v1::detail

namespace ctisel::inline v1 {

/// Room for `Capacity` elements in each array, inside the container itself.
template <std::size_t Capacity>
struct fixed_storage {
    static constexpr std::size_t capacity = Capacity;
    static constexpr bool can_overflow = true;

    template <class Element, std::size_t PerItem = 1>
    class array {
    public:
        /// Returns false, and changes nothing, if there is no room.
        constexpr bool try_push(const Element& element) {
            if (size_ == Capacity * PerItem) return false;
            data()[size_++] = element;
            return true;
        }
        constexpr bool try_append(std::span<const Element> more) {
            if (more.size() > Capacity * PerItem - size_) return false;
            for (const Element& element : more) data()[size_++] = element;
            return true;
        }
        /// Room after the last element, or null. `keep` then adds those that were written there.
        constexpr Element* try_reserve(std::size_t more) {
            return more > Capacity * PerItem - size_ ? nullptr : data() + size_;
        }
        constexpr void keep(std::size_t written) { size_ += written; }
        constexpr void clear() { size_ = 0; }
        constexpr std::size_t size() const { return size_; }
        constexpr Element* data() { return room_.elements; }
        constexpr const Element* data() const { return room_.elements; }

    private:
        using room = std::conditional_t<std::is_trivially_copyable_v<Element>,
                                        detail::uncleared_array<Element, Capacity * PerItem>,
                                        detail::cleared_array<Element, Capacity * PerItem>>;
        std::size_t size_ = 0;
        room room_ = room::make();
    };
};

/// Arrays that grow, in a container of the caller's choice: `growing_storage<std::vector>`.
template <template <class...> class Vector>
struct growing_storage {
    static constexpr bool can_overflow = false;

    /// It keeps its own size, so that adding an element is a comparison and a store.
    template <class Element, std::size_t PerItem = 1>
    class array {
    public:
        array() = default;
        array(const array&) = default;
        constexpr array(array&& other) noexcept
            : room_(std::move(other.room_)), size_(std::exchange(other.size_, 0)),
              limit_(std::exchange(other.limit_, 0)) {}
        constexpr array& operator=(array other) noexcept {
            room_.swap(other.room_);
            size_ = other.size_;
            limit_ = other.limit_;
            return *this;
        }
        ~array() = default;

        /// The element is taken by value, so that it need not pass through memory.
        constexpr bool try_push(Element element) {
            if (size_ == limit_) [[unlikely]]
                grow(1);
            room_.data()[size_++] = element;
            return true;
        }
        constexpr bool try_append(std::span<const Element> more) {
            if (more.size() > limit_ - size_) [[unlikely]]
                return grow_and_append(more);
            Element* end = room_.data() + size_;
            size_ += more.size();
            for (const Element& element : more) *end++ = element;
            return true;
        }
        [[gnu::returns_nonnull]] constexpr Element* try_reserve(std::size_t more) {
            if (more >= limit_ - size_) [[unlikely]]
                grow(more);
            return room_.data() + size_;
        }
        constexpr void keep(std::size_t written) { size_ += written; }
        constexpr void clear() { size_ = 0; }
        constexpr std::size_t size() const { return size_; }
        constexpr Element* data() { return room_.data(); }
        constexpr const Element* data() const { return room_.data(); }

    private:
        /// The room grows in small steps within its capacity, so that unused pages stay untouched.
        /// Returns the old room if it has moved, since what is to be added may lie there.
        [[gnu::noinline]] constexpr Vector<Element> move_room(std::size_t more) {
            const std::size_t wanted = size_ + more + step;
            Vector<Element> old;
            if (wanted > room_.capacity()) {
                old.swap(room_);
                room_.reserve((wanted < (1U << 16U) ? 4 : 2) * wanted);
                room_.assign(old.begin(), old.end());
            }
            room_.resize(wanted);
            limit_ = wanted;
            return old;
        }
        [[gnu::noinline]] constexpr void grow(std::size_t more) { move_room(more); }
        [[gnu::noinline]] constexpr bool grow_and_append(std::span<const Element> more) {
            const Vector<Element> old = move_room(more.size());
            for (const Element& element : more) room_[size_++] = element;
            return true;
        }

        static constexpr std::size_t step = 128;
        Vector<Element> room_;
        std::size_t size_ = 0;
        std::size_t limit_ = 0; ///< The room's size.
    };
};

} // namespace ctisel::inline v1
