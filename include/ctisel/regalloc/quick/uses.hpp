// The first pass is one sweep backwards. It validates and classifies each instruction, builds the
// live intervals, chains each value's uses, and propagates register hints from uses to definitions.
#pragma once

#include <cstdint>
#include <ctisel/regalloc/instruction_summary.hpp>
#include <ctisel/regalloc/quick/intervals.hpp>
#include <ctisel/regalloc/quick/operand_roles.hpp>

namespace ctisel::inline v1::detail::regalloc::quick {

template <class Machine, class Code>
class use_finder {
    using flag_set = typename Machine::flag_set;
    using unit_set = typename Machine::unit_set;
    /// Whether the code may be malformed in ways that the selector rules out.
    static constexpr bool checks = !declared_code<Code>;

public:
    use_finder(function<Machine>& f, const Code& code)
        : f_(f), code_(code), live_(f), value_count_(f.info.register_count) {}

    bool run() {
        const arena_ref memory = f_.memory;
        const array_ref<std::uint32_t> room = memory.rest<std::uint32_t>();
        f_.links = room.data();
        link_limit_ = static_cast<std::uint32_t>(
            room.size() < max_total_operands ? room.size() : max_total_operands);
        for (live_.open_block = f_.block_count; live_.open_block-- > 0;) {
            if (!visit_block(f_.blocks[live_.open_block])) return false;
        }
        memory.take_uninitialised<std::uint32_t>(link_count_);
        // Only the thorough allocator works out whether such a read comes before the write.
        if (Machine::may_pin && !(read_as_constants_ & changed_).empty()) return unsupported();
        return live_.check_definitions();
    }

private:
    bool malformed() { return f_.fail(allocation_error::malformed_instruction); }
    bool malformed_flow() { return f_.fail(allocation_error::malformed_control_flow); }
    bool unsupported() { return f_.fail(allocation_error::unsupported_code); }

    bool visit_block(block& it) {
        position_ = it.exit();
        if (has_blocks<Code> && !visit_phi_inputs(it, position_)) return false;
        it.falls_through = true;
        live_flags_ = 0;
        const std::uint32_t first = it.instructions.first;
        if (!visit_instructions(first, it.instructions.end)) return false;
        if constexpr (has_blocks<Code>) {
            for (std::uint32_t at = first - it.phi_count; at < first; ++at) {
                f_.current = at;
                if (!define(code_[at].operands[0], it.start)) return false;
            }
            it.next_call = live_.next_call;
            live_.close_loop(it);
        }
        if (!it.falls_through) return true;
        if (!has_blocks<Code> || live_.open_block + 1 == f_.block_count) {
            f_.current = it.instructions.end - (it.instructions.end != 0 ? 1 : 0);
            return malformed_flow();
        }
        ++f_.blocks[live_.open_block + 1].edge_count;
        return true;
    }

    bool visit_phi_inputs(const block& it, std::uint32_t position) {
        for (std::uint32_t at = it.outgoing; at != none; at = f_.phi_inputs[at].next) {
            const phi_input& each = f_.phi_inputs[at];
            f_.current = f_.blocks[each.target].instructions.first - 1;
            if (!is_virtual(*each.input)) {
                if (!is_supported_by_name(*each.input)) return false;
                continue;
            }
            if (!can_use(*each.input)) return false;
            value& used = live_.values[each.input->id];
            if (!checks && used.definition != 0) return f_.fail(allocation_error::not_ssa);
            live_.extend_to(used, position);
            // A copy on a back edge runs more often than one on the loop's exit.
            if (each.phi < value_count_ &&
                (used.target_phi == none || each.target <= live_.open_block))
                used.target_phi = each.phi;
        }
        return true;
    }

    /// Few values are live in this loop, so that they stay in registers. What is rare is out of
    /// line.
    [[gnu::noinline]] bool visit_instructions(std::uint32_t first, std::uint32_t end) {
        for (std::uint32_t at = end; at != first;) {
            const auto given = code_[f_.current = --at];
            const operand_span operands(given.operands.data(), given.operands.size());
            --position_;
            if (operands.size() > link_limit_ - link_count_) [[unlikely]]
                return f_.fail(allocation_error::out_of_memory);
            instruction_note& note = f_.notes[at];
            note.first_link = link_count_;
            note.operand_count = static_cast<std::uint8_t>(operands.size());
            link_count_ += static_cast<std::uint32_t>(operands.size());
            if constexpr (!checks && Machine::has_speed_tables) {
                if (!visit_by_roles(given.code, operands, note)) return false;
            } else {
                if (!visit_by_walking(given.code, operands, note)) return false;
            }
        }
        return true;
    }

