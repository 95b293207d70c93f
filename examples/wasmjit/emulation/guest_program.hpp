// The program that the emulator runs. It only calls what the host tells it to call, and reports
// what then happens. Like the stubs it is IR, so it takes no cross-compiler.
#pragma once

#include "cross/architecture.hpp"

#include <array>
#include <cstddef>
#include <vector>

namespace wasmjit {

using cross::architecture;

enum class guest_event : std::uint8_t {
    returned,    ///< The first word is the result.
    signalled,   ///< The words are the signal's number and address.
    grow_memory, ///< This and the next are routines of the context, with their arguments as words.
    call_import,
};

/// Host and guest send this back and forth over the guest's standard input. A 32-bit guest uses
/// only the low half of each slot.
struct guest_message {
    /// From the host: the function to call with the words, or 0 to return the first word from the
    /// routine that reported. From the guest: a `guest_event`.
    std::uint64_t subject = 0;
    std::array<std::uint64_t, 7> words{};
    std::array<std::uint64_t, 2> resumption{}; ///< What `enter` stored.
};

/// Addresses in the guest.
namespace guest_layout {
inline constexpr std::uint32_t text = 0x10000;
inline constexpr std::uint32_t system_call = text + 0x100; ///< See `primitives`.
inline constexpr std::uint32_t enter = text + 0x140;
inline constexpr std::uint32_t resume = text + 0x180;
inline constexpr std::uint32_t signal_action = text + 0x200; ///< For `rt_sigaction`.
inline constexpr std::uint32_t signal_stack = text + 0x240;  ///< For `sigaltstack`.
inline constexpr std::uint32_t code = text + 0x1000;
inline constexpr std::uint32_t message = 0x20000; ///< The stack for signals follows it.
inline constexpr std::uint32_t end = 0x40000;
} // namespace guest_layout

struct guest_program {
    std::vector<std::byte> elf;
    /// Sends the message, and then obeys the host until told to return.
    std::uint64_t serve = 0;
    // The routines of a context.
    std::uint64_t memory_grow = 0;
    std::uint64_t memory_copy = 0;
    std::uint64_t memory_fill = 0;
    std::uint64_t call_import = 0;
};

guest_program build_guest_program(architecture isa);

} // namespace wasmjit
