// The plans as the pass reads them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/legalize/key.hpp>
#include <span>
#include <string_view>

namespace ctisel::inline v1 {

/// A function that a target's code may call. It takes the operands of one operation.
struct library_routine {
    std::string_view name;
    operation_id operation = operation_id::unknown;
    type_id result = type_id::none;
    type_id operand = type_id::none;
};

namespace detail::legalizing {

struct program {
    program_header header;
    std::uint16_t first_node;
};

/// A key may have several, of which all but the last have guards.
struct plan_entry {
    static constexpr std::uint16_t keeps = UINT16_MAX;

    plan_key key;
    std::uint16_t program; ///< It is a position among the programs, or `keeps`.
    std::uint16_t routine; ///< If the program calls one, this is its position.
};

/// For one operation, the `type_set`s of the first results for which the pass may have work.
struct suspect_types {
    std::uint16_t with_constant; ///< It includes the other set.
    std::uint16_t always;
};

struct plan_table {
    list<plan_entry> entries;      ///< They are sorted by key.
    const suspect_types* suspects; ///< By operation.
};

struct legalizer_tables {
    type_layout layout;
    table_indices indices;
    const node_code* nodes;
    const program* programs;
    const plan_table* plans;
};

/// Packs the deciding features that are present, with the lowest as bit 0.
template <class Features>
constexpr std::size_t number_of_features(Features deciding, Features present) {
    std::size_t number = 0;
    std::size_t bit = 1;
    for (const unsigned each : deciding) {
        if (present.contains(each)) number |= bit;
        bit *= 2;
    }
    return number;
}

} // namespace detail::legalizing
} // namespace ctisel::inline v1
