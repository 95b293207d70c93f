// An emulated process, set up to run instances.
#pragma once

#include "emulation/emulator.hpp"
#include "runtime/context.hpp"
#include "runtime/mapping.hpp"

#include <mutex>

namespace wasmjit {

/// Starting one takes a while, so a thread's instances share it and take turns.
class guest : public emulator {
public:
    struct range {
        std::uint64_t start = 0;
        std::uint64_t size = 0;

        bool contains(std::uint64_t address) const { return address - start < size; }
    };

    explicit guest(architecture isa);
    static std::shared_ptr<guest> of_this_thread(architecture isa);

    /// Inaccessible address space.
    range reserve(std::uint64_t size);
    /// Backs whole pages with the shared file, at offsets equal to their addresses.
    void share(range pages, page_access access);
    /// Only the first `shared_bytes` were shared.
    void release(range reserved, std::uint64_t shared_bytes) noexcept;

    range stack_guard;
    std::recursive_mutex turn;
    unsigned depth = 0; ///< Of calls from the host.

private:
    std::uint64_t map(range pages, int access, int flags);

    range spare_; ///< qemu takes long to reserve gigabytes, so the largest range is kept.
};

/// A range of a guest's address space, owned.
class guest_mapping {
public:
    guest_mapping(guest& owner, std::uint64_t size);
    guest_mapping(const guest_mapping&) = delete;
    guest_mapping& operator=(const guest_mapping&) = delete;
    ~guest_mapping() { owner_.release(reserved_, shared_bytes_); }

    std::uint64_t address() const { return reserved_.start; }
    /// The same memory in this process: writable, and never executable.
    mapping view() const;
    /// `offset` must be at the start of a page. Throws `std::system_error`.
    void allow(std::uint64_t offset, std::uint64_t size, page_access access);

private:
    guest& owner_;
    guest::range reserved_;
    std::uint64_t shared_bytes_ = 0;
};

} // namespace wasmjit
