#include "emulation/emulator.hpp"

#include <algorithm>
#include <csignal>
#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>

namespace wasmjit {
namespace {

constexpr const char* starting = "start an emulator";

descriptor memory_file(const char* name) {
    return descriptor(succeeded(memfd_create(name, MFD_CLOEXEC), starting));
}

auto despite_signals(const auto& call) {
    auto result = call();
    while (result < 0 && errno == EINTR) result = call();
    return result;
}

} // namespace

emulator::emulator(architecture isa) : isa_(isa), program_(build_guest_program(isa)) {
    int ends[2];
    succeeded(socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends), starting);
    socket_ = descriptor(ends[0]);
    start(descriptor(ends[1]));
    receive();
}

void emulator::start(const descriptor& socket) {
    shared_file_ = memory_file("wasmjit-memory");
    const descriptor elf = memory_file("wasmjit-guest");
    succeeded(write(elf, program_.elf.data(), program_.elf.size()), starting);
    int ends[2];
    succeeded(pipe2(ends, O_CLOEXEC), starting);
    const descriptor watched(ends[0]);
    lifeline_ = descriptor(ends[1]);

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, socket, STDIN_FILENO);
    for (const int kept : std::array<int, 3>{shared_file_, elf, watched})
        posix_spawn_file_actions_adddup2(&actions, kept, kept);
    const std::string path = "/proc/self/fd/" + std::to_string(elf);
    const char* const words[] = {system().emulator, "-cpu", system().processor, path.c_str(),
                                 nullptr};
    const int error = posix_spawnp(&process_, words[0], &actions, nullptr,
                                   const_cast<char* const*>(words), environ);
    posix_spawn_file_actions_destroy(&actions);
    if (error != 0)
        throw std::system_error(error, std::generic_category(),
                                "running " + std::string(target_name(isa_)) + " code takes " +
                                    words[0] + ", from the package qemu-user");
    fcntl(watched, F_SETOWN, process_);
    fcntl(watched, F_SETSIG, SIGKILL);
    fcntl(watched, F_SETFL, O_ASYNC);
}

guest_message emulator::ask(const guest_message& request) {
    // If this fails, so will receiving.
    despite_signals([&] { return send(socket_, &request, sizeof request, MSG_NOSIGNAL); });
    return receive();
}

guest_message emulator::receive() {
    guest_message reply;
    if (despite_signals([&] { return recv(socket_, &reply, sizeof reply, 0); }) != sizeof reply) {
        const int status = stop();
        throw std::runtime_error(
            std::string(system().emulator) + " ended with " +
            (WIFSIGNALED(status) ? "signal " : "status ") +
            std::to_string(WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status)));
    }
    if (pointer_bytes(isa_) == 4) {
        reply.subject &= UINT32_MAX;
        for (std::uint64_t& each : reply.words) each &= UINT32_MAX;
    }
    return reply;
}

std::uint64_t emulator::system_call(std::uint16_t number, const char* purpose,
                                    const std::array<std::uint64_t, 6>& arguments) {
    guest_message request{guest_layout::system_call};
    std::ranges::copy(arguments, request.words.begin());
    request.words.back() = number;
    const std::uint64_t result = ask(request).words[0];
    const std::uint64_t error = -result & (UINT64_MAX >> (64 - 8 * pointer_bytes(isa_)));
    if (error == 0 || error > 4095) return result;
    throw std::system_error(static_cast<int>(error), std::generic_category(),
                            std::string("cannot ") + purpose + " in the emulator");
}

/// Returns the status that `waitpid` gives.
int emulator::stop() {
    int status = 0;
    lifeline_ = descriptor();
    if (process_ != 0) despite_signals([&] { return waitpid(process_, &status, 0); });
    process_ = 0;
    return status;
}

} // namespace wasmjit
