// The first pass: checks the IR's form, counts uses, and notes what lies between each node and
// its users.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/select/detail/workspace.hpp>

namespace ctisel::detail {

/// Gives an IR that has none an order: each root after its operands, from left to right.
template <class Workspace>
constexpr bool find_order(Workspace& work) {
    std::size_t depth = 0;
    const auto visit = [&](typename Workspace::node next, typename Workspace::node user) {
        if (work.ir.index(next) >= work.size) return work.fail(select_error::malformed_ir, user);
        std::uint32_t& visits = work.state_of(next).place;
        if (visits++ != 0) return true; // A cycle is left for the survey to reject.
        work.cells[depth].on_stack = next;
        work.cells[depth++].next_operand = 0;
        return true;
    };
    for (const typename Workspace::node root : work.ir.roots()) {
        if (!visit(root, root)) return false;
        while (depth != 0) {
            auto& top = work.cells[depth - 1];
            if (top.next_operand == work.ir.operand_count(top.on_stack)) {
                work.cells[work.order_size++].in_order = top.on_stack;
                --depth;
            } else if (!visit(work.operand_node(top.on_stack, top.next_operand++), top.on_stack)) {
                return false;
            }
        }
    }
    return true;
}

template <class Workspace>
class survey {
    using tables = typename Workspace::tables;
    using node = typename Workspace::node;
    using state = typename Workspace::state;
    static constexpr bool is_ordered = ordered_ir<typename Workspace::ir_type>;

public:
    constexpr survey(Workspace& work, bool sink_extends)
        : work_(work), sink_extends_(sink_extends) {}

    constexpr bool run() {
        for (std::size_t i = 0; i < work_.size; ++i) static_cast<state&>(work_.cells[i]) = {};
        if constexpr (is_ordered) {
            work_.order_size = work_.ir.node_count();
        } else if (!find_order(work_)) {
            return false;
        }
        if (!work_.for_each_node([this](node next, std::size_t /*place*/) { return visit(next); }))
            return false;
        for (std::size_t place = 0; phis_left_ != 0; ++place) {
            const node next = work_.node_at(place);
            if (work_.state_of(next).operation != phi_leaf) continue;
            if (!visit_phi(next)) return false;
            --phis_left_;
        }
        for (const node root : work_.ir.roots()) {
            if (work_.ir.index(root) >= work_.size || !work_.state_of(root).has(pending))
                return work_.fail(select_error::malformed_ir, root);
            work_.state_of(root).add_use();
        }
        return true;
    }

private:
    [[gnu::always_inline]] constexpr bool visit(node at) {
        if (work_.ir.index(at) >= work_.size) return work_.fail(select_error::malformed_ir, at);
        const std::uint16_t operation = tables::number_of(work_.ir.operation(at));
        if (operation == unknown_number) return work_.fail(select_error::unknown_operation, at);
        const root_traits& traits = tables::roots[operation];
        ++place_;
        if (work_.block_of(at) != block_) {
            block_ = work_.block_of(at);
            block_start_ = last_barrier_ = last_hazard_ = place_++;
        }
        if (!(traits.is_one_value && work_.result_count(at) == 1
                  ? add_result(at, 0, operation)
                  : add_results(at, operation, traits)))
            return false;
        if (operation == machine_register_leaf && traits.is_given && !is_register_of_its_class(at))
            return work_.fail(select_error::malformed_ir, at);

        const std::size_t count = work_.ir.operand_count(at);
        if (count != traits.operand_count ||
            (traits.properties & (takes_any_operands | gives_any_results)) != 0) {
            if (count < traits.operand_count ||
                (count > traits.operand_count && (traits.properties & takes_any_operands) == 0))
                return work_.fail(select_error::malformed_ir, at);
            const bool has_extras =
                count > traits.operand_count || work_.result_count(at) > traits.result_count;
            if (has_extras && !sink_extends_)
                return work_.fail(select_error::sink_cannot_extend, at);
            if (operation == phi_leaf) return ++phis_left_ != 0;
        }
        for (std::size_t i = 0; i < count; ++i)
            if (!add_operand(at, i, traits)) return work_.fail(select_error::malformed_ir, at);
        if ((traits.properties & (memory_flags | traps | terminates | calls)) != 0)
            add_effects(at, traits.properties);
        return true;
    }

    constexpr bool add_results(node at, std::uint16_t operation, const root_traits& traits) {
        const std::size_t count = work_.result_count(at);
        const bool fits = (traits.properties & gives_any_results) != 0
                              ? count >= traits.result_count
                              : count == traits.result_count;
        if (!fits || count > work_.size - work_.ir.index(at))
            return work_.fail(select_error::malformed_ir, at);
        if (count == 0) return add_state(at, 0, operation, 0);
        for (std::size_t result = 0; result < count; ++result)
            if (!add_result(at, result, operation)) return false;
        return true;
    }

