// Costs by `rule_id`. One selector serves every objective and processor, by reading their tables.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <ctisel/select/matcher/plan.hpp>

namespace ctisel::inline v1::detail {

struct declared_bytes {
    static constexpr std::int64_t of(const rule_model& rule) { return rule.cost.bytes; }
};
struct declared_cycles {
    static constexpr std::int64_t of(const rule_model& rule) { return rule.cost.cycles; }
};

using chunk_costs = bounded_list<std::uint16_t, rules_per_chunk>;

template <class Target, class Price>
constexpr chunk_costs price_chunk(std::size_t first, std::size_t end) {
    chunk_costs costs{};
    for (std::size_t id = first; id < end; ++id) {
        const variant& each = plan_of<Target>.variants.items[id];
        costs.items[id - first] =
            !each.is_conversion ? static_cast<std::uint16_t>(Price::of(*each.rule))
            : model_of<Target>.between_goals(each.from_goal, each.to_goal) == conversion::copy
                ? copy_cost
                : 0;
    }
    costs.size = end - first;
    return costs;
}

template <class Target, class Price, std::size_t Count = plan_of<Target>.variants.size>
inline constexpr auto rule_costs_of = [] {
    std::array<std::uint16_t, Count> costs{};
    std::uint16_t* next = costs.data();
    for (const chunk_costs* part : in_batches<price_chunk<Target, Price>, Count, rules_per_chunk>)
        for (std::size_t i = 0; i < part->size; ++i) *next++ = part->items[i];
    return costs;
}();

} // namespace ctisel::inline v1::detail
