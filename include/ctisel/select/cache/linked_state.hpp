// What the selector remembers about each value when it has a cache.
#pragma once

#include <array>
#include <bit>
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

/// How many bytes into the scratch memory a node's state lies.
using cell_offset = std::uint32_t;

/// The nodes that a tile reaches are its parts: first its root, then the root's operands, and then
/// those further down.
inline constexpr std::size_t first_deep_part = 1 + most_linked_operands;
inline constexpr std::size_t most_parts = first_deep_part + 10;

/// Marks a node whose label does not follow from its key. The blocks are listed, so this is free.
inline constexpr mark has_no_key = starts_block;

/// A node's marks in the low byte, and its demanded slots above.
template <class SlotMask>
using needs_for = std::conditional_t<sizeof(SlotMask) == 1, std::uint16_t, std::uint64_t>;

/// All that labelling decides, which the cache gives by copying.
template <class State>
struct labelled_state : State {
    using facts = node_facts<typename State::slot_mask>;
    using needs = needs_for<typename State::slot_mask>;

    struct alignas(operand_head) label_summary {
        view_id view;
        /// Those that give reduction some work. A reserved register is in some slots already.
        needs open_needs;
        needs root_needs; ///< What being a root adds. It is 0 if the ordinary reducer must say.
    };

    union {
        /// Nodes with the same choices are covered by the same rules. It is 0 if they are unknown.
        record_offset choices;
        /// After reduction, what emits the node. It is 0 if the programs of its rules must.
        record_offset tile;
    };
    union {
        label_summary summary;
        operand_head first_new_register; ///< Of its tile, while that is emitted.
    };

    static constexpr needs needs_of(unsigned marks, std::uint32_t slots) {
        return static_cast<needs>(marks | std::uint64_t{slots} << 8U);
    }
    bool is_needed() const {
        return (needs_of(this->marks, this->demanded) & summary.open_needs) != 0;
    }
    void add_needs(needs more) {
        if constexpr (sizeof(needs) == 2 && is_little_endian) {
            // `is_needed` reads both bytes at once, and would have to wait for a store of one.
            auto* const both = reinterpret_cast<std::byte*>(this) + offsetof(facts, marks);
            const needs all = read_word<needs>(both) | more;
            __builtin_memcpy(both, &all, sizeof all);
        } else {
            this->set(more & 0xffU);
            this->demanded |= static_cast<typename State::slot_mask>(more >> 8U);
        }
    }
};

/// Each node is linked to its operands and has a copy of its payload, so that the later passes need
/// not ask the IR, and need not branch on the number of operands.
template <class State>
struct linked_state : labelled_state<State> {
    static constexpr std::size_t slot_count = sizeof(State::slots) / sizeof(State::slots[0]);

    using register_array = std::array<operand_head, slot_count>;

    struct links_and_registers {
        cell_offset links[first_deep_part];
        register_array registers; ///< By slot.
    };

    std::uint32_t next_place; ///< Of the next node that emission must visit.
    std::uint32_t next_block; ///< Where it starts a block, the place that starts the next.
    std::int64_t payload;
    union {
        /// Linking writes the node and its operands, with the node itself for an absent one.
        /// Reduction adds the deep parts of its tile.
        cell_offset parts[most_parts];
        /// Once the tile is emitted, its results take the room of those.
        links_and_registers emitted;
    };

    void unlink(cell_offset own) {
        for (std::size_t i = 0; i != first_deep_part; ++i) parts[i] = own;
        this->summary = {};
    }
    void link(std::size_t position, cell_offset operand) { parts[1 + position] = operand; }
    cell_offset link_to(std::size_t position) const { return parts[1 + position]; }

    std::uint32_t register_in(std::size_t slot) const {
        return register_of(emitted.registers[slot]);
    }
    operand operand_in(std::size_t slot, std::uint8_t register_class, bool is_output) const {
        const std::array words{emitted.registers[slot] |
                                   head_of({operand_kind{}, register_class, is_output}),
                               std::uint64_t{0}};
        return std::bit_cast<operand>(words);
    }
    void set_register(std::size_t slot, std::uint32_t value) {
        emitted.registers[slot] = head_of_register(value);
    }
};

/// Follows links. A hot loop keeps a copy of it in a register.
template <class State>
struct cell_finder {
    std::byte* start;

    State& operator[](cell_offset offset) const {
        return *reinterpret_cast<State*>(start + offset);
    }
    cell_offset offset_of(const State& cell) const {
        return static_cast<cell_offset>(reinterpret_cast<const std::byte*>(&cell) - start);
    }
};

} // namespace ctisel::inline v1::detail
