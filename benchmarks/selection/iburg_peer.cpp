#include "selection/iburg_peer.hpp"

#include <cstdlib>
#include <dlfcn.h>
#include <fstream>
#include <stdexcept>

namespace bench {

std::vector<iburg_trees> convert(iburg_grammar& grammar, const forest& graphs) {
    std::vector<iburg_trees> converted;
    for (const graph& ir : graphs) {
        iburg_trees& trees = converted.emplace_back();
        trees.nodes.resize(ir.size());
        for (std::uint32_t i = 0; i < ir.size(); ++i) {
            const dag_value node{i};
            trees.nodes[i] = {grammar.terminal_of(ir, node), {}, nullptr, ir.constant(node)};
            for (std::size_t j = 0; j < ir.operand_count(node); ++j)
                trees.nodes[i].kids[j] = &trees.nodes[graph::index(ir.operand(node, j))];
        }
        for (const dag_value root : ir.roots())
            trees.roots.push_back(&trees.nodes[graph::index(root)]);
    }
    return converted;
}

bool has_iburg() { return std::system("command -v iburg >/dev/null") == 0; }

iburg::entry_point build_peer(const iburg_grammar& grammar, const std::filesystem::path& stem) {
    std::ofstream(stem.string() + ".brg") << grammar.text();
    // The path goes through the environment, so that it needs no quoting.
    setenv("STEM", stem.c_str(), 1);
    if (std::system(
            R"(iburg "$STEM.brg" "$STEM.cpp" && )" PEER_COMPILER
            R"( -std=c++20 -O3 -w -fPIC -fvisibility=hidden -shared "$STEM.cpp" -o "$STEM.so")") !=
        0)
        throw std::runtime_error("cannot build iburg's selector from " + stem.string() + ".brg");

    void* const library = dlopen((stem.string() + ".so").c_str(), RTLD_NOW);
    void* const entry = library == nullptr ? nullptr : dlsym(library, "iburg_select");
    if (entry == nullptr) throw std::runtime_error("cannot load " + stem.string() + ".so");
    return reinterpret_cast<iburg::entry_point>(entry);
}

} // namespace bench
