// Chooses registers for the operands of one constrained instruction, by a backtracking search. The
// most restricted operands choose first, so it backtracks only where classes overlap awkwardly. A
// fixed budget of retries keeps the time bounded.
#pragma once

#include <cstdint>
#include <ctisel/regalloc/thorough/constraints.hpp>
#include <ctisel/regalloc/thorough/register_file.hpp>

namespace ctisel::inline v1::detail::regalloc::thorough {

/// A register for an input, an output, or both if they are tied.
template <class Machine>
struct placement {
    using unit_set = typename Machine::unit_set;

    unit_set allowed;
    unit_set tried;
    unit_set inputs_before; ///< The registers that earlier placements have taken.
    unit_set outputs_before;
    std::uint32_t input = none;
    std::uint32_t output = none;
    std::uint32_t priority = 0; ///< The lowest chooses first.
    location source;
    std::uint8_t carrier = absent; ///< The class that the input is brought here in.
    [[no_unique_address]] typename Machine::span_type span = 1;
    register_unit unit = absent;
    bool is_early = false;
};

template <class Machine>
class operand_solver {
    using unit_set = typename Machine::unit_set;

public:
    operand_solver(function_on<Machine>& f, register_file<Machine>& registers)
        : f_(f), registers_(registers),
          placements_(list_in(f.memory.template take_uninitialised<placement<Machine>>(
              smaller(f.max_operands, 2 * unit_set::capacity)))) {}

    /// `busy` registers cannot take inputs, and `lost` ones cannot take outputs that have a choice.
    /// The instruction's uses must have been passed.
    bool solve(const instruction& it, array_ref<const operand_requirement> needs, unit_set busy,
               unit_set lost) {
        it_ = &it;
        lost_ = lost;
        dying_ = {};
        placements_.size = 0;
        for (std::uint32_t i = 0; i < it.operand_count; ++i) {
            if (it.first[i].is_register() && !describe(i, needs)) return false;
        }
        if (placements_.overflowed || !search(busy)) return false;
        for (const placement<Machine>& each : placements()) {
            if (each.input != none) f_.operand_units[it.first_operand + each.input] = each.unit;
            if (each.output != none) f_.operand_units[it.first_operand + each.output] = each.unit;
        }
        return true;
    }

    array_ref<const placement<Machine>> placements() const { return placements_.all(); }

private:
    static constexpr unsigned max_retries = 4096;

    bool is_virtual(std::uint32_t index) const { return detail::is_virtual(it_->first[index]); }

    /// Adds the operand's placement, if it needs one. A tie is described at its input.
    bool describe(std::uint32_t index, array_ref<const operand_requirement> needs) {
        const operand& given = it_->first[index];
        const operand_requirement& own = needs[index];
        const auto named = static_cast<register_unit>(given.id);
        if (!is_virtual(index)) f_.operand_units[it_->first_operand + index] = named;
        if (given.is_output && !is_virtual(index))
            return own.stack.kind() == location::nowhere &&
                   (own.fixed == absent || own.fixed == named);
        if (own.stack.kind() != location::nowhere || (given.is_output && own.tied_to != absent))
            return true;

        placement<Machine> added;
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
            if (!may_be_reserved &&
                !(unit_set::of(fixed, added.span) & f_.machine.reserved).empty())
                return false;
            added.allowed = unit_set::of(fixed);
        } else {
            restrict_choice(added);
        }
        insert(added);
        return true;
    }

    void add_tied_output(placement<Machine>& added, std::uint32_t index,
                         const operand_requirement& needs) const {
        const auto& result = f_.machine.classes[it_->first[index].register_class];
        added.output = index;
        added.is_early = needs.early_clobber;
        if (it_->code == opcode::copy) added.allowed = result.allocatable;
        added.allowed &= result.allocatable;
        added.span = static_cast<std::uint8_t>(larger(added.span, result.span));
    }

