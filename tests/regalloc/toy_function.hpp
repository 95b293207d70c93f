// Writes functions for the toy machine, allocates them and prints them.
#pragma once

#include "regalloc/toy_machine.hpp"
#include <sstream>
#include <string>
#include <vector>

namespace toy {

inline operand number(std::int64_t value) {
    return {operand_kind::immediate, absent, false, 0, value};
}
inline operand label(std::uint32_t id) { return {operand_kind::label, absent, false, id}; }
inline operand physical(register_unit unit) {
    return {operand_kind::physical_register, wide, false, unit};
}
inline operand written(operand it) {
    it.is_output = true;
    return it;
}

struct function {
    code body;
    std::uint32_t register_count = 0;
    std::vector<std::uint8_t> parameters;
    std::vector<frame_slot_shape> slots;
    bool keeps_frame_pointer = false;

    operand fresh(std::uint8_t of = wide) {
        return {operand_kind::virtual_register, of, false, register_count++};
    }
    void emit(unsigned id, const std::vector<operand>& operands = {}) {
        body.emit(static_cast<opcode>(id), operands);
    }
    /// Emits an instruction with one new result, and returns that.
    operand define(unsigned id, std::vector<operand> inputs = {}, std::uint8_t of = wide) {
        const operand result = fresh(of);
        inputs.insert(inputs.begin(), written(result));
        emit(id, inputs);
        return result;
    }
    operand parameter(std::uint8_t of = wide) {
        parameters.push_back(of);
        return define(argument, {number(std::ssize(parameters) - 1)}, of);
    }
    function_info info() const {
        return {.register_count = register_count,
                .parameters = parameters,
                .slots = slots,
                .reserved = register_set::of(pinned),
                .keeps_frame_pointer = keeps_frame_pointer};
    }
};

struct allocated {
    allocation result;
    code body;
};

template <class Allocator = allocator::thorough>
allocated allocate(const machine& on, const function& it, std::size_t bytes = 1U << 22U) {
    static std::vector<std::byte> memory;
    if (memory.size() < bytes) memory.resize(bytes);
    allocated out;
    out.result = ctisel::allocate<Allocator>(on.tables, on.convention, it.body, it.info(), out.body,
                                             arena(std::span(memory).first(bytes)));
    return out;
}

inline std::string name_of(opcode id) {
    static const std::vector<std::string> names = [] {
        std::istringstream words(
            "phi copy implicit_def argument move move32 - move128 fmove fmove128 spill spill32 - "
            "spill128 "
            "fspill fspill128 reload reload32 - reload128 freload freload128 push pop grow shrink "
            "probe set_frame jump branch branch_unless "
            "count_down jump_table indirect_jump trap call tail_call ret compare choose "
            "name_register read_named store "
            "constant zero real_constant slot_address add subtract sum narrow_sum sum_of_three "
            "load widen shift divide early early_in_place two_results destroy low_only join "
            "joined_add split real_add to_real from_real lengthen shorten library_call millicode");
        std::vector<std::string> all;
        for (std::string word; words >> word;) all.push_back(word);
        return all;
    }();
    return names.at(static_cast<std::size_t>(id));
}

inline std::string text_of(const code& it) {
    std::ostringstream text;
    std::size_t block = 0;
    for (std::size_t at = 0; at < it.size(); ++at) {
        for (; block < it.blocks().size() && it.blocks()[block].first == at; ++block)
            text << 'L' << it.blocks()[block].label << ":\n";
        text << "  " << name_of(it[at].code);
        for (const operand& each : it[at].operands) {
            if (each.kind == operand_kind::virtual_register) text << " v" << each.id;
            if (each.kind == operand_kind::physical_register) text << " r" << each.id;
            if (each.kind == operand_kind::label) text << " L" << each.id;
            if (each.kind == operand_kind::immediate || each.kind == operand_kind::frame_slot)
                text << ' ' << each.value;
        }
        text << '\n';
    }
    return text.str();
}

} // namespace toy
