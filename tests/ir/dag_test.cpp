#include "harness/catch.hpp"

#include <cstdint>
#include <ctisel/ctisel.hpp>
#include <vector>

namespace dag_test {

using namespace ctisel::dsl;

// clang-format off
namespace jumps {
struct JMP : instruction<pattern<op::jump<label<"to">>>> {};
struct RET : instruction<operands<variable_operands>, pattern<op::ret<>>> {};
struct machine : target<JMP, RET> {};
} // namespace jumps
// clang-format on

namespace {

using labels = std::vector<std::uint32_t>;

labels blocks_of(const ctisel::dag<>& ir) {
    ctisel::instruction_list<> code;
    REQUIRE(ctisel::select<jumps::machine>(ir, code));
    labels found;
    for (const ctisel::block_start& each : code.blocks()) found.push_back(each.label);
    return found;
}

} // namespace

TEST_CASE("a float constant is made from a number, or from an integer's bits") {
    ctisel::dag<> ir;
    CHECK(ir.constant(ir.constant<f64>(2.5)) == 0x4004000000000000);
    CHECK(ir.constant(ir.constant<f64>(2.5F)) == 0x4004000000000000);
    CHECK(ir.constant(ir.constant<f32>(2.5)) == 0x40200000);
    CHECK(ir.constant(ir.constant<f32>(-0.0F)) == INT32_MIN);
    CHECK(ir.constant(ir.constant<f64>(2)) == 2);
    constexpr auto constant = ctisel::operation_id::constant;
    CHECK(ir.constant(ir.leaf(constant, ctisel::type_id::f32, 2.5)) == 0x40200000);
    CHECK(ir.constant(ir.leaf(constant, ctisel::type_id::i32, 2.0)) == 2);
}

TEST_CASE("a node keeps its operands and results, however many it has") {
    ctisel::dag<> ir;
    std::vector<ctisel::dag_value> leaves;
    for (const std::int64_t each : {INT64_MIN, std::int64_t{-1}, std::int64_t{7}, INT64_MAX})
        leaves.push_back(ir.constant<i64>(each));
    const std::size_t before = GENERATE(0U, 2U, 3U);
    const std::size_t after = GENERATE(1U, 2U, 3U, 4U);
    const ctisel::dag_value call =
        ir.add(ctisel::operation_id::call, ctisel::type_id::i64, std::span(leaves).first(before));
    for (std::size_t i = 1; i != after; ++i) ir.add_result(ctisel::type_id::i32);
    ir.set_operands(call, std::span(leaves).last(after));
    ir.set_operand(call, after - 1, leaves[0]);
    leaves.back() = leaves[0];

    CHECK(ir.constant(leaves[0]) == INT64_MIN);
    REQUIRE(ir.operand_count(call) == after);
    REQUIRE(ir.result_count(call) == after);
    for (std::uint32_t i = 0; i != after; ++i) {
        CHECK(ir.operand(call, i) == std::span(leaves).last(after)[i]);
        CHECK(ir.definition(ir.result(call, i)) == call);
        CHECK(ir.result_number(ir.result(call, i)) == i);
    }
}

TEST_CASE("an empty block keeps its place if a label names it") {
    ctisel::dag<> ir;
    SECTION("after jumps to several in a row") {
        ir.make<op::jump>(ir.label(2));
        for (const std::uint32_t block : {2U, 7U, 1U, 3U}) ir.begin_block(block);
        ir.make<op::jump>(ir.label(1));
        CHECK(blocks_of(ir) == labels{0, 2, 1, 3});
    }
    SECTION("at the start and at the end") {
        ir.begin_block(1);
        ir.make<op::jump>(ir.label(0));
        ir.begin_block(2);
        ir.make<op::jump>(ir.label(3));
        ir.begin_block(3);
        CHECK(blocks_of(ir) == labels{0, 1, 2, 3});
    }
    SECTION("unless it gets nodes later") {
        ir.make<op::jump>(ir.label(1));
        ir.begin_block(1);
        ir.begin_block(2);
        ir.make<op::ret>();
        ir.begin_block(1);
        ir.make<op::ret>();
        CHECK(blocks_of(ir) == labels{0, 2, 1});
    }
    SECTION("until the DAG is cleared") {
        ir.make<op::jump>(ir.label(1));
        ir.begin_block(1);
        ir.clear();
        ir.make<op::ret>();
        CHECK(blocks_of(ir) == labels{0});
    }
}

} // namespace dag_test
