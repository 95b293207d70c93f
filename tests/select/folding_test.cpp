// Where an effect must not be folded. Several of these were miscompilations in other selectors.
#include "harness/catch.hpp"
#include "select/toy_selector.hpp"

namespace folding_test {

using namespace ctisel::dsl;
using ctisel::access_mode;
using ctisel::dag_value;

TEST_CASE("folding") {
    test_dag ir;
    const dag_value p = ir.argument<i32>(0);
    const dag_value x = ir.argument<i32>(1);
    const auto load = [&](dag_value address, access_mode access = access_mode::plain) {
        return ir.set_access(ir.make<op::load, i32>(address), access);
    };

    SECTION("a load does not cross a store") {
        const dag_value v = load(p);
        ir.make<op::store>(x, x);
        ir.keep(ir.make<op::sub>(x, v));
        REQUIRE(toy::selected(ir) == "ld %2, [%0]; st [%1], %1; sub %3, %1, %2");
    }
    SECTION("a load does not cross a call") {
        const dag_value v = load(p);
        ir.make<op::call>(ir.symbol<i32>(0));
        ir.keep(ir.make<op::sub>(x, v));
        REQUIRE(toy::selected(ir) == "ld %2, [%0]; call sym0; sub %3, %1, %2");
    }
    SECTION("a load does not cross into another block") {
        const dag_value v = load(p);
        ir.begin_block(ir.new_block());
        ir.keep(ir.make<op::sub>(x, v));
        REQUIRE(toy::selected(ir) == "ld %2, [%0]; sub %3, %1, %2");
    }
    SECTION("a load does not cross a store inside its parent") {
        const dag_value less = ir.make<op::slt>(x, load(p));
        ir.make<op::store>(x, x);
        ir.keep(ir.make<op::select>(less, p, x));
        REQUIRE(toy::selected(ir) ==
                "cmp %1, [%0]; setlt %2; st [%1], %1; test %2; selne %3, %0, %1");
    }
    SECTION("a load under a shared comparison is read once") {
        const dag_value less = ir.make<op::slt>(x, load(p));
        ir.keep(ir.make<op::select>(less, p, x));
        ir.keep(ir.make<op::select>(less, x, p));
        REQUIRE(toy::selected(ir) ==
                "cmp %1, [%0]; setlt %2; test %2; selne %3, %0, %1; test %2; selne %4, %1, %0");
    }
    SECTION("a pure shared comparison is repeated instead") {
        const dag_value less = ir.make<op::slt>(x, p);
        ir.keep(ir.make<op::select>(less, p, x));
        ir.keep(ir.make<op::select>(less, x, p));
        REQUIRE(toy::selected(ir) == "cmp %1, %0; sellt %2, %0, %1; cmp %1, %0; sellt %3, %1, %0");
    }
    SECTION("a load that is wanted in two classes is read once") {
        const dag_value v = load(p);
        ir.keep(ir.make<op::bit_xor>(v, v));
        ir.keep(ir.make<op::sub>(v, x));
        REQUIRE(toy::selected(ir) == "ld %2, [%0]; tovec %3, %2; vxor %4, %3, %3; sub %5, %2, %1");
    }
    SECTION("only a plain load may become conditional") {
        const access_mode access =
            GENERATE(access_mode::plain, access_mode::trapping, access_mode::is_volatile);
        const dag_value v = load(p, access);
        ir.keep(ir.make<op::select>(ir.make<op::slt>(x, p), v, x));
        REQUIRE(toy::selected(ir) == (access == access_mode::plain
                                          ? "cmp %1, %0; ldlt %2, [%0], %1"
                                          : "ld %2, [%0]; cmp %1, %0; sellt %3, %2, %1"));
    }
    SECTION("a volatile load is not folded") {
        ir.keep(ir.make<op::sub>(x, load(p, access_mode::is_volatile)));
        REQUIRE(toy::selected(ir) == "ld %2, [%0]; sub %3, %1, %2");
    }
    SECTION("what may trap is emitted though unused") {
        ir.make<op::sub>(x, load(p, access_mode::trapping));
        ir.make<op::trapping_sdiv>(x, p);
        REQUIRE(toy::selected(ir) == "ld %2, [%0]; div %3, %1, %0");
    }
    SECTION("traps keep their order, but a plain load may pass one") {
        const access_mode access = GENERATE(access_mode::plain, access_mode::trapping);
        const dag_value v = load(p, access);
        ir.keep(ir.make<op::sub>(ir.make<op::trapping_sdiv>(x, p), v));
        REQUIRE(toy::selected(ir) == (access == access_mode::plain
                                          ? "div %2, %1, %0; sub %3, %2, [%0]"
                                          : "ld %2, [%0]; div %3, %1, %0; sub %4, %3, %2"));
    }
    SECTION("read-modify-write takes one instruction") {
        const dag_value field = ir.make<op::add>(p, ir.constant<i32>(8));
        ir.make<op::store>(field, ir.make<op::add>(x, load(field, access_mode::trapping)));
        REQUIRE(toy::selected(ir) == "addm [%0 + 8], %1");
    }
    SECTION("but not if the sum is needed too") {
        ir.make<op::store>(p, ir.keep(ir.make<op::add>(x, load(p))));
        REQUIRE(toy::selected(ir) == "add %2, %1, [%0]; st [%0], %2");
    }
}

struct R : register_class<holds<i32>, registers<"r0", "r1", "r2">> {};
using result = out<"d", R>;
using left = in<"a", R>;
using right = in<"b", R>;
struct ADD : instruction<assembly<"add $d, $a, $b">, pattern<set<result, op::add<left, right>>>> {};
struct MUL : instruction<assembly<"mul $d, $a, $b">, pattern<set<result, op::mul<left, right>>>> {};
struct MADD : instruction<assembly<"madd $d, $a, $b, $c">,
                          pattern<set<result, op::add<op::mul<left, right>, in<"c", R>>>>> {};
struct without_effects : target<ADD, MUL, MADD> {};

TEST_CASE("a target without effects still folds nothing across the edge of a block") {
    const auto sum_of_product = [](bool starts_block) {
        test_dag ir;
        const dag_value x = ir.argument<i32>(0);
        const dag_value product = ir.make<op::mul>(x, x);
        if (starts_block) ir.begin_block(ir.new_block());
        ir.keep(ir.make<op::add>(product, x));
        return selected<without_effects>(ir);
    };
    CHECK(sum_of_product(false) == "madd %1, %0, %0, %0");
    CHECK(sum_of_product(true) == "mul %1, %0, %0; add %2, %1, %0");
}

} // namespace folding_test
