// AArch64 with scalar floats and the standard calling convention. See docs/aarch64.md.
#pragma once

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wshadow" // A user's global may have the name of any of our locals.

#include <ctisel/ctisel.hpp>
#include <ctisel/targets/aarch64/aapcs64.hpp>
#include <ctisel/targets/aarch64/elf.hpp>
#include <ctisel/targets/aarch64/instruction_set.hpp>

namespace ctisel::inline v1::aarch64 {

struct machine : target<edition<2>, extends<instruction_set>, aapcs64, elf, already_verified> {};

} // namespace ctisel::inline v1::aarch64

#pragma GCC diagnostic pop
