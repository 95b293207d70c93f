// Compiles a program and runs it. Each function gives r0, and throws `std::runtime_error`.
#pragma once

#include "cross/target.hpp"
#include "program.hpp"

namespace ebpfjit {

std::uint64_t run_here(const cross::target& target, const program& whole,
                       std::span<std::byte> memory);
/// Under qemu-user, as an executable of its own.
std::uint64_t run_emulated(const cross::target& target, const program& whole,
                           std::span<const std::byte> memory);

} // namespace ebpfjit
