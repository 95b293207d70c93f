// Use analysis, in one pass backwards. It validates the operands, classifies each instruction,
// chains each value's uses, and propagates register hints from uses to definitions. It also lists
// the blocks that use each global value, which is one that lives across an edge, for `liveness`.
#pragma once

#include <cstdint>
#include <ctisel/regalloc/instruction_summary.hpp>
#include <ctisel/regalloc/thorough/constraints.hpp>
#include <ctisel/regalloc/thorough/function.hpp>
#include <ctisel/regalloc/thorough/liveness.hpp>
#include <ctisel/regalloc/thorough/pinned_uses.hpp>

namespace ctisel::inline v1::detail::regalloc::thorough {

/// Compares the operands of an instruction and its forms with their declarations. Only a
/// constrained instruction needs this, since the scan assumes less about the others.
template <class Machine>
bool matches_with_forms(const function_on<Machine>& f, const instruction& it) {
    if (it.code == opcode::copy) return true;
    const machine_tables& tables = f.machine.tables;
    for (const operand& each : it.operands()) {
        if (each.kind == operand_kind::form &&
            !matches_declaration(it.first + each.value, tables.operands(tables.forms[each.id])))
            return false;
    }
    return matches_declaration(it.first, tables.operands(tables[it.code]));
}

template <class Machine>
class use_finder {
    using unit_set = typename Machine::unit_set;

public:
    use_finder(function_on<Machine>& f, constraint_reader<Machine>& constraints)
        : f_(f), constraints_(constraints) {}

    bool run(liveness& live) {
        const arena_ref memory = f_.memory;
        f_.values = memory.take<value>(f_.info.register_count);
        uses_.items = memory.take_uninitialised<block_use>(f_.operand_count + f_.phi_inputs.size());
        globals_.items = memory.take_uninitialised<global_value>(f_.info.register_count);
        if (!f_.has_memory()) return false;
        for (std::size_t rank = f_.order.size(); rank-- > 0;) {
            if (!visit_block(f_.blocks[f_.order[rank]])) return false;
        }
        if (undefined_ != 0) return f_.fail(allocation_error::not_ssa, first_undefined_use());
        std::uint32_t sum = 0;
        for (std::uint32_t& each : f_.calls_before) each = sum += each;
        return live.solve(globals_.all(), uses_.all());
    }

private:
    /// A value's `use_rank` once its definition has been passed.
    static constexpr std::uint32_t defined = none - 1;

    bool malformed() { return f_.fail(allocation_error::malformed_instruction, current_->source); }
    bool overwritten() { return f_.fail(allocation_error::overwritten_register, current_->source); }
    bool not_ssa() { return f_.fail(allocation_error::not_ssa, current_->source); }

    [[gnu::always_inline]] bool visit_block(const block& it) {
        rank_ = it.rank;
        if (Machine::may_pin) reserved_.enter(it);
        frequency_ = it.frequency;
        live_flags_ = 0;
        position_ = it.end();
        std::uint32_t next_edge = it.edges.end;
        for (std::uint32_t at = it.instructions.end; at-- > it.instructions.first; --position_) {
            instruction& each = *(current_ = &f_.instructions[at]);
            if (each.has(is_terminator)) {
                for (; next_edge > it.edges.first && f_.edges[next_edge - 1].instruction == at;
                     --next_edge) {
                    if (!visit_phi_inputs(f_.edges[next_edge - 1])) return false;
                }
                if (each.kind == instruction_kind::jump) continue;
            }
            if (!(each.code == opcode::phi ? visit_phi(each, it) : visit_instruction(each, at)))
                return false;
        }
        return pinned_.empty() || not_ssa();
    }

    [[gnu::always_inline]] bool visit_phi_inputs(const edge& leaving) {
        const block& target = f_.blocks[leaving.to];
        for (std::uint32_t i = 0; i < target.phi_count; ++i) {
            const operand& input = *f_.phi_inputs[leaving.first_phi_input + i];
            if (!f_.is_valid(input)) return malformed();
            if (input.kind == operand_kind::physical_register) {
                if (!f_.machine.reserved.contains(input.id)) return malformed();
                if (Machine::may_pin && !reserved_.read(units_of(input))) return overwritten();
                continue;
            }
            value& it = f_.values[input.id];
            if (!note_use(it)) return false;
            if (it.link == none || uses_[it.link].rank != rank_) list_use(it, rank_, true);
            it.phi_use = larger(it.phi_use, position_);
            // A chain of phis aims at the last one, so that every path picks the same register.
            const std::uint32_t phi = f_.instructions[target.instructions.first + i].first->id;
            const std::uint32_t further = target.is_header() ? none : f_.values[phi].target_phi;
            // A copy on a back edge runs more often than one on the loop's exit.
            if (leaving.is_back && phi != input.id) it.target_phi = none;
            set_target_phi(input.id, further != none ? further : phi);
        }
        return true;
    }

    void set_target_phi(std::uint32_t id, std::uint32_t target_phi) {
        if (f_.values[id].target_phi == none && target_phi != id)
            f_.values[id].target_phi = target_phi;
    }

