// The verification condition of a peephole or a short form. Both sides run from one arbitrary
// state, and must agree on memory, control and traps, and on every register and flag that need not
// be dead.
//
// What the pass tests at run time is assumed: the guards, the `where`, and that variables which are
// written do not share a register with those that are used later.
#pragma once

#include <ctisel/model/peephole.hpp>
#include <ctisel/semantics/two_runs.hpp>

namespace ctisel::inline v1::detail::semantics {

class peephole_condition : two_runs {
public:
    constexpr peephole_condition(formula& terms, obligation_list& obligations,
                                 const target_facts& facts, const peephole_model& model)
        : two_runs(terms, obligations, facts), model_(model), row_(model.settings) {}

    constexpr void write() {
        for (std::size_t i = 0; i < model_.variables.size; ++i)
            matched_.variables[i] = replacing_.variables[i] = first_[i] =
                first_content(*model_.variables[i]);
        if (model_.condition->kind != word::foreign)
            obligations_.assume(is_nonzero(terms_, computed(*model_.condition)));
        for (std::size_t i = 0; i < model_.steps.size && terms_.obstacle == obstacle::none; ++i) {
            run_step(model_.steps[i], i < row_.matched_count ? matched_ : replacing_);
            if (i == 0 && row_.skipped_to != absent)
                matched_.skips = std::exchange(expected_.effects.branched, no);
        }
        if (terms_.obstacle == obstacle::none) compare_runs();
    }

private:
    using source = peephole_operand::source;

    struct side {
        symbolic_run& run;
        bool is_expected;
        content variables[max_peephole_variables]{};
        node_id skips = no; ///< The first instruction has branched over the others.
    };

    constexpr unsigned whole_bits_of(const operand_model& variable) const {
        return facts_.whole_bits[facts_.target.catalog.number_of(*variable.value_class)];
    }

    /// The pass cannot see what a register's class promises, so nothing is assumed.
    constexpr content first_content(const operand_model& variable) {
        if (variable.kind == word::imm) {
            const node_id value =
                terms_.input({origin::immediate, variable.name, 0, false, &variable}, max_bits);
            obligations_.assume(passes_guards(terms_, variable, value));
            return hold_in_both(value, {}, variable.name);
        }
        const auto& types = variable.value_class->holds;
        const bool is_float = types.size != 0 && types[0].type->kind == type_kind::floating;
        const unsigned bits = variable.is_register()         ? whole_bits_of(variable)
                              : variable.is_nonterminal()    ? widest(variable)
                              : variable.kind == word::label ? label_bits
                                                             : max_bits;
        return hold_in_both(terms_.input({origin::operand, variable.name, 0, is_float}, bits), {},
                            variable.name);
    }

    constexpr node_id computed(const term& expression) {
        return fold(formula_domain{terms_}, expression, [&](const term& leaf) {
            return first_[model_.find_variable(leaf.name)].value;
        });
    }

    /// A form that is a variable may read anything, so it changes once anything has.
    constexpr content value_of_form(const operand_pattern& it, side& of) {
        const content& first = first_[it.number];
        const symbolic_run& run = of.run;
        if (run.state.flags.size + run.state.registers.size + run.effects.writes.size == 0)
            return first;
        return hold_in_both(terms_.anything(text_of<"changed operand">, terms_.bits(first.value)),
                            {}, *first.name);
    }

    constexpr content input_for(const step_pattern& step, const operand_pattern& it, side& of) {
        if (it.from == source::named_register) return of.run.state.read_register(it.given->name);
        if (it.from == source::computed)
            return hold_in_both(computed(*it.given), {}, it.guards->name);
        if (it.from == source::variable)
            return it.kind == operand_kind::form ? value_of_form(it, of) : of.variables[it.number];
        frame form = frame_for(*it.given->children[0]->instruction);
        return execute(step, it.first, form, of);
    }

