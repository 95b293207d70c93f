// What each register holds at the scan's position, and which register to take or give up next.
//
// A live value is in one register or none. It is dirty if that register is its only copy; otherwise
// it can be fetched from its spill slot.
#pragma once

#include <array>
#include <cstdint>
#include <ctisel/regalloc/thorough/function.hpp>
#include <ctisel/regalloc/thorough/liveness.hpp>
#include <ctisel/regalloc/thorough/slot_sharing.hpp>

namespace ctisel::inline v1::detail::regalloc::thorough {

/// Whether the value lives through the loop unused.
inline bool is_unused_in_loop(const block& loop, const value& it) {
    return it.definition < loop.start && it.last_use < loop.start && it.next_use > loop.loop_end &&
           (it.phi_use < loop.start || it.phi_use > loop.loop_end);
}

template <class Machine>
class register_file {
    using unit_set = typename Machine::unit_set;

public:
    register_file(function_on<Machine>& f, const liveness& live) : f_(f), live_(live) {}

    const block* current = nullptr;
    std::uint32_t block_end = 0;
    std::uint32_t position = 0;
    /// These are best left to the phis of the current loop, which want them again at its end.
    unit_set loop_carried;

    unit_set occupied() const { return occupied_; }
    /// The first unit of each value.
    unit_set residents() const { return residents_; }
    unit_set dirty_residents() const { return residents_ & dirty_; }
    std::uint32_t holder(register_unit unit) const { return holders_[unit]; }
    bool is_dirty(const value& it) const { return it.unit != absent && dirty_.contains(it.unit); }
    unit_set units_of(const value& it) const { return unit_set::of(it.unit, f_.class_of(it).span); }

    void place(std::uint32_t id, register_unit unit, bool is_dirty) {
        value& it = f_.values[id];
        it.unit = unit;
        const unit_set first = unit_set::of(unit);
        holders_[unit] = id;
        occupied_ |= first;
        residents_ |= first;
        dirty_ = is_dirty ? dirty_ | first : dirty_ - first;
        for (unsigned next = unit + 1U; next < unit + f_.class_of(it).span; ++next) {
            holders_[next] = id;
            occupied_ |= unit_set::of(next);
        }
    }

    void release(value& it) {
        occupied_ -= units_of(it);
        residents_ &= occupied_;
        it.unit = absent;
    }

    /// Whether the uses that the scan has passed were the value's last ones on every path.
    bool is_dead(const value& it) const {
        return it.next_use > block_end &&
               (!live_.is_live_out(it, *current) || (tail_of_ == current && !takes_last_edge(it)));
    }

    /// Records that a value has just been written to a register.
    void define(std::uint32_t id, register_unit unit) {
        value& it = f_.values[id];
        f_.written |= unit_set::of(unit, f_.class_of(it).span);
        if (is_dead(it)) return;
        place(id, unit, true);
        if (it.target_phi == none) return;
        if (it.phi_use != 0) share_slot(f_, *this, id);
        if (f_.values[it.target_phi].preferred == absent) f_.values[it.target_phi].preferred = unit;
    }

    void advance_use(value& used, std::uint32_t operand_index) {
        used.next_use = f_.operand_links[operand_index];
        used.last_use = position;
    }
    void advance_uses(const instruction& it) {
        for (std::uint32_t i = 0; i < it.operand_count; ++i) {
            if (is_virtual(it.first[i]) && !it.first[i].is_output)
                advance_use(f_.values[it.first[i].id], it.first_operand + i);
        }
    }
    void release_dead_inputs(const instruction& it) {
        for (const operand& each : it.operands()) {
            if (!is_virtual(each) || each.is_output) continue;
            value& used = f_.values[each.id];
            if (used.unit != absent && is_dead(used)) release(used);
        }
    }

    location find(value& it) {
        return it.unit != absent ? location::of(it.unit) : f_.spill_slot_of(it);
    }
    location find(const operand& input) {
        return input.kind == operand_kind::physical_register
                   ? location{location::in_register, input.id}
                   : find(f_.values[input.id]);
    }

    /// Takes a value out of its register. Returns true if the caller has to store it.
    bool evict(std::uint32_t id) {
        value& it = f_.values[id];
        const bool was_dirty = is_dirty(it);
        release(it);
        if (const block* loop = loop_without_use(it)) {
            // It would be reloaded at each back edge only to be lost again. So pretend that it
            // was never in a register during the loop.
            for (resident& each : f_.snapshots.all().subspan(loop->registers.first)) {
                if (each.id == id) each.id = none;
            }
            if (was_dirty) {
                it.stored_at_definition = true;
                f_.mark_used(f_.spill_slot_of(it));
            }
            return false;
        }
        return was_dirty;
    }

    /// Picks the best of `free`, which is not empty, for a value that is about to get a register.
    register_unit choose(unit_set free, const value& it, unit_set cheap = {}) const {
        if (const register_unit shared = phi_register(it);
            shared != absent && free.contains(shared)) {
            return shared;
        }
        const unit_set unused_callee_saved = f_.unused_callee_saved();
        const std::uint32_t calls = it.is_constant() ? 0 : f_.calls_between(position + 1, it.end);
        if (calls != 0) {
            const unit_set safe = free & f_.machine.survives_calls;
            const bool is_worth_saving = calls >= entry_frequency / 2 || f_.info.favours_size;
            free = free.preferring(is_worth_saving ? safe : safe - unused_callee_saved);
        }
        if (it.hint != absent && free.contains(it.hint)) return it.hint;
        free = free.avoiding(unused_callee_saved);
        free = free.avoiding(loop_carried);
        free = free.preferring(cheap);
        free = free.avoiding(f_.machine.survives_calls);
        if (it.end > position + 2) free = free.avoiding(f_.fixed_registers);
        return free.preferring(unit_set(f_.machine.convention.preferred)).first();
    }

