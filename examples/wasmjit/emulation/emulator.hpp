// A qemu-user process that runs the guest program.
#pragma once

#include "emulation/descriptor.hpp"
#include "emulation/guest_program.hpp"
#include "emulation/platform.hpp"

#include <span>

namespace wasmjit {

class emulator {
public:
    /// Returns once the guest listens. Throws `std::system_error` if qemu cannot be run.
    explicit emulator(architecture isa);
    emulator(const emulator&) = delete;
    emulator& operator=(const emulator&) = delete;
    ~emulator() { stop(); }

    const platform& system() const { return platform_of(isa_); }
    const guest_program& program() const { return program_; }
    /// A file in memory that both processes have open under this number.
    int shared_file() const { return shared_file_; }
    bool is_running() const { return process_ != 0; }

    /// Sends a request, and waits for the next event. Throws `std::runtime_error` if qemu ends.
    guest_message ask(const guest_message& request);
    /// Throws `std::system_error` if the guest's call fails.
    std::uint64_t system_call(std::uint16_t number, const char* purpose,
                              const std::array<std::uint64_t, 6>& arguments);

private:
    void start(const descriptor& socket);
    guest_message receive();
    int stop();

    architecture isa_;
    guest_program program_;
    descriptor socket_;
    descriptor shared_file_;
    descriptor lifeline_; ///< The emulator dies when this closes, even in an endless loop.
    pid_t process_ = 0;
};

} // namespace wasmjit
