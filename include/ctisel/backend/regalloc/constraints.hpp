// Gathers what an instruction, its forms and the calling convention demand of each operand.
#pragma once

#include <cstdint>
#include <ctisel/backend/regalloc/function.hpp>
#include <span>

namespace ctisel::detail::regalloc {

struct operand_needs {
    location stack; ///< Set for an argument or a result that is passed in memory.
    std::uint8_t tied_to = absent;
    register_unit fixed = absent;
    bool early_clobber = false;
};

/// What an instruction does to unreserved registers other than through virtual ones.
struct named_registers {
    register_set read;
    register_set overwritten;
};

/// An argument that travels in another class's registers. It gets there through `staging`.
struct relayed_argument {
    passing_order::place place;
    location* staging = nullptr;
};

class constraint_reader {
public:
    explicit constraint_reader(function& f)
        : f_(f), needs_(f.memory.take_uninitialised<operand_needs>(f.most_operands)),
          relayed_{f.memory.take_uninitialised<relayed_argument>(
              smaller(f.most_operands, max_register_units))} {}

    /// The instruction's operands must have been validated. The result lasts until the next call.
    std::span<const operand_needs> read(const instruction& it) {
        const instruction_traits& traits = f_.traits_of(it);
        named_ = {};
        relayed_.size = 0;
        for (operand_needs& each : needs_.first(it.operand_count)) each = {};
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
        if (traits.is_call) add_call(it, declared);
        if (traits.is_return) {
            passing_order results(f_.machine, f_.machine.convention.results, f_.parameter_bytes);
            pass(it, declared, false, results, location::incoming);
        }
        add_physical(it);
        return needs_.first(it.operand_count);
    }

    const named_registers& named() const { return named_; }
    std::span<const relayed_argument> relayed() const { return relayed_.all(); }

private:
    void add_declared(const instruction_traits& traits, std::uint32_t first) {
        const implicit_operands& implicit = f_.machine.tables.implicit_of(traits);
        named_.read |= implicit.uses;
        named_.overwritten |= implicit.defs;
        for (const operand_constraint& each : f_.machine.tables.operands(traits)) {
            needs_[first++] = {{}, each.tied_to, each.fixed, each.early_clobber};
        }
    }

    void add_call(const instruction& it, std::uint32_t declared) {
        passing_order arguments(f_.machine, f_.machine.callees.arguments, 0,
                                f_.machine.callees.overflows);
        pass(it, declared, false, arguments, location::outgoing);
        passing_order results(f_.machine, f_.machine.callees.results, arguments.stack_bytes());
        pass(it, declared, true, results, location::outgoing);
        std::uint32_t bytes = results.stack_bytes();
        for (const relayed_argument& each : relayed()) {
            *each.staging = {location::outgoing, round_up(bytes, f_.machine.widest_bytes)};
            bytes = each.staging->index() + f_.machine.widest_bytes;
        }
        f_.outgoing_bytes = larger(f_.outgoing_bytes, bytes);
    }

    void pass(const instruction& it, std::uint32_t first, bool outputs, passing_order& order,
              location::kinds area) {
        for (std::uint32_t i = first; i < it.operand_count; ++i) {
            if (!it.first[i].is_register() || it.first[i].is_output != outputs) continue;
            const passing_order::place place =
                order.next(it.first[i].register_class, it.first[i].value == low_half_of_pair);
            if (place.carrier != absent) {
                relayed_.push({place, &needs_[i].stack});
                continue;
            }
            needs_[i].fixed = place.unit;
            if (place.unit == absent) needs_[i].stack = {area, place.offset};
        }
    }

    void add_physical(const instruction& it) {
        register_set supplied;
        register_set read;
        for (std::uint32_t i = 0; i < it.operand_count; ++i) {
            const operand& each = it.first[i];
            if (!each.is_register()) continue;
            const unsigned span = f_.machine.classes[each.register_class].span;
            if (needs_[i].fixed != absent && !each.is_output)
                supplied |= cover(needs_[i].fixed, span);
            if (each.kind == operand_kind::physical_register)
                (each.is_output ? named_.overwritten : read) |= cover(each.id, span);
        }
        named_.read = ((named_.read - supplied) | read) - f_.machine.reserved;
        named_.overwritten -= f_.machine.reserved;
    }

    function& f_;
    std::span<operand_needs> needs_;
    bounded_list<relayed_argument> relayed_;
    named_registers named_;
};

} // namespace ctisel::detail::regalloc
