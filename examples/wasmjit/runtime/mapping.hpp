// A range of address space, owned. No page of it is ever both writable and executable.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

namespace wasmjit {

enum class page_access : std::uint8_t { read_write, read_execute };

class mapping {
public:
    mapping() = default;
    /// Reserves whole pages, all inaccessible. Throws `std::system_error`.
    explicit mapping(std::uint64_t size);

    /// Maps part of a file, shared and writable.
    static mapping of_file(int file, std::uint64_t offset, std::uint64_t size);

    static std::size_t round_to_pages(std::size_t size);

    std::uint8_t* data() const { return pages_.get(); }
    std::size_t size() const { return pages_.get_deleter().size; }

    /// `offset` must be at the start of a page. Throws `std::system_error`.
    void allow(std::size_t offset, std::size_t size, page_access access);

private:
    struct unmapper {
        std::size_t size;
        void operator()(std::uint8_t* pages) const;
    };

    std::unique_ptr<std::uint8_t, unmapper> pages_;
};

} // namespace wasmjit
