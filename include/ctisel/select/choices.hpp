// The cheapest known rule for each goal of the node that is being labelled.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/select/node_state.hpp>
#include <limits>

namespace ctisel::inline v1::detail {

constexpr std::ptrdiff_t clamp_cost(std::ptrdiff_t cost, std::ptrdiff_t limit) {
    if (static_cast<std::size_t>(cost + limit) > static_cast<std::size_t>(2 * limit)) [[unlikely]]
        return cost < 0 ? -limit : limit;
    return cost;
}

/// A cost and a rule, packed as in a slot. A 64-bit host has room for any cost here.
using choice = std::ptrdiff_t;
inline constexpr choice unmatched = (std::numeric_limits<choice>::max)();

constexpr std::ptrdiff_t clamp_sum(std::ptrdiff_t cost) {
    return sizeof(choice) < 8 ? clamp_cost(cost, cost_of(unmatched) - 1) : cost;
}

constexpr choice make_choice(std::ptrdiff_t cost, rule_id rule) {
    return clamp_sum(cost) * 0x10000 + rule;
}

[[gnu::always_inline]] constexpr choice plus_cost(choice found, std::ptrdiff_t more) {
    if constexpr (sizeof(choice) < 8) return make_choice(cost_of(found) + more, rule_of(found));
    return found + more * 0x10000;
}

/// Packs a choice for a slot, with its cost relative to `base`.
template <class State>
constexpr typename State::slot_type stored(choice found, std::ptrdiff_t base = 0) {
    if (found == unmatched) return State::no_choice;
    return static_cast<typename State::slot_type>(
        clamp_cost(cost_of(found) - base, State::cost_limit) * 0x10000 + rule_of(found));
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
