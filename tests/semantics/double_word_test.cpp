#include "harness/catch.hpp"
#include <cstdint>
#include <ctisel/semantics/double_word.hpp>
#include <random>

namespace double_word_test {
namespace {

using namespace ctisel::detail::semantics;
using ctisel::operation_id;
using enum operation_id;

constexpr operation_id binary_primitives[] = {
    eq,  bit_and,   bit_or,    bit_xor, add,  sub,  slt,  ult, shl, lshr,     ashr,
    mul, umul_high, smul_high, udiv,    urem, sdiv, srem, clz, ctz, popcount, byte_swap};

static_assert(double_word{UINT64_MAX} + double_word{1} == double_word{0, 1});
static_assert(wide_upper_product(~double_word{}, ~double_word{}, 128) == ~double_word{1});

} // namespace

// z3 checks the widths above 64 bits, in rules_test.cpp.
TEST_CASE("the wide primitives agree with the narrow ones where both apply") {
    std::mt19937_64 random(1);
    for (int round = 0; round < 2000; ++round) {
        const unsigned bits = 8U << random() % 4;
        const std::uint64_t mask = ctisel::detail::low_mask(bits);
        const std::uint64_t a = random() & mask;
        const std::uint64_t b = (random() & mask) >> random() % bits | 1U;
        for (const operation_id operation : binary_primitives) {
            CAPTURE(operation, bits, a, b);
            REQUIRE((compute_wide(operation, bits, bits, {a}, {b}, {}).low & mask) ==
                    (compute(operation, bits, bits, a, b, 0) & mask));
        }
    }
}

TEST_CASE("a wide quotient leaves a remainder below the divisor") {
    std::mt19937_64 random(2);
    const auto draw = [&] {
        return double_word{random(), random()} >> static_cast<unsigned>(random() % 128);
    };
    for (int round = 0; round < 5000; ++round) {
        const double_word a = draw();
        const double_word b = draw() | double_word{1};
        const double_word quotient = wide_quotient(a, b);
        REQUIRE(wide_upper_product(quotient, b, 128) == double_word{});
        REQUIRE_FALSE(a < quotient * b);
        REQUIRE(a - quotient * b < b);
    }
}

} // namespace double_word_test
