#include "legalize/campaigns.hpp"
#include "legalize/small_machines.hpp"

namespace small_machines_test {
namespace {

using eight_bits = small_machines::bytewise::machine;
using sixteen_bits = small_machines::wordwise::machine;

static_assert(ctisel::verify<eight_bits>() && ctisel::verify_semantics<eight_bits>());
static_assert(ctisel::verify<sixteen_bits>() && ctisel::verify_semantics<sixteen_bits>());

TEST_CASE("an 8-bit and a 16-bit machine compute every operation") {
    CHECK(harness::campaign(harness::interpreted<eight_bits>).try_each_operation(8) == 283);
    CHECK(harness::campaign(harness::interpreted<sixteen_bits>).try_each_operation(8) == 373);
}

TEST_CASE("an 8-bit and a 16-bit machine run random programs") {
    CHECK(harness::campaign(harness::interpreted<eight_bits>).try_programs(40) >= 32);
    CHECK(harness::campaign(harness::interpreted<sixteen_bits>).try_programs(40) >= 32);
}

TEST_CASE("the integer routines run as IR, and call no others") {
    CHECK(harness::campaign(harness::interpreted<eight_bits>).try_routines(2) >= 12);
    CHECK(harness::campaign(harness::interpreted<sixteen_bits>).try_routines(3) >= 13);
}

TEST_CASE("a routine may divide short operands at half their type") {
    CHECK(harness::campaign(harness::interpreted<sixteen_bits>)
              .try_routines(6, {.divides_halves = true}) >= 13);
}

} // namespace
} // namespace small_machines_test
