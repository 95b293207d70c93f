// The cases that every bundled target runs. Those tagged [.long] are the full runs behind
// docs/semantics.md; see tools/prove.
#include "harness/catch.hpp"
#include "targets/common/assembler.hpp"
#include "targets/common/instruction_trial.hpp"
#include "targets/common/mutants.hpp"
#include "targets/common/rule_checks.hpp"
#include <ctisel/emit/encoding_values.hpp>
#include <ctisel/semantics/prove/prove.hpp>
#include <iostream>

namespace harness::cases_test {
namespace {

using namespace semantics;

void for_each_subject(const auto& test) {
    REQUIRE_FALSE(subjects().empty());
    for (const subject& tested : subjects()) {
        INFO(tested.name);
        test(tested);
    }
}

void compare_with_assembler(const subject& tested, std::size_t count_for_each) {
    constexpr std::size_t at_once = 40; // More would put the symbols beyond a short call's reach.
    for (std::size_t done = 0; done < count_for_each; done += at_once) {
        const assembler_comparison comparison(tested, at_once, done + 1);
        CHECK(comparison.forms_seen.size() == tested.tables.forms.size());
        check_none(comparison.differences());
    }
    std::cout << tested.name << ": " << tested.facts.target.instructions.size << " instructions, "
              << count_for_each << " samples of each assembled\n";
}

bool has_meaning(const instruction_model& instruction) {
    return instruction.has_meaning || instruction.pattern->kind == word::pattern;
}

/// All but the calls of library routines, whose meaning is that of the routine, and those that have
/// no meaning: register lists, and the parts of a pool.
std::vector<pairing> runnable_instructions(const subject& tested) {
    std::vector<pairing> all;
    for (std::size_t number = 0; number < tested.facts.target.instructions.size; ++number)
        if (const instruction_traits& traits = tested.tables[opcode_at(number)];
            (!traits.is_call || traits.is_variadic) &&
            has_meaning(*tested.facts.target.instructions[number]))
            all.push_back({number, number});
    return all;
}

void run_instructions(const subject& tested, std::size_t trials) {
    constexpr std::size_t at_once = 50;
    const std::vector<pairing> all = runnable_instructions(tested);
    for (std::size_t done = 0; done < trials; done += at_once) {
        auto differences = compare_with_processor(tested, all, std::min(at_once, trials), done);
        std::erase(differences, "");
        check_none(differences);
    }
    std::cout << tested.name << ": " << all.size() << " instructions, " << trials << " trials each"
              << (runs_natively(tested.isa) ? "\n" : " under qemu\n");
}

struct tally {
    std::size_t tried = 0;
    std::size_t refuted = 0;
    std::size_t caught = 0; ///< Of the refuted, by the inputs that the compiler tries.
    std::size_t timed_out = 0;
};

/// Judges the same number of mutants of each kind, chosen at random.
std::map<std::string_view, tally> judge_mutants(const subject& tested, std::size_t each_kind,
                                                unsigned seconds) {
    mutation::mutants pool(tested.facts.target);
    std::shuffle(pool.all.begin(), pool.all.end(), std::mt19937_64(2));
    const solver z3("z3", seconds);
    std::map<std::string_view, tally> tallies;
    for (const mutation::mutant& each : pool.all) {
        if (tallies[each.kind].tried == each_kind) continue;
        const rule_model rule = each.rule();
        const rule_test test = test_rule(tested.facts, rule);
        if (test.obstacle != obstacle::none) continue;
        const rule_proof proof = prove_rule(tested.facts, rule, z3);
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

TEST_CASE("LLVM's assembler makes the encoder's bytes of every instruction", "[.assembler]") {
    for_each_subject([](const subject& tested) { compare_with_assembler(tested, 40); });
}

TEST_CASE("LLVM's assembler exposes wrong bytes", "[.assembler]") {
    for_each_subject([](const subject& tested) {
        assembler_comparison comparison(tested, 1, 1);
        comparison.corrupt();
        CHECK(comparison.differences().size() == comparison.sample_count());
    });
}

TEST_CASE("each instruction does what its meaning says", "[.processor]") {
    for_each_subject([](const subject& tested) { run_instructions(tested, 16); });
}

TEST_CASE("the processor exposes a meaning that belongs to another instruction", "[.processor]") {
    for_each_subject([](const subject& tested) {
        const auto& instructions = tested.facts.target.instructions;
        std::vector<pairing> swapped;
        for (const pairing& each : runnable_instructions(tested)) {
            const auto& operands = instructions[each.meant]->operands;
            for (std::size_t other = each.meant; operands.size != 0 && other-- > 0;) {
                if (!std::ranges::equal(operands, instructions[other]->operands) ||
                    fingerprint(*instructions[each.meant]->encoding) ==
                        fingerprint(*instructions[other]->encoding))
                    continue;
                swapped.push_back({each.meant, other});
                break;
            }
        }
        REQUIRE(swapped.size() >= 10);
        // A few instructions differ only on rare inputs, or not at all.
        const auto unexposed =
            std::ranges::count(compare_with_processor(tested, swapped, 16, 0), std::string());
        CHECK(10 * unexposed <= std::ssize(swapped));
    });
}

TEST_CASE("every rule fires, and what is selected computes what its IR does") {
    for_each_subject([](const subject& tested) { fire_rules(tested, 2); });
}

TEST_CASE("every rule passes its tests") { for_each_subject(test_rules); }

TEST_CASE("every claim of the convention passes its tests") {
    for_each_subject([](const subject& tested) {
        std::size_t claims = 0;
        claim_finder(tested.facts, tested.convention, [&](const convention_claim& claim) {
            const rule_test test = test_rule(tested.facts, claim, 500);
            if (test.obstacle != obstacle::none && is_waived(claim, tag::untested_rule)) return;
            INFO(name_of(claim).view() << ": " << describe(test.difference).view());
            CHECK(describe(test.obstacle) == describe(obstacle::none));
            CHECK_FALSE(test.failed());
            ++claims;
        }).run();
        CHECK(claims >= 10);
    });
}

TEST_CASE("every peephole and short form passes its tests") {
    for_each_subject([](const subject& tested) {
        for (const peephole_model* each : tested.peepholes) {
            const rule_test test = test_rule(tested.facts, *each, 500);
            INFO(test.rule.view() << ": " << describe(test.difference).view());
            CHECK(describe(test.obstacle) == describe(obstacle::none));
            CHECK_FALSE(test.failed());
        }
    });
}

TEST_CASE("z3 refutes none of a sample of the rules", "[.solver]") {
    for_each_subject([](const subject& tested) {
        const solver z3("z3", 2);
        const auto& rules = tested.facts.target.members.rules;
        std::size_t proved = 0;
        for (std::size_t i = 0; i < rules.size; i += rules.size / 20) {
            const rule_proof proof = prove_rule(tested.facts, *rules[i], z3);
            INFO(proof.rule.view() << ": " << proof.reason);
            if (proof.status == proof_status::proved) ++proved;
            CHECK(
                (proof.status == proof_status::proved || proof.status == proof_status::timed_out));
        }
        CHECK(proved >= 15);
    });
}

TEST_CASE("testing catches a few mutants of each kind", "[.solver]") {
    const tally all = judge_mutants(subjects().front(), 4, 2)["all"];
    CHECK(all.refuted >= 8);
    CHECK(all.caught + 2 >= all.refuted);
}

TEST_CASE("assembler", "[.long]") {
    for_each_subject([](const subject& tested) { compare_with_assembler(tested, 1000); });
}

TEST_CASE("processor", "[.long]") {
    for_each_subject([](const subject& tested) { run_instructions(tested, 1000); });
}

TEST_CASE("firing", "[.long]") {
    for_each_subject([](const subject& tested) { fire_rules(tested, 100); });
}

TEST_CASE("mutants", "[.long]") {
    for_each_subject([](const subject& tested) {
        auto tallies = judge_mutants(tested, 100, 5);
        for (const auto& [kind, counts] : tallies)
            std::cout << tested.name << ", " << kind << ": " << counts.tried << " tried, "
                      << counts.timed_out << " timed out, " << counts.refuted << " refuted, "
                      << counts.caught << " of those caught\n";
        CHECK(tallies["all"].tried >= 300);
        CHECK(100 * tallies["all"].caught >= 95 * tallies["all"].refuted);
    });
}

} // namespace harness::cases_test
