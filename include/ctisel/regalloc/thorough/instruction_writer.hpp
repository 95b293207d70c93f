// Rewrites instructions for their registers, and turns edits into instructions.
#pragma once

#include <cstdint>
#include <ctisel/regalloc/recipe_writer.hpp>
#include <ctisel/regalloc/thorough/function.hpp>
#include <span>

namespace ctisel::inline v1::detail::regalloc::thorough {

template <class Machine, class Sink>
class instruction_writer {
public:
    instruction_writer(function_on<Machine>& f, recipe_writer<Machine, function, Sink>& out)
        : f_(f), out_(out) {}

    void write(const instruction& it) {
        if (it.has(has_slot | is_terminator) || it.kind >= instruction_kind::register_call)
            return out_.emit_any(it.code, it.operands(), it.has(has_slot),
                                 [&](std::uint32_t i) { return rewritten(it, i); });
        const operand* given = it.first;
        const register_unit* units = f_.operand_units.data() + it.first_operand;
        const std::uint32_t count = it.operand_count;
        for (std::uint32_t i = 0; i < count; ++i) {
            out_.buffer[i] = given[i];
            if (!is_virtual(given[i])) continue;
            out_.buffer[i].kind = operand_kind::physical_register;
            out_.buffer[i].id = units[i];
        }
        out_.emit(it.code, count);
    }

    /// Whether `write_opposite` can deal with a branch.
    bool has_opposite(const instruction& it) {
        return it.operand_count <= max_recipe_operands && prepare_opposite(it, 0) != opcode::phi;
    }

    /// Writes the branch that goes to `label` just when `it` is not taken.
    void write_opposite(const instruction& it, std::uint32_t label) {
        const opcode code = prepare_opposite(it, label);
        out_.emit_with_slots(code, it.operand_count);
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
        } else {
            out_.move(it.to, it.from, it.move_class, it.displacement);
        }
    }

private:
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
            operand& each = out_.buffer[i] = rewritten(it, i);
            if (each.kind == operand_kind::label) each.id = label;
            if (each.kind != operand_kind::form || code != none) continue;
            if (const std::uint32_t form = opposite_of(each.id, true); form != none) {
                each.id = form;
                code = static_cast<std::uint32_t>(it.code);
            }
        }
        return code == none ? opcode::phi : static_cast<opcode>(code);
    }

    operand rewritten(const instruction& it, std::uint32_t index) const {
        operand result = it.first[index];
        if (is_virtual(result) || (result.kind == operand_kind::physical_register &&
                                   it.kind == instruction_kind::constrained)) {
            result.kind = operand_kind::physical_register;
            result.id = f_.operand_units[it.first_operand + index];
        } else if (result.kind == operand_kind::label) {
            const edge& taken = f_.edges[f_.operand_links[it.first_operand + index]];
            if (taken.stub_label != none) result.id = taken.stub_label;
        }
        return result;
    }

    function_on<Machine>& f_;
    recipe_writer<Machine, function, Sink>& out_;
};

} // namespace ctisel::inline v1::detail::regalloc::thorough
