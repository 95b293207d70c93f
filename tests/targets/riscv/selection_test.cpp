// What typical DAGs select to.
#include "harness/catch.hpp"
#include "targets/riscv/configuration.hpp"
#include <ctisel/targets/riscv/routines.hpp>
#include <sstream>

namespace riscv_test::selection_test {
namespace {

using namespace ctisel::dsl;

const configuration& rv32() { return configurations()[0]; }
const configuration& rv64() { return configurations()[1]; }

struct example : harness::graph {
    /// One line, without the arguments.
    std::string text(const configuration& on, bool has_extensions = false) const {
        const harness::selected_code list = on.subject.select(
            *this, {.features = has_extensions ? on.optional_features : ctisel::feature_set{}});
        REQUIRE(list.outcome);
        std::istringstream lines(on.subject.print(list, ".L"));
        std::string joined;
        for (std::string line; std::getline(lines, line);)
            if (!line.starts_with("argument")) joined += (joined.empty() ? "" : "; ") + line;
        return joined;
    }
};

TEST_CASE("zero comes from its register, and a far offset is split") {
    example ir;
    const auto at = ir.make<op::add>(ir.argument<i32>(0), ir.constant<i32>(0x12800));
    ir.make<op::store>(at, ir.constant<i32>(0));
    CHECK(ir.text(rv32()) == "lui %1, 19; add %2, %1, %0; sw zero, -2048(%2)");
}

TEST_CASE("a 64-bit constant is shifted into place where that is shorter") {
    const auto text = [](std::int64_t value) {
        example ir;
        ir.keep(ir.constant<i64>(value));
        return ir.text(rv64());
    };
    CHECK(text(INT32_MIN) == "li %0, -2147483648");
    CHECK(text(INT64_MIN) == "li %0, -1; slli %1, %0, 63");
    CHECK(text(INT64_MAX) == "li %0, -1; srli %1, %0, 1");
    CHECK(text(0x1234567887654321) ==
          "li %0, 305419897; slli %1, %0, 32; li %2, -2023406815; add %3, %1, %2");
}

TEST_CASE("RV64 extends a truncated value only for a user that reads all of it") {
    example ir;
    const auto low = ir.make<op::trunc, i32>(ir.argument<i64>(0));
    const auto other = ir.argument<i32>(1);
    SECTION("an addition") {
        ir.keep(ir.make<op::add>(low, other));
        CHECK(ir.text(rv64()) == "addw %2, %0, %1");
    }
    SECTION("a comparison") {
        ir.keep(ir.make<op::slt>(low, other));
        CHECK(ir.text(rv64()) == "addiw %1, %0, 0; slt %3, %1, %2");
    }
}

TEST_CASE("Zba adds an unsigned, scaled index at once") {
    example ir;
    const auto base = ir.argument<i64>(0);
    const auto index = ir.make<op::zext, i64>(ir.argument<i32>(1));
    ir.keep(ir.make<op::add>(base, ir.make<op::shl>(index, ir.constant<i64>(3))));
    CHECK(ir.text(rv64(), true) == "sh3add.uw %2, %1, %0");
}

TEST_CASE("a widening product takes two instructions") {
    example ir;
    const auto a = ir.argument<i32>(0);
    const auto b = ir.argument<i32>(1);
    const auto wide = ir.make<op::zext, i64>(a);
    ir.keep(ir.make<op::mul>(wide, ir.make<op::zext, i64>(b)));
    CHECK(ir.text(rv32(), true) == "mul %2, %0, %1; mulhu %3, %0, %1");
    CHECK(ir.text(rv32()) == "mul %2, %0, %1; mulhu %3, %0, %1");
}

TEST_CASE("a routine's symbol leads to its name, and no other symbol has one") {
    namespace rv = ctisel::riscv;
    example ir;
    const auto a = ir.argument<i64>(0);
    ir.make<op::ret>(ir.make<op::urem>(a, a));
    const harness::binary encoded =
        rv32().subject.encode(rv32().compile(ir, std::array{ctisel::type_id::i64}, 0));
    REQUIRE(encoded.relocations.size() == 2);
    CHECK(rv::routine_name(encoded.relocations[0].symbol) == "__umoddi3");
    CHECK(rv::routine_name(rv::first_routine - 1).empty());
    CHECK(rv::routine_name(rv::first_routine + std::size(rv::routine_names)).empty());
}

} // namespace
} // namespace riscv_test::selection_test
