// A JIT for this machine, with the function builder. It needs Linux. See docs/jit.md.
#pragma once

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wshadow" // A user's global may have the name of any of our locals.

#include <ctisel/model/diagnostics.hpp> // First, since an error lists the way to it.

#include <ctisel/compile.hpp>
#include <ctisel/jit/jit.hpp>
#include <ctisel/jit_runtime.hpp>

#if defined(__x86_64__)
#include <ctisel/targets/x86_64.hpp>
#elif defined(__aarch64__)
#include <ctisel/targets/aarch64.hpp>
#elif defined(__riscv) && __riscv_xlen == 64
#include <ctisel/targets/riscv.hpp>
#else
#error "ctisel has a JIT for x86-64, AArch64 and RV64 only"
#endif

namespace ctisel::inline v1 {

/// The bundled target for the machine that this is compiled for.
#if defined(__x86_64__)
using host_machine = x86_64::machine;
#elif defined(__aarch64__)
using host_machine = aarch64::machine;
#else
using host_machine = riscv::machine<riscv::rv64gc>;
#endif

template <class Target = host_machine, detail::target_part... Parts>
class jit;

} // namespace ctisel::inline v1

#pragma GCC diagnostic pop
