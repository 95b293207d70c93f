#include "harness/catch.hpp"
#include "harness/script.hpp"
#include "ir/builder_harness.hpp"

#include <set>

namespace ssa_test {
namespace {

using namespace harness;
using ctisel::function;
using ctisel::ir_label;
using ctisel::ir_variable;
using ctisel::operation_id;
using ctisel::signature;

/// Whether some path reads the variable before it sets it.
bool may_read_unset(const script& whole, std::size_t variable) {
    using enum statement::kind;
    std::set<std::size_t> seen;
    for (std::vector<std::size_t> waiting{0}; !waiting.empty();) {
        const std::size_t at = waiting.back();
        waiting.pop_back();
        if (!seen.insert(at).second) continue;
        const statement& it = whole.statements[at];
        if (it.a.variable == variable ||
            (it.b.variable == variable && it.operation != operation_id::unknown))
            return true;
        if (it.what == jump || it.what == branch || it.what == choose)
            waiting.push_back(position_of(whole, it.subject));
        for (const auto& each : it.cases) waiting.push_back(position_of(whole, each.second));
        if (it.what == place || it.what == branch || (it.what == assign && it.subject != variable))
            waiting.push_back(at + 1);
    }
    return false;
}

/// Each value has a user, and each phi merges two values or more.
bool is_lean(const ctisel::function_ir& ir) {
    std::set<ctisel::function_ir::node> unused;
    for (std::size_t i = 0; i != ir.size(); ++i) {
        const ctisel::type_id type = ir.type(ir.node_at(i));
        if (type != ctisel::type_id::none && type != ctisel::type_id::label)
            unused.insert(ir.node_at(i));
    }
    for (std::size_t i = 0; i != ir.size(); ++i) {
        const ctisel::function_ir::node user = ir.node_at(i);
        std::set<ctisel::function_ir::node> merged;
        for (std::size_t position = 0; position != ir.operand_count(user); ++position) {
            const auto used = ir.definition(ir.operand(user, position));
            if (used == user) continue;
            unused.erase(used);
            if (position % 2 != 0) merged.insert(used);
        }
        if (ir.operation(user) == operation_id::phi && merged.size() < 2) return false;
    }
    return unused.empty();
}

TEST_CASE("random scripts of variables and labels keep their meaning in SSA form") {
    std::size_t compared = 0;
    std::size_t phis = 0;
    function f;
    for (std::uint64_t seed = 0; seed != 1200; ++seed) {
        const script whole = script_generator(seed).make(true);
        f.options().folds = seed % 2 == 0;
        f.options().drops_dead_code = seed % 3 != 0;
        f.reset(signature<i64(i64, i64)>);
        build(whole, f);
        const ctisel::function_ir& ir = f.finish();
        CAPTURE(seed, describe(ir.failure().cause));
        REQUIRE(ir);
        REQUIRE((is_lean(ir) || !f.options().drops_dead_code));
        phis += count_of(ir, operation_id::phi);
        for (const std::uint64_t x : {seed % 5, seed * 0x9e3779b97f4a7c15U}) {
            const std::optional<std::uint64_t> wanted = interpret(whole, x, seed / 7);
            if (!wanted) continue;
            REQUIRE(run(ir, {x, seed / 7}).returned == std::vector{*wanted});
            ++compared;
        }
    }
    CHECK(compared > 2000);
    CHECK(phis > 2000);
}

TEST_CASE("a variable is reported just when some path reads it unset") {
    std::size_t refused = 0;
    for (std::uint64_t seed = 0; seed != 600; ++seed) {
        const script whole = script_generator(seed).make(false);
        bool is_wrong = false;
        for (std::size_t i = 2; i != whole.variable_count; ++i)
            is_wrong |= may_read_unset(whole, i);
        function f(signature<i64(i64, i64)>, {.folds = false});
        build(whole, f);
        CAPTURE(seed);
        REQUIRE(f.finish().failure().cause ==
                (is_wrong ? ctisel::build_error::variable_not_set : ctisel::build_error::none));
        refused += is_wrong ? 1 : 0;
    }
    CHECK((refused > 100 && refused < 550));
}

TEST_CASE("a dead cycle stays only if dead code is not dropped, and an unused node never does") {
    for (const bool drops : {true, false}) {
        function f(signature<void(i64)>, {.drops_dead_code = drops});
        const ir_variable rounds = f.variable(f.parameter(0));
        const ir_label loop = f.place(f.new_label());
        f.set(rounds, f.make<op::neg>(f.get(rounds)));
        f.make<op::bit_not>(f.get(rounds));
        f.branch(f.make<op::eq>(f.parameter(0), f.constant<i64>(0)), loop);
        f.ret();
        CHECK(count_of(f.finish(), operation_id::phi) == (drops ? 0 : 1));
        CHECK(count_of(f.finish(), operation_id::neg) == (drops ? 0 : 1));
        CHECK(count_of(f.finish(), operation_id::bit_not) == 0);
    }
}

TEST_CASE("nodes that are made unchecked are the same as those that are checked") {
    using ctisel::type_id;
    const auto build_with = [](auto make) {
        function f(signature<i1(i64)>, {.folds = false});
        const ctisel::ir_value three = f.constant<i64>(3);
        const ctisel::ir_value loaded = make(f, operation_id::load, type_id::i64, f.parameter(0));
        f.place(f.new_label());
        const ctisel::ir_value third = make(f, operation_id::udiv, type_id::i64, loaded, three);
        make(f, operation_id::store, type_id::none, f.parameter(0), third);
        f.ret(make(f, operation_id::ult, type_id::i1, third, loaded));
        REQUIRE(f.finish());
        return std::pair(text_of(f.finish()), f.finish().summary().bits);
    };
    const auto checked = build_with([](function& f, auto... given) { return f.make(given...); });
    const auto unchecked =
        build_with([](function& f, auto... given) { return f.make_unchecked(given...); });
    CHECK(unchecked == checked);
}

TEST_CASE("many variables that live through many joins and loops get no phi") {
    constexpr std::size_t count = 20000;
    // With a phi for each variable at each join, even for a moment, the limit would be met.
    function f(signature<void(i64)>, {.most_phi_operands = 0});
    std::vector<ir_variable> variables;
    for (std::size_t i = 0; i != count; ++i) {
        variables.push_back(f.variable(f.make<op::neg>(f.parameter(0))));
        const ctisel::ir_value is_zero = f.make<op::eq>(f.parameter(0), f.constant<i64>(0));
        const ir_label first = f.new_label();
        const ir_label second = f.new_label();
        f.branch(is_zero, second); // The loop has two ways in.
        f.place(first);
        f.place(second);
        f.branch(is_zero, first);
    }
    f.place(f.new_label());
    for (const ir_variable each : variables) f.make<op::store>(f.parameter(0), f.get(each));
    f.ret();
    REQUIRE(f.finish());
    CHECK(count_of(f.finish(), operation_id::store) == count);
}

} // namespace
} // namespace ssa_test
