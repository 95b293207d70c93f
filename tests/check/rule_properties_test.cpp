// Compares the verdicts on conflicts and coverage with brute force, on random targets.
#include "brute_force.hpp"
#include "harness/catch.hpp"
#include "run_time_target.hpp"

#include <cstdlib>
#include <ctisel/check/chains.hpp>
#include <ctisel/check/conflicts/conflicts.hpp>
#include <ctisel/check/coverage/coverage.hpp>
#include <set>
#include <string>

namespace random_rules::rule_properties_test {

using ctisel::tag;

namespace {

/// CTISEL_SEEDS asks for a longer run.
unsigned seed_count() {
    const char* wanted = std::getenv("CTISEL_SEEDS"); // NOLINT(concurrency-mt-unsafe)
    return wanted == nullptr ? 250 : static_cast<unsigned>(std::stoul(wanted));
}

std::size_t position_of(const ctisel::text& name) { return std::stoul(std::string(name.view())); }

std::set<std::size_t> blamed_for(tag kind, const model::finding_list& found) {
    std::set<std::size_t> blamed;
    for (const ctisel::finding& each : found)
        if (each.tag == kind) blamed.insert(position_of(each.subject));
    return blamed;
}

model::finding_list conflicts_of(const run_time_target& target) {
    model::finding_list found{};
    for (std::size_t next = 0; next != model::not_found;) {
        const auto part = model::find_conflicts(target.index, next);
        append(found, part.result);
        next = part.next;
    }
    for (const model::doubt& open : found.doubts) {
        const model::search_outcome outcome = settle_conflict(target.index, open);
        REQUIRE(outcome.result != model::search_result::unknown);
        if (outcome.result == model::search_result::found) found.push(outcome.about);
    }
    return found;
}

/// The quick search decides most rules on so small a type, so this asks the thorough one about all.
std::set<std::size_t> blamed_thoroughly(const run_time_target& target, tag kind) {
    std::set<std::size_t> blamed;
    for (const model::rule_model* each : target.members.rules) {
        const model::search_result result =
            settle_conflict(target.index, {kind, each, each}).result;
        REQUIRE(result != model::search_result::unknown);
        if (result == model::search_result::found) blamed.insert(position_of(each->name));
    }
    return blamed;
}

std::set<std::size_t> without(std::set<std::size_t> all, const std::set<std::size_t>& some) {
    for (const std::size_t each : some) all.erase(each);
    return all;
}

std::vector<model::coverage_gap> gaps_of(const run_time_target& target, bool starts_thoroughly) {
    std::vector<model::coverage_gap> gaps;
    // The first signature is that of constants, and position 1 is the thorough search for it.
    for (std::size_t next = starts_thoroughly ? 1 : 0; next != model::not_found;) {
        const auto part = model::find_gaps(target.index, next);
        gaps.insert(gaps.end(), part.result.begin(), part.result.end());
        next = part.next;
    }
    return gaps;
}

/// The DAG that a gap's text shows.
value example_of(const model::coverage_gap& found) {
    std::string shown(found.dag.view());
    if (shown.starts_with("phi(")) shown.erase(0, 4);
    if (shown.starts_with("constant:i8 "))
        return {kind::constant, std::stoi(shown.substr(12)), home, {}};
    if (shown.starts_with("neg:i8(i8)")) return {kind::neg, 0, home, {value{}}};
    return {shown.starts_with("sub:i8(i8, i8)") ? kind::sub : kind::add,
            0,
            home,
            {value{}, {kind::leaf, 1, home, {}}}};
}

unsigned features_of(const model::coverage_gap& found) {
    std::string shown(found.circumstances.view());
    shown.resize(std::min(shown.size(), shown.find("without")));
    unsigned features = 0;
    for (const auto& [name, bit] : {std::pair{"older", older}, {"newer", newer}, {"rival", rival}})
        if (shown.find(name) != std::string::npos) features |= bit;
    return features;
}

bool is_always_selectable(const std::vector<rule>& rules, const value& root) {
    return std::ranges::all_of(
        feature_sets, [&](unsigned features) { return is_selectable(rules, root, features); });
}

/// The operations of the smallest DAGs that cannot be selected.
std::set<kind> uncovered_operations(const std::vector<rule>& rules) {
    std::set<kind> uncovered;
    for (int number = -farthest_constant; number <= farthest_constant; ++number)
        if (!is_always_selectable(rules, {kind::constant, number, home, {}}))
            uncovered.insert(kind::constant);
    for (const value& root : all_trees(1, {}))
        if (!is_always_selectable(rules, root)) uncovered.insert(root.is);
    return uncovered;
}

} // namespace

TEST_CASE("rules are hidden, tie and form free cycles exactly when brute force says so") {
    std::size_t rule_count = 0;
    std::size_t hidden_count = 0;
    std::size_t hidden_by_several = 0;
    std::size_t tie_count = 0;
    std::size_t cycle_count = 0;
    for (unsigned seed = 0; seed < seed_count(); ++seed) {
        CAPTURE(seed);
        const std::vector<rule> rules = generator(seed).rules();
        const auto target = std::make_unique<run_time_target>(rules);
        const auto& lowered = target->members.rules;
        REQUIRE(lowered.size == rules.size());
        REQUIRE(
            std::ranges::none_of(lowered, [](const auto* each) { return bool(each->problem); }));
        const ranking ranks_first = [&](std::size_t a, std::size_t b) {
            return outranks(*lowered[a], *lowered[b]) ||
                   (a < b && !outranks(*lowered[b], *lowered[a]));
        };

        std::set<std::size_t> tied;
        std::set<std::size_t> hidden;
        for (std::size_t i = 0; i < rules.size(); ++i) {
            for (std::size_t earlier = 0; earlier < i; ++earlier)
                if (ties(rules[i], rules[earlier])) tied.insert(i);
            if (!can_win(rules, i, ranks_first)) hidden.insert(i);
        }
        const model::finding_list found = conflicts_of(*target);
        REQUIRE(blamed_for(tag::ambiguous_rules, found) == tied);
        REQUIRE(without(blamed_for(tag::shadowed_rule, found), tied) == without(hidden, tied));
        REQUIRE(blamed_thoroughly(*target, tag::ambiguous_rules) == tied);
        REQUIRE(blamed_thoroughly(*target, tag::shadowed_rule) == hidden);
        const bool has_cycle =
            !blamed_for(tag::zero_cost_cycle, check_chains(target->index)).empty();
        REQUIRE(has_cycle == has_free_cycle(rules));

        for (const ctisel::finding& each : found)
            hidden_by_several += each.details[1].empty() ? 0U : 1U;
        rule_count += rules.size();
        hidden_count += without(hidden, tied).size();
        tie_count += tied.size();
        cycle_count += has_cycle ? 1 : 0;
    }
    // Every verdict must come up, or the comparison shows little.
    CHECK(hidden_count > rule_count / 10);
    CHECK(hidden_count < rule_count / 2);
    CHECK(hidden_by_several > seed_count() / 20);
    CHECK(tie_count > seed_count() / 20);
    CHECK(cycle_count > seed_count() / 100);
}

TEST_CASE("a target has gaps exactly where brute force finds them") {
    const std::vector<value> larger = all_trees(2, {3});
    std::size_t covered_count = 0;
    for (unsigned seed = 0; seed < seed_count(); ++seed) {
        CAPTURE(seed);
        std::vector<rule> rules = generator(seed).rules();
        // Few random targets have no gap, so some get a second helping.
        for (unsigned more = 1; more <= seed % 4 * 2; ++more)
            for (const rule& each : generator(seed + more * 100'000).rules()) rules.push_back(each);
        const auto target = std::make_unique<run_time_target>(rules);

        std::set<kind> reported;
        for (const model::coverage_gap& found : gaps_of(*target, seed % 8 < 4)) {
            CAPTURE(found.dag.view(), found.circumstances.view());
            REQUIRE_FALSE(found.is_undecided);
            REQUIRE_FALSE(is_selectable(rules, example_of(found), features_of(found)));
            reported.insert(example_of(found).is);
        }
        REQUIRE(reported == uncovered_operations(rules));
        if (!reported.empty()) continue;
        ++covered_count;
        for (std::size_t i = seed % 499; i < larger.size(); i += 499)
            REQUIRE(is_always_selectable(rules, larger[i]));
    }
    CHECK(covered_count > seed_count() / 20);
    CHECK(covered_count < seed_count() * 9 / 10);
}

} // namespace random_rules::rule_properties_test
