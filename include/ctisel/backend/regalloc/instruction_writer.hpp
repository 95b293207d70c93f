// Sends instructions, edits, prologues and epilogues to the sink.
#pragma once

#include <array>
#include <cstdint>
#include <ctisel/backend/regalloc/frame.hpp>
#include <ctisel/backend/regalloc/function.hpp>
#include <span>

namespace ctisel::detail::regalloc {

template <class Machine, class Sink>
class instruction_writer {
public:
    instruction_writer(function_on<Machine>& f, const frame& layout, Sink& out)
        : f_(f), frame_(layout), out_(out) {}

    void write(const instruction& it) {
        if (it.has(has_slot | may_leave) || it.kind >= treatment::register_call)
            return write_unusual(it);
        const operand* given = it.first;
        const register_unit* units = f_.operand_units.data() + it.first_operand;
        const std::uint32_t count = it.operand_count;
        for (std::uint32_t i = 0; i < count; ++i) {
            buffer_[i] = given[i];
            if (given[i].kind != operand_kind::virtual_register) continue;
            buffer_[i].kind = operand_kind::physical_register;
            buffer_[i].id = units[i];
        }
        emit(it.code, count);
    }

    /// Whether `write_opposite` can deal with a branch.
    bool has_opposite(const instruction& it) {
        return it.operand_count <= max_recipe_operands && prepare_opposite(it, 0) != opcode::phi;
    }

    /// Writes the branch that goes to `label` just when `it` is not taken.
    void write_opposite(const instruction& it, std::uint32_t label) {
        const opcode code = prepare_opposite(it, label);
        emit(code, it.operand_count);
    }

    bool is_needed(const edit& it) const {
        return it.spilled == none || !f_.values[it.spilled].stored_at_definition;
    }

    void write(const edit& it) {
        if (!is_needed(it)) return;
        if (it.from.kind() == location::constant) {
            const instruction& source = f_.instructions[it.from.index()];
            f_.operand_units[source.first_operand] = it.to.unit();
            if (source.code != opcode::implicit_def) write(source);
        } else if (!it.from.is_register()) {
            follow(recipe_kind::reload, it.mover, it.to.unit(),
                   offset_of(it.from) + it.displacement);
        } else if (!it.to.is_register()) {
            follow(recipe_kind::spill, it.mover, it.from.unit(),
                   offset_of(it.to) + it.displacement);
        } else {
            follow(recipe_kind::copy, it.mover, it.to.unit(), it.from.unit());
        }
    }

    void write_jump(std::uint32_t label) { follow(recipe_kind::jump, absent, label); }

    void write_prologue() {
        for (const saved_register& each : frame_.saved) {
            if (each.offset == none) follow(recipe_kind::push, each.mover, each.unit);
        }
        std::uint32_t rest = frame_.grown_bytes;
        const std::uint32_t guard = f_.machine.convention.stack_guard_bytes;
        for (; guard != 0 && rest >= guard; rest -= guard) {
            follow(recipe_kind::grow_stack, absent, guard);
            follow(recipe_kind::probe_stack, absent, 0);
        }
        if (rest != 0) follow(recipe_kind::grow_stack, absent, rest);
        for (const saved_register& each : frame_.saved) {
            if (each.offset != none) follow(recipe_kind::spill, each.mover, each.unit, each.offset);
        }
    }

    void write_epilogue() {
        for (const saved_register& each : frame_.saved) {
            if (each.offset != none)
                follow(recipe_kind::reload, each.mover, each.unit, each.offset);
        }
        if (frame_.grown_bytes != 0) follow(recipe_kind::shrink_stack, absent, frame_.grown_bytes);
        for (std::size_t i = frame_.saved.size(); i-- > 0;) {
            const saved_register& each = frame_.saved[i];
            if (each.offset == none) follow(recipe_kind::pop, each.mover, each.unit);
        }
    }

private:
    void emit(opcode code, std::size_t count) {
        out_.emit(code, std::span<const operand>(buffer_.data(), count));
    }

    void write_unusual(const instruction& it) {
        if (it.has(has_slot) && write_far_slot(it)) return;
        const std::uint32_t count = it.has(passes_values) ? kept_operands(it) : it.operand_count;
        const std::uint32_t buffered = smaller(count, max_recipe_operands);
        for (std::uint32_t i = 0; i < buffered; ++i) buffer_[i] = rewritten(it, i);
        emit(it.code, buffered);
        for (std::uint32_t i = buffered; i < count; ++i) out_.extend(rewritten(it, i));
    }