    /// Does what `visit_by_walking` does, with far fewer branches.
    [[gnu::always_inline]] bool visit_by_roles(opcode code, operand_span operands,
                                               instruction_note& note) {
        const auto& roles = opcode_roles<Machine>[static_cast<std::size_t>(code)];
        if (!roles.is_plain || operands.size() > max_recipe_operands)
            return visit_unusual(code, operands, note);
        instruction_summary<Machine> all = roles.summary;
        unsigned inputs = roles.inputs;
        // A form's operands come after it, so the loop also reaches the forms among those.
        for (unsigned forms = roles.forms; forms != 0; forms &= forms - 1) {
            const operand& form = operands[lowest_bit(forms)];
            const auto& own = form_roles<Machine>[form.id];
            if (!own.is_plain) [[unlikely]]
                return visit_unusual(code, operands, note);
            all.add_form(own.summary);
            inputs |= unsigned{own.inputs} << form.value;
            forms |= unsigned{own.forms} << form.value;
        }

        const std::uint32_t position = position_;
        std::uint32_t* const links = f_.links + note.first_link;
        for (unsigned left = inputs; left != 0; left &= left - 1) {
            const unsigned i = lowest_bit(left);
            if (is_virtual(operands[i])) {
                links[i] = live_.note_use(live_.values[operands[i].id], position);
            } else {
                if (!is_supported_by_name(operands[i])) return false;
                inputs &= ~(1U << i);
            }
        }
        all.update_live_flags(f_, live_flags_, operands, inputs != 0);
        note.bits = static_cast<std::uint16_t>(inputs | (all.properties & instruction_note::marks));
        note.kind = roles.kind;
        if (roles.kind == instruction_kind::reads)
            return roles.label == absent || live_.add_edge(operands[roles.label].id);
        live_.note_definition(operands[0], position);
        if (roles.kind == instruction_kind::replaces) {
            note_tie(operands, f_.machine[code].tied_input, note);
        } else if (inputs == 0 && can_omit(f_.current, code, live_.values[operands[0].id], all)) {
            note.kind = instruction_kind::omitted;
        }
        return true;
    }

    [[gnu::noinline]] bool visit_unusual(opcode code, operand_span operands,
                                         instruction_note& note) {
        return visit_by_walking(code, operands, note);
    }

    [[gnu::always_inline]] bool visit_by_walking(opcode code, operand_span operands,
                                                 instruction_note& note) {
        if (checks && (static_cast<std::size_t>(code) >= f_.machine.opcodes.size() ||
                       operands.size() < f_.machine[code].operand_count)) [[unlikely]]
            return malformed();
        const auto& info = f_.machine[code];
        if (is_generic(code) || (info.properties & ends_block) != 0) [[unlikely]] {
            if (!check_place(code, operands)) return false;
        }
        if (Machine::may_change_implicitly && (info.properties & may_change_pinned) != 0) {
            if (!Machine::may_pin) return unsupported();
            changed_ |= f_.machine.changed_by(code);
        }
        instruction_summary<Machine> all(info, operands);
        unsigned inputs = 0;
        if (!visit_operands(operands, f_.links + note.first_link, position_, inputs, all))
            return false;
        all.update_live_flags(f_, live_flags_, operands, inputs != 0);
        note.bits = static_cast<std::uint16_t>(inputs | (all.properties & instruction_note::marks));

        const bool has_result = !operands.empty() && operands[0].is_output;
        note.kind = has_result ? instruction_kind::defines : instruction_kind::reads;
        const bool may_be_omitted = has_result && inputs == 0;
        return !(all.needs_constraints() || info.tied_input != absent || may_be_omitted ||
                 (all.properties & only_jumps) != 0) ||
               classify(code, operands, note, all);
    }

