// How work is split into constant evaluations.
#include "harness/catch.hpp"

#include <cstddef>
#include <ctisel/model/target.hpp>
#include <utility>

namespace batches_test {

using ctisel::detail::in_batches;

namespace {

using bounds = std::pair<std::size_t, std::size_t>;

constexpr bounds bounds_of(std::size_t first, std::size_t end) { return {first, end}; }

} // namespace

TEST_CASE("batches cover each position once, and only the last may be short") {
    constexpr auto& batches = in_batches<bounds_of, 10, 4>;
    STATIC_REQUIRE(batches.size() == 3);
    STATIC_REQUIRE(*batches[0] == bounds{0, 4});
    STATIC_REQUIRE(*batches[1] == bounds{4, 8});
    STATIC_REQUIRE(*batches[2] == bounds{8, 10});
}

TEST_CASE("no batch is empty") {
    STATIC_REQUIRE(in_batches<bounds_of, 8, 4>.size() == 2);
    STATIC_REQUIRE(in_batches<bounds_of, 0, 4>.empty());
}

} // namespace batches_test