    /// Where the phi that a value flows into is, or is expected to be.
    register_unit phi_register(const value& it) const {
        if (it.preferred != absent || it.target_phi == none) return it.preferred;
        const value& target_phi = f_.values[it.target_phi];
        return target_phi.preferred != absent || target_phi.target_phi == none
                   ? target_phi.preferred
                   : f_.values[target_phi.target_phi].preferred;
    }

    /// Picks the one of `candidates`, which is not empty, whose values are needed last.
    register_unit cheapest_to_free(unit_set candidates, typename Machine::span_type span) const {
        register_unit best = absent;
        std::uint32_t furthest = 0;
        for (const register_unit unit : candidates) {
            std::uint32_t nearest = none;
            for (unsigned part = unit; part < unit + span; ++part) {
                if (occupied_.contains(part))
                    nearest = smaller(nearest, distance(f_.values[holders_[part]]));
            }
            if (nearest >= furthest) {
                furthest = nearest;
                best = unit;
            }
        }
        return best;
    }

    /// How long a value can do without a register, in instructions.
    std::uint32_t distance(const value& it) const {
        const std::uint32_t use =
            it.phi_use >= position ? smaller(it.next_use, it.phi_use + 1) : it.next_use;
        std::uint32_t steps = smaller(use, f_.position_count) - position;
        if (current->loop != none) {
            const block& loop = f_.blocks[current->loop];
            if (use > loop.loop_end + 1) {
                const bool comes_round = it.last_use > loop.start && it.definition < loop.start;
                steps = comes_round ? loop.loop_end - position + it.last_use - loop.start
                                    : steps + f_.position_count;
            }
        }
        // Evicting a value that needs no store costs about half as much.
        return is_dirty(it) && !it.stored_at_definition ? steps : 2 * steps;
    }

    /// The outermost loop around the scan that the value lives through unused.
    const block* loop_without_use(const value& it) const {
        const block* outermost = nullptr;
        std::uint32_t around = it.is_defined_by_branch ? none : current->loop;
        for (unsigned depth = 0; around != none && depth < max_loop_depth; ++depth) {
            const block& loop = f_.blocks[around];
            if (!is_unused_in_loop(loop, it)) break;
            outermost = &loop;
            around = loop.outer_loop;
        }
        return outermost;
    }

    index_range snapshot() {
        const std::uint32_t first = f_.snapshots.size;
        if (f_.snapshots.items.size() - first < unit_set::capacity) {
            f_.snapshots.overflowed = true;
            return {};
        }
        std::uint32_t end = first;
        const unit_set dirty = dirty_;
        for (const register_unit unit : residents_) {
            f_.snapshots[end++] = {holders_[unit], unit, dirty.contains(unit)};
        }
        return {first, f_.snapshots.size = end};
    }

    array_ref<const resident> entries(index_range snapshot) const {
        return slice(f_.snapshots.items, snapshot);
    }

    void restore(index_range snapshot) {
        value* const values = f_.values.data();
        for (const register_unit unit : residents_) values[holders_[unit]].unit = absent;
        occupied_ = residents_ = {};
        for (const resident& each : entries(snapshot)) {
            if (each.id != none) place(each.id, each.unit, each.is_dirty);
        }
    }

    /// Releases whatever is not live into the current block.
    void drop_dead() {
        for (const register_unit unit : residents_) {
            value& it = f_.values[holders_[unit]];
            if (!live_.is_live_in(it, *current)) release(it);
        }
    }

    /// The scan has passed every edge of the block but `last`, which may be null. What was live
    /// only along those is dead from here on.
    void enter_tail(const edge* last) {
        if (last != nullptr && f_.blocks[last->to].phi_count > max_tail_phis) return;
        tail_of_ = current;
        last_edge_ = last;
        for (const register_unit unit : residents_)
            if (value& it = f_.values[holders_[unit]]; is_dead(it)) release(it);
    }

private:
    static constexpr unsigned max_loop_depth = 16;
    /// Each question about the last edge searches its phis.
    static constexpr unsigned max_tail_phis = 16;

    bool takes_last_edge(const value& it) const {
        if (last_edge_ == nullptr) return false;
        const block& target = f_.blocks[last_edge_->to];
        for (std::uint32_t phi = 0; phi < target.phi_count; ++phi) {
            const operand& input = *f_.phi_inputs[last_edge_->first_phi_input + phi];
            if (is_virtual(input) && &f_.values[input.id] == &it) return true;
        }
        return live_.is_live_in(it, target);
    }

    function_on<Machine>& f_;
    const liveness& live_;
    std::array<std::uint32_t, unit_set::capacity> holders_{};
    unit_set occupied_;
    unit_set residents_;
    unit_set dirty_;
    const block* tail_of_ = nullptr;
    const edge* last_edge_ = nullptr;
};

} // namespace ctisel::inline v1::detail::regalloc::thorough
