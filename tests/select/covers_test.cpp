// Which rules win, on the toy machine.
#include "harness/catch.hpp"
#include "select/toy_selector.hpp"

namespace covers_test {

using namespace ctisel::dsl;
using ctisel::dag_value;
using ctisel::objective;

TEST_CASE("covers") {
    test_dag ir;
    const dag_value x = ir.argument<i32>(0);
    const dag_value y = ir.argument<i32>(1);
    const auto number = [&](std::int64_t value) { return ir.constant<i32>(value); };

    SECTION("an operand takes the cheapest form that fits, on either side") {
        ir.keep(ir.make<op::add>(number(127), x));
        ir.keep(ir.make<op::add>(ir.make<op::load, i32>(x), y));
        REQUIRE(toy::selected(ir) == "add %2, %0, #127; add %3, %1, [%0]");
    }
    SECTION("an operand that fits no form is loaded into a register") {
        ir.keep(ir.make<op::sub>(x, number(128)));
        REQUIRE(toy::selected(ir) == "li %1, 128; sub %2, %0, %1");
    }
    SECTION("a constant is read at its type's width") {
        ir.keep(ir.make<op::sub>(x, number(0xffffffff)));
        REQUIRE(toy::selected(ir) == "sub %1, %0, #-1");
    }
    SECTION("an offset must be aligned") {
        ir.keep(ir.make<op::load, i32>(ir.make<op::add>(x, number(-8))));
        ir.keep(ir.make<op::load, i32>(ir.make<op::add>(x, number(6))));
        REQUIRE(toy::selected(ir) == "ld %1, [%0 + -8]; add %2, %0, #6; ld %3, [%2]");
    }
    SECTION("a chain rule turns an address into a value") {
        ir.keep(ir.make<op::add>(ir.make<op::shl>(y, number(2)), x));
        REQUIRE(toy::selected(ir) == "lea %2, [%0 + %1 << 2]");
    }
    SECTION("guards and transforms are expressions") {
        ir.keep(ir.make<op::mul>(x, number(64)));
        ir.keep(ir.make<op::mul>(x, number(48)));
        REQUIRE(toy::selected(ir) == "shl %1, %0, #6; lis %2, 48; slowmul %3, %0, %2");
    }
    SECTION("the objective and the features decide") {
        ir.keep(ir.make<op::mul>(number(3), x));
        REQUIRE(toy::selected(ir, {objective::speed, toy::feature_level(1)}) ==
                "shl %1, %0, #1; add %2, %1, %0");
        REQUIRE(toy::selected(ir, {objective::size, toy::feature_level(1)}) ==
                "lis %1, 3; mul %2, %1, %0");
        REQUIRE(toy::selected(ir, {objective::size}) == "shl %1, %0, #1; add %2, %1, %0");
    }
    SECTION("a repeated name matches only the same value") {
        ir.keep(ir.make<op::sub>(x, x));
        ir.keep(ir.make<op::sub>(x, y));
        REQUIRE(toy::selected(ir) == "lis %2, 0; sub %3, %0, %1");
    }
    SECTION("a narrower class is reached by a copy") {
        ir.keep(ir.make<op::shl>(x, y));
        REQUIRE(toy::selected(ir) == "copy %2, %1; shl %3, %0, %2");
    }
    SECTION("a rule may emit nothing") {
        ir.make<op::ret>(ir.make<op::zext, i32>(ir.make<op::slt>(x, y)));
        REQUIRE(toy::selected(ir) == "cmp %0, %1; setlt %2; ret <- %2");
    }
    SECTION("what nothing needs is dropped") {
        ir.make<op::add>(ir.make<op::load, i32>(x), y);
        REQUIRE(toy::selected(ir).empty());
    }
    SECTION("a cheap shared address is duplicated, and a dear shared product is not") {
        const dag_value address = ir.make<op::add>(x, number(4));
        const dag_value product = ir.make<op::mul>(x, y);
        ir.make<op::store>(address, ir.make<op::add>(product, x));
        ir.make<op::store>(address, ir.make<op::add>(product, y));
        REQUIRE(toy::selected(ir, {objective::speed, toy::feature_level(2)}) ==
                "mul %2, %0, %1; add %3, %2, %0; st [%0 + 4], %3; add %4, %2, %1; st [%0 + 4], %4");
    }
    SECTION("a call has any number of results and arguments") {
        const dag_value call = ir.make<op::call, i32>(ir.symbol<i32>(7), x, number(1), y);
        const dag_value second = ir.add_result(ctisel::type_id::i32);
        ir.make<op::ret>(ir.make<op::bit_xor>(call, second), call);
        REQUIRE(toy::selected(ir) == "lis %2, 1; call sym7 <- %0, %2, %1 -> %3, %4; tovec %5, %3; "
                                     "tovec %6, %4; vxor %7, %5, %6; togpr %8, %7; ret <- %8, %3");
    }
    SECTION("registers can count on from an earlier selection") {
        ir.keep(ir.make<op::sub>(x, y));
        test_list code;
        REQUIRE(toy::select(ir, code, {.first_register = 10}).register_count == 13);
        REQUIRE(toy::listing(code) == "sub %12, %10, %11");
    }
}

TEST_CASE("a loop's phi names the register that its back edge is going to use") {
    test_dag ir;
    const std::uint32_t loop = ir.new_block();
    const std::uint32_t exit = ir.new_block();
    const dag_value limit = ir.argument<i32>(0);
    const dag_value zero = ir.constant<i32>(0);
    const dag_value from_entry = ir.label(0);
    const dag_value to_loop = ir.label(loop);
    ir.make<op::jump>(to_loop);

    ir.begin_block(loop);
    const dag_value counter = ir.make<op::phi, i32>(from_entry, zero, to_loop, zero);
    const dag_value next = ir.make<op::add>(counter, ir.constant<i32>(1));
    ir.set_operand(counter, 3, next);
    ir.make<op::branch>(ir.make<op::slt>(next, limit), to_loop);
    ir.make<op::jump>(ir.label(exit));

    ir.begin_block(exit);
    ir.make<op::ret>(next);

    test_list code;
    REQUIRE(toy::select(ir, code));
    REQUIRE(toy::listing(code) == "lis %1, 0; jmp .L1; phi %2, .L0, %1, .L1, %3; add %3, %2, #1; "
                                  "cmp %3, %0; blt .L1; jmp .L2; ret <- %3");
    REQUIRE(code.blocks().size() == 3);
    REQUIRE(code.blocks()[1].first == 3);
    REQUIRE(code.blocks()[2].label == exit);
}

TEST_CASE("a phi is converted to another class only after the block's last phi") {
    test_dag ir;
    const dag_value x = ir.argument<i32>(0);
    const dag_value entry = ir.label(0);
    ir.begin_block(ir.new_block());
    const dag_value first = ir.make<op::phi, i32>(entry, x);
    const dag_value second = ir.make<op::phi, i32>(entry, x);
    ir.keep(ir.make<op::bit_xor>(first, second));
    REQUIRE(toy::selected(ir) ==
            "phi %1, .L0, %0; phi %2, .L0, %0; tovec %3, %1; tovec %4, %2; vxor %5, %3, %4");
}

} // namespace covers_test
