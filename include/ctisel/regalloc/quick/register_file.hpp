// What each register holds, and the edits that move values about.
//
// A value that is ever reloaded is stored once, at its definition. That store is written by the
// last pass, which knows whether the value got a spill slot. So the scan can take a register away
// at any time without adding a store.
#pragma once

#include <cstdint>
#include <ctisel/regalloc/quick/function.hpp>
#include <ctisel/support/storage.hpp>
#include <utility>

namespace ctisel::inline v1::detail::regalloc::quick {

// A unit's entries are written before they are read.
// NOLINTBEGIN(*-member-init)
template <class Machine>
class register_file {
    using unit_set = typename Machine::unit_set;

public:
    explicit register_file(function<Machine>& f) : f_(f) {}

    std::uint32_t position = 0;
    bool is_in_stub = false;
    unit_set occupied;
    /// Edits have overwritten these registers, but their values are still listed as being there.
    /// The edits on a branch's edge must not change what the path that falls through finds.
    unit_set clobbered;

    std::uint32_t holder(register_unit unit) const { return holders_[unit]; }

    void place(std::uint32_t id, register_unit unit) {
        f_.values[id].unit = unit;
        holders_[unit] = id;
        occupied |= unit_set::of(unit);
    }

    void release(unit_set units) {
        units &= occupied;
        occupied -= units;
        for (const register_unit unit : units) f_.values[holders_[unit]].unit = absent;
    }

    /// Picks the best of `free`, which is not empty. The `cheap` ones give shorter code.
    register_unit choose(unit_set free, const value& it, unit_set cheap = {}) const {
        const register_unit shared = it.target_phi != none ? f_.values[it.target_phi].hint : absent;
        if (shared != absent && free.contains(shared)) return shared;
        if (it.crosses_call) free = free.preferring(f_.machine.survives_calls);
        if (it.hint != absent && free.contains(it.hint)) return it.hint;
        free = free.avoiding(f_.unused_callee_saved())
                   .preferring(cheap)
                   .avoiding(f_.machine.survives_calls);
        return free.preferring(unit_set(f_.machine.convention.preferred)).first();
    }

    /// Frees one of `allowed`, if need be by evicting the value that is needed last.
    register_unit take(unit_set allowed, const value& it, unit_set cheap = {}) {
        const unit_set free = allowed - occupied;
        const register_unit unit = free.empty() ? evict(allowed) : choose(free, it, cheap);
        f_.written |= unit_set::of(unit);
        return unit;
    }

    /// Finds a spill slot that is free between two positions. For speed, it tries only a few.
    location take_slot(std::uint32_t first, std::uint32_t last) {
        for (std::uint32_t tries = smaller(f_.slot_ends.size, 8); tries != 0; --tries) {
            if (++next_slot_ >= f_.slot_ends.size) next_slot_ = 0;
            if (f_.slot_ends[next_slot_] >= first) continue;
            f_.slot_ends[next_slot_] = last;
            return {location::in_slot, next_slot_};
        }
        return {location::in_slot, f_.slot_ends.push(last)};
    }

    location spill_slot_of(value& it) {
        if (it.spill_slot.kind() == location::nowhere)
            it.spill_slot = take_slot(it.definition, it.end);
        return it.spill_slot;
    }

    /// Where an input is now. That is nowhere if its value does not matter.
    location find(const operand& input) {
        if (input.kind == operand_kind::physical_register) return {location::in_register, input.id};
        return find(f_.values[input.id]);
    }
    location find(value& it) {
        if (it.unit != absent && !clobbered.contains(it.unit)) return location::of(it.unit);
        return it.is_undefined ? location{} : spill_slot_of(it);
    }

    void add_edit(location to, location from, std::uint8_t register_class,
                  std::uint8_t displacement = 0) {
        if (to == from || from.kind() == location::nowhere) return;
        const auto& moved = f_.machine.classes[register_class];
        if (to.is_register()) {
            f_.written |= unit_set::of(to.unit());
            if (!moved.loadable(from.kind() == location::constant).contains(to.unit()))
                f_.fail(allocation_error::unsupported_code);
        }
        f_.edits.push({position, to, from, moved.move_class, displacement, is_in_stub});
    }

