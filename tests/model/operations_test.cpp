// The table of operations, and what lowering takes from it.
#include "harness/catch.hpp"

#include <ctisel/dsl.hpp>
#include <ctisel/model/identity.hpp>

namespace operations_test {
namespace {

using namespace ctisel::dsl;
using namespace ctisel::detail;

template <class...>
struct own_sum : operation<results<i32>, takes<i32, i32>, commutative> {};

template <template <class...> class Operation>
constexpr const operation_model& model = operation_model_of<Operation<>>;

} // namespace

TEST_CASE("each standard operation has a row of its own") {
    for (unsigned number = 1; number < standard_operation_count; ++number) {
        const operation_row& row = row_of(ctisel::operation_id{number});
        INFO("operation " << number);
        CHECK(row.id == ctisel::operation_id{number});
        CHECK(row.kind != operation_kind::none);
        CHECK((!row.has(operation_row::in_recipes) || row.immediate_arity != 0));
    }
}

TEST_CASE("a standard operation takes its properties from its row") {
    STATIC_REQUIRE(model<op::add>.has(commutes));
    STATIC_REQUIRE(model<op::sub>.properties == 0);
    STATIC_REQUIRE(model<op::zload16>.properties == loads);
    STATIC_REQUIRE(model<op::zload16>.memory_bits == 16);
    STATIC_REQUIRE(model<op::call>.is_variadic());
}

TEST_CASE("a user's operation has no row, and keeps what it declares") {
    STATIC_REQUIRE(row_of(ctisel::operation_id_of<own_sum>).kind == operation_kind::none);
    STATIC_REQUIRE(model<own_sum>.properties == commutes);
    STATIC_REQUIRE(!is_arithmetic(term_of<own_sum<lit<1>, lit<2>>>));
}

TEST_CASE("an operator on immediates needs exactly its operands") {
    STATIC_REQUIRE(is_arithmetic(term_of<op::add<lit<1>, lit<2>>>));
    STATIC_REQUIRE(!is_arithmetic(term_of<op::add<lit<1>>>));
    STATIC_REQUIRE(!is_arithmetic(term_of<op::udiv<lit<1>, lit<2>>>));
    STATIC_REQUIRE(!is_arithmetic(term_of<op::trap<>>));
}

} // namespace operations_test
