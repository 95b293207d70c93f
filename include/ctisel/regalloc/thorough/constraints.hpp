// Gathers what an instruction, its forms and the calling convention demand of each operand.
#pragma once

#include <cstdint>
#include <ctisel/regalloc/thorough/function.hpp>

namespace ctisel::inline v1::detail::regalloc::thorough {

struct operand_requirement {
    location stack; ///< This is set for an argument or a result that is passed in memory.
    std::uint8_t tied_to = absent;
    register_unit fixed = absent;
    bool early_clobber = false;
};

/// An argument that travels in another class's registers. It gets there through `staging`.
struct overflowed_argument {
    argument_location place;
    location* staging = nullptr;
};

template <class Machine>
class constraint_reader {
    using unit_set = typename Machine::unit_set;

public:
    explicit constraint_reader(function_on<Machine>& f)
        : f_(f), needs_(f.memory.template take_uninitialised<operand_requirement>(f.max_operands)),
          overflowed_(list_in(f.memory.template take_uninitialised<overflowed_argument>(
              Machine::may_overflow ? smaller(f.max_operands, unit_set::capacity) : 0))) {}

    /// The instruction's operands must have been validated. The result lasts until the next call.
    array_ref<const operand_requirement> read(const instruction& it) {
        const instruction_traits& traits = f_.machine.tables[it.code];
        read_ = overwritten_ = {};
        overflowed_.size = 0;
        for (operand_requirement& each : needs_.first(it.operand_count)) each = {};
        // A copy is allocated as an instruction that works in place, and then left out.
        if (it.code == opcode::copy) {
            needs_[0].tied_to = 1;
            needs_[1].tied_to = 0;
        } else {
            add_declared(traits, 0);
        }
        std::uint32_t declared = traits.operand_count;
        for (const operand& each : it.operands()) {
            if (each.kind != operand_kind::form) continue;
            const instruction_traits& form = f_.machine.tables.forms[each.id];
            add_declared(form, static_cast<std::uint32_t>(each.value));
            declared += form.operand_count;
        }
        if (traits.is_call) {
            add_call(it, declared);
        } else if (traits.is_return) {
            argument_assigner results = f_.assign_inputs(it.code, it.operands());
            pass(it, declared, false, results, location::incoming);
        }
        add_physical(it);
        return needs_.first(it.operand_count);
    }

    /// The unreserved physical registers that the instruction reads and writes.
    unit_set read_by_name() const { return read_; }
    unit_set overwritten() const { return overwritten_; }
    array_ref<const overflowed_argument> overflowed_arguments() const {
        if (!Machine::may_overflow) return {};
        return overflowed_.all();
    }

private:
    void add_declared(const instruction_traits& traits, std::uint32_t first) {
        const implicit_operands& implicit = f_.machine.tables.implicit_of(traits);
        read_ |= unit_set(implicit.uses);
        overwritten_ |= unit_set(implicit.defs);
        for (const operand_constraint& each : f_.machine.tables.operands(traits)) {
            needs_[first++] = {{}, each.tied_to, each.fixed, each.early_clobber};
        }
    }

    void add_call(const instruction& it, std::uint32_t declared) {
        argument_assigner arguments = f_.assign_inputs(it.code, it.operands());
        pass(it, declared, false, arguments, location::outgoing);
        argument_assigner results(f_.machine, f_.machine.callees.results, arguments.stack_bytes());
        pass(it, declared, true, results, location::outgoing);
        std::uint32_t bytes = results.stack_bytes();
        for (const overflowed_argument& each : overflowed_arguments()) {
            *each.staging = {location::outgoing, round_up(bytes, f_.machine.widest_bytes)};
            bytes = each.staging->index() + f_.machine.widest_bytes;
        }
        f_.frame.outgoing_bytes = larger(f_.frame.outgoing_bytes, bytes);
    }

    void pass(const instruction& it, std::uint32_t first, bool outputs,
              argument_assigner<Machine>& assigner, location::kinds area) {
        for (std::uint32_t i = first; i < it.operand_count; ++i) {
            if (!it.first[i].is_register() || it.first[i].is_output != outputs) continue;
            const argument_location place = assigner.next(it.first[i]);
            if (Machine::may_overflow && place.carrier != absent) {
                overflowed_.push({place, &needs_[i].stack});
                continue;
            }
            needs_[i].fixed = place.unit;
            if (place.unit == absent) needs_[i].stack = {area, place.offset};
        }
    }

    void add_physical(const instruction& it) {
        unit_set supplied;
        unit_set read;
        for (std::uint32_t i = 0; i < it.operand_count; ++i) {
            const operand& each = it.first[i];
            if (!each.is_register()) continue;
            const auto span = f_.machine.classes[each.register_class].span;
            if (needs_[i].fixed != absent && !each.is_output)
                supplied |= unit_set::of(needs_[i].fixed, span);
            if (each.kind == operand_kind::physical_register)
                (each.is_output ? overwritten_ : read) |= unit_set::of(each.id, span);
        }
        read_ = ((read_ - supplied) | read) - f_.machine.reserved;
        overwritten_ -= f_.machine.reserved;
    }

    function_on<Machine>& f_;
    array_ref<operand_requirement> needs_;
    bounded_list<overflowed_argument> overflowed_;
    unit_set read_;
    unit_set overwritten_;
};

} // namespace ctisel::inline v1::detail::regalloc::thorough
