// Second-chance linear scan, after Traub, Holloway and Smith: one pass forwards gives each operand
// a register. A value keeps its register until it dies or another needs it more, and gets a second
// chance at its next use. So live intervals are split wherever they have to be, and their holes are
// free for other values.
//
// The scan is right within a block because an evicted value is stored unless its spill slot is up
// to date. It takes a snapshot of the registers at each end of an edge, and edge resolution later
// adds the moves that make the two agree.
#pragma once

#include <cstdint>
#include <ctisel/regalloc/thorough/block_entry.hpp>
#include <ctisel/regalloc/thorough/constrained.hpp>
#include <ctisel/regalloc/thorough/register_file.hpp>
#include <utility>

namespace ctisel::inline v1::detail::regalloc::thorough {

template <class Machine>
class linear_scan {
    using unit_set = typename Machine::unit_set;

public:
    linear_scan(function_on<Machine>& f, register_file<Machine>& registers,
                block_entry<Machine>& entry, constrained_allocator<Machine>& constrained)
        : f_(f), registers_(registers), entry_(entry), constrained_(constrained) {}

    bool scan(std::uint32_t id) {
        block& it = f_.blocks[id];
        it.first_edit = f_.edits.size;
        entry_.enter(id, std::exchange(snapshot_, no_snapshot));
        std::uint32_t next_edge = it.edges.first;
        registers_.position += it.phi_count;
        for (std::uint32_t at = it.instructions.first + it.phi_count; at < it.instructions.end;
             ++at) {
            instruction& each = f_.instructions[at];
            ++registers_.position;
            if (each.kind != instruction_kind::jump) snapshot_ = no_snapshot;
            if (!allocate(each, at)) return false;
            if (!each.has(is_terminator)) continue;
            if (f_.is_indirect(each)) it.exit_registers = registers_.snapshot();
            for (; next_edge < it.edges.end && f_.edges[next_edge].instruction == at; ++next_edge) {
                edge& leaving = f_.edges[next_edge];
                if (!f_.blocks[leaving.to].receives_values()) continue;
                if (f_.is_indirect(each)) {
                    // No register holds a live value along such an edge, so its snapshot is empty.
                    leaving.needs_resolving = f_.blocks[leaving.to].landing == next_edge;
                    continue;
                }
                if (snapshot_ == no_snapshot) snapshot_ = registers_.snapshot();
                leaving.registers = snapshot_;
                leaving.needs_resolving = true;
            }
            if (it.edges.end - next_edge <= 1 && at + 1 < it.instructions.end &&
                f_.instructions[at + 1].kind != instruction_kind::jump)
                registers_.enter_tail(next_edge == it.edges.end ? nullptr : &f_.edges[next_edge]);
        }
        return true;
    }

private:
    static constexpr index_range no_snapshot{none, none};

    bool allocate(instruction& it, std::uint32_t at) {
        bool is_done = true;
        switch (it.kind) {
        case instruction_kind::plain: is_done = try_plain(it); break;
        case instruction_kind::in_place: is_done = try_in_place(it); break;
        case instruction_kind::argument: receive_argument(it); break;
        case instruction_kind::register_call: is_done = constrained_.try_register_call(it); break;
        case instruction_kind::constrained: is_done = false; break;
        default: break;
        }
        it.edits_end = f_.edits.size;
        if (!is_done) constrained_.allocate(at);
        if (!f_.result) f_.result.instruction = it.source;
        return static_cast<bool>(f_.result);
    }

    void receive_argument(const instruction& it) {
        value& argument = f_.values[it.first->id];
        register_unit& unit = f_.operand_units[it.first_operand];
        unit = absent;
        const argument_location* place = f_.receive_argument(argument, it.first[1]);
        if (place == nullptr) return;
        if (Machine::may_overflow && place->carrier != absent) {
            f_.assign_slot(argument, f_.add_slot(absent));
            receive_overflowed(argument.spill_slot, *place, f_);
        } else if ((f_.class_of(argument).allocatable - registers_.occupied())
                       .contains(place->unit)) {
            unit = place->unit;
            const unit_set written = f_.written;
            registers_.define(it.first->id, unit);
            f_.written = written;
        } else {
            // Any other register may hold an argument that is still to come.
            f_.add_edit(f_.spill_slot_of(argument), location::of(place->unit),
                        argument.register_class);
        }
    }

    /// Returns false if the instruction turns out to be constrained. The inputs that have been
    /// loaded stay loaded.
    bool try_plain(const instruction& it) {
        unit_set inputs;
        if (!load_inputs(it, absent, inputs)) return false;
        if (it.has_result && f_.machine.classes[it.first->register_class].allocatable.empty())
            return false;
        for_each_input(it, [&](std::uint32_t i, value& used) {
            registers_.advance_use(used, it.first_operand + i);
            if (registers_.is_dead(used)) registers_.release(used);
        });
        if (it.has_result) {
            const value& result = f_.values[it.first->id];
            const unit_set allowed = f_.class_of(result).allocatable;
            define_result(it, f_.machine.convention.prefers_in_place && (it.inputs & 2U) != 0
                                  ? take_input_register(it, allowed, result)
                                  : take_register(allowed, result));
        }
        return true;
    }

    /// As `take_register`, but if possible the one that the first input has just left.
    register_unit take_input_register(const instruction& it, unit_set allowed,
                                      const value& result) {
        register_unit* units = f_.operand_units.data() + it.first_operand;
        const bool commutes = commuted_input(it, 1) != nullptr;
        const unit_set inputs = unit_set::of(units[1]) | unit_set::of(units[commutes ? 2 : 1]);
        const register_unit unit = take_register(allowed, result, inputs);
        if (commutes && unit == units[2]) std::swap(units[1], units[2]);
        return unit;
    }

