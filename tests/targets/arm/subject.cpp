// The configurations under test.
#include "targets/arm/describe.hpp"

namespace arm_test {

struct softfp : arm::isa<arm::thumb2, arm::dsp, arm::single_precision> {};

} // namespace arm_test

const std::vector<harness::subject>& harness::subjects() {
    using namespace arm_test;
    // clang-format off
    static const std::vector all{
#ifndef ARM_VARIANTS
        arm_test::describe<arm::armv6m>(    "armv6m",     cortex_m0,  "--arm-add-build-attributes -mcpu=cortex-m0"),
        arm_test::describe<arm::armv7em_dp>("armv7em_dp", cortex_m7,  "--arm-add-build-attributes -mcpu=cortex-m7")};
#else
        arm_test::describe<arm::armv7m>(    "armv7m",     cortex_m3,  "--arm-add-build-attributes -mcpu=cortex-m3"),
        arm_test::describe<arm::armv7em_sp>("armv7em_sp", cortex_m4f, "--arm-add-build-attributes -mcpu=cortex-m4"),
        arm_test::describe<softfp>(         "softfp",     softfp_m4f, "--arm-add-build-attributes -mcpu=cortex-m4")};
#endif
    // clang-format on
    return all;
}
