// Finds the strongest effect between a value and its user. A walk in program order remembers where
// it last saw each kind of effect, so a value has crossed exactly those that came after it.
#pragma once

#include <cstdint>
#include <ctisel/ir/adaptor.hpp>
#include <ctisel/select/matcher/traits.hpp>
#include <ctisel/select/node_state.hpp>

namespace ctisel::inline v1::detail {

class effect_order {
public:
    constexpr void begin_block(std::uint32_t place) {
        last_load_ = last_trap_ = last_barrier_ = block_start_ = place;
    }

    /// For a node whose operation has an effect. It also gives the node its effect and its marks.
    [[gnu::always_inline]] constexpr void add(auto& own, std::uint32_t place, state_byte effect,
                                              access_mode access) {
        if (access == access_mode::trapping && effect < trap_effect) effect = trap_effect;
        if (access == access_mode::is_volatile) {
            effect = barrier_effect;
            own.set(is_volatile);
        }
        own.effect = effect;
        last_load_ = place;
        if (effect < trap_effect) return;
        own.set(must_emit);
        last_trap_ = place;
        if (effect == barrier_effect) last_barrier_ = place;
    }

    constexpr bool is_crossed_since(std::uint32_t place) const { return place < last_load_; }

    /// Either `no_effect` or `block_edge`.
    constexpr state_byte edge_since(std::uint32_t place) const {
        return place < block_start_ ? block_edge : state_byte{no_effect};
    }

    /// An `effect`, or `block_edge`.
    [[gnu::always_inline]] constexpr state_byte crossing_since(std::uint32_t place) const {
        return static_cast<state_byte>(unsigned{place < last_load_} + unsigned{place < last_trap_} +
                                       unsigned{place < last_barrier_} +
                                       unsigned{place < block_start_});
    }

private:
    // The place of the latest node that has each effect, or a stronger one.
    std::uint32_t last_load_ = 0;
    std::uint32_t last_trap_ = 0;
    std::uint32_t last_barrier_ = 0;
    std::uint32_t block_start_ = 0;
};

} // namespace ctisel::inline v1::detail
