// The functions of the guest program, as IR. Each returns its parameters.
#pragma once

#include "emulation/guest_program.hpp"
#include "emulation/platform.hpp"
#include "translate/ir_builder.hpp"

namespace wasmjit {

/// Symbol 0, compiled like an entry stub so that `resume` may return to it with any registers.
std::vector<type_id> build_serve(ir_builder& ir, const system_call_numbers& calls);
/// Reports its two arguments, and returns what the host answers.
std::vector<type_id> build_report(ir_builder& ir, guest_event event);

// These two are too common to ask the host for.
std::vector<type_id> build_memory_copy(ir_builder& ir);
std::vector<type_id> build_memory_fill(ir_builder& ir);

} // namespace wasmjit
