// Decides what the registers hold as a block begins. The block takes over the registers of its
// likeliest predecessor, and a loop's header also loads what the loop uses. These are only
// heuristics: any choice is right, because edge resolution makes every edge agree with it.
#pragma once

#include <array>
#include <cstdint>
#include <ctisel/regalloc/thorough/register_file.hpp>

namespace ctisel::inline v1::detail::regalloc::thorough {

template <class Machine>
class block_entry {
    using unit_set = typename Machine::unit_set;

public:
    block_entry(function_on<Machine>& f, register_file<Machine>& registers, const liveness& live)
        : f_(f), registers_(registers), live_(live),
          loop_carried_(f.memory.template take_uninitialised<unit_set>(f.blocks.size())) {}

    /// `last_exit` is the snapshot that equals the registers as they are, if there is one.
    void enter(std::uint32_t id, index_range last_exit) {
        block& it = f_.blocks[id];
        loop_carried_[id] = {};
        block_ = &it;
        registers_.current = &it;
        registers_.position = it.start;
        registers_.block_end = it.end();
        registers_.loop_carried = it.outer_loop == none ? unit_set{} : loop_carried_[it.outer_loop];
        if (!it.receives_values()) {
            registers_.restore({});
            it.registers = registers_.snapshot();
            return;
        }

        main_edge_ = likeliest_edge();
        if (main_edge_->registers != last_exit) registers_.restore(main_edge_->registers);
        look_up_phi_inputs();
        registers_.drop_dead();
        if (it.incoming_count == 1 && it.phi_count == 0) {
            it.registers = main_edge_->registers;
            main_edge_->needs_resolving = false;
            return;
        }
        const unit_set inherited = registers_.residents();
        drop_partly_available();
        if (it.phi_count == 0 && !it.is_header()) {
            main_edge_->needs_resolving = registers_.residents() != inherited;
            it.registers = registers_.snapshot();
            return;
        }
        assign_phi_slots();
        if (it.is_header()) {
            prepare_loop();
        } else {
            place_merged_phis();
        }
        record_phi_registers();
        it.registers = registers_.snapshot();
    }

private:
    /// How many of a loop's instructions are searched for values to load ahead of it.
    static constexpr unsigned preload_window = 128;

    std::uint32_t phi_id(std::uint32_t phi) const {
        return f_.instructions[block_->instructions.first + phi].first->id;
    }
    register_unit& phi_unit(std::uint32_t phi) const {
        return f_.operand_units[f_.instructions[block_->instructions.first + phi].first_operand];
    }
    const value* phi_input(std::uint32_t phi) const {
        const operand& input = *f_.phi_inputs[main_edge_->first_phi_input + phi];
        return is_virtual(input) ? &f_.values[input.id] : nullptr;
    }
    unit_set free_for(const value& it) const {
        const auto& own = f_.class_of(it);
        return own.allocatable - registers_.occupied().overlapped_by(own.span);
    }

    edge* likeliest_edge() const {
        edge* best = nullptr;
        for (std::uint32_t e = block_->first_incoming; e != none; e = f_.edges[e].next_incoming) {
            edge& each = f_.edges[e];
            if (!each.is_back && (best == nullptr || each.weight > best->weight)) best = &each;
        }
        return best;
    }

    /// Until the phis have their own registers, each one's unit is that of its input on the main
    /// edge.
    void look_up_phi_inputs() {
        for (std::uint32_t phi = 0; phi < block_->phi_count; ++phi) {
            const value* input = phi_input(phi);
            phi_unit(phi) = input != nullptr ? input->unit : absent;
            if (f_.is_indirect(*main_edge_)) phi_unit(phi) = f_.values[phi_id(phi)].preferred;
        }
    }