    [[gnu::always_inline]] constexpr bool add_result(node at, std::size_t result,
                                                     std::uint16_t operation) {
        const std::uint16_t type = tables::number_of(work_.result_type(at, result));
        if (type == unknown_number) return work_.fail(select_error::unknown_operation, at);
        return type == 0 ? work_.fail(select_error::malformed_ir, at)
                         : add_state(at, result, operation, type);
    }

    [[gnu::always_inline]] constexpr bool add_state(node at, std::size_t result,
                                                    std::uint16_t operation, std::uint16_t type) {
        state& added = work_.state_of(at, result);
        if (added.has(pending)) return work_.fail(select_error::malformed_ir, at);
        added.operation = operation;
        added.type = static_cast<small>(type);
        added.place = place_;
        added.marks = pending;
        return true;
    }

    constexpr bool is_register_of_its_class(node at) const {
        const std::uint8_t home = tables::types[work_.state_of(at).type].for_phis;
        const auto unit = static_cast<std::uint64_t>(work_.ir.constant(at));
        return home != absent && tables::goals[home].kind == goal_kind::one_register &&
               unit < max_register_units &&
               machine_data<typename tables::target>::classes[tables::goals[home].register_class]
                   .units.contains(static_cast<unsigned>(unit));
    }

    static constexpr unsigned since(const state& used, std::uint32_t place, unsigned hazard) {
        return used.place < place ? hazard : 0;
    }

    constexpr bool add_operand(node at, std::size_t position, const root_traits& traits) {
        const std::size_t index = work_.operand_index(at, position);
        if (index >= work_.size || !work_.is_a_result(at, position)) return false;
        state& used = work_.cells[index];
        if (!used.has(pending) || used.place == place_ || used.type == 0) return false;
        used.add_use();
        unsigned crossed = 0;
        if (used.place < last_hazard_)
            crossed = since(used, last_load_, load_hazard) | since(used, last_trap_, trap_hazard) |
                      since(used, last_barrier_, barrier_hazard) |
                      since(used, block_start_, block_hazard);
        if (!is_ordered) crossed |= any_hazard;
        // A rule may skip the operand that is not chosen, which would lose its trap.
        if ((traits.properties & chooses) != 0 && position != 0) crossed |= trap_hazard;
        if (crossed != 0) used.crossed = (used.crossed | crossed) & 0xfU;
        return true;
    }

    constexpr void add_effects(node at, unsigned properties) {
        state& own = work_.state_of(at);
        last_hazard_ = place_;
        const access_mode access =
            (properties & (loads | stores)) != 0 ? work_.access_of(at) : access_mode::plain;
        if ((properties & loads) != 0) {
            own.conflicts = barrier_hazard;
            last_load_ = place_;
        }
        if ((properties & traps) != 0 || access == access_mode::trapping) {
            own.conflicts = barrier_hazard | trap_hazard;
            own.set(must_emit);
            last_trap_ = place_;
        }
        if ((properties & (stores | side_effects | terminates | calls)) != 0 ||
            access == access_mode::is_volatile) {
            own.conflicts = any_hazard;
            own.set(access == access_mode::is_volatile ? must_emit | is_volatile : must_emit);
            last_barrier_ = place_;
        }
    }

    /// A phi's operands may come later in the order, so they wait until every node is known.
    constexpr bool visit_phi(node phi) {
        const std::size_t count = work_.ir.operand_count(phi);
        const std::uint8_t type = work_.state_of(phi).type;
        if (count == 0 || count % 2 != 0) return work_.fail(select_error::malformed_ir, phi);
        if (tables::types[type].for_phis == absent)
            return work_.fail(select_error::cannot_select, phi);
        for (std::size_t i = 0; i < count; ++i) {
            if (work_.operand_index(phi, i) >= work_.size || !work_.is_a_result(phi, i))
                return work_.fail(select_error::malformed_ir, phi);
            state& used = work_.operand_state(phi, i);
            if (!used.has(pending) ||
                (i % 2 == 0 ? used.operation != label_leaf : used.type != type))
                return work_.fail(select_error::malformed_ir, phi);
            if (i % 2 == 0) continue;
            used.add_use();
            used.demand(tables::goals[tables::types[type].for_phis].slot);
        }
        return true;
    }

    Workspace& work_;
    bool sink_extends_;
    std::size_t phis_left_ = 0;
    std::uint32_t block_ = 0;
    // Places in the order. A node has crossed whatever has a later place than its own.
    std::uint32_t place_ = 0;
    std::uint32_t block_start_ = 0;
    std::uint32_t last_load_ = 0;
    std::uint32_t last_trap_ = 0;
    std::uint32_t last_barrier_ = 0;
    std::uint32_t last_hazard_ = 0; ///< The latest of the four above.
};

} // namespace ctisel::detail
