// x86-64 with its scheduling models. See docs/scheduling.md.
#pragma once

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wshadow" // A user's global may have the name of any of our locals.

#include <ctisel/targets/x86_64.hpp>
#include <ctisel/targets/x86_64/zen3.hpp>

namespace ctisel::inline v1::x86_64 {

/// It has the opcodes of `machine`, so its processors serve for code selected with that.
struct modelled_machine : target<edition<2>, extends<machine>, zen3> {};

} // namespace ctisel::inline v1::x86_64

#pragma GCC diagnostic pop
