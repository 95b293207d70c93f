// RISC-V with its scheduling model. See docs/riscv.md.
#pragma once

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wshadow" // A user's global may have the name of any of our locals.

#include <ctisel/targets/riscv.hpp>
#include <ctisel/targets/riscv/sifive7.hpp>

namespace ctisel::inline v1::riscv {

/// It has the opcodes and classes of `machine`, so its processor serves for code selected with
/// that.
template <class X>
struct modelled_machine : target<edition<2>, extends<machine<X>>, sifive7<X>> {};

} // namespace ctisel::inline v1::riscv

#pragma GCC diagnostic pop
