// One pass backwards over the code: it validates the operands, chains each value's uses, finds the
// constants, and passes hints from where a value is wanted to where it is made.
#pragma once

#include <cstdint>
#include <ctisel/backend/regalloc/constraints.hpp>
#include <ctisel/backend/regalloc/function.hpp>
#include <ctisel/backend/regalloc/liveness.hpp>
#include <span>

namespace ctisel::detail::regalloc {

class use_finder {
public:
    use_finder(function& f, constraint_reader& constraints) : f_(f), constraints_(constraints) {}

    bool run(liveness& live) {
        f_.values = f_.memory.take<value>(f_.info.register_count);
        uses_.room = f_.memory.take_uninitialised<block_use>(f_.operand_count);
        crossing_.room = f_.memory.take_uninitialised<crossing_value>(f_.info.register_count);
        if (!f_.has_memory()) return false;
        for (std::size_t rank = f_.order.size(); rank-- > 0;) {
            if (!visit_block(f_.blocks[f_.order[rank]])) return false;
        }
        if (undefined_ != 0) return f_.fail(allocation_error::not_ssa, first_undefined_use());
        sum_calls();
        return live.solve(crossing_.all(), uses_.all());
    }

private:
    bool malformed() { return f_.fail(allocation_error::malformed_instruction, at_); }

    bool visit_block(const block& it) {
        block_ = &it;
        live_flags_ = 0;
        std::uint32_t next_edge = it.edges.end;
        for (at_ = it.instructions.end; at_-- > it.instructions.first;) {
            position_ = it.position_of(at_);
            for (; next_edge > it.edges.first && f_.edges[next_edge - 1].instruction == at_;
                 --next_edge) {
                if (!visit_phi_inputs(f_.edges[next_edge - 1])) return false;
            }
            if (!visit_instruction(f_.instructions[at_])) return false;
        }
        return pinned_.empty() || f_.fail(allocation_error::not_ssa, it.instructions.first);
    }

    bool visit_phi_inputs(const edge& leaving) {
        const block& target = f_.blocks[leaving.to];
        for (std::uint32_t i = 0; i < target.phi_count; ++i) {
            const operand& input = *f_.phi_inputs[leaving.first_phi_input + i];
            if (!is_valid_register(input)) return malformed();
            if (input.kind == operand_kind::physical_register) {
                if (!f_.machine.reserved.contains(input.id)) return malformed();
                continue;
            }
            value& it = f_.values[input.id];
            if (!note_use(it, true)) return false;
            it.phi_use = larger(it.phi_use, position_);
            // A chain of merges shares the leader at its end, so that every path agrees.
            const std::uint32_t phi = f_.instructions[target.instructions.first + i].first->id;
            const std::uint32_t further = target.is_header() ? none : f_.values[phi].leader;
            follow(input.id, further != none ? further : phi);
        }
        return true;
    }

    void follow(std::uint32_t id, std::uint32_t leader) {
        if (f_.values[id].leader == none && leader != id) f_.values[id].leader = leader;
    }

    bool is_valid_register(const operand& it) const {
        if (it.register_class >= f_.machine.classes.size()) return false;
        return it.kind == operand_kind::virtual_register
                   ? it.id < f_.values.size()
                   : it.id <= max_register_units - f_.machine.classes[it.register_class].span;
    }

    bool visit_instruction(instruction& it) {
        if (it.code == opcode::phi) {
            position_ = block_->start;
            return is_valid_register(*it.first) ? define(*it.first) : malformed();
        }
        if (!has_its_operands(it)) return malformed();
        const instruction_traits& traits = f_.traits_of(it);
        summary_ = {};
        it.is_constrained = traits.is_call || traits.is_return || !pinned_.empty();
        add_traits(it, traits);
        if (!summarise_operands(it, traits)) return malformed();
        feeds_flags_ = (live_flags_ & summary_.flags_written) != 0;
        live_flags_ = (live_flags_ & ~summary_.flags_written) | summary_.flags_read;

        if (it.is_constrained) {
            if (!visit_constraints(it)) return false;
        } else if (summary_.outputs == 1) {
            it.is_constant = summary_.inputs == 0 && is_repeatable(it, traits);
            if (const std::uint8_t tied = input_tied_to_result(f_, it); tied != absent)
                pass_hints(*it.first, it.first[tied]);
        }
        // Backwards, so that a value's last operand here is the one that links to a later use.
        for (std::uint32_t i = it.operand_count; i-- > 0;) {
            const operand& each = it.first[i];
            if (each.kind != operand_kind::virtual_register) continue;
            if (!(each.is_output ? define(each) : use(each, it.first_operand + i))) return false;
        }
        if (it.is_constant) f_.values[it.first->id].home = {location::constant, at_};
        return true;
    }

