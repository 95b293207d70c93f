// Runs allocated instructions on a `machine_state`, and checks each against its original.
#pragma once

#include "regalloc/checker/source_program.hpp"
#include <map>
#include <vector>

namespace checker {

class symbolic_machine {
public:
    symbolic_machine(const machine_tables& machine, const convention_tables& convention,
                     const function_info& info, const source_program& source)
        : machine_(machine), convention_(convention),
          callees_(info.callees != nullptr ? *info.callees : convention), info_(info),
          source_(source), reserved_(machine.reserved | info.reserved) {}

    machine_state entry_state() {
        machine_state state{{}, source_.undefined};
        state.lowest_touched = probe_allowance();
        for (unsigned unit = 0; unit < max_register_units; ++unit) {
            if (reserved_.contains(unit) || is_saved(convention_, unit))
                state.learn({false, unit}, source_.initial_contents(unit), 1024);
        }
        std::int64_t offset = 0;
        const auto words = passed(source_.parameter_words, false, convention_.arguments,
                                  convention_.overflows, convention_.return_address_bytes, offset);
        for (std::size_t i = 0; i < words.size(); ++i)
            receive(state, words[i], source_.parameter(i));
        parameter_bytes_ = offset;
        return state;
    }

    void run_recipe(machine_state& state, const recipe_use& use, const instruction_view& it) {
        const auto [first, second] = use.arguments;
        const std::uint8_t of = use.register_class;
        state.spoilt_flags |= source_.implicit_of(it).flags_written;
        check_classes(it);
        if (use.kind == recipe_kind::push) state.stack_pointer -= bytes(of);
        switch (use.kind) {
        case recipe_kind::copy:
            require(first != second || source_.copy_opcodes.contains(it.code),
                    "a register is copied to itself");
            state.move(writable(first, of), in_register(second, of), bits(of));
            break;
        case recipe_kind::spill:
        case recipe_kind::push:
            state.move(on_stack(state, second, of), in_register(first, of), bits(of));
            break;
        case recipe_kind::reload:
        case recipe_kind::pop:
            state.move(writable(first, of), on_stack(state, second, of), bits(of));
            break;
        case recipe_kind::grow_stack: state.stack_pointer -= first; break;
        case recipe_kind::shrink_stack: state.stack_pointer += first; break;
        case recipe_kind::set_frame_pointer: set_frame_pointer(state); break;
        default: touch(state, state.stack_pointer);
        }
        if (use.kind == recipe_kind::pop) state.stack_pointer += bytes(of);
        state.destroy({true, state.stack_pointer - far, far});
    }

    void run_constant(machine_state& state, value_id value, const instruction_view& it) {
        const std::uint8_t of = it.operands[0].register_class;
        check_classes(it);
        note_slots(state, it);
        state.spoilt_flags |= source_.implicit_of(it).flags_written;
        state.destroy(writable(it.operands[0].id, of));
        state.learn(in_register(it.operands[0].id, of), value, bits(of));
    }

    void run_original(machine_state& state, const instruction_view& source,
                      const instruction_view& it) {
        const instruction_traits& traits = machine_[source.code];
        const std::vector<operand_constraint> constraints = constraints_of(source);
        const bool passes_values = traits.is_call || traits.is_return;
        require(it.code == source.code, "an instruction is missing, added or out of order");
        require(it.operands.size() == (passes_values ? constraints.size() : source.operands.size()),
                "an operand is missing or added");
        check_classes(it);
        check_constraints(source, it, constraints);
        note_slots(state, it);
        require(reads_inputs(state, source, it, false) ||
                    (traits.is_commutable && reads_inputs(state, source, it, true)),
                "an input does not hold its value");

        const implicit_operands implicit = source_.implicit_of(source);
        require((implicit.flags_read & state.spoilt_flags) == 0, "added code changed a live flag");
        state.spoilt_flags &= ~implicit.flags_written;
        for_each_unit(implicit.uses - reserved_, [&](unsigned unit) {
            require(state.holds({false, unit}, source_.named_contents(unit), 0),
                    "an implicit input was overwritten");
        });
        const std::span<const operand> values =
            source.operands.subspan(passes_values ? constraints.size() : 0);
        if (traits.is_return) {
            check_exit(state, values, traits.is_call);
        } else {
            check_frame_record(state);
            if (traits.is_call) run_call(state, values);
        }
        if (convention_.link_register != absent &&
            implicit.defs.contains(convention_.link_register))
            state.destroy({false, convention_.link_register});
        for_each_unit(implicit.defs - reserved_, [&](unsigned unit) {
            state.destroy({false, unit});
            state.define({false, unit}, source_.named_contents(unit), 0);
        });
        for (std::size_t i = 0; i < it.operands.size(); ++i) {
            if (!it.operands[i].is_output) continue;
            const std::uint8_t of = it.operands[i].register_class;
            state.destroy(writable(it.operands[i].id, of));
            state.define(in_register(it.operands[i].id, of), source.operands[i].id, bits(of));
        }
    }

