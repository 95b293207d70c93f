// The release. CMakeLists.txt reads it from here, since the headers must know it without CMake.
#pragma once

#include <string_view>

namespace ctisel::inline v1::detail {

inline constexpr std::string_view release_version = "0.2.0";

} // namespace ctisel::inline v1::detail
