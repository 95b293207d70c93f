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
#include <span>

namespace ctisel::inline v1::detail::regalloc::quick {

template <class Machine, class Code>
class use_finder {
    using flag_set = typename Machine::flag_set;

public:
    use_finder(function<Machine>& f, const Code& code) : f_(f), code_(code) {}

    bool run() {
        arena& memory = f_.memory;
        const std::span<std::uint32_t> room = memory.rest<std::uint32_t>();
        f_.links = room.data();
        link_limit_ = room.size() < max_total_operands ? room.size() : max_total_operands;
        for (block_ = f_.block_count; block_-- > 0;) {
            if (!visit_block(f_.blocks[block_])) return false;
        }
        memory.take_uninitialised<std::uint32_t>(link_count_);
        if (undefined_ == 0) return true;
        // Blames the last use of a value that has no definition.
        for (const value& each : std::span(f_.values, f_.info.register_count)) {
            const block& user = f_.blocks[each.last_block];
            if (each.definition == 0 && each.end != 0)
                f_.current = user.instructions.first +
                             larger(smaller(each.end, user.exit() - 1), user.start + 1) -
                             user.start - 1;
        }
        return f_.fail(allocation_error::not_ssa);
    }

private:
    bool malformed() { return f_.fail(allocation_error::malformed_instruction); }
    bool malformed_flow() { return f_.fail(allocation_error::malformed_control_flow); }
    bool unsupported() { return f_.fail(allocation_error::unsupported_code); }

