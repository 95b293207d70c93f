#include "cross/build.hpp"

#include <ctisel/targets/aarch64_processors.hpp>

namespace cross {
namespace {

namespace a64 = ctisel::aarch64;

constexpr std::array tunings{
    ctisel::tuning_for<a64::machine, a64::cortex_a55, a64::modelled_machine>};

} // namespace

constinit const target aarch64_target{.isa = architecture::aarch64,
                                      .compiler = compiler_for<a64::machine, architecture::aarch64>,
                                      .base_register = ctisel::unit_of<a64::machine, "x28">,
                                      .least_alignment = 4,
                                      .processors = tunings};

} // namespace cross
