// The library routines that the 32-bit targets' rules call, as IR, so that no C library is needed.
#pragma once

#include <ctisel/function.hpp>
#include <string_view>

namespace cross {

/// Resets `f`, and builds the routine in it. Throws `std::runtime_error` if there is no such
/// routine here.
void build_routine(ctisel::function& f, std::string_view name);

} // namespace cross
