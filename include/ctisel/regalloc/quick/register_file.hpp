// What each register holds, and the edits that move values about.
//
// Any value can be fetched from its home, since it is stored there at its definition if that ever
// happens. So a register can be taken away at any time, for nothing.
#pragma once

#include <cstdint>
#include <ctisel/regalloc/quick/function.hpp>
#include <span>
#include <utility>

namespace ctisel::inline v1::detail::regalloc::quick {

// A unit's entries are written before they are read.
// NOLINTBEGIN(*-member-init)
template <class Machine>
class register_file {
    using unit_set = typename Machine::unit_set;

public:
    register_file(function<Machine>& f, std::span<std::uint32_t> slot_room)
        : f_(f), slot_ends_(list_in(slot_room)) {}

    std::uint32_t position = 0;
    bool is_in_stub = false;
    unit_set occupied;
    /// Overwritten by edits so far, though the values have not been told: an edge does not change
    /// what the path beside it finds.
    unit_set spoiled;

    std::uint32_t holder(register_unit unit) const { return holders_[unit]; }
    std::uint32_t slot_count() const { return slot_ends_.size; }
    bool overflowed() const { return slot_ends_.overflowed || f_.edits.overflowed; }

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

    /// The best of `free`, which is not empty. `handy` ones cost the least to encode or to fill.
    register_unit choose(unit_set free, const value& it, unit_set handy = {}) const {
        const register_unit shared = it.leader != none ? f_.values[it.leader].hint : absent;
        if (shared != absent && free.contains(shared)) return shared;
        if (it.crosses_call) free = free.preferring(f_.machine.survives_calls);
        if (it.hint != absent && free.contains(it.hint)) return it.hint;
        free = free.avoiding(f_.costly()).preferring(handy).avoiding(f_.machine.survives_calls);
        return free.preferring(unit_set(f_.machine.convention.preferred)).first();
    }

    /// Frees one of `allowed`, if need be by evicting the value that is needed last.
    register_unit take(unit_set allowed, const value& it, unit_set handy = {}) {
        const unit_set free = allowed - occupied;
        const register_unit unit = free.empty() ? evict(allowed) : choose(free, it, handy);
        f_.written |= unit_set::of(unit);
        return unit;
    }

    /// A slot that is free between two positions. Only a few are tried, in turn.
    location take_slot(std::uint32_t first, std::uint32_t last) {
        for (std::uint32_t tries = smaller(slot_ends_.size, 8); tries != 0; --tries) {
            if (++next_slot_ >= slot_ends_.size) next_slot_ = 0;
            if (slot_ends_[next_slot_] >= first) continue;
            slot_ends_[next_slot_] = last;
            return {location::in_slot, next_slot_};
        }
        slot_ends_.push(last);
        return {location::in_slot, slot_ends_.size - 1};
    }

    location home_of(value& it) {
        if (it.home.kind() == location::nowhere) it.home = take_slot(it.definition, it.end);
        return it.home;
    }

    /// Nowhere, for a value that does not matter.
    location find(const operand& input) {
        if (input.kind == operand_kind::physical_register) return {location::in_register, input.id};
        value& it = f_.values[input.id];
        if (it.unit != absent && !spoiled.contains(it.unit)) return location::of(it.unit);
        return it.is_undefined ? location{} : home_of(it);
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
        f_.edits.push({position, to, from, moved.mover, displacement, is_in_stub});
    }

    /// Writes an input to memory, in the class given. It may spoil a register.
    void store(location to, std::uint8_t to_class, const operand& input) {
        location from = find(input);
        if (from.kind() == location::nowhere) return;
        if (!from.is_register()) {
            const unit_set able = f_.machine.classes[f_.value_class(input)].allocatable;
            if (able.empty())
                return static_cast<void>(f_.fail(allocation_error::impossible_constraints));
            const register_unit unit =
                able.avoiding(occupied - spoiled).avoiding(f_.costly()).first();
            spoiled |= unit_set::of(unit);
            add_edit(location::of(unit), from, f_.value_class(input));
            from = location::of(unit);
        }
        add_edit(to, from, to_class);
    }

    /// Asks `fill` to put an input in a register.
    void want(register_unit unit, const operand& input) {
        wanted |= unit_set::of(unit);
        wishes_[unit] = input;
    }
    unit_set wanted;

    /// Grants every wish at once. It keeps `busy` registers, and spoils those that it writes.
    void fill(unit_set busy) {
        unit_set pending;
        busy |= wanted | occupied;
        for (const register_unit unit : std::exchange(wanted, {})) {
            sources_[unit] = find(wishes_[unit]);
            if (sources_[unit] != location::of(unit)) pending |= unit_set::of(unit);
        }
        spoiled |= pending;
        while (!pending.empty()) {
            unit_set ready = pending;
            for (const register_unit unit : pending) {
                const location source = sources_[unit];
                if (source.is_register()) ready -= unit_set::of(source.unit());
            }
            if (ready.empty()) busy |= break_cycle(pending.first(), busy);
            pending -= ready;
            for (const register_unit unit : ready)
                add_edit(location::of(unit), sources_[unit], f_.value_class(wishes_[unit]));
        }
    }

private:
    register_unit evict(unit_set allowed) {
        if (allowed.empty()) f_.fail(allocation_error::impossible_constraints);
        register_unit victim = 0;
        std::uint32_t furthest = 0;
        for (const register_unit unit : allowed) {
            const value& it = f_.values[holders_[unit]];
            // Giving up a value that has a home already is about half as dear.
            const std::uint32_t steps = (smaller(it.next_use, it.end) - position)
                                        << (it.home.kind() != location::nowhere ? 1U : 0U);
            if (steps < furthest) continue;
            furthest = steps;
            victim = unit;
        }
        release(unit_set::of(victim));
        return victim;
    }

    /// Lets one wish be granted from a spare register, which it returns, or else from its home.
    unit_set break_cycle(register_unit unit, unit_set busy) {
        value& it = f_.values[wishes_[unit].id];
        const unit_set spare =
            f_.machine.classes[it.register_class].allocatable - busy - f_.costly();
        if (spare.empty()) {
            sources_[unit] = it.is_undefined ? location{} : home_of(it);
            return {};
        }
        add_edit(location::of(spare.first()), sources_[unit], it.register_class);
        sources_[unit] = location::of(spare.first());
        return unit_set::of(spare.first());
    }

    function<Machine>& f_;
    bounded_list<std::uint32_t> slot_ends_; ///< The last position at which each is in use.
    std::uint32_t next_slot_ = 0;
    std::uint32_t holders_[unit_set::capacity];
    location sources_[unit_set::capacity];
    operand wishes_[unit_set::capacity];
};
// NOLINTEND(*-member-init)

} // namespace ctisel::inline v1::detail::regalloc::quick