    /// The client's slots may overlap neither each other nor what the allocator keeps.
    void check_slots() const {
        for (const auto& [id, slot] : slots_) {
            const auto overlaps = [&it = slot](const place& other) { return it.overlaps(other); };
            require(std::ranges::none_of(spills_, overlaps), "a frame slot overlaps a spill");
            for (const auto& [other_id, other] : slots_)
                require(id == other_id || !overlaps(other), "two frame slots overlap");
        }
    }

private:
    static constexpr std::int64_t far = std::int64_t{1} << 40U;

    unsigned bits(std::uint8_t of) const { return machine_.classes[of].bits; }
    unsigned span(std::uint8_t of) const { return machine_.classes[of].span; }
    std::int64_t bytes(std::uint8_t of) const { return (bits(of) + 7) / 8; }
    place in_register(std::int64_t unit, std::uint8_t of) const {
        return {false, unit, span(of), span(of)};
    }
    place in_register(const operand& it) const { return in_register(it.id, it.register_class); }

    static void for_each_unit(register_set units, auto visit) {
        for (; !units.empty(); units -= register_set::of(units.first())) visit(units.first());
    }

    bool is_saved(const convention_tables& by, unsigned unit) const {
        return std::ranges::any_of(by.saved, [&](const register_sequence& each) {
            return std::ranges::any_of(each.units, [&](register_unit first) {
                return in_register(first, each.register_class).overlaps({false, unit});
            });
        });
    }

    place writable(std::int64_t unit, std::uint8_t of) const {
        const place it = in_register(unit, of);
        for (std::int64_t part = unit; part < unit + it.size; ++part) {
            require(part == convention_.link_register ||
                        !reserved_.contains(static_cast<unsigned>(part)),
                    "a reserved register is written");
        }
        return it;
    }

    /// What a caller may leave untouched above the stack pointer.
    std::int64_t probe_allowance() const {
        return convention_.return_address_bytes != 0 ? 0 : convention_.stack_guard_bytes / 4;
    }

    void touch(machine_state& state, std::int64_t address) const {
        require(convention_.stack_guard_bytes == 0 ||
                    state.lowest_touched - address <= convention_.stack_guard_bytes,
                "the stack's guard could be skipped");
        state.lowest_touched = std::min(state.lowest_touched, address);
    }

    place on_stack(machine_state& state, std::int64_t offset, std::uint8_t of) {
        const place it{true, state.stack_pointer + offset, bytes(of), span(of)};
        require(offset >= 0, "memory below the stack pointer is used");
        require(convention_.return_address_bytes == 0 ||
                    !it.overlaps({true, 0, convention_.return_address_bytes}),
                "the return address is used as a spill slot");
        touch(state, it.first);
        spills_.insert(it);
        return it;
    }

    void note_slots(const machine_state& state, const instruction_view& it) {
        for (const operand& each : it.operands) {
            if (each.kind != operand_kind::frame_slot) continue;
            const place slot{true, state.stack_pointer + each.value, info_.slots[each.id].size};
            require(each.value >= 0 && slot.first + slot.size <= 0, "a slot is outside the frame");
            require((slot.first - convention_.return_address_bytes) %
                            info_.slots[each.id].alignment ==
                        0,
                    "a frame slot is misaligned");
            for (const recipe& far_slot : convention_.recipes) {
                require(far_slot.kind != recipe_kind::reach_slot || far_slot.replaced != it.code ||
                            !far_slot.serves(static_cast<std::uint32_t>(each.value)),
                        "a frame slot is out of its instruction's reach");
            }
            require(slots_.emplace(each.id, slot).first->second == slot, "a frame slot has moved");
        }
    }

    std::vector<operand_constraint> constraints_of(const instruction_view& it) const {
        const auto own = machine_.operands(machine_[it.code]);
        std::vector<operand_constraint> all(own.begin(), own.end());
        for (const operand& each : it.operands) {
            if (each.kind != operand_kind::form) continue;
            auto at = static_cast<std::size_t>(each.value);
            for (const operand_constraint& part : machine_.operands(machine_.forms[each.id])) {
                all.resize(std::max(all.size(), at + 1));
                all[at++] = part;
            }
        }
        return all;
    }

