// AArch64 with scalar floats and the standard calling convention. See docs/aarch64.md.
#pragma once

#include <ctisel/targets/aarch64/aapcs64.hpp>
#include <ctisel/targets/aarch64/instruction_set.hpp>

namespace ctisel::inline v1::aarch64 {

struct machine : target<edition<2>, extends<instruction_set>, aapcs64> {};

} // namespace ctisel::inline v1::aarch64