    bool visit_block(block& it) {
        position_ = it.exit();
        live_flags_ = 0;
        it.falls_through = true;
        for (std::uint32_t at = it.outgoing; at != none; at = f_.phi_inputs[at].next) {
            const phi_input& each = f_.phi_inputs[at];
            f_.current = f_.blocks[each.target].instructions.first - 1;
            if (!is_supported(*each.input)) return false;
            if (!is_virtual(*each.input)) continue;
            value& used = f_.values[each.input->id];
            if (!use(used)) return false;
            // A copy on a back edge runs more often than one on the loop's exit.
            if (each.phi < f_.info.register_count &&
                (used.target_phi == none || each.target <= block_))
                used.target_phi = each.phi;
        }
        for (std::uint32_t at = it.instructions.end; at-- > it.instructions.first;) {
            --position_;
            f_.current = at;
            if (!visit_instruction(at, it)) return false;
        }
        position_ = it.start;
        for (std::uint32_t at = it.instructions.first - it.phi_count; at < it.instructions.first;
             ++at) {
            f_.current = at;
            const operand phi = code_[at].operands[0];
            if (!is_supported(phi) || !define(phi)) return false;
        }
        it.next_call = next_call_;
        close_loop(it);
        if (!it.falls_through) return true;
        if (block_ + 1 == f_.block_count) {
            f_.current = it.instructions.end - (it.instructions.end != 0 ? 1 : 0);
            return malformed_flow();
        }
        ++f_.blocks[block_ + 1].edge_count;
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

    [[gnu::always_inline]] bool visit_instruction(std::uint32_t at, block& within) {
        const auto [code, operands] = code_[at];
        if (static_cast<std::size_t>(code) >= f_.machine.opcodes.size()) return malformed();
        const auto& info = f_.machine[code];
        if (operands.size() > link_limit_ - link_count_)
            return f_.fail(allocation_error::out_of_memory);
        if (operands.size() < info.operand_count) return malformed();
        if (is_generic(code)) {
            if (code == opcode::phi) return malformed_flow();
            if (!is_valid_generic(code, operands, block_ == 0 ? f_.info.parameters.size() : 0))
                return malformed();
        }
        if ((info.properties & ends_block) != 0) {
            if (at + 1 != within.instructions.end) return malformed_flow();
            within.falls_through = false;
        }
        instruction_note& note = f_.notes[at];
        note = {link_count_, 0, instruction_kind::plain, false};
        instruction_summary<Machine> all(info, operands);
        if (!visit_operands(operands, note, all)) return false;
        note.has_slot = (all.properties & has_slot) != 0;
        all.update_live_flags(f_, live_flags_, operands);

        if (all.needs_constraints()) return visit_constrained(code, operands, note, all.properties);
        const bool has_result = !operands.empty() && operands[0].is_output;
        if ((all.properties & is_terminator) != 0)
            note.kind = is_plain_jump(all.properties, operands) ? instruction_kind::jump
                                                                : instruction_kind::branch;
        if (info.tied_input != absent) {
            if (!has_result || !operands[info.tied_input].is_register()) return malformed();
            propagate_hints(operands[0], operands[info.tied_input]);
        } else if (code == opcode::argument) {
            note.kind = instruction_kind::omitted;
            f_.values[operands[0].id].definition = within.start;
        } else if (has_result && note.inputs == 0 &&
                   all.can_rematerialise(f_.values[operands[0].id])) {
            value& result = f_.values[operands[0].id];
            note.kind = instruction_kind::omitted;
            result.is_undefined = code == opcode::implicit_def;
            if (!result.is_undefined) result.spill_slot = {location::constant, at};
            result.crosses_call = false;
        }
        return true;
    }

    [[gnu::always_inline]] bool visit_operands(operand_span operands, instruction_note& note,
                                               instruction_summary<Machine>& all) {
        std::uint32_t* const links = f_.links + link_count_;
        const auto count = static_cast<std::uint32_t>(operands.size());
        link_count_ += count;
        unsigned inputs = 0;
        for (std::uint32_t i = count; i-- > 0;) {
            const operand& each = operands[i];
            links[i] = each.id;
            if (each.kind == operand_kind::immediate && !each.is_output) continue;
            if (!each.is_register()) {
                if (each.is_output || !visit_other(each, operands, all)) return malformed();
            } else if (!is_supported(each)) {
                return false;
            } else if (each.is_output) {
                if (i != 0) all.properties |= has_extra_operands;
                // There is no place after a branch to spill its result.
                if ((all.properties & is_terminator) != 0 && f_.values[each.id].end != 0)
                    return unsupported();
                if (!define(each)) return false;
            } else if (is_virtual(each)) {
                value& used = f_.values[each.id];
                inputs |= 1U << (i % 16);
                links[i] = used.next_use;
                used.next_use = position_;
                if (!use(used)) return false;
            }
        }
        note.inputs = static_cast<std::uint16_t>(inputs);
        return true;
    }

    /// A physical register is supported only if it is reserved and the instruction only reads it.
    bool is_supported(const operand& it) {
        if (!f_.is_valid(it)) return malformed();
        return (f_.machine.classes[it.register_class].span == 1 &&
                (is_virtual(it) || (!it.is_output && f_.machine.reserved.contains(it.id)))) ||
               unsupported();
    }

    [[gnu::always_inline]] bool visit_other(const operand& it, operand_span operands,
                                            instruction_summary<Machine>& all) {
        if (it.kind == operand_kind::form && it.id < f_.machine.forms.size() &&
            (f_.machine.forms[it.id].properties & is_constrained) != 0)
            return unsupported();
        return all.add(f_, it, operands) && (it.kind != operand_kind::label || add_edge(it.id));
    }

    bool add_edge(std::uint32_t label) {
        const std::uint32_t id = label < f_.result.label_count ? f_.block_of_label[label] : none;
        if (id == none) return malformed_flow();
        if (id == 0) return unsupported();
        block& target = f_.blocks[id];
        ++target.edge_count;
        if (id <= block_) target.last_in_loop = larger(target.last_in_loop, block_);
        return true;
    }

    /// An input that dies here can be wherever the result that replaces it is wanted.
    void propagate_hints(const operand& output, const operand& input) {
        if (!is_virtual(input)) return;
        value& source = f_.values[input.id];
        const value& result = f_.values[output.id];
        if (source.end != position_) return;
        source.hint = result.hint;
        source.target_phi = result.target_phi;
        source.crosses_call = result.crosses_call;
    }

    bool visit_constrained(opcode code, operand_span operands, instruction_note& note,
                           unsigned properties) {
        note.kind = (properties & is_terminator) != 0 ? instruction_kind::constrained_branch
                                                      : instruction_kind::constrained;
        const machine_tables& tables = f_.machine.tables;
        if (!matches_declaration(operands.data(), tables.operands(tables[code])))
            return malformed();
        f_.frame.clobbers_link |= (properties & clobbers_link) != 0;
        if ((properties & passes_values) == 0) return true;
        if ((properties & makes_call) != 0) {
            next_call_ = position_;
            f_.frame.makes_calls = true;
        }
        argument_assigner assigner = f_.assign_inputs((properties & makes_call) != 0);
        for (std::size_t i = f_.machine.own_operand_count(code, operands); i < operands.size();
             ++i) {
            const operand& each = operands[i];
            if (!each.is_register() || (each.is_output && (properties & makes_call) == 0))
                return malformed();
            if (each.is_output) continue;
            const register_unit unit = assigner.take_register(each.register_class);
            if (is_virtual(each)) f_.values[each.id].hint = unit;
        }
        return true;
    }

    /// Definitions come before their uses, so this pass must meet them after.
    bool use(value& it) {
        if (it.definition != 0) return f_.fail(allocation_error::not_ssa);
        if (it.end != 0) return true;
        it.end = position_;
        it.last_block = block_;
        ++undefined_;
        return true;
    }

    bool define(const operand& output) {
        value& it = f_.values[output.id];
        if (it.definition != 0 || it.next_use == position_)
            return f_.fail(allocation_error::not_ssa);
        it.definition = position_;
        it.register_class = output.register_class;
        if (it.end == 0) return true;
        --undefined_;
        if (it.last_block != block_) {
            const std::uint32_t last = end_of_loops_around(it.last_block);
            if (last != 0) it.end = f_.blocks[last].exit();
        }
        it.crosses_call |= it.end > next_call_;
        return true;
    }

    function<Machine>& f_;
    const Code& code_;
    std::size_t link_limit_ = 0;
    std::uint32_t link_count_ = 0;
    std::uint32_t undefined_ = 0;
    std::uint32_t block_ = 0;
    std::uint32_t position_ = 0;
    std::uint32_t next_call_ = none;
    [[no_unique_address]] flag_set live_flags_ = 0;
};

} // namespace ctisel::inline v1::detail::regalloc::quick
