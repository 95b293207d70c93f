// The program behind tools/random-functions. It is built once for each target.
#include "targets/random_programs/campaign.hpp"
#include <charconv>
#include <cstring>
#include <iostream>

int main(int count, char** arguments) {
    std::uint64_t numbers[] = {100000, 1}; // The functions, and the first seed.
    for (int i = 1; i < count; ++i) {
        const char* const given = arguments[i];
        const char* const end = given + std::strlen(given);
        if (i > 2 ||
            std::from_chars(given, end, numbers[i - 1]) != std::from_chars_result{end, {}}) {
            std::cerr << "usage: " << arguments[0] << " [FUNCTIONS [FIRST_SEED]]\n";
            return 2;
        }
    }
    const harness::subject& tested = harness::subjects().front();
    const auto result = harness::random_programs::run_campaign(tested, numbers[0], numbers[1]);
    std::cout << tested.name << ": " << result;
    return result.failure ? 1 : 0;
}
