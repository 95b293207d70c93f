// A tile is all that a node's demanded goals come to: its rules and the rules of their forms,
// flattened into the nodes that they cover and templates of the operands that they emit. Reducing
// and emitting by a tile take a few short loops with no branch in them.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <ctisel/model/machine.hpp>
#include <ctisel/select/cache/linked_state.hpp>
#include <ctisel/select/cache/operand_words.hpp>
#include <ctisel/select/cache/record_table.hpp>
#include <ctisel/select/matcher/bytecode.hpp>
#include <span>

namespace ctisel::inline v1::detail {

/// Goes from one of a tile's parts to an operand, which becomes the next deep part.
template <class Needs>
struct tile_step {
    std::uint8_t from;
    std::uint8_t operand;
    Needs needs; ///< What the tile demands of it.
};

/// Where a word lies: so many bytes into the state of a part.
struct word_source {
    std::uint16_t part;
    std::uint16_t offset;

    friend bool operator==(word_source, word_source) = default;
};

/// Each word of the operand is a constant plus some bits of the source's word.
struct alignas(16) operand_template {
    std::uint64_t masks[2];
    std::uint64_t added[2];
    word_source source;
};

/// An operand that an expression gives. `parts` has the part at each position of its rule.
struct computed_operand {
    std::uint8_t position;
    rule_id rule;
    std::uint32_t offset;
    std::uint8_t parts[position_mask + 1];
};

/// The loop over an instruction's operands is unrolled this far.
inline constexpr std::size_t unrolled_operands = 8;

/// Its operands follow it, and then the tile's next instruction.
struct alignas(operand_template) tile_instruction {
    opcode code;
    std::uint8_t operand_count;
    std::uint8_t computed_count;
    bool is_simple; ///< It has no computed operands, and none beyond the unrolled ones.
    std::uint8_t first_computed;
    bool takes_extras; ///< The root's variadic results and operands, or a phi's, follow its own.
    bool is_last;
    std::uint16_t registers_before_extras;

    const operand_template* operands() const {
        return reinterpret_cast<const operand_template*>(this + 1);
    }
    const tile_instruction* next() const {
        return reinterpret_cast<const tile_instruction*>(operands() + operand_count);
    }
};

/// A register that the root has afterwards, made as the head of an operand is.
struct tile_result {
    operand_head mask;
    operand_head added;
    word_source source;
    std::uint8_t slot;
};

/// How a tile serves a root for which an earlier phi has reserved a register.
enum class for_a_phi : std::uint8_t { not_at_all, by_a_copy, in_its_one_register };

/// Its instructions follow it.
template <class SlotMask>
struct alignas(tile_instruction) tile {
    using needs = needs_for<SlotMask>;

    // For reduction.
    std::uint64_t cost;
    needs operand_needs[most_linked_operands];
    SlotMask demanded; ///< With the slots that the demanded ones are converted from.
    bool only_demands; ///< It folds no effect, and needs nothing of a third or a variadic operand.
    std::uint8_t step_count;
    std::uint16_t folded_effects; ///< A bit for each part that loses `must_emit`.
    tile_step<needs> steps[most_parts - first_deep_part];

    // For emission.
    for_a_phi serves;
    bool has_instructions;
    /// Most are. It has instructions, and each `is_simple`, has operands and takes no extras.
    bool is_plain;
    std::uint32_t register_count;
    tile_result result; ///< For every slot but those of the `other_results`.
    std::span<const tile_result> other_results;
    const computed_operand* computed;

    const tile_instruction* instructions() const {
        return reinterpret_cast<const tile_instruction*>(this + 1);
    }
};

/// In place of a tile's offset: none has been built yet, or the rules are too unusual for one.
inline constexpr record_offset unknown_tile = 0;
inline constexpr record_offset refused_tile = 1;

/// Finds a tile from a node's `choices` and its demands. With few slots, the choices are a table
/// that has an entry for every set of them.
template <std::size_t Slots>
class tile_index {
public:
    /// Returns the `choices` for some interned ones, or 0 if there is no room.
    static record_offset add_choices(record_table& records, const interned& choices) {
        if constexpr (!has_tables) {
            return records.offset_of(&choices);
        } else {
            const auto* const table = records.add<std::array<record_offset, 1U << Slots>>();
            return table == nullptr ? 0 : records.offset_of(table);
        }
    }

    static record_offset find(const record_finder& records, record_offset choices,
                              std::uint32_t demanded) {
        if constexpr (has_tables) {
            return records.at<record_offset>(choices)[demanded];
        } else {
            const auto* const found = records.find<record>(key_of(choices, demanded));
            return found == nullptr ? unknown_tile : found->number;
        }
    }

    static void publish(record_table& records, record_offset choices, std::uint32_t demanded,
                        record_offset tile) {
        if constexpr (has_tables) {
            records.at<record_offset>(choices)[demanded] = tile;
        } else if (auto* const added = records.insert<record>(key_of(choices, demanded))) {
            added->number = tile;
        }
    }

private:
    static constexpr bool has_tables = Slots <= 6;
    static_assert(sizeof(record_offset) << 6U <= leading_zeros);

    static record_key key_of(record_offset choices, std::uint32_t demanded) {
        return make_key(record_kind::tile, choices, demanded);
    }
};

} // namespace ctisel::inline v1::detail
