// A short cut for the commonest small function: one block that calls nothing, and whose values can
// each stay in one register from start to end. Such code needs no copy, spill or frame, so the
// other allocators would have nothing to improve. At anything else it gives up, and they take over.
// That includes every mistake, so it reports none itself.
#pragma once

#include <cstdint>
#include <ctisel/code/code_view.hpp>
#include <ctisel/code/sink.hpp>
#include <ctisel/regalloc/arguments.hpp>
#include <ctisel/support/arena.hpp>
#include <ctisel/support/storage.hpp>
#include <utility>

namespace ctisel::inline v1::detail::regalloc {

template <class Machine, class Code>
class leaf_allocator {
    using unit_set = typename Machine::unit_set;
    static constexpr bool checks = !declared_code<Code>;

public:
    leaf_allocator(const Machine& machine, const Code& code, const function_info& info)
        : machine_(machine), code_(code), info_(info),
          forbidden_(machine.target_reserved | unit_set(info.reserved) | machine.saved),
          results_(machine, machine.convention.results) {}

    /// Returns false, and has emitted nothing, if the function is of any other kind.
    template <class Sink>
    [[gnu::flatten]] bool run(Sink& out, arena memory) {
        const code_view view(code_);
        if (view.block_count() != 1 || view.label_of(0) != 0 || view.size() == 0 ||
            view.instructions_of(0).first != 0 || !info_.slots.empty() || info_.keeps_frame_pointer)
            return false;
        last_ = view.size() - 1;
        values_ = memory.take<value>(info_.register_count).data();
        parameters_ =
            memory.take_uninitialised<argument_location>(2 * info_.parameters.size()).data();
        argument_assigner<Machine> assigner(machine_, machine_.convention.arguments, 0,
                                            machine_.convention.overflows);
        if (memory.exhausted() || !assigner.locate_each(info_.parameters, parameters_))
            return false;
        for (std::uint32_t at = view.size(); at-- != 0;)
            if (!find_uses(at)) return false;
        if (checks && undefined_ != 0) return false;
        for (std::uint32_t at = 0; at <= last_; ++at)
            if (!assign(at)) return false;
        write(out);
        return true;
    }

private:
    struct value {
        std::uint32_t end = 0; ///< The position of its last use, or zero.
        register_unit unit = absent;
        bool is_defined = false;
    };

    static constexpr unsigned unusual = is_constrained | clobbers_link | makes_call | is_tail_call |
                                        uses_address | may_change_pinned;
    static constexpr unsigned of_a_return = passes_values | is_terminator | ends_block;

    const auto& info_of(opcode code) const {
        return machine_.opcodes[static_cast<std::size_t>(code)];
    }

    /// A value that is wanted in two registers would need a copy.
    static bool pin(value& it, register_unit unit) {
        if (it.unit == absent) it.unit = unit;
        return unit == absent || it.unit == unit;
    }
    static bool pin(value& it, const argument_location& place) {
        return place.unit != absent && place.carrier == absent && pin(it, place.unit);
    }

    // The first pass goes backwards. It finds each value's last use, and pins the arguments, the
    // returned values and those that are tied to them.

    bool find_uses(std::uint32_t at) {
        const auto given = code_[at];
        const operand_span operands(given.operands.data(), given.operands.size());
        if (checks && static_cast<std::size_t>(given.code) >= machine_.opcodes.size()) return false;
        const auto& own = info_of(given.code);
        if ((own.properties & (unusual | of_a_return)) != (at == last_ ? of_a_return : 0) ||
            operands.size() > max_recipe_operands ||
            (checks && !is_well_formed(given.code, operands)))
            return false;
        if (given.code == opcode::argument)
            return note_definition(operands[0], given.code) && receive(operands[0], operands[1]);
        if (at == last_) return find_returned(operands, own.operand_count);
        for (const operand& each : operands) {
            if (!is_virtual(each)) {
                if (!is_plain(each, operands)) return false;
            } else if (each.is_output) {
                if (&each != operands.data() || !note_definition(each, given.code)) return false;
            } else if (!note_use(each, at)) {
                return false;
            }
        }
        if (own.tied_input == absent) return true;
        const operand& tied = operands[own.tied_input];
        return is_virtual(tied) && values_[tied.id].end == at + 1 &&
               pin(values_[tied.id], values_[operands[0].id].unit);
    }

    bool find_returned(operand_span operands, std::size_t declared_count) {
        for (const operand& each : operands.first(declared_count))
            if (!is_number(each)) return false;
        for (const operand& each : operands.subspan(declared_count))
            if (!is_virtual(each) || each.is_output || !note_use(each, last_) ||
                !pin(values_[each.id], results_.next(each)))
                return false;
        return true;
    }

    /// Whether a virtual register is valid, and takes one unit.
    bool is_single(const operand& it) const {
        return (!checks || is_valid_register(it, machine_.classes, info_.register_count)) &&
               machine_.classes[it.register_class].span == 1;
    }