    /// A value that other edges would have to load stays only if that is likely to pay.
    void drop_partly_available() {
        if (block_->incoming_count == 1 || registers_.residents().empty()) return;
        for (const register_unit unit : registers_.residents()) weight_present_[unit] = 0;
        std::uint32_t others = 0;
        for (std::uint32_t e = block_->first_incoming; e != none; e = f_.edges[e].next_incoming) {
            const edge& each = f_.edges[e];
            if (each.is_back || &each == main_edge_) continue;
            others += each.weight + 1;
            for (const resident& held : registers_.entries(each.registers)) {
                if (held.id != none && f_.values[held.id].unit != absent)
                    weight_present_[f_.values[held.id].unit] += each.weight + 1;
            }
        }
        for (const register_unit unit : registers_.residents()) {
            value& it = f_.values[registers_.holder(unit)];
            const std::uint32_t lacking = others - weight_present_[unit];
            if (lacking != 0 && !is_worth_loading(it, lacking, main_edge_->weight + others))
                registers_.release(it);
        }
    }

    bool is_worth_loading(const value& it, std::uint32_t lacking, std::uint32_t total) const {
        const bool is_used_here = it.next_use <= block_->end();
        if (!is_used_here && (2 * lacking > total || (it.is_constant() && block_->loop == none)))
            return false;
        if (block_->loop != none && is_unused_in_loop(f_.blocks[block_->loop], it)) return false;
        return f_.machine.survives_calls.contains(it.unit) || !meets_call_before_use(it);
    }

    bool meets_call_before_use(const value& it) const {
        const std::uint32_t until = smaller(it.next_use, it.end);
        return f_.calls_between(block_->start, until) > block_->frequency / 2;
    }

    /// Edges write to a phi's spill slot, so the slot must last from the first of them to the last.
    void assign_phi_slots() {
        index_range edges{block_->start, block_->start};
        for (std::uint32_t e = block_->first_incoming; e != none; e = f_.edges[e].next_incoming) {
            const block& source = f_.blocks[f_.edges[e].from];
            edges = {smaller(edges.first, source.start + 1), larger(edges.end, source.end())};
        }
        for (std::uint32_t phi = 0; phi < block_->phi_count; ++phi) {
            const value& it = f_.values[phi_id(phi)];
            if (registers_.is_dead(it)) continue;
            const value* input = phi_input(phi);
            share_slot(f_, registers_, phi_id(phi),
                       input != nullptr ? input->spill_slot : location{});
            spill_slot& slot = f_.slots[it.spill_slot.index()];
            slot.start = smaller(slot.start, edges.first);
            slot.end = larger(slot.end, edges.end);
        }
    }

    /// Leaves each phi where its input is, if that register is among `suitable(phi)`.
    void inherit_registers(auto suitable) {
        for (std::uint32_t phi = 0; phi < block_->phi_count; ++phi) {
            const value& it = f_.values[phi_id(phi)];
            const register_unit unit = phi_unit(phi);
            if (unit != absent && !registers_.is_dead(it) &&
                (free_for(it) & suitable(it)).contains(unit)) {
                registers_.place(phi_id(phi), unit, true);
            }
        }
    }

    void place_merged_phis() {
        inherit_registers([&](const value&) { return f_.machine.allocatable; });
        for (std::uint32_t phi = 0; phi < block_->phi_count; ++phi) {
            const value& it = f_.values[phi_id(phi)];
            if (it.unit != absent || registers_.is_dead(it) || free_for(it).empty()) continue;
            const value* input = phi_input(phi);
            const bool stays_spilled =
                input != nullptr && phi_unit(phi) == absent && input->spill_slot == it.spill_slot;
            if (stays_spilled && (it.next_use > block_->end() || meets_call_before_use(it)))
                continue;
            registers_.place(phi_id(phi), registers_.choose(free_for(it), it), true);
        }
    }

    /// The registers in which a value is likely to get round the loop without a call clobbering it.
    unit_set loop_safe_registers(const value& it) const {
        const std::uint32_t until =
            smaller(it.end, block_->loop_end) + (it.definition < block_->start ? 1 : 0);
        return f_.calls_between(block_->start, until) > block_->frequency / 2
                   ? f_.machine.survives_calls
                   : f_.machine.allocatable;
    }

