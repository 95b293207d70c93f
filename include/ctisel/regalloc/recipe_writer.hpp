// Sends instructions to the sink, and follows recipes for moves, jumps, prologues and epilogues.
#pragma once

#include <cstdint>
#include <ctisel/code/frame_event.hpp>
#include <ctisel/code/sink.hpp>
#include <ctisel/regalloc/frame.hpp>
#include <ctisel/regalloc/move_templates.hpp>
#include <ctisel/support/storage.hpp>
#include <span>
#include <type_traits>
#include <utility>

namespace ctisel::inline v1::detail::regalloc {

template <class Machine, class Base, class Sink>
class recipe_writer {
public:
    recipe_writer(machine_function<Machine, Base>& f, Sink& out) : f_(f), out_(out) {}

    /// The label of a jump that is held back, so that it can be dropped if its target comes next.
    std::uint32_t pending_jump = none;
    /// The operands for `emit` and `emit_with_slots` are put here.
    uncleared_array<operand, max_recipe_operands> room = decltype(room)::make();

    /// What must survive the moves to come, if those may be lossy.
    [[no_unique_address]] std::conditional_t<Machine::may_move_lossily, machine_state,
                                             std::false_type> live{};

    [[gnu::always_inline]] operand* buffer() { return room.elements; }

    void begin_block(std::uint32_t label) {
        if (pending_jump == label) pending_jump = none;
        flush_jump();
        if (frame_sink<Sink> && std::exchange(is_after_epilogue_, false))
            report({frame_change::epilogue_ends});
        out_.begin_block(label);
    }
    [[gnu::always_inline]] void comes_from([[maybe_unused]] std::size_t position) {
        if constexpr (origin_sink<Sink>) out_.comes_from(position);
    }
    void flush_jump() {
        if (pending_jump != none) follow(recipe_kind::jump, absent, pending_jump);
        pending_jump = none;
    }

    void emit(opcode code, std::size_t count) {
        out_.emit(code, std::span<const operand>(buffer(), count));
    }

    /// Emits an instruction whose operands `fill(operand*)` writes, in the sink itself if it
    /// allows.
    [[gnu::always_inline]] void emit(opcode code, std::size_t count, auto fill) {
        if constexpr (in_place_sink<Sink>) {
            operand* const first = out_.begin_instruction(count);
            if (first == nullptr) return;
            fill(first);
            out_.end_instruction(code, count);
        } else {
            fill(buffer());
            emit(code, count);
        }
    }

    /// As `emit`, but it fills in a frame slot's offset, and follows a recipe if that is too far.
    void emit_with_slots(opcode code, std::size_t count) {
        if (!Machine::may_use_slots) return emit(code, count);
        std::uint32_t offset = none;
        std::uint32_t unit = 0;
        for (std::size_t i = count; i-- > 0;) {
            buffer()[i] = with_offset(buffer()[i]);
            if (buffer()[i].kind == operand_kind::frame_slot)
                offset = static_cast<std::uint32_t>(buffer()[i].value);
            if (buffer()[i].is_register()) unit = buffer()[i].id;
        }
        if (offset != none) {
            for (const recipe& each : f_.machine.convention.recipes) {
                if (each.kind == recipe_kind::reach_slot && each.replaced == code &&
                    each.serves(offset))
                    return follow(each, unit, offset);
            }
        }
        emit(code, count);
    }

    /// Emits any instruction, however many operands it has. `rewritten(i)` gives each of them.
    void emit_any(opcode code, operand_span operands, bool with_slot, auto rewritten) {
        const std::uint32_t count = f_.machine.own_operand_count(code, operands);
        if (!(Machine::may_use_slots && with_slot) &&
            (count <= max_recipe_operands || in_place_sink<Sink>))
            return emit(code, count, [&](operand* to) {
                for (std::uint32_t i = 0; i < count; ++i) to[i] = rewritten(i);
            });
        const std::uint32_t buffered = smaller(count, max_recipe_operands);
        for (std::uint32_t i = 0; i < buffered; ++i) buffer()[i] = rewritten(i);
        emit_with_slots(code, buffered);
        for (std::uint32_t i = buffered; i < count; ++i) out_.extend(with_offset(rewritten(i)));
    }

