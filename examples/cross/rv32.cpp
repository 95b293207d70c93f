#include "cross/riscv.hpp"

namespace cross {

constinit const target rv32_target = riscv_target<rv::rv32gc>::value;

} // namespace cross
