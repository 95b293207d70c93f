#include "harness/catch.hpp"

#include <array>
#include <ctisel/support/containers.hpp>
#include <vector>

namespace containers_test {
namespace {

using namespace ctisel::detail;

std::vector<int> copied(auto elements) { return {elements.begin(), elements.end()}; }

void check_list_of_two(auto& numbers) {
    CHECK(numbers.push(7) == 0);
    CHECK(numbers.push(8) == 1);
    CHECK_FALSE(numbers.overflowed);
    CHECK(numbers.push(9) == 1);
    CHECK(numbers.overflowed);
    CHECK(copied(numbers.all()) == std::vector{7, 8});
}

} // namespace

TEST_CASE("a bounded list drops what does not fit, and notes that") {
    SECTION("in its own memory") {
        bounded_list<int, 2> numbers{};
        check_list_of_two(numbers);
    }
    SECTION("in borrowed memory") {
        std::array room{0, 0, -1};
        bounded_list<int> numbers = list_in(std::span<int>(room).first(2));
        check_list_of_two(numbers);
        CHECK(room == std::array{7, 8, -1});
    }
}

TEST_CASE("an index range leaves out its end") {
    std::array numbers{10, 11, 12, 13};
    CHECK(copied(slice(std::span<int>(numbers), {1, 3})) == std::vector{11, 12});
    CHECK(index_range{2, 2}.size() == 0);
}

} // namespace containers_test
