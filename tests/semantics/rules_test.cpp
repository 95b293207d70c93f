#include "harness/catch.hpp"
#include "semantics/double_width_rules.hpp"
#include "semantics/state_rules.hpp"
#include "semantics/wrong_rules.hpp"
#include <algorithm>
#include <cstdlib>
#include <ctisel/semantics.hpp>
#include <filesystem>
#include <map>
#include <sstream>
#include <string>
#include <vector>

static_assert(ctisel::verify_semantics<wide::machine>());
static_assert(ctisel::verify_semantics<paired::machine>());
static_assert(ctisel::verify_semantics<doubled::machine>());
static_assert(ctisel::verify_semantics<doubled::dividing>());
static_assert(ctisel::test_rules<doubled::faulty_arithmetic>({.inputs = 0}, [](const auto&) {}) ==
              2);

// Edition 2 accepts an untested rule that is waived, on the rule or on the target.
namespace wide {
struct waived_opaque : rule<op::clz<a<i64>>, emit<OPAQUE, a<i64>>, waive<"untested-rule">> {};
struct with_waived_rules : target<edition<2>, ADD, OPAQUE, waived_opaque, excused> {};
struct waived_throughout : target<edition<2>, waive<"untested-rule">, OPAQUE, uses_opaque> {};
struct first_edition : target<OPAQUE, uses_opaque> {};
} // namespace wide
static_assert(ctisel::verify_semantics<wide::with_waived_rules>());
static_assert(ctisel::verify_semantics<wide::waived_throughout>());
static_assert(ctisel::verify_semantics<wide::first_edition>());