    /// Emits a copy, a spill or a reload. `offset` counts from the side that is memory.
    void move(location to, location from, std::uint8_t move_class, std::uint32_t offset = 0) {
        const location memory = to.is_register() ? from : to;
        offset +=
            memory.kind() == location::in_slot ? f_.slot_offset(memory.index()) : memory.index();
        if (memory.kind() == location::incoming) offset += f_.frame.incoming_offset;
        const bool is_copy = to.is_register() && from.is_register();
        follow_move(is_copy            ? recipe_kind::copy
                    : to.is_register() ? recipe_kind::reload
                                       : recipe_kind::spill,
                    move_class, to.is_register() ? to.unit() : from.unit(),
                    is_copy ? from.unit() : offset);
    }

    void follow_move(recipe_kind kind, std::uint8_t move_class, std::uint32_t first,
                     std::uint32_t second) {
        if constexpr (Machine::may_move_lossily) {
            if (f_.machine.moves_lossily) return follow_safe_move(kind, move_class, first, second);
        }
        if constexpr (Machine::has_speed_tables) {
            if (move_class != absent) {
                const move_template& it =
                    move_templates<Machine>[move_class][static_cast<unsigned>(kind)];
                if (second < it.limit)
                    return emit(it.code, it.operand_count, [&](operand* to) {
                        for (std::size_t i = 0; i < move_template::most_operands; ++i)
                            if (i < 2 || i < it.operand_count) to[i] = it.operands[i];
                        to[it.first].id = first;
                        to[it.second].id = kind == recipe_kind::copy ? second : 0;
                        to[it.second].value = kind == recipe_kind::copy ? 0 : second;
                    });
            }
        }
        follow(kind, move_class, first, second);
    }

    void follow(recipe_kind kind, std::uint8_t move_class, std::uint32_t first,
                std::uint32_t second = 0) {
        const std::uint32_t amount =
            takes_size(kind) || (Machine::may_push_lists && takes_list(kind)) ? first : second;
        if (const recipe* found = find_recipe(f_.machine, kind, move_class, amount, first)) {
            follow(*found, first, second);
        } else {
            f_.lack({kind, move_class, static_cast<register_unit>(first), amount});
        }
    }

    void write_prologue() {
        const stack_frame& frame = f_.frame;
        depth_ = f_.machine.convention.return_address_bytes;
        std::uint32_t untouched = probe_allowance();
        if (f_.keeps_frame_pointer()) {
            enter(frame.record, frame.record_grown_bytes, untouched);
            follow(recipe_kind::set_frame_pointer, absent, 0);
            if (f_.machine.convention.return_address_bytes == 0)
                untouched = frame.record_grown_bytes;
        }
        if constexpr (Machine::may_push_lists)
            if (push_lists()) untouched = 0;
        enter(frame.saved, frame.grown_bytes, untouched);
    }

    /// `exit` is the return or the tail call that comes next. Returns whether it is still needed.
    bool write_epilogue([[maybe_unused]] opcode exit) {
        if (frame_sink<Sink> && f_.result.frame_bytes != 0) {
            report({frame_change::epilogue_begins});
            is_after_epilogue_ = true;
            depth_ = f_.frame.incoming_offset;
        }
        leave(f_.frame.saved, f_.frame.grown_bytes);
        if constexpr (Machine::may_push_lists) {
            if (pop_lists(exit)) return false;
        }
        if (f_.keeps_frame_pointer()) leave(f_.frame.record, f_.frame.record_grown_bytes);
        return true;
    }

private:
    using saved_registers = std::span<const saved_register>;

