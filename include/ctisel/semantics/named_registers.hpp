// Follows the registers that a rule's result names, as `reg`s or through `fixed` operands.
//
// The allocator works around writes to the registers that it hands out. Nothing works around a
// write to a reserved register, so a rule must put the old value back before control leaves it.
#pragma once

#include <cstddef>
#include <ctisel/semantics/obligations.hpp>
#include <ctisel/semantics/widths.hpp>

namespace ctisel::inline v1::detail::semantics {

class named_registers {
public:
    constexpr named_registers(machine_state& state, const rule_model& rule)
        : state_(state), facts_(state.facts), rule_(rule) {}

    /// A `fixed` input is copied to its register, where the instruction can also read it by name.
    constexpr void place_inputs(frame& within, list<argument> arguments) {
        const instruction_model& instruction = within.instruction;
        for (std::size_t i = instruction.output_count; i < instruction.operands.size; ++i) {
            const text& fixed = instruction.operands.items[i]->fixed;
            if (fixed.size == 0) continue;
            const argument& given = arguments[i - instruction.output_count];
            if (given.kind != argument_kind::reg || given.source->name != fixed)
                place(fixed, within.operands[i]);
        }
        // Pending writes come first, so the instruction's own writes replace them.
        for (const text* name : placed_) release(*name);
        placed_.size = 0;
    }

    constexpr void place_outputs(frame& within) {
        for (std::size_t i = 0; i < within.instruction.output_count; ++i) {
            const text& fixed = within.instruction.operands.items[i]->fixed;
            if (fixed.size == 0) continue;
            place(fixed, within.operands[i]);
            release(fixed);
            state_.commit();
        }
        placed_.size = 0;
    }

    /// Takes note of the writes that an instruction or a form has just made.
    constexpr void note_writes(const instruction_model& writer) {
        for (; noted_ < state_.registers.size; ++noted_) {
            const auto& [unit, held] = state_.registers[noted_];
            if (facts_.preserved.contains(unit) && !written_.contains(unit) &&
                !is_hardwired(unit) && !may_change(writer)) {
                written_ |= register_set::of(unit);
                to_restore_.push(noted_);
            }
        }
    }

    constexpr bool has_written_reserved() const { return to_restore_.size != 0; }

    /// Whether every reserved register now holds what it held at the start.
    constexpr node_id are_restored() {
        node_id all = yes;
        for_each_written([&](const text& /*name*/, node_id before, node_id now) {
            all = state_.terms.both(all, state_.terms.equal(before, now));
        });
        return all;
    }

    constexpr void require_restored(obligation_list& obligations, node_id when) {
        // After a return the function's registers are its caller's concern.
        if ((rule_.source_effects & returns) != 0) return;
        for_each_written([&](const text& name, node_id before, node_id now) {
            obligations.require_equal(text_of<"reserved register">, when, before, now, name);
        });
    }

private:
    constexpr bool is_hardwired(register_unit unit) const {
        return facts_.hardwiring(unit).kind == word::hardwired;
    }

    /// A hardwired register ignores the write, so the operand gets the wired value.
    constexpr void place(const text& name, content& operand) {
        const register_model& named = facts_.target.registers.named(name);
        if (named.span != 1) {
            state_.clobber_register(name);
        } else if (is_hardwired(named.unit)) {
            operand = state_.read_register(name);
        } else {
            state_.write_register(name, operand);
            placed_.push(&name);
        }
        state_.commit();
    }

    /// Once the instruction has run, the allocator may put anything in a register of its own.
    constexpr void release(const text& name) {
        const register_file& file = facts_.target.registers;
        if (!file.reserved.contains(file.named(name).unit)) state_.clobber_register(name);
    }

    /// A callee answers for what a call does. An instruction for an operation with side effects may
    /// change a register on purpose, and so may one that waives `clobbered-state`.
    constexpr bool may_change(const instruction_model& writer) const {
        const unsigned effects =
            writer.declared.values | writer.meaning_effects | writer.pattern->summary;
        const bool is_wanted = (rule_.source_effects & (side_effects | calls)) == side_effects &&
                               (effects & side_effects) != 0;
        return (effects & calls) != 0 || is_wanted ||
               waives_on(*writer.syntax, tag::clobbered_state);
    }

    template <class Visit>
    constexpr void for_each_written(Visit visit) {
        for (const std::size_t position : to_restore_) {
            const register_unit unit = state_.registers[position].unit;
            const text& name = facts_.name_of_unit(unit);
            const unsigned bits = facts_.bits_of_unit(unit);
            const node_id before = state_.read(state_.initial_content(unit, name), bits);
            visit(name, before, state_.read(state_.read_unit(unit, name), bits));
        }
    }

    machine_state& state_;
    const target_facts& facts_;
    const rule_model& rule_;
    bounded_list<const text*, max_instruction_operands> placed_{};
    std::size_t noted_ = 0;
    register_set written_{};
    bounded_list<std::size_t, max_register_units> to_restore_{}; ///< Each one's first write.
};

} // namespace ctisel::inline v1::detail::semantics
