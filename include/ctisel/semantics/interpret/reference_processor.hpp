// Simulates a processor, using nothing but the meanings of a target's instructions.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <ctisel/code/code_view.hpp>
#include <ctisel/semantics/interpret/environment.hpp>
#include <map>
#include <span>
#include <utility>
#include <vector>

namespace ctisel::inline v1::detail::semantics {

enum class step_end : std::uint8_t {
    went_on,
    branched,
    trapped,
    called,
    tail_called,
    returned,
    used_table,
    jumped_to_address,
    malformed,
    unsupported,
};

struct step_result {
    step_end end;
    std::uint64_t destination = 0; ///< A label, an address, or an index into a jump table.
    std::size_t first_extra = 0;   ///< Where a variadic instruction's further operands start.
    std::vector<std::uint64_t> addresses{}; ///< Of its loads and stores.
};

class reference_processor {
public:
    environment world;
    std::map<std::uint32_t, std::uint64_t> virtual_registers;
    std::uint32_t flags = 0;

    reference_processor(const target_facts& facts, environment start)
        : world(std::move(start)), facts_(facts) {}

    std::uint64_t& operator[](const operand& held) {
        return held.kind == operand_kind::virtual_register
                   ? virtual_registers[held.id]
                   : world.registers[static_cast<register_unit>(held.id)];
    }

    /// Runs one of the target's own instructions.
    step_result step(opcode code, std::span<const operand> operands) {
        const std::size_t number = static_cast<std::size_t>(code) - generic_opcode_count;
        if (number >= facts_.target.instructions.size) return {step_end::malformed};
        const instruction_model& instruction = *facts_.target.instructions[number];
        concrete_step made(facts_, false);
        operands_ = operands;
        operands_used_ = 0;
        is_malformed_ = false;
        frame within{instruction, facts_.pattern_of(instruction)};
        run(made, within, 0);
        if (is_malformed_) return {step_end::malformed};

        std::vector<node_id> outputs(instruction.output_count);
        for (std::size_t i = 0; i < instruction.output_count; ++i)
            outputs[i] = made.state.read(within.operands[i], max_bits);
        std::vector<std::pair<register_unit, node_id>> named;
        for (const auto& [unit, held] : made.state.registers)
            named.emplace_back(unit, held.serial == 0 ? made.terms.anything({}, max_bits)
                                                      : made.state.read(held, max_bits));
        if (made.terms.obstacle != obstacle::none) return {step_end::unsupported};

        made.evaluate(world, flags);
        for (const obligation& each : made.obligations)
            if (made.values[each.holds] == 0) return {step_end::malformed};
        for (const auto& [unit, value] : named) world.registers[unit] = made.values[value];
        for (std::size_t i = 0; i < outputs.size(); ++i)
            write(operands[i], made.values[outputs[i]]);
        for (const auto& [flag, value, is_stated] : made.state.flags) {
            const std::uint64_t bit = is_stated ? made.values[value] : junk_from(world, flag) & 1U;
            flags = (flags & ~(1U << flag)) | static_cast<std::uint32_t>(bit << flag);
        }
        return outcome(made);
    }

private:
    content run(concrete_step& made, frame& within, std::size_t first) {
        const instruction_model& instruction = within.instruction;
        const std::size_t end = first + instruction.operands.size;
        is_malformed_ |= !has_operands(operands_, first, instruction.operands.size);
        if (end > operands_used_) operands_used_ = end;
        for (std::size_t i = 0; i < instruction.operands.size && !is_malformed_; ++i) {
            const operand_model& declared = *instruction.operands[i];
            is_malformed_ |= declared.is_register() != operands_[first + i].is_register();
            if (i >= instruction.output_count)
                within.operands[i] = input(made, first + i, declared.name);
        }
        if (is_malformed_) return {};
        return execution(made.state, made.effects, made.obligations, within, true).run();
    }

    content input(concrete_step& made, std::size_t position, const text& name) {
        const operand& given = operands_[position];
        auto value = static_cast<std::uint64_t>(given.value);
        switch (given.kind) {
        case operand_kind::immediate: break;
        case operand_kind::label: value = given.id; break;
        case operand_kind::symbol: value += world.first_symbol + given.id * world.spacing; break;
        case operand_kind::frame_slot: value += world.first_slot + given.id * world.spacing; break;
        case operand_kind::form: {
            is_malformed_ |=
                given.id >= facts_.target.members.forms.size || !has_operands(operands_, value, 0);
            if (is_malformed_) return {};
            const instruction_model& form = *facts_.target.members.forms[given.id];
            is_malformed_ |= form.operands.size != 0 && value <= position;
            frame inner{form, facts_.pattern_of(form)};
            return run(made, inner, value);
        }
        default: value = register_value(given);
        }
        return made.state.hold(made.terms.number(value, max_bits), {}, name);
    }

    std::uint64_t register_value(const operand& held) {
        if (held.kind == operand_kind::physical_register) {
            const term& wired = facts_.hardwiring(static_cast<register_unit>(held.id));
            if (wired.kind == word::hardwired) return static_cast<std::uint64_t>(wired.value);
        }
        const auto [count, bits] = parts_of(held);
        if (count == 1) return (*this)[held];
        std::uint64_t whole = 0;
        for (unsigned i = count; i-- > 0;)
            whole = whole << bits |
                    (world.registers[static_cast<register_unit>(held.id + i)] & low_mask(bits));
        return whole;
    }

    void write(const operand& held, std::uint64_t value) {
        const auto [count, bits] = parts_of(held);
        (*this)[held] = value;
        for (unsigned i = 1; i < count; ++i)
            world.registers[static_cast<register_unit>(held.id + i)] = value >> (i * bits);
    }

    /// How many units a register has, and the bits in each. Only a joined one has several.
    std::pair<unsigned, unsigned> parts_of(const operand& held) const {
        if (held.kind != operand_kind::physical_register || held.register_class >= max_classes)
            return {1, max_bits};
        const register_class_traits& traits = facts_.target.registers.classes[held.register_class];
        if (traits.span <= 1 || traits.bits > max_bits) return {1, max_bits};
        return {traits.span, traits.bits / traits.span};
    }

    static step_end end_by(operation_id transfer) {
        switch (transfer) {
        case operation_id::tail_call: return step_end::tail_called;
        case operation_id::ret: return step_end::returned;
        case operation_id::jump_table: return step_end::used_table;
        case operation_id::indirect_jump: return step_end::jumped_to_address;
        default: return step_end::called;
        }
    }

    step_result outcome(const concrete_step& made) const {
        const behaviour& effects = made.effects;
        step_result result{step_end::went_on, 0, operands_used_};
        for (const access& read : effects.reads)
            result.addresses.push_back(made.values[read.address]);
        for (const access& store : effects.writes)
            result.addresses.push_back(made.values[store.address]);
        if (made.values[effects.trapped] != 0) {
            result.end = step_end::trapped;
        } else if (made.values[effects.branched] != 0) {
            result.end = step_end::branched;
            result.destination = made.values[effects.destination];
        } else if (effects.transfers.size != 0) {
            result.end = end_by(effects.transfers[0].operation->id);
            result.destination = made.values[effects.transfers[0].operand];
        }
        return result;
    }

    const target_facts& facts_;
    std::span<const operand> operands_;
    std::size_t operands_used_ = 0;
    bool is_malformed_ = false;
};

} // namespace ctisel::inline v1::detail::semantics
