// Allocates an instruction with any constraints: a call, or one with fixed or physical registers,
// early clobbers or joined registers.
//
// It first decides where every operand goes, and then where the live values in the way go. One
// parallel move does all of that, so no value is overwritten before it has been read.
#pragma once

#include <cstdint>
#include <ctisel/regalloc/tail_call.hpp>
#include <ctisel/regalloc/thorough/constraints.hpp>
#include <ctisel/regalloc/thorough/operand_solver.hpp>
#include <ctisel/regalloc/thorough/parallel_move.hpp>
#include <ctisel/regalloc/thorough/register_file.hpp>

namespace ctisel::inline v1::detail::regalloc::thorough {

template <class Machine>
class constrained_allocator {
    using unit_set = typename Machine::unit_set;

public:
    constrained_allocator(function_on<Machine>& f, register_file<Machine>& registers,
                          constraint_reader<Machine>& constraints, parallel_move<Machine>& moves)
        : f_(f), registers_(registers), constraints_(constraints), moves_(moves),
          solver_(f, registers) {}

    void allocate(std::uint32_t at) {
        instruction& it = f_.instructions[at];
        const array_ref<const operand_requirement> needs = constraints_.read(it);
        const unit_set channels = f_.is_indirect(it) ? f_.channel_registers : unit_set{};
        const unit_set pinned_before = channels | (f_.pinned.empty() ? unit_set{} : f_.pinned[at]);
        const unit_set pinned_after =
            channels | (f_.pinned.empty() ? unit_set{} : f_.pinned[at + 1]);
        is_call_ = it.has(makes_call);
        clobbered_ = constraints_.overwritten();

        unit_set carriers;
        for (const overflowed_argument& each : constraints_.overflowed_arguments())
            carriers |= each.place.units<unit_set>();
        clobbered_ |= carriers;

        registers_.advance_uses(it);
        if (!solver_.solve(it, needs, pinned_before | carriers, clobbered_ | pinned_after)) {
            f_.fail(allocation_error::impossible_constraints, it.source);
            return;
        }
        if (is_call_) clobbered_ |= f_.machine.clobbered_by_calls();

        placed_ = solver_.placements();
        move_inputs(it, needs);
        resolve_moves(it, pinned_before, pinned_after);
        for (const overflowed_argument& each : constraints_.overflowed_arguments())
            send_overflowed(*each.staging, each.place, f_);
        if (Machine::may_tail_call && it.has(is_tail_call))
            forward_stack_arguments(f_, it.code, it.operands(), filled_ | carriers | pinned_before,
                                    f_);
        keep_loaded_inputs(it);
        it.edits_end = f_.edits.size;
        f_.written |= clobbered_;
        define_outputs(it, needs, pinned_after);
    }

    /// The fast path for a call or a return whose operands have their units already. Returns false
    /// if one turns out to be part of a joined register.
    bool try_register_call(instruction& it) {
        for (const operand& each : it.operands()) {
            if (is_virtual(each) && f_.class_of(f_.values[each.id]).span != 1) return false;
        }
        is_call_ = it.has(makes_call);
        clobbered_ = is_call_ ? f_.machine.clobbered_by_calls() : unit_set{};
        filled_ = arriving_ = {};
        placed_ = {};
        const register_unit* units = f_.operand_units.data() + it.first_operand;
        const std::uint32_t first = f_.machine[it.code].operand_count;
        for (std::uint32_t i = first; i < it.operand_count; ++i) {
            const operand& each = it.first[i];
            if (each.is_output) {
                clobbered_ |= unit_set::of(units[i]);
                continue;
            }
            fill(units[i], 1, each.register_class, registers_.find(each), each);
            if (is_virtual(each)) registers_.advance_use(f_.values[each.id], it.first_operand + i);
        }
        resolve_moves(it, {}, {});
        f_.written |= clobbered_;
        for (std::uint32_t i = first; i < it.operand_count; ++i) {
            if (it.first[i].is_output) registers_.define(it.first[i].id, units[i]);
        }
        return true;
    }

private:
    void move_inputs(const instruction& it, array_ref<const operand_requirement> needs) {
        filled_ = {};
        arriving_ = {};
        for (const placement<Machine>& each : placed_) {
            const unit_set units = unit_set::of(each.unit, each.span);
            if (each.output != none) clobbered_ |= units;
            if (each.input == none || filled_.contains(each.unit)) continue;
            fill(each.unit, each.span, each.carrier, each.source, it.first[each.input]);
        }
        for (std::uint32_t i = 0; i < it.operand_count; ++i) {
            const operand& each = it.first[i];
            if (needs[i].stack.kind() == location::nowhere || each.is_output) continue;
            moves_.add(needs[i].stack, each.register_class, registers_.find(each),
                       f_.value_class(each));
        }
    }

    void fill(register_unit unit, typename Machine::span_type span, std::uint8_t carrier,
              location source, const operand& input) {
        filled_ |= unit_set::of(unit, span);
        if (source != location::of(unit)) arriving_ |= unit_set::of(unit, span);
        moves_.add(location::of(unit), carrier, source, f_.value_class(input));
    }

