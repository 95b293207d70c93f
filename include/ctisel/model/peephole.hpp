// Peepholes and short forms, lowered from their terms to steps over numbered variables.
#pragma once

#include <ctisel/model/expressions.hpp>
#include <ctisel/model/machine_tables.hpp>
#include <ctisel/model/peephole_tables.hpp>
#include <ctisel/model/state_use.hpp>
#include <ctisel/model/target.hpp>
#include <ctisel/support/text_buffer.hpp>

namespace ctisel::inline v1::detail {

struct operand_pattern : peephole_operand {
    const term* given;           ///< The expression, the `reg`, or the `emit` of a form.
    const operand_model* guards; ///< What an immediate must pass.
};

struct step_pattern {
    const instruction_model* instruction;
    opcode code;
    bounded_list<operand_pattern, max_peephole_operands> operands;
};

struct peephole_model : declaration_model {
    const term* syntax;
    unsigned alternative; ///< It is 1 for a short form that takes its first two inputs swapped.
    bool is_dropped;      ///< The target's restriction has dropped one of its instructions.
    peephole_row settings;
    bounded_list<const operand_model*, max_peephole_variables> variables;
    bounded_list<step_pattern, 2 * max_peephole_steps> steps;
    const term* condition; ///< The expression of its `where`, or `no_term`.

    constexpr std::size_t find_variable(const text& wanted) const {
        for (std::size_t i = 0; i < variables.size; ++i)
            if (variables.items[i]->name == wanted) return i;
        return not_found;
    }
};

class peephole_lowering {
public:
    constexpr peephole_lowering(peephole_model& model, const target_model& target)
        : model_(model), row_(model.settings), target_(target) {}

    constexpr void run() {
        const term& syntax = *model_.syntax;
        is_post_ra_word(syntax, post_ra_word::short_form) ? add_short_form(syntax)
                                                          : add_peephole(syntax);
        if (model_.problem || model_.is_dropped) return;
        if (model_.variables.overflowed || row_.matched_count > max_peephole_steps ||
            model_.steps.size - row_.matched_count > max_peephole_steps || model_.steps.overflowed)
            return model_.fail(tag::limit_exceeded, text_of<"4 steps a side and 16 variables">);
        check_features();
        find_demands();
    }

private:
    using source = peephole_operand::source;

    constexpr void fail(const text& what, const text& name = {}) {
        model_.fail(tag::invalid_peephole, what, name);
    }

    constexpr bool is_replacing() const { return row_.matched_count != 0; }

    /// False if the lowering cannot go on.
    constexpr bool is_member(const term& named, word kind) {
        if (named.kind != kind) return fail(text_of<"needs an instruction for">, named.name), false;
        if (target_.has_dropped(named)) return model_.is_dropped = true, false;
        if (target_.number_of(*named.instruction) != not_found) return true;
        return model_.fail(tag::not_in_target, named.name), false;
    }

    constexpr step_pattern& add_step(const instruction_model& instruction) {
        const auto code =
            static_cast<opcode>(generic_opcode_count + target_.number_of(instruction));
        if (instruction.is_variadic) fail(text_of<"cannot have the variadic">, instruction.name);
        return model_.steps[model_.steps.push({&instruction, code, {}})];
    }

    /// Adds an instruction's or a form's own operands, which are still to be filled in.
    constexpr std::size_t add_operands(step_pattern& step, const instruction_model& owner) {
        const std::size_t first = step.operands.size;
        for (std::size_t i = 0; i < owner.operands.size; ++i) {
            const operand_constraint declared = constraint_of(target_, owner, i);
            const bool is_register = declared.kind == operand_kind::virtual_register;
            step.operands.push(
                {{.kind = is_register ? operand_kind::physical_register : declared.kind,
                  .register_class = declared.register_class,
                  .is_output = declared.is_output,
                  .tied_to = declared.tied_to,
                  .fixed = declared.fixed},
                 &no_term,
                 owner.operands[i]});
        }
        if (step.operands.overflowed) model_.fail(tag::limit_exceeded, text_of<"24 operands">);
        return first;
    }

