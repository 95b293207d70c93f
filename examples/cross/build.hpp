// For the units that build a target.
#pragma once

#include "cross/target.hpp"

#include <ctisel/build_target.hpp>

namespace cross {

/// The fast encoder takes longer to build, which is only worth it for the host.
template <class Target, architecture Isa>
inline constexpr ctisel::built_compiler<> compiler_for = ctisel::built_from<
    Target, ctisel::matcher::fast, ctisel::with_printer,
    std::conditional_t<Isa == host_architecture, ctisel::encoder::fast, ctisel::encoder::compact>>;

} // namespace cross
