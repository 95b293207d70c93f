// Where the ready-made containers keep their elements.
#pragma once

#include <cstddef>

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
    template <class Element, std::size_t PerItem = 1>
    struct array : Vector<Element> {
        constexpr bool try_push(const Element& element) {
            this->push_back(element);
            return true;
        }
    };
};

} // namespace ctisel
