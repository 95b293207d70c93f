// What differs between the processors. rv32.cpp and microbit.cpp define it, and their reset code.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/code.hpp>
#include <span>

namespace bare_metal {

/// The services of semihosting.
enum class service : std::uintptr_t { write_character = 0x03, command_line = 0x15, exit = 0x20 };

std::intptr_t ask_host(service wanted, const void* data);

using binary_function = std::int32_t(std::int32_t, std::int32_t);

/// Readies code that has just been written to be called. Null if it cannot be linked.
binary_function* make_callable(std::span<std::byte> code,
                               std::span<const ctisel::relocation> relocations);

} // namespace bare_metal
