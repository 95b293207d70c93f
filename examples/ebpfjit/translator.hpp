// From one eBPF function to ctisel's IR.
#pragma once

#include "program.hpp"

#include <ctisel/function.hpp>

namespace ebpfjit {

/// It takes r1 to r5, and gives r0.
using ebpf_function = std::uint64_t(std::uint64_t, std::uint64_t, std::uint64_t, std::uint64_t,
                                    std::uint64_t);

/// Resets `f`, and builds a function in it. `symbols` has one for each function of the program.
/// Throws `std::runtime_error`.
void translate(const program& whole, std::size_t number, std::span<const std::uint32_t> symbols,
               ctisel::function& f);

} // namespace ebpfjit