    /// For a generic instruction, or one that ends a block.
    [[gnu::noinline]] bool check_place(opcode code, operand_span operands) {
        if (code == opcode::phi) return malformed_flow();
        if (is_generic(code)) {
            const std::size_t parameters = live_.open_block == 0 ? f_.info.parameters.size() : 0;
            return (checks ? is_valid_generic(code, operands, parameters)
                           : code != opcode::argument || raw(operands[1].value) < parameters) ||
                   malformed();
        }
        block& within = f_.blocks[live_.open_block];
        within.falls_through = false;
        return f_.current + 1 == within.instructions.end || malformed_flow();
    }

    /// For an instruction that may do more than read its inputs and define a result.
    bool classify(opcode code, operand_span operands, instruction_note& note,
                  instruction_summary<Machine> all) {
        const std::uint8_t tied = f_.machine[code].tied_input;
        const bool has_result = note.kind == instruction_kind::defines;
        if (all.needs_constraints()) {
            note.kind = instruction_kind::constrained;
            return visit_constrained(code, operands, position_, all.properties);
        }
        if (tied != absent) {
            if (checks && (!has_result || !operands[tied].is_register())) return malformed();
            note_tie(operands, tied, note);
            note.kind =
                code == opcode::copy ? instruction_kind::copies : instruction_kind::replaces;
        } else if (has_result) {
            if ((note.bits & instruction_note::inputs) == 0 &&
                can_omit(f_.current, code, live_.values[operands[0].id], all))
                note.kind = instruction_kind::omitted;
        } else if (has_blocks<Code> && is_plain_jump(all.properties, operands)) {
            note.kind = instruction_kind::jump;
        }
        return true;
    }

    /// For an instruction with a result and no virtual input.
    bool can_omit(std::uint32_t at, opcode code, value& result, instruction_summary<Machine> all) {
        if (code == opcode::argument) {
            result.definition = f_.blocks[0].start;
            return true;
        }
        if (!all.can_rematerialise(result)) return false;
        result.is_undefined = code == opcode::implicit_def;
        if (!result.is_undefined) result.spill_slot = {location::constant, at};
        result.crosses_call = false;
        return true;
    }

    /// Sets a bit in `inputs` for each virtual input, or at least one if there are very many.
    [[gnu::always_inline]] bool visit_operands(operand_span operands, std::uint32_t* links,
                                               std::uint32_t position, unsigned& inputs,
                                               instruction_summary<Machine>& all) {
        const operand* const first = operands.data();
        for (std::size_t i = operands.size(); i-- > 0;) {
            const operand& each = first[i];
            links[i] = each.id;
            if (each.is_output) {
                if (Machine::may_pin && each.kind == operand_kind::physical_register &&
                    each.value == current_contents) {
                    if (!visit_pinned_write(each)) return false;
                    all.properties |= is_constrained;
                    continue;
                }
                if (i != 0) all.properties |= has_extra_operands;
                if (!define(each, position)) return false;
                // There is no place after a branch to spill its result.
                if ((all.properties & is_terminator) != 0 && live_.values[each.id].end != 0)
                    return unsupported();
            } else if (is_virtual(each)) {
                if (!can_use(each)) return false;
                links[i] = live_.note_use(live_.values[each.id], position);
                inputs |= 1U << (i < max_recipe_operands ? i : 0);
            } else if (each.kind == operand_kind::physical_register) {
                if (!is_supported_by_name(each)) return false;
            } else if (each.kind != operand_kind::immediate && !visit_other(each, operands, all)) {
                return malformed();
            }
        }
        return true;
    }

    bool visit_pinned_write(const operand& it) {
        if (code_[f_.current].code != opcode::copy || !f_.is_valid(it) ||
            !f_.machine.reserved.contains(it.id))
            return malformed();
        changed_ |= unit_set::of(it.id);
        return f_.machine.classes[it.register_class].span == 1 || unsupported();
    }

