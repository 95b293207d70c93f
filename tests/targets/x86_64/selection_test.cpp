// What typical DAGs select to.
#include "harness/catch.hpp"
#include "targets/common/random_operands.hpp"
#include "toolchain.hpp"

#include <ctisel/ctisel.hpp>
#include <sstream>

namespace x86_test::selection_test {
namespace {

using namespace ctisel::dsl;
using ctisel::objective;

/// Arguments are numbered in the order that they are asked for.
struct example : graph {
    value a32() { return argument<i32>(next_++); }
    value a64() { return argument<i64>(next_++); }
    value k32(std::int64_t bits) { return constant<i32>(bits); }
    value k64(std::int64_t bits) { return constant<i64>(bits); }

    /// One line, without the arguments.
    std::string text(objective goal = objective::speed, ctisel::feature_set features = {}) const {
        std::istringstream lines(
            print(x86_test::select(*this, {.goal = goal, .features = features})));
        std::string joined;
        for (std::string line; std::getline(lines, line);)
            if (!line.starts_with("argument")) joined += (joined.empty() ? "" : "; ") + line;
        return joined;
    }

private:
    std::uint32_t next_ = 0;
};

objective each_goal() { return GENERATE(objective::speed, objective::size); }

TEST_CASE("an undefined value keeps the promise of its class") {
    const auto widened = [](ctisel::type_id type) {
        example ir;
        ir.keep(ir.make<op::zext, i64>(ir.leaf(ctisel::operation_id::undefined, type, 77)));
        return ir.text();
    };
    const auto zero = [](ctisel::type_id type) {
        example ir;
        ir.keep(ir.make<op::zext, i64>(ir.leaf(ctisel::operation_id::constant, type, 0)));
        return ir.text();
    };
    for (const ctisel::type_id type : {ctisel::type_id::i1, ctisel::type_id::i32})
        CHECK(widened(type) == zero(type));

    example whole;
    whole.keep(whole.leaf(ctisel::operation_id::undefined, ctisel::type_id::i64, 0));
    CHECK(whole.text() == "implicit_def %0");
}

TEST_CASE("the upper half of a reserved register is not taken to be zero") {
    constexpr std::int64_t r15 = 15;
    example ir;
    ir.keep(ir.make<op::zext, i64>(
        ir.leaf(ctisel::operation_id::machine_register, ctisel::type_id::i32, r15)));
    CHECK(ir.text() == "mov %0, r15d");
}

TEST_CASE("a whole address folds into a load, and the load into its user") {
    example ir;
    const auto base = ir.a64();
    const auto index = ir.a64();
    const auto x = ir.a32();
    const auto element = ir.make<op::add>(base, ir.make<op::shl>(index, ir.k64(2)));
    ir.keep(ir.make<op::bit_xor>(ir.make<op::load, i32>(ir.make<op::add>(element, ir.k64(-8))), x));
    CHECK(ir.text(each_goal()) == "xor %3, dword ptr [%0 + 4*%1 + -8] <- %2");
}

TEST_CASE("read-modify-write is one instruction") {
    example ir;
    const auto at = ir.make<op::add>(ir.a64(), ir.k64(16));
    ir.make<op::store>(at, ir.make<op::add>(ir.make<op::load, i64>(at), ir.k64(1)));
    CHECK(ir.text(each_goal()) == "add qword ptr [%0 + 16], 1");
}

TEST_CASE("the objective decides between LEA and ADD") {
    example ir;
    const auto a = ir.a32();
    ir.keep(ir.make<op::add>(a, ir.a32()));
    CHECK(ir.text(objective::speed) == "lea %2, [%0 + 1*%1]");
    CHECK(ir.text(objective::size) == "add %2, %1 <- %0");
}

TEST_CASE("zero extension is free after a 32-bit operation, but not of an argument") {
    example ir;
    const auto a = ir.a32();
    ir.keep(ir.make<op::zext, i64>(ir.make<op::neg>(a)));
    ir.keep(ir.make<op::zext, i64>(ir.a32()));
    CHECK(ir.text(each_goal()) == "neg %1 <- %0; mov %3, %2");
}

TEST_CASE("a constant takes its shortest instruction") {
    example ir;
    for (const std::int64_t bits : {0LL, 0xffffffffLL, -1LL, 0x100000000LL}) ir.keep(ir.k64(bits));
    CHECK(ir.text(each_goal()) == "xor %0, %0; mov %1, -1; mov %2, -1; movabs %3, 4294967296");
}

TEST_CASE("2^31 is no immediate of a 64-bit operation") {
    example ir;
    const auto a = ir.a64();
    ir.keep(ir.make<op::bit_or>(a, ir.k64(0x80000000)));
    CHECK(ir.text(each_goal()) == "mov %1, -2147483648; or %2, %1 <- %0");
}

TEST_CASE("a comparison goes straight to its branch or its conditional move") {
    example ir;
    const auto p = ir.a64();
    const auto a = ir.a32();
    const auto b = ir.a32();
    ir.keep(ir.make<op::select>(ir.make<op::ult>(a, b), a, b));
    const std::uint32_t next = ir.new_block();
    ir.make<op::branch>(ir.make<op::slt>(ir.make<op::load, i32>(p), ir.k32(5)), ir.label(next));
    ir.make<op::branch>(ir.make<op::ne>(ir.make<op::bit_and>(a, ir.k32(4)), ir.k32(0)),
                        ir.label(next));
    CHECK(ir.text(each_goal()) ==
          "cmp %1, %2; cmovb %3, %1 <- %2; cmp dword ptr [%0], 5; jl .L1; test %1, 4; jne .L1");
}

TEST_CASE("features give single instructions") {
    example ir;
    const auto a = ir.a32();
    ir.keep(ir.make<op::masked_shl>(a, ir.a32()));
    CHECK(ir.text(objective::speed, all_features()) == "shlx %2, %0, %1");
    CHECK(ir.text(objective::size, all_features()) == "shl %2, cl <- %0, %1");
    CHECK(ir.text(objective::speed) == "shl %2, cl <- %0, %1");

    example counting;
    counting.keep(counting.make<op::ctz>(counting.a64()));
    CHECK(counting.text(objective::speed, all_features()) == "tzcnt %1, %0");
    CHECK(counting.text() == "mov %1, 64; bsf %2, %0; cmove %3, %1 <- %2");
}

TEST_CASE("the baseline gets no instruction of a feature") {
    example ir;
    const auto a = ir.a32();
    const auto b = ir.a32();
    for (const auto each :
         {ir.make<op::shl>(a, b), ir.make<op::lshr>(a, b), ir.make<op::ashr>(a, b),
          ir.make<op::rotl>(a, ir.k32(5)),
          ir.make<op::bit_and>(ir.make<op::bit_xor>(a, ir.k32(-1)), b), ir.make<op::popcount>(a),
          ir.make<op::clz>(a), ir.make<op::ffloor>(ir.make<op::bitcast, f32>(a))})
        ir.keep(each);
    for (const std::string mnemonic :
         {"shlx ", "shrx ", "sarx ", "rorx ", "andn ", "popcnt ", "lzcnt ", "roundss "}) {
        INFO(mnemonic);
        CHECK(ir.text(objective::speed, all_features()).find(mnemonic) != std::string::npos);
        CHECK(ir.text().find(mnemonic) == std::string::npos);
    }
}

TEST_CASE("a load is not widened into a bitwise operation on floats") {
    example ir;
    ir.keep(ir.make<op::fabs>(ir.make<op::load, f32>(ir.a64())));
    CHECK(ir.text(each_goal()) ==
          "movss %1, dword ptr [%0]; mov %2, 2147483647; movd %3, %2; andps %4, %1 <- %3");
}

ctisel::opcode opcode_named(std::string_view name) {
    const auto& instructions = harness::subjects().front().facts.target.instructions;
    return harness::opcode_at(instructions.find(ctisel::detail::make_text(name).hash));
}

/// The size of a jump over that many bytes of returns.
std::size_t jump_size(std::size_t gap, bool is_forward) {
    const ctisel::operand goal{.kind = ctisel::operand_kind::label, .id = 1};
    code list;
    is_forward ? list.emit(opcode_named("JMP"), {&goal, 1}) : list.begin_block(1);
    for (std::size_t i = 0; i < gap; ++i) list.emit(opcode_named("RET"), {});
    is_forward ? list.begin_block(1) : list.emit(opcode_named("JMP"), {&goal, 1});
    const binary out = encode(list);
    const std::size_t size = out.bytes.size() - gap;
    const auto distance = static_cast<std::byte>(is_forward ? gap : 0 - gap - size);
    CHECK(out.bytes.at((is_forward ? 0 : gap) + 1) == distance);
    return size;
}

TEST_CASE("a jump is short up to the edge of its range") {
    CHECK(jump_size(127, true) == 2);
    CHECK(jump_size(128, true) == 5);
    CHECK(jump_size(126, false) == 2);
    CHECK(jump_size(127, false) == 5);
}

} // namespace
} // namespace x86_test::selection_test
