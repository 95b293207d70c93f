#include "cross/process.hpp"

#include <array>
#include <csignal>
#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>

namespace cross {
namespace {

constexpr const char* starting = "start an emulator";

auto despite_signals(const auto& call) {
    auto result = call();
    while (result < 0 && errno == EINTR) result = call();
    return result;
}

} // namespace

descriptor memory_file(const char* name) {
    return descriptor(succeeded(memfd_create(name, MFD_CLOEXEC), starting));
}

process::process(architecture isa, std::span<const std::byte> executable, int shared) : isa_(isa) {
    int ends[2];
    succeeded(socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends), starting);
    socket_ = descriptor(ends[0]);
    const descriptor guest_socket(ends[1]);
    const descriptor file = memory_file("guest");
    succeeded(::write(file, executable.data(), executable.size()), starting);
    succeeded(pipe2(ends, O_CLOEXEC), starting);
    const descriptor watched(ends[0]);
    lifeline_ = descriptor(ends[1]);

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, guest_socket, STDIN_FILENO);
    for (const int kept : std::array<int, 3>{shared, file, watched})
        if (kept >= 0) posix_spawn_file_actions_adddup2(&actions, kept, kept);
    const platform& system = platform_of(isa);
    const std::string path = "/proc/self/fd/" + std::to_string(file);
    const char* const words[] = {system.emulator, "-cpu", system.processor, path.c_str(), nullptr};
    const int error =
        posix_spawnp(&id_, words[0], &actions, nullptr, const_cast<char* const*>(words), environ);
    posix_spawn_file_actions_destroy(&actions);
    if (error != 0)
        throw std::system_error(error, std::generic_category(),
                                "running " + std::string(target_name(isa)) + " code takes " +
                                    words[0] + ", from the package qemu-user");
    fcntl(watched, F_SETOWN, id_);
    fcntl(watched, F_SETSIG, SIGKILL);
    fcntl(watched, F_SETFL, O_ASYNC);
}

void process::send(std::span<const std::byte> message) {
    despite_signals([&] { return ::send(socket_, message.data(), message.size(), MSG_NOSIGNAL); });
}

void process::receive(std::span<std::byte> message) {
    if (despite_signals([&] { return recv(socket_, message.data(), message.size(), 0); }) ==
        std::ssize(message))
        return;
    const int status = stop();
    throw std::runtime_error(
        std::string(platform_of(isa_).emulator) + " ended with " +
        (WIFSIGNALED(status) ? "signal " : "status ") +
        std::to_string(WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status)));
}

/// Returns the status that `waitpid` gives.
int process::stop() {
    int status = 0;
    lifeline_ = descriptor();
    if (id_ != 0) despite_signals([&] { return waitpid(id_, &status, 0); });
    id_ = 0;
    return status;
}

} // namespace cross