    /// Leaves a tied input that is not in a register alone: it can go straight to the result's.
    bool load_inputs(const instruction& it, std::uint8_t tied, unit_set& inputs) {
        register_unit* units = f_.operand_units.data() + it.first_operand;
        bool is_complete = true;
        bool is_plain = true;
        for_each_input(it, [&](std::uint32_t i, const value& used) {
            units[i] = used.unit;
            is_plain &= f_.class_of(used).span == 1;
            if (used.unit == absent) {
                is_complete &= i == tied;
                return;
            }
            const unit_set held = unit_set::of(used.unit);
            is_plain &= f_.machine.classes[it.first[i].register_class].units.includes(held);
            inputs |= held;
        });
        if (is_complete || !is_plain) return is_plain;
        for_each_input(it, [&](std::uint32_t i, const value& used) {
            if (units[i] != absent || i == tied) return;
            is_plain = is_plain && load(it.first[i], inputs);
            units[i] = used.unit;
        });
        return is_plain;
    }

    void for_each_input(const instruction& it, auto visit) {
        for (std::uint32_t rest = it.inputs; rest != 0; rest &= rest - 1) {
            const auto index = lowest_bit(rest);
            visit(index, f_.values[it.first[index].id]);
        }
    }

    bool load(const operand& input, unit_set& inputs) {
        value& it = f_.values[input.id];
        const unit_set allowed =
            f_.class_of(it).allocatable & f_.machine.classes[input.register_class].units;
        if (it.unit != absent) return allowed.contains(it.unit);
        if ((allowed - inputs).empty()) return false;
        const register_unit unit = take_register(allowed - inputs, it);
        f_.add_edit(location::of(unit), f_.spill_slot_of(it), it.register_class);
        registers_.place(input.id, unit, false);
        inputs |= unit_set::of(unit);
        return true;
    }

    [[gnu::always_inline]] bool try_in_place(const instruction& it) {
        const std::uint8_t tied = f_.machine[it.code].tied_input;
        unit_set inputs;
        if (!load_inputs(it, tied, inputs)) return false;
        register_unit* units = f_.operand_units.data() + it.first_operand;
        const value& result = f_.values[it.first->id];
        value* source = &f_.values[it.first[tied].id];
        units[tied] = source->unit;
        const unit_set suitable = f_.class_of(result).allocatable &
                                  f_.machine.classes[it.first[tied].register_class].units;
        const auto open_to = [&](const value& reused) {
            const unit_set own = reused.unit == absent ? unit_set{} : unit_set::of(reused.unit);
            return (suitable & f_.class_of(reused).units) - (inputs - own);
        };
        if (open_to(*source).empty()) return false;
        registers_.advance_uses(it);

        const auto can_reuse = [&](const value& input) {
            return input.unit != absent && suitable.contains(input.unit) &&
                   registers_.is_dead(input);
        };
        bool is_reused = can_reuse(*source);
        if (value* other = commuted_input(it, tied);
            other != nullptr && source->unit != absent &&
            (!is_reused || is_wanted_in(result, other->unit)) && can_reuse(*other)) {
            std::swap(units[1], units[2]);
            source = other;
            is_reused = true;
        }
        if (!is_reused) {
            const location from = registers_.find(*source);
            units[tied] = take_register(open_to(*source), result);
            if (location::of(units[tied]) != from)
                f_.add_edit(location::of(units[tied]), from, source->register_class);
        }
        registers_.release_dead_inputs(it);
        define_result(it, units[tied]);
        return true;
    }

    /// The input that may trade places with the tied one.
    value* commuted_input(const instruction& it, std::uint32_t tied) const {
        if (!f_.machine.tables[it.code].is_commutable || tied > 2 || it.operand_count < 3)
            return nullptr;
        const operand& other = it.first[3 - tied];
        return is_virtual(other) && other.register_class == it.first[tied].register_class
                   ? &f_.values[other.id]
                   : nullptr;
    }

    bool is_wanted_in(const value& it, register_unit unit) const {
        const register_unit shared = registers_.phi_register(it);
        return unit == (shared != absent ? shared : it.hint);
    }

    void define_result(const instruction& it, register_unit unit) {
        f_.operand_units[it.first_operand] = unit;
        registers_.define(it.first->id, unit);
    }

    /// Returns a free one of `allowed`, which is not empty. A value is spilled if need be.
    register_unit take_register(unit_set allowed, const value& it, unit_set cheap = {}) {
        const unit_set free = allowed - registers_.occupied();
        if (!free.empty()) return registers_.choose(free, it, cheap);
        const register_unit unit = registers_.cheapest_to_free(allowed, 1);
        const std::uint32_t id = registers_.holder(unit);
        const value& victim = f_.values[id];
        const register_unit from = victim.unit;
        if (registers_.evict(id) && !victim.stored_at_definition)
            f_.spill(id, from, registers_.current->frequency);
        return unit;
    }

    function_on<Machine>& f_;
    register_file<Machine>& registers_;
    block_entry<Machine>& entry_;
    constrained_allocator<Machine>& constrained_;
    index_range snapshot_ = no_snapshot; ///< It equals the registers as they are, if any does.
};

} // namespace ctisel::inline v1::detail::regalloc::thorough
