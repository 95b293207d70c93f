// The cheapest known rule for each goal of the node that is being labelled.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/select/node_state.hpp>
#include <limits>
#include <type_traits>

namespace ctisel::inline v1::detail {

constexpr std::int32_t clamp_cost(std::int32_t cost, std::int32_t limit = max_relative_cost) {
    if (static_cast<std::uint32_t>(cost + limit) > static_cast<std::uint32_t>(2 * limit))
        [[unlikely]]
        return cost < 0 ? -limit : limit;
    return cost;
}

/// A cost and a rule, packed as in a slot. A 64-bit host uses 64 bits, and need not clamp the cost.
using choice = std::conditional_t<sizeof(std::size_t) >= 8, std::int64_t, std::int32_t>;
inline constexpr choice unmatched = std::numeric_limits<choice>::max();

constexpr choice make_choice(std::int32_t cost, rule_id rule) {
    if constexpr (sizeof(choice) < 8) cost = clamp_cost(cost, 2 * max_relative_cost);
    return choice{cost} * 0x10000 + rule;
}

/// Packs a choice for a slot, with its cost relative to `base`.
constexpr std::int32_t stored(choice found, std::int32_t base = 0) {
    if (found == unmatched) return no_choice;
    return clamp_cost(cost_of(found) - base) * 0x10000 + rule_of(found);
}

template <std::size_t Slots>
struct choices {
    choice best[Slots];

    constexpr choices() {
        for (choice& each : best) each = unmatched;
    }

    constexpr void offer(std::size_t slot, choice offered) {
        best[slot] = offered < best[slot] ? offered : best[slot];
    }
};

} // namespace ctisel::inline v1::detail
