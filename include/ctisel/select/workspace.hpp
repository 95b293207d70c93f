// One selection's view of the IR and of its scratch memory. It fills in for the optional adaptor
// concepts, so that the passes need not ask which an IR has.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/ir/adaptor.hpp>
#include <ctisel/select/matcher/cost_range.hpp>
#include <ctisel/select/matcher/tables.hpp>
#include <ctisel/select/node_state.hpp>
#include <ctisel/select/selection.hpp>
#include <type_traits>

namespace ctisel::inline v1::detail {

template <class Target>
using state_for = node_state<goals_of<Target>.slot_count, slot_type_of<Target>>;

template <class State, class Ir>
using cell_for =
    std::conditional_t<ordered_ir<Ir>, State, unordered_node_state<State, typename Ir::node>>;

/// Features at run time, where they take a second word only if the target has so many.
template <class Target>
using present_features = bit_set<unsigned, (feature_model_of<Target>.count > 64 ? 128 : 64)>;

template <class Target>
constexpr present_features<Target> as_present(feature_set features) {
    return {features.bits, features.more_bits};
}

template <class Tables, class Ir, class State = state_for<typename Tables::target>>
struct workspace {
    using tables = Tables;
    using ir_type = Ir;
    using node = typename Ir::node;
    using state = State;

    /// No IR knows how wide a target's own types are.
    static constexpr bool are_constants_extended =
        verified_ir<Ir> && Tables::type_count == standard_type_count;

    const Ir& ir;
    cell_for<State, Ir>* cells;
    std::size_t size;
    present_features<typename Tables::target> features;
    const std::uint16_t* costs; ///< By `rule_id`.
    std::size_t order_size = 0;
    selection outcome{};

    /// Always false, so that a pass can return it.
    [[gnu::cold, gnu::noinline]] constexpr bool fail_at_index(select_error error,
                                                              std::size_t index) {
        if (outcome) outcome = {error, index};
        return false;
    }
    [[gnu::cold]] constexpr bool fail(select_error error, node at) {
        return fail_at_index(error, ir.index(at));
    }

    [[gnu::always_inline]] constexpr node node_at(std::size_t place) const {
        if constexpr (sequential_ir<Ir>) {
            return ir.node_with_index(place);
        } else if constexpr (ordered_ir<Ir>) {
            return ir.node_at(place);
        } else {
            return cells[place].in_order;
        }
    }

    [[gnu::always_inline]] constexpr std::size_t index_at(std::size_t place) const {
        return sequential_ir<Ir> ? place : ir.index(node_at(place));
    }

    [[gnu::always_inline]] void prefetch([[maybe_unused]] std::size_t index) const {
        if constexpr (requires { ir.prefetch(index); }) ir.prefetch(index);
    }

    constexpr state& state_of(node of, std::size_t result = 0) const {
        return cells[ir.index(of) + result];
    }

    [[gnu::always_inline]] constexpr node operand_node(node of, std::size_t position) const {
        if constexpr (multi_result_ir<Ir>) {
            return ir.definition(ir.operand(of, position));
        } else {
            return ir.operand(of, position);
        }
    }
    [[gnu::always_inline]] constexpr std::size_t operand_index(node of,
                                                               std::size_t position) const {
        if constexpr (requires { ir.value_index(ir.operand(of, position)); }) {
            return ir.value_index(ir.operand(of, position));
        } else if constexpr (multi_result_ir<Ir>) {
            return ir.index(operand_node(of, position)) +
                   ir.result_number(ir.operand(of, position));
        } else {
            return ir.index(ir.operand(of, position));
        }
    }
    /// False if an operand has no cell, or names a result that its node lacks, and so another's.
    constexpr bool is_a_result(node of, std::size_t position) const {
        return operand_index(of, position) < size && names_its_own_result(of, position);
    }
    constexpr bool names_its_own_result([[maybe_unused]] node of,
                                        [[maybe_unused]] std::size_t position) const {
        if constexpr (multi_result_ir<Ir> &&
                      !requires { ir.value_index(ir.operand(of, position)); }) {
            const std::size_t number = ir.result_number(ir.operand(of, position));
            return number < result_count(operand_node(of, position));
        } else {
            return true;
        }
    }
    [[gnu::always_inline]] constexpr state& operand_state(node of, std::size_t position) const {
        return cells[operand_index(of, position)];
    }

    [[gnu::always_inline]] constexpr std::size_t result_count(node of) const {
        return detail::result_count(ir, of);
    }
    constexpr type_id result_type(node of, [[maybe_unused]] std::size_t result) const {
        if constexpr (multi_result_ir<Ir>) {
            return ir.result_type(of, result);
        } else {
            return ir.type(of);
        }
    }

    constexpr std::uint32_t block_of([[maybe_unused]] node of) const {
        if constexpr (control_flow_ir<Ir>) {
            return ir.block(of);
        } else {
            return 0;
        }
    }
    /// For a node that accesses memory.
    constexpr access_mode access_of([[maybe_unused]] node of) const {
        if constexpr (access_mode_ir<Ir>) {
            return ir.access(of);
        } else {
            return access_mode::plain;
        }
    }
    constexpr access_mode access_of(node of, const operation_traits& traits) const {
        return traits.accesses_memory ? access_of(of) : access_mode::plain;
    }

    constexpr state& state_at(std::size_t place) const {
        if constexpr (sequential_ir<Ir>) {
            return cells[place];
        } else {
            return state_of(node_at(place));
        }
    }

    [[gnu::always_inline]] static constexpr bool is_further_result(const state& of) {
        return multi_result_ir<Ir> && Tables::has_further_results && of.is_further_result();
    }

    /// Visits each node's state once with its place, in order or backwards, until `visit` returns
    /// false. In a sequential IR it also visits each further result, which `is_further_result`.
    template <bool Backwards = false, class Visit>
    [[gnu::always_inline]] constexpr bool for_each_state(Visit visit) const {
        if constexpr (sequential_ir<Ir>) {
            state* const first = cells;
            const std::size_t end = Backwards ? not_found : order_size;
            for (std::size_t place = Backwards ? order_size - 1 : 0; place != end;
                 Backwards ? --place : ++place)
                if (!visit(first[place], place)) return false;
        } else {
            const state* previous = nullptr;
            for (std::size_t done = 0, count = order_size; done < count; ++done) {
                const std::size_t place = Backwards ? count - 1 - done : done;
                state& own = state_at(place);
                if (multi_result_ir<Ir> && &own == previous) continue;
                previous = &own;
                if (!visit(own, place)) return false;
            }
        }
        return true;
    }

    /// The same, with the nodes and without further results.
    template <bool Backwards = false, class Visit>
    [[gnu::always_inline]] constexpr bool for_each_node(Visit visit) const {
        return for_each_state<Backwards>([&](state& own, std::size_t place) {
            return is_further_result(own) || visit(node_at(place), own, place);
        });
    }
};

} // namespace ctisel::inline v1::detail
