// What typical DAGs select to.
#include "harness/catch.hpp"
#include "targets/common/subject.hpp"
#include <algorithm>
#include <bit>
#include <set>
#include <sstream>

namespace selection_test {
namespace {

using namespace ctisel::dsl;

const harness::subject& aarch64() { return harness::subjects().front(); }

/// Arguments are numbered in the order that they are asked for.
struct example : harness::graph {
    value a32() { return argument<i32>(next_++); }
    value a64() { return argument<i64>(next_++); }
    value k32(std::int64_t bits) { return constant<i32>(bits); }
    value k64(std::int64_t bits) { return constant<i64>(bits); }

    /// One line, without the arguments.
    std::string text() const {
        const harness::selected_code list = aarch64().select(*this, {});
        REQUIRE(list.outcome);
        std::istringstream lines(aarch64().print(list, ".L"));
        std::string joined;
        for (std::string line; std::getline(lines, line);)
            if (!line.starts_with("argument")) joined += (joined.empty() ? "" : "; ") + line;
        return joined;
    }

private:
    std::uint32_t next_ = 0;
};

std::string text_of_constant(std::uint64_t bits) {
    example ir;
    ir.keep(ir.k64(static_cast<std::int64_t>(bits)));
    return ir.text();
}

TEST_CASE("an extended and scaled index folds into a load of that size only") {
    const auto text = [](int shift) {
        example ir;
        const auto base = ir.a64();
        const auto index = ir.make<op::sext, i64>(ir.a32());
        ir.keep(
            ir.make<op::load, i32>(ir.make<op::add>(base, ir.make<op::shl>(index, ir.k64(shift)))));
        return ir.text();
    };
    CHECK(text(2) == "ldr %2, [%0, %1, sxtw #2]");
    CHECK(text(3) == "sbfm %2, %1, #61, #31; ldr %3, [%0, %2]");
}

TEST_CASE("zero is stored from the zero register") {
    example ir;
    const auto at = ir.make<op::add>(ir.a64(), ir.k64(32760));
    ir.make<op::store>(at, ir.k64(0));
    CHECK(ir.text() == "str xzr, [%0, #32760]");
}

TEST_CASE("a product is added by one instruction") {
    example ir;
    const auto a = ir.a32();
    const auto product = ir.make<op::mul>(a, ir.a32());
    ir.keep(ir.make<op::add>(ir.a32(), product));
    CHECK(ir.text() == "madd %3, %0, %1, %2");
}

TEST_CASE("a shift and a mask are one bit-field move") {
    example ir;
    const auto x = ir.a32();
    const auto moved = ir.make<op::lshr>(x, ir.k32(5));
    ir.keep(ir.make<op::bit_and>(moved, ir.k32(0x7f)));
    CHECK(ir.text() == "ubfm %1, %0, #5, #11");
}

TEST_CASE("a branch on one bit needs no flags") {
    example ir;
    const auto x = ir.a32();
    const auto bit = ir.make<op::bit_and>(x, ir.k32(64));
    const auto is_set = ir.make<op::ne>(bit, ir.k32(0));
    ir.make<op::branch>(is_set, ir.label(0));
    CHECK(ir.text() == ".L0:; tbnz %0, #6, .L0");
}

TEST_CASE("constants take few instructions") {
    CHECK(text_of_constant(7) == "mov %0, #7");
    CHECK(text_of_constant(~0ULL) == "mov %0, #-1");
    CHECK(text_of_constant(0x123400000000) == "movz %0, #4660, lsl #32");
    CHECK(text_of_constant(~0x12340000ULL) == "movn %0, #4660, lsl #16");
    CHECK(text_of_constant(0x12345678) == "movz %0, #22136, lsl #0; movk %1, #4660, lsl #16 <- %0");
}

TEST_CASE("just the 5,334 rotated and repeated runs are logical immediates") {
    std::set<std::uint64_t> runs;
    for (unsigned size = 2; size <= 64; size *= 2) {
        for (unsigned ones = 1; ones < size; ++ones) {
            std::uint64_t run = (1ULL << ones) - 1;
            for (unsigned filled = size; filled < 64; filled *= 2) run |= run << filled;
            for (unsigned turn = 0; turn < size; ++turn) runs.insert(std::rotr(run, int(turn)));
        }
    }
    REQUIRE(runs.size() == 5334);
    const auto is_judged_right = [&](std::uint64_t mask) {
        example ir;
        const auto x = ir.a64();
        ir.keep(ir.make<op::bit_or>(x, ir.k64(static_cast<std::int64_t>(mask))));
        return (aarch64().select(ir, {}).size() == 2) == runs.contains(mask);
    };
    unsigned bit = 0;
    CHECK(std::ranges::all_of(runs, [&](std::uint64_t run) {
        return is_judged_right(run) && is_judged_right(run ^ 1ULL << bit++ % 61);
    }));
}

TEST_CASE("a value in the class that has the stack pointer can be spilled") {
    // An address cannot be the zero register, so zero is copied to that class. With every
    // callee-saved register reserved, the copy can outlive the call only in memory.
    example ir;
    const auto zero = ir.k64(0);
    ir.add(ctisel::operation_id::call, ctisel::type_id::none, std::array{ir.symbol<i64>(0)});
    ir.make<op::ret>(ir.make<op::load, i64>(zero));
    const harness::selected_code selected = aarch64().select(ir, {});
    ctisel::function_info function{.register_count = selected.outcome.register_count};
    for (const ctisel::register_unit unit : aarch64().calls.saved[0].units)
        function.reserved |= ctisel::register_set::of(unit);
    for (const auto kind : {harness::allocator_kind::thorough, harness::allocator_kind::quick})
        CHECK(aarch64().allocate(selected, function, kind).outcome);
}

} // namespace
} // namespace selection_test
