#include "harness/catch.hpp"

#include <ctisel/sched/model/name_pattern.hpp>
#include <random>
#include <regex.h>
#include <string>

namespace name_pattern_test {
namespace {

using ctisel::detail::name_pattern;

std::string random_pattern(std::mt19937& random, int depth) {
    const char* const atoms[] = {"A", "B", "8", "A", ".", "[AB]", "[^A]", "[0-9]"};
    const char* const repeats[] = {"", "", "", "", "?", "*", "+", "{2}", "{1,2}", "{2,}"};
    std::string pattern;
    for (auto count = 1 + random() % 3; count != 0; --count) {
        if (depth < 2 && random() % 5 == 0) {
            pattern.append("(").append(random_pattern(random, depth + 1)).append(")");
        } else {
            pattern += atoms[random() % std::size(atoms)];
        }
        pattern += repeats[random() % std::size(repeats)];
    }
    if (depth == 0 && random() % 3 == 0) pattern += "$";
    if (random() % 5 == 0) pattern.append("|").append(random_pattern(random, depth));
    return pattern;
}

TEST_CASE("name patterns agree with the C library's regular expressions") {
    std::mt19937 random(1);
    int matched = 0;
    for (int round = 0; round < 400; ++round) {
        const std::string source = random_pattern(random, 0);
        const name_pattern pattern(source);
        regex_t expected;
        REQUIRE(regcomp(&expected, ("^(" + source + ")").c_str(), REG_EXTENDED | REG_NOSUB) == 0);
        for (int attempt = 0; attempt < 20; ++attempt) {
            std::string name(attempt == 0 ? 70 : random() % 6, 'A');
            for (char& each : name) each = "AAB8"[random() % 4];
            CAPTURE(source, name);
            const bool matches = pattern.matches(ctisel::detail::make_text(name));
            REQUIRE(matches == (regexec(&expected, name.c_str(), 0, nullptr, 0) == 0));
            if (matches) REQUIRE(name.starts_with(pattern.prefix()));
            matched += matches ? 1 : 0;
        }
        regfree(&expected);
    }
    CHECK(matched > 1000);
}

TEST_CASE("what is no regular expression is refused") {
    for (const char* source :
         {"(A", "A)", "*A", "[A", "A{2", "A{3,1}", "[9-0]", "A\\", "[[:digit:]]"})
        CHECK_FALSE(name_pattern(source).is_valid());
}

} // namespace
} // namespace name_pattern_test
