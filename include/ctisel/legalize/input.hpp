// Reads any IR in program order, whichever of the adaptor concepts it satisfies.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/ir/adaptor.hpp>
#include <ctisel/legalize/legal_ir.hpp>
#include <ctisel/support/arena.hpp>
#include <span>
#include <utility>

namespace ctisel::inline v1::detail::legalizing {

/// Which result of its node an operand is.
template <class Ir>
constexpr std::size_t operand_result([[maybe_unused]] const Ir& ir,
                                     [[maybe_unused]] typename Ir::node user,
                                     [[maybe_unused]] std::size_t position) {
    if constexpr (multi_result_ir<Ir>) {
        return ir.result_number(ir.operand(user, position));
    } else {
        return 0;
    }
}

/// It visits each node once, operands first, until `visit` returns false. An IR without an order
/// gets the one that the selector would give it.
template <class Ir>
class program_order {
    using node = typename Ir::node;

public:
    legalize_failure failure;

    program_order(const Ir& ir, [[maybe_unused]] arena& memory) : ir_(ir) {
        if constexpr (!ordered_ir<Ir>) find_order(memory);
    }

    void for_each(const auto& visit) const {
        if constexpr (ordered_ir<Ir>) {
            for (std::size_t position = 0, previous = SIZE_MAX; position != ir_.node_count();
                 ++position) {
                const node at = ir_.node_at(position);
                const bool is_repeated = std::exchange(previous, ir_.index(at)) == ir_.index(at);
                if (!(multi_result_ir<Ir> && is_repeated) && !visit(at)) return;
            }
        } else {
            for (const node at : order_)
                if (!visit(at)) return;
        }
    }

private:
    struct open_node {
        node at;
        std::size_t next_operand;
    };

    void find_order(arena& memory) {
        const std::span<node> order = memory.take_uninitialised<node>(ir_.size());
        arena scratch = memory;
        const std::span<open_node> stack = scratch.take_uninitialised<open_node>(ir_.size());
        const std::span<bool> is_seen = scratch.take<bool>(ir_.size());
        if (scratch.exhausted()) return void(failure = {select_error::scratch_too_small});
        std::size_t depth = 0;
        std::size_t count = 0;
        const auto open = [&](node next, node user) {
            if (ir_.index(next) >= ir_.size()) {
                failure = {select_error::malformed_ir, ir_.index(user)};
            } else if (!std::exchange(is_seen[ir_.index(next)], true)) {
                stack[depth++] = {next, 0};
            }
        };
        for (const node root : ir_.roots()) {
            for (open(root, root); depth != 0;) {
                open_node& top = stack[depth - 1];
                if (top.next_operand == ir_.operand_count(top.at)) {
                    order[count++] = stack[--depth].at;
                } else {
                    open(operand_node(ir_, top.at, top.next_operand++), top.at);
                }
            }
        }
        order_ = order.first(count);
    }

    const Ir& ir_;
    std::span<const node> order_;
};

} // namespace ctisel::inline v1::detail::legalizing
