// Starts the program, and talks to the host.
#include "board.hpp"
#include "processor.hpp"

#include <cstdint>

// The linker script defines these.
extern "C" std::uint32_t zeroed_start[], zeroed_end[], stack_start[], stack_end[];

namespace bare_metal {
namespace {

constexpr std::uint32_t untouched = 0xa5a5'a5a5;

} // namespace

std::string_view read_command_line(std::span<char> room) {
    struct {
        char* text;
        std::size_t size;
    } request{room.data(), room.size()};
    if (ask_host(service::command_line, &request) != 0) return {};
    return {request.text, request.size};
}

void print(std::string_view text) {
    for (const char& each : text) ask_host(service::write_character, &each);
}

std::size_t stack_bytes_used() {
    const volatile std::uint32_t* deepest = stack_start;
    while (*deepest == untouched) ++deepest;
    return static_cast<std::size_t>(stack_end - deepest) * sizeof(std::uint32_t);
}

extern "C" [[gnu::used]] void start() {
    constexpr std::uint32_t application_exit = 0x20026;
    for (std::uint32_t* word = zeroed_start; word != zeroed_end; ++word) *word = 0;
    const void* const own_frame = static_cast<char*>(__builtin_frame_address(0)) - 256;
    for (volatile std::uint32_t* word = stack_start; word < own_frame; ++word) *word = untouched;
    const std::uint32_t outcome[] = {application_exit, static_cast<std::uint32_t>(run())};
    ask_host(service::exit, outcome);
}

} // namespace bare_metal
