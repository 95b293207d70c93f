// The range arithmetic and the searches are compared with trying every value.
#include "harness/catch.hpp"

#include <ctisel/check/solver/guard_solver.hpp>
#include <ctisel/check/value_search.hpp>
#include <ctisel/dsl.hpp>
#include <ctisel/model/guards.hpp>
#include <ctisel/model/lower.hpp>
#include <deque>
#include <random>
#include <vector>

namespace value_search_test {
namespace {

using namespace ctisel::dsl;
using namespace ctisel::detail;
using namespace ctisel::detail::ranges;

template <template <class...> class... Operations>
std::vector<const term*> terms_of() {
    return {&term_of<Operations<>>...};
}

const std::vector<const term*> arithmetic =
    terms_of<op::neg, op::bit_not, op::clz, op::ctz, op::popcount, op::sext8, op::sext16,
             op::sext32, op::add, op::sub, op::mul, op::sdiv, op::srem, op::bit_and, op::bit_or,
             op::bit_xor, op::shl, op::lshr, op::ashr, op::rotl, op::rotr, op::eq, op::ne, op::slt,
             op::sle, op::sgt, op::sge, op::ult, op::ule, op::ugt, op::uge, op::select>();

class generator {
public:
    explicit generator(unsigned seed) : random_(seed) {}

    std::int64_t below(std::int64_t limit) { return signed_of(random_() % raw(limit)); }

    /// Near zero, or near a power of two of either sign.
    std::int64_t number() {
        const std::uint64_t base = below(2) == 0 ? 0 : std::uint64_t{1} << below(64);
        return signed_of((below(2) == 0 ? base : 0 - base) + raw(below(41) - 20));
    }

    value_range range() {
        const std::int64_t lowest = number();
        const std::int64_t stride = below(2) == 0 ? 1 + below(12) : std::int64_t{1} << below(58);
        const std::int64_t length = below(3) == 0 ? 0 : stride * below(9);
        return lowest > INT64_MAX - length ? exactly(lowest)
                                           : between(lowest, lowest + length, raw(stride));
    }

    const term* operation() {
        return arithmetic[static_cast<std::size_t>(random_() % arithmetic.size())];
    }

