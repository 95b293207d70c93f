#include "targets/common/rule_checks.hpp"

#include "harness/catch.hpp"
#include "targets/common/rule_firing.hpp"
#include <iostream>

namespace harness {

void check_none(const std::vector<std::string>& faults) {
    std::string first_few;
    for (std::size_t i = 0; i < std::min<std::size_t>(faults.size(), 12); ++i)
        first_few += faults[i] + '\n';
    INFO(first_few);
    CHECK(faults.size() == std::size_t{0});
}

void fire_rules(const subject& tested, std::size_t hits_for_each) {
    const rule_firing run(tested, hits_for_each);
    check_none(run.faults);
    CHECK(run.compared_runs > run.functions);

    // A declaration stands if any of its alternatives can win.
    std::map<std::string_view, std::size_t> declarations;
    std::size_t fired = 0;
    for (const auto& [rule, count] : run.hits) {
        declarations[rule.name] += count;
        if (count != 0) ++fired;
        if (count == 0) std::cout << "never: " << rule.name << ", " << rule.alternative << '\n';
    }
    std::vector<std::string> idle;
    for (const auto& [name, count] : declarations)
        if (count == 0) idle.emplace_back(name);
    check_none(idle);
    std::cout << tested.name << ": " << fired << " of " << run.hits.size() << " rules fired, in "
              << run.functions << " functions; " << run.compared_runs << " runs compared\n";
}

void test_rules(const subject& tested) {
    using namespace semantics;
    for (const rule_model* rule : tested.facts.target.members.rules) {
        // The compiler's few inputs must also include some that meet the preconditions.
        for (const std::uint64_t inputs : {0U, 500U}) {
            const rule_test test = test_rule(tested.facts, *rule, inputs);
            INFO(test.rule.view() << ": " << describe(test.difference).view());
            CHECK(describe(test.obstacle) == describe(obstacle::none));
            CHECK_FALSE(test.failed());
        }
    }
}

} // namespace harness