    /// Performs the moves of the inputs, and of the values that are in the way.
    void resolve_moves(const instruction& it, unit_set pinned_before, unit_set pinned_after) {
        registers_.release_dead_inputs(it);
        evacuate_live_values(pinned_before | pinned_after);
        moves_.resolve((registers_.occupied() - arriving_) | pinned_before);
        for (const resident& each : evacuated_) registers_.place(each.id, each.unit, each.is_dirty);
    }

    /// Moves or spills the live values whose registers are about to be overwritten, those that
    /// are needed soonest first.
    [[gnu::always_inline]] void evacuate_live_values(unit_set pinned) {
        const unit_set lost = clobbered_ | arriving_;
        unit_set displaced;
        for (const register_unit unit : registers_.occupied() & lost)
            displaced |= unit_set::of(f_.values[registers_.holder(unit)].unit);
        unit_set unusable = lost | filled_ | pinned | registers_.occupied();
        evacuated_.size = 0;

        while (!displaced.empty()) {
            const bool has_room = !unusable.includes(f_.machine.allocatable);
            const register_unit from = has_room ? needed_first(displaced) : displaced.first();
            displaced -= unit_set::of(from);
            const std::uint32_t id = registers_.holder(from);
            value& it = f_.values[id];
            const bool is_dirty = registers_.is_dirty(it);
            register_unit to = copy_that_survives(it);
            if (to == absent && has_room) {
                to = free_register_for(it, unusable);
                if (to != absent)
                    moves_.add(location::of(to), it.register_class, location::of(from),
                               it.register_class);
            }
            if (to != absent) {
                unusable |= unit_set::of(to, f_.class_of(it).span);
                registers_.release(it);
                evacuated_.push({id, to, is_dirty});
            } else if (registers_.evict(id)) {
                f_.spill(id, from, registers_.current->frequency);
            }
        }
    }

    register_unit needed_first(unit_set candidates) const {
        register_unit best = candidates.first();
        std::uint32_t nearest = none;
        for (const register_unit unit : candidates) {
            const std::uint32_t distance = registers_.distance(f_.values[registers_.holder(unit)]);
            if (distance < nearest) {
                nearest = distance;
                best = unit;
            }
        }
        return best;
    }

    bool can_stay(const value& it, const placement<Machine>& at) const {
        const auto& own = f_.class_of(it);
        return at.span == own.span && own.allocatable.contains(at.unit) &&
               f_.machine.classes[at.carrier].span == own.span &&
               (unit_set::of(at.unit, at.span) & clobbered_).empty();
    }

    register_unit copy_that_survives(const value& it) const {
        for (const placement<Machine>& each : placed_) {
            if (each.source == location::of(it.unit) && can_stay(it, each)) return each.unit;
        }
        return absent;
    }

    register_unit free_register_for(const value& it, unit_set unusable) const {
        if (it.is_constant() || registers_.loop_without_use(it) != nullptr) return absent;
        // Outside loops, a reload at the next use costs no more than a copy here.
        if (is_call_ && !registers_.is_dirty(it) && registers_.current->loop == none) return absent;
        if (f_.calls_between(registers_.position, it.end) < entry_frequency / 2 &&
            registers_.current->frequency < entry_frequency) {
            unusable |= f_.unused_callee_saved();
        }
        const auto& own = f_.class_of(it);
        const unit_set free = own.allocatable - unusable.overlapped_by(own.span);
        return free.empty() ? absent : registers_.choose(free, it);
    }

    void keep_loaded_inputs(const instruction& it) {
        for (const placement<Machine>& each : placed_) {
            if (each.input == none || each.source.is_register()) continue;
            const std::uint32_t id = it.first[each.input].id;
            const value& loaded = f_.values[id];
            if (loaded.unit == absent && !registers_.occupied().contains(each.unit) &&
                !registers_.is_dead(loaded) && can_stay(loaded, each))
                registers_.place(id, each.unit, false);
        }
    }

    void define_outputs(const instruction& it, array_ref<const operand_requirement> needs,
                        unit_set pinned) {
        for (const placement<Machine>& each : placed_) {
            if (each.output != none) registers_.define(it.first[each.output].id, each.unit);
        }
        if (!is_call_) return;
        // Results on the stack must be copied away before the next call overwrites them.
        for (std::uint32_t i = 0; i < it.operand_count; ++i) {
            const operand& each = it.first[i];
            if (needs[i].stack.kind() == location::nowhere || !each.is_output ||
                !is_virtual(each)) {
                continue;
            }
            f_.operand_units[it.first_operand + i] = absent;
            value& result = f_.values[each.id];
            if (registers_.is_dead(result)) continue;
            moves_.add(f_.spill_slot_of(result), each.register_class, needs[i].stack,
                       each.register_class);
        }
        moves_.resolve(registers_.occupied() | pinned);
    }

    function_on<Machine>& f_;
    register_file<Machine>& registers_;
    constraint_reader<Machine>& constraints_;
    parallel_move<Machine>& moves_;
    operand_solver<Machine> solver_;

    array_ref<const placement<Machine>> placed_;
    bool is_call_ = false;
    unit_set clobbered_; ///< The instruction itself writes these.
    unit_set filled_;    ///< These hold its inputs.
    unit_set arriving_;  ///< Those of `filled_` that have to be written first.
    bounded_list<resident, unit_set::capacity> evacuated_{};
};

} // namespace ctisel::inline v1::detail::regalloc::thorough
