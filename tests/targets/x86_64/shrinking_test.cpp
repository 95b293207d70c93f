// The random programs must be able to fail. That does not depend on the target, so it is shown
// here.
#include "harness/catch.hpp"
#include "targets/random_programs/campaign.hpp"

namespace harness::random_programs::shrinking_test {
namespace {

using ctisel::operation_id;

operation_id with_rotation_reversed(operation_id operation) {
    if (operation == operation_id::rotl) return operation_id::rotr;
    return operation == operation_id::rotr ? operation_id::rotl : operation;
}

/// Selects as the first subject does, but rotates the wrong way.
selected_code select_wrongly(const graph& ir, const ctisel::select_options& options) {
    graph changed;
    for (std::size_t i = 0; i < ir.size(); ++i) {
        const auto at = static_cast<ctisel::dag_value>(i);
        const operation_id operation = ir.operation(at);
        std::vector<ctisel::dag_value> operands;
        for (std::size_t position = 0; position < ir.operand_count(at); ++position)
            operands.push_back(ir.operand(at, position));
        changed.begin_block(ir.block(at));
        if (ir.result_number(at) != 0) {
            changed.add_result(ir.type(at));
        } else if (operands.empty()) {
            changed.leaf(operation, ir.type(at), ir.constant(at));
        } else {
            changed.add(with_rotation_reversed(operation), ir.type(at), operands, ir.access(at));
        }
        const std::uint32_t block = ir.block(at);
        if (i + 1 != ir.size() && ir.block(static_cast<ctisel::dag_value>(i + 1)) == block)
            continue;
        for (std::uint32_t empty = block;
             (empty = ir.empty_block_after(empty)) != ctisel::no_block;)
            changed.begin_block(empty);
    }
    return subjects().front().select(changed, options);
}

} // namespace

TEST_CASE("a wrong selection is found, and shrunk to a few nodes", "[.random]") {
    subject broken = subjects().front();
    broken.select = select_wrongly;
    // About one program in twenty shows it, and a program has three functions on average.
    const campaign_result result = run_campaign(broken, 600);
    REQUIRE(result.failure.has_value());
    INFO(result);
    CHECK(result.failure->report.find(" = rot") != std::string::npos);
    CHECK(result.failure->nodes <= 25);
}

} // namespace harness::random_programs::shrinking_test
