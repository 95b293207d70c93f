// The library routines that RV32's rules call, as IR, so that no C library is needed.
#pragma once

#include <ctisel/function.hpp>
#include <string_view>

namespace cross {

/// Resets `f`, and builds the routine in it. Throws `std::logic_error` for an unknown name.
void build_routine(ctisel::function& f, std::string_view name);

} // namespace cross
