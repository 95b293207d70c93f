#pragma once

#include "emulation/guest_program.hpp"

#include <span>

namespace wasmjit {

/// Starts `text` with the headers of an executable that loads it as `guest_layout` says.
void write_elf_headers(std::span<std::uint8_t> text, architecture isa, std::uint64_t entry);

} // namespace wasmjit
