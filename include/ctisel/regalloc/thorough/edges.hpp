// Edge resolution: finds the edits that turn the registers at the start of an edge into those that
// its target expects. Live values and phi inputs go in one parallel move, so phis that read each
// other see the old values. A dirty value is stored unless the target expects it to be dirty.
#pragma once

#include <cstdint>
#include <ctisel/regalloc/thorough/parallel_move.hpp>
#include <ctisel/regalloc/thorough/register_file.hpp>
#include <utility>

namespace ctisel::inline v1::detail::regalloc::thorough {

template <class Machine>
class edge_resolver {
    using unit_set = typename Machine::unit_set;

public:
    edge_resolver(function_on<Machine>& f, register_file<Machine>& registers, const liveness& live,
                  parallel_move<Machine>& moves)
        : f_(f), registers_(registers), live_(live), moves_(moves) {}

    void resolve(edge& it) {
        const block& target = f_.blocks[it.to];
        registers_.restore(it.registers);
        it.edits.first = f_.edits.size;
        settled_ = {};
        const unit_set still_dirty = move_live_values(target);
        store_live_values(registers_.dirty_residents() - still_dirty, target, it.weight);
        for (std::uint32_t phi = 0; phi < target.phi_count; ++phi) {
            const instruction& each = f_.instructions[target.instructions.first + phi];
            if (!is_dead_phi(each)) move_phi(each, *f_.phi_inputs[it.first_phi_input + phi], it);
        }
        moves_.resolve(settled_);
        it.edits.end = f_.edits.size;
    }

    /// Finds the edits that bring about the state in which a block's indirect jump leaves.
    [[gnu::always_inline]] void fill_channels(block& it) {
        registers_.restore(it.exit_registers);
        it.exit_edits.first = f_.edits.size;
        unit_set dirty = registers_.dirty_residents();
        for (const edge& leaving : slice(f_.edges, it.edges)) {
            if (!f_.is_indirect(leaving)) continue;
            const block& target = f_.blocks[leaving.to];
            dirty -= store_live_values(dirty, target, it.frequency);
            for (std::uint32_t phi = 0; phi < target.phi_count; ++phi) {
                const instruction& each = f_.instructions[target.instructions.first + phi];
                if (is_dead_phi(each)) continue;
                channel& used = channel_of(each);
                if (std::exchange(used.filled_by, leaving.from) == leaving.from) continue;
                const operand& input = *f_.phi_inputs[leaving.first_phi_input + phi];
                moves_.add(used.place, each.first->register_class, registers_.find(input),
                           f_.value_class(input));
            }
        }
        const instruction& jump = f_.instructions[it.instructions.end - 1];
        unit_set own;
        for (std::uint32_t i = 0; i < jump.operand_count; ++i) {
            if (is_virtual(jump.first[i]))
                own |= unit_set::of(f_.operand_units[jump.first_operand + i],
                                    f_.machine.classes[jump.first[i].register_class].span);
        }
        moves_.resolve(own);
        it.exit_edits.end = f_.edits.size;
    }

private:
    bool is_dead_phi(const instruction& phi) const {
        const value& result = f_.values[phi.first->id];
        return result.end == result.definition;
    }

    channel& channel_of(const instruction& phi) const {
        return f_.channels[f_.operand_links[phi.first_operand]];
    }

    /// Stores the values of those `dirty` registers that the target needs, and returns them.
    unit_set store_live_values(unit_set dirty, const block& target, std::uint32_t frequency) {
        unit_set stored;
        for (const register_unit unit : dirty) {
            const value& held = f_.values[registers_.holder(unit)];
            if (held.stored_at_definition || !live_.is_live_in(held, target)) continue;
            f_.spill(registers_.holder(unit), unit, frequency);
            stored |= unit_set::of(unit);
        }
        return stored;
    }

    /// Returns the present registers of the values that may stay dirty in the target.
    unit_set move_live_values(const block& target) {
        unit_set still_dirty;
        for (const resident& wanted : registers_.entries(target.registers)) {
            if (wanted.id == none) continue;
            value& it = f_.values[wanted.id];
            if (it.definition == target.start) continue;
            if (wanted.is_dirty && it.unit != absent) still_dirty |= unit_set::of(it.unit);
            if (it.unit == wanted.unit) {
                settled_ |= registers_.units_of(it);
                continue;
            }
            moves_.add(location::of(wanted.unit), it.register_class, registers_.find(it),
                       it.register_class);
        }
        return still_dirty;
    }

    [[gnu::always_inline]] void move_phi(const instruction& phi, const operand& input,
                                         const edge& along) {
        const value& result = f_.values[phi.first->id];
        const register_unit unit = f_.operand_units[phi.first_operand];
        const location to = unit != absent ? location::of(unit) : result.spill_slot;
        if (f_.is_indirect(along))
            return moves_.add(to, result.register_class, channel_of(phi).place,
                              result.register_class);
        if (is_virtual(input)) {
            const value& source = f_.values[input.id];
            if (source.is_constant() &&
                f_.instructions[source.spill_slot.index()].code == opcode::implicit_def) {
                return;
            }
            if (source.spill_slot == to) {
                if (registers_.is_dirty(source)) f_.spill(input.id, source.unit, along.weight);
                return;
            }
        }
        moves_.add(to, result.register_class, registers_.find(input), f_.value_class(input));
    }

    function_on<Machine>& f_;
    register_file<Machine>& registers_;
    const liveness& live_;
    parallel_move<Machine>& moves_;
    unit_set settled_; ///< These already hold what the target wants.
};

} // namespace ctisel::inline v1::detail::regalloc::thorough