namespace rules_test {
namespace {

using namespace ctisel;
using verdicts = std::map<std::string, std::string>;

std::string unqualified(const text& name) {
    return std::string(name.view().substr(name.view().rfind(':') + 1));
}

/// What differs in each wrong rule.
verdicts mistakes() {
    return {{"NEG", "result"},
            {"swapped", "result"},
            {"one_past", "immediate"},
            {"loses_sign", "upper bits"},
            {"free_zext", "result"},
            {"breaks_promise", "upper bits"},
            {"widened_load", "bytes loaded"},
            {"widened_store", "bytes stored"},
            {"misplaced_store", "store address"},
            {"loses_trap", "trap"},
            {"ignores_nan", "result"},
            {"ignores_zero_sign", "result"},
            {"inclusive_branch", "branch taken"},
            {"drops_select", "result"},
            {"not_atomic", "count of atomic loads"},
            {"drops_fence", "count of fences"},
            {"drops_carry", "result"},
            {"destroys_carry", "result"},
            {"swapped_loads", "result"},
            {"distant_load", "extra load"},
            {"swapped_stores", "stored value"},
            {"Popping", "reserved register"},
            {"leaks_stack", "reserved register"},
            {"clobbers_stack", "reserved register"},
            {"input_in_stack", "reserved register"},
            {"output_in_stack", "reserved register"},
            {"leaks_on_branch", "reserved register"},
            {"input_in_zero", "result"},
            {"output_in_zero", "result"},
            {"overwritten_by_fixed", "result"},
            {"moves_operand", "result"},
            {"divides_by_zero", "risk of a trap"},
            {"traps_on_count", "risk of a trap"},
            {"speculates", "speculated load"},
            {"reads_late", "stored value"},
            {"reads_inner_late", "stored value"},
            {"loads_late", "stored value"},
            {"loses_carry", "result"},
            {"loads_one_word", "result"},
            {"stores_one_word", "stored value"},
            {"stores_further", "stored value"},
            {"unsigned_constant", "result"}};
}

std::map<std::string, rule_test> test_faulty_targets(const test_options& options) {
    std::map<std::string, rule_test> tests;
    const auto keep = [&](const rule_test& test) { tests[unqualified(test.rule)] = test; };
    const std::size_t failures =
        test_rules<wide::faulty>(options, keep) + test_rules<paired::faulty>(options, keep) +
        test_rules<stateful::machine>(options, keep) + test_rules<doubled::faulty>(options, keep);
    CHECK(failures == mistakes().size() + 1); // One meaning is ill-typed.
    return tests;
}

struct command {
    int status;
    std::string output;
};

template <class Target>
command run(std::vector<const char*> words) {
    words.insert(words.begin(), "prove");
    std::ostringstream out;
    const int status = prove_command<Target>(static_cast<int>(words.size()), words.data(), out);
    return {status, out.str()};
}

bool has(const std::string& whole, const std::string& part) {
    return whole.find(part) != std::string::npos;
}

} // namespace

TEST_CASE("the compiler's inputs find each mistake, and more inputs find no other") {
    for (const std::uint64_t inputs : {0U, 2000U}) {
        verdicts found;
        for (const auto& [name, test] : test_faulty_targets({.inputs = inputs}))
            if (!test.difference.what.empty()) found[name] = test.difference.what.view();
        CHECK(found == mistakes());
    }
}

TEST_CASE("a counterexample is as simple as it can be") {
    auto tests = test_faulty_targets({.inputs = 0});
    CHECK(describe(tests["one_past"].difference).view() ==
          "with c=0xfffffffffffff800 the immediate (k) is 0x800, which is not allowed");
    CHECK(describe(tests["ignores_zero_sign"].difference).view() ==
          "with a=0x8000000000000000 the result should be 0 but is 0x8000000000000000");
    CHECK(describe(tests["loses_trap"].difference).view() ==
          "with b=0 the trap should be 1 but is 0");
}

TEST_CASE("a rule that cannot be tested says why") {
    auto tests = test_faulty_targets({.inputs = 100});
    CHECK(tests["hooked"].obstacle == obstacle::hook);
    CHECK(tests["excused"].obstacle == obstacle::waived);
    CHECK(tests["never_applies"].obstacle == obstacle::no_input);
    CHECK(tests["uses_mistyped"].obstacle == obstacle::ill_typed);
    CHECK(tests["uses_mystery"].obstacle == obstacle::no_meaning);
    CHECK(tests["uses_opaque"].culprit == "OPAQUE");
    CHECK(tests["add_pairs"].inputs_tried == 100);
    CHECK(tests["ADDW"].is_identity);
}

TEST_CASE("z3 proves the right rules and refutes the wrong ones") {
    const solver z3;
    REQUIRE(z3.works());
    verdicts expected = mistakes();
    expected["never_applies"] = "vacuous";
    expected["uses_mistyped"] = "widths";
    std::size_t unchecked = 0;
    const auto check = [&](const rule_proof& proof) {
        const std::string name = unqualified(proof.rule);
        INFO(name << ": " << proof.reason);
        if (proof.status == proof_status::unchecked) {
            ++unchecked;
        } else if (expected.contains(name)) {
            CHECK(proof.status == proof_status::refuted);
            CHECK(has(proof.reason, expected[name]));
            expected.erase(name);
        } else {
            CHECK(proof.status == proof_status::proved);
        }
    };
    prove_rules<wide::faulty>(z3, check);
    prove_rules<paired::faulty>(z3, check);
    prove_rules<stateful::machine>(z3, check);
    prove_rules<doubled::faulty>(z3, check);
    CHECK(expected.empty());
    CHECK(unchecked == 4);
}

TEST_CASE("the command ends with its counts, and fails on a refutation") {
    const command good = run<paired::faulty>({"--rule", "_pair"});
    CHECK(good.status == 0);
    CHECK(good.output.ends_with("3 proved, 0 refuted, 0 timed out, 0 unchecked\n"));

    const command bad = run<paired::faulty>({"--rule", "carry"});
    CHECK(bad.status == 1);
    CHECK(has(bad.output, "wrong_rules.hpp:"));
    CHECK(bad.output.ends_with("0 proved, 2 refuted, 0 timed out, 0 unchecked\n"));

    CHECK(run<paired::faulty>({"--test", "50", "--rule", "carry"}).status == 1);
    CHECK(run<paired::faulty>({"--test", "50", "--rule", "_pair"}).output ==
          "3 passed, 0 failed, 0 unchecked, on 150 inputs\n");
}

TEST_CASE("the command rejects bad options and a missing solver") {
    using words = std::vector<const char*>;
    for (const words& options :
         {words{"--timeout"}, words{"--timeout", "0"}, words{"--test", "1x"}, words{"--fast", "1"},
          words{"--test="}, words{"--smt-lib=1"}, words{"stray"}, words{"--rule", "no such rule"},
          words{"--z3", "./no such 'solver'"}})
        CHECK(run<paired::faulty>(options).status == 2);
}

TEST_CASE("the command has help and a version, and takes values after an equals sign") {
    const command help = run<paired::faulty>({"--help"});
    CHECK(help.status == 0);
    CHECK(has(help.output, "--timeout SECONDS"));
    CHECK(run<paired::faulty>({"--version"}).output ==
          "ctisel " + std::string(detail::release_version) + "\n");
    CHECK(run<paired::faulty>({"--test=50", "--rule=_pair"}).output ==
          "3 passed, 0 failed, 0 unchecked, on 150 inputs\n");
}

TEST_CASE("the command fails if its output cannot be written") {
    const char* const words[] = {"prove", "--smt-lib"};
    std::ostream nowhere(nullptr);
    CHECK(prove_command<paired::faulty>(2, words, nowhere) == 2);
}

TEST_CASE("a missing temporary folder is not blamed on the solver") {
    const std::string usual = std::filesystem::temp_directory_path().string();
    setenv("TMPDIR", (usual + "/ctisel-no-such-folder").c_str(), 1);
    const command failed = run<paired::faulty>({});
    setenv("TMPDIR", usual.c_str(), 1);
    CHECK(failed.status == 2);
    CHECK(has(failed.output, "cannot make a temporary folder"));
    CHECK_FALSE(has(failed.output, "z3"));
}

TEST_CASE("a name is never read as SMT-LIB, or as a line of the report") {
    const command proof = run<paired::with_odd_names>({"--rule", "odd"});
    CHECK(proof.status == 1);
    CHECK(has(proof.output, R"(odd\x0d\x0a(assert false): refuted)"));
    CHECK_FALSE(has(proof.output, "\n(assert"));
    CHECK(solver().run(run<paired::with_odd_names>({"--smt-lib", "--rule", "odd"}).output) ==
          "sat\nsat\n");
    CHECK(detail::semantics::smt_comment("\\x0a\n\xe9") == "; \\\\x0a\\x0a\\xe9\n");
}

TEST_CASE("the exported SMT-LIB stands alone") {
    const solver z3;
    CHECK(z3.run(run<paired::faulty>({"--smt-lib", "--rule", "add_pairs"}).output) ==
          "sat\nunsat\n");
    CHECK(z3.run(run<paired::faulty>({"--smt-lib", "--rule", "drops_carry"}).output) ==
          "sat\nsat\n");
}

TEST_CASE("z3 and the evaluator give each operation the same value") {
    using namespace ctisel::detail::semantics;
    using ctisel::detail::operation_kind, ctisel::detail::operation_row;
    using enum operation_id;
    const std::uint64_t samples[] = {0, 5, ~std::uint64_t{0}, 0xc00400004b000001,
                                     0x43d1234580000000};
    std::string script;
    std::string answers;
    for (const operation_row& row : ctisel::detail::operation_table::rows) {
        const operation_id id = row.id;
        // `behaviour` makes these of the other operations.
        constexpr operation_id composed[] = {sdivrem,       udivrem,       select,
                                             sadd_overflow, uadd_overflow, ssub_overflow,
                                             usub_overflow, smul_overflow, umul_overflow};
        if (std::ranges::count(composed, id) != 0 || (row.properties & ctisel::detail::traps) != 0)
            continue;
        if (row.kind != operation_kind::integer && row.kind != operation_kind::floating) continue;
        const bool compares = row.has(operation_row::compares);
        for (const unsigned from : {32U, 64U, 72U, 128U}) {
            if (from > 64 && row.kind != operation_kind::integer) continue;
            const bool widens = id == sext || id == zext || id == fpromote;
            const bool narrows = id == trunc || id == fdemote;
            if ((widens && (from == 64 || from == 128)) || (narrows && from == 32)) continue;
            const unsigned other_width = from > 64 ? 200 - from : 96 - from;
            if (narrows && other_width > from) continue;
            const unsigned bits = compares ? 1 : widens || narrows ? other_width : from;
            formula terms;
            std::vector<std::uint64_t> values(max_nodes);
            std::vector<std::pair<node_id, node_id>> results;
            const auto given = [&](std::uint64_t value) {
                const std::size_t first = terms.variables.size;
                const node_id made = terms.anything({}, from);
                for (std::size_t i = first; i < terms.variables.size; ++i) {
                    const node_id word = terms.variables[i].node;
                    values[word] = (i == first ? value : value >> 8U << 8U | value >> 56U) &
                                   detail::low_mask(terms.bits(word));
                }
                return made;
            };
            for (std::size_t i = 0; i < 5; ++i) {
                const node_id a = given(samples[i]);
                const node_id b = given(samples[(2 * i + 1) % 5]);
                results.emplace_back(value_of(terms, id, bits, a, b),
                                     domain_of(terms, id, bits, a, b));
            }
            for (std::size_t i = 0; i < terms.size; ++i)
                if (terms.nodes[i].operation != argument)
                    values[i] = terms.evaluate(i, values.data());
            const auto equation = [&](node_id node) {
                const auto word = [&](std::size_t at, unsigned width) {
                    return "(_ bv" + std::to_string(values[at]) + " " + std::to_string(width) + ")";
                };
                const unsigned width = terms.bits(node);
                return "(= n" + std::to_string(node) + " " +
                       (width > 64 ? "(concat " + word(node + 1U, width - 64) + word(node, 64) + ")"
                                   : word(node, width)) +
                       ")";
            };
            bool is_used[max_nodes];
            std::fill(std::begin(is_used), std::end(is_used), true);
            script += smt_writer(terms).definitions(is_used);
            for (const variable& each : terms.variables)
                script += "(assert " + equation(each.node) + ")";
            script += "(assert (not (and";
            for (const auto& [value, domain] : results)
                script += equation(domain) + (values[domain] != 0 ? equation(value) : "");
            script += ")))(check-sat)(reset)\n";
            answers += "unsat\n";
        }
    }
    CHECK(solver("z3", 120).run(script) == answers);
}

TEST_CASE("the prover shows a family member's name without its DSL words") {
    using ctisel::detail::semantics::short_name;
    CHECK(short_name(
              "halve<my::op::udiv, ctisel::detail::syntax<fixed_string<1>{{}}, b<3>>, my::wide>") ==
          "halve<udiv,_,wide>");
    CHECK(short_name("2 plain words") == "2 plain words");
}

} // namespace rules_test
