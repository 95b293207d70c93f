// Compiles for the image's own processor: all that the image takes from ctisel.
#pragma once

#include "graph.hpp"

#include <ctisel/built_target.hpp>
#include <span>

namespace bare_metal {

/// The selected code takes 60 bytes for each instruction. The allocator needs 32 for each value, 20
/// for each instruction, and 16 for each constant or copy that it adds. So few nodes never make it
/// spill.
#ifdef __arm__
inline constexpr std::size_t memory_bytes = 12288; // It also holds the code for `finalize`.
#else
inline constexpr std::size_t memory_bytes = 5624;
#endif

struct workspace {
    /// Only the selector reads this IR, so the code can take its place.
    union {
        graph ir;
        std::byte code[sizeof(graph)];
    };
    alignas(8) std::byte memory[memory_bytes];
};
extern workspace work;

/// Compiles `work.ir`, a function of two integers, into `work.code`.
ctisel::compiled generate();

} // namespace bare_metal
