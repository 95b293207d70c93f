// Tries one peephole on some instructions: it binds the variables, tests the conditions on which
// the proof rests, and builds the replacement.
#pragma once

#include <ctisel/code/instruction_list.hpp>
#include <ctisel/post_ra/liveness.hpp>

namespace ctisel::inline v1::detail::post_ra {

struct built_instruction {
    opcode code;
    bounded_list<operand, max_peephole_operands> operands;

    instruction_view view() const { return {code, {operands.items, operands.size}}; }
};

struct built_steps {
    built_instruction steps[max_peephole_steps];
    std::size_t size = 0;
};

class peephole_match {
public:
    // NOLINTNEXTLINE(*-member-init): a variable's facts are set when it is bound.
    peephole_match(const machine_tables& machine, const peephole_row& row)
        : machine_(machine), row_(row) {}

    /// The steps must be offered in order.
    bool matches(std::size_t step, const instruction_view& given) {
        const peephole_step& wanted = row_.steps[step];
        return given.code == wanted.code &&
               bind_all(wanted.operands, 0, given.operands, 0, machine_[given.code].operand_count);
    }

    std::uint32_t label_skipped_to() const { return operands_[row_.skipped_to]->id; }

    /// `live` is what is live after the last of the matched instructions.
    bool is_allowed(const state_set& live) const {
        if ((live.flags & row_.dead_flags) != 0) return false;
        for (const unsigned each : bound_) {
            register_set others = row_.written.contains(each) ? row_.named : row_.named_and_written;
            if (row_.dead_variables.contains(each)) others |= {live.low, live.high};
            for (const unsigned other : variable_set{row_.kept_apart[each]})
                others |= units_[other];
            if (!(units_[each] & others).empty()) return false;
        }
        return row_.holds == nullptr || row_.holds(values_) != 0;
    }

    /// False if an instruction cannot take the operands that it would get.
    bool build(built_steps& made) const {
        made.size = 0;
        for (const peephole_step& step : row_.steps.subspan(row_.matched_count))
            if (!build(step, made.steps[made.size++])) return false;
        return true;
    }

private:
    using source = peephole_operand::source;

    bool bind_all(std::span<const peephole_operand> shapes, std::size_t first_shape,
                  operand_span given, std::size_t first, std::size_t count) {
        for (std::size_t i = 0; i < count; ++i)
            if (!bind(shapes, shapes[first_shape + i], given, given[first + i])) return false;
        return true;
    }

    bool suits(const peephole_operand& shape, const operand& it) const {
        if (it.kind != shape.kind) return false;
        if (it.kind == operand_kind::immediate) return shape.admits(it.value);
        return !it.is_register() || machine_.classes[shape.register_class].units.contains(
                                        static_cast<register_unit>(it.id));
    }

    bool bind(std::span<const peephole_operand> shapes, const peephole_operand& shape,
              operand_span all, const operand& it) {
        if (!suits(shape, it)) return false;
        if (shape.from == source::computed) return it.value == shape.compute(values_);
        if (shape.from == source::named_register) return it.id == shape.number;
        if (shape.from == source::form)
            return it.id == shape.number &&
                   bind_all(shapes, shape.first, all, static_cast<std::size_t>(it.value),
                            machine_.forms[it.id].operand_count);
        const unsigned variable = shape.number;
        if (bound_.contains(variable))
            return it.id == operands_[variable]->id &&
                   (it.is_register() || it.value == values_[variable]);
        bound_ |= variable_set::of(variable);
        operands_[variable] = &it;
        owners_[variable] = all.data();
        values_[variable] = it.value;
        units_[variable] = units_within(it, all.data());
        return true;
    }

    operand_span operands_of(const operand& form, const operand* all) const {
        return {all + form.value, machine_.forms[form.id].operand_count};
    }

    /// A form's operands come after it, so this ends.
    register_set units_within(const operand& it, const operand* all) const {
        if (it.is_register()) return units_of(it, machine_);
        register_set units;
        if (it.kind == operand_kind::form)
            for (const operand& each : operands_of(it, all)) units |= units_within(each, all);
        return units;
    }

    /// Appends the operands of the form at a position, and those of their own forms.
    void copy_form(built_instruction& made, std::size_t position, const operand* all) const {
        const operand_span own = operands_of(made.operands[position], all);
        const std::size_t first = made.operands.size;
        made.operands[position].value = static_cast<std::int64_t>(first);
        for (const operand& each : own) made.operands.push(each);
        for (std::size_t i = 0; i < own.size() && !made.operands.overflowed; ++i)
            if (own[i].kind == operand_kind::form) copy_form(made, first + i, all);
    }

    operand operand_for(const peephole_operand& shape) const {
        operand made{shape.kind, shape.register_class, shape.is_output, shape.number, shape.first};
        if (shape.from == source::computed) made.value = shape.compute(values_);
        if (shape.from != source::variable) return made;
        made.id = operands_[shape.number]->id;
        made.value = made.is_register() ? 0 : values_[shape.number];
        return made;
    }

    bool build(const peephole_step& step, built_instruction& made) const {
        made.code = step.code;
        made.operands.size = 0;
        made.operands.overflowed = false;
        for (const peephole_operand& shape : step.operands) made.operands.push(operand_for(shape));
        for (std::size_t i = 0; i < step.operands.size(); ++i) {
            const peephole_operand& shape = step.operands[i];
            const operand& it = made.operands[i];
            if (!suits(shape, it) || (shape.fixed != absent && it.id != shape.fixed) ||
                (shape.tied_to != absent && it.id != made.operands[shape.tied_to].id))
                return false;
            if (shape.from == source::variable && shape.kind == operand_kind::form)
                copy_form(made, i, owners_[shape.number]);
        }
        return !made.operands.overflowed;
    }

    const machine_tables& machine_;
    const peephole_row& row_;
    variable_set bound_{};
    const operand* operands_[max_peephole_variables];
    const operand* owners_[max_peephole_variables]; ///< The first operand of its instruction.
    std::int64_t values_[max_peephole_variables];
    register_set units_[max_peephole_variables];
};

} // namespace ctisel::inline v1::detail::post_ra
