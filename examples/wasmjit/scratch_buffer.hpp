#pragma once

#include <cstddef>
#include <memory>
#include <span>

namespace wasmjit {

/// Memory for one function after another. Growing it loses its contents.
template <class Element>
class scratch_buffer {
public:
    std::span<Element> at_least(std::size_t size) {
        if (size > size_) {
            elements_.reset();
            size_ = 0;
            elements_ = std::make_unique_for_overwrite<Element[]>(2 * size);
            size_ = 2 * size;
        }
        return {elements_.get(), size_};
    }

private:
    std::unique_ptr<Element[]> elements_;
    std::size_t size_ = 0;
};

} // namespace wasmjit
