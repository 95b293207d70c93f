// The code between the host and a module. It is IR like any other, so no target needs assembly.
#pragma once

#include "translate/ir_builder.hpp"

namespace wasmjit {

/// `void entry(void* base, const void* function)` calls any function of one type, with the
/// arguments and results in the exchange area. It passes `base` as an extra first argument, which
/// the convention for its call puts in the base register.
void build_entry(ir_builder& ir, const signature& type);

/// Stands for an imported function: it hands its arguments to the host in the exchange area.
void build_import_thunk(ir_builder& ir, std::uint32_t function, const signature& type);

} // namespace wasmjit