    void follow_safe_move(recipe_kind kind, std::uint8_t move_class, std::uint32_t first,
                          std::uint32_t second) {
        if (find_recipe(f_.machine, kind, move_class, second, first) == nullptr)
            return follow(kind, move_class, first, second);
        // What a callee must save counts as live throughout.
        machine_state kept{(live.units | register_set(f_.machine.must_save)) -
                               register_set(f_.machine.reserved),
                           live.flags};
        if (kind != recipe_kind::spill)
            kept.units -= register_set::of(first, f_.machine.classes[move_class].span);
        for (const recipe& each : f_.machine.convention.recipes)
            if (each.kind == kind && each.register_class == move_class && each.serves(second) &&
                serves_register(f_.machine, each, first) && is_safe(each, f_.machine.tables, kept))
                return follow(each, first, second);
        if (f_.result) f_.fail(allocation_error::unsafe_move, f_.current);
    }

    /// Builds the frame record, or the rest of the frame.
    void enter(saved_registers saved, std::uint32_t grown_bytes, std::uint32_t untouched) {
        for (const saved_register& each : saved) {
            if (!Machine::may_push || each.offset != none) continue;
            follow(recipe_kind::push, each.move_class, each.unit);
            report_depth(depth_ + f_.machine.classes[each.move_class].bytes);
            report({frame_change::saved, each.unit, depth_});
        }
        grow_stack(saved, grown_bytes, untouched);
        move_saved(saved, recipe_kind::spill);
    }

    void leave(saved_registers saved, std::uint32_t grown_bytes) {
        move_saved(saved, recipe_kind::reload);
        if (grown_bytes != 0) {
            follow(recipe_kind::shrink_stack, absent, grown_bytes);
            report_depth(depth_ - grown_bytes);
        }
        for (std::size_t i = saved.size(); i-- > 0;) {
            const saved_register& each = saved[i];
            if (!Machine::may_push || each.offset != none) continue;
            follow(recipe_kind::pop, each.move_class, each.unit);
            report_depth(depth_ - f_.machine.classes[each.move_class].bytes);
            report({frame_change::restored, each.unit});
        }
    }

    /// Tells the sink that a list has been `saved` or `restored`.
    void report_list(frame_change change, std::uint8_t register_class, std::uint32_t list) {
        if constexpr (frame_sink<Sink>) {
            const std::uint32_t bytes = slot_bytes_of(f_.machine.tables.classes[register_class]);
            const std::uint32_t all = bytes * static_cast<std::uint32_t>(std::popcount(list));
            const bool is_push = change == frame_change::saved;
            report_depth(is_push ? depth_ + all : depth_ - all);
            std::uint32_t distance = depth_ + bytes;
            for (const register_unit unit : f_.machine.classes[register_class].units) {
                if ((list & 1U) != 0) report({change, unit, is_push ? distance -= bytes : 0});
                list >>= 1U;
            }
        }
    }

    /// Returns whether it has pushed anything.
    bool push_lists() {
        bool has_pushed = false;
        for (const recipe& each : f_.machine.convention.recipes) {
            const std::uint32_t list = list_for(f_, each);
            if (list == 0) continue;
            follow(each, list, 0);
            report_list(frame_change::saved, each.register_class, list);
            has_pushed = true;
        }
        return has_pushed;
    }

    /// Returns whether the last pop has taken the place of `exit`.
    bool pop_lists(opcode exit) {
        const std::span<const recipe> recipes = f_.machine.convention.recipes;
        for (std::size_t at = recipes.size(); at-- > 0;) {
            const std::uint32_t list = list_for(f_, recipes[at]);
            if (list == 0) continue;
            if (const recipe* const returning = find_returning_pop(f_, at, exit)) {
                follow(*returning, list, 0);
                return true;
            }
            follow(recipe_kind::pop_list, recipes[at].register_class, list);
            report_list(frame_change::restored, recipes[at].register_class, list);
        }
        return false;
    }

