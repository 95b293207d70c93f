// x86-64 with scalar SSE and the System V calling convention. See docs/x86_64.md.
#pragma once

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wshadow" // A user's global may have the name of any of our locals.

#include <ctisel/ctisel.hpp>
#include <ctisel/targets/x86_64/elf.hpp>
#include <ctisel/targets/x86_64/instruction_set.hpp>
#include <ctisel/targets/x86_64/system_v.hpp>

namespace ctisel::inline v1::x86_64 {

struct machine : target<edition<2>, extends<instruction_set>, system_v, elf, already_verified> {};

} // namespace ctisel::inline v1::x86_64

#pragma GCC diagnostic pop
