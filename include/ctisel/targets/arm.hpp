// Cortex-M processors, from ARMv6-M to ARMv7E-M, with the AAPCS. See docs/arm.md.
#pragma once

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wshadow" // A user's global may have the name of any of our locals.

#include <ctisel/ctisel.hpp>
#include <ctisel/legalize.hpp>
#include <ctisel/targets/arm/aapcs.hpp>
#include <ctisel/targets/arm/elf.hpp>
#include <ctisel/targets/arm/instruction_set.hpp>

namespace ctisel::inline v1::arm {

// clang-format off
struct armv6m     : isa<> {};                                                            ///< Cortex-M0, M0+ and M1.
struct armv7m     : isa<thumb2> {};                                                      ///< Cortex-M3.
struct armv7em    : isa<thumb2, dsp> {};                                                 ///< Cortex-M4, without floats.
struct armv7em_sp : isa<thumb2, dsp, single_precision, hard_float> {};                   ///< Cortex-M4F.
struct armv7em_dp : isa<thumb2, dsp, single_precision, double_precision, hard_float> {}; ///< Cortex-M7.
// clang-format on

/// `machine<armv7em>`, or `machine` of an `isa` of your own.
template <class X>
struct machine
    : target<edition<2>, extends<instruction_set<X>>, aapcs<X>, elf<X>, already_verified> {};

} // namespace ctisel::inline v1::arm

#pragma GCC diagnostic pop
