// A target's constant pool, lowered.
#pragma once

#include <ctisel/model/machine_tables.hpp>
#include <ctisel/model/state_use.hpp>
#include <ctisel/model/target.hpp>

namespace ctisel::inline v1::detail {

inline constexpr unsigned max_pooled_operands = 4;

/// One `pooled`, as plain data.
struct pooled_constant {
    opcode wanted{};
    opcode load{};
    opcode entry{};
    std::uint8_t value = 0; ///< The position of the operand that goes in the pool.
    std::uint8_t load_operand_count = 0;
    /// For each of the load's operands, its position in the wanted instruction. The label has none.
    std::uint8_t load_operands[max_pooled_operands]{};
    std::uint32_t reach = 0;
};

struct pool_model : declaration_model {
    bounded_list<pooled_constant, 16> constants;
    opcode padding; ///< It is `phi` if there is none.
    opcode jump;
    feature_set features;
};

class pool_lowering {
public:
    constexpr pool_lowering(pool_model& model, const target_model& target)
        : model_(model), target_(target) {}

    constexpr void run(const term& pool) {
        model_.name = pool.name;
        model_.where = pool.where;
        bool has_jump = false;
        for_each_attribute(pool, [&](const term& part) {
            if (is_post_ra_word(part, post_ra_word::pooled)) return add_constant(part);
            if (is_post_ra_word(part, post_ra_word::aligned_by)) return add_padding(part);
            if (is_post_ra_word(part, post_ra_word::skipped_by))
                return has_jump = true, add_jump(part);
            if (part.kind == word::needs)
                model_.features |= mask_of(target_.catalog, part.children);
            if (part.kind != word::needs && part.kind != word::name)
                fail(text_of<"has no place for">, make_text(production_of(part.kind).spelling));
        });
        if (!has_jump) fail(text_of<"lacks a skipped_by">);
        if (model_.constants.overflowed) model_.fail(tag::limit_exceeded, text_of<"16 pooled">);
    }

private:
    constexpr void fail(const text& what, const text& name = {}) {
        model_.fail(tag::invalid_pool, what, name);
    }

    /// Whether the target has kept all of a word's instructions.
    constexpr bool are_members(const term& part) {
        for (const term* each : part.children) {
            if (target_.has_dropped(*each)) return false;
            if (each->kind != word::instruction ||
                target_.number_of(*each->instruction) == not_found)
                return model_.fail(tag::not_in_target, each->name), false;
        }
        return true;
    }

    constexpr opcode code_of(const instruction_model& instruction) const {
        return static_cast<opcode>(generic_opcode_count + target_.number_of(instruction));
    }

    constexpr void add_padding(const term& part) {
        if (!are_members(part)) return;
        const instruction_model& padding = *part.children[0]->instruction;
        if (padding.operands.size != 0) fail(text_of<"has no operands to give to">, padding.name);
        model_.padding = code_of(padding);
    }

    /// An island may lie between any two instructions.
    constexpr void add_jump(const term& part) {
        if (!are_members(part)) return;
        const instruction_model& jump = *part.children[0]->instruction;
        const state_set writes = state_use_of(target_, jump).writes();
        if (jump.operands.size != 1 || jump.operands[0]->kind != word::label ||
            !(writes - state_set::of(target_.registers.reserved)).empty())
            fail(text_of<"needs a jump that takes a label and changes nothing, unlike">, jump.name);
        model_.jump = code_of(jump);
    }

    /// Where `wanted` has an operand of the same name and kind, or `not_found`.
    static constexpr std::size_t position_in(const instruction_model& wanted,
                                             const operand_model& operand) {
        const std::size_t position = wanted.find_operand(operand.name);
        return position != not_found && kind_of(*wanted.operands[position]) == kind_of(operand) &&
                       !operand.is_nonterminal()
                   ? position
                   : not_found;
    }

    constexpr void add_constant(const term& part) {
        if (!are_members(part)) return;
        const instruction_model& wanted = *part.children[0]->instruction;
        const instruction_model& load = *part.children[1]->instruction;
        const instruction_model& entry = *part.children[2]->instruction;
        if (entry.operands.size != 1 || position_in(wanted, *entry.operands[0]) == not_found ||
            (entry.operands[0]->kind != word::imm && entry.operands[0]->kind != word::symbol))
            return fail(text_of<"needs one immediate or symbol, of the same name, in">, entry.name);
        pooled_constant made{code_of(wanted), code_of(load), code_of(entry),
                             static_cast<std::uint8_t>(position_in(wanted, *entry.operands[0]))};
        made.reach = static_cast<std::uint32_t>(part.value);
        unsigned labels = 0;
        for (const operand_model* each : load.operands) {
            const bool is_label = each->kind == word::label;
            labels += is_label ? 1 : 0;
            if (made.load_operand_count == max_pooled_operands ||
                (!is_label && position_in(wanted, *each) == not_found))
                return fail(text_of<"has nothing to give to the operand">, each->name);
            made.load_operands[made.load_operand_count++] =
                is_label ? absent : static_cast<std::uint8_t>(position_in(wanted, *each));
        }
        if (labels != 1) fail(text_of<"needs one label in">, load.name);
        model_.constants.push(made);
    }

    pool_model& model_;
    const target_model& target_;
};

template <class Target>
inline constexpr pool_model pool_model_of = [] {
    pool_model model{};
    const term& pool = members_of<Target>.constant_pool();
    if (pool.kind == word::post_ra) pool_lowering(model, model_of<Target>).run(pool);
    return model;
}();

} // namespace ctisel::inline v1::detail
