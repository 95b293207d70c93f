// The one unit that instantiates the host's target.
#include "harness/catch.hpp"
#include "jit/host.hpp"
#include <ctisel/build_target.hpp>
#include <ctisel/jit.hpp>

constinit const ctisel::built_compiler<> jit_test::host = ctisel::built_from<ctisel::host_machine>;

namespace jit_test::host_test {

TEST_CASE("a JIT for the host gives typed pointers") {
    ctisel::jit<> jit;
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
