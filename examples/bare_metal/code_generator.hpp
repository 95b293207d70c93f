// Select, allocate and encode for RV32IMC: all that the image takes from ctisel.
#pragma once

#include <ctisel/code.hpp>
#include <ctisel/ir.hpp>
#include <span>

namespace bare_metal {

inline constexpr std::size_t most_nodes = 48;
using graph = ctisel::dag<most_nodes>;

/// For `function_info::parameters`: a 32-bit integer.
extern const std::uint8_t word_parameter;

/// The stages after one that failed have not run.
struct generated {
    ctisel::selection selection;
    ctisel::allocation allocation;
    ctisel::encoded encoding;
};

/// `function.register_count` is filled in here. `memory` is free again afterwards.
generated generate(const graph& ir, ctisel::function_info function, ctisel::objective goal,
                   std::span<std::byte> code, std::span<ctisel::relocation> relocations,
                   std::span<std::byte> memory);

} // namespace bare_metal
