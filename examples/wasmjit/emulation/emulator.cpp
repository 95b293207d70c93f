#include "emulation/emulator.hpp"

#include <algorithm>

namespace wasmjit {

emulator::emulator(architecture isa)
    : isa_(isa), program_(build_guest_program(isa)),
      shared_file_(cross::memory_file("wasmjit-memory")),
      process_(isa, program_.elf, shared_file_) {
    receive();
}

guest_message emulator::ask(const guest_message& request) {
    process_.send(std::as_bytes(std::span(&request, 1)));
    return receive();
}

guest_message emulator::receive() {
    guest_message reply;
    process_.receive(std::as_writable_bytes(std::span(&reply, 1)));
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

} // namespace wasmjit
