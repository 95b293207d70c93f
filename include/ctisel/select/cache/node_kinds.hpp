// What the quick use analysis looks up for each operation: its kind, and its nodes' first facts.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/select/matcher/traits.hpp>
#include <ctisel/select/node_state.hpp>

namespace ctisel::inline v1::detail {

/// The common kinds of operation have code of their own.
enum class node_kind : std::uint8_t {
    constant,
    machine_register,
    other_leaf, ///< The last of the leaves.
    unary,
    binary,
    ternary,
    load, ///< The last that is one value with a fixed number of operands.
    store,
    jump,
    branch, ///< The last of the statements.
    call,
    phi,
    other,
};

constexpr node_kind kind_of(std::size_t operation, const operation_traits& traits) {
    if (operation == phi_leaf) return node_kind::phi;
    if (operation == constant_leaf) return node_kind::constant;
    if (operation == machine_register_leaf) return node_kind::machine_register;
    if (operation < machine_register_leaf) return node_kind::other_leaf;
    const auto is = [&](std::size_t operands, std::size_t results, effect with, bool accesses) {
        return traits.operand_count == operands && traits.result_count == results &&
               traits.effect == with && traits.accesses_memory == accesses;
    };
    if (traits.is_unusual) {
        const bool is_call = traits.takes_any && traits.gives_any && is(1, 0, barrier_effect, true);
        return is_call ? node_kind::call : node_kind::other;
    }
    if (is(1, 1, no_effect, false)) return node_kind::unary;
    if (is(2, 1, no_effect, false)) return node_kind::binary;
    if (is(3, 1, no_effect, false)) return node_kind::ternary;
    if (is(1, 1, load_effect, true)) return node_kind::load;
    if (is(2, 0, barrier_effect, true)) return node_kind::store;
    if (is(1, 0, barrier_effect, false)) return node_kind::jump;
    return is(2, 0, barrier_effect, false) ? node_kind::branch : node_kind::other;
}

/// It has a row for each standard operation, and then one for the number of any operation.
template <class Tables, class Facts>
struct operation_rows {
    static constexpr std::size_t count = standard_operation_count + Tables::operation_count;

    Facts facts[count]{};
    node_kind kinds[count]{};

    constexpr operation_rows() {
        for (std::size_t i = 0; i != count; ++i) {
            const std::uint16_t operation =
                i < standard_operation_count
                    ? Tables::standard_operations[i]
                    : static_cast<std::uint16_t>(i - standard_operation_count);
            facts[i].operation = operation;
            kinds[i] = node_kind::other;
            if (operation == unknown_number) continue;
            const operation_traits& traits = Tables::operations[operation];
            kinds[i] = kind_of(operation, traits);
            facts[i].set(pending);
            if (operation != phi_leaf && (traits.takes_any || !traits.is_one_value))
                facts[i].set(is_irregular);
        }
    }
};

} // namespace ctisel::inline v1::detail
