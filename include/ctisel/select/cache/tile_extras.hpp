// The operands that no template of a tile can give: a variadic node's result and further operands,
// and a phi's labels and values.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/select/cache/linked_state.hpp>
#include <ctisel/select/emit.hpp>

namespace ctisel::inline v1::detail {

template <class Workspace, class Sink>
struct tile_extras {
    using tables = typename Workspace::tables;
    using state = typename Workspace::state;

    const Workspace& work;
    emitter<Workspace, Sink>& ordinary;
    typename Workspace::node at;
    state& root;
    std::uint32_t used; ///< The root's variadic result has the tile's registers after so many.

    /// Gives them to the sink one at a time.
    void extend() const {
        if (root.operation == phi_leaf) {
            reserve_for_phi();
            return ordinary.emit_incoming(at, ordinary.phi_goal(root), 0);
        }
        if (has_result())
            ordinary.extend_by_result(root.type, register_of(root.first_new_register) + used);
        ordinary.extend_by_operands(at, root);
    }

    // Without pairs, each makes one operand. They can then be counted, and written in the sink.

    std::size_t count() const {
        return (has_result() ? 1 : 0) + work.ir.operand_count(at) - declared_count();
    }

    void write(operand* next) const {
        const auto add = [&next](operand_head head) { store_operand(*next++, head, 0); };
        const std::size_t end = work.ir.operand_count(at);
        if (root.operation == phi_leaf) {
            reserve_for_phi();
            const goal held_in = ordinary.phi_goal(root);
            for (std::size_t i = 0; i != end; i += 2) {
                add(label_head(work.operand_state(at, i)));
                add(incoming_head(work.operand_state(at, i + 1), held_in));
            }
            return;
        }
        if (has_result())
            add(class_head(tables::goals[tables::types[root.type].for_arrivals], true) +
                root.first_new_register + head_of_register(used));
        for (std::size_t i = declared_count(); i != end; ++i)
            add(passed_head(work.operand_state(at, i)));
    }

private:
    std::size_t declared_count() const { return tables::operations[root.operation].operand_count; }
    bool has_result() const {
        return root.type != 0 && tables::operations[root.operation].result_count == 0;
    }

    /// A phi may be its own operand.
    void reserve_for_phi() const {
        root.set(forward_referenced);
        root.reserved_register = register_of(root.first_new_register) + used - 1;
    }

    static operand_head class_head(const goal& held_in, bool is_output = false) {
        return head_of({operand_kind{}, held_in.register_class, is_output});
    }
    static operand_head label_head(const state& label) {
        return head_of(number_operand(operand_kind::label, label.payload));
    }
    static operand_head passed_head(const state& passed) {
        if (passed.operation == label_leaf) return label_head(passed);
        const goal& held_in = tables::goals[tables::types[passed.type].for_calls];
        return class_head(held_in) | passed.emitted.registers[held_in.slot];
    }
    operand_head incoming_head(state& incoming, const goal& held_in) const {
        return class_head(held_in) |
               (incoming.has(pending) ? head_of_register(ordinary.reserve_register(incoming))
                                      : incoming.emitted.registers[held_in.slot]);
    }
};

} // namespace ctisel::inline v1::detail
