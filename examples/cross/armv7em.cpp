#include "cross/arm.hpp"

namespace cross {
namespace {

using isa = arm::armv7em_dp;
constexpr std::array m4_tunings{
    ctisel::tuning_for<arm::machine<isa>, arm::cortex_m4<isa>, arm::modelled_machine<isa>>};

} // namespace

constinit const target armv7em_target =
    arm_target<arm::machine<isa>, architecture::armv7em, "r7">::with(m4_tunings);

} // namespace cross