    bool visit_phi(instruction& it, const block& within) {
        it.has_result = true;
        return f_.is_valid(*it.first) ? define(*it.first, within.start) : malformed();
    }

    [[gnu::always_inline]] bool visit_instruction(instruction& it, std::uint32_t at) {
        const auto& info = f_.machine[it.code];
        const std::size_t argument_count = rank_ == 0 ? f_.info.parameters.size() : 0;
        if (is_generic(it.code) ? !is_valid_generic(it.code, it.operands(), argument_count)
                                : it.operand_count < info.operand_count)
            return malformed();
        instruction_summary<Machine> all(info, it.operands());
        if (!visit_operands(it, all)) return false;
        if (Machine::may_pin && (it.has(may_change_pinned) || names_reserved_) &&
            !visit_reserved(it, all))
            return false;

        if (it.code == opcode::argument) {
            it.kind = instruction_kind::argument;
            return true;
        }

        all.update_live_flags(f_, live_flags_, it.operands());
        const std::uint8_t tied = info.tied_input;
        if (tied != absent && (!it.has_result || ((it.inputs >> (tied % 16U)) & 1U) == 0))
            all.properties |= is_constrained;
        if (!pinned_.empty()) all.properties |= is_constrained;
        it.properties = static_cast<std::uint16_t>(all.properties);
        if (all.needs_constraints()) return visit_constraints(it, at);

        if (tied != absent) {
            it.kind = instruction_kind::in_place;
            propagate_hints(*it.first, it.first[tied]);
        } else if (it.has_result && it.inputs == 0 &&
                   all.can_rematerialise(f_.values[it.first->id])) {
            it.kind = instruction_kind::constant;
            f_.values[it.first->id].spill_slot = {location::constant, at};
            f_.values[it.first->id].is_remade_with_flags = all.writes_flags();
        } else if (f_.machine.convention.prefers_in_place && it.has_result &&
                   (it.inputs & 2U) != 0 &&
                   it.first[1].register_class == it.first->register_class) {
            propagate_hints(*it.first, it.first[1]);
        }
        return true;
    }

    /// Going backwards makes a value's last operand here the one that links to its next use.
    [[gnu::always_inline]] bool visit_operands(instruction& it, instruction_summary<Machine>& all) {
        std::uint32_t* const links = f_.operand_links.data() + it.first_operand;
        unsigned inputs = 0;
        for (std::uint32_t i = it.operand_count; i-- > 0;) {
            const operand& each = it.first[i];
            if (!each.is_register()) {
                if (each.kind != operand_kind::immediate && !all.add(f_, each, it.operands()))
                    return malformed();
                continue;
            }
            if (!f_.is_valid(each)) return malformed();
            if (f_.machine.classes[each.register_class].span != 1) all.properties |= is_constrained;
            if (each.kind == operand_kind::physical_register) {
                names_reserved_ = true;
                if (each.is_output || !f_.machine.reserved.contains(each.id))
                    all.properties |= is_constrained;
            } else if (!each.is_output) {
                inputs |= 1U << (i % 16);
                value& used = f_.values[each.id];
                links[i] = used.next_use;
                used.next_use = position_;
                if (!note_use(used)) return false;
            } else {
                if (i == 0) it.has_result = true;
                if (i != 0) all.properties |= has_extra_operands;
                if (!define(each, position_)) return false;
            }
        }
        it.inputs = static_cast<std::uint16_t>(inputs);
        return true;
    }

    unit_set units_of(const operand& physical) const {
        return unit_set::of(physical.id, f_.machine.classes[physical.register_class].span);
    }

    /// An instruction reads its inputs before it writes.
    [[gnu::always_inline]] bool visit_reserved(const instruction& it,
                                               instruction_summary<Machine>& all) {
        names_reserved_ = false;
        unit_set written;
        unit_set read;
        if (Machine::may_change_implicitly && it.has(may_change_pinned))
            written = f_.machine.changed_by(it.code);
        for (const operand& each : it.operands()) {
            if (each.kind != operand_kind::physical_register) continue;
            const unit_set units = units_of(each) & f_.machine.reserved;
            if (each.value == current_contents && units.empty()) return malformed();
            if (each.is_output) written |= units;
            if (!each.is_output && each.value != current_contents) read |= units;
        }
        if (reserved_.is_written_later(read)) all.properties |= is_impure;
        return (reserved_.write(written) && reserved_.read(read)) || overwritten();
    }

    /// An input that dies here can be wherever the result that replaces it is wanted.
    void propagate_hints(const operand& output, const operand& input) {
        value& source = f_.values[input.id];
        if (source.end != position_) return;
        source.hint = f_.values[output.id].hint;
        set_target_phi(input.id, f_.values[output.id].target_phi);
    }

