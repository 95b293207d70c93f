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
