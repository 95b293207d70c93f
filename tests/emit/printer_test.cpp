#include "encoded_machine.hpp"
#include "harness/catch.hpp"

#include <ctisel/emit/printer.hpp>
#include <string>

namespace encoded_machine::printer_test {
namespace {

constexpr ctisel::instruction_list<> selected() {
    ctisel::dag<> ir;
    const auto x = ir.argument<i32>(0);
    const auto sum = ir.make<op::add>(x, ir.constant<i32>(-4));
    const auto mixed = ir.make<op::bit_or>(sum, ir.make<op::shl>(x, ir.constant<i32>(3)));
    const ctisel::dag_value operands[] = {ir.symbol<i32>(2), ir.make<op::neg>(mixed), x};
    ir.keep(
        ir.make<op::sub>(ir.add(ctisel::operation_id::call, ctisel::type_id::i32, operands), x));
    ctisel::instruction_list<> list;
    return ctisel::select<machine>(ir, list) ? list : ctisel::instruction_list<>();
}

TEST_CASE("selected code prints in constant evaluation") {
    constexpr auto text = ctisel::assembly_of<machine>(selected());
    CHECK(text.view() == "argument %0, 0\n"
                         "addi %1, %0, -4\n"
                         "orr %2, %1, %0, lsl 3\n"
                         "neg %3 <- %2\n"
                         "call sym2 <- %3, %0 -> %4\n"
                         "SUB %5, %4, %0\n");
}

TEST_CASE("assembly can be asserted") {
    constexpr auto list = [] {
        ctisel::dag<> ir;
        ir.keep(ir.constant<i32>(4));
        ctisel::instruction_list<> out;
        return ctisel::select<machine>(ir, out) ? out : ctisel::instruction_list<>();
    }();
    STATIC_REQUIRE(ctisel::assembly_of<machine>(list) == "li %0, 4\n");
}

TEST_CASE("text that was cut off equals nothing") {
    constexpr auto text = ctisel::assembly_of<machine, 3>(selected());
    STATIC_REQUIRE(text.overflowed());
    STATIC_REQUIRE(text.view() == "arg");
    STATIC_REQUIRE(!(text == "arg"));
}

constexpr operand a0 = physical<"a0">;

TEST_CASE("code with a block past its end does not print as valid") {
    const auto ignore = [](std::string_view /*piece*/) {};
    CHECK(ctisel::print<machine>(two_blocks(1), ignore));
    CHECK_FALSE(ctisel::print<machine>(two_blocks(2), ignore));
}

TEST_CASE("allocated code prints with names, labels and repeated stretches") {
    const code list = code()
                          .place(0)
                          .add<NEG>({a0, a0})
                          .place(4)
                          .pad(1)
                          .add<TABLE>({a0, block(4), block(5)})
                          .add<TABLE>({a0})
                          .add<LI>({a0, number(INT64_MIN)})
                          .place(5);
    CHECK(
        ctisel::assembly_of<machine>(list).view() ==
        "neg h10\n.L4:\npad $1\ntable a0, .L4, .L5\ntable a0\nli a0, -9223372036854775808\n.L5:\n");
}

struct own_names {
    static std::string symbol(std::uint32_t id) { return id == 1 ? "memcpy" : "memset"; }
    static std::string label(std::uint32_t id) { return "block" + std::to_string(id); }
};

TEST_CASE("the client names symbols and labels") {
    const code list = code().place(3).add<CALL>({named(1, 8)}).add<CALL>({named(2, -8)}).branch(3);
    CHECK(ctisel::assembly_of<machine>(list, own_names{}).view() ==
          "block3:\ncall memcpy+8\ncall memset-8\nbeq a0, a1, block3\n");
}

TEST_CASE("what makes no sense prints as a question mark") {
    const operand foreign{.kind = operand_kind::physical_register, .id = 99};
    code unknown;
    unknown.emit(ctisel::opcode{999}, {});
    for (const code& list : {unknown, code().add<LI>({a0}), code().add<LI>({foreign, number(1)}),
                             code().add<ORR>({a0, a0, form_at<plain>(2)}),
                             code().add<ORR>({a0, a0, form_at<plain>(-1)})}) {
        std::string text;
        CHECK(!ctisel::print<machine>(list, [&](std::string_view piece) { text += piece; }));
        CHECK(text.find('?') != std::string::npos);
    }
}

} // namespace
} // namespace encoded_machine::printer_test