    void report([[maybe_unused]] const frame_event& event) {
        if constexpr (frame_sink<Sink>) out_.frame_changed(event);
    }
    void report_depth(std::uint32_t depth) {
        if constexpr (frame_sink<Sink>) report({frame_change::stack_moved, absent, depth_ = depth});
    }

    void grow_by(std::uint32_t bytes) {
        follow(recipe_kind::grow_stack, absent, bytes);
        report_depth(depth_ + bytes);
    }

    operand with_offset(operand it) const {
        if (it.kind == operand_kind::frame_slot) it.value = f_.frame.slot_offsets[it.id];
        return it;
    }

    /// No two successive accesses to the stack may be more than the guard's size apart, even across
    /// calls. A call that pushes its return address touches the stack by itself. Where calls do
    /// not, a caller leaves at most this many bytes untouched, and a callee assumes that it did.
    std::uint32_t probe_allowance() const {
        const convention_tables& convention = f_.machine.convention;
        if (convention.return_address_bytes != 0) return 0;
        return convention.stack_guard_bytes / 4 & ~(convention.stack_alignment - 1);
    }

    /// At most `untouched` bytes lie between the stack pointer and the lowest access so far.
    void grow_stack(saved_registers saved, std::uint32_t rest, std::uint32_t untouched) {
        const std::uint32_t guard = f_.machine.convention.stack_guard_bytes;
        const bool calls_touch = f_.machine.convention.return_address_bytes != 0;
        while (guard != 0 && untouched + rest >= guard) {
            const std::uint32_t step = guard - std::exchange(untouched, 0);
            grow_by(step);
            follow(recipe_kind::probe_stack, absent, 0);
            rest -= step;
        }
        if (rest != 0) grow_by(rest);
        if (guard == 0 || calls_touch || !f_.frame.makes_calls) return;
        untouched += rest;
        for (const saved_register& each : saved) untouched = smaller(untouched, each.offset);
        if (untouched > probe_allowance()) follow(recipe_kind::probe_stack, absent, 0);
    }

    void move_saved(saved_registers saved, recipe_kind kind) {
        for (const saved_register& each : saved) {
            if (each.offset == none) continue;
            follow_move(kind, each.move_class, each.unit, each.offset);
            report(kind == recipe_kind::spill
                       ? frame_event{frame_change::saved, each.unit, depth_ - each.offset}
                       : frame_event{frame_change::restored, each.unit});
        }
    }

    /// As `recipe_operand::filled_in`, but with no branch on the kind, which follows no pattern.
    [[gnu::always_inline]] static void fill_in(operand& to, const recipe_operand& shape,
                                               const std::uint32_t* numbers) {
        constexpr unsigned kinds_with_id =
            1U << static_cast<unsigned>(operand_kind::physical_register) |
            1U << static_cast<unsigned>(operand_kind::label);
        to.kind = shape.kind;
        to.register_class = shape.register_class;
        to.is_output = shape.is_output;
        if (shape.number == recipe_operand::source::computed) {
            to.id = 0;
            to.value = shape.compute(numbers[1], numbers[2]);
            return;
        }
        const std::uint32_t number = numbers[static_cast<unsigned>(shape.number)];
        const std::uint32_t id = number * (kinds_with_id >> static_cast<unsigned>(shape.kind) & 1U);
        to.id = shape.id + id;
        to.value = shape.position + (number - id);
    }

    void follow(const recipe& chosen, std::uint32_t first, std::uint32_t second) {
        const std::uint32_t numbers[] = {0, first, second};
        for (const recipe_step& step : chosen.steps) {
            emit(step.code, step.operands.size(), [&](operand* to) {
                for (const recipe_operand& each : step.operands) fill_in(*to++, each, numbers);
            });
        }
    }

    machine_function<Machine, Base>& f_;
    Sink& out_;
    // These two serve only a `frame_sink`.
    std::uint32_t depth_ = 0; ///< How far the stack pointer is below the top of the frame.
    bool is_after_epilogue_ = false;
};

} // namespace ctisel::inline v1::detail::regalloc
