// The allocator's input as the checker sees it: copies and equal constants are one value.
#pragma once

#include "regalloc/checker/machine_state.hpp"
#include <array>
#include <ctisel/code/instruction_list.hpp>
#include <ctisel/model/convention_tables.hpp>
#include <ctisel/regalloc/allocation.hpp>
#include <map>
#include <optional>
#include <vector>

namespace checker {

using namespace ctisel;
using detail::argument_overflow;
using detail::opposite_branches;
using detail::recipe;
using detail::recipe_operand;

struct block {
    std::uint32_t label = 0;
    std::vector<instruction_view> instructions;
};

template <class Code>
std::vector<block> blocks_of(const Code& code) {
    std::vector<block> blocks;
    for (const block_start& each : code.blocks()) {
        blocks.push_back({each.label, {}});
        const std::size_t end =
            blocks.size() < code.blocks().size() ? code.blocks()[blocks.size()].first : code.size();
        for (std::size_t at = each.first; at < end; ++at)
            blocks.back().instructions.push_back(code[at]);
    }
    return blocks;
}

/// An instruction that follows a recipe, with the arguments that it was given.
struct recipe_use {
    recipe_kind kind{};
    std::uint8_t register_class = absent;
    std::array<std::int64_t, 2> arguments{};
};

/// Knows recipes of one instruction.
inline std::optional<recipe_use> match_recipe(const convention_tables& convention,
                                              const instruction_view& it) {
    for (const recipe& each : convention.recipes) {
        if (each.kind == recipe_kind::reach_slot) continue;
        if (each.steps.size() != 1 || each.steps[0].code != it.code) continue;
        recipe_use use{each.kind, each.register_class};
        const auto fits = [&](const recipe_operand& wanted, const operand& given) {
            using source = recipe_operand::source;
            if (wanted.number == source::shape) return wanted.filled_in(0, 0) == given;
            if (wanted.number == source::computed) return given.value == wanted.compute(0, 0);
            const bool is_id = given.is_register() || given.kind == operand_kind::label;
            use.arguments[wanted.number == source::first_argument ? 0 : 1] =
                is_id ? given.id : given.value;
            return given.kind == wanted.kind ||
                   (given.is_register() && wanted.filled_in(0, 0).is_register());
        };
        if (std::ranges::equal(each.steps[0].operands, it.operands, fits)) return use;
    }
    return std::nullopt;
}

class source_program {
public:
    struct source_block {
        std::vector<instruction_view> phis;
        std::vector<instruction_view> steps; ///< What has to appear in the output, in order.
        std::optional<std::uint32_t> falls_into;
    };

    source_program(const machine_tables& machine, const convention_tables& convention,
                   const function_info& info, const std::vector<block>& input)
        : entry(input.at(0).label), machine_(machine), register_count_(info.register_count),
          aliases_(info.register_count), bits_(info.register_count) {
        for (value_id id = 0; id < register_count_; ++id) aliases_[id] = id;
        for (const std::uint8_t each : info.parameters) {
            first_words_.push_back(parameter_words.size());
            operand word{operand_kind::virtual_register, static_cast<std::uint8_t>(each % as_pair)};
            parameter_words.insert(parameter_words.end(), each >= as_pair ? 2 : 1, word);
            if (each >= as_pair) parameter_words[first_words_.back()].value = low_half_of_pair;
        }
        for (const block& each : input) {
            for (const instruction_view& it : each.instructions)
                read(convention, it, blocks[each.label]);
            if (&each != &input.back() && !ends_itself(each))
                blocks[each.label].falls_into = (&each + 1)->label;
        }
    }

    std::uint32_t entry;
    std::map<std::uint32_t, source_block> blocks;
    std::set<value_id> undefined;
    /// Copies that the source asks for by name, perhaps for their effect on the upper bits.
    std::set<opcode> copy_opcodes;
    std::vector<operand> parameter_words; ///< With two for a pair.

    /// Values beyond the virtual registers.
    value_id initial_contents(unsigned unit) const { return register_count_ + unit; }
    value_id named_contents(unsigned unit) const {
        return initial_contents(max_register_units + unit);
    }
    value_id parameter(std::size_t position) const {
        return named_contents(max_register_units + static_cast<unsigned>(position));
    }

