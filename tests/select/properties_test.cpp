// Seeded comparisons of the selector with slower, plainer ways to get the same answer.
#include "harness/catch.hpp"
#include "select/random_ir.hpp"
#include "select/toy_interpreter.hpp"
#include "select/toy_selector.hpp"

namespace properties_test {

using namespace ctisel::dsl;

namespace {

ctisel::select_options options_for(std::uint32_t seed) {
    return {seed % 2 == 0 ? ctisel::objective::speed : ctisel::objective::size,
            toy::feature_level(seed % 3)};
}

} // namespace

TEST_CASE("the selector agrees with trying every rule") {
    for (std::uint32_t seed = 0; seed < 300; ++seed) {
        CAPTURE(seed);
        random_ir random(seed);
        random.program(12);
        test_list expected;
        const ctisel::selection naive =
            toy::select(random.ir, expected, options_for(seed), toy::matcher::naive);
        REQUIRE(naive);
        for (const toy::matcher form : {toy::matcher::plain, toy::matcher::cached}) {
            test_list code;
            REQUIRE(toy::select(random.ir, code, options_for(seed), form).cost == naive.cost);
            REQUIRE(toy::listing(code) == toy::listing(expected));
        }
    }
}

TEST_CASE("on trees the cost is the exhaustive minimum") {
    for (std::uint32_t seed = 0; seed < 400; ++seed) {
        CAPTURE(seed);
        random_ir random(seed);
        const ctisel::dag_value root = random.tree(2);
        const std::uint64_t minimum = toy::exhaustive_minimum(random.ir, root, options_for(seed));
        for (const toy::matcher form : {toy::matcher::plain, toy::matcher::cached}) {
            test_list code;
            REQUIRE(toy::select(random.ir, code, options_for(seed), form).cost == minimum);
        }
    }
}

TEST_CASE("selected code has the DAG's effects, each once, between the same barriers") {
    for (std::uint32_t seed = 0; seed < 3000; ++seed) {
        random_ir random(seed);
        random.program(8);
        test_list code;
        const bool is_selected = static_cast<bool>(toy::select(random.ir, code, options_for(seed)));
        const toy::world expected = toy::run_dag(random.ir);
        const toy::world actual = toy::code_runner(toy::model(), code).state;
        CAPTURE(seed, toy::listing(code));
        REQUIRE(is_selected);
        REQUIRE(actual.events == expected.events);
        REQUIRE(actual.loads == expected.loads);
    }
}

TEST_CASE("a chain of a million nodes selects without recursion") {
    constexpr std::size_t length = 1'000'000;
    test_dag ir;
    const ctisel::dag_value step = ir.argument<i32>(0);
    ctisel::dag_value value = step;
    for (std::size_t i = 0; i < length; ++i)
        value = i % 2 == 0 ? ir.make<op::mul>(value, step) : ir.make<op::sub>(step, value);
    ir.keep(value);

    test_list code;
    const ctisel::selection result = toy::select(ir, code);
    REQUIRE(result.instruction_count == length + 1);
    REQUIRE(result.cost == length / 2 * (20 + 1));
}

} // namespace properties_test
