// Whether a type is among some others.
#pragma once

#include <type_traits>

namespace ctisel::inline v1::detail {

template <class Wanted, class... Among>
inline constexpr bool is_one_of = (std::is_same_v<Wanted, Among> || ...);

} // namespace ctisel::inline v1::detail
