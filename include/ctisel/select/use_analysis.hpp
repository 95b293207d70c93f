// Use analysis is the first pass. One walk in program order checks that the IR is well formed,
// counts each value's uses, and records the strongest effect between a value and its user.
// Only the last user is recorded, which is enough: it is the farthest away.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/select/effect_order.hpp>
#include <ctisel/select/workspace.hpp>
#include <span>
#include <utility>

namespace ctisel::inline v1::detail {

/// Orders an IR that has no order of its own: a post-order walk from each root, left to right.
template <class Workspace>
constexpr bool find_order(Workspace& work) {
    std::size_t depth = 0;
    const auto visit = [&](typename Workspace::node next, typename Workspace::node user) {
        if (work.ir.index(next) >= work.size) return work.fail(select_error::malformed_ir, user);
        // A cycle is left for use analysis to reject.
        if (work.state_of(next).place() != 0) return true;
        work.state_of(next).set_place(1);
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

/// Whether an operation may have so many operands and results.
[[gnu::always_inline]] constexpr bool allows_counts(const operation_traits& traits,
                                                    std::size_t operands, std::size_t results) {
    return (results == traits.result_count ||
            (results > traits.result_count && traits.gives_any)) &&
           (operands == traits.operand_count ||
            (operands > traits.operand_count && traits.takes_any));
}

template <class Workspace>
class use_analysis {
    using tables = typename Workspace::tables;
    using node = typename Workspace::node;
    using state = typename Workspace::state;
    static constexpr bool is_ordered = ordered_ir<typename Workspace::ir_type>;
    static constexpr bool is_sequential = sequential_ir<typename Workspace::ir_type>;
    static constexpr bool checks = !verified_ir<typename Workspace::ir_type>;

public:
    [[gnu::noinline]] static constexpr bool run(Workspace& work, bool sink_extends) {
        for (state& each : std::span(work.cells, work.size)) each.reset();
        if constexpr (is_sequential) {
            work.order_size = work.size;
        } else if constexpr (is_ordered) {
            work.order_size = work.ir.node_count();
        } else if (!find_order(work)) {
            return false;
        }
        use_analysis pass(work, sink_extends);
        [[maybe_unused]] std::size_t previous = not_found;
        for (std::size_t place = 0; place < work.order_size; ++place) {
            // The cell of a further result is known to be one, once its node has been visited.
            if (is_sequential && work.is_further_result(work.cells[place])) continue;
            const node next = work.node_at(place);
            if constexpr (!is_sequential && multi_result_ir<typename Workspace::ir_type>) {
                if (std::exchange(previous, work.ir.index(next)) == work.ir.index(next)) continue;
            }
            if (!pass.visit(next, static_cast<std::uint32_t>(place))) return false;
        }
        for (const node root : work.ir.roots()) {
            if (work.ir.index(root) >= work.size || !work.state_of(root).has(pending))
                return work.fail(select_error::malformed_ir, root);
            work.state_of(root).add_use();
        }
        return true;
    }

private:
    constexpr use_analysis(Workspace& work, bool sink_extends)
        : work_(work), sink_extends_(sink_extends) {}

    [[gnu::always_inline]] constexpr bool visit(node at, std::uint32_t place) {
        if (checks && work_.ir.index(at) >= work_.size)
            return work_.fail(select_error::malformed_ir, at);
        const std::uint16_t operation = tables::number_of(work_.ir.operation(at));
        if (operation == unknown_number) return work_.fail(select_error::unknown_operation, at);
        state& own = is_sequential && !checks ? work_.cells[place] : work_.state_of(at);
        if (checks && own.has(pending)) return work_.fail(select_error::malformed_ir, at);
        own.operation = operation;
        own.set(pending);
        own.set_place(place);
        if (work_.block_of(at) != block_) [[unlikely]] {
            block_ = work_.block_of(at);
            own.set(starts_block);
            effects_.begin_block(place);
        }

        const std::size_t count = work_.ir.operand_count(at);
        for (std::size_t i = 0; i < count && operation != phi_leaf; ++i)
            if (!add_operand(at, i)) return work_.fail(select_error::malformed_ir, at);
        const operation_traits& traits = tables::operations[operation];
        if (traits.effect != no_effect)
            effects_.add(own, place, traits.effect, work_.access_of(at, traits));

        // Its type comes last, so that it cannot be its own operand.
        const std::size_t results = work_.result_count(at);
        if (results == 0) {
            own.set(must_emit | is_irregular);
        } else if (!add_type(work_, at, own, 0)) {
            return false;
        }
        return (count == traits.operand_count && results == traits.result_count &&
                !traits.is_unusual) ||
               visit_unusual(work_, at, sink_extends_);
    }

    [[gnu::always_inline]] static constexpr bool add_type(Workspace& work, node at, state& of,
                                                          std::size_t result) {
        const std::uint16_t type = tables::number_of(work.result_type(at, result));
        if (type == unknown_number) return work.fail(select_error::unknown_operation, at);
        of.type = static_cast<state_byte>(type);
        return type != 0 || work.fail(select_error::malformed_ir, at);
    }

    [[gnu::always_inline]] constexpr bool add_operand(node at, std::size_t position) {
        if (checks && !work_.is_a_result(at, position)) return false;
        state& used = work_.operand_state(at, position);
        // It has no type if it is a statement, or has not come yet.
        if (used.type == 0) return false;
        used.add_use();
        used.uses.crossing = !is_ordered ? state_byte{barrier_effect}
                             : tables::has_values_with_effects
                                 ? effects_.crossing_since(used.place())
                                 : effects_.edge_since(used.place());
        return true;
    }

    [[gnu::noinline]] static constexpr bool visit_unusual(Workspace& work, node at,
                                                          bool sink_extends) {
        state& own = work.state_of(at);
        const operation_traits& traits = tables::operations[own.operation];
        const std::size_t results = work.result_count(at);
        const std::size_t count = work.ir.operand_count(at);
        if (checks &&
            (!allows_counts(traits, count, results) || results > work.size - work.ir.index(at)))
            return work.fail(select_error::malformed_ir, at);
        if (!sink_extends && (count > traits.operand_count || results > traits.result_count))
            return work.fail(select_error::sink_cannot_extend, at);
        if (own.operation == phi_leaf) return visit_phi(work, at, own);
        if (tables::reads_pinned(own.operation) || tables::writes_pinned(own.operation)) {
            const state& named = work.operand_state(at, 0);
            const state& moved = results != 0 ? own : work.operand_state(at, 1);
            if (named.operation != machine_register_leaf || named.type != moved.type)
                return work.fail(select_error::malformed_ir, at);
        }
        if (tables::promises_upper_bits && own.operation == undefined_leaf && traits.is_given) {
            // What a register happens to hold would break its class's promise, and zero cannot.
            const type_traits& type = tables::types[own.type];
            if (type.for_unknown_bits != type.for_phis) own.operation = constant_leaf;
        }

        if (traits.takes_any || !traits.is_one_value) own.set(is_irregular);
        // A rule may skip the operand that is not chosen, which would lose its trap.
        for (std::size_t i = 1; traits.chooses && i < count; ++i)
            work.operand_state(at, i).cross(trap_effect);
        for (std::size_t i = 1; tables::has_further_results && i < results; ++i) {
            state& result = work.state_of(at, i);
            if (checks && result.has(pending)) return work.fail(select_error::malformed_ir, at);
            if (!add_type(work, at, result, i)) return false;
            result.operation = own.operation;
            result.marks = pending;
            result.rule = further_result;
        }
        return true;
    }

    /// Its operands may come later in the order, so the labeller checks what they are.
    static constexpr bool visit_phi(Workspace& work, node phi, const state& own) {
        const std::size_t count = work.ir.operand_count(phi);
        const std::uint8_t phi_goal = tables::types[own.type].for_phis;
        if (count == 0 || count % 2 != 0) return work.fail(select_error::malformed_ir, phi);
        if (phi_goal == absent) return work.fail(select_error::cannot_select, phi);
        for (std::size_t i = 0; i < count; ++i) {
            if (!work.is_a_result(phi, i)) return work.fail(select_error::malformed_ir, phi);
            if (i % 2 == 0) continue;
            state& used = work.operand_state(phi, i);
            used.add_use();
            used.demand(tables::goals[phi_goal].slot);
        }
        return true;
    }

    Workspace& work_;
    bool sink_extends_;
    std::uint64_t block_ = UINT64_MAX; ///< No block has this number.
    effect_order effects_;
};

} // namespace ctisel::inline v1::detail