    std::uint32_t opposite_of(std::uint32_t number, bool is_form) const {
        for (const opposite_branches& each : f_.machine.convention.opposites) {
            if (each.are_forms == is_form && (each.one == number || each.other == number))
                return each.one == number ? each.other : each.one;
        }
        return none;
    }

    /// Puts the operands in the buffer. Returns the opcode, or `phi` if there is no opposite.
    opcode prepare_opposite(const instruction& it, std::uint32_t label) {
        std::uint32_t code = opposite_of(static_cast<std::uint32_t>(it.code), false);
        for (std::uint32_t i = 0; i < it.operand_count; ++i) {
            operand& each = buffer_[i] = rewritten(it, i);
            if (each.kind == operand_kind::label) each.id = label;
            if (each.kind != operand_kind::form || code != none) continue;
            if (const std::uint32_t form = opposite_of(each.id, true); form != none) {
                each.id = form;
                code = static_cast<std::uint32_t>(it.code);
            }
        }
        return code == none ? opcode::phi : static_cast<opcode>(code);
    }

    /// False if no recipe replaces the instruction at its slot's offset.
    bool write_far_slot(const instruction& it) {
        std::int64_t offset = 0;
        std::int64_t unit = 0;
        for (std::uint32_t i = it.operand_count; i-- > 0;) {
            const operand each = rewritten(it, i);
            if (each.kind == operand_kind::frame_slot) offset = each.value;
            if (each.is_register()) unit = each.id;
        }
        for (const recipe& each : f_.machine.convention.recipes) {
            if (each.kind != recipe_kind::reach_slot || each.replaced != it.code ||
                offset < each.lowest || offset > each.highest) {
                continue;
            }
            follow(each, unit, offset);
            return true;
        }
        return false;
    }

    /// The convention has dealt with the variadic operands of a call or a return.
    std::uint32_t kept_operands(const instruction& it) const {
        std::uint32_t count = f_.declared_count(it);
        for (std::uint32_t i = 0; i < smaller(count, it.operand_count); ++i) {
            if (it.first[i].kind == operand_kind::form)
                count += f_.machine.forms[it.first[i].id].operand_count;
        }
        return smaller(count, it.operand_count);
    }

    operand rewritten(const instruction& it, std::uint32_t index) const {
        operand result = it.first[index];
        if (result.kind == operand_kind::virtual_register ||
            (result.kind == operand_kind::physical_register && it.kind == treatment::constrained)) {
            result.kind = operand_kind::physical_register;
            result.id = f_.operand_units[it.first_operand + index];
        } else if (result.kind == operand_kind::label) {
            const edge& taken = f_.edges[f_.operand_links[it.first_operand + index]];
            if (taken.stub_label != none) result.id = taken.stub_label;
        } else if (result.kind == operand_kind::frame_slot) {
            result.value = frame_.slot_offsets[result.id];
        }
        return result;
    }

    std::uint32_t offset_of(location place) const {
        if (place.kind() == location::in_slot) return f_.slots[place.index()].offset;
        return place.index() + (place.kind() == location::incoming ? frame_.incoming_offset : 0);
    }

    void follow(recipe_kind kind, std::uint8_t mover, std::int64_t first, std::int64_t second = 0) {
        const recipe* found =
            find_recipe(f_.machine, kind, mover, mover == absent ? first : second);
        if (found == nullptr) {
            f_.fail(allocation_error::missing_recipe);
            return;
        }
        follow(*found, first, second);
    }

    void follow(const recipe& chosen, std::int64_t first, std::int64_t second) {
        for (const recipe_step& step : chosen.steps) {
            std::size_t count = 0;
            for (const recipe_operand& each : step.operands)
                buffer_[count++] = filled_in(each, first, second);
            emit(step.code, count);
        }
    }

    static operand filled_in(const recipe_operand& it, std::int64_t first, std::int64_t second) {
        using source = recipe_operand::source;
        operand result = it.shape;
        if (it.number == source::shape) return result;
        std::int64_t number = it.number == source::first_argument ? first : second;
        if (it.number == source::computed) number = it.compute(first, second);
        if (result.is_register() || result.kind == operand_kind::label) {
            result.id = static_cast<std::uint32_t>(number);
        } else {
            result.value = number;
        }
        return result;
    }

    function_on<Machine>& f_;
    const frame& frame_;
    Sink& out_;
    std::array<operand, max_recipe_operands> buffer_;
};

} // namespace ctisel::detail::regalloc
