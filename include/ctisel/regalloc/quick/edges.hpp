// Edge resolution for the quick allocator. The first edge to reach a block decides what the
// registers hold at its start. Every later edge gets a parallel move that establishes the same
// state, so the block is right whichever way it is entered. Edges need no stores except to phis,
// because every other spilled value is stored at its definition.
#pragma once

#include <cstdint>
#include <ctisel/regalloc/quick/register_file.hpp>

namespace ctisel::inline v1::detail::regalloc::quick {

template <class Machine>
class edge_resolver {
    using unit_set = typename Machine::unit_set;

public:
    edge_resolver(function<Machine>& f, register_file<Machine>& registers)
        : f_(f), registers_(registers) {}

    void enter(std::uint32_t id) {
        block& it = f_.blocks[block_ = id];
        registers_.position = it.start;
        if (id != fall_through_block_) {
            registers_.release(registers_.occupied);
            for (const resident& each : slice(f_.residents.items, it.registers))
                place_on_entry(each, it);
        } else {
            unit_set dead;
            for (const register_unit unit : registers_.occupied)
                dead |=
                    unit_set::of(unit).only_if(f_.values[registers_.holder(unit)].end < it.start);
            registers_.release(dead);
        }
        // Groups the inputs that this block gives to phis by the phis' blocks.
        for (std::uint32_t at = it.outgoing; at != none;) {
            phi_input& each = f_.phi_inputs[at];
            block& target = f_.blocks[each.target];
            const std::uint32_t next = each.next;
            each.next = target.incoming_from == id ? target.incoming : none;
            target.incoming_from = id;
            target.incoming = at;
            at = next;
        }
    }

    /// Resolves the edge of a jump, or of a block that falls through.
    void jump_to(std::uint32_t id) {
        block& target = f_.blocks[id];
        if (id != block_ + 1 || target.edge_count != 1 || target.phi_count != 0) return resolve(id);
        target.is_reached = true;
        fall_through_block_ = id;
    }

    /// Returns the label to branch to instead, which is a stub's if the edge needs edits.
    std::uint32_t branch_to(std::uint32_t label) {
        const std::uint32_t id = f_.block_of_label[label];
        block& target = f_.blocks[id];
        if (target.latest_branch == registers_.position) return target.latest_label;
        target.latest_branch = registers_.position;
        if (!target.is_reached && target.phi_count == 0) {
            resolve(id);
            return target.latest_label = label;
        }
        const std::uint32_t first = f_.edits.size;
        const std::uint32_t stub = f_.result.label_count;
        f_.edits.push({registers_.position,
                       {location::label, stub},
                       {location::label, label},
                       absent,
                       0,
                       true});
        registers_.is_in_stub = true;
        resolve(id);
        registers_.is_in_stub = false;
        if (f_.edits.size > first + 1) {
            label = f_.result.label_count++;
        } else {
            f_.edits.size = first;
        }
        return target.latest_label = label;
    }

private:
    /// A longer loop is likely to need the registers of the values that it does not use.
    static constexpr std::uint32_t short_loop = 32;

    void place_on_entry(const resident& it, const block& at) {
        registers_.place(it.id, it.unit);
        const value& held = f_.values[it.id];
        if (held.definition == at.start)
            registers_.add_edit({location::slot_of_value, it.id}, location::of(it.unit),
                                held.register_class);
    }

    void resolve(std::uint32_t id) {
        block& target = f_.blocks[id];
        const std::uint32_t first_input = target.incoming_from == block_ ? target.incoming : none;
        if (!target.is_reached) {
            if (id <= block_) f_.fail(allocation_error::unsupported_code);
            assign_entry_registers(target, first_input);
            if (target.phi_count == 0) return;
        }
        if (target.phi_count != 0) move_phi_inputs(target, first_input);
        for (const resident& each : slice(f_.residents.items, target.registers)) {
            const value& it = f_.values[each.id];
            const bool is_in_place = it.unit == each.unit && registers_.clobbered.empty();
            if (!is_in_place && it.definition != target.start)
                registers_.add_move(each.unit, each.id);
        }
        if (!registers_.destinations.empty()) registers_.resolve_moves({});
        registers_.clobbered = {};
        if (target.phi_count != 0 && id <= block_) restore_slots(target, first_input);
    }

