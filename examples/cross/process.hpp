// A qemu-user process that runs an executable from memory.
#pragma once

#include "cross/descriptor.hpp"
#include "cross/platform.hpp"

#include <cstddef>
#include <span>

namespace cross {

descriptor memory_file(const char* name);

/// Its standard input is a socket, over which whole messages go both ways.
class process {
public:
    /// The guest also gets `shared`, if there is one, under the same number. Throws
    /// `std::system_error` if qemu cannot be run.
    process(architecture isa, std::span<const std::byte> executable, int shared = -1);
    process(const process&) = delete;
    process& operator=(const process&) = delete;
    ~process() { stop(); }

    bool is_running() const { return id_ != 0; }
    /// If this fails, so will `receive`.
    void send(std::span<const std::byte> message);
    /// Waits for a message of just this size. Throws `std::runtime_error` if qemu ends.
    void receive(std::span<std::byte> message);

private:
    int stop();

    architecture isa_;
    descriptor socket_;
    descriptor lifeline_; ///< The emulator dies when this closes, even in an endless loop.
    pid_t id_ = 0;
};

} // namespace cross
