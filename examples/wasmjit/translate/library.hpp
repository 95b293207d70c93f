// The routines that a 32-bit target's rules call for what it cannot do with 64-bit integers.
// Those that a module uses are compiled into it, so its code needs nothing from outside.
#pragma once

#include "translate/ir_builder.hpp"

namespace wasmjit {

/// Takes libgcc's name for the routine, and returns its parameters. Throws `std::logic_error` if
/// there is no such routine.
std::vector<type_id> build_library_routine(ir_builder& ir, std::string_view name);

} // namespace wasmjit
