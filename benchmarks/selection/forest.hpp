// Inputs for the selectors.
#pragma once

#include "selection/subject.hpp"

#include <filesystem>
#include <vector>

namespace bench {

/// Each graph is selected by one call.
using forest = std::vector<graph>;

std::size_t node_count(const forest& graphs);

/// wasmjit's IR for x86-64: one graph for each function of a module.
forest translate_module(const std::filesystem::path& path);

// In the rest, every tree is among its graph's roots. Whatever a tree does not compute is a
// `machine_register`, for which no selector emits anything.

/// Cuts functions at shared values, at blocks' edges, and wherever a tree grammar cannot go on.
forest cut_into_trees(const subject& target, const forest& functions);

/// Plugs the patterns of randomly chosen rules into each other.
forest grow_random_trees(const subject& target, std::size_t nodes);

} // namespace bench