    void check_classes(const instruction_view& it) const {
        for (const operand& each : it.operands) {
            require(each.kind != operand_kind::virtual_register, "a virtual register is left");
            require(!each.is_register() ||
                        machine_.classes[each.register_class].units.contains(each.id),
                    "a register is outside its class");
        }
    }

    void check_constraints(const instruction_view& source, const instruction_view& it,
                           const std::vector<operand_constraint>& constraints) const {
        for (std::size_t i = 0; i < it.operands.size(); ++i) {
            operand expected = source.operands[i];
            const operand& given = it.operands[i];
            if (expected.is_register()) expected.kind = operand_kind::physical_register;
            if (expected.is_register() || expected.kind == operand_kind::label)
                expected.id = given.id;
            if (expected.kind == operand_kind::frame_slot) expected.value = given.value;
            require(given == expected, "an operand has changed");
            if (i >= constraints.size() || !given.is_register()) continue;
            const operand_constraint& own = constraints[i];
            require(own.fixed == absent || own.fixed == given.id, "a fixed operand has moved");
            require(own.tied_to == absent || it.operands[own.tied_to].id == given.id,
                    "a tie is broken");
            for (std::size_t other = 0; other < it.operands.size() && given.is_output; ++other) {
                const operand& rival = it.operands[other];
                if (other == i || other == own.tied_to || !rival.is_register()) continue;
                require(!(rival.is_output || own.early_clobber) ||
                            !in_register(given).overlaps(in_register(rival)),
                        "an output overlaps another operand");
            }
        }
    }

    bool holds(const machine_state& state, const place& where, const operand& input) const {
        const auto [value, width] = source_.value_of(input);
        return state.holds(where, value, width);
    }

    bool reads_inputs(const machine_state& state, const instruction_view& source,
                      const instruction_view& it, bool swapped) const {
        const std::size_t first = machine_[source.code].output_count;
        for (std::size_t i = 0; i < it.operands.size(); ++i) {
            if (!it.operands[i].is_register() || it.operands[i].is_output) continue;
            const std::size_t read = swapped && i < first + 2 ? 2 * first + 1 - i : i;
            if (!holds(state, in_register(it.operands[i]), source.operands[read])) return false;
        }
        return true;
    }

    /// Where an argument or a result is passed: a place for each of its parts.
    struct passed_value {
        operand subject;
        std::vector<place> parts;
    };

    /// Places the inputs or the outputs among `operands`.
    std::vector<passed_value> passed(std::span<const operand> operands, bool outputs,
                                     std::span<const register_sequence> sequences,
                                     std::span<const argument_overflow> overflows,
                                     std::int64_t area, std::int64_t& offset) const {
        std::map<const register_sequence*, std::size_t> used;
        const auto share_registers = [&](std::uint8_t a, std::uint8_t b) {
            return !(machine_.classes[a].units & machine_.classes[b].units).empty();
        };
        const auto next_register = [&](std::uint8_t of) -> std::optional<place> {
            for (const register_sequence& bank : sequences) {
                if (share_registers(bank.register_class, of) && used[&bank] < bank.units.size())
                    return in_register(bank.units[used[&bank]++], of);
            }
            return std::nullopt;
        };
        const auto next_word = [&](std::uint8_t of, std::int64_t alignment) {
            const std::int64_t size = std::max<std::int64_t>(bytes(of), convention_.stack_word);
            alignment =
                std::min<std::int64_t>(std::max(size, alignment), convention_.stack_alignment);
            while (offset % alignment != 0) ++offset;
            offset += size;
            return place{true, area + offset - size, bytes(of), span(of)};
        };

        std::vector<passed_value> all;
        for (const operand& each : operands) {
            if (each.is_output != outputs) continue;
            const std::uint8_t of = each.register_class;
            std::vector<place>& parts = all.emplace_back(passed_value{each, {}}).parts;
            std::optional<place> whole = next_register(of);
            for (const argument_overflow& rule : overflows) {
                if (whole || !share_registers(rule.register_class, of)) continue;
                const std::optional<place> low = next_register(rule.carrier);
                if (low) parts.push_back(*low);
                if (!low || bytes(of) <= bytes(rule.carrier)) continue;
                const std::optional<place> high = next_register(rule.carrier);
                parts.push_back(high ? *high : next_word(rule.carrier, 1));
            }
            if (!parts.empty()) continue;
            if (!whole)
                whole =
                    next_word(of, each.value == low_half_of_pair ? convention_.pair_alignment : 1);
            for (unsigned part = 0; part < whole->parts; ++part) parts.push_back(whole->part(part));
        }
        return all;
    }

