// Sequentialises a parallel move, in linear time. Each place counts the pending moves that read it,
// and a move is performed once its destination has no readers, so nothing is overwritten too early.
// Each place is written once, so the moves that are then left form cycles. A cycle is broken by
// copying one source to a spare register or a scratch slot.
#pragma once

#include <array>
#include <cstdint>
#include <ctisel/regalloc/thorough/function.hpp>

namespace ctisel::inline v1::detail::regalloc::thorough {

template <class Machine>
class parallel_move {
    using unit_set = typename Machine::unit_set;
    using span_type = typename Machine::span_type;

public:
    explicit parallel_move(function_on<Machine>& f)
        : f_(f), moves_(list_in(f.memory.template take_uninitialised<move>(
                     f.max_operands + 2 * unit_set::capacity))),
          scratch_(list_in(
              f.memory.template take_uninitialised<std::uint32_t>(moves_.items.size() + 1))) {
        writers_.fill(none);
    }

    /// A value is read and copied in `from_class`, and stored in `to_class`. Each place may be
    /// written once. No move reads a live value's own spill slot, so spills are not added here.
    void add(location to, std::uint8_t to_class, location from, std::uint8_t from_class) {
        if (to == from && (to.is_register() || move_class(to_class) == move_class(from_class))) {
            if (to.is_register()) kept_ |= unit_set::of(to.unit(), span(to_class));
            return;
        }
        // A register that is copied into part of a wider one, or the reverse, moves as that part.
        if (from.is_register() && span(to_class) < span(from_class)) from_class = to_class;
        // No other move reads a callee's stack argument.
        if (from.is_register() && to.kind() == location::outgoing)
            return f_.add_edit(to, from, to_class);
        if (from.is_register()) read_ |= unit_set::of(from.unit(), span(from_class));
        if (to.is_register()) written_ |= unit_set::of(to.unit(), wider_span(to_class, from_class));
        needs_ordering_ = needs_ordering_ || !to.is_register() ||
                          !(from.is_register() || can_load(from, from_class).contains(to.unit()));
        moves_.push({to, from, none, to_class, from_class, false});
    }

    /// `kept` are the registers that must survive besides those that are written.
    void resolve(unit_set kept) {
        if (needs_ordering_ || !(read_ & written_).empty()) {
            kept_ |= kept;
            sequentialise();
        } else {
            for (const move& each : moves_.all())
                f_.add_edit({each.to, each.from}, each.from_class, each.to_class);
        }
        moves_.size = 0;
        kept_ = read_ = written_ = {};
        needs_ordering_ = false;
    }

private:
    struct move {
        location to;
        location from;
        std::uint32_t next_ready = none;
        std::uint8_t to_class = absent;
        std::uint8_t from_class = absent;
        bool is_queued = false;
    };

    void sequentialise() {
        for (std::uint32_t id = 0; id < moves_.size; ++id) add_to_graph(id);
        // Stores go first, while the registers that will be loaded can still serve as temporaries.
        for (const bool stores : {false, true}) {
            for (std::uint32_t id = moves_.size; id-- > 0;) {
                if (moves_[id].to.is_register() != stores) queue_if_ready(id);
            }
        }
        for (std::uint32_t id = 0; id < moves_.size; ++id) {
            perform_ready();
            // Whatever is left waits in a cycle.
            if (!moves_[id].is_queued && is_readable_in_cycle(moves_[id].from))
                break_cycle(moves_[id]);
        }
        perform_ready();
    }

    span_type span(std::uint8_t register_class) const {
        return f_.machine.classes[register_class].span;
    }
    std::uint8_t move_class(std::uint8_t register_class) const {
        return f_.machine.classes[register_class].move_class;
    }
    span_type wider_span(std::uint8_t a, std::uint8_t b) const {
        return span(a) < span(b) ? span(b) : span(a);
    }
    span_type written_span(const move& it) const { return wider_span(it.to_class, it.from_class); }

    /// Calls `visit(readers, writer)` for each part of a place that can be both read and written.
    void for_each_part(location place, span_type units, auto visit) {
        if (place.kind() == location::in_slot) {
            visit(f_.slots[place.index()].readers, f_.slots[place.index()].writer);
        } else if (place.is_register()) {
            for (unsigned unit = place.unit(); unit < place.unit() + units; ++unit)
                visit(readers_[unit], writers_[unit]);
        }
    }

    void add_to_graph(std::uint32_t id) {
        const move& it = moves_[id];
        start_reading(it);
        for_each_part(it.to, written_span(it),
                      [&](std::uint32_t&, std::uint32_t& writer) { writer = id; });
    }

    void start_reading(const move& it) {
        for_each_part(it.from, span(it.from_class),
                      [](std::uint32_t& readers, std::uint32_t&) { ++readers; });
    }

    void stop_reading(const move& it) {
        for_each_part(it.from, span(it.from_class),
                      [&](std::uint32_t& readers, std::uint32_t& writer) {
                          if (--readers == 0 && writer != none) queue_if_ready(writer);
                      });
    }

