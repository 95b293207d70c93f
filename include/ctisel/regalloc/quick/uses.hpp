// The first pass finds live intervals in one sweep backwards. It also validates the operands, finds
// the loops, chains each value's uses, and propagates register hints from uses to definitions.
//
// A value's interval runs from its definition to its last use, and on to the end of each loop that
// contains that use but not the definition. No dataflow analysis is needed: definitions come before
// their uses, so control can return to a use only along the back edge of such a loop.
#pragma once

#include <cstdint>
#include <ctisel/regalloc/instruction_summary.hpp>
#include <ctisel/regalloc/quick/function.hpp>
#include <utility>

namespace ctisel::inline v1::detail::regalloc::quick {

template <class Machine, class Code>
class use_finder {
    using flag_set = typename Machine::flag_set;
    using unit_set = typename Machine::unit_set;

public:
    use_finder(function<Machine>& f, const Code& code)
        : f_(f), code_(code), values_(f.values), value_count_(f.info.register_count) {}

    bool run() {
        const arena_ref memory = f_.memory;
        const array_ref<std::uint32_t> room = memory.rest<std::uint32_t>();
        f_.links = room.data();
        link_limit_ = static_cast<std::uint32_t>(
            room.size() < max_total_operands ? room.size() : max_total_operands);
        for (block_ = f_.block_count; block_-- > 0;) {
            if (!visit_block(f_.blocks[block_])) return false;
        }
        memory.take_uninitialised<std::uint32_t>(link_count_);
        // Only the thorough allocator works out whether such a read comes before the write.
        if (Machine::may_pin && !(read_as_constants_ & changed_).empty()) return unsupported();
        if (undefined_ == 0) return true;
        // Blames the last use of a value that has no definition.
        for (const value& each : array_ref(f_.values, f_.info.register_count)) {
            if (each.definition != 0 || each.end == 0) continue;
            const block& user = f_.blocks[each.last_block];
            f_.current = user.instructions.first +
                         larger(smaller(each.end, user.exit() - 1), user.start + 1) - user.start -
                         1;
        }
        return f_.fail(allocation_error::not_ssa);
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
            it.next_call = next_call_;
            close_loop(it);
        }
        if (!it.falls_through) return true;
        if (!has_blocks<Code> || block_ + 1 == f_.block_count) {
            f_.current = it.instructions.end - (it.instructions.end != 0 ? 1 : 0);
            return malformed_flow();
        }
        ++f_.blocks[block_ + 1].edge_count;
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
            if (!use(*each.input, position)) return false;
            value& used = values_[each.input->id];
            // A copy on a back edge runs more often than one on the loop's exit.
            if (each.phi < value_count_ && (used.target_phi == none || each.target <= block_))
                used.target_phi = each.phi;
        }
        return true;
    }

    /// A loop is the stretch from a header to its last back edge, widened until loops nest.
    void close_loop(block& header) {
        for (std::uint32_t id = block_ + 1; id <= header.last_in_loop; ++id) {
            f_.blocks[id].enclosing = block_;
            id = larger(id, f_.blocks[id].last_in_loop);
            header.last_in_loop = larger(header.last_in_loop, id);
        }
    }

    /// The last block of the outermost loop around a block, among the loops that the pass has
    /// closed. The path to that loop's header is shortened on the way, as in union-find.
    std::uint32_t end_of_loops_around(std::uint32_t id) {
        while (f_.blocks[id].enclosing != none) {
            std::uint32_t& outer = f_.blocks[id].enclosing;
            if (f_.blocks[outer].enclosing != none) outer = f_.blocks[outer].enclosing;
            id = outer;
        }
        return f_.blocks[id].last_in_loop;
    }

    /// Few values are live in this loop, so that they stay in registers. What is rare is out of
    /// line.
    [[gnu::noinline]] bool visit_instructions(std::uint32_t first, std::uint32_t end) {
        first_ = first;
        for (f_.current = end; f_.current != first_;) {
            const auto given = code_[--f_.current];
            --position_;
            const operand_span operands(given.operands.data(), given.operands.size());
            if (static_cast<std::size_t>(given.code) >= f_.machine.opcodes.size()) [[unlikely]]
                return malformed();
            const auto& info = f_.machine[given.code];
            if (operands.size() > link_limit_ - link_count_) [[unlikely]]
                return f_.fail(allocation_error::out_of_memory);
            if (operands.size() < info.operand_count) [[unlikely]]
                return malformed();
            if (is_generic(given.code) || (info.properties & ends_block) != 0) [[unlikely]] {
                if (!check_place(given.code, operands)) return false;
            }
            std::uint32_t* const links = f_.links + link_count_;
            instruction_note& note = f_.notes[f_.current];
            note.first_link = link_count_;
            note.operand_count = static_cast<std::uint8_t>(operands.size());
            link_count_ += static_cast<std::uint32_t>(operands.size());

            if (Machine::may_change_implicitly && (info.properties & may_change_pinned) != 0) {
                if (!Machine::may_pin) return unsupported();
                changed_ |= f_.machine.changed_by(given.code);
            }
            instruction_summary<Machine> all(info, operands);
            unsigned inputs = 0;
            if (!visit_operands(operands, links, position_, inputs, all)) return false;
            all.update_live_flags(f_, live_flags_, operands, inputs != 0);
            note.bits =
                static_cast<std::uint16_t>(inputs | (all.properties & instruction_note::marks));

            const bool has_result = !operands.empty() && operands[0].is_output;
            note.kind = has_result ? instruction_kind::defines : instruction_kind::reads;
            const bool may_be_omitted = has_result && inputs == 0;
            if (all.needs_constraints() || info.tied_input != absent || may_be_omitted ||
                (all.properties & only_jumps) != 0) {
                if (!classify(operands, note, all)) return false;
            }
        }
        return true;
    }

    /// For a generic instruction, or one that ends a block.
    [[gnu::noinline]] bool check_place(opcode code, operand_span operands) {
        if (code == opcode::phi) return malformed_flow();
        if (is_generic(code))
            return is_valid_generic(code, operands, block_ == 0 ? f_.info.parameters.size() : 0) ||
                   malformed();
        block& within = f_.blocks[block_];
        within.falls_through = false;
        return f_.current + 1 == within.instructions.end || malformed_flow();
    }

    /// For an instruction that may do more than read its inputs and define a result.
    [[gnu::noinline]] bool classify(operand_span operands, instruction_note& note,
                                    instruction_summary<Machine> all) {
        const opcode code = code_[f_.current].code;
        const std::uint8_t tied = f_.machine[code].tied_input;
        const bool has_result = note.kind == instruction_kind::defines;
        if (all.needs_constraints()) {
            note.kind = instruction_kind::constrained;
            return visit_constrained(code, operands, position_, all.properties);
        }
        if (tied != absent) {
            if (!has_result || !operands[tied].is_register()) return malformed();
            propagate_hints(operands[0], operands[tied], position_);
            note.kind =
                code == opcode::copy ? instruction_kind::copies : instruction_kind::replaces;
        } else if (has_result) {
            if ((note.bits & instruction_note::inputs) == 0 &&
                can_omit(f_.current, code, values_[operands[0].id], all))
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
                if ((all.properties & is_terminator) != 0 && values_[each.id].end != 0)
                    return unsupported();
            } else if (is_virtual(each)) {
                if (!use(each, position)) return false;
                links[i] = std::exchange(values_[each.id].next_use, position);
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
        if (it.register_class >= f_.machine.classes.size() || it.id >= value_count_) [[unlikely]]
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
                   : add_edge(it.id);
    }

    bool add_edge(std::uint32_t label) {
        if (!has_blocks<Code>) return label == 0 ? unsupported() : malformed_flow();
        const std::uint32_t id = label < f_.result.label_count ? f_.block_of_label[label] : none;
        if (id == none) return malformed_flow();
        if (id == 0) return unsupported();
        block& target = f_.blocks[id];
        ++target.edge_count;
        if (id <= block_) target.last_in_loop = larger(target.last_in_loop, block_);
        return true;
    }

    /// An input that dies here can be wherever the result that replaces it is wanted.
    void propagate_hints(const operand& output, const operand& input, std::uint32_t position) {
        if (!is_virtual(input)) return;
        value& source = values_[input.id];
        const value& result = values_[output.id];
        if (source.end != position) return;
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
                !matches_declaration(operands.data(), tables.operands(tables[code])))
                return malformed();
        } else {
            for (const operand& each : operands.first(own))
                if (each.is_register()) return malformed();
        }
        f_.frame.clobbers_link |= (properties & clobbers_link) != 0;
        if ((properties & passes_values) == 0) return true;
        if (!Machine::may_call && (properties & makes_call) != 0) return unsupported();
        const bool is_call = Machine::may_call && (properties & makes_call) != 0;
        if (is_call) {
            next_call_ = position;
            f_.frame.makes_calls = true;
        }
        argument_assigner assigner = f_.assign_inputs(code, operands);
        for (const operand& each : operands.subspan(own)) {
            if (!each.is_register() || (each.is_output && !is_call)) return malformed();
            if (each.is_output) continue;
            const register_unit unit = assigner.take_register(each.register_class);
            if (is_virtual(each)) values_[each.id].hint = unit;
        }
        return true;
    }

    /// Definitions come before their uses, so this pass must meet them after. It meets the last use
    /// first, and that follows no pattern, so there is no branch on it.
    [[gnu::always_inline]] bool use(const operand& input, std::uint32_t position) {
        if (!is_supported_virtual(input)) return false;
        value& it = values_[input.id];
        if (it.definition != 0) [[unlikely]]
            return f_.fail(allocation_error::not_ssa);
        undefined_ += it.end == 0 ? 1 : 0;
        it.end = larger(it.end, position);
        if (has_blocks<Code>) it.last_block = larger(it.last_block, block_);
        return true;
    }

    [[gnu::always_inline]] bool define(const operand& output, std::uint32_t position) {
        if (!is_virtual(output)) [[unlikely]]
            return output.is_register() && f_.is_valid(output) ? unsupported() : malformed();
        if (!is_supported_virtual(output)) return false;
        value& it = values_[output.id];
        if (it.definition != 0 || it.next_use == position) [[unlikely]]
            return f_.fail(allocation_error::not_ssa);
        it.definition = position;
        it.register_class = output.register_class;
        undefined_ -= it.end != 0 ? 1 : 0;
        if (has_blocks<Code> && it.last_block > block_) {
            const std::uint32_t last = end_of_loops_around(it.last_block);
            if (last != 0) it.end = f_.blocks[last].exit();
        }
        it.own_slot = location();
        if (Machine::may_call) it.crosses_call = it.end > next_call_ || it.crosses_call;
        return true;
    }

    function<Machine>& f_;
    const Code& code_;
    value* values_;
    std::uint32_t value_count_;
    std::uint32_t link_limit_ = 0;
    std::uint32_t link_count_ = 0;
    std::uint32_t undefined_ = 0;
    std::uint32_t block_ = 0;
    std::uint32_t first_ = 0;
    std::uint32_t position_ = 0;
    [[no_unique_address]] flag_set live_flags_ = 0;
    std::uint32_t next_call_ = none;
    // These two are reserved registers.
    unit_set read_as_constants_;
    unit_set changed_;
};

} // namespace ctisel::inline v1::detail::regalloc::quick
