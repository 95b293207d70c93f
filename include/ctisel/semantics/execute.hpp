// Executes one instruction or form symbolically, by its pattern and its meanings.
#pragma once

#include <cstddef>
#include <ctisel/semantics/expressions.hpp>

namespace ctisel::inline v1::detail::semantics {

class execution {
public:
    /// The frame arrives with its inputs, and leaves with its outputs too. Flags are costly and
    /// mostly dead, so the caller says whether anything may read them.
    constexpr execution(machine_state& state, behaviour& effects, obligation_list& obligations,
                        frame& within, bool wants_flags)
        : terms_(state.terms), state_(state), effects_(effects), obligations_(obligations),
          frame_(within), instruction_(within.instruction),
          reader_(state, effects, obligations, within), wants_flags_(wants_flags) {}

    /// For a form, returns the value that it stands for.
    constexpr content run() {
        const bool has_pattern = frame_.pattern.nodes.size != 0;
        if (!has_pattern && !instruction_.has_meaning)
            terms_.give_up(obstacle::no_meaning, instruction_.name);
        check_immediates();
        if (has_pattern && !(instruction_.has_meaning && restates_pattern(*instruction_.syntax)))
            run_pattern();
        for_each_attribute(*instruction_.syntax, [&](const term& attribute) {
            if (attribute.kind == word::meaning || attribute.kind == word::clobbers)
                run_statement(attribute);
            if (attribute.kind == word::where) check_condition(*attribute.children[0]);
        });
        for (std::size_t i = 0; i < instruction_.output_count; ++i) {
            const operand_model& output = *instruction_.operands.items[i];
            if (frame_.operands[i].serial == 0)
                frame_.operands[i] =
                    state_.hold(terms_.anything(output.name, max_bits), {}, output.name);
        }
        if (instruction_.is_form && stands_for_.serial == 0) {
            terms_.give_up(obstacle::no_meaning, instruction_.name);
            stands_for_ = state_.hold(no, {}, instruction_.name);
        }
        if (!instruction_.is_form) {
            state_.commit();
            effects_.commit_stores();
        }
        return stands_for_;
    }

private:
    constexpr void check_guards(const operand_model& guarded) {
        const std::size_t position = instruction_.find_operand(guarded.name);
        const node_id value = frame_.operands[position].value;
        obligations_.require({text_of<"immediate">, guarded.name,
                              passes_guards(terms_, guarded, value), value, value});
    }

    constexpr void check_immediates() {
        for (const operand_model* operand : instruction_.operands)
            if (operand->kind == word::imm) check_guards(*operand);
    }

    constexpr void check_condition(const term& condition) {
        const node_id result = fold(formula_domain{terms_}, condition, [&](const term& named) {
            const std::size_t position = instruction_.find_operand(named.name);
            return position == not_found ? terms_.give_up(obstacle::ill_typed, named.name)
                                         : frame_.operands[position].value;
        });
        obligations_.require(
            {text_of<"condition">, instruction_.name, is_nonzero(terms_, result), result, result});
    }

    /// Whether a meaning defines the pattern's result or effect, and so takes the pattern's place.
    constexpr bool restates_pattern(const term& owner) const {
        const rule_model& pattern = frame_.pattern;
        const bool sets_output = !instruction_.is_form && pattern.results.size != 0;
        for (const term* child : owner.children) {
            if (child->kind == word::meaning || child->kind == word::group) {
                if (restates_pattern(*child)) return true;
            } else if (owner.kind != word::meaning || child->kind == word::clobbers) {
                continue;
            } else if (child->kind != word::set) {
                if (!sets_output) return true;
            } else if (sets_output &&
                       child->children[0]->name ==
                           instruction_.operands[pattern.results[0].value.part]->name) {
                return true;
            }
        }
        return false;
    }

    constexpr void run_pattern() {
        const rule_model& pattern = frame_.pattern;
        node_id results[max_results]{};
        reader_.pattern(pattern, 0, results, [&](const pattern_node& node) {
            const operand_model& operand = *node.source->operand;
            if (operand.kind == word::imm) check_guards(operand);
            return reader_.operand(operand, *node.type, bits_of(*node.type));
        });
        if (instruction_.is_form) {
            stands_for_ = state_.hold(results[0], {}, instruction_.name);
            return;
        }
        for (std::size_t i = 0; i < pattern.results.size; ++i)
            write_output(pattern.results[i].value.part, *pattern.results[i].type, results[i]);
    }

    constexpr void write_output(std::size_t position, const type_model& type, node_id value) {
        const operand_model& output = *instruction_.operands[position];
        frame_.operands[position] = state_.hold(
            value, promise_of(*output.value_class, type, terms_.bits(value)), output.name);
    }

    constexpr void run_statement(const term& statement) {
        switch (statement.kind) {
        case word::meaning:
            for (const term* each : statement.children) run_statement(*each);
            break;
        case word::clobbers:
            for (const term* each : statement.children)
                if (wants_flags_ || each->kind == word::reg) state_.clobber(*each);
            break;
        case word::set: return run_assignment(statement.children);
        default: {
            const auto& types = instruction_.produces->holds;
            const node_id value =
                reader_.value(statement, types.size == 1 ? types[0].type->bits : 0, no_arguments);
            stands_for_ = state_.hold(value, {}, instruction_.name);
        }
        }
    }

    constexpr void run_assignment(list<const term*> parts) {
        const std::size_t count = parts.size - 1;
        const term& source = *parts[count];
        // A dead flag still counts if working it out takes a load.
        if (!wants_flags_ && count == 1 && parts[0]->kind == word::flag &&
            (source.summary & (loads | traps)) == 0)
            return;
        const width_finder widths{state_, frame_};
        if (count == 1) {
            const unsigned bits = widths.of(*parts[0], no_arguments);
            const bool is_open = bits == 0 && widths.of(source, no_arguments) == 0;
            const unsigned hint = is_open ? widest(*parts[0]->operand) : bits;
            return assign(*parts[0], bits, reader_.value(source, hint, no_arguments));
        }
        if (source.kind != word::operation || source.operation->result_count != count)
            return static_cast<void>(terms_.give_up(obstacle::ill_typed, source.name));
        application use{source.operation, {}, {}, false, {}};
        for (std::size_t i = 0; i < count; ++i)
            use.result_bits[i] = widths.of(*parts[i], no_arguments);
        reader_.apply(source, use, no_arguments);
        for (std::size_t i = 0; i < count; ++i)
            assign(*parts[i], widths.of(*parts[i], no_arguments), use.results[i]);
    }

    constexpr void assign(const term& place, unsigned bits, node_id value) {
        const std::size_t position = instruction_.find_operand(place.name);
        if (bits != 0 && bits != terms_.bits(value)) {
            terms_.give_up(obstacle::ill_typed, place.name);
        } else if (place.kind == word::flag) {
            state_.write_flag(place.name, value);
        } else if (place.kind == word::reg) {
            state_.write_register(place.name, state_.hold(value, {}, place.name));
        } else if (place.kind == word::out && position != not_found) {
            write_output(position, type_of_operand(frame_, *place.operand), value);
        } else {
            terms_.give_up(obstacle::ill_typed, place.name);
        }
    }

    formula& terms_;
    machine_state& state_;
    behaviour& effects_;
    obligation_list& obligations_;
    frame& frame_;
    const instruction_model& instruction_;
    expression_reader reader_;
    bool wants_flags_;
    content stands_for_{};
};

} // namespace ctisel::inline v1::detail::semantics
