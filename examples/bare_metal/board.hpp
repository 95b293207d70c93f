// What the program needs from its surroundings. A debugger or QEMU provides it, by semihosting.
#pragma once

#include <cstddef>
#include <span>
#include <string_view>

namespace bare_metal {

/// The program. It returns its exit status.
int run();

/// With the program's name. Empty if it does not fit.
std::string_view read_command_line(std::span<char> room);
void print(std::string_view text);

/// How deep the stack has ever been.
std::size_t stack_bytes_used();

} // namespace bare_metal