    void add_input(placement<Machine>& added, std::uint32_t index) {
        const operand& given = it_->first[index];
        added.input = index;
        added.source = registers_.find(given);
        added.carrier = given.register_class;
        if (!is_virtual(index)) return;
        const value& used = f_.values[given.id];
        const auto& own = f_.class_of(used);
        // A joined register is read whole, even for one of its parts.
        if (own.span > f_.machine.classes[added.carrier].span) {
            added.carrier = used.register_class;
            added.span = static_cast<std::uint8_t>(larger(added.span, own.span));
            added.allowed &= own.allocatable;
        }
        if (used.unit != absent && registers_.is_dead(used)) dying_ |= registers_.units_of(used);
    }

    void restrict_choice(placement<Machine>& added) const {
        if (added.output != none) added.allowed -= lost_.overlapped_by(added.span);
        // The epilogue has restored these by the time that a return reads its operands.
        if (is_return(it_->properties))
            added.allowed -= f_.machine.must_save.overlapped_by(added.span);
        const bool is_settled = added.source.is_register() && added.output == none;
        added.priority = (static_cast<unsigned>(added.allowed.size()) * 4 / added.span) * 4 +
                         (is_settled ? 1 : (added.input != none ? 2 : 3));
    }

    void insert(const placement<Machine>& added) {
        std::uint32_t at = placements_.push(added);
        for (; at > 0 && placements_[at - 1].priority > added.priority; --at)
            placements_[at] = placements_[at - 1];
        placements_[at] = added;
    }

    bool search(unit_set inputs) {
        unit_set outputs;
        unsigned retries = 0;
        for (std::uint32_t at = 0; at < placements_.size;) {
            placement<Machine>& it = placements_[at];
            it.inputs_before = inputs;
            it.outputs_before = outputs;
            const unit_set open = candidates(at) - it.tried;
            if (open.empty()) {
                it.tried = {};
                if (at == 0 || ++retries > max_retries) return false;
                inputs = placements_[--at].inputs_before;
                outputs = placements_[at].outputs_before;
                continue;
            }
            it.unit = it.priority == 0 ? open.first() : pick(it, open);
            it.tried |= unit_set::of(it.unit);
            if (it.input != none || it.is_early) inputs |= unit_set::of(it.unit, it.span);
            if (it.output != none) outputs |= unit_set::of(it.unit, it.span);
            ++at;
        }
        return true;
    }

    unit_set candidates(std::uint32_t at) const {
        const placement<Machine>& it = placements_[at];
        unit_set open = it.allowed;
        if (it.output != none) open -= it.outputs_before.overlapped_by(it.span);
        if (it.input == none && !it.is_early) return open;
        const unit_set taken = open & it.inputs_before.overlapped_by(it.span);
        if (taken.empty() || it.is_early) return open - taken;
        open -= taken;
        // Two inputs that are the same value can share.
        for (const placement<Machine>& earlier : placements_.items.first(at)) {
            if (earlier.source == it.source && earlier.span == it.span && !earlier.is_early)
                open |= taken & unit_set::of(earlier.unit);
        }
        return open;
    }

    register_unit pick(const placement<Machine>& it, unit_set open) const {
        const value* subject = nullptr;
        if (it.output != none) {
            subject = &f_.values[it_->first[it.output].id];
        } else if (it.source.is_register() && open.contains(it.source.unit())) {
            return it.source.unit();
        } else {
            subject = &f_.values[it_->first[it.input].id];
        }
        unit_set unavailable = registers_.occupied();
        if (it.input == none && !it.is_early) {
            unavailable -= dying_;
        } else if (it.source.is_register() && (open & dying_).contains(it.source.unit())) {
            return it.source.unit();
        }
        if (it.input != none && is_virtual(it.input))
            open = open.preferring(f_.class_of(f_.values[it_->first[it.input].id]).units);
        const unit_set free = open - unavailable.overlapped_by(it.span);
        return free.empty() ? registers_.cheapest_to_free(open, it.span)
                            : registers_.choose(free, *subject);
    }

    function_on<Machine>& f_;
    register_file<Machine>& registers_;
    bounded_list<placement<Machine>> placements_;
    const instruction* it_ = nullptr;
    unit_set lost_;
    unit_set dying_;
};

} // namespace ctisel::inline v1::detail::regalloc::thorough
