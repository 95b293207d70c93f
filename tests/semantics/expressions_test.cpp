// Expressions and guards mean the same on numbers, on ranges, as formulas and as expanded code.
#include "harness/catch.hpp"

#include <ctisel/dsl.hpp>
#include <ctisel/model/expanded_immediates.hpp>
#include <ctisel/model/lower.hpp>
#include <ctisel/model/value_range.hpp>
#include <ctisel/semantics/guards.hpp>
#include <vector>

namespace expressions_test {
namespace {

using namespace ctisel::dsl;
using namespace ctisel::detail;
using semantics::formula;
using semantics::formula_domain;
using semantics::node_id;

constexpr std::int64_t samples[] = {0, 1, -1, 2, 12, 63, 64, 65, 128, -32769, INT64_MIN, INT64_MAX};

std::int64_t constant_at(const formula& terms, node_id node) {
    REQUIRE(terms.nodes[node].operation == ctisel::operation_id::constant);
    return signed_of(terms.nodes[node].value);
}

using guarded = imm<"k", range<-8, 64>, multiple_of<2>, one_of<-10, 0, 1, 2, 12, 64>,
                    where<op::ne<self, lit<12>>>>;

} // namespace

TEST_CASE("each operator on immediates has the same value as a number and as a formula") {
    for (const operation_row& row : operation_table::rows) {
        if (row.immediate_arity == 0) continue;
        for (const std::int64_t a : samples) {
            for (const std::int64_t b : samples) {
                formula terms;
                const formula_domain domain{terms};
                const node_id result =
                    domain.apply(row.id, domain.literal(a), domain.literal(b), domain.literal(7));
                INFO("operation " << static_cast<unsigned>(row.id) << " of " << a << ", " << b);
                REQUIRE(constant_at(terms, result) == apply_to_immediates(row.id, a, b, 7));
            }
        }
    }
}

TEST_CASE("one expression folds to the same value in every domain") {
    using expression = op::select<op::slt<self, lit<0>>, op::neg<self>, op::shl<self, lit<66>>>;
    constexpr const term& tree = term_of<expression>;
    for (const auto& [self_value, expected] :
         {std::pair<std::int64_t, std::int64_t>{-5, 5}, {3, 12}}) {
        const std::int64_t given = self_value;
        CHECK(evaluate_immediate(tree, [&](const term&) { return given; }) == expected);

        const ranges::value_range range =
            fold(ranges::range_domain{}, tree, [&](const term&) { return ranges::exactly(given); });
        CHECK((range.is_single() && range.lowest == expected));

        formula terms;
        const formula_domain domain{terms};
        const node_id node = fold(domain, tree, [&](const term&) { return domain.literal(given); });
        CHECK(constant_at(terms, node) == expected);

        guarded_value leaves{given};
        CHECK(expand_immediate<&tree>(leaves) == expected);
    }
}

TEST_CASE("guards admit the same values in every form") {
    constexpr const operand_model* guards = term_of<guarded>.operand;
    for (std::int64_t value = -12; value <= 66; ++value) {
        const bool expected = value == 0 || value == 2 || value == 64;
        formula terms;
        INFO("value " << value);
        CHECK(admits(*guards, value) == expected);
        CHECK(passes_guards<guards>(value) == expected);
        CHECK(semantics::passes_guards(terms, *guards, semantics::immediate(terms, value)) ==
              (expected ? semantics::yes : semantics::no));
    }
}

TEST_CASE("guards list their conditions and values, and are plain without any") {
    const guard_set& guards = *term_of<guarded>.operand;
    std::vector<std::int64_t> listed;
    guards.for_each_listed_value([&](std::int64_t value) { listed.push_back(value); });
    CHECK(listed == std::vector<std::int64_t>{-10, 0, 1, 2, 12, 64});
    std::vector<ctisel::operation_id> conditions;
    guards.for_each_condition([&](const term& each) { conditions.push_back(each.operation->id); });
    CHECK(conditions == std::vector{ctisel::operation_id::ne});
    CHECK(!guards.is_plain());
    CHECK(term_of<imm<"k", i32, range<0, 8>, multiple_of<2>>>.operand->is_plain());
}

} // namespace expressions_test
