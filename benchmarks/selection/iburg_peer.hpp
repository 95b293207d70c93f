// A selector that iburg has generated from a target, compiled and loaded.
#pragma once

#include "selection/iburg_grammar.hpp"
#include "selection/iburg_runtime.hpp"

#include <filesystem>

namespace bench {

/// One graph's trees, as iburg reads them.
struct iburg_trees {
    std::vector<iburg::node> nodes;
    std::vector<iburg::node*> roots;
};

std::vector<iburg_trees> convert(iburg_grammar& grammar, const forest& graphs);

bool has_iburg();

/// Runs the `iburg` on PATH and the C++ compiler. Their files are `stem` with an extension.
iburg::entry_point build_peer(const iburg_grammar& grammar, const std::filesystem::path& stem);

} // namespace bench
