// Select, allocate and encode for RV32IMC: all that the image takes from ctisel.
#pragma once

#include "graph.hpp"

#include <ctisel/code.hpp>
#include <span>

namespace bare_metal {

/// For `function_info::parameters`: a 32-bit integer.
extern const std::uint8_t word_parameter;

/// The stages after one that failed have not run.
struct generated {
    ctisel::selection selection;
    ctisel::allocation allocation;
    ctisel::encoded encoding;
};

/// The allocator needs 32 bytes for each value, 20 for each instruction, and 16 for each constant
/// or copy that it adds. So few nodes never make it spill.
inline constexpr std::size_t memory_bytes = 3264;

/// `function.register_count` is filled in here. `ir` may lie at the start of `memory`, which is
/// overwritten only once selection is done.
generated generate(const graph& ir, ctisel::function_info function, ctisel::objective goal,
                   std::span<std::byte> code, std::span<std::byte, memory_bytes> memory);

} // namespace bare_metal