    constexpr void use_variable(operand_pattern& it, const operand_model& variable) {
        const operand_model& declared = *it.guards;
        std::size_t number = model_.find_variable(variable.name);
        if (number == not_found && is_replacing())
            return fail(text_of<"replaces no instruction that has">, variable.name);
        if (number == not_found) number = model_.variables.push(&variable);
        it.number = static_cast<std::uint8_t>(number);
        const operand_model& first = *model_.variables[number];
        if (kind_of(first) != kind_of(declared) ||
            (declared.is_nonterminal() && first.value_class->name != declared.value_class->name))
            return fail(text_of<"gives an operand of another kind for">, declared.name);
        if (is_replacing()) return;
        it.guards = &variable;
        if (!variable.is_register()) return;
        const std::size_t holder = target_.catalog.number_of(*variable.value_class);
        if (holder == not_found) return model_.fail(tag::not_in_target, variable.value_class->name);
        it.register_class = static_cast<std::uint8_t>(holder);
    }

    /// Whether an expression is made of literals and of immediates that are known by now.
    constexpr bool is_computable(const term& expression) const {
        if (expression.kind == word::lit) return true;
        if (expression.kind == word::imm) return model_.find_variable(expression.name) != not_found;
        bool is_valid = is_arithmetic(expression);
        for (const term* child : expression.children) is_valid = is_valid && is_computable(*child);
        return is_valid;
    }

    constexpr void fill(step_pattern& step, std::size_t position, const term& given) {
        operand_pattern& it = step.operands[position];
        it.given = &given;
        if (is_operand(given)) return use_variable(it, *given.operand);
        if (given.kind == word::reg && it.kind == operand_kind::physical_register) {
            if (!target_.registers.has(given.name))
                return model_.fail(tag::not_in_target, given.name);
            it.from = source::named_register;
            it.number = target_.registers.named(given.name).unit;
        } else if (given.kind == word::emit && it.kind == operand_kind::form) {
            if (!is_member(*given.children[0], word::form)) return;
            const instruction_model& form = *given.children[0]->instruction;
            if (form.produces->name != it.guards->value_class->name)
                return fail(text_of<"gives a form of another nonterminal:">, form.name);
            it.from = source::form;
            it.number = static_cast<std::uint8_t>(target_.number_of(form));
            it.first = static_cast<std::uint8_t>(step.operands.size);
            fill_all(step, form, given);
        } else if (it.kind == operand_kind::immediate && is_computable(given)) {
            it.from = source::computed;
        } else {
            fail(text_of<"gives what cannot stand for">, it.guards->name);
        }
    }

    constexpr void fill_all(step_pattern& step, const instruction_model& owner, const term& emit) {
        if (emit.children.size != owner.operands.size + 1)
            return fail(text_of<"must give every operand, outputs first, of">, owner.name);
        const std::size_t first = add_operands(step, owner);
        for (std::size_t i = 0; i < owner.operands.size && !model_.problem; ++i)
            fill(step, first + i, *emit.children[i + 1]);
    }

    constexpr void add_emit(const term& emit) {
        if (model_.problem || model_.is_dropped || !is_member(*emit.children[0], word::instruction))
            return;
        const instruction_model& emitted = *emit.children[0]->instruction;
        fill_all(add_step(emitted), emitted, emit);
    }

    constexpr void add_matched(const term& replaces) {
        for_each_attribute(replaces, [&](const term& step) {
            if (step.kind == word::emit && row_.skipped_to == absent) return add_emit(step);
            if (model_.is_dropped) return;
            const std::size_t label = model_.find_variable(step.name);
            if (step.kind != word::label || row_.skipped_to != absent || label == not_found ||
                !uses_variable(model_.steps[0], label))
                return fail(text_of<"may end its emits only with the first one's label">);
            row_.skipped_to = static_cast<std::uint8_t>(label);
        });
        row_.matched_count = static_cast<std::uint8_t>(model_.steps.size);
    }

