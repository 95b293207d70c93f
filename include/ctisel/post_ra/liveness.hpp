// Finds which registers and flags are live after each instruction of allocated code, by backward
// dataflow analysis. Calls and returns no longer list their values, so every register that the
// convention might use counts.
#pragma once

#include <ctisel/code/code_view.hpp>
#include <ctisel/model/convention_tables.hpp>
#include <ctisel/model/peephole_tables.hpp>
#include <ctisel/model/state_use.hpp>
#include <ctisel/support/arena.hpp>

namespace ctisel::inline v1::detail::post_ra {

/// Each round carries liveness over one more back edge. After this many, every register counts as
/// live at a label, which keeps the time linear.
inline constexpr unsigned max_liveness_rounds = 6;

constexpr register_set units_of(const operand& given, const machine_tables& machine) {
    return register_set::of(given.id, machine.classes[given.register_class].span);
}

class liveness {
public:
    struct label_facts {
        state_set live;
        bool is_used; ///< Some operand refers to it.
    };

    std::span<state_set> after;
    std::span<label_facts> labels;

    liveness(const machine_tables& machine, const peephole_tables& peepholes,
             const convention_tables& own, const convention_tables& callees)
        : machine_(machine), peepholes_(peepholes), arguments_(units_in(callees.arguments)),
          kept_by_calls_(units_in(callees.saved)),
          returned_(units_in(own.results) | units_in(own.saved)),
          tail_arguments_(units_in(own.arguments)) {}

    /// False if the arena is too small.
    template <class Code>
    bool run(const Code& code, arena& memory) {
        after = memory.take_uninitialised<state_set>(code.size());
        labels =
            arena_ref(memory).take<label_facts>(std::size_t{code_view(code).highest_label()} + 1);
        if (memory.exhausted()) return false;
        // No flag is live across an edge, so one round finds the flags.
        for (unsigned round = 1; sweep(code) && peepholes_.needs_dead_registers; ++round) {
            if (round != max_liveness_rounds) continue;
            for (label_facts& each : labels) each.live |= {UINT64_MAX, UINT64_MAX, 0};
        }
        return true;
    }

private:
    state_set units_in(std::span<const register_sequence> sequences) const {
        register_set units;
        for (const register_sequence& each : sequences)
            for (const register_unit unit : each.units)
                units |= register_set::of(unit, machine_.classes[each.register_class].span);
        return state_set::of(units);
    }

    /// Returns whether more has become live at some label.
    template <class Code>
    bool sweep(const Code& code) {
        const auto& blocks = blocks_of(code);
        std::size_t block = blocks.size();
        state_set live{};
        bool has_grown = false;
        for (std::size_t position = code.size(); position-- > 0;) {
            for (; block != 0 && blocks[block - 1].first > position; --block) {
                state_set& at_label = labels[blocks[block - 1].label].live;
                has_grown |= !(live - at_label).empty();
                at_label |= live;
            }
            const auto [which, operands] = code[position];
            live = before(which, operands, after[position] = after_leaving(which, operands, live));
        }
        for (; block != 0; --block) {
            has_grown |= !(live - labels[blocks[block - 1].label].live).empty();
            labels[blocks[block - 1].label].live |= live;
        }
        return has_grown;
    }

    /// `next` is what is live where control falls through.
    state_set after_leaving(opcode code, operand_span operands, state_set next) {
        const instruction_traits& traits = machine_[code];
        if (traits.is_terminator && !traits.falls_through) next = {};
        if (traits.is_return) next = returned_;
        for (const operand& each : operands) {
            if (each.kind != operand_kind::label) continue;
            labels[each.id].is_used = true;
            if (traits.is_terminator) next |= labels[each.id].live;
        }
        return next;
    }

    state_set before(opcode code, operand_span operands, state_set live) const {
        const instruction_traits& traits = machine_[code];
        const implicit_operands& implicit = machine_.implicit_of(traits);
        state_set written{implicit.defs.low, implicit.defs.high, implicit.flags_written};
        state_set read{implicit.uses.low, implicit.uses.high,
                       peepholes_.flags_read[static_cast<std::size_t>(code)]};
        for (const operand& each : operands) {
            if (each.is_register())
                (each.is_output ? written : read) |= state_set::of(units_of(each, machine_));
            if (each.kind == operand_kind::form)
                read.flags |= machine_.implicit_of(machine_.forms[each.id]).flags_read;
        }
        if (traits.is_call && traits.is_return) {
            read |= arguments_ | tail_arguments_;
        } else if (traits.is_call) {
            written |= state_set{UINT64_MAX, UINT64_MAX, 0} - kept_by_calls_;
            read |= arguments_;
        }
        return (live - written) | read;
    }

    const machine_tables& machine_;
    const peephole_tables& peepholes_;
    state_set arguments_;
    state_set kept_by_calls_;
    state_set returned_;
    state_set tail_arguments_;
};

} // namespace ctisel::inline v1::detail::post_ra
