// Random flow graphs, beside a search for a path around each block.
#include "harness/catch.hpp"
#include "ir/builder_harness.hpp"

#include <random>

namespace dominance_test {
namespace {

using namespace harness;
using ctisel::build_error;
using successors = std::vector<std::vector<std::size_t>>;

/// The last block returns. `backward` in 16 of the edges lead back.
successors random_graph(std::mt19937_64& random, unsigned backward) {
    successors graph(2 + random() % 60);
    for (std::size_t from = 0; from + 1 != graph.size(); ++from) {
        const std::size_t reach = std::min<std::size_t>(graph.size() - from - 1, 1 + random() % 12);
        const std::size_t behind = std::min<std::size_t>(from, random() % 8);
        graph[from].push_back(random() % 16 < backward ? from - behind
                                                       : from + 1 + random() % reach);
        if (random() % 8 != 0) graph[from].push_back(from + 1);
    }
    return graph;
}

bool is_reached_without(const successors& graph, std::size_t goal, std::size_t avoided) {
    std::vector<bool> seen(graph.size());
    for (std::vector<std::size_t> waiting{0}; !waiting.empty();) {
        const std::size_t at = waiting.back();
        waiting.pop_back();
        if (at == avoided || seen[at]) continue;
        seen[at] = true;
        waiting.insert(waiting.end(), graph[at].begin(), graph[at].end());
    }
    return seen[goal];
}

build_error use_across(const successors& graph, std::size_t maker, std::size_t user,
                       bool is_through_variable) {
    ctisel::function f(ctisel::signature<void(i64)>);
    const ctisel::ir_value x = f.parameter(0);
    const ctisel::ir_variable kept = f.variable(ctisel::type_id::i64);
    std::vector<ctisel::ir_label> labels(graph.size());
    for (ctisel::ir_label& each : labels) each = f.new_label();
    ctisel::ir_value made{};
    for (std::size_t at = 0; at != graph.size(); ++at) {
        f.place(labels[at]);
        if (at == maker) f.set(kept, made = f.make<op::neg>(x));
        if (at == user) f.make<op::store>(x, is_through_variable ? f.get(kept) : made);
        if (graph[at].empty()) f.ret();
        if (graph[at].size() == 1) f.jump(labels[graph[at][0]]);
        if (graph[at].size() == 2)
            f.branch(f.make<op::eq>(x, f.constant<i64>(at)), labels[graph[at][0]]);
    }
    return f.finish().failure().cause;
}

TEST_CASE("a value or a variable is refused just when some path avoids the block that makes it") {
    std::size_t refused = 0;
    constexpr std::size_t tried = 1500;
    for (std::uint64_t seed = 0; seed != tried; ++seed) {
        std::mt19937_64 random(seed);
        const successors graph = random_graph(random, static_cast<unsigned>(seed % 3));
        const std::size_t user = 1 + random() % (graph.size() - 1);
        const std::size_t maker = random() % std::min<std::size_t>(user, 1 + random() % 30);
        const bool is_avoided = is_reached_without(graph, user, maker);
        CAPTURE(seed);
        REQUIRE(use_across(graph, maker, user, false) ==
                (is_avoided ? build_error::value_not_available : build_error::none));
        REQUIRE(use_across(graph, maker, user, true) ==
                (is_avoided ? build_error::variable_not_set : build_error::none));
        refused += is_avoided ? 1 : 0;
    }
    CHECK((refused > tried / 5 && refused < tried * 4 / 5));
}

} // namespace
} // namespace dominance_test