    constexpr void add_peephole(const term& syntax) {
        for_each_attribute(syntax, [&](const term& part) {
            if (model_.problem || model_.is_dropped) return;
            if (is_post_ra_word(part, post_ra_word::replaces) && !is_replacing()) {
                add_matched(part);
            } else if (is_post_ra_word(part, post_ra_word::for_size)) {
                row_.is_for_size = true;
            } else if (part.kind == word::emit && is_replacing()) {
                add_emit(part);
            } else if (part.kind == word::where && model_.condition->kind == word::foreign &&
                       is_computable(*part.children[0])) {
                model_.condition = part.children[0];
            } else if (part.kind == word::clobbers) {
                add_dead_flags(part);
            } else if (part.kind != word::name && part.kind != word::waive) {
                fail(text_of<"has no place here for">,
                     make_text(production_of(part.kind).spelling));
            }
        });
        if (!is_replacing() && !model_.is_dropped) fail(text_of<"replaces nothing">);
    }

    constexpr void add_dead_flags(const term& clobbers) {
        for (const term* each : clobbers.children) {
            if (each->kind != word::flag)
                return fail(text_of<"may clobber only flags, unlike">, each->name);
            row_.dead_flags |= 1U << target_.catalog.flags.find(each->name.hash);
        }
    }

    constexpr void add_short_form(const term& syntax) {
        if (!is_member(*syntax.children[0], word::instruction) ||
            !is_member(*syntax.children[1], word::instruction))
            return;
        const instruction_model& wide = *syntax.children[0]->instruction;
        for (const term* side : syntax.children) {
            const instruction_model& instruction = *side->instruction;
            step_pattern& step = add_step(instruction);
            add_operands(step, instruction);
            for (std::size_t i = 0; i < instruction.operands.size && !model_.problem; ++i) {
                const std::size_t input =
                    wide.find_operand(instruction.operands[i]->name) - wide.output_count;
                const bool is_swapped = is_replacing() && model_.alternative != 0 && input < 2;
                use_variable(step.operands[i], is_swapped
                                                   ? *wide.operands[wide.output_count + 1 - input]
                                                   : *instruction.operands[i]);
            }
            row_.matched_count = 1;
        }
    }

    /// The pass does not know the features, so what was matched must vouch for them. An instruction
    /// that is never selected has them only for its pattern's sake.
    constexpr void check_features() {
        feature_set known = target_.features.enabled;
        for (std::size_t i = 0; i < model_.steps.size; ++i) {
            const instruction_model& instruction = *model_.steps[i].instruction;
            const feature_condition own = condition_of(target_.catalog, *instruction.syntax);
            if (i < row_.matched_count) known = target_.features.with_implied(known | own.needs);
            if (share_feature(own.lacks, target_.features.enabled)) continue;
            if (share_feature(own.needs, target_.features.disabled)) {
                model_.is_dropped = true;
            } else if (!known.includes(own.needs)) {
                fail(text_of<"may lack the features of">, instruction.name);
            }
        }
    }

    static constexpr bool uses_variable(const step_pattern& step, std::size_t variable) {
        for (const operand_pattern& each : step.operands)
            if (each.from == source::variable && each.number == variable) return true;
        return false;
    }

    /// What the steps of one side have done so far.
    struct side_effects {
        variable_set written;
        variable_set forms;
        std::uint32_t flags;
    };

    constexpr void keep_apart(variable_set some, variable_set others) {
        for (const unsigned each : some)
            row_.kept_apart[each] |= static_cast<std::uint16_t>(others.low & ~(1U << each));
    }

