// What the selector remembers about each value when it has a cache.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <ctisel/select/cache/operand_words.hpp>
#include <ctisel/select/cache/record_table.hpp>
#include <ctisel/select/node_state.hpp>
#include <type_traits>

namespace ctisel::inline v1::detail {

/// Nodes with the same view look the same to every pattern that reaches them.
using view_id = std::uint16_t;
/// The view of a node for which the cache had no room. It is in no key.
inline constexpr view_id unknown_view = 0xffff;

/// The cache serves the operations that declare at most this many operands.
inline constexpr std::size_t most_linked_operands = 3;

inline constexpr std::uint32_t no_place = 0xffffffff;

/// All that labelling decides, which the cache gives in one copy.
template <class State>
struct labelled_state : State {
    union {
        /// Nodes with the same choices are covered by the same rules. It is 0 if they are unknown.
        record_offset choices;
        /// After reduction, what emits the node. It is 0 if the programs of its rules must.
        record_offset tile;
    };
    view_id view;

    /// Marks in the low byte, and slots above.
    using needs = std::conditional_t<sizeof(State::demanded) == 1, std::uint16_t, std::uint64_t>;
    /// Those that give reduction some work. A reserved register is in some slots already.
    needs open_needs;

    bool is_needed() const {
        return ((needs{this->marks} | needs{this->demanded} << 8U) & open_needs) != 0;
    }
};

/// Each node is linked to its operands and has a copy of its payload, so that the later passes need
/// not ask the IR, and need not branch on the number of operands. Before labelling, its `rule` is
/// `no_rule` if the links do not tell all.
template <class State>
struct linked_state : labelled_state<State> {
    static constexpr std::size_t slot_count = sizeof(State::slots) / sizeof(State::slots[0]);

    /// The distance to each operand, in bytes. An absent operand is the node itself.
    std::array<std::int32_t, most_linked_operands> links;
    std::uint32_t next_place; ///< Of the next node that emission must visit.
    std::uint32_t next_block; ///< Where it starts a block, the place that starts the next.
    std::int64_t payload;
    std::array<operand_head, slot_count> registers; ///< By slot.

    using facts = node_facts<typename State::slot_mask>;

    /// Writes all that labelling reads.
    void reset(const facts& first) {
        static_cast<facts&>(*this) = first;
        this->uses = {};
        this->view = 0;
        this->open_needs = 0;
        links = {};
    }

    void link(std::size_t position, const linked_state& operand) {
        links[position] = static_cast<std::int32_t>(reinterpret_cast<const std::byte*>(&operand) -
                                                    reinterpret_cast<std::byte*>(this));
    }
    linked_state& operand(std::size_t position) {
        return *reinterpret_cast<linked_state*>(reinterpret_cast<std::byte*>(this) +
                                                links[position]);
    }

    std::uint32_t register_in(std::size_t slot) const { return register_of(registers[slot]); }
    void set_register(std::size_t slot, std::uint32_t value) {
        registers[slot] = head_of_register(value);
    }
};

} // namespace ctisel::inline v1::detail