    /// The value that an input reads, and how many of its bits matter.
    std::pair<value_id, unsigned> value_of(const operand& it) const {
        value_id id = id_of(it);
        unsigned bits = machine_.classes[it.register_class].bits;
        for (; id < register_count_; id = aliases_[id]) {
            bits = std::min(bits, bits_[id]);
            if (aliases_[id] == id) break;
        }
        return {id, bits};
    }

    std::optional<value_id> constant_made_by(const instruction_view& it) const {
        const auto found = constants_.find(key_of(it));
        return found == constants_.end() ? std::nullopt : std::optional(found->second);
    }

    /// Those of the instruction and its forms together.
    implicit_operands implicit_of(const instruction_view& it) const {
        implicit_operands all = machine_.implicit_of(machine_[it.code]);
        for (const operand& each : it.operands) {
            if (each.kind != operand_kind::form) continue;
            const implicit_operands& more = machine_.implicit_of(machine_.forms[each.id]);
            all = {all.uses | more.uses, all.defs | more.defs, all.flags_read | more.flags_read,
                   all.flags_written | more.flags_written};
        }
        return all;
    }

private:
    bool ends_itself(const block& it) const {
        if (it.instructions.empty()) return false;
        const instruction_traits& last = machine_[it.instructions.back().code];
        return last.is_terminator && !last.falls_through;
    }

    value_id id_of(const operand& it) const {
        return it.kind == operand_kind::virtual_register ? it.id : initial_contents(it.id);
    }

    void read(const convention_tables& convention, const instruction_view& it, source_block& into) {
        for (const operand& each : it.operands) {
            if (each.kind == operand_kind::virtual_register && each.is_output)
                bits_.at(each.id) = machine_.classes[each.register_class].bits;
        }
        const std::optional<recipe_use> use = match_recipe(convention, it);
        if (it.code == opcode::phi) {
            into.phis.push_back(it);
        } else if (it.code == opcode::implicit_def) {
            undefined.insert(it.operands[0].id);
        } else if (it.code == opcode::argument) {
            aliases_[it.operands[0].id] =
                parameter(first_words_.at(static_cast<std::size_t>(it.operands[1].value)) +
                          it.operands[1].id);
        } else if (it.code == opcode::copy || (use && use->kind == recipe_kind::copy)) {
            aliases_[it.operands[0].id] = id_of(it.operands[1]);
            copy_opcodes.insert(it.code);
        } else if (is_constant(it)) {
            aliases_[it.operands[0].id] =
                constants_.emplace(key_of(it), it.operands[0].id).first->second;
        } else {
            into.steps.push_back(it);
        }
    }

    bool is_constant(const instruction_view& it) const {
        const auto has_effects = [](const instruction_traits& of) {
            return of.may_load || of.may_store || of.may_trap || of.has_side_effects ||
                   of.has_constraints || of.is_terminator || of.is_call;
        };
        const auto varies = [&](const operand& each) {
            return each.kind == operand_kind::virtual_register ||
                   (each.kind == operand_kind::form && has_effects(machine_.forms[each.id]));
        };
        return !it.operands.empty() && it.operands[0].is_output &&
               !has_effects(machine_[it.code]) && implicit_of(it).flags_read == 0 &&
               std::ranges::none_of(it.operands.subspan(1), varies);
    }

    static std::vector<std::int64_t> key_of(const instruction_view& it) {
        std::vector<std::int64_t> key{static_cast<std::int64_t>(it.code)};
        for (const operand& each : it.operands) {
            if (each.is_output) continue;
            key.insert(key.end(), {static_cast<std::int64_t>(each.kind), each.id,
                                   each.kind == operand_kind::frame_slot ? 0 : each.value});
        }
        return key;
    }

    const machine_tables& machine_;
    std::uint32_t register_count_;
    std::vector<value_id> aliases_;
    std::vector<unsigned> bits_;
    std::vector<std::size_t> first_words_;
    std::map<std::vector<std::int64_t>, value_id> constants_;
};

} // namespace checker
