#include "harness/catch.hpp"
#include "semantics/double_width_rules.hpp"
#include "semantics/toy_targets.hpp"
#include <ctisel/ctisel.hpp>
#include <ctisel/semantics.hpp>
#include <random>

namespace interpreters_test {
namespace {

using namespace ctisel;
using namespace ctisel::dsl;
using values = std::vector<std::uint64_t>;

/// The toy machine with a wrong rule in place of its subtraction. Only the meanings show it.
struct backwards_sub : rule<op::sub<wide::a<i64>, wide::b<i64>>, priority<1>,
                            emit<wide::SUB, wide::b<i64>, wide::a<i64>>> {};
struct backwards : target<extends<wide::machine>, backwards_sub> {};

struct CALL
    : instruction<operands<wide::a<i64>, variable_operands>, pattern<op::call<wide::a<i64>>>> {};
struct calling : target<extends<wide::machine>, CALL> {};

template <class Target>
instruction_list<> selected(const dag<>& ir) {
    instruction_list<> code;
    REQUIRE(select<Target, verified_elsewhere>(ir, code));
    return code;
}

environment given(std::uint64_t first, std::uint64_t second) {
    return {.arguments = {{type_id::i64, first}, {type_id::i64, second}},
            .result_types = {type_id::i64}};
}

/// Adds up `first`, `first + 1` and so on below `second`, storing each partial sum.
dag<> summing_loop() {
    dag<> ir;
    const auto first = ir.argument<i64>(0);
    const auto limit = ir.argument<i64>(1);
    const auto zero = ir.constant<i64>(0);
    const std::uint32_t loop = ir.new_block();
    const std::uint32_t exit = ir.new_block();
    const auto from_entry = ir.label(0);
    const auto from_loop = ir.label(loop);
    ir.make<op::jump>(ir.label(loop));
    ir.begin_block(loop);
    const auto counter = ir.make<op::phi, i64>(from_entry, first, from_loop, first);
    const auto before = ir.make<op::phi, i64>(from_entry, zero, from_loop, zero);
    const auto sum = ir.make<op::add>(before, counter);
    const auto next = ir.make<op::add>(counter, ir.constant<i64>(1));
    ir.set_operand(counter, 3, next);
    ir.set_operand(before, 3, sum);
    ir.make<op::store>(limit, sum);
    ir.make<op::branch>(ir.make<op::slt>(next, limit), ir.label(loop));
    ir.make<op::jump>(ir.label(exit));
    ir.begin_block(exit);
    ir.make<op::ret>(ir.make<op::load, i64>(limit));
    return ir;
}

template <template <class...> class Operation>
dag<> binary() {
    dag<> ir;
    const auto first = ir.argument<i64>(0);
    ir.make<op::ret>(ir.make<Operation>(first, ir.argument<i64>(1)));
    return ir;
}

} // namespace

TEST_CASE("a loop with phis and memory runs as an IR and as selected code") {
    const dag<> ir = summing_loop();
    const run_result expected = interpret_ir<backwards>(ir, given(1, 101));
    CHECK(expected.returned == values{5050});
    CHECK(expected.memory.load(101, 8) == 5050);
    CHECK(
        expected.is_matched_by(interpret_code<backwards>(selected<backwards>(ir), given(1, 101))));

    environment hurried = given(1, 101);
    hurried.step_limit = 50;
    CHECK(interpret_ir<backwards>(ir, hurried).end == run_end::step_limit);
    CHECK(interpret_code<backwards>(selected<backwards>(ir), hurried).end == run_end::step_limit);
}

TEST_CASE("the interpreters expose a wrong selection") {
    const dag<> ir = binary<op::sub>();
    const run_result code = interpret_code<backwards>(selected<backwards>(ir), given(7, 9));
    CHECK(code.returned == values{2});
    CHECK_FALSE(interpret_ir<backwards>(ir, given(7, 9)).is_matched_by(code));
}

TEST_CASE("a user's operation runs by its meaning") {
    const dag<> ir = binary<wide::average>();
    const environment world = given(UINT64_MAX, UINT64_MAX - 4);
    CHECK(interpret_ir<backwards>(ir, world).returned == values{UINT64_MAX - 2});
    CHECK(interpret_code<backwards>(selected<backwards>(ir), world).returned ==
          values{UINT64_MAX - 2});
    CHECK(interpret_ir<paired::machine>(ir, world).end == run_end::unsupported);
}

TEST_CASE("traps, domains and missing arguments end a run") {
    const dag<> trapping = binary<op::trapping_udiv>();
    CHECK(interpret_ir<backwards>(trapping, given(1, 0)).end == run_end::trapped);
    CHECK(interpret_code<backwards>(selected<backwards>(trapping), given(1, 0)).end ==
          run_end::trapped);
    CHECK(interpret_ir<backwards>(binary<op::lshr>(), given(1, 64)).end == run_end::out_of_domain);
    CHECK(interpret_ir<backwards>(trapping, {}).end == run_end::malformed);
    CHECK(interpret_code<backwards>(selected<backwards>(trapping), {}).end == run_end::malformed);
}

TEST_CASE("code with a block past its end is malformed") {
    using list = decltype(selected<backwards>(dag<>()));
    struct own_list : list {
        std::array<block_start, 2> starts;
        std::span<const block_start> blocks() const { return starts; }
    };
    own_list code{selected<backwards>(binary<op::sub>()), {}};
    code.starts[1] = {1, static_cast<std::uint32_t>(code.size())};
    CHECK(interpret_code<backwards>(code, given(7, 9)).end == run_end::finished);
    ++code.starts[1].first;
    CHECK(interpret_code<backwards>(code, given(7, 9)).end == run_end::malformed);
}

TEST_CASE("a select hides a shift outside its domain, but not a division") {
    const auto end_of = [](operation_id operation, std::uint64_t right) {
        dag<> ir;
        const auto a = ir.argument<i32>(0);
        const auto passed_over =
            ir.add(operation, type_id::i32, std::array{a, ir.argument<i32>(1)});
        ir.make<op::ret>(ir.make<op::select>(ir.make<op::eq>(a, a), a, passed_over));
        return interpret_ir<paired::machine>(ir, given(1, right)).end;
    };
    CHECK(end_of(operation_id::lshr, 64) == run_end::finished);
    CHECK(end_of(operation_id::udiv, 1) == run_end::finished);
    CHECK(end_of(operation_id::udiv, 0) == run_end::out_of_domain);
}

TEST_CASE("a meaning may be 128 bits wide inside, but a value may not") {
    using chip = doubled::multiplying;
    dag<> ir;
    const auto first = ir.argument<i64>(0);
    ir.make<op::ret>(ir.make<op::umul_high>(first, ir.argument<i64>(1)));
    CHECK(interpret_code<chip>(selected<chip>(ir), given(UINT64_MAX, 6)).returned == values{5});

    dag<> too_wide;
    too_wide.make<op::zext, doubled::i128>(too_wide.argument<i64>(0));
    CHECK(interpret_ir<chip>(too_wide, given(1, 2)).end == run_end::unsupported);
}

TEST_CASE("pairs cross arguments, carries, memory and results") {
    dag<> ir;
    const auto x = ir.argument<i64>(0);
    const auto pointer = ir.argument<i32>(1);
    const auto sum = ir.make<op::add>(x, ir.make<op::load, i64>(pointer));
    ir.make<op::store>(pointer, ir.make<op::add>(sum, ir.make<op::zext, i64>(pointer)));
    ir.make<op::ret>(sum);
    const auto code = selected<paired::machine>(ir);
    std::mt19937_64 random(1);
    for (int i = 0; i < 50; ++i) {
        const environment world{
            .arguments = {{type_id::i64, random()}, {type_id::i32, random() >> 33U}},
            .result_types = {type_id::i64}};
        const run_result expected = interpret_ir<paired::machine>(ir, world);
        REQUIRE(expected.returned ==
                values{world.arguments[0].bits + world.memory.load(world.arguments[1].bits, 8)});
        REQUIRE(expected.is_matched_by(interpret_code<paired::machine>(code, world)));
    }
}

TEST_CASE("an empty block is the predecessor of the block that it falls into") {
    dag<> ir;
    const auto first = ir.argument<i64>(0);
    const auto second = ir.argument<i64>(1);
    const auto from_filled = ir.label(1);
    const auto from_empty = ir.label(3);
    ir.make<op::branch>(ir.make<op::slt>(first, second), ir.label(2));
    ir.begin_block(1);
    ir.make<op::jump>(ir.label(4));
    for (const std::uint32_t block : {2U, 3U, 4U}) ir.begin_block(block);
    ir.make<op::ret>(ir.make<op::phi, i64>(from_filled, second, from_empty, first));

    for (const environment& world : {given(3, 8), given(8, 3)}) {
        CHECK(interpret_ir<backwards>(ir, world).returned == values{3});
        CHECK(interpret_code<backwards>(selected<backwards>(ir), world).returned == values{3});
    }
}

TEST_CASE("a call runs its callee, on the caller's memory") {
    // The callee stores its second argument at its first, and returns both in the other order.
    dag<> callee;
    const auto place = callee.argument<i64>(0);
    const auto datum = callee.argument<i64>(1);
    callee.make<op::store>(place, datum);
    callee.make<op::ret>(datum, place);

    dag<> caller;
    const auto first = caller.argument<i64>(0);
    const auto five = caller.constant<i64>(5);
    const auto second = caller.argument<i64>(1);
    const auto one = caller.add(operation_id::call, type_id::i64, std::array{first, second, five});
    const auto other = caller.add_result(type_id::i64);
    caller.make<op::ret>(caller.make<op::add>(one, caller.make<op::load, i64>(other)));

    environment world = given(0x700, 0x900);
    CHECK(interpret_ir<calling>(caller, world).end == run_end::unsupported);
    CHECK(interpret_code<calling>(selected<calling>(caller), world).end == run_end::unsupported);

    world.call = [&](std::uint64_t address, const environment& inner) {
        CHECK(address == 0x700);
        CHECK(inner.first_slot == world.first_slot + world.frame_spacing);
        return interpret_ir<calling>(callee, inner);
    };
    const run_result expected = interpret_ir<calling>(caller, world);
    CHECK(expected.returned == values{10});
    CHECK(expected.steps == caller.size() + callee.size());
    CHECK(expected.is_matched_by(interpret_code<calling>(selected<calling>(caller), world)));

    SECTION("a callee that gives too few results is malformed") {
        callee = binary<op::add>();
        CHECK(interpret_ir<calling>(caller, world).end == run_end::malformed);
    }
    SECTION("endless recursion stops") {
        world.call = [&](std::uint64_t, const environment& inner) {
            return interpret_ir<calling>(caller, inner);
        };
        CHECK(interpret_ir<calling>(caller, world).end == run_end::step_limit);
    }
}

} // namespace interpreters_test
