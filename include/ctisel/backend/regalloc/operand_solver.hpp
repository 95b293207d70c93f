// Chooses registers for the operands of one constrained instruction.
//
// The most restricted operands choose first, which nearly always works. Where classes overlap
// awkwardly it backtracks, within a fixed budget.
#pragma once

#include <cstdint>
#include <ctisel/backend/regalloc/constraints.hpp>
#include <ctisel/backend/regalloc/register_file.hpp>
#include <span>

namespace ctisel::detail::regalloc {

/// A register for an input, an output, or both if they are tied.
struct placement {
    register_set allowed;
    register_set tried;
    register_set inputs_before; ///< What earlier placements have taken.
    register_set outputs_before;
    std::uint32_t input = none;
    std::uint32_t output = none;
    std::uint32_t priority = 0; ///< The lowest chooses first.
    location source;
    std::uint8_t carrier = absent; ///< The class that the input is brought here in.
    std::uint8_t span = 1;
    register_unit unit = absent;
    bool is_early = false;
};

class operand_solver {
public:
    operand_solver(function& f, std::span<placement> room, register_file& registers)
        : f_(f), registers_(registers), placements_{room} {}

    /// `busy` registers cannot take inputs, and `lost` ones cannot take outputs that have a choice.
    /// The instruction's uses must have been passed.
    bool solve(const instruction& it, std::span<const operand_needs> needs, register_set busy,
               register_set lost) {
        it_ = &it;
        lost_ = lost;
        dying_ = {};
        placements_.size = 0;
        for (std::uint32_t i = 0; i < it.operand_count; ++i) {
            if (it.first[i].is_register() && !describe(i, needs)) return false;
        }
        if (placements_.overflowed || !search(busy)) return false;
        for (const placement& each : placements()) {
            if (each.input != none) f_.operand_units[it.first_operand + each.input] = each.unit;
            if (each.output != none) f_.operand_units[it.first_operand + each.output] = each.unit;
        }
        return true;
    }

    std::span<const placement> placements() const { return placements_.all(); }

private:
    static constexpr unsigned most_retries = 4096;

    bool is_virtual(std::uint32_t index) const {
        return it_->first[index].kind == operand_kind::virtual_register;
    }

    /// Adds the operand's placement, if it needs one. A tie is described at its input.
    bool describe(std::uint32_t index, std::span<const operand_needs> needs) {
        const operand& given = it_->first[index];
        const operand_needs& own = needs[index];
        const auto named = static_cast<register_unit>(given.id);
        if (!is_virtual(index)) f_.operand_units[it_->first_operand + index] = named;
        if (given.is_output && !is_virtual(index))
            return own.stack.kind() == location::nowhere &&
                   (own.fixed == absent || own.fixed == named);
        if (own.stack.kind() != location::nowhere || (given.is_output && own.tied_to != absent))
            return true;

        placement added;
        added.allowed = f_.machine.classes[given.register_class].allocatable;
        added.span = f_.machine.classes[given.register_class].span;
        register_unit fixed = own.fixed;
        bool may_be_reserved = false;
        if (given.is_output) {
            added.output = index;
            added.is_early = own.early_clobber;
        } else {
            if (own.tied_to != absent && !is_virtual(own.tied_to)) {
                fixed = static_cast<register_unit>(it_->first[own.tied_to].id);
                may_be_reserved = true;
            } else if (own.tied_to != absent) {
                add_tied_output(added, own.tied_to, needs[own.tied_to]);
                if (fixed == absent) fixed = needs[own.tied_to].fixed;
            }
            if (!is_virtual(index) && added.output == none && (fixed == absent || fixed == named))
                return true;
            add_input(added, index);
        }
        if (fixed != absent) {
            if (!may_be_reserved && !(cover(fixed, added.span) & f_.machine.reserved).empty())
                return false;
            added.allowed = register_set::of(fixed);
        } else {
            restrict_choice(added);
        }
        insert(added);
        return true;
    }

    void add_tied_output(placement& added, std::uint32_t index, const operand_needs& needs) const {
        const class_view& result = f_.machine.classes[it_->first[index].register_class];
        added.output = index;
        added.is_early = needs.early_clobber;
        if (it_->code == opcode::copy) added.allowed = result.allocatable;
        added.allowed &= result.allocatable;
        added.span = static_cast<std::uint8_t>(larger(added.span, result.span));
    }