    /// The registers whose values should stay in them at the start of `target`.
    unit_set worth_keeping(const block& target) const {
        const bool is_header = target.last_in_loop != 0;
        const std::uint32_t until =
            is_header ? f_.blocks[target.last_in_loop].exit() : target.start;
        const bool is_join = target.edge_count > 1;
        unit_set kept = registers_.occupied;
        if (is_join && block_ + 1 < f_.block_count && f_.blocks[block_ + 1].next_call < until)
            kept &= f_.machine.survives_calls;
        const std::uint32_t idle_after =
            is_header && until - target.start > short_loop ? until : none;
        const bool drops_constants = is_join && !is_header;
        for (const register_unit unit : kept) {
            const value& it = f_.values[registers_.holder(unit)];
            const unit_set own = unit_set::of(unit);
            kept -= own.only_if(it.end < target.start) | own.only_if(it.next_use > idle_after) |
                    own.only_if(drops_constants).only_if(it.is_constant());
        }
        return kept;
    }

    /// Decides what the registers hold at the start of a block.
    void assign_entry_registers(block& target, std::uint32_t first_input) {
        target.is_reached = true;
        target.registers.first = f_.residents.size;
        const unit_set kept = worth_keeping(target);
        unit_set taken;
        for (std::uint32_t at = first_input; at != none; at = f_.phi_inputs[at].next) {
            const phi_input& each = f_.phi_inputs[at];
            value& phi = f_.values[each.phi];
            if (phi.end == 0) continue;
            const unit_set free = f_.class_of(phi).allocatable - taken;
            if (free.empty()) {
                const std::uint32_t last = larger(phi.end, f_.blocks[target.last_in_loop].exit());
                phi.spill_slot = registers_.take_slot(registers_.position, last);
                phi.hint = absent;
                continue;
            }
            const register_unit given =
                is_virtual(*each.input) ? f_.values[each.input->id].unit : absent;
            if (given != absent && !kept.contains(given)) phi.hint = given;
            phi.hint = registers_.choose(free.avoiding(kept), phi, {});
            taken |= unit_set::of(phi.hint);
            f_.residents.push({each.phi, phi.hint});
        }
        f_.written |= taken;
        for (const register_unit unit : kept - taken) {
            f_.residents.push({registers_.holder(unit), unit});
        }
        target.registers.end = f_.residents.size;
    }

    /// The input's value, if that is a spilled phi of the same block, whose slot the edge
    /// overwrites.
    value* overwritten_phi(const phi_input& it, const block& target) const {
        if (!is_virtual(*it.input) || it.input->id == it.phi) return nullptr;
        value& input = f_.values[it.input->id];
        return input.definition == target.start && input.hint == absent ? &input : nullptr;
    }

    void move_phi_inputs(const block& target, std::uint32_t first_input) {
        std::uint32_t count = 0;
        for (std::uint32_t at = first_input; at != none; at = f_.phi_inputs[at].next, ++count) {
            phi_input& each = f_.phi_inputs[at];
            if (is_virtual(*each.input) &&
                f_.values[each.input->id].definition > registers_.position)
                f_.fail(allocation_error::not_ssa);
            // For the rest of the edge, a copy stands in for its spill slot.
            value* input = overwritten_phi(each, target);
            if (input == nullptr || input->own_slot.kind() != location::nowhere) continue;
            const location copy = registers_.take_slot(registers_.position, registers_.position);
            registers_.store(copy, input->register_class, *each.input);
            input->own_slot = input->spill_slot;
            input->spill_slot = copy;
        }
        if (count != target.phi_count) f_.fail(allocation_error::malformed_control_flow);
        for (std::uint32_t at = first_input; at != none; at = f_.phi_inputs[at].next) {
            const phi_input& each = f_.phi_inputs[at];
            const value& phi = f_.values[each.phi];
            if (phi.end == 0) continue;
            if (phi.hint != absent) {
                registers_.add_move(phi.hint, *each.input);
            } else if (!is_virtual(*each.input) || each.input->id != each.phi) {
                registers_.store(phi.own_slot.kind() != location::nowhere ? phi.own_slot
                                                                          : phi.spill_slot,
                                 phi.register_class, *each.input);
            }
        }
    }

    void restore_slots(const block& target, std::uint32_t first_input) {
        for (std::uint32_t at = first_input; at != none; at = f_.phi_inputs[at].next) {
            value* input = overwritten_phi(f_.phi_inputs[at], target);
            if (input == nullptr || input->own_slot.kind() == location::nowhere) continue;
            input->spill_slot = input->own_slot;
            input->own_slot = location();
        }
    }

    function<Machine>& f_;
    register_file<Machine>& registers_;
    std::uint32_t block_ = 0;
    std::uint32_t fall_through_block_ = 0; ///< The block that takes the registers just as they are.
};

} // namespace ctisel::inline v1::detail::regalloc::quick
