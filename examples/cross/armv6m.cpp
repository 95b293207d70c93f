#include "cross/arm.hpp"

namespace cross {

constinit const target armv6m_target =
    arm_target<arm::machine<arm::armv6m>, architecture::armv6m, "r7">::with({});

} // namespace cross
