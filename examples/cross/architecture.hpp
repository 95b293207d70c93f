// The instruction sets that the examples know, whether or not this build can generate code for
// them.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace cross {

enum class architecture : std::uint8_t { x86_64, aarch64, rv32, rv64, armv6m, armv7em };

inline constexpr std::optional<architecture> host_architecture{
#if defined(__x86_64__)
    architecture::x86_64
#elif defined(__aarch64__)
    architecture::aarch64
#elif defined(__riscv) && __riscv_xlen == 64
    architecture::rv64
#endif
};

constexpr std::string_view target_name(architecture isa) {
    constexpr std::string_view names[] = {"x86-64", "aarch64", "rv32", "rv64", "armv6m", "armv7em"};
    return names[static_cast<std::uint8_t>(isa)];
}

constexpr bool is_thumb(architecture isa) { return isa >= architecture::armv6m; }

constexpr unsigned pointer_bytes(architecture isa) {
    return isa == architecture::rv32 || is_thumb(isa) ? 4 : 8;
}

/// What a call takes to run the code at an address. Bit 0 tells Thumb code.
constexpr std::uint64_t callable(architecture isa, std::uint64_t address) {
    return address | (is_thumb(isa) ? 1 : 0);
}

} // namespace cross
