#include "targets/riscv.hpp"

namespace wasmjit {

const target_description rv64_target = describe_target<riscv_machine<rv::rv64gc>>();

} // namespace wasmjit
