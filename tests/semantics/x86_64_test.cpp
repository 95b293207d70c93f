// The cases tagged [.long] are the full runs behind docs/semantics.md; see tools/prove.
#include "semantics/mutants.hpp"
#include "support/catch.hpp"
#include <algorithm>
#include <ctisel/semantics.hpp>
#include <ctisel/targets/x86_64/instruction_set.hpp>
#include <iostream>
#include <map>
#include <random>
#include <string>

#if defined(__x86_64__) && defined(__linux__)
#include "semantics/instruction_trial.hpp"
#endif

namespace {

using namespace ctisel;
using namespace ctisel::detail::semantics;
using x86 = x86_64::instruction_set;

struct tally {
    std::size_t tried = 0;
    std::size_t refuted = 0;
    std::size_t caught = 0; ///< Of the refuted, by the inputs that the compiler tries.
    std::size_t timed_out = 0;
};

/// Judges the same number of mutants of each kind, chosen at random.
std::map<std::string_view, tally> judge_mutants(std::size_t each_kind, unsigned seconds) {
    mutation::mutants pool(detail::model_of<x86>);
    std::shuffle(pool.all.begin(), pool.all.end(), std::mt19937_64(2));
    const solver z3("z3", seconds);
    std::map<std::string_view, tally> tallies;
    for (const mutation::mutant& each : pool.all) {
        if (tallies[each.kind].tried == each_kind) continue;
        const detail::rule_model rule = each.rule();
        const rule_test test = test_rule(facts_of<x86>, rule);
        if (test.obstacle != obstacle::none) continue;
        const rule_proof proof = prove_rule(facts_of<x86>, rule, z3);
        INFO(rule.name.view() << ": " << proof.reason);
        CHECK(proof.status != proof_status::solver_failed);
        CHECK_FALSE((test.failed() && proof.status == proof_status::proved));
        const bool is_refuted = proof.status == proof_status::refuted;
        if (is_refuted && !test.failed())
            std::cout << "missed (" << each.kind << "): " << rule.name.view().substr(0, 60) << ": "
                      << proof.reason << '\n';
        for (tally* counts : {&tallies[each.kind], &tallies["all"]}) {
            ++counts->tried;
            counts->refuted += is_refuted ? 1 : 0;
            counts->caught += is_refuted && test.failed() ? 1U : 0U;
            counts->timed_out += proof.status == proof_status::timed_out ? 1 : 0;
        }
    }
    return tallies;
}

} // namespace

TEST_CASE("every x86-64 rule passes its tests") {
    std::size_t count = 0;
    test_rules<x86>({.inputs = 500}, [&](const rule_test& test) {
        INFO(test.rule.view() << ": " << describe(test.difference).view());
        CHECK(describe(test.obstacle) == describe(obstacle::none));
        CHECK_FALSE(test.failed());
        ++count;
    });
    CHECK(count > 300);
}

TEST_CASE("z3 proves a few x86-64 rules of each sort") {
    const solver z3;
    for (const char* name :
         {"zext_for_free", "truth_from", "count_trailing", "copy_sign", "plain_shift"}) {
        std::size_t count = 0;
        prove_rules<x86>(
            z3,
            [&](const rule_proof& proof) {
                INFO(proof.rule.view() << ": " << proof.reason);
                CHECK(proof.status == proof_status::proved);
                ++count;
            },
            name);
        CHECK(count != 0);
    }
}

TEST_CASE("testing catches a few mutants of each kind") {
    const tally all = judge_mutants(4, 2)["all"];
    CHECK(all.refuted >= 12);
    CHECK(all.caught + 2 >= all.refuted);
}

TEST_CASE("mutants", "[.long]") {
    auto tallies = judge_mutants(100, 5);
    for (const auto& [kind, counts] : tallies)
        std::cout << kind << ": " << counts.tried << " tried, " << counts.timed_out
                  << " timed out, " << counts.refuted << " refuted, " << counts.caught
                  << " of those caught\n";
    CHECK(tallies["all"].refuted >= 300);
    CHECK(100 * tallies["all"].caught >= 95 * tallies["all"].refuted);
}

#if defined(__x86_64__) && defined(__linux__)

namespace {

bool can_run(const detail::instruction_model& instruction) {
    static const std::map<std::string_view, bool> present{
        {"SSE41", __builtin_cpu_supports("sse4.1")},
        {"POPCNT", __builtin_cpu_supports("popcnt")},
        {"BMI1", __builtin_cpu_supports("bmi")},
        {"BMI2", __builtin_cpu_supports("bmi2")},
        {"LZCNT", __builtin_cpu_supports("bmi")}}; // Every processor with BMI1 has LZCNT.
    return std::ranges::all_of(
        find_attribute(*instruction.syntax, detail::word::needs).children,
        [](const detail::term* feature) { return present.at(feature->name.view()); });
}

/// The first difference between one instruction's meaning and what another's bytes do.
std::string difference_between(std::size_t meant, std::size_t encoded, std::size_t trials) {
    native::cpu machine;
    REQUIRE(machine.pages != MAP_FAILED);
    std::mt19937_64 random(meant);
    for (std::size_t attempts = 20 * trials; trials != 0; --attempts) {
        if (attempts == 0) return "too few operands hit the data";
        native::instruction_trial trial(machine, random, meant);
        if (!trial.prepare(static_cast<opcode>(encoded + generic_opcode_count))) continue;
        if (std::string difference = trial.difference(); !difference.empty()) return difference;
        --trials;
    }
    return {};
}

/// Returns how many instructions ran.
std::size_t compare_with_processor(std::size_t trials) {
    std::size_t count = 0;
    for (std::size_t number = 0; number < native::model.instructions.size; ++number) {
        const detail::instruction_model& instruction = *native::model.instructions[number];
        INFO(instruction.name.view());
        if (can_run(instruction)) {
            const std::string difference = difference_between(number, number, trials);
            INFO(difference);
            CHECK(difference.empty());
            ++count;
        } else {
            WARN("this processor lacks a feature");
        }
    }
    return count;
}

} // namespace

TEST_CASE("each x86-64 instruction does what its meaning says") {
    CHECK(compare_with_processor(12) > 200);
}

TEST_CASE("the processor exposes a meaning that is wrong") {
    const auto complaint = [](std::string_view meant, std::string_view encoded) {
        const auto number = [](std::string_view name) {
            const std::size_t found = native::model.instructions.find(detail::make_text(name).hash);
            REQUIRE(found != detail::not_found);
            return found;
        };
        return difference_between(number(meant), number(encoded), 50);
    };
    CHECK(complaint("ADDSDrr", "SUBSDrr").find("register") != std::string::npos);
    CHECK(complaint("CMP32rr", "TEST32rr").find("flags") != std::string::npos);
    CHECK_FALSE(complaint("AND64mr", "OR64mr").empty());
    CHECK_FALSE(complaint("NOT64r", "NEG64r").empty());
    CHECK(complaint("RET", "UD2").find("control") != std::string::npos);
}

TEST_CASE("processor", "[.long]") {
    std::cout << compare_with_processor(1000) << " instructions, 1000 trials each\n";
}

#endif
