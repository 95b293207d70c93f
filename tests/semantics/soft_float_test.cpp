#include "harness/catch.hpp"
#include <bit>
#include <cmath>
#include <cstdint>
#include <ctisel/model/primitives.hpp>
#include <limits>
#include <random>
#include <type_traits>
#include <vector>

namespace soft_float_test {
namespace {

using ctisel::operation_id;
using ctisel::detail::sign_extend;
using namespace ctisel::detail::semantics;

template <class Float>
using bits_for = std::conditional_t<sizeof(Float) == 4, std::uint32_t, std::uint64_t>;

template <class Float>
std::uint64_t bits_of(Float value) {
    return std::isnan(value) ? format_of(8 * sizeof(Float)).nan
                             : std::bit_cast<bits_for<Float>>(value);
}

/// Special values, their neighbours, and random ones with few or many digits.
template <class Float>
std::vector<bits_for<Float>> samples(unsigned random_count) {
    using limits = std::numeric_limits<Float>;
    using bits = bits_for<Float>;
    std::vector<bits> all;
    for (const double special : {0.0, 0.5, 1.0, 1.5, 2.5, 3.0, 0x1p23, 0x1p31, 0x1p52, 0x1p63,
                                 double{limits::min()}, double{limits::infinity()}})
        for (const int step : {-1, 0, 1})
            for (const double sign : {1.0, -1.0})
                all.push_back(std::bit_cast<bits>(static_cast<Float>(sign * special)) +
                              static_cast<bits>(step));
    std::mt19937_64 random(sizeof(Float));
    while (random_count-- > 0) {
        const auto digits =
            static_cast<Float>(static_cast<std::int64_t>(random()) >> random() % 64);
        all.push_back(std::bit_cast<bits>(std::ldexp(digits, -static_cast<int>(random() % 64))));
        all.push_back(static_cast<bits>(random()) >> random() % 3 * 5);
    }
    return all;
}

template <class Float>
void compare_with_hardware() {
    using enum operation_id;
    using other = std::conditional_t<sizeof(Float) == 4, double, float>;
    constexpr unsigned width = 8 * sizeof(Float);
    std::size_t compared = 0;
    const auto expect = [&](operation_id operation, std::uint64_t a, std::uint64_t b,
                            std::uint64_t wanted, unsigned to = 8 * sizeof(Float)) {
        ++compared;
        if (compute(operation, to, width, a, b, 0) != wanted)
            FAIL("operation " << static_cast<int>(operation) << std::hex << " of " << a << ", "
                              << b);
    };
    for (const auto a : samples<Float>(20000)) {
        const auto x = std::bit_cast<Float>(a);
        expect(fsqrt, a, 0, bits_of(std::sqrt(x)));
        expect(ffloor, a, 0, bits_of(std::floor(x)));
        expect(fceil, a, 0, bits_of(std::ceil(x)));
        expect(ftrunc, a, 0, bits_of(std::trunc(x)));
        expect(fnearest, a, 0, bits_of(std::nearbyint(x)));
        expect(width == 32 ? fpromote : fdemote, a, 0, bits_of(static_cast<other>(x)), 96 - width);
        expect(uint_to_float, a, 0, bits_of(static_cast<Float>(a)));
        expect(sint_to_float, a, 0, bits_of(static_cast<Float>(sign_extend(a, width))));
        if (std::fabs(x) < 0x1p63)
            expect(float_to_sint, a, 0, static_cast<std::uint64_t>(static_cast<std::int64_t>(x)),
                   64);
        if (x > -1 && x < 0x1p64) expect(float_to_uint, a, 0, static_cast<std::uint64_t>(x), 64);
    }
    const auto few = samples<Float>(150);
    for (const auto a : few) {
        for (const auto b : few) {
            const auto x = std::bit_cast<Float>(a);
            const auto y = std::bit_cast<Float>(b);
            expect(fadd, a, b, bits_of(x + y));
            expect(fsub, a, b, bits_of(x - y));
            expect(fmul, a, b, bits_of(x * y));
            expect(fdiv, a, b, bits_of(x / y));
            expect(feq, a, b, x == y, 1);
            expect(flt, a, b, x < y, 1);
            expect(funordered, a, b, std::isunordered(x, y), 1);
        }
    }
    CHECK(compared > 1000000);
}

} // namespace

TEST_CASE("soft binary32 agrees with the hardware") { compare_with_hardware<float>(); }
TEST_CASE("soft binary64 agrees with the hardware") { compare_with_hardware<double>(); }

TEST_CASE("NaNs and overflow are constant expressions") {
    STATIC_REQUIRE(binary32.divide(0, 0) == binary32.nan);
    STATIC_REQUIRE(binary64.add(binary64.infinity - 1, binary64.infinity - 1) == binary64.infinity);
}

} // namespace soft_float_test