    bool is_in_place(const machine_state& state, const passed_value& it) const {
        const auto [value, width] = source_.value_of(it.subject);
        const auto count = static_cast<unsigned>(it.parts.size());
        for (unsigned part = 0; part < count; ++part) {
            if (!state.holds_part(it.parts[part], value, part, width / count)) return false;
        }
        return true;
    }

    void receive(machine_state& state, const passed_value& it, value_id value) const {
        std::erase_if(state.facts, [&](const fact& each) { return each.value == value; });
        const auto count = static_cast<unsigned>(it.parts.size());
        for (unsigned part = 0; part < count; ++part) {
            state.destroy(it.parts[part]);
            state.facts.push_back(
                {value, part, it.parts[part], bits(it.subject.register_class) / count});
        }
    }

    void run_call(machine_state& state, std::span<const operand> operands) {
        require((state.stack_pointer - convention_.return_address_bytes) %
                        convention_.stack_alignment ==
                    0,
                "the stack is misaligned at a call");
        if (convention_.return_address_bytes != 0)
            touch(state, state.stack_pointer - convention_.return_address_bytes);
        require(convention_.stack_guard_bytes == 0 ||
                    state.lowest_touched - state.stack_pointer <= probe_allowance(),
                "a callee could skip the stack's guard");
        std::int64_t offset = 0;
        for (const passed_value& each : passed(operands, false, callees_.arguments,
                                               callees_.overflows, state.stack_pointer, offset))
            require(is_in_place(state, each), "an argument is not in its place");
        const auto results =
            passed(operands, true, callees_.results, {}, state.stack_pointer, offset);
        require(state.stack_pointer + offset <= 0, "a call's stack area is outside the frame");
        state.destroy({true, state.stack_pointer - far, far + offset});
        if (offset != 0) spills_.insert({true, state.stack_pointer, offset});
        std::erase_if(state.facts, [&](const fact& each) {
            const auto unit = static_cast<unsigned>(each.where.first);
            return !each.where.is_memory &&
                   (unit == convention_.link_register ||
                    !(reserved_.contains(unit) || is_saved(callees_, unit)));
        });
        for (const passed_value& each : results) receive(state, each, each.subject.id);
    }

    void set_frame_pointer(machine_state& state) const {
        const place unit{false, convention_.frame_pointer};
        require(info_.keeps_frame_pointer && state.stack_pointer == record_start(),
                "the frame pointer misses its record");
        state.destroy(unit);
        state.learn(unit, source_.named_contents(convention_.frame_pointer), 0);
    }

    std::int64_t record_start() const {
        return convention_.return_address_bytes - 2 * bytes(convention_.frame_pointer_class);
    }

    void check_frame_record(const machine_state& state) const {
        if (!info_.keeps_frame_pointer) return;
        const std::uint8_t of = convention_.frame_pointer_class;
        const auto holds_initial = [&](std::int64_t at, register_unit unit) {
            return unit == absent ||
                   state.holds({true, at, bytes(of)}, source_.initial_contents(unit), bits(of));
        };
        require(state.holds({false, convention_.frame_pointer},
                            source_.named_contents(convention_.frame_pointer), 0),
                "the frame pointer is not set");
        require(holds_initial(record_start(), convention_.frame_pointer) &&
                    holds_initial(record_start() + bytes(of), convention_.link_register),
                "the frame record is wrong");
    }

    void check_exit(const machine_state& state, std::span<const operand> operands,
                    bool is_tail_call) const {
        require(state.stack_pointer == 0, "the stack pointer is not restored");
        std::int64_t offset = is_tail_call ? 0 : parameter_bytes_;
        const std::int64_t area = convention_.return_address_bytes;
        const std::vector<passed_value> values =
            is_tail_call ? passed(operands, false, convention_.arguments, convention_.overflows,
                                  area, offset)
                         : passed(operands, false, convention_.results, {}, area, offset);
        require(!is_tail_call || offset <= parameter_bytes_, "a tail call overruns the parameters");
        for (const passed_value& each : values)
            require(is_in_place(state, each), is_tail_call ? "an argument is not in its place"
                                                           : "a result is not in its place");
        for (const register_sequence& each : convention_.saved) {
            for (const register_unit unit : each.units) {
                require(state.holds({false, unit}, source_.initial_contents(unit),
                                    bits(each.register_class)),
                        "a callee-saved register is not restored");
            }
        }
    }

    const machine_tables& machine_;
    const convention_tables& convention_;
    const convention_tables& callees_;
    const function_info& info_;
    const source_program& source_;
    register_set reserved_;
    std::int64_t parameter_bytes_ = 0;
    std::map<std::uint32_t, place> slots_;
    std::set<place> spills_;
};

} // namespace checker
