#include "harness/catch.hpp"
#include <algorithm>
#include <cstdint>
#include <ctisel/semantics/boundaries.hpp>
#include <ctisel/semantics/repair.hpp>
#include <set>
#include <utility>
#include <vector>

namespace boundaries_test {

using namespace ctisel::detail::semantics;

TEST_CASE("any two of six operands meet at every pair of boundary values") {
    formula terms;
    std::vector<node_id> operands;
    for (std::size_t key = 0; key < 6; ++key)
        operands.push_back(terms.input({origin::operand, {}, key}, 16));
    bool is_used[max_nodes];
    std::fill(std::begin(is_used), std::end(is_used), true);

    for (const node_id first : operands) {
        for (const node_id second : operands) {
            if (first == second) continue;
            boundary_inputs inputs(terms, is_used, 0);
            std::uint64_t values[max_nodes]{};
            std::set<std::pair<std::uint64_t, std::uint64_t>> met;
            for (std::size_t row = 0; row < inputs.size(); ++row) {
                inputs.choose(row, values);
                met.emplace(values[first], values[second]);
            }
            for (const unsigned a : {0U, 1U, 0x7fffU, 0x8000U, 0xffffU})
                for (const unsigned b : {0U, 1U, 0x7fffU, 0x8000U, 0xffffU})
                    REQUIRE(met.contains({a, b}));
        }
    }
}

TEST_CASE("an input is changed to meet an equation") {
    using enum ctisel::operation_id;
    formula terms;
    const node_id x = terms.anything({}, 32);
    const node_id shifted = terms.apply(shl, terms.resize(x, 64), terms.number(4, 64));
    const node_id equation =
        terms.equal(terms.apply(add, shifted, terms.number(3, 64)), terms.number(0x12343, 64));
    std::uint64_t values[max_nodes]{};
    for (std::size_t i = 0; i < terms.size; ++i)
        if (i != x) values[i] = terms.evaluate(i, values);
    CHECK(input_repair{terms, values, 0}.satisfy(equation));
    CHECK(values[x] == 0x1234);
}

} // namespace boundaries_test
