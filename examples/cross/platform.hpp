// What it takes to be a Linux process on each architecture.
#pragma once

#include "cross/architecture.hpp"

namespace cross {

struct system_call_numbers {
    std::uint16_t read, write, mmap, munmap, rt_sigaction, sigaltstack, exit_group;
};

/// Machine code for three functions that IR cannot express.
struct primitives {
    /// `(a, b, c, d, e, f, number)`
    std::string_view system_call;
    /// `(a, b, callee, slots)` stores its stack and return address in two slots, and then goes to
    /// `callee(a, b)`.
    std::string_view enter;
    /// `(stack, address)` returns from such a call, or starts a function on a new stack.
    std::string_view resume;
};

struct platform {
    const char* emulator;
    const char* processor; ///< For the emulator's `-cpu`.
    std::uint16_t elf_machine;
    std::uint32_t mmap_unit; ///< Of the offset in the file.
    system_call_numbers calls;
    primitives code;
};

const platform& platform_of(architecture isa);

} // namespace cross
