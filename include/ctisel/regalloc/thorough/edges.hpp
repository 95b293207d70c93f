// Edge resolution: finds the edits that turn the registers at the start of an edge into those that
// its target expects. Live values and phi inputs go in one parallel move, so phis that read each
// other see the old values. A dirty value is stored unless the target expects it to be dirty.
#pragma once

#include <cstdint>
#include <ctisel/regalloc/thorough/parallel_move.hpp>
#include <ctisel/regalloc/thorough/register_file.hpp>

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
        for (const register_unit unit : registers_.dirty_residents() - still_dirty) {
            const value& held = f_.values[registers_.holder(unit)];
            if (!held.stored_at_definition && live_.is_live_in(held, target))
                f_.spill(registers_.holder(unit), unit, it.weight);
        }
        for (std::uint32_t phi = 0; phi < target.phi_count; ++phi) {
            move_phi(f_.instructions[target.instructions.first + phi],
                     *f_.phi_inputs[it.first_phi_input + phi], it.weight);
        }
        moves_.resolve(settled_);
        it.edits.end = f_.edits.size;
    }

private:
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

    void move_phi(const instruction& phi, const operand& input, std::uint32_t frequency) {
        const value& result = f_.values[phi.first->id];
        if (result.end == result.definition) return;
        const register_unit unit = f_.operand_units[phi.first_operand];
        const location to = unit != absent ? location::of(unit) : result.spill_slot;
        if (is_virtual(input)) {
            const value& source = f_.values[input.id];
            if (source.is_constant() &&
                f_.instructions[source.spill_slot.index()].code == opcode::implicit_def) {
                return;
            }
            if (source.spill_slot == to) {
                if (registers_.is_dirty(source)) f_.spill(input.id, source.unit, frequency);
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