    constexpr content execute(const step_pattern& step, std::size_t first, frame& within,
                              side& of) {
        const instruction_model& instruction = within.instruction;
        for (std::size_t i = instruction.output_count; i < instruction.operands.size; ++i) {
            within.operands[i] = input_for(step, step.operands[first + i], of);
            if (const operand_model& declared = *instruction.operands[i];
                declared.kind == word::imm)
                obligations_.assume(passes_guards(terms_, declared, within.operands[i].value));
        }
        return of.is_expected ? run_expected(within) : run_actual(within);
    }

    constexpr void run_step(const step_pattern& step, side& of) {
        symbolic_run& run = of.run;
        const auto changes = [&] {
            return run.state.flags.size + run.state.registers.size + run.effects.reads.size +
                   run.effects.writes.size + run.effects.transfers.size + run.effects.trapped +
                   run.effects.branched;
        };
        const std::size_t changes_before = changes();
        if (run.effects.branched != no)
            terms_.give_up(obstacle::effect_after_branch, step.instruction->name);
        frame within = frame_for(*step.instruction);
        execute(step, 0, within, of);
        for (std::size_t i = 0; i < step.instruction->output_count; ++i)
            write_output(step.operands[i], within.operands[i], of);
        run.state.commit();
        // Only variables are put back if the instruction is skipped.
        if (of.skips != no && changes() != changes_before)
            terms_.give_up(obstacle::effect_after_branch, step.instruction->name);
    }

    constexpr void write_output(const operand_pattern& it, const content& result, side& of) {
        machine_state& state = of.run.state;
        if (it.from == source::named_register) return state.write_register(it.given->name, result);
        content& held = of.variables[it.number];
        if (of.skips == no) {
            held = result;
        } else {
            const unsigned bits = terms_.bits(first_[it.number].value);
            held = state.hold(
                terms_.choose(of.skips, state.read(held, bits), state.read(result, bits)), {},
                *held.name);
        }
    }

    constexpr void compare_runs() {
        effect_comparison(obligations_, expected_.effects, actual_.effects).run();
        for (const unsigned each : row_.written - row_.dead_variables) {
            const operand_model& variable = *model_.variables[each];
            compare_contents(text_of<"register">, variable.name, matched_.variables[each],
                             replacing_.variables[each], whole_bits_of(variable));
        }
        for (const register_unit unit : row_.named_and_written)
            compare_register(facts_.name_of_unit(unit), facts_.bits_of_unit(unit));
        for (std::size_t i = 0; i != facts_.target.catalog.flags.size; ++i) {
            const text& name = facts_.target.catalog.flags[i]->name;
            if ((row_.dead_flags >> i & 1U) == 0 && !is_clobbered(i))
                obligations_.require_equal(
                    text_of<"flag">, terms_.inverse(expected_.effects.trapped),
                    expected_.state.read_flag(name), actual_.state.read_flag(name), name);
        }
    }

    /// Nothing may count on a flag that the matched instructions leave unspecified.
    constexpr bool is_clobbered(std::size_t flag) const {
        for (std::size_t i = expected_.state.flags.size; i-- > 0;)
            if (const auto& written = expected_.state.flags[i]; written.number == flag)
                return !written.is_stated;
        return false;
    }

    const peephole_model& model_;
    const peephole_row& row_;
    content first_[max_peephole_variables]{};
    side matched_{expected_, true};
    side replacing_{actual_, false};
};

constexpr bool is_waived(const peephole_model& model, tag kind) {
    return waives_on(*model.syntax, kind);
}

constexpr void write_condition(formula& terms, obligation_list& obligations,
                               const target_facts& facts, const peephole_model& model) {
    if (facts.waives_check || is_waived(model, tag::wrong_value)) {
        terms.give_up(obstacle::waived);
    } else {
        peephole_condition(terms, obligations, facts, model).write();
    }
}

} // namespace ctisel::inline v1::detail::semantics
