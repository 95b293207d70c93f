// Selects functions until every rule has applied, and runs each through both reference
// interpreters.
#pragma once

#include "targets/common/rule_dags.hpp"
#include <ctisel/semantics/interpret/interpret_code.hpp>
#include <ctisel/semantics/interpret/interpret_ir.hpp>
#include <sstream>

namespace harness {

class rule_firing {
public:
    std::map<rule_name, std::size_t> hits;
    std::size_t functions = 0;
    std::size_t compared_runs = 0;
    std::vector<std::string> faults;

    /// Tries for `wanted` functions in which each rule applies, with random features and
    /// objectives.
    rule_firing(const subject& tested, std::size_t wanted) : tested_(tested) {
        const target_model& target = tested.facts.target;
        dag_maker maker(target, random_);
        for (const rule_model* rule : target.members.rules) {
            const feature_condition condition = condition_of(target.catalog, *rule->syntax);
            if (!target.features.is_possible(condition)) continue;
            const std::size_t& own = hits[{rule->name.view(), rule->alternative}];
            const std::size_t before = own;
            for (std::size_t tries = 0; own < before + wanted && tries < 3000 + 4 * wanted; ++tries)
                try_function(maker.make(*rule), options_for(condition), own);
        }
    }

private:
    select_options options_for(feature_condition condition) {
        const feature_set present = random_.features(tested_.facts.target.features, condition);
        return {.goal = random_.one_in(2) ? objective::size : objective::speed,
                .features = present};
    }

    /// A function only counts if the rule that it was made for applies, so every hit is checked.
    void try_function(const test_function& function, const select_options& options,
                      const std::size_t& own_hits) {
        const selected_code list = tested_.select_as_given(function.ir, options);
        if (!list.outcome) return;
        std::vector<std::size_t*> counts;
        for (const std::size_t number : list.applied)
            if (const auto found = hits.find(tested_.rules[number]); found != hits.end())
                counts.push_back(&found->second);
        if (std::ranges::find(counts, &own_hits) == counts.end()) return;
        for (std::size_t* count : counts) ++*count;
        ++functions;
        for (int run = 0; run < 3; ++run) compare(function, list);
    }

    static bool computes_floats(const graph& ir) {
        for (std::size_t i = 0; i < ir.size(); ++i)
            if (semantics::is_float_operation(ir.operation(ir.node_at(i)))) return true;
        return false;
    }

    void compare(const test_function& function, const selected_code& list) {
        environment world{.result_types = function.results, .junk = 0};
        for (const type_id type : function.parameters)
            world.arguments.push_back(
                {type, random_.one_in(6) ? random_.below(2) : random_.value()});
        const auto by_ir = [&] {
            return semantics::ir_interpreter<graph>(tested_.facts, function.ir, world).run();
        };
        const run_result expected = by_ir();
        world.junk = 1;
        // The IR's outcome is open if it calls, leaves its domain, or shows a NaN's payload.
        if (expected.end == run_end::unsupported || expected.end == run_end::out_of_domain ||
            (expected.end != run_end::malformed && !expected.is_matched_by(by_ir())))
            return;
        // Noise would give a NaN a third payload, to which the IR might be sensitive after all.
        world.junk = computes_floats(function.ir) ? random_.below(2) : random_.bits();
        const run_result actual =
            semantics::code_interpreter<code>(tested_.facts, list, world).run();
        ++compared_runs;
        if (expected.is_matched_by(actual)) return;
        std::ostringstream words;
        words << tested_.print(list, ".L") << std::hex << "on";
        for (const typed_value& each : world.arguments) words << ' ' << each.bits;
        for (const run_result* result : {&actual, &expected}) {
            words << (result == &actual ? " ends as " : ", and its IR as ") << int(result->end);
            for (const std::uint64_t value : result->returned) words << ' ' << value;
        }
        faults.push_back(words.str());
    }

    const subject& tested_;
    luck random_{1};
};

} // namespace harness
