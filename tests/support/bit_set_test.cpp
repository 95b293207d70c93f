#include "harness/catch.hpp"

#include <algorithm>
#include <ctisel/support/bit_set.hpp>
#include <iterator>
#include <random>
#include <set>
#include <vector>

namespace bit_set_test {
namespace {

using ctisel::detail::bit_set;
using narrow = bit_set<unsigned, 32>;
using single = bit_set<unsigned, 64>;
using wide = bit_set<unsigned, 128>;
using members = std::vector<unsigned>;

members listed(auto set) {
    members all;
    for (const unsigned each : set) all.push_back(each);
    return all;
}

members sorted(const std::set<unsigned>& set) { return {set.begin(), set.end()}; }

enum class colour : std::uint8_t { red, green, blue = 100 };
using colours = bit_set<colour, 128>;

static_assert(sizeof(narrow) == 4 && sizeof(single) == 8 && sizeof(wide) == 16);
static_assert(colours::of_each({colour::blue, colour::green}).first() == colour::green);
static_assert(colours::of(colour::blue).contains(colour::blue));
static_assert(!colours::of(colour::blue).contains(colour::red));

} // namespace

TEMPLATE_TEST_CASE("a bit set agrees with std::set", "", narrow, single, wide) {
    std::mt19937 random(1);
    for (unsigned round = 0; round < 200; ++round) {
        TestType sets[2];
        std::set<unsigned> models[2];
        for (unsigned i = 0; i < round % 40; ++i) {
            const auto member = static_cast<unsigned>(random() % TestType::capacity);
            sets[i % 2] |= TestType::of(member);
            models[i % 2].insert(member);
        }
        const auto [a, b] = sets;
        members either;
        members both;
        members only_first;
        std::ranges::set_union(models[0], models[1], std::back_inserter(either));
        std::ranges::set_intersection(models[0], models[1], std::back_inserter(both));
        std::ranges::set_difference(models[0], models[1], std::back_inserter(only_first));

        REQUIRE(listed(a) == sorted(models[0]));
        REQUIRE(a.size() == std::ssize(models[0]));
        REQUIRE(a.empty() == models[0].empty());
        REQUIRE(listed(a | b) == either);
        REQUIRE(listed(a & b) == both);
        REQUIRE(listed(a - b) == only_first);
        REQUIRE(b.includes(a) == only_first.empty());
        REQUIRE(listed(a.preferring(b)) == (both.empty() ? listed(a) : both));
        REQUIRE(listed(a.avoiding(b)) == (only_first.empty() ? listed(a) : only_first));
        for (unsigned member = 0; member < TestType::capacity; ++member)
            REQUIRE(a.contains(member) == models[0].contains(member));
    }
}

TEST_CASE("runs of members cross from one word to the other") {
    CHECK(listed(wide::of(63, 3U)) == members{63, 64, 65});
    CHECK(listed(wide::of_each({0, 65}).overlapped_by(3U)) == members{0, 63, 64, 65});
    CHECK(listed(narrow::of(31).overlapped_by(2U)) == members{30, 31});
}

TEST_CASE("a narrower set drops the members that it cannot hold") {
    const wide all = wide::of_each({3, 40, 100});
    CHECK(listed(narrow(all)) == members{3});
    CHECK(listed(wide(single(all))) == members{3, 40});
}

TEST_CASE("a loop over a set may change it") {
    wide rest = wide::of_each({1, 70, 127});
    members seen;
    for (const unsigned each : rest) {
        rest = {};
        seen.push_back(each);
    }
    CHECK(seen == members{1, 70, 127});
}

} // namespace bit_set_test
