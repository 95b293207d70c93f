// Finds the registers and flags that are live at each move, for a machine whose moves may go
// through an accumulator. It is a backward data-flow analysis of the code as the writer will write
// it.
#pragma once

#include <cstdint>
#include <ctisel/regalloc/lossy_moves.hpp>
#include <ctisel/regalloc/thorough/function.hpp>

namespace ctisel::inline v1::detail::regalloc::thorough {

template <class Machine>
class live_state_finder {
public:
    array_ref<machine_state> after_edits;
    array_ref<machine_state> after_instructions;
    array_ref<machine_state> before_instructions;
    array_ref<machine_state> before_blocks;

    explicit live_state_finder(function_on<Machine>& f) : f_(f) {}

    bool run() {
        const arena_ref memory = f_.memory;
        after_edits = memory.take<machine_state>(f_.edits.size);
        after_instructions = memory.take<machine_state>(f_.instructions.size());
        before_instructions = memory.take<machine_state>(f_.instructions.size());
        before_blocks = memory.take<machine_state>(f_.blocks.size());
        if (!f_.has_memory()) return false;
        // Each round carries what is live around one more level of loops.
        for (bool changed = true; changed;) {
            changed = false;
            for (std::size_t rank = f_.order.size(); rank-- > 0;) {
                const machine_state live = visit(f_.blocks[f_.order[rank]]);
                changed |= live != before_blocks[f_.order[rank]];
                before_blocks[f_.order[rank]] = live;
            }
        }
        return true;
    }

private:
    machine_state visit(const block& it) {
        machine_state live;
        std::uint32_t next_edge = it.edges.end;
        const std::uint32_t first = it.instructions.first + it.phi_count;
        for (std::uint32_t at = it.instructions.end; at-- > first;) {
            const instruction& each = f_.instructions[at];
            if (each.has(ends_block)) live = {};
            for (; next_edge > it.edges.first && f_.edges[next_edge - 1].instruction == at;
                 --next_edge) {
                const edge& leaving = f_.edges[next_edge - 1];
                live |= before(leaving.edits, before_blocks[leaving.to]);
            }
            if (each.kind != instruction_kind::constant) live = before(each, at, live);
            if (f_.is_indirect(each)) live = before(it.exit_edits, live);
            const std::uint32_t start =
                at == first ? it.first_edit : f_.instructions[at - 1].edits_end;
            live = before({start, each.edits_end}, live);
        }
        return live;
    }

    machine_state before(index_range edits, machine_state live) {
        for (std::uint32_t at = edits.end; at-- > edits.first;) {
            const edit& each = f_.edits[at];
            after_edits[at] = live;
            if (each.to.is_register()) live.units -= units_at(each.to.unit(), each.move_class);
            if (each.from.is_register()) live.units |= units_at(each.from.unit(), each.move_class);
        }
        return live;
    }

    machine_state before(const instruction& it, std::uint32_t at, machine_state live) {
        machine_state read;
        machine_state written;
        const auto add_implicit = [&](const instruction_traits& traits) {
            const implicit_operands& implicit = f_.machine.tables.implicit_of(traits);
            read |= {implicit.uses, implicit.flags_read};
            written |= {implicit.defs, implicit.flags_written};
        };
        add_implicit(f_.machine.tables[it.code]);
        for (std::uint32_t i = 0; i != it.operand_count; ++i) {
            const operand& each = it.first[i];
            if (each.kind == operand_kind::form) add_implicit(f_.machine.tables.forms[each.id]);
            if (!each.is_register()) continue;
            const std::uint32_t unit =
                is_virtual(each) || it.kind >= instruction_kind::register_call
                    ? f_.operand_units[it.first_operand + i]
                    : each.id;
            if (unit == absent) continue;
            const register_set units = units_at(unit, each.register_class);
            // An argument has been in its register since the function's entry.
            (each.is_output && it.code != opcode::argument ? written : read).units |= units;
            if (each.is_output && is_virtual(each) && f_.values[each.id].stored_at_definition)
                live.units |= units;
        }
        after_instructions[at] = live;
        live = {live.units - written.units, live.flags & ~written.flags};
        return before_instructions[at] = live |= read;
    }

    register_set units_at(std::uint32_t unit, std::uint8_t register_class) const {
        return register_set::of(
            unit, register_class == absent ? 1U : f_.machine.tables.classes[register_class].span);
    }

    function_on<Machine>& f_;
};

} // namespace ctisel::inline v1::detail::regalloc::thorough
