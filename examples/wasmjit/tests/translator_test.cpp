// The shape of the IR, on which the quality of the code depends.
#include "assemble.hpp"
#include "harness/catch.hpp"
#include "translate/translator.hpp"

namespace translator_test {

using namespace wasmjit;

namespace {

using ir_graph = ctisel::basic_dag<ctisel::heap_storage>;
using ctisel::dag_value;

constexpr target_traits wide{type_id::i64, bounds_checks::guard_pages};
constexpr target_traits narrow{type_id::i32, bounds_checks::explicit_checks};

/// The IR of a function with two i32 parameters and an i32 result.
ir_graph translate(const std::string& code, const target_traits& target = wide) {
    const auto bytes = assemble("(memory 1) (func (param i32 i32) (result i32) " + code + ")");
    const wasm_module module = decode_module(bytes);
    ir_builder ir(target, context_layout(module));
    translator(module, ir).translate(0);
    return ir_graph(ir.f.finish());
}

std::vector<dag_value> nodes(const ir_graph& ir, operation_id wanted) {
    std::vector<dag_value> found;
    for (std::size_t i = 0; i < ir.node_count(); ++i)
        if (ir.operation(ir.node_at(i)) == wanted) found.push_back(ir.node_at(i));
    return found;
}

std::size_t phis(const std::string& code) {
    return nodes(translate(code), operation_id::phi).size();
}

} // namespace

TEST_CASE("a local gets a phi only if it differs and is read later") {
    const std::string maybe_set = "(if (local.get 0) (then (local.set 1 (i32.const 7))))";
    CHECK(phis(maybe_set + "local.get 1") == 1);
    CHECK(phis(maybe_set + "local.get 0") == 0);
    CHECK(phis("(local.set 1 (i32.const 7))" + maybe_set + "local.get 1") == 0);
    CHECK(phis("(loop (br_if 0 (local.tee 1 (i32.load (local.get 1))))) local.get 0") == 1);
    CHECK(phis("(loop (br_if 0 (local.tee 1 (i32.load (local.get 0))))) local.get 1") == 0);
}

TEST_CASE("locals move to the frame when their phis would grow quadratically") {
    const auto staircase = [](int steps) {
        std::string locals;
        std::string sets;
        std::string sum = "i32.const 0";
        for (int i = 2; i < steps + 2; ++i) {
            locals += " i32";
            sets += "(br_if 0 (local.tee " + std::to_string(i) + " (memory.size)))";
            sum += " local.get " + std::to_string(i) + " i32.add";
        }
        return "(local" + locals + ") (block " + sets + ")" + sum;
    };
    CHECK(phis(staircase(20)) == 19);
    CHECK(phis(staircase(500)) == 0);
}

TEST_CASE("a comparison reaches a branch without becoming an integer") {
    const ir_graph ir =
        translate("(block (br_if 0 (i32.eqz (i32.lt_s (local.get 0) (local.get 1))))) local.get 0");
    CHECK(nodes(ir, operation_id::zext).empty());
    const dag_value branch = nodes(ir, operation_id::branch).at(0);
    CHECK(ir.operation(ir.operand(branch, 0)) == operation_id::sge);
}

TEST_CASE("a store shares the address of a load from the same place") {
    const auto shares = [](const std::string& offset) {
        const ir_graph ir =
            translate("(i32.store " + offset +
                      " (local.get 0) (i32.load offset=4 (local.get 0))) local.get 0");
        return ir.operand(nodes(ir, operation_id::load).at(0), 0) ==
               ir.operand(nodes(ir, operation_id::store).at(0), 0);
    };
    CHECK(shares("offset=4"));
    CHECK_FALSE(shares("offset=8"));
}

TEST_CASE("the target decides the width of pointers and how bounds are checked") {
    const std::string load = "(i32.load offset=4 (local.get 0))";
    CHECK(nodes(translate(load, wide), operation_id::branch).empty());

    const ir_graph ir = translate(load, narrow);
    CHECK(nodes(ir, operation_id::branch).size() == 1);
    CHECK(ir.operation(ir.node_at(ir.node_count() - 1)) == operation_id::trap);
    for (std::size_t i = 0; i < ir.node_count(); ++i) CHECK(ir.type(ir.node_at(i)) != type_id::i64);
}

} // namespace translator_test