    constexpr void follow(const step_pattern& step, side_effects& side) {
        const state_use use = state_use_of(target_, *step.instruction);
        const state_set writes = use.writes();
        variable_set used{};
        variable_set written{};
        variable_set early{};
        register_set named_outputs{writes.low, writes.high};
        for (std::size_t i = 0; i < step.operands.size; ++i) {
            const operand_pattern& each = step.operands[i];
            if (each.from == source::named_register)
                (each.is_output ? named_outputs : row_.named) |=
                    target_.registers.units_of(each.given->name);
            if (each.from != source::variable) continue;
            const variable_set own = variable_set::of(each.number);
            used |= own;
            if (each.is_output) written |= own;
            if (each.is_output && step.instruction->operands[i]->early_clobber) early |= own;
            if (each.kind != operand_kind::form) continue;
            if (side.forms.includes(own)) fail(text_of<"uses this form twice:">, each.guards->name);
            side.forms |= own;
        }
        keep_apart(side.written | early, used);
        keep_apart(written, written);
        side.written |= written;
        side.flags |= writes.flags;
        row_.named_and_written |= named_outputs;
        row_.named |= named_outputs | register_set{use.reads.low, use.reads.high};
    }

    /// Whatever only one side writes must be dead afterwards.
    constexpr void find_demands() {
        side_effects sides[2]{};
        for (std::size_t i = 0; i < model_.steps.size; ++i)
            follow(model_.steps[i], sides[i < row_.matched_count ? 0 : 1]);
        if (sides[0].forms != sides[1].forms) fail(text_of<"must keep each form that it names">);
        row_.written = sides[0].written | sides[1].written;
        row_.dead_variables = row_.written - (sides[0].written & sides[1].written);
        row_.dead_flags |= sides[0].flags ^ sides[1].flags;
    }

    peephole_model& model_;
    peephole_row& row_;
    const target_model& target_;
};

struct peephole_source {
    const term* syntax;
    unsigned alternative;
};

template <class Target>
inline constexpr auto peephole_sources = [] {
    bounded_list<peephole_source, 2 * max_attributes> all{};
    for (const term* each : members_of<Target>.attributes) {
        const bool is_short_form = is_post_ra_word(*each, post_ra_word::short_form);
        if (is_short_form || is_post_ra_word(*each, post_ra_word::peephole)) all.push({each, 0});
        if (is_short_form && each->children[0]->kind == word::instruction &&
            is_commutable(*each->children[0]->instruction))
            all.push({each, 1});
    }
    return all;
}();

/// A short form is a row without a name of its own.
template <const term* Syntax>
inline constexpr auto short_form_name = [] {
    text_buffer<96> name;
    name << "short_form<" << Syntax->children[0]->name << ", " << Syntax->children[1]->name << ">";
    return name;
}();

template <class Target, std::size_t Number>
inline constexpr peephole_model peephole_model_of = [] {
    constexpr peephole_source declared = peephole_sources<Target>[Number];
    peephole_model model{};
    model.syntax = declared.syntax;
    model.alternative = declared.alternative;
    model.condition = &no_term;
    model.name = declared.syntax->name;
    model.where = declared.syntax->where;
    if constexpr (is_post_ra_word(*declared.syntax, post_ra_word::short_form)) {
        model.name = make_text(short_form_name<declared.syntax>.view());
        model.where = declared.syntax->children[1]->where;
    }
    peephole_lowering(model, model_of<Target>).run();
    return model;
}();

template <class Target>
inline constexpr auto peephole_models_of = []<std::size_t... Each>(std::index_sequence<Each...>) {
    return std::array<const peephole_model*, sizeof...(Each)>{&peephole_model_of<Target, Each>...};
}(std::make_index_sequence<peephole_sources<Target>.size>());

/// Those that can apply, by their first opcode, and then the longest first.
template <class Target>
inline constexpr auto peepholes_of = [] {
    bounded_list<const peephole_model*, peephole_sources<Target>.size + 1> kept{};
    for (const peephole_model* each : peephole_models_of<Target>)
        if (!each->is_dropped && !each->problem) kept.push(each);
    auto spare = kept;
    merge_sort(kept.items, spare.items, kept.size,
               [](const peephole_model* first, const peephole_model* second) {
                   return first->steps[0].code != second->steps[0].code
                              ? first->steps[0].code < second->steps[0].code
                              : first->settings.matched_count > second->settings.matched_count;
               });
    return kept;
}();

} // namespace ctisel::inline v1::detail
