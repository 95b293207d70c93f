// Cortex-M with its scheduling model. See docs/arm.md.
#pragma once

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wshadow" // A user's global may have the name of any of our locals.

#include <ctisel/targets/arm.hpp>
#include <ctisel/targets/arm/cortex_m4.hpp>

namespace ctisel::inline v1::arm {

/// It has the opcodes and classes of `machine`, so its processor serves for code selected with
/// that.
template <class X>
struct modelled_machine : target<edition<2>, extends<machine<X>>, cortex_m4<X>> {};

} // namespace ctisel::inline v1::arm

#pragma GCC diagnostic pop
