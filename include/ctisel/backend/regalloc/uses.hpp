// One pass backwards over the code: it validates the operands, chains each value's uses, finds the
// constants, and passes hints from where a value is wanted to where it is made.
#pragma once

#include <cstdint>
#include <ctisel/backend/regalloc/constraints.hpp>
#include <ctisel/backend/regalloc/function.hpp>
#include <ctisel/backend/regalloc/instruction_shape.hpp>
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
            if (!is_valid_register(f_, input)) return malformed();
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
            // Going round a loop matters more than leaving it.
            if (leaving.is_back && phi != input.id) it.leader = none;
            follow(input.id, further != none ? further : phi);
        }
        return true;
    }

    void follow(std::uint32_t id, std::uint32_t leader) {
        if (f_.values[id].leader == none && leader != id) f_.values[id].leader = leader;
    }

    bool visit_instruction(instruction& it) {
        if (it.code == opcode::phi) {
            position_ = block_->start;
            it.has_result = true;
            return is_valid_register(f_, *it.first) ? define(*it.first) : malformed();
        }
        if (!has_its_operands(f_, it, *block_)) return malformed();
        const instruction_traits& traits = f_.traits_of(it);
        instruction_shape shape;
        shape.add(f_.machine, traits);
        if (!visit_operands(it, shape)) return false;
        f_.loses_link |= shape.loses_link;

        const bool feeds_flags = (live_flags_ & shape.flags_written) != 0;
        live_flags_ = (live_flags_ & ~shape.flags_written) | shape.flags_read;
        if (live_flags_ != 0) note_uses_amid_flags(it);

        if (it.code == opcode::copy) {
            it.tied_input = 1;
        } else if (traits.output_count != 0 &&
                   static_cast<unsigned>(it.code) >= generic_opcode_count) {
            const operand_constraint& first =
                f_.machine.tables.constraints[traits.first_constraint];
            it.tied_input = first.tied_to;
            shape.is_constrained |= first.early_clobber;
        }
        it.has_result = it.operand_count != 0 && it.first->is_output &&
                        it.first->kind == operand_kind::virtual_register;
        if (it.tied_input != absent) {
            const operand& input = it.first[it.tied_input];
            shape.is_constrained |=
                !it.has_result || input.kind != operand_kind::virtual_register || input.is_output;
        }
        it.is_constrained =
            shape.is_constrained || traits.is_call || traits.is_return || !pinned_.empty();
        if (it.is_constrained)
            return matches_declaration(f_, it) ? visit_constraints(it) : malformed();

        if (it.tied_input != absent) {
            pass_hints(*it.first, it.first[it.tied_input]);
        } else if (it.has_result && shape.is_pure && shape.flags_read == 0 && !feeds_flags &&
                   it.code != opcode::argument) {
            // A constant is repeated just before its uses, where it must not spoil a flag.
            value& result = f_.values[it.first->id];
            it.is_constant = shape.flags_written == 0 || !result.is_used_amid_flags;
            if (it.is_constant) result.home = {location::constant, at_};
        } else if (f_.machine.convention.prefers_in_place && it.has_result && it.inputs != 0 &&
                   it.first[1].register_class == it.first->register_class) {
            pass_hints(*it.first, it.first[1]);
        }
        return true;
    }

    /// Backwards, so that a value's last operand here is the one that links to a later use.
    bool visit_operands(instruction& it, instruction_shape& shape) {
        for (std::uint32_t i = it.operand_count; i-- > 0;) {
            const operand& each = it.first[i];
            if (!each.is_register()) {
                if (each.kind != operand_kind::immediate && !visit_other(it, each, shape))
                    return malformed();
                continue;
            }
            if (!is_valid_register(f_, each)) return malformed();
            shape.is_constrained |= f_.machine.classes[each.register_class].span != 1;
            if (each.kind == operand_kind::physical_register) {
                shape.is_constrained |= each.is_output || !f_.machine.reserved.contains(each.id);
            } else if (each.is_output) {
                shape.is_constrained |= i != 0;
                if (!define(each)) return false;
            } else {
                shape.is_pure = false;
                shape.is_constrained |= i >= 32;
                it.inputs |= 1U << (i % 32);
                value& used = f_.values[each.id];
                f_.operand_links[it.first_operand + i] = used.next_use;
                used.next_use = position_;
                if (!note_use(used, false)) return false;
            }
        }
        return true;
    }

    bool visit_other(instruction& it, const operand& each, instruction_shape& shape) const {
        if (each.kind == operand_kind::frame_slot) {
            it.has_slot = true;
            return each.id < f_.info.slots.size();
        }
        if (each.kind == operand_kind::label) return it.is_terminator;
        if (each.kind != operand_kind::form) return true;
        if (each.id >= f_.machine.tables.forms.size()) return false;
        const instruction_traits& form = f_.machine.tables.forms[each.id];
        shape.add(f_.machine, form);
        return has_room_for(it, form, static_cast<std::uint64_t>(each.value));
    }

    void note_uses_amid_flags(const instruction& it) {
        for (const operand& each : it.operands()) {
            if (each.kind == operand_kind::virtual_register && !each.is_output)
                f_.values[each.id].is_used_amid_flags = true;
        }
    }

    /// An input that dies here can be wherever the result that replaces it is wanted.
    void pass_hints(const operand& output, const operand& input) {
        if (output.kind != operand_kind::virtual_register ||
            input.kind != operand_kind::virtual_register) {
            return;
        }
        value& source = f_.values[input.id];
        if (source.end != position_) return;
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

    bool define(const operand& output) {
        value& it = f_.values[output.id];
        if (it.definition != none || it.next_use == position_)
            return f_.fail(allocation_error::not_ssa, at_);
        it.definition = position_;
        it.end = larger(it.end, position_);
        it.register_class = output.register_class;
        it.store_balance = static_cast<std::int32_t>(block_->frequency);
        it.is_defined_by_branch = f_.instructions[at_].is_terminator;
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

    function& f_;
    constraint_reader& constraints_;
    bounded_list<block_use> uses_;
    bounded_list<crossing_value> crossing_;
    std::uint32_t undefined_ = 0;

    const block* block_ = nullptr;
    std::uint32_t at_ = 0;
    std::uint32_t position_ = 0;

    std::uint32_t live_flags_ = 0;

    register_set pinned_;
};

} // namespace ctisel::detail::regalloc