    bool has_its_operands(const instruction& it) const {
        const auto is_result = [&] {
            return it.first->kind == operand_kind::virtual_register && it.first->is_output;
        };
        switch (it.code) {
        case opcode::copy:
            return it.operand_count == 2 && it.first[0].is_register() && it.first[0].is_output &&
                   it.first[1].is_register() && !it.first[1].is_output;
        case opcode::implicit_def: return it.operand_count == 1 && is_result();
        case opcode::argument:
            return block_->rank == 0 && it.operand_count == 2 && is_result() &&
                   it.first[1].kind == operand_kind::immediate && it.first[1].id < 2 &&
                   static_cast<std::uint64_t>(it.first[1].value) < f_.info.parameters.size();
        default: return matches(it, f_.traits_of(it), 0);
        }
    }

    /// Whether the operands from `first` on have registers just where `traits` declares them.
    bool matches(const instruction& it, const instruction_traits& traits,
                 std::uint64_t first) const {
        if (first > it.operand_count || traits.operand_count > it.operand_count - first)
            return false;
        const operand* given = it.first + first;
        for (const operand_constraint& declared : f_.machine.tables.operands(traits)) {
            if (given->is_register() != (declared.kind == operand_kind::virtual_register) ||
                given->is_output != declared.is_output) {
                return false;
            }
            ++given;
        }
        return true;
    }

    void add_traits(instruction& it, const instruction_traits& traits) {
        const implicit_operands& implicit = f_.machine.tables.implicit_of(traits);
        summary_.flags_read |= implicit.flags_read;
        summary_.flags_written |= implicit.flags_written;
        summary_.has_effects |=
            traits.may_load || traits.may_store || traits.has_side_effects || traits.may_trap;
        if (traits.output_count != 0)
            it.is_constrained |= f_.machine.tables.operands(traits)[0].early_clobber;
        if (!traits.has_constraints) return;
        summary_.has_effects |= !(implicit.uses | implicit.defs).empty();
        it.is_constrained |= !f_.machine.reserved.includes(implicit.uses | implicit.defs);
        for (const operand_constraint& each : f_.machine.tables.operands(traits))
            it.is_constrained |= each.fixed != absent;
    }

    bool summarise_operands(instruction& it, const instruction_traits& traits) {
        for (const operand& each : it.operands()) {
            if (each.is_register()) {
                if (!is_valid_register(each)) return false;
                it.is_constrained |= f_.machine.classes[each.register_class].span != 1;
                if (each.is_output) {
                    ++summary_.outputs;
                    it.is_constrained |= &each != it.first;
                }
                if (each.kind == operand_kind::virtual_register) {
                    summary_.inputs += each.is_output ? 0 : 1;
                } else {
                    it.is_constrained |= each.is_output || !f_.machine.reserved.contains(each.id) ||
                                         input_tied_to_result(f_, it) != absent;
                }
            } else if (each.kind == operand_kind::form) {
                if (each.id >= f_.machine.tables.forms.size()) return false;
                const instruction_traits& form = f_.machine.tables.forms[each.id];
                if (!matches(it, form, static_cast<std::uint64_t>(each.value))) return false;
                add_traits(it, form);
            } else if (each.kind == operand_kind::frame_slot) {
                if (each.id >= f_.info.slots.size()) return false;
            } else if (each.kind == operand_kind::label && !traits.is_terminator) {
                return false;
            }
        }
        return true;
    }

    /// Whether an instruction without virtual inputs can be put before any use of its result.
    bool is_repeatable(const instruction& it, const instruction_traits& traits) const {
        if (it.code == opcode::implicit_def) return true;
        if (it.code == opcode::argument || summary_.has_effects || traits.is_terminator ||
            summary_.flags_read != 0) {
            return false;
        }
        return summary_.flags_written == 0 ||
               (!feeds_flags_ && !f_.values[it.first->id].is_used_amid_flags);
    }

    void pass_hints(const operand& output, const operand& input) {
        if (output.kind != operand_kind::virtual_register ||
            input.kind != operand_kind::virtual_register) {
            return;
        }
        value& source = f_.values[input.id];
        if (source.end != 0) return;
        source.hint = f_.values[output.id].hint;
        follow(input.id, f_.values[output.id].leader);
    }

