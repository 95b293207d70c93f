// What small functions come to, once they are allocated and finalized.
#include "harness/catch.hpp"
#include "targets/common/subject.hpp"
#include <algorithm>

namespace arm_test::selection_test {
namespace {

using namespace ctisel::dsl;

const harness::subject& armv6m() { return harness::subjects()[0]; }
const harness::subject& armv7em() { return harness::subjects()[1]; }

/// A function of two words.
struct example : harness::graph {
    value x = argument<i32>(0);
    value y = argument<i32>(1);

    /// On one line.
    std::string text(const harness::subject& on,
                     harness::allocator_kind kind = harness::allocator_kind::thorough) const {
        const harness::selected_code list = on.select(*this, {.goal = ctisel::objective::size});
        REQUIRE(list.outcome);
        const std::uint8_t word = on.calls.arguments[0].register_class;
        const std::uint8_t parameters[] = {word, word};
        const harness::allocated_code code =
            on.allocate(list,
                        {.register_count = list.outcome.register_count,
                         .parameters = parameters,
                         .favours_size = true},
                        kind);
        REQUIRE(code.outcome);
        std::string all = on.print(code, ".L");
        std::ranges::replace(all, '\n', '|');
        return all;
    }
};

} // namespace

TEST_CASE("a sum of low registers takes 16 bits") {
    example ir;
    ir.make<op::ret>(ir.make<op::add>(ir.x, ir.y));
    CHECK(ir.text(armv7em()) == "adds r0, r0, r1|bx lr|");
    CHECK(ir.text(armv6m()) == "adds r0, r0, r1|bx lr|");
}

TEST_CASE("a long constant comes from the pool, but its short half does not") {
    example ir;
    ir.make<op::ret>(ir.constant<i64>(0x0000'0001'1234'5678));
    for (const harness::subject& each : harness::subjects())
        CHECK(ir.text(each) ==
              "ldr r0, .L1|movs r1, #1|bx lr|.balignw 4, 0xbf00|.L1:|.word 305419896|");
}

TEST_CASE("a remainder is inline where the processor divides, and otherwise a routine") {
    example ir;
    ir.make<op::ret>(ir.make<op::urem>(ir.x, ir.y));
    CHECK(ir.text(armv7em()) == "udiv r2, r0, r1|mls r0, r2, r1, r0|bx lr|");
    // The second register keeps the stack aligned.
    CHECK(ir.text(armv6m()) == "push {r4, lr}|bl __aeabi_uidivmod|mov r0, r1|pop {r4, pc}|");
}

TEST_CASE("a pair that follows one word is passed in r2 and r3") {
    example ir;
    ir.make<op::call>(ir.symbol<i32>(0), ir.x, ir.constant<i64>(0x2'0000'0001));
    ir.make<op::ret>();
    for (const auto kind : {harness::allocator_kind::thorough, harness::allocator_kind::quick}) {
        const std::string text = ir.text(armv7em(), kind);
        CAPTURE(text);
        CHECK((text.find("movs r2, #1|") != std::string::npos ||
               text.find("mov r2, ") != std::string::npos));
        CHECK((text.find("movs r3, #2|") != std::string::npos ||
               text.find("mov r3, ") != std::string::npos));
    }
}

} // namespace arm_test::selection_test
