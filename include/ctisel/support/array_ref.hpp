// A view of an array, for the library's own element types.
#pragma once

#include <concepts>
#include <cstddef>
#include <span>

namespace ctisel::inline v1::detail {

/// It has the part of `std::span` that the passes use, and converts to and from it. For each
/// element type, `std::span` makes the compiler check the iterator concepts and compile several
/// layers of wrappers, and an allocator has dozens of such types.
template <class Element>
class array_ref {
public:
    constexpr array_ref() = default;
    constexpr array_ref(Element* first, std::size_t count) : data_(first), size_(count) {}

    // NOLINTBEGIN(google-explicit-constructor): these lose nothing.
    template <class Mutable>
        requires std::same_as<const Mutable, Element>
    constexpr array_ref(array_ref<Mutable> other) : array_ref(other.data(), other.size()) {}
    template <class Other>
        requires std::same_as<const Other, const Element> && std::convertible_to<Other*, Element*>
    constexpr array_ref(std::span<Other> other) : array_ref(other.data(), other.size()) {}
    // NOLINTEND(google-explicit-constructor)

    constexpr Element* data() const { return data_; }
    constexpr std::size_t size() const { return size_; }
    constexpr bool empty() const { return size_ == 0; }
    constexpr Element* begin() const { return data_; }
    constexpr Element* end() const { return data_ + size_; }
    constexpr Element& operator[](std::size_t position) const { return data_[position]; }
    constexpr Element& front() const { return data_[0]; }
    constexpr Element& back() const { return data_[size_ - 1]; }

    constexpr array_ref first(std::size_t count) const { return {data_, count}; }
    constexpr array_ref subspan(std::size_t start) const { return {data_ + start, size_ - start}; }
    constexpr array_ref subspan(std::size_t start, std::size_t count) const {
        return {data_ + start, count};
    }

private:
    Element* data_ = nullptr;
    std::size_t size_ = 0;
};

} // namespace ctisel::inline v1::detail

/// This lets a temporary one become a `std::span`.
template <class Element>
inline constexpr bool std::ranges::enable_borrowed_range<ctisel::detail::array_ref<Element>> = true;
