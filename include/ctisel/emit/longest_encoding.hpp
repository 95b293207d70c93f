// An upper bound on the size of an instruction, whatever its operands are.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/check/encoding/parts.hpp>
#include <ctisel/model/members.hpp>

namespace ctisel::inline v1::detail {

struct longest_encoding {
    std::uint16_t bytes = 0;
    std::uint16_t entry_bytes = 0; ///< What each label adds to its `label_table`.

    constexpr void add(const longest_encoding& next) {
        bytes += next.bytes;
        entry_bytes += next.entry_bytes;
    }
    constexpr void admit(const longest_encoding& alternative) {
        if (alternative.bytes > bytes) bytes = alternative.bytes;
        if (alternative.entry_bytes > entry_bytes) entry_bytes = alternative.entry_bytes;
    }
};

constexpr longest_encoding longest_of(const target_members& members, const term& part) {
    using encodings::is;
    longest_encoding longest;
    if (is(part, encoding_word::unit)) return {static_cast<std::uint16_t>(part.value / 8)};
    if (part.kind == word::operation) return longest;
    if (is(part, encoding_word::piece_of)) {
        for (const instruction_model* form : members.forms)
            for_each_attribute(*form->encoding, [&](const term& piece) {
                if (piece.name == part.name) longest.admit(longest_of(members, piece));
            });
        return longest;
    }
    const bool is_choice = is(part, encoding_word::first_fit) || is(part, encoding_word::relaxed);
    for (const term* child : part.children) {
        const longest_encoding inner = longest_of(members, *child);
        is_choice ? longest.admit(inner) : longest.add(inner);
    }
    return is(part, encoding_word::label_table) ? longest_encoding{0, longest.bytes} : longest;
}

/// An instruction without an encoding has its declared `bytes`.
constexpr longest_encoding longest_of(const target_members& members,
                                      const instruction_model& instruction) {
    if (instruction.encoding->kind == word::encoding)
        return longest_of(members, *instruction.encoding);
    return {static_cast<std::uint16_t>(instruction.cost.bytes)};
}

} // namespace ctisel::inline v1::detail