    bool visit_constraints(const instruction& it) {
        const std::span<const operand_needs> needs = constraints_.read(it);
        register_set fixed;
        register_set written = constraints_.named().overwritten;
        for (std::uint32_t i = 0; i < it.operand_count; ++i) {
            const operand& each = it.first[i];
            if (each.is_output && needs[i].tied_to != absent)
                pass_hints(each, it.first[needs[i].tied_to]);
            if (each.kind != operand_kind::virtual_register || needs[i].fixed == absent) continue;
            const register_set units =
                cover(needs[i].fixed, f_.machine.classes[each.register_class].span);
            fixed |= units;
            if (each.is_output) written |= units;
            f_.values[each.id].hint = needs[i].fixed;
        }
        const instruction_traits& traits = f_.traits_of(it);
        if (!traits.is_call && !traits.is_return) f_.demanded |= fixed | written;
        if (traits.is_call && !note_call()) return false;

        pinned_ = (pinned_ - written) | constraints_.named().read;
        if (pinned_.empty()) return true;
        if (f_.pinned.empty()) f_.pinned = f_.memory.take<register_set>(f_.instructions.size() + 1);
        if (!f_.has_memory()) return false;
        f_.pinned[at_] = pinned_;
        return true;
    }

    bool note_call() {
        if (f_.calls_before.empty())
            f_.calls_before = f_.memory.take<std::uint32_t>(f_.position_count + 1);
        if (!f_.has_memory()) return false;
        f_.calls_before[position_ + 1] = block_->frequency;
        return true;
    }

    void sum_calls() {
        std::uint32_t sum = 0;
        for (std::uint32_t& each : f_.calls_before) each = sum += each;
    }

    /// Definitions come before their uses, so this pass must meet them after.
    bool note_use(value& it, bool is_on_edge) {
        if (it.definition != none) return f_.fail(allocation_error::not_ssa, at_);
        if (it.link == none) {
            it.end = position_;
            ++undefined_;
        }
        if (it.link == none || uses_[it.link].rank != block_->rank) {
            uses_.push({block_->rank, it.link, false});
            it.link = uses_.size - 1;
        }
        uses_[it.link].is_on_edge |= is_on_edge;
        return true;
    }

    bool use(const operand& input, std::uint32_t index) {
        value& it = f_.values[input.id];
        f_.operand_links[index] = it.next_use;
        it.next_use = position_;
        it.is_used_amid_flags |= live_flags_ != 0;
        return note_use(it, false);
    }

    bool define(const operand& output) {
        value& it = f_.values[output.id];
        if (it.definition != none || it.next_use == position_)
            return f_.fail(allocation_error::not_ssa, at_);
        it.definition = position_;
        it.end = larger(it.end, position_);
        it.register_class = output.register_class;
        it.store_balance = static_cast<std::int32_t>(block_->frequency);
        it.is_defined_by_branch = f_.traits_of(f_.instructions[at_]).is_terminator;
        if (it.link == none) return true;
        --undefined_;
        const block_use& nearest = uses_[it.link];
        if (nearest.rank != block_->rank || nearest.next != none || nearest.is_on_edge) {
            it.liveness = crossing_.size;
            crossing_.push({output.id, block_->rank, it.link});
        }
        return true;
    }

    std::uint32_t first_undefined_use() const {
        for (std::uint32_t at = 0; at < f_.instructions.size(); ++at) {
            for (const operand& each : f_.instructions[at].operands()) {
                if (each.kind == operand_kind::virtual_register && each.id < f_.values.size() &&
                    f_.values[each.id].link != none && f_.values[each.id].definition == none) {
                    return at;
                }
            }
        }
        return 0;
    }

    struct summary {
        std::uint32_t flags_read = 0;
        std::uint32_t flags_written = 0;
        std::uint32_t inputs = 0;
        std::uint32_t outputs = 0;
        bool has_effects = false;
    };

    function& f_;
    constraint_reader& constraints_;
    bounded_list<block_use> uses_;
    bounded_list<crossing_value> crossing_;
    std::uint32_t undefined_ = 0;

    const block* block_ = nullptr;
    std::uint32_t at_ = 0;
    std::uint32_t position_ = 0;
    summary summary_;
    std::uint32_t live_flags_ = 0;
    bool feeds_flags_ = false;
    register_set pinned_;
};

} // namespace ctisel::detail::regalloc