    [[gnu::always_inline]] bool visit_constraints(instruction& it, std::uint32_t at) {
        f_.frame.clobbers_link |= it.has(clobbers_link);
        if (it.has(makes_call) && !note_call()) return false;
        if (it.has(passes_values) && !it.has(is_constrained) && pass_in_registers(it)) {
            it.kind = instruction_kind::register_call;
            return true;
        }
        it.kind = instruction_kind::constrained;
        if (!matches_with_forms(f_, it)) return malformed();

        const array_ref<const operand_requirement> needs = constraints_.read(it);
        unit_set fixed;
        unit_set written = constraints_.overwritten();
        for (std::uint32_t i = 0; i < it.operand_count; ++i) {
            const operand& each = it.first[i];
            if (!is_virtual(each)) continue;
            if (each.is_output && needs[i].tied_to != absent &&
                is_virtual(it.first[needs[i].tied_to]))
                propagate_hints(each, it.first[needs[i].tied_to]);
            if (needs[i].fixed == absent) continue;
            const unit_set units =
                unit_set::of(needs[i].fixed, f_.machine.classes[each.register_class].span);
            fixed |= units;
            if (each.is_output) written |= units;
            f_.values[each.id].hint = needs[i].fixed;
        }
        if (!it.has(passes_values)) f_.fixed_registers |= fixed | written;

        pinned_ = (pinned_ - written) | constraints_.read_by_name();
        if (pinned_.empty()) return true;
        const arena_ref memory = f_.memory;
        if (f_.pinned.empty()) f_.pinned = memory.take<unit_set>(f_.instructions.size() + 1);
        if (!f_.has_memory()) return false;
        f_.pinned[at] = pinned_;
        return true;
    }

    /// Gives each value of a call or a return its register. Returns false if one needs the stack.
    bool pass_in_registers(const instruction& it) {
        const bool is_call = it.has(makes_call);
        argument_assigner inputs = f_.assign_inputs(it.code, it.operands());
        argument_assigner outputs(f_.machine, f_.machine.callees.results);
        const std::uint32_t declared = f_.machine[it.code].operand_count;
        for (std::uint32_t i = 0; i < it.operand_count; ++i) {
            const operand& each = it.first[i];
            if (each.is_register() != (i >= declared) || each.kind == operand_kind::form ||
                (each.is_output && (!is_call || i < declared)))
                return false;
            if (i < declared) continue;
            const register_unit unit = (each.is_output ? outputs : inputs).take_register(each);
            if (unit == absent || f_.machine.reserved.contains(unit)) return false;
            f_.operand_units[it.first_operand + i] = unit;
            if (is_virtual(each)) f_.values[each.id].hint = unit;
        }
        return true;
    }

    bool note_call() {
        const arena_ref memory = f_.memory;
        if (f_.calls_before.empty())
            f_.calls_before = memory.take<std::uint32_t>(f_.position_count + 1);
        if (!f_.has_memory()) return false;
        f_.calls_before[position_ + 1] = frequency_;
        f_.frame.makes_calls = true;
        return true;
    }

    /// A block that uses a value is listed only once the value turns up in another.
    bool note_use(value& it) {
        if (it.use_rank == rank_) return true;
        // Definitions come before their uses, so this pass must meet them after.
        if (it.use_rank == defined) return not_ssa();
        if (it.use_rank == none) {
            it.end = position_;
            ++undefined_;
        } else {
            list_use(it, it.use_rank, false);
        }
        it.use_rank = rank_;
        return true;
    }

    void list_use(value& it, std::uint32_t rank, bool is_on_edge) {
        it.link = uses_.push({rank, it.link, is_on_edge});
    }

    bool define(const operand& output, std::uint32_t position) {
        value& it = f_.values[output.id];
        if (it.use_rank == defined || it.next_use == position) return not_ssa();
        if (it.use_rank == none) {
            it.end = position;
        } else {
            --undefined_;
            if (it.use_rank != rank_) list_use(it, it.use_rank, false);
        }
        it.use_rank = defined;
        it.definition = position;
        it.register_class = output.register_class;
        it.store_balance = static_cast<std::int32_t>(frequency_);
        it.is_defined_by_branch = current_->has(is_terminator);
        if (it.link != none) it.liveness = globals_.push({output.id, rank_, it.link});
        return true;
    }

    std::uint32_t first_undefined_use() const {
        for (const instruction& it : f_.instructions) {
            for (const operand& each : it.operands()) {
                if (is_virtual(each) && each.id < f_.values.size() &&
                    f_.values[each.id].use_rank < defined) {
                    return it.source;
                }
            }
        }
        return 0;
    }

    function_on<Machine>& f_;
    constraint_reader<Machine>& constraints_;
    bounded_list<block_use> uses_{};
    bounded_list<global_value> globals_{};
    std::uint32_t undefined_ = 0;

    instruction* current_ = nullptr;
    std::uint32_t rank_ = 0;
    std::uint32_t frequency_ = 0;
    std::uint32_t position_ = 0;
    [[no_unique_address]] typename Machine::flag_set live_flags_ = 0;
    unit_set pinned_;
    pinned_uses<unit_set> reserved_;
    /// The current instruction has a physical register, which may be a reserved one.
    bool names_reserved_ = false;
};

} // namespace ctisel::inline v1::detail::regalloc::thorough