    void add_input(placement& added, std::uint32_t index) {
        const operand& given = it_->first[index];
        added.input = index;
        added.source = registers_.find(given);
        added.carrier = given.register_class;
        if (!is_virtual(index)) return;
        const value& used = f_.values[given.id];
        const class_view& own = f_.class_of(used);
        // A joined register is read whole, even for one of its parts.
        if (own.span > f_.machine.classes[added.carrier].span) {
            added.carrier = used.register_class;
            added.span = static_cast<std::uint8_t>(larger(added.span, own.span));
            added.allowed &= own.allocatable;
        }
        if (used.unit != absent && registers_.is_dead(used)) dying_ |= registers_.units_of(used);
    }

    void restrict_choice(placement& added) const {
        if (added.output != none) added.allowed -= overlapping(lost_, added.span);
        // The epilogue has restored these by the time that a return reads its operands.
        if (f_.traits_of(*it_).is_return)
            added.allowed -= overlapping(f_.machine.must_save, added.span);
        const bool is_settled = added.source.is_register() && added.output == none;
        added.priority = (static_cast<std::uint32_t>(added.allowed.size()) * 4 / added.span) * 4 +
                         (is_settled ? 1 : (added.input != none ? 2 : 3));
    }

    void insert(const placement& added) {
        placements_.push(added);
        std::uint32_t at = placements_.size - 1;
        if (placements_.overflowed || at == 0 || placements_[at - 1].priority <= added.priority)
            return;
        for (; at > 0 && placements_[at - 1].priority > added.priority; --at)
            placements_[at] = placements_[at - 1];
        placements_[at] = added;
    }

    bool search(register_set inputs) {
        register_set outputs;
        unsigned retries = 0;
        for (std::uint32_t at = 0; at < placements_.size;) {
            placement& it = placements_[at];
            it.inputs_before = inputs;
            it.outputs_before = outputs;
            const register_set open = candidates(at) - it.tried;
            if (open.empty()) {
                it.tried = {};
                if (at == 0 || ++retries > most_retries) return false;
                inputs = placements_[--at].inputs_before;
                outputs = placements_[at].outputs_before;
                continue;
            }
            it.unit = it.priority == 0 ? open.first() : pick(it, open);
            it.tried |= register_set::of(it.unit);
            if (it.input != none || it.is_early) inputs |= cover(it.unit, it.span);
            if (it.output != none) outputs |= cover(it.unit, it.span);
            ++at;
        }
        return true;
    }

    register_set candidates(std::uint32_t at) const {
        const placement& it = placements_[at];
        register_set open = it.allowed;
        if (it.output != none) open -= overlapping(it.outputs_before, it.span);
        if (it.input == none && !it.is_early) return open;
        const register_set taken = open & overlapping(it.inputs_before, it.span);
        if (taken.empty() || it.is_early) return open - taken;
        open -= taken;
        // Two inputs that are the same value can share.
        for (const placement& earlier : placements_.room.first(at)) {
            if (earlier.source == it.source && earlier.span == it.span && !earlier.is_early)
                open |= taken & register_set::of(earlier.unit);
        }
        return open;
    }

    register_unit pick(const placement& it, register_set open) const {
        const value* subject = nullptr;
        if (it.output != none) {
            subject = &f_.values[it_->first[it.output].id];
        } else if (it.source.is_register() && open.contains(it.source.unit())) {
            return it.source.unit();
        } else {
            subject = &f_.values[it_->first[it.input].id];
        }
        register_set unavailable = registers_.occupied();
        if (it.input == none && !it.is_early) {
            unavailable -= dying_;
        } else if (it.source.is_register() && (open & dying_).contains(it.source.unit())) {
            return it.source.unit();
        }
        if (it.input != none && is_virtual(it.input))
            open = preferring(open, f_.class_of(f_.values[it_->first[it.input].id]).units);
        const register_set free = open - overlapping(unavailable, it.span);
        return free.empty() ? registers_.cheapest_to_free(open, it.span)
                            : registers_.choose(free, *subject);
    }

    function& f_;
    register_file& registers_;
    bounded_list<placement> placements_;
    const instruction* it_ = nullptr;
    register_set lost_;
    register_set dying_;
};

} // namespace ctisel::detail::regalloc