    /// Gives registers to what the loop uses, in order of first use, so that no edge back to the
    /// header has to load it.
    void prepare_loop() {
        for (const register_unit unit : registers_.residents()) {
            value& it = f_.values[registers_.holder(unit)];
            if (!loop_safe_registers(it).contains(it.unit)) registers_.release(it);
        }
        inherit_registers([&](const value& it) { return loop_safe_registers(it); });

        // A landing would repeat the loads each time round.
        unsigned budget = block_->landing == none ? preload_window : 0;
        for (std::uint32_t rank = block_->rank; rank < f_.order.size() && budget != 0; ++rank) {
            const block& each = f_.blocks[f_.order[rank]];
            if (each.start > block_->loop_end) break;
            const std::uint32_t first = each.instructions.first + each.phi_count;
            const std::uint32_t count = smaller(budget, each.instructions.end - first);
            budget -= count;
            if (each.frequency < block_->frequency / 8) continue;
            for (const instruction& user : f_.instructions.subspan(first, count))
                preload_inputs(user);
        }
        for (std::uint32_t phi = 0; phi < block_->phi_count; ++phi) {
            const value& it = f_.values[phi_id(phi)];
            if (it.unit == absent && it.next_use <= block_->loop_end) preload(phi_id(phi));
        }
    }

    void preload_inputs(const instruction& user) {
        // A call has to move its arguments anyway.
        if (user.has(makes_call)) return;
        for (const operand& each : user.operands()) {
            if (!is_virtual(each)) continue;
            const value& it = f_.values[each.id];
            if (it.unit == absent && it.definition <= block_->start &&
                (it.definition == block_->start || live_.is_live_in(it, *block_))) {
                preload(each.id);
            }
        }
    }

    void preload(std::uint32_t id) {
        const value& it = f_.values[id];
        const bool is_phi = it.definition == block_->start;
        unit_set safe = loop_safe_registers(it) & f_.class_of(it).allocatable;
        unit_set free = free_for(it) & safe;
        if (free.empty() && release_unused(safe)) free = free_for(it) & safe;
        if (free.empty() && is_phi && !meets_call_before_use(it)) free = free_for(it);
        if (!free.empty())
            registers_.place(id, registers_.choose(free, it), is_phi || arrives_dirty(id));
    }

    bool arrives_dirty(std::uint32_t id) const {
        for (const resident& each : registers_.entries(main_edge_->registers)) {
            if (each.id == id) return each.is_dirty;
        }
        return false;
    }

    bool release_unused(unit_set among) {
        for (const register_unit unit : among& registers_.residents()) {
            value& it = f_.values[registers_.holder(unit)];
            if (!is_unused_in_loop(*block_, it)) continue;
            registers_.release(it);
            return true;
        }
        return false;
    }

    void record_phi_registers() {
        for (std::uint32_t phi = 0; phi < block_->phi_count; ++phi) {
            value& it = f_.values[phi_id(phi)];
            phi_unit(phi) = it.unit;
            it.preferred = it.unit;
            if (it.unit == absent) continue;
            f_.written |= registers_.units_of(it);
            if (block_->is_header()) loop_carried_[block_->loop] |= registers_.units_of(it);
            if (it.target_phi != none && f_.values[it.target_phi].preferred == absent &&
                f_.values[it.target_phi].definition > block_->start) {
                f_.values[it.target_phi].preferred = it.unit;
            }
        }
        if (block_->is_header()) registers_.loop_carried = loop_carried_[block_->loop];
    }

    function_on<Machine>& f_;
    register_file<Machine>& registers_;
    const liveness& live_;
    array_ref<unit_set> loop_carried_; ///< For each header, the registers of its phis.
    block* block_ = nullptr;
    edge* main_edge_ = nullptr; ///< The likeliest forward edge, whose registers are taken over.
    std::array<std::uint32_t, unit_set::capacity> weight_present_{};
};

} // namespace ctisel::inline v1::detail::regalloc::thorough
