#include "targets/riscv.hpp"

namespace wasmjit {

const target_description rv32_target = describe_target<riscv_machine<rv::rv32gc>>();

} // namespace wasmjit
