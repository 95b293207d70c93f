// Clang's errors do not show which instruction a pointer argument refers to. So templates that can
// fail take its name as a further argument.
#pragma once

#include <cstddef>
#include <ctisel/model/instruction.hpp>
#include <ctisel/support/fixed_string.hpp>

namespace ctisel::inline v1::detail {

template <const instruction_model* Named>
inline constexpr auto spelled_name = [] {
    fixed_string<Named->name.size + 1> name;
    for (std::size_t i = 0; i < Named->name.size; ++i) name.chars[i] = Named->name.data[i];
    return name;
}();

} // namespace ctisel::inline v1::detail