    void queue_if_ready(std::uint32_t id) {
        move& it = moves_[id];
        bool is_ready = !it.is_queued;
        for_each_part(it.to, written_span(it),
                      [&](std::uint32_t& readers, std::uint32_t&) { is_ready &= readers == 0; });
        if (!is_ready) return;
        it.is_queued = true;
        it.next_ready = ready_;
        ready_ = id;
    }

    void perform_ready() {
        while (ready_ != none) {
            const move& it = moves_[ready_];
            ready_ = it.next_ready;
            transfer(it.to, it.to_class, it.from, it.from_class);
            if (it.to.is_register()) kept_ |= unit_set::of(it.to.unit(), written_span(it));
            for_each_part(it.to, written_span(it),
                          [](std::uint32_t&, std::uint32_t& writer) { writer = none; });
            stop_reading(it);
            if (is_scratch(it.from) && --values_in_scratch_ == 0) scratch_in_use_ = 0;
        }
    }

    static bool is_readable_in_cycle(location place) {
        return place.is_register() || place.kind() == location::in_slot;
    }
    bool is_scratch(location place) const {
        return place.kind() == location::in_slot && f_.slots[place.index()].start == 0;
    }

    /// Lets a move read its value from a spare place, so that its source can be overwritten.
    void break_cycle(move& it) {
        const auto& moved = f_.machine.classes[it.from_class];
        const unit_set busy = kept_ | written_ | f_.unused_callee_saved();
        const unit_set spare =
            unread(moved.allocatable - busy.overlapped_by(moved.span), moved.span);
        const move before = it;
        if (spare.empty()) {
            ++values_in_scratch_;
            it.from = scratch(++scratch_in_use_);
        } else {
            it.from = location::of(spare.first());
        }
        transfer(it.from, it.from_class, before.from, it.from_class);
        start_reading(it);
        stop_reading(before);
    }

    unit_set unread(unit_set candidates, span_type units) {
        unit_set found;
        for (const register_unit unit : candidates) {
            bool is_read = false;
            for (unsigned part = unit; part < unit + units; ++part) is_read |= readers_[part] != 0;
            if (!is_read) found |= unit_set::of(unit);
        }
        return found;
    }

    /// Scratch slot 0 saves a borrowed register, and the others hold values that break cycles.
    location scratch(std::uint32_t index) {
        while (scratch_.size <= index) {
            scratch_.push(f_.add_slot(absent));
            spill_slot& slot = f_.slots[scratch_[scratch_.size - 1]];
            slot.start = 0;
            slot.end = f_.position_count - 1;
        }
        return {location::in_slot, scratch_[index]};
    }

    void transfer(location to, std::uint8_t to_class, location from, std::uint8_t from_class) {
        if (from.is_register()) {
            f_.add_edit({to, from}, to.is_register() ? from_class : to_class, to_class);
        } else if (to.is_register() && can_load(from, from_class).contains(to.unit())) {
            f_.add_edit(to, from, from_class);
        } else {
            transfer_through_register(to, to_class, from, from_class);
        }
    }

    unit_set can_load(location from, std::uint8_t register_class) const {
        return f_.machine.classes[register_class].loadable(from.kind() == location::constant);
    }

    [[gnu::always_inline]] void transfer_through_register(location to, std::uint8_t to_class,
                                                          location from, std::uint8_t from_class) {
        const span_type units = wider_span(to_class, from_class);
        const unit_set able =
            f_.machine.classes[from_class].allocatable & f_.machine.classes[to_class].move_units;
        if (able.empty()) {
            f_.fail(allocation_error::impossible_constraints);
            return;
        }
        const unit_set spare = unread(able - kept_.overlapped_by(units), units);
        const location temporary = location::of(
            spare.empty() ? able.first() : spare.avoiding(f_.unused_callee_saved()).first());
        const std::uint8_t whole = spare.empty() ? widest_class(temporary.unit(), units) : absent;
        if (spare.empty()) f_.add_edit(scratch(0), temporary, whole);
        f_.add_edit(temporary, from, from_class);
        f_.add_edit({to, temporary}, to.is_register() ? from_class : to_class, to_class);
        if (spare.empty()) f_.add_edit(temporary, scratch(0), whole);
    }

    /// The class that saves all of a register, whatever it holds.
    std::uint8_t widest_class(register_unit unit, span_type units) const {
        std::uint8_t widest = absent;
        for (std::size_t id = 0; id < f_.machine.classes.size(); ++id) {
            const auto& each = f_.machine.classes[id];
            if (each.span == units && each.move_units.contains(unit) &&
                (widest == absent || each.bytes > f_.machine.classes[widest].bytes)) {
                widest = static_cast<std::uint8_t>(id);
            }
        }
        return widest;
    }

    function_on<Machine>& f_;
    bounded_list<move> moves_;
    bounded_list<std::uint32_t> scratch_;
    std::array<std::uint32_t, unit_set::capacity> readers_{};
    std::array<std::uint32_t, unit_set::capacity> writers_{};
    unit_set kept_;
    unit_set written_; ///< Every register that a move writes.
    unit_set read_;
    bool needs_ordering_ = false; ///< Some move goes to memory, or by way of a temporary.
    std::uint32_t ready_ = none;
    std::uint32_t values_in_scratch_ = 0;
    std::uint32_t scratch_in_use_ = 0;
};

} // namespace ctisel::inline v1::detail::regalloc::thorough
