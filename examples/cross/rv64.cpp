#include "cross/riscv.hpp"

namespace cross {

constinit const target rv64_target = riscv_target<rv::rv64gc>::value;

} // namespace cross