    /// Any other physical register is supported only if it is reserved and the instruction reads
    /// it.
    [[gnu::always_inline]] bool is_supported_by_name(const operand& it) {
        if (!f_.is_valid(it)) return malformed();
        if (Machine::may_pin && it.value != current_contents)
            read_as_constants_ |= unit_set::of(it.id);
        return (f_.machine.classes[it.register_class].span == 1 && !it.is_output &&
                f_.machine.reserved.contains(it.id)) ||
               unsupported();
    }
    [[gnu::always_inline]] bool is_supported_virtual(const operand& it) {
        if (checks && (it.register_class >= f_.machine.classes.size() || it.id >= value_count_))
            [[unlikely]]
            return malformed();
        return f_.machine.classes[it.register_class].span == 1 || unsupported();
    }

    [[gnu::always_inline]] bool visit_other(const operand& it, operand_span operands,
                                            instruction_summary<Machine>& all) {
        if (!all.add(f_, it, operands)) return false;
        if (it.kind == operand_kind::form)
            return (f_.machine.forms[it.id].properties & is_constrained) == 0 || unsupported();
        if (it.kind != operand_kind::label) return true;
        return has_blocks<Code> && Machine::may_use_addresses &&
                       (all.properties & uses_address) != 0
                   ? unsupported()
                   : live_.add_edge(it.id);
    }

    /// An input that dies here can be wherever the result that replaces it is wanted.
    void note_tie(operand_span operands, std::size_t tied, instruction_note& note) {
        note.bits = static_cast<std::uint16_t>(note.bits | 1U << tied);
        if (!is_virtual(operands[tied])) return;
        value& source = live_.values[operands[tied].id];
        const value& result = live_.values[operands[0].id];
        if (source.end != position_) return;
        source.hint = result.hint;
        source.target_phi = result.target_phi;
        source.crosses_call = result.crosses_call;
    }

    bool visit_constrained(opcode code, operand_span operands, std::uint32_t position,
                           unsigned properties) {
        const machine_tables& tables = f_.machine.tables;
        const std::size_t own = f_.machine.own_operand_count(code, operands);
        if (f_.machine.has_own_constraints(code, own)) {
            if (!Machine::may_constrain ||
                (checks && !matches_declaration(operands.data(), tables.operands(tables[code]))))
                return malformed();
        } else if (checks) {
            for (const operand& each : operands.first(own))
                if (each.is_register()) return malformed();
        }
        f_.frame.clobbers_link |= (properties & clobbers_link) != 0;
        if ((properties & passes_values) == 0) return true;
        if (!Machine::may_call && (properties & makes_call) != 0) return unsupported();
        const bool is_call = Machine::may_call && (properties & makes_call) != 0;
        if (is_call) {
            live_.next_call = position;
            f_.frame.makes_calls = true;
        }
        argument_assigner assigner = f_.assign_inputs(code, operands);
        for (const operand& each : operands.subspan(own)) {
            if (!each.is_register() || (each.is_output && !is_call)) return malformed();
            if (each.is_output) continue;
            const register_unit unit = assigner.take_register(each);
            if (is_virtual(each)) live_.values[each.id].hint = unit;
        }
        return true;
    }

    /// Definitions come before their uses, so this pass must meet them after.
    [[gnu::always_inline]] bool can_use(const operand& input) {
        return is_supported_virtual(input) && (!checks || live_.values[input.id].definition == 0 ||
                                               f_.fail(allocation_error::not_ssa));
    }

    [[gnu::always_inline]] bool define(const operand& output, std::uint32_t position) {
        if (!is_virtual(output)) [[unlikely]]
            return output.is_register() && f_.is_valid(output) ? unsupported() : malformed();
        if (!is_supported_virtual(output)) return false;
        if (const value& it = live_.values[output.id];
            checks && (it.definition != 0 || it.next_use == position)) [[unlikely]]
            return f_.fail(allocation_error::not_ssa);
        live_.note_definition(output, position);
        return true;
    }

    function<Machine>& f_;
    const Code& code_;
    interval_builder<Machine, Code> live_;
    std::uint32_t value_count_;
    std::uint32_t link_limit_ = 0;
    std::uint32_t link_count_ = 0;
    std::uint32_t position_ = 0;
    [[no_unique_address]] flag_set live_flags_ = 0;
    // These two are reserved registers.
    unit_set read_as_constants_;
    unit_set changed_;
};

} // namespace ctisel::inline v1::detail::regalloc::quick
