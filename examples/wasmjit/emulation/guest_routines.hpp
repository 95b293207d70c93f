// The functions of the guest program, as IR.
#pragma once

#include "cross/platform.hpp"
#include "emulation/guest_program.hpp"
#include "translate/ir_builder.hpp"

namespace wasmjit {

/// Symbol 0, compiled like an entry stub so that `resume` may return to it with any registers.
void build_serve(ir_builder& ir, architecture isa);
/// Reports its two arguments, and returns what the host answers.
void build_report(ir_builder& ir, guest_event event);

// These two are too common to ask the host for.
void build_memory_copy(ir_builder& ir);
void build_memory_fill(ir_builder& ir);

} // namespace wasmjit
