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

template <class Target, class Ir>
using cell_for = std::conditional_t<ordered_ir<Ir>, state_for<Target>,
                                    unordered_node_state<state_for<Target>, typename Ir::node>>;

template <class Tables, class Ir>
struct workspace {
    using tables = Tables;
    using ir_type = Ir;
    using node = typename Ir::node;
    using state = state_for<typename Tables::target>;

    const Ir& ir;
    cell_for<typename Tables::target, Ir>* cells;
    std::size_t size;
    std::uint64_t features;
    const std::uint16_t* costs; ///< By `rule_id`.
    std::size_t order_size = 0;
    selection outcome{};

    /// Always false, so that a pass can return it.
    [[gnu::cold]] constexpr bool fail(select_error error, node at) {
        if (outcome) outcome = {error, ir.index(at)};
        return false;
    }

    constexpr node node_at(std::size_t place) const {
        if constexpr (ordered_ir<Ir>) {
            return ir.node_at(place);
        } else {
            return cells[place].in_order;
        }
    }

    constexpr state& state_of(node of, std::size_t result = 0) const {
        return cells[ir.index(of) + result];
    }

    constexpr node operand_node(node of, std::size_t position) const {
        if constexpr (multi_result_ir<Ir>) {
            return ir.definition(ir.operand(of, position));
        } else {
            return ir.operand(of, position);
        }
    }
    constexpr std::size_t operand_index(node of, std::size_t position) const {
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
        if (operand_index(of, position) >= size) return false;
        if constexpr (multi_result_ir<Ir> &&
                      !requires { ir.value_index(ir.operand(of, position)); }) {
            const std::size_t number = ir.result_number(ir.operand(of, position));
            return number < result_count(operand_node(of, position));
        } else {
            return true;
        }
    }
    constexpr state& operand_state(node of, std::size_t position) const {
        return cells[operand_index(of, position)];
    }

    constexpr std::size_t result_count(node of) const {
        if constexpr (multi_result_ir<Ir>) {
            return ir.result_count(of);
        } else {
            return ir.type(of) == type_id::none ? 0 : 1;
        }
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
    constexpr access_mode access_of([[maybe_unused]] node of) const {
        if constexpr (access_mode_ir<Ir>) {
            return ir.access(of);
        } else {
            return access_mode::plain;
        }
    }

    /// Visits each node once with its place, in order or backwards, until `visit` returns false.
    template <bool Backwards = false, class Visit>
    [[gnu::always_inline]] constexpr bool for_each_node(Visit visit) const {
        std::size_t previous = not_found;
        for (std::size_t done = 0, count = order_size; done < count; ++done) {
            const std::size_t place = Backwards ? count - 1 - done : done;
            const node next = node_at(place);
            const std::size_t index = ir.index(next);
            if (multi_result_ir<Ir> && index == previous) continue;
            previous = index;
            if (!visit(next, place)) return false;
        }
        return true;
    }
};

} // namespace ctisel::inline v1::detail
