// The rules that take the place of the M extension. The bundled configurations all have M.
#include "harness/catch.hpp"
#include "targets/common/describe.hpp"
#include "targets/common/rule_checks.hpp"
#include <ctisel/targets/riscv.hpp>
#include <sstream>

namespace riscv_test::without_m_test {
namespace {

using namespace ctisel::dsl;
namespace rv = ctisel::riscv;

template <unsigned Xlen>
struct base_integers : rv::isa<Xlen> {};

template <unsigned Xlen>
struct without_m : target<extends<rv::machine<base_integers<Xlen>>>,
                          restricted_to<operations<op::mul, op::smul_high, op::umul_high, op::sdiv,
                                                   op::udiv, op::srem, op::urem, op::zext, op::ret>,
                                        types<i32, i64>>> {};

TEST_CASE("without M, every rule for a product or a quotient fires and passes its tests") {
    for (const harness::subject& tested :
         {harness::describe_rules<without_m<32>>("rv32i", harness::riscv32),
          harness::describe_rules<without_m<64>>("rv64i", harness::riscv64)}) {
        INFO(tested.name);
        harness::fire_rules(tested, 10);
        harness::test_rules(tested);
    }
}

TEST_CASE("without M, a widening product is a call") {
    harness::graph ir;
    const auto wide = ir.make<op::zext, i64>(ir.argument<i32>(0));
    ir.keep(ir.make<op::mul>(wide, ir.make<op::zext, i64>(ir.argument<i32>(1))));
    const harness::selected_code list = harness::select_with<without_m<32>>(ir, {});
    REQUIRE(list.outcome);
    std::istringstream lines(harness::print_with<without_m<32>>(list, ".L"));
    std::string first;
    while (std::getline(lines, first) && first.starts_with("argument")) {
    }
    CHECK(first.starts_with("call __muldi3"));
}

} // namespace
} // namespace riscv_test::without_m_test
