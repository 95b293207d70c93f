#include "harness/catch.hpp"
#include "jit/host.hpp"
#include <ctisel/jit.hpp>

namespace jit_test::host_test {

TEST_CASE("a JIT for the host gives typed pointers") {
    ctisel::built_jit jit(host_compiler);
    function f(signature<i32(i32)>);
    const auto n = f.variable(f.parameter(0)), sum = f.variable(f.constant<i32>(0));
    const auto loop = f.place(f.new_label());
    f.set(sum, f.make<op::add>(f.get(sum), f.get(n)));
    f.set(n, f.make<op::sub>(f.get(n), f.constant<i32>(1)));
    f.branch(f.make<op::ne>(f.get(n), f.constant<i32>(0)), loop);
    f.ret(f.get(sum));
    int (*triangle)(int) = *jit.add<int(int)>(f);
    REQUIRE(triangle != nullptr);
    CHECK(triangle(100) == 5050);
}

TEST_CASE("the host's target takes narrow integers as it is") {
    function f(signature<i32(i32)>);
    const auto small = f.make<op::trunc, i8>(f.parameter(0));
    f.ret(f.make<op::sext, i32>(f.make<op::mul>(small, small)));
    ctisel::built_jit jit(host_compiler);
    CHECK((*jit.add<int(int)>(f))(0x10D) == 13 * 13 - 256);
}

// Otherwise every function would be surveyed, whatever its summary says.
static_assert(!ctisel::detail::legalizing::suspicions_of<ctisel::host_machine>.of_any_function);

TEST_CASE("it does not divide by a constant, even one that a variable holds") {
    for (const bool in_variable : {false, true}) {
        function f(signature<i32(i32)>);
        const auto divisor = f.variable(f.constant<i32>(7));
        if (in_variable) f.place(f.new_label());
        f.ret(f.make<op::sdiv>(f.parameter(0), f.get(divisor)));
        ctisel::built_jit jit(host_compiler);
        CHECK((*jit.add<int(int)>(f))(-100) == -14);
        CHECK(ctisel::compile(host_compiler, f).selected_count >
              ctisel::compile(host_compiler, f, {.goal = ctisel::objective::size}).selected_count);
    }
}

TEST_CASE("a summary shows a constant divisor where there are two results") {
    function f(signature<i32(i32)>);
    f.ret(f.make<op::udivrem>(f.parameter(0), f.constant<i32>(10)));
    CHECK(f.finish().summary().shares_any(
        ctisel::detail::legalizing::suspicions_of<ctisel::host_machine>.of_contents));
}

TEST_CASE("an operation without a rule is legalised, although no summary shows it") {
    function f(signature<i32(i64)>);
    f.ret(f.make<op::zext, i32>(f.make<op::load_post_increment, i1>(f.parameter(0))));
    ctisel::built_jit jit(host_compiler);
    const bool truth = true;
    CHECK((*jit.add<int(std::uint64_t)>(f))(number_of(&truth)) == 1);
}

#ifdef __x86_64__
TEST_CASE("it starts with the processor's features") {
    using namespace ctisel::x86_64;
    const ctisel::feature_set found = ctisel::jit<>().options.features;
    const auto has = [&]<class Feature>(Feature) {
        return found.includes(ctisel::features_of<machine, Feature>);
    };
    CHECK(has(SSE41()) == (__builtin_cpu_supports("sse4.1") != 0));
    CHECK(has(POPCNT()) == (__builtin_cpu_supports("popcnt") != 0));
    CHECK(has(BMI1()) == (__builtin_cpu_supports("bmi") != 0));
    CHECK(has(BMI2()) == (__builtin_cpu_supports("bmi2") != 0));
    CHECK(!has(far_data()));
}
#endif

} // namespace jit_test::host_test
