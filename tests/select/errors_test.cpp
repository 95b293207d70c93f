// Bad input gives an error value that names the node, and nothing is emitted.
#include "harness/catch.hpp"
#include "select/toy_selector.hpp"

#include <iterator>
#include <random>
#include <vector>

namespace errors_test {

using namespace ctisel::dsl;
using ctisel::dag_value;
using ctisel::operation_id;
using ctisel::select_error;
using ctisel::type_id;

namespace {

void require_error(const test_dag& ir, select_error error, dag_value culprit) {
    test_list code;
    const ctisel::selection result = toy::select(ir, code);
    REQUIRE(describe(result.error) == describe(error));
    REQUIRE(result.node == ir.index(culprit));
    REQUIRE(code.size() == 0);
}

dag_value raw(test_dag& ir, operation_id operation, type_id type, std::vector<dag_value> operands) {
    return ir.add(operation, type, operands);
}

} // namespace

TEST_CASE("bad IR") {
    test_dag ir;
    const dag_value x = ir.argument<i32>(0);
    ir.make<op::store>(x, x);

    SECTION("an operation that the target never mentions") {
        require_error(ir, select_error::unknown_operation, ir.make<op::rotl>(x, x));
    }
    SECTION("an operation that the adaptor does not know") {
        require_error(ir, select_error::unknown_operation,
                      raw(ir, operation_id::unknown, type_id::i32, {}));
    }
    SECTION("a type that the target never mentions") {
        require_error(ir, select_error::unknown_operation,
                      ir.leaf(operation_id::constant, static_cast<type_id>(999), 0));
    }
    SECTION("the node without a rule is blamed, not its users") {
        const dag_value wide = ir.make<op::load, i64>(x);
        ir.make<op::store>(x, ir.make<op::zext, i32>(ir.make<op::eq>(wide, wide)));
        require_error(ir, select_error::cannot_select, wide);
    }
    SECTION("an operand of the wrong type") {
        require_error(ir, select_error::cannot_select,
                      ir.keep(ir.make<op::sub>(x, ir.make<op::eq>(x, x))));
    }
    SECTION("a variadic operand that no register holds") {
        const dag_value real = ir.argument<f32>(1);
        ir.make<op::ret>(real);
        require_error(ir, select_error::cannot_select, real);
    }
    SECTION("too few operands") {
        require_error(ir, select_error::malformed_ir,
                      raw(ir, operation_id::add, type_id::i32, {x}));
    }
    SECTION("too many operands") {
        require_error(ir, select_error::malformed_ir,
                      raw(ir, operation_id::add, type_id::i32, {x, x, x}));
    }
    SECTION("no result where one is due") {
        require_error(ir, select_error::malformed_ir,
                      raw(ir, operation_id::add, type_id::none, {x, x}));
    }
    SECTION("a statement as an operand") {
        require_error(ir, select_error::malformed_ir,
                      ir.make<op::add>(x, ir.make<op::store>(x, x)));
    }
    SECTION("an operand that is the node itself, comes later, or does not exist") {
        const dag_value sum = ir.make<op::add>(x, x);
        ir.constant<i32>(1);
        ir.set_operand(sum, 1, ir.result(sum, GENERATE(0U, 1U, 1000U)));
        require_error(ir, select_error::malformed_ir, sum);
    }
    SECTION("a phi without labels") {
        require_error(ir, select_error::malformed_ir, ir.make<op::phi, i32>(x, x));
    }
    SECTION("a register that does not exist") {
        require_error(ir, select_error::malformed_ir,
                      ir.leaf(operation_id::machine_register, type_id::i32, 99));
    }
}

TEST_CASE("corrupted DAGs never get past an error or a whole selection") {
    std::mt19937 random(1);
    const operation_id operations[] = {operation_id::constant,  operation_id::argument,
                                       operation_id::add,       operation_id::load,
                                       operation_id::store,     operation_id::phi,
                                       operation_id::label,     operation_id::call,
                                       operation_id::symbol,    operation_id::eq,
                                       operation_id::select,    operation_id::ret,
                                       operation_id::undefined, operation_id::machine_register};
    const type_id types[] = {type_id::i32, type_id::i32,  type_id::i32,   type_id::i32,
                             type_id::i1,  type_id::none, type_id::label, type_id::f64};
    int selected = 0;
    for (int round = 0; round < 20'000; ++round) {
        test_dag ir;
        ir.make<op::ret>(ir.make<op::add>(ir.argument<i32>(0), ir.constant<i32>(1)), ir.label(0));
        ir.symbol<i32>(0);
        for (std::size_t added = 1 + random() % 2; added != 0; --added) {
            std::vector<dag_value> operands(random() % 4);
            for (dag_value& operand : operands)
                operand = static_cast<dag_value>(random() % (ir.size() + 2));
            const dag_value node = raw(ir, operations[random() % std::size(operations)],
                                       types[random() % std::size(types)], operands);
            if (random() % 4 == 0) ir.add_result(types[random() % std::size(types)]);
            if (random() % 2 == 0) ir.keep(node);
        }
        test_list code;
        const ctisel::selection result = toy::select(ir, code);
        selected += result ? 1 : 0;
        if (code.size() != result.instruction_count) FAIL("round " << round);
    }
    REQUIRE(selected > 100);
}

} // namespace errors_test
