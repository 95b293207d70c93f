// The cheapest cover of a tree by plain enumeration, with absolute costs. It shares nothing with
// the selector but the model.
#pragma once

#include "select/listing.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <ctisel/ctisel.hpp>

namespace naive {

using namespace ctisel::detail;

struct exhaustive_search {
    static constexpr std::int64_t impossible = 1'000'000;

    const target_model& target;
    const test_dag& ir;
    ctisel::select_options options;

    /// `passed` has the goals that this node's chain of conversions already goes through.
    std::int64_t cheapest(ctisel::dag_value at, std::size_t goal, std::uint64_t passed = 0) const {
        const type_goals& own = target.goals.types[static_cast<std::size_t>(ir.type(at))];
        if (goal < own.first || goal >= std::size_t{own.first} + own.count ||
            ((passed >> goal) & 1U) != 0)
            return impossible;
        if (ir.operation(at) == ctisel::operation_id::argument && goal == own.for_arrivals)
            return 0;
        passed |= std::uint64_t{1} << goal;

        std::int64_t best = impossible;
        for (const rule_model* rule : target.members.rules) {
            const std::size_t given =
                rule->results.size == 0
                    ? 0
                    : target.goal_of(*rule->results[0].value_class, *rule->results[0].type);
            if (given != goal ||
                !condition_of(target.catalog, *rule->syntax).holds(options.features))
                continue;
            const std::int64_t own_cost =
                options.goal == ctisel::objective::size ? rule->cost.bytes : rule->cost.cycles;
            best = std::min(best, own_cost + cover(*rule, 0, at, passed));
        }
        for (std::size_t from = own.first; from < std::size_t{own.first} + own.count; ++from) {
            const conversion how = target.between_goals(from, goal);
            if (how != conversion::impossible)
                best =
                    std::min(best, (how == conversion::copy ? 1 : 0) + cheapest(at, from, passed));
        }
        return best;
    }

    std::int64_t cover(const rule_model& rule, std::size_t index, ctisel::dag_value at,
                       std::uint64_t passed) const {
        const pattern_node& wanted = rule.nodes[index];
        const term& source = *wanted.source;
        if (wanted.type->id != ir.type(at)) return impossible;
        // In a tree no value occurs twice.
        if (wanted.capture != ctisel::absent && rule.captures[wanted.capture].occurrences > 1)
            return impossible;
        if (source.kind == word::in)
            return cheapest(at, target.goal_of(*source.operand->value_class, *wanted.type), passed);
        if (ir.operation(at) != matched_operation(source)) return impossible;
        if (source.kind == word::lit) return ir.constant(at) == source.value ? 0 : impossible;
        if (source.kind != word::operation)
            return admits(*source.operand, ir.constant(at)) ? 0 : impossible;

        std::int64_t best = impossible;
        for (std::size_t swap = 0; swap <= (source.operation->has(commutes) ? 1U : 0U); ++swap) {
            std::int64_t sum = 0;
            for (std::size_t i = 0, child = index + 1;
                 i < source.operation->operand_count && sum < impossible;
                 ++i, child += rule.nodes[child].extent)
                sum += cover(rule, child, ir.operand(at, i ^ swap), 0);
            best = std::min(best, sum);
        }
        return best;
    }
};

} // namespace naive
