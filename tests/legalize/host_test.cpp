// Narrow arithmetic and division by constants, run on this machine. The target is restricted, which
// keeps the build short.
#include "harness/catch.hpp"

#include <algorithm>
#include <cstdint>
#include <ctisel/jit.hpp>
#include <limits>
#include <vector>

namespace host_test {
namespace {

using namespace ctisel::dsl;
using ctisel::function, ctisel::signature;

struct machine
    : target<edition<2>, extends<ctisel::host_machine>,
             restricted_to<
                 operations<op::mul, op::sdiv, op::urem, op::rotl, op::trunc, op::sext, op::ret>,
                 types<i8, i16, i32>>> {};
using compiler = ctisel::jit<machine, ctisel::allocator::quick>;

template <template <class...> class Operation, class Narrow>
auto on_narrow(compiler& jit) {
    function f(signature<i32(i32, i32)>);
    const auto left = f.make<op::trunc, Narrow>(f.parameter(0));
    f.ret(
        f.make<op::sext, i32>(f.make<Operation>(left, f.make<op::trunc, Narrow>(f.parameter(1)))));
    const auto made = jit.add<int(int, int)>(f);
    REQUIRE(made);
    return *made;
}

template <template <class...> class Operation>
auto with_constant(compiler& jit, int constant) {
    function f(signature<i32(i32)>);
    f.ret(f.make<Operation>(f.parameter(0), f.constant<i32>(constant)));
    const auto made = jit.add<int(int)>(f);
    REQUIRE(made);
    return *made;
}

TEST_CASE("the host computes with i8 and i16") {
    compiler jit;
    CHECK(on_narrow<op::mul, i8>(jit)(0x113, 0x20b) == static_cast<std::int8_t>(0x13 * 0x0b));
    CHECK(on_narrow<op::sdiv, i8>(jit)(0x190, 0x707) == -112 / 7);
    CHECK(on_narrow<op::urem, i16>(jit)(0x1fff0, 0x203e8) == 0xfff0 % 1000);
    CHECK(on_narrow<op::rotl, i16>(jit)(0x71234, 20) == 0x2341);
}

TEST_CASE("the host multiplies and divides by constants") {
    using limits = std::numeric_limits<int>;
    compiler jit;
    for (const int constant : {limits::min(), -641, -8, -7, -3, 2, 3, 5, 7, 10, 12, 14, 31, 641,
                               1 << 30, limits::max()}) {
        const auto product = with_constant<op::mul>(jit, constant);
        const auto quotient = with_constant<op::sdiv>(jit, constant);
        const auto remainder = with_constant<op::urem>(jit, constant);
        for (const int given :
             {limits::min(), -1000003, -14, -1, 0, 6, 7, 123456789, limits::max()}) {
            INFO(given << " and " << constant);
            const auto bits = static_cast<unsigned>(given);
            CHECK(product(given) == static_cast<int>(bits * static_cast<unsigned>(constant)));
            CHECK(quotient(given) == given / constant);
            CHECK(remainder(given) == static_cast<int>(bits % static_cast<unsigned>(constant)));
        }
    }
}

/// Each step divides by a constant, under a mark of its own.
function divisions(std::uint32_t steps) {
    function f(signature<i32(i32)>);
    auto value = f.parameter(0);
    for (std::uint32_t step = 1; step <= steps; ++step) {
        f.mark(step);
        value = f.make<op::rotl>(f.make<op::sdiv>(value, f.constant<i32>(step + 6)), value);
    }
    f.ret(value);
    return f;
}

TEST_CASE("patching a builder's function gives the code and the marks of the whole pass") {
    namespace legalizing = ctisel::detail::legalizing;
    std::vector<std::byte> bytes(1 << 20);
    for (const std::uint32_t steps : {1U, 3U, 100U}) {
        function f = divisions(steps);
        ctisel::arena memory(bytes);
        ctisel::function_ir patched;
        // A function that would more than double is left to the whole pass.
        CHECK(legalizing::patcher::run(legalizing::plan_numbered<machine>(0), f.finish(),
                                       f.signature(), memory, 0, patched) == (steps != 100));
        const ctisel::legal_ir legal = ctisel::legalize<machine>(f.finish(), f.signature(), memory);
        const auto whole = ctisel::compile<machine, ctisel::allocator::quick>(legal, f.signature());
        const auto made = ctisel::compile<machine, ctisel::allocator::quick>(f);
        REQUIRE((whole && made));
        CHECK(std::ranges::equal(made.code, whole.code));
        CHECK(std::ranges::equal(made.marks, whole.marks));
        CHECK(made.marks.size() >= steps);
    }
}

// A restriction to what the rules select leaves no pass, with expansions or without.
using plain_sums = restricted_to<operations<op::add, op::ret>, types<i32>>;
struct sums : target<extends<ctisel::host_machine>, plain_sums> {};
struct expanding_sums : target<extends<ctisel::host_machine>, expansions::neg_by_sub, plain_sums> {
};
static_assert(!ctisel::detail::legalizing::has_pass<sums>());
static_assert(!ctisel::detail::legalizing::has_pass<expanding_sums>());

} // namespace
} // namespace host_test