    /// Writes an input to memory, in the class given. This may clobber a register.
    void store(location to, std::uint8_t to_class, const operand& input) {
        location from = find(input);
        if (from.kind() == location::nowhere) return;
        if (!from.is_register()) {
            const unit_set able = f_.machine.classes[f_.value_class(input)].allocatable;
            if (able.empty())
                return static_cast<void>(f_.fail(allocation_error::impossible_constraints));
            const register_unit unit =
                able.avoiding(occupied - clobbered).avoiding(f_.unused_callee_saved()).first();
            clobbered |= unit_set::of(unit);
            add_edit(location::of(unit), from, f_.value_class(input));
            from = location::of(unit);
        }
        add_edit(to, from, to_class);
    }

    /// Asks `resolve_moves` to put an input in a register.
    void add_move(register_unit unit, const operand& input) {
        if (is_virtual(input)) return add_move(unit, input.id);
        destinations |= unit_set::of(unit);
        moves_.elements[unit] = {none, {location::in_register, input.id}, input.register_class};
    }
    void add_move(register_unit unit, std::uint32_t id) {
        destinations |= unit_set::of(unit);
        moves_.elements[unit].id = id;
    }
    unit_set destinations;

    /// Performs the moves that have been added as one parallel move, and preserves the `busy`
    /// registers. Each round does the moves whose destinations no pending move reads. If there is
    /// none, the rest form cycles, and one of them is broken.
    void resolve_moves(unit_set busy) {
        unit_set pending;
        unit_set sources;
        busy |= destinations | occupied;
        for (const register_unit unit : std::exchange(destinations, {})) {
            move& it = moves_.elements[unit];
            if (it.id != none) {
                it.source = find(f_.values[it.id]);
                it.register_class = f_.values[it.id].register_class;
            }
            const bool is_needed = it.source != location::of(unit);
            pending |= unit_set::of(unit).only_if(is_needed);
            sources |= register_of(it.source).only_if(is_needed);
        }
        clobbered |= pending;
        while (!pending.empty()) {
            const unit_set ready = pending - std::exchange(sources, {});
            if (ready.empty()) busy |= break_cycle(moves_.elements[pending.first()], busy);
            pending -= ready;
            for (const register_unit unit : ready)
                add_edit(location::of(unit), moves_.elements[unit].source,
                         moves_.elements[unit].register_class);
            for (const register_unit unit : pending)
                sources |= register_of(moves_.elements[unit].source);
        }
    }

private:
    struct move {
        std::uint32_t id; ///< This is `none` if the source is a reserved register.
        location source;
        std::uint8_t register_class;
    };

    static unit_set register_of(location place) {
        return unit_set::of(place.unit()).only_if(place.is_register());
    }

    register_unit evict(unit_set allowed) {
        if (allowed.empty()) f_.fail(allocation_error::impossible_constraints);
        register_unit victim = 0;
        std::uint32_t furthest = 0;
        for (const register_unit unit : allowed) {
            const value& it = f_.values[holders_[unit]];
            // Evicting a value that has a spill slot already costs about half as much.
            const std::uint32_t distance = (smaller(it.next_use, it.end) - position)
                                           << (it.spill_slot.kind() != location::nowhere ? 1U : 0U);
            if (distance < furthest) continue;
            furthest = distance;
            victim = unit;
        }
        release(unit_set::of(victim));
        return victim;
    }

    /// Makes one move read from a spare register, which is returned, or else from a spill slot.
    unit_set break_cycle(move& broken, unit_set busy) {
        if (broken.id == none) { // Only after an error is a reserved register overwritten.
            broken.source = {};
            return {};
        }
        value& it = f_.values[broken.id];
        const unit_set spare = f_.class_of(it).allocatable - busy - f_.unused_callee_saved();
        if (spare.empty()) {
            broken.source = it.is_undefined ? location{} : spill_slot_of(it);
            return {};
        }
        add_edit(location::of(spare.first()), broken.source, it.register_class);
        broken.source = location::of(spare.first());
        return unit_set::of(spare.first());
    }

    function<Machine>& f_;
    std::uint32_t next_slot_ = 0;
    std::uint32_t holders_[unit_set::capacity];
    uncleared_array<move, unit_set::capacity> moves_ = decltype(moves_)::make();
};
// NOLINTEND(*-member-init)

} // namespace ctisel::inline v1::detail::regalloc::quick
