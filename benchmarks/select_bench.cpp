// Times the selector with and without a cache: on wasmjit's IR, and on trees beside iburg and a
// `switch`.
//
//     select_bench FOLDER MODULE.wasm...
//
// iburg's files go into FOLDER. Every selector labels, reduces and emits into the same kind of
// sink. They take turns on the whole input, and each keeps its fastest time for every graph.
// Each input starts with an empty cache, which its first round fills.
#include "selection/iburg_peer.hpp"
#include "stopwatch.hpp"

#include <algorithm>
#include <cstdio>
#include <numeric>
#include <stdexcept>

namespace {

using namespace bench;

constexpr int rounds = 7;
constexpr std::size_t random_nodes = 200'000;

struct contestant {
    /// Selects the graph with a number, and returns the cost.
    std::function<std::uint64_t(std::size_t, machine_code&)> select;
    std::uint64_t cost = 0;
    double ns_per_node = 0;
};

contestant enter(const decltype(subject::cached)& selector, const forest& input) {
    return {[&](std::size_t number, machine_code& code) {
        const ctisel::selection result = selector(input[number], code);
        if (!result) throw std::runtime_error(std::string(describe(result.error)));
        return result.cost;
    }};
}

void race(const forest& input, const std::vector<contestant*>& field) {
    machine_code code;
    std::vector fastest(field.size(), std::vector(input.size(), UINT64_MAX));
    for (int round = 0; round < rounds; ++round) {
        for (std::size_t lane = 0; lane < field.size(); ++lane) {
            field[lane]->cost = 0;
            for (std::size_t number = 0; number < input.size(); ++number) {
                code.clear();
                const wasmjit::stopwatch watch;
                field[lane]->cost += field[lane]->select(number, code);
                fastest[lane][number] = std::min(fastest[lane][number], watch.elapsed_ns());
            }
        }
    }
    for (std::size_t lane = 0; lane < field.size(); ++lane)
        field[lane]->ns_per_node =
            std::accumulate(fastest[lane].begin(), fastest[lane].end(), 0.0) /
            static_cast<double>(node_count(input));
}

void require_same_code(const subject& target, const graph& ir) {
    machine_code one;
    machine_code other;
    bool is_same = target.plain(ir, one) && target.cached(ir, other) && one.size() == other.size();
    for (std::size_t i = 0; is_same && i < one.size(); ++i)
        is_same =
            one[i].code == other[i].code && std::ranges::equal(one[i].operands, other[i].operands);
    if (!is_same) throw std::runtime_error("the cache changes the code");
}

void time_functions(const subject& target, const std::string& name, const forest& functions) {
    contestant plain = enter(target.plain, functions);
    contestant cached = enter(target.cached, functions);
    target.cache.clear();
    race(functions, {&plain, &cached});
    for (const graph& function : functions) require_same_code(target, function);
    std::printf("| %s | %zu | %.1f | %.1f | %zu |\n", name.c_str(), node_count(functions),
                plain.ns_per_node, cached.ns_per_node, target.cache.bytes_used() >> 10U);
}

struct tree_race {
    const subject& target;
    iburg_grammar& grammar;
    iburg::entry_point peer; ///< Null without iburg.
    bool has_switch;

    void run(const char* kind, const forest& trees) const {
        const std::vector<iburg_trees> converted = convert(grammar, trees);
        std::vector<std::byte> states(iburg::state_bytes *
                                      std::ranges::max(trees, {}, &graph::size).size());
        contestant plain = enter(target.plain, trees);
        contestant cached = enter(target.cached, trees);
        contestant generated{[&](std::size_t number, machine_code& code) {
            return peer(converted[number].roots, states.data(), code);
        }};
        contestant by_switch{[&](std::size_t number, machine_code& code) {
            return select_by_switch(trees[number], code);
        }};
        std::vector field{&plain, &cached};
        if (peer != nullptr) field.push_back(&generated);
        if (has_switch) field.push_back(&by_switch);
        target.cache.clear();
        race(trees, field);

        for (const graph& each : trees) require_same_code(target, each);
        if (peer != nullptr && generated.cost != cached.cost)
            throw std::runtime_error("iburg's covers cost " + std::to_string(generated.cost) +
                                     ", and ours " + std::to_string(cached.cost));
        std::printf("| %s | %zu | %s | %zu | %.1f | %.1f |", std::string(target.name).c_str(),
                    grammar.rule_count(), kind, node_count(trees), plain.ns_per_node,
                    cached.ns_per_node);
        if (peer != nullptr) {
            std::printf(" %.1f | %.2f | %.2f |", generated.ns_per_node,
                        generated.ns_per_node / plain.ns_per_node,
                        generated.ns_per_node / cached.ns_per_node);
        } else {
            std::printf(" | | |");
        }
        if (has_switch) {
            std::printf(" %.1f | %.3f |\n", by_switch.ns_per_node,
                        static_cast<double>(by_switch.cost) / static_cast<double>(cached.cost));
        } else {
            std::printf(" | |\n");
        }
    }
};

void time_trees(const subject& target, const forest& functions, const std::filesystem::path& stem,
                bool has_switch) {
    const forest random = grow_random_trees(target, random_nodes);
    const forest real = cut_into_trees(target, functions);
    iburg_grammar grammar(target, {&random, &real});
    const tree_race contest{target, grammar, has_iburg() ? build_peer(grammar, stem) : nullptr,
                            has_switch};
    contest.run("random", random);
    if (!real.empty()) contest.run("workloads", real);
}

void run(const std::filesystem::path& folder, std::span<char* const> modules) {
    const subject x86_64 = x86_64_subject();
    forest functions;
    std::puts("| Functions for x86-64 | Nodes | Plain ns/node | Cached ns/node | Cache KB "
              "|\n|---|---|---|---|---|");
    for (const std::filesystem::path path : modules) {
        const forest more = translate_module(path);
        if (!more.empty()) time_functions(x86_64, path.stem(), more);
        functions.insert(functions.end(), more.begin(), more.end());
    }

    if (!has_iburg()) std::puts("\nThere is no iburg on PATH, so its columns are skipped.");
    std::puts(
        "\n| Grammar | Rules | Trees | Nodes | Plain ns/node | Cached ns/node | iburg ns/node "
        "| iburg / plain | iburg / cached | switch ns/node | switch's cost / optimum |\n"
        "|---|---|---|---|---|---|---|---|---|---|---|");
    std::filesystem::create_directories(folder);
    time_trees(small_risc_subject(), functions, folder / "small_risc", true);
    time_trees(x86_64, functions, folder / "x86_64", false);
}

} // namespace

int main(int argc, char** argv) {
    try {
        if (argc < 3) throw std::runtime_error("usage: select_bench FOLDER MODULE.wasm...");
        run(std::filesystem::absolute(argv[1]), {argv + 2, argv + argc});
    } catch (const std::exception& error) {
        std::fprintf(stderr, "select_bench: %s\n", error.what());
        return 1;
    }
}
