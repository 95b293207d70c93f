// A tile is all that a node's demanded goals come to: its rules and the rules of their forms,
// flattened into the nodes that they cover and templates of the operands that they emit. Reducing
// and emitting by a tile take a few short loops with no branch in them.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <ctisel/model/machine.hpp>
#include <ctisel/select/cache/operand_words.hpp>
#include <ctisel/select/cache/record_table.hpp>
#include <ctisel/select/matcher/bytecode.hpp>

namespace ctisel::inline v1::detail {

/// A tile's nodes are its places, numbered from the root at 0. One further place stands for the
/// first of its new registers.
inline constexpr std::uint8_t most_places = 24;
inline constexpr std::uint8_t new_registers = most_places;

/// Goes from a place to one of its operands, which becomes the next place.
template <class SlotMask>
struct tile_step {
    std::uint8_t from;
    std::uint8_t operand;
    SlotMask demanded;
    bool folds_effect; ///< The node loses `must_emit`.
};

/// Where a word lies: so many bytes into the state at a place.
struct word_source {
    std::uint16_t place;
    std::uint16_t offset;

    friend bool operator==(word_source, word_source) = default;
};

/// Each word of the operand is a constant plus some bits of the source's word.
struct alignas(16) operand_template {
    std::uint64_t masks[2];
    std::uint64_t added[2];
    word_source source;
};

/// An operand that an expression gives. `places` has the place of each position of its rule.
struct computed_operand {
    std::uint8_t position;
    rule_id rule;
    std::uint32_t offset;
    std::uint8_t places[position_mask + 1];
};

struct tile_instruction {
    opcode code;
    std::uint8_t operand_count;
    std::uint8_t computed_count;
    bool takes_extras; ///< The root's variadic results and operands, or a phi's, follow its own.
    std::uint16_t registers_before_extras;
};

/// A register that the root has afterwards, made as the head of an operand is.
struct tile_result {
    operand_head mask;
    operand_head added;
    word_source source;
    std::uint8_t slot;
};

/// A node's choices and demands decide its own rules, but each form among their leaves has a rule
/// of its own. So a tile is found in stages: each reads one form's rule, the key of the next.
struct tile_stage : record {
    /// The operands that lead to the form, two bits each, with the first lowest and a 1 above the
    /// last. At the last stage it is one of the two values below.
    std::uint32_t path;
    std::uint8_t slot;

    static constexpr std::uint32_t is_a_tile = 0;
    static constexpr std::uint32_t has_no_tile = 1; ///< The rules are too unusual.
};

/// A loop over two pointers has the fewest instructions.
template <class Element>
struct pointer_range {
    const Element* first;
    const Element* last;

    const Element* begin() const { return first; }
    const Element* end() const { return last; }
};

/// How a tile serves a root for which an earlier phi has reserved a register.
enum class for_a_phi : std::uint8_t { not_at_all, by_a_copy, in_its_one_register };

template <class SlotMask>
struct tile : tile_stage {
    /// It neither folds an effect nor has a variadic root.
    bool only_demands;
    /// It has instructions, none with computed operands or extras, and a new register as its
    /// result.
    bool is_simple;
    for_a_phi serves;
    SlotMask demanded; ///< With the slots that the demanded ones are converted from.
    std::uint32_t register_count;
    std::uint64_t cost;
    pointer_range<tile_step<SlotMask>> steps;
    pointer_range<tile_instruction> instructions;
    const operand_template* operands;
    tile_result result; ///< For every slot but those of the `other_results`.
    pointer_range<tile_result> other_results;
    const computed_operand* computed;
};

/// Finds the first stage from a node's `choices` and its demands. With few slots, the choices are a
/// table that has an entry for every set of them.
template <std::size_t Slots>
struct first_stages {
    static constexpr bool are_tables = Slots <= 6;

    /// Returns the `choices` for some interned ones, or 0 if there is no room.
    static record_offset add(record_table& records, const interned& choices) {
        if constexpr (!are_tables) {
            return records.offset_of(&choices);
        } else {
            const auto* const table = records.add<std::array<record_offset, 1U << Slots>>();
            return table == nullptr ? 0 : records.offset_of(table);
        }
    }

    /// Returns 0 if there is none yet.
    static record_offset find(const record_finder& records, record_offset choices,
                              std::uint32_t demanded) {
        if constexpr (are_tables) {
            return choices == 0 ? 0 : records.at<record_offset>(choices)[demanded];
        } else {
            const auto* const found = records.find<record>(key_of(choices, demanded));
            return found == nullptr ? 0 : records.offset_of(found);
        }
    }

    static void publish(record_table& records, record_offset choices, std::uint32_t demanded,
                        tile_stage& added) {
        if constexpr (are_tables) {
            records.at<record_offset>(choices)[demanded] = records.offset_of(&added);
        } else {
            records.publish(key_of(choices, demanded), added);
        }
    }

private:
    static record_key key_of(record_offset choices, std::uint32_t demanded) {
        return make_key(record_kind::first_tile, choices, demanded);
    }
};

constexpr record_key further_stage_key(record_offset stage, rule_id form_rule) {
    return make_key(record_kind::further_tile, std::uint64_t{stage} << 16U | form_rule);
}

} // namespace ctisel::inline v1::detail