    bool note_use(const operand& used, std::uint32_t at) {
        if (!is_single(used)) return false;
        value& it = values_[used.id];
        if (it.end == 0) it.end = at + 1, undefined_ += checks ? 1 : 0;
        return !checks || !it.is_defined;
    }

    bool note_definition(const operand& result, opcode by) {
        if (!is_single(result)) return false;
        value& it = values_[result.id];
        // The other allocators drop a constant that nothing uses.
        if (it.end == 0 && !is_generic(by)) return false;
        if (!checks) return true;
        undefined_ -= it.end != 0 ? 1 : 0;
        return !std::exchange(it.is_defined, true);
    }

    bool is_well_formed(opcode code, operand_span operands) const {
        if (is_generic(code))
            return code != opcode::phi && is_valid_generic(code, operands, info_.parameters.size());
        return operands.size() >= info_of(code).operand_count &&
               (info_of(code).tied_input == absent || operands[0].is_output);
    }

    static bool is_number(const operand& it) {
        return !it.is_output &&
               (it.kind == operand_kind::immediate || it.kind == operand_kind::symbol);
    }

    /// For an operand that is no virtual register.
    bool is_plain(const operand& it, operand_span operands) const {
        if (it.kind != operand_kind::form) return is_number(it);
        return !it.is_output && (!checks || is_valid_form(it, machine_.forms, operands)) &&
               (machine_.forms[it.id].properties & unusual) == 0;
    }

    /// An argument holds its register from the start of the function.
    bool receive(const operand& result, const operand& which) {
        if (raw(which.value) >= info_.parameters.size()) return false;
        value& it = values_[result.id];
        if (!pin(it, parameters_[2 * static_cast<std::size_t>(which.value) + which.id]) ||
            !free_for(result).contains(it.unit))
            return false;
        occupied_ |= unit_set::of(it.unit).only_if(it.end != 0);
        return true;
    }

    // The second pass goes forwards, and gives a register to each value that has none yet.

    unit_set free_for(const operand& result) const {
        return machine_.classes[result.register_class].units - forbidden_ - occupied_;
    }

    bool assign(std::uint32_t at) {
        const auto given = code_[at];
        if (given.code == opcode::argument) return true;
        unit_set dying;
        for (const operand& each : given.operands) {
            if (!is_virtual(each) || each.is_output) continue;
            const value& it = values_[each.id];
            if (!machine_.classes[each.register_class].units.contains(it.unit)) return false;
            dying |= unit_set::of(it.unit).only_if(it.end == at + 1);
        }
        occupied_ -= dying;
        if (given.operands.empty() || !given.operands[0].is_output) return true;
        value& result = values_[given.operands[0].id];
        if (const std::uint8_t tied = info_of(given.code).tied_input; tied != absent)
            if (!pin(result, values_[given.operands[tied].id].unit)) return false;
        unit_set free = free_for(given.operands[0]);
        if (result.unit != absent) free &= unit_set::of(result.unit);
        if (free.empty()) return false;
        if (machine_.convention.prefers_in_place) free = free.preferring(dying);
        result.unit = free.preferring(unit_set(machine_.convention.preferred)).first();
        occupied_ |= unit_set::of(result.unit).only_if(result.end != 0);
        return true;
    }

    // The last pass leaves out the generic instructions, since their registers are in place.

    template <class Sink>
    void write(Sink& out) const {
        auto room = uncleared_array<operand, max_recipe_operands>::make();
        out.begin_block(0);
        for (std::uint32_t at = 0; at <= last_; ++at) {
            const auto given = code_[at];
            if (is_generic(given.code)) continue;
            if constexpr (origin_sink<Sink>) out.comes_from(at);
            const std::size_t count =
                at == last_ ? info_of(given.code).operand_count : given.operands.size();
            operand* to = room.elements;
            if constexpr (in_place_sink<Sink>) to = out.begin_instruction(count);
            if (to == nullptr) return;
            for (std::size_t i = 0; i != count; ++i) {
                to[i] = given.operands[i];
                if (!is_virtual(to[i])) continue;
                to[i].kind = operand_kind::physical_register;
                to[i].id = values_[to[i].id].unit;
            }
            if constexpr (in_place_sink<Sink>) {
                out.end_instruction(given.code, count);
            } else {
                out.emit(given.code, operand_span(to, count));
            }
        }
    }

    const Machine& machine_;
    const Code& code_;
    const function_info& info_;
    unit_set forbidden_; ///< The reserved registers, and those that would have to be saved.
    argument_assigner<Machine> results_;
    unit_set occupied_;
    value* values_ = nullptr;
    argument_location* parameters_ = nullptr;
    std::uint32_t last_ = 0;      ///< The position of the return.
    std::uint32_t undefined_ = 0; ///< The values whose use has been met, but not their definition.
};

} // namespace ctisel::inline v1::detail::regalloc
