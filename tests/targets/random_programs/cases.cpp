// A short run on every bundled target. tools/random-functions makes the long one.
#include "harness/catch.hpp"
#include "targets/random_programs/campaign.hpp"
#include <iostream>

namespace harness::random_programs {

TEST_CASE("random programs do what the reference interpreter says", "[.random]") {
    for (const subject& tested : subjects()) {
        const campaign_result result = run_campaign(tested, 400);
        std::cout << tested.name << ": " << result;
        CHECK_FALSE(result.failure.has_value());
        CHECK(result.generated_operations == result.legal_operations);
        CHECK(result.irreducible_functions >= 5);
        CHECK(5 * result.trapping_programs < result.programs);
    }
}

} // namespace harness::random_programs
