// What inspection says must be what the selector does.
#include "harness/catch.hpp"
#include "select/random_ir.hpp"
#include "select/toy.hpp"

#include <boost/hana/count_if.hpp>
#include <boost/hana/equal.hpp>
#include <boost/hana/length.hpp>
#include <ctisel/inspect.hpp>
#include <sstream>

namespace inspection_test {

using namespace toy;
using ctisel::rule_outcome;
namespace hana = boost::hana;

namespace {

struct WLoad : sched::write<> {};
struct Memory : sched::resource<> {};
struct POP : instruction<pattern<set<d, op::load<a>>>, sched::timing<WLoad>> {};
struct core : sched::processor<sched::write_res<WLoad, sched::uses<Memory>, sched::latency<3>>> {};
struct pop_twice : rule<op::load<op::load<i32, a>>, emit<POP, emit<POP, a>>, priority<1>> {};
struct base : target<group<POP, group<LIS>>, LI, pop_twice, core> {};
struct derived : target<extends<base>, removes<group<LIS>>, JMP> {};

bool contains(const std::string& whole, std::string_view part) {
    return whole.find(part) != std::string::npos;
}

ctisel::rule_verdict verdict_of(const ctisel::node_explanation& explained, std::string_view name) {
    for (const ctisel::rule_verdict& each : explained.rules)
        if (each.rule.name == name) return each;
    FAIL(name << " is not in:\n" << explained);
    return {};
}

} // namespace

TEST_CASE("a node's rules are used, lose or fail, each with its reason") {
    test_dag ir;
    const auto x = ir.argument<i32>(0);
    const auto product = ir.keep(ir.make<op::mul>(ir.constant<i32>(8), x));
    const auto explained = ctisel::explain_node<machine>(ir, product);

    CHECK(explained.node == "mul.i32");
    CHECK(explained.rules.at(0).rule.name == "times_power");
    CHECK(explained.rules.at(0).outcome == rule_outcome::used);
    CHECK(verdict_of(explained, "SLOW").cost == 20);
    CHECK(verdict_of(explained, "SLOW").reason == "times_power is cheaper by 20");
    CHECK(verdict_of(explained, "MUL").reason == "needs has_multiply");
    CHECK(verdict_of(explained, "times_three").reason == "8 is not 3");
    CHECK(verdict_of(explained, "TOVEC").outcome == rule_outcome::unused);
}

TEST_CASE("a fold that is not safe is explained") {
    test_dag ir;
    const auto x = ir.argument<i32>(0);
    const auto loaded = ir.make<op::load, i32>(x);
    const auto store = ir.make<op::store>(x, ir.make<op::add>(loaded, x));
    const auto reason = [&] {
        return verdict_of(ctisel::explain_node<machine>(ir, store), "ADDM").reason;
    };
    CHECK(reason() == "");
    SECTION("shared") {
        ir.keep(loaded);
        CHECK(contains(reason(), "load.i32 cannot be folded: it has an effect"));
    }
    SECTION("volatile") {
        ir.set_access(loaded, ctisel::access_mode::is_volatile);
        CHECK(reason() == "load.i32 cannot be folded: it is volatile");
    }
}

TEST_CASE("a node is explained when it cannot be selected, but not in malformed IR") {
    test_dag ir;
    const auto x = ir.argument<i32>(0);
    const auto shift = ir.keep(ir.make<op::shl>(x, ir.make<op::eq>(x, x)));
    auto explained = ctisel::explain_node<machine>(ir, shift);
    CHECK(explained.result.error == ctisel::select_error::cannot_select);
    CHECK(verdict_of(explained, "SHL").reason == "wants n:LOW where there is eq.i1");

    CHECK(ctisel::explain_node<machine>(ir, ctisel::dag_value{99}).node == "no such node");
    ir.set_operand(shift, 1, ctisel::dag_value{99});
    explained = ctisel::explain_node<machine>(ir, shift);
    CHECK(explained.result.error == ctisel::select_error::malformed_ir);
    CHECK(explained.rules.empty());
    std::ostringstream picture;
    CHECK(!ctisel::write_cover_graph<machine>(picture, ir));
    CHECK(picture.str() == "");
}

TEST_CASE("on random DAGs, every rule of the cover is used and every failure has a real cause") {
    for (unsigned seed = 0; seed < 40; ++seed) {
        random_ir random(seed);
        random.program(6);
        const test_dag& ir = random.ir;
        ctisel::detail::inspection::rule_recorder cover;
        std::vector<ctisel::scratch_cell<machine, test_dag>> scratch(ir.size());
        REQUIRE(ctisel::select<machine>(ir, cover, scratch));
        for (const ctisel::applied_rule& applied : cover.applied) {
            const ctisel::rule_info& rule = ctisel::rule_infos<machine>[applied.rule];
            if (rule.is_copy) continue;
            const auto explained =
                ctisel::explain_node<machine>(ir, ctisel::dag_value(applied.node));
            INFO("seed " << seed << '\n' << explained);
            CHECK(verdict_of(explained, rule.name).outcome == rule_outcome::used);
            CHECK(std::ranges::none_of(explained.rules, [](const ctisel::rule_verdict& each) {
                return contains(each.reason, "other results") ||
                       each.reason.empty() != (each.outcome < rule_outcome::lost);
            }));
        }
    }
}

TEST_CASE("a cover's box holds what its rules absorb") {
    test_dag ir;
    const auto x = ir.argument<i32>(0);
    ir.keep(ir.make<op::load, i32>(ir.make<op::add>(x, ir.constant<i32>(8))));
    std::ostringstream out;
    REQUIRE(ctisel::write_cover_graph<machine>(out, ir));
    const std::string picture = out.str();
    INFO(picture);
    CHECK(contains(picture, R"(label="LD (3)\nat_offset")"));
    for (const char* edge : {"n0_0 -> n3_2", "n3_1 -> n3_2", "n3_2 -> n3_3"})
        CHECK(contains(picture, edge));
}

TEST_CASE("a tree's picture has a leaf for each rule of its operation, and no other") {
    std::ostringstream out;
    ctisel::write_tree_graph<machine>(out, ctisel::operation_id::mul);
    INFO(out.str());
    for (const char* label : {"n0: mul.i32", "SLOW", "MUL", "needs has_multiply", "n1 = n0.1",
                              "constant.i32", "n1 in 2..1024", "times_power", "times_three"})
        CHECK(contains(out.str(), '"' + std::string(label) + '"'));
    CHECK(!contains(out.str(), "MADD"));

    ctisel::write_tree_graph<machine>(out);
    for (const char* label : {"MADD", "ADDM", "n0.0 is n0.1", "n1 is a multiple of 4"})
        CHECK(contains(out.str(), '"' + std::string(label) + '"'));
}

TEST_CASE("dumps show inferred flags, rules and timings") {
    std::ostringstream text;
    std::ostringstream json;
    ctisel::write_text<derived>(text);
    ctisel::write_json<derived>(json);
    INFO(text.str() << json.str());
    CHECK(contains(text.str(), "    flags: may_load\n    flags_from: pattern\n"));
    CHECK(contains(text.str(), "source: load.i32(load.i32(a:GPR))\n    emits: POP(a), POP(%0)\n"));
    CHECK(contains(json.str(), R"({"name": "POP", "micro_ops": 1, "latencies": [3], "resources")"));
    CHECK(!contains(json.str(), "LIS"));
}

TEST_CASE("reflection lists members as types, with groups opened and removals applied") {
    STATIC_REQUIRE(ctisel::instruction_types<base> == hana::tuple_t<POP, LIS, LI>);
    STATIC_REQUIRE(ctisel::instruction_types<derived> == hana::tuple_t<POP, LI, JMP>);
    STATIC_REQUIRE(ctisel::rule_types<derived> == hana::tuple_t<pop_twice>);
    STATIC_REQUIRE(ctisel::processor_types<derived> == hana::tuple_t<core>);
    STATIC_REQUIRE(hana::length(ctisel::form_types<machine>) == hana::size_c<9>);
    CHECK(hana::count_if(ctisel::instruction_types<machine>, [](auto each) {
              return ctisel::info<machine, typename decltype(each)::type>.may_store;
          }) == 3);
}

} // namespace inspection_test
