// Costs by `rule_id`. One selector serves every objective and processor, by reading their tables.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <ctisel/select/matcher/plan.hpp>
#include <initializer_list>
#include <utility>

namespace ctisel::inline v1::detail {

struct declared_bytes {
    static constexpr std::int64_t of(const rule_model& rule) { return rule.cost.bytes; }
};
struct declared_cycles {
    static constexpr std::int64_t of(const rule_model& rule) { return rule.cost.cycles; }
};

using chunk_costs = bounded_list<std::uint16_t, rules_per_chunk>;

template <class Price>
constexpr chunk_costs price_chunk(const target_model& target, const matcher_plan& plan,
                                  std::size_t number) {
    chunk_costs costs{};
    for (std::size_t id = number * rules_per_chunk;
         id < plan.variants.size && costs.size < rules_per_chunk; ++id) {
        const variant& each = plan.variants.items[id];
        if (!each.is_conversion) {
            costs.push(static_cast<std::uint16_t>(Price::of(*each.rule)));
        } else {
            const bool copies =
                target.between_goals(each.from_goal, each.to_goal) == conversion::copy;
            costs.push(copies ? copy_cost : 0);
        }
    }
    return costs;
}

template <class Target, class Price, std::size_t Number>
inline constexpr chunk_costs chunk_costs_of =
    price_chunk<Price>(model_of<Target>, plan_of<Target>, Number);

template <class Target, class Price, std::size_t... Number>
constexpr auto join_costs(std::index_sequence<Number...> /*chunks*/) {
    std::array<std::uint16_t, plan_of<Target>.variants.size> costs{};
    std::uint16_t* next = costs.data();
    for (const chunk_costs* part :
         std::initializer_list<const chunk_costs*>{&chunk_costs_of<Target, Price, Number>...})
        for (const std::uint16_t cost : *part) *next++ = cost;
    return costs;
}

template <class Target, class Price>
inline constexpr auto rule_costs_of =
    join_costs<Target, Price>(std::make_index_sequence<plan_of<Target>.chunk_count()>());

} // namespace ctisel::inline v1::detail
