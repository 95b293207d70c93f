// Draws the operands of one instruction, on physical registers.
#pragma once

#include "targets/common/luck.hpp"
#include "targets/common/subject.hpp"
#include <ctisel/model/machine_tables.hpp>
#include <ctisel/semantics/target_facts.hpp>

namespace harness {

using namespace ctisel;
using namespace ctisel::detail;

inline opcode opcode_at(std::size_t number) {
    return static_cast<opcode>(number + generic_opcode_count);
}

inline bool has_table(const instruction_traits& traits) {
    return traits.is_variadic && traits.is_terminator && !traits.is_return;
}

/// The instruction that `op::trap` selects.
inline opcode trap_of(const subject& tested) {
    graph ir;
    ir.add(operation_id::trap, type_id::none, {});
    const selected_code list = tested.select_as_given(ir, {});
    if (!list.outcome || list.size() != 1) throw std::runtime_error("op::trap is not selected");
    return list[0].code;
}

struct operand_choices {
    register_set unread{}; ///< Registers that no input takes, unless it is fixed there.
    register_set unwritten{};
    std::uint32_t first_label = 0;
    std::uint32_t label_count = 1;
    std::uint32_t symbol_count = 1;
    /// Some immediates then ignore their guards, and the encoder must refuse those.
    bool tries_misfits = false;
};

class operand_source {
public:
    operand_source(const subject& tested, luck& random, const operand_choices& choices)
        : tested_(tested), model_(tested.facts.target), random_(random), choices_(choices) {}

    /// Inputs often share a register with one another, and with any output but an early one.
    std::vector<operand> draw(std::size_t number) {
        const instruction_model& instruction = *model_.instructions[number];
        operands_.clear();
        outputs_ = early_ = {};
        for (const operand_model* declared : instruction.operands) add(*declared);
        for (std::size_t i = 0; i < instruction.output_count; ++i) {
            const text& tie = instruction.operands[i]->tied_to;
            if (tie.empty()) continue;
            const std::size_t input = instruction.find_operand(tie);
            if (instruction.operands[input]->fixed.empty()) operands_[input].id = operands_[i].id;
            operands_[i].id = operands_[input].id;
        }
        // NOLINTNEXTLINE(modernize-loop-convert): forms add operands as it goes.
        for (std::size_t i = 0; i < operands_.size(); ++i) {
            if (operands_[i].kind != operand_kind::form) continue;
            operands_[i].value = static_cast<std::int64_t>(operands_.size());
            for (const operand_model* own : model_.members.forms[operands_[i].id]->operands)
                add(*own);
        }
        if (has_table(tested_.tables[opcode_at(number)]))
            for (std::uint32_t i = 0; i < choices_.label_count; ++i)
                operands_.push_back({.kind = operand_kind::label, .id = choices_.first_label + i});
        return operands_;
    }

private:
    void add(const operand_model& declared) {
        operand made{kind_of(declared), absent, declared.kind == word::out};
        if (declared.is_register()) {
            made.kind = operand_kind::physical_register;
            made.register_class =
                static_cast<std::uint8_t>(model_.catalog.number_of(*declared.value_class));
            made.id = declared.fixed.empty() ? unit_for(made)
                                             : model_.registers.named(declared.fixed).unit;
            if (made.is_output) outputs_ |= register_set::of(made.id);
            if (declared.early_clobber) early_ |= register_set::of(made.id);
        } else if (made.kind == operand_kind::form) {
            do made.id = random_.below(model_.members.forms.size);
            while (model_.members.forms[made.id]->produces->name != declared.value_class->name);
        } else if (made.kind == operand_kind::immediate) {
            made.value = choices_.tries_misfits && random_.one_in(3) ? random_.number()
                                                                     : random_.admitted(declared);
        } else if (made.kind == operand_kind::frame_slot) {
            made.value = canonical_constant(random_.number(), 32);
        } else if (made.kind == operand_kind::label) {
            made.id = choices_.first_label + random_.below(choices_.label_count);
        } else {
            made.id = random_.below(choices_.symbol_count);
        }
        operands_.push_back(made);
    }

    register_unit unit_for(const operand& wanted) {
        const register_set free =
            tested_.tables.classes[wanted.register_class].units -
            (wanted.is_output ? outputs_ | choices_.unwritten : early_ | choices_.unread);
        if (!random_.one_in(4) || !free.contains(latest_)) {
            do latest_ = static_cast<register_unit>(random_.below(model_.registers.unit_count));
            while (!free.contains(latest_));
        }
        return latest_;
    }

    const subject& tested_;
    const target_model& model_;
    luck& random_;
    operand_choices choices_;
    std::vector<operand> operands_;
    register_set outputs_;
    register_set early_;
    register_unit latest_ = 0;
};

} // namespace harness
