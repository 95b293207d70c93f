// Containers for constant evaluation. They are plain arrays because the standard ones cost several
// times the steps, and because compilers leave an array's untouched zeros unexpanded.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <ctisel/support/array_ref.hpp>
#include <span>
#include <type_traits>

namespace ctisel::inline v1::detail {

inline constexpr std::size_t not_found = SIZE_MAX;

template <class Element>
struct list {
    const Element* items;
    std::size_t size;

    constexpr const Element& operator[](std::size_t position) const { return items[position]; }
    constexpr const Element* begin() const { return items; }
    constexpr const Element* end() const { return items + size; }
};

/// The indices from `first` up to, but not including, `end`.
struct index_range {
    std::uint32_t first;
    std::uint32_t end;

    constexpr std::uint32_t size() const { return end - first; }
    friend constexpr bool operator==(index_range, index_range) = default;
};

template <class View>
constexpr View slice(View all, index_range part) {
    return all.subspan(part.first, part.size());
}

/// Elements beyond the capacity are dropped and noted, so that a caller checks once, at the end.
/// Without a `Capacity`, the list grows in memory that it borrows: see `list_in`.
template <class Element, std::size_t Capacity = std::dynamic_extent>
struct bounded_list {
    static constexpr bool borrows = Capacity == std::dynamic_extent;

    std::conditional_t<borrows, array_ref<Element>, Element[borrows ? 1 : Capacity]> items;
    std::conditional_t<borrows, std::uint32_t, std::size_t> size;
    bool overflowed;

    /// Returns the element's position or, after an overflow, that of the last element.
    constexpr decltype(size) push(const Element& element) {
        if (size == (borrows ? std::size(items) : Capacity)) {
            overflowed = true;
            return size - 1;
        }
        items[size] = element;
        return size++;
    }
    constexpr Element& operator[](std::size_t position) { return items[position]; }
    constexpr const Element& operator[](std::size_t position) const { return items[position]; }
    constexpr const Element* begin() const { return items; }
    constexpr const Element* end() const { return items + size; }
    constexpr list<Element> view() const { return {items, size}; }
    constexpr auto all() const {
        if constexpr (borrows) {
            return items.first(size);
        } else {
            return array_ref(items, size);
        }
    }
};

template <class Element>
constexpr bounded_list<Element> list_in(array_ref<Element> room) {
    return {room, 0, false};
}
template <class Element>
constexpr bounded_list<Element> list_in(std::span<Element> room) {
    return {room, 0, false};
}

/// A list without duplicates, whose elements are found by a hash in constant time.
template <class Element, std::size_t Capacity>
struct keyed_list : bounded_list<Element, Capacity> {
    std::uint64_t keys[Capacity];
    std::uint16_t buckets[2 * Capacity]; ///< A position plus one; zero is empty.

    constexpr std::size_t find(std::uint64_t key) const {
        // Most keys lie in their first bucket, and a call costs more than this test.
        const std::size_t position = std::size_t{buckets[key % (2 * Capacity)]} - 1;
        return position == not_found || keys[position] == key
                   ? position
                   : std::size_t{buckets[bucket_of(key)]} - 1;
    }

    /// Adds the element unless its key is known. Returns its position either way.
    constexpr std::size_t add(std::uint64_t key, const Element& element) {
        const std::size_t at = bucket_of(key);
        if (buckets[at] != 0) return buckets[at] - 1U;
        if (this->size == Capacity) return this->push(element);
        this->items[this->size] = element;
        keys[this->size] = key;
        return (buckets[at] = static_cast<std::uint16_t>(++this->size)) - 1U;
    }

private:
    constexpr std::size_t bucket_of(std::uint64_t key) const {
        auto at = static_cast<std::size_t>(key % (2 * Capacity));
        while (buckets[at] != 0 && keys[buckets[at] - 1] != key) at = (at + 1) % (2 * Capacity);
        return at;
    }
};

/// The first elements of an oversized array. Only such copies reach the program.
template <std::size_t Count, class Element>
constexpr std::array<Element, Count> trim(const Element* elements) {
    std::array<Element, Count> trimmed{};
    Element* out = trimmed.data();
    for (std::size_t i = 0; i < Count; ++i) out[i] = elements[i];
    return trimmed;
}

/// Folds one more value into a running hash. The hash is scrambled first, so that small seeds and
/// small values cannot cancel.
constexpr std::uint64_t mix(std::uint64_t hash, std::uint64_t value) {
    hash = ((hash + 1) * 0xd6e8feb86659fd93U + value) * 0x9e3779b97f4a7c15U;
    return hash ^ (hash >> 29U);
}

/// A binary search for the first position in a range at which `is_before` fails.
constexpr std::size_t first_not_before(std::size_t low, std::size_t high, const auto& is_before) {
    while (low < high) {
        const std::size_t middle = (low + high) / 2;
        if (is_before(middle)) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

/// Merges two sorted runs. On a tie the left one goes first.
template <class Element, class Before>
constexpr void merge(list<Element> left, list<Element> right, Element* out, Before before) {
    std::size_t l = 0;
    std::size_t r = 0;
    while (l < left.size && r < right.size)
        *out++ = before(right.items[r], left.items[l]) ? right.items[r++] : left.items[l++];
    while (l < left.size) *out++ = left.items[l++];
    while (r < right.size) *out++ = right.items[r++];
}

/// A stable sort. `spare` has room for `count` elements.
template <class Element, class Before>
constexpr void merge_sort(Element* items, Element* spare, std::size_t count, Before before) {
    if (count < 2) return;
    const std::size_t half = count / 2;
    if (half > 1) merge_sort(items, spare, half, before);
    if (count > 2) merge_sort(items + half, spare, count - half, before);
    if (!before(items[half], items[half - 1])) return;
    for (std::size_t i = 0; i < half; ++i) spare[i] = items[i];
    merge<Element>({spare, half}, {items + half, count - half}, items, before);
}

} // namespace ctisel::inline v1::detail
