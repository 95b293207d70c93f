// The plan gives each key its cheapest way. It starts from what the target's rules offer, and
// relaxes the ways until no cost falls, as Bellman and Ford's algorithm does.
//
// A way costs more than each of its steps, and a constant operand never makes a key dearer. So the
// cost falls with every expansion that the pass enters, and it always comes to an end.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <ctisel/legalize/ways.hpp>
#include <ctisel/select/selection.hpp>

namespace ctisel::inline v1::detail::legalizing {

/// A cycle or a byte is this many units. Entering an expansion costs one, which breaks ties in
/// favour of the simpler way.
inline constexpr std::uint64_t cost_unit = 1024;

/// Any higher value is the position of a way, plus `first_way`.
enum choice : std::uint16_t {
    no_way,
    kept,      ///< The target's rules select it.
    regrouped, ///< It needs no code.
    inherited, ///< It goes the way of the key that knows less of the second operand.
    first_way,
};

struct plan {
    std::uint64_t costs[key_count]; ///< It is zero where there is no way.
    std::uint16_t choices[key_count];
    feature_condition features; ///< Which of the deciding features it has and lacks.
    objective goal;

    constexpr bool admits(const feature_condition& wanted) const {
        if (wanted.always_holds()) return true;
        return !share_feature(wanted.needs, features.lacks) &&
               !share_feature(wanted.lacks, features.needs);
    }

    /// It is zero if a step has no way, or if it would not be below `limit`.
    constexpr std::uint64_t cost_of(const way_graph& graph, const way& taken,
                                    std::uint64_t limit) const {
        std::uint64_t sum = 0;
        std::uint64_t dearest = 0;
        for (std::uint32_t i = taken.steps.first, end = taken.steps.end; i != end; ++i) {
            const way_step step = graph.steps.items[i];
            const std::uint64_t cost = costs[step.key];
            if (cost == 0 || cost >= limit) return 0;
            sum += cost * (goal == objective::speed ? step.speed_weight : step.size_weight);
            if (cost > dearest) dearest = cost;
        }
        const std::uint64_t total = 1 + (sum / once > dearest ? sum / once : dearest);
        return total < limit ? total : 0;
    }

    constexpr std::uint64_t known_cost(plan_key key) const {
        return costs[key] == 0 ? UINT64_MAX : costs[key];
    }

    /// What a way must stay below to be of use for a key. A rule may fold its neighbours, and an
    /// expansion may need constants in registers, and the costs show neither. So only a way at half
    /// its cost replaces a rule, unless that multiplies or divides by a constant.
    constexpr std::uint64_t limit_for(plan_key key) const {
        if (choices[deciding_key(key)] != kept) return known_cost(key);
        const bool is_strong =
            key % 8 != 0 && is_among(operation_sets::strong, static_cast<action>(key >> 6U));
        return is_strong ? costs[key] : costs[key] / 2;
    }

    /// The key whose choice decides for this one.
    constexpr plan_key deciding_key(plan_key key) const {
        while (choices[key] == inherited) --key;
        return key;
    }

    /// A guarded way serves only some constants. It is tried first, if it is the cheaper.
    constexpr std::uint64_t cost_as_shortcut(const way_graph& graph, const way& guarded) const {
        return guarded.is_guarded && admits(guarded.condition)
                   ? cost_of(graph, guarded, limit_for(guarded.key))
                   : 0;
    }

    constexpr void improve(plan_key key, std::uint64_t cost, unsigned how) {
        if (cost >= known_cost(key)) return;
        costs[key] = cost;
        choices[key] = static_cast<std::uint16_t>(how);
        if (key % 8 < static_cast<unsigned>(second_operand::one) &&
            !is_conversion(static_cast<action>(key >> 6U)))
            improve(key + 1, cost, inherited);
    }
};

constexpr plan start_plan(const target_offers& found, const way_graph& graph,
                          feature_condition features, objective goal) {
    plan made{{}, {}, features, goal};
    for (const offer& each : found.offers) {
        const std::int64_t cost = goal == objective::speed ? each.cost.cycles : each.cost.bytes;
        if (made.admits(each.condition)) made.improve(each.key, raw(cost) * cost_unit + 1, kept);
    }
    for (const plan_key key : graph.regroupings) made.improve(key, 1, regrouped);
    return made;
}

constexpr plan complete_plan(plan made, const way_graph& graph) {
    // A library call never takes the place of a rule, whatever it is thought to cost.
    bounded_list<std::uint16_t, max_ways> open{};
    for (std::size_t i = 0; i < graph.ways.size; ++i) {
        const way& each = graph.ways.items[i];
        if (!each.is_guarded && made.admits(each.condition) &&
            !(each.calls && made.costs[each.key] != 0))
            open.push(static_cast<std::uint16_t>(i));
    }
    for (bool changed = true; changed;) {
        changed = false;
        for (std::size_t i = 0; i != open.size; ++i) {
            const way& each = graph.ways.items[open.items[i]];
            const std::uint64_t cost = made.cost_of(graph, each, made.limit_for(each.key));
            if (cost == 0) continue;
            made.improve(each.key, cost, first_way + open.items[i]);
            changed = true;
        }
    }
    return made;
}

inline constexpr int max_deciding_features = 4;

/// It is the inverse of `number_of_features`.
constexpr feature_condition features_of_plan(feature_set deciding, std::size_t number) {
    feature_set present;
    for (const unsigned each : numbers_in(deciding)) {
        if (number % 2 != 0) present |= only_feature(each);
        number /= 2;
    }
    return {present, deciding - present};
}

} // namespace ctisel::inline v1::detail::legalizing