    const term* expression(const std::vector<const term*>& leaves, int depth) {
        if (depth == 0 && below(2) == 0)
            return leaves[static_cast<std::size_t>(random_() % leaves.size())];
        if (depth == 0) {
            term& literal = terms_.emplace_back(term_of<lit<0>>);
            literal.value = below(4) == 0 ? number() : below(17) - 4;
            return &literal;
        }
        term& applied = terms_.emplace_back(*operation());
        std::vector<const term*>& operands = lists_.emplace_back();
        while (operands.size() < immediate_arity(applied.operation->id))
            operands.push_back(expression(leaves, static_cast<int>(below(depth))));
        applied.children = {operands.data(), operands.size()};
        return &applied;
    }

private:
    std::mt19937_64 random_;
    std::deque<term> terms_;
    std::deque<std::vector<const term*>> lists_;
};

std::vector<std::int64_t> members(const value_range& range) {
    std::vector<std::int64_t> all{range.lowest};
    while (all.back() != range.highest) all.push_back(all.back() + signed_of(range.stride));
    return all;
}

bool is_regular(const value_range& range) {
    return range.is_single() ? range.stride == 0
                             : range.lowest < range.highest && range.stride != 0 &&
                                   (raw(range.highest) - raw(range.lowest)) % range.stride == 0;
}

bool covers_every_result(ctisel::operation_id id, const value_range& a, const value_range& b,
                         const value_range& c) {
    const value_range result = apply_to_ranges(id, a, b, c);
    bool covers = is_regular(result);
    for (const std::int64_t x : members(a)) {
        for (const std::int64_t y : members(b)) {
            for (const std::int64_t z : members(c)) {
                const std::int64_t value = apply_to_immediates(id, x, y, z);
                covers = covers && !clamp(result, value, value).is_empty();
            }
        }
    }
    return covers;
}

using first = imm<"a", range<-40, 39>, multiple_of<2>, where<op::ne<self, lit<6>>>>;
using second = imm<"b", one_of<-7, 0, 1, 3, 8, 32, 33>,
                   where<op::eq<op::bit_and<self, op::sub<self, lit<1>>>, lit<0>>>>;

/// Whether some admitted pair of values passes the condition and gives what `wanted` refuses.
bool has_counterexample(const term& value, const term& condition, const operand_model& wanted) {
    for (std::int64_t a = -40; a < 40; ++a) {
        for (const term* b : term_of<second>.children[0]->children) {
            const auto leaf = [&](const term& at) { return at.name == "a" ? a : b->value; };
            if (admits(*term_of<first>.operand, a) && admits(*term_of<second>.operand, b->value) &&
                evaluate_immediate(condition, leaf) != 0 &&
                !admits(wanted, evaluate_immediate(value, leaf)))
                return true;
        }
    }
    return false;
}

} // namespace

TEST_CASE("an operation on ranges covers every result that its operands can give") {
    generator random(1);
    for (int round = 0; round < 40000; ++round) {
        const operation_model& operation = *random.operation()->operation;
        const unsigned arity = immediate_arity(operation.id);
        const value_range a = random.range();
        const value_range b = arity > 1 ? random.range() : exactly(0);
        const value_range c = arity > 2 ? random.range() : exactly(0);
        if (!covers_every_result(operation.id, a, b, c))
            FAIL(operation.name.view() << " in round " << round);
    }
    SUCCEED();
}

TEST_CASE("the search finds a counterexample exactly when there is one") {
    const std::vector<const term*> leaves{&term_of<first>, &term_of<second>};
    const operand_model* fields[] = {
        term_of<imm<"k", signed_bits<7>>>.operand,
        term_of<imm<"k", unsigned_bits<8>, multiple_of<2>>>.operand,
        term_of<imm<"k", one_of<0, 1, 2, 64>>>.operand,
        term_of<imm<"k", where<op::ne<op::bit_and<self, lit<7>>, lit<5>>>>>.operand};
    generator random(2);
    int failing = 0;
    for (int round = 0; round < 1500; ++round) {
        const term& value = *random.expression(leaves, 3);
        const term& condition = *random.expression(leaves, 2);
        const operand_model& wanted = *fields[round % 4];
        int budget = INT32_MAX;
        value_search search(budget);
        for (const term* leaf : leaves) {
            search.add_unknown(leaf->name, range_of(*leaf->operand, 32));
            search.assume_guards(*leaf->operand, *leaf);
        }
        search.assume(condition);
        const fit_result found = search.run(value, wanted);

        INFO("round " << round);
        REQUIRE(found.fit ==
                (has_counterexample(value, condition, wanted) ? fit::fails : fit::always));
        if (found.fit != fit::fails) continue;
        ++failing;
        REQUIRE(!admits(wanted, found.value));
        REQUIRE(admits(*term_of<first>.operand, found.source));
    }
    CHECK(failing > 300);
    CHECK(failing < 1200);
}

TEST_CASE("narrowing a set from its operands or from its result loses no value") {
    generator random(3);
    const auto set_around = [&](std::int64_t member) {
        const std::int64_t other = random.below(4) == 0 ? member : random.number();
        const std::uint64_t mask =
            random.below(2) == 0 ? 0 : raw(random.number() ^ random.number());
        return intersect({std::min(member, other), std::max(member, other)},
                         value_set::with(bits_within(mask, raw(member))));
    };
    const auto has = [](const value_set& set, std::int64_t member) {
        return value_set::of(member).is_within(set);
    };
    for (int round = 0; round < 100000; ++round) {
        const operation_model& operation = *random.operation()->operation;
        std::int64_t values[3]{};
        value_set sets[3]{value_set::of(0), value_set::of(0), value_set::of(0)};
        for (unsigned i = 0; i < immediate_arity(operation.id); ++i)
            sets[i] = set_around(values[i] = random.number());
        const std::int64_t value =
            apply_to_immediates(operation.id, values[0], values[1], values[2]);
        const value_set possible = apply_to_sets(operation.id, sets[0], sets[1], sets[2]);
        const value_set result = intersect(possible, set_around(value));
        if (!has(result, value) ||
            !has(operand_from_result(operation.id, result, sets[0], sets[1], false), values[0]) ||
            !has(operand_from_result(operation.id, result, sets[1], sets[0], true), values[1]))
            FAIL(operation.name.view() << " in round " << round);
    }
    SUCCEED();
}

TEST_CASE("the solver finds values exactly when there are some") {
    const std::vector<const term*> leaves{&term_of<first>, &term_of<second>};
    const operand_model& wanted = *term_of<imm<"k", unsigned_bits<7>, multiple_of<2>>>.operand;
    generator random(4);
    int solved = 0;
    int undecided = 0;
    for (int round = 0; round < 1500; ++round) {
        const term& value = *random.expression(leaves, 3);
        const term& condition = *random.expression(leaves, 3);
        std::size_t work = 0;
        guard_solver solver(work);
        const auto variable_for = [&](const term& at) {
            return solver.variable(at.name == "a" ? 0 : 1);
        };
        for (const term* leaf : leaves)
            solver.require(solver.passes(*leaf->operand, variable_for(*leaf)));
        solver.require(solver.holds(condition, variable_for));
        solver.require(
            solver.opposite(solver.passes(wanted, solver.value_of(value, variable_for))));
        const search_result result = solver.solve();
        undecided += result == search_result::unknown ? 1 : 0;
        if (result == search_result::unknown) continue;

        INFO("round " << round);
        REQUIRE((result == search_result::found) == has_counterexample(value, condition, wanted));
        if (result != search_result::found) continue;
        ++solved;
        const auto found = [&](const term& at) { return solver.solution(variable_for(at)); };
        REQUIRE(evaluate_immediate(condition, found) != 0);
        REQUIRE(!admits(wanted, evaluate_immediate(value, found)));
    }
    CHECK(solved > 300);
    CHECK(solved < 1200);
    CHECK(undecided < 75);
}

} // namespace value_search_test
