// A qemu-user process that runs the guest program.
#pragma once

#include "cross/process.hpp"
#include "emulation/guest_program.hpp"

namespace wasmjit {

class emulator {
public:
    /// Returns once the guest listens. Throws `std::system_error` if qemu cannot be run.
    explicit emulator(architecture isa);

    const cross::platform& system() const { return platform_of(isa_); }
    const guest_program& program() const { return program_; }
    /// A file in memory that both processes have open under this number.
    int shared_file() const { return shared_file_; }
    bool is_running() const { return process_.is_running(); }

    /// Sends a request, and waits for the next event. Throws `std::runtime_error` if qemu ends.
    guest_message ask(const guest_message& request);
    /// Throws `std::system_error` if the guest's call fails.
    std::uint64_t system_call(std::uint16_t number, const char* purpose,
                              const std::array<std::uint64_t, 6>& arguments);

private:
    guest_message receive();

    architecture isa_;
    guest_program program_;
    cross::descriptor shared_file_;
    cross::process process_;
};

} // namespace wasmjit
