// Where an instance's code runs and its memory lies: in this process, or in an emulator's.
#pragma once

#include "compiler.hpp"

#include <functional>

namespace wasmjit {

/// What an instance asks of its executor, and does for it.
struct executor_setup {
    const compiled_module& code;
    std::size_t context_bytes = 0; ///< To be accessible below the base; a multiple of `page_bytes`.
    std::uint64_t memory_bytes = 0; ///< To be reserved above it. A fault there is a trap.
    std::function<std::int32_t(std::uint32_t pages)> grow_memory;
    std::function<void(std::uint32_t function)> call_import; ///< May throw, and may call back.
};

/// Fills in the context's routines (see `field`) when it is made.
class executor {
public:
    virtual ~executor() = default;

    /// The start of the linear memory, as the host sees it.
    virtual std::uint8_t* base() const = 0;
    /// Makes more of the linear memory accessible. Throws `std::system_error`.
    virtual void allow(std::size_t offset, std::size_t size) = 0;
    /// As generated code sees it.
    virtual std::uint64_t address_of(std::uint32_t symbol) const = 0;
    /// Calls a function through its entry stub. Throws `trap`, or what a host function threw.
    virtual void call(std::uint32_t function) = 0;

protected:
    std::uint64_t& slot(field which) const {
        return *reinterpret_cast<std::uint64_t*>(base() + offset_of(which));
    }
};

std::unique_ptr<executor> make_native_executor(const executor_setup& setup);
/// Throws `std::system_error` if the emulator is not installed.
std::unique_ptr<executor> make_emulated_executor(const executor_setup& setup);

} // namespace wasmjit
