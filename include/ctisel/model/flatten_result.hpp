// Flattens a rule's `emit`s and `yield`, or an instruction's own pattern, into steps and results.
// The walk is in post-order, so a nested `emit` becomes a step before its user, and every argument
// refers to a captured operand or to an earlier step.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/model/expressions.hpp>
#include <ctisel/model/grammar.hpp>
#include <ctisel/model/rule.hpp>

namespace ctisel::inline v1::detail {

/// The selector's stack for expressions is sized for this depth.
inline constexpr unsigned max_expression_depth = 12;

/// Checks that an expression only computes on the rule's immediates, and marks those as used.
/// In an operand's guard it may only mention `self`.
constexpr void check_immediate_expression(rule_model& rule, const term& expression, bool in_guard,
                                          unsigned depth = 0) {
    if (depth > max_expression_depth)
        return rule.fail(tag::limit_exceeded, text_of<"12 levels in an expression">);
    if (expression.kind == word::lit || (in_guard && expression.kind == word::self)) return;
    if (expression.kind == word::imm && !in_guard) {
        const std::size_t index = rule.find_capture(expression.name);
        if (index == not_found || rule.captures[index].operand->kind != word::imm)
            return rule.fail(tag::result_operand_not_in_source, expression.name);
        rule.captures[index].is_used = true;
        return;
    }
    if (expression.kind != word::operation || expression.operation->immediate_arity == not_found)
        return rule.fail(tag::result_not_instruction, expression.name);
    if (!is_arithmetic(expression)) return rule.fail(tag::node_operand_count, expression.name);
    for (const term* operand : expression.children)
        check_immediate_expression(rule, *operand, in_guard, depth + 1);
}

/// These state a rule's results.
inline constexpr word_set result_words = words({word::yield, word::emit_hook});

/// The members of a joined class's `half_moves`.
enum half_move : std::uint8_t { take_half, join_halves, number_of_low_half };

class result_flattener {
    struct temporary {
        text name;
        argument value;
    };

    rule_model& rule_;
    bounded_list<temporary, 2 * max_steps> temporaries_{};

public:
    constexpr explicit result_flattener(rule_model& rule) : rule_(rule) {}

    constexpr void flatten_rule() {
        const term* yielded = &no_term;
        std::size_t last_step = not_found;
        std::uint8_t computed = 0;
        if (rule_.has_hooks) {
            for_each_attribute(*rule_.syntax, [&](const term& attribute) {
                if (attribute.kind == word::compute_hook)
                    bind(attribute.name, {argument_kind::computed, computed++, 0, &attribute});
            });
        }
        for_each_attribute(*rule_.syntax, word::emit,
                           [&](const term& emit) { last_step = add_step(emit); });
        if (rule_.syntax->may_have(result_words))
            for_each_attribute(*rule_.syntax, [&](const term& attribute) {
                if (result_words.contains(attribute.kind)) yielded = &attribute;
            });
        if (yielded->kind == word::yield) {
            add_yielded(yielded->children);
        } else if (yielded->kind == word::emit_hook) {
            add_hooked(*yielded);
        } else if (last_step != not_found && rule_.problem.tag == tag::none) {
            add_outputs_of(last_step);
        }
    }

    /// `outputs` are what the pattern sets.
    constexpr void flatten_own(const instruction_model& instruction, list<const term*> outputs) {
        rule_.steps.push({&instruction, 0});
        std::size_t listed = 0;
        for (std::size_t i = instruction.output_count; i < instruction.operands.size; ++i) {
            const operand_model& input = *instruction.operands.items[i];
            // Inputs tend to be listed in the order of the pattern.
            const bool is_next = listed < rule_.captures.size &&
                                 rule_.captures.items[listed].operand->identity == input.identity;
            const std::size_t index = is_next ? listed : rule_.find_capture(input.name);
            if (index == not_found) {
                check_captures_are_listed(instruction);
                return rule_.fail(tag::operand_not_in_pattern, input.name);
            }
            if (is_next || rule_.captures.items[index].operand->identity == input.identity)
                ++listed;
            rule_.captures.items[index].is_used = true;
            rule_.arguments.items[rule_.arguments.size++] = {
                argument_kind::capture, static_cast<std::uint8_t>(index), whole_value, &no_term};
        }
        if (listed != rule_.captures.size) check_captures_are_listed(instruction);
        if (instruction.is_form) return add_outputs_of(0);
        for (std::size_t i = 0; i < outputs.size; ++i) {
            const term& output = *outputs.items[i];
            if (output.kind != word::out)
                return rule_.fail(tag::misplaced_attribute, output.name, text_of<"a pattern">);
            const std::size_t position = instruction.find_operand(output.name);
            if (position == not_found ||
                instruction.operands.items[position]->identity != output.operand->identity)
                check_listed(rule_, instruction, *output.operand);
            if (rule_.problem.tag == tag::none) add_output(0, position);
        }
        if (outputs.size < instruction.output_count) check_outputs_are_set(instruction);
    }

private:
    constexpr void check_captures_are_listed(const instruction_model& instruction) {
        for (const capture& bound : rule_.captures)
            check_listed(rule_, instruction, *bound.operand);
    }

    /// An output that nothing sets is a mistake, unless it is declared as scratch.
    constexpr void check_outputs_are_set(const instruction_model& instruction) {
        for (std::size_t i = 0; i < instruction.output_count; ++i) {
            const operand_model& output = *instruction.operands[i];
            bool is_set = output.early_clobber;
            for_each_mentioned_operand(*instruction.syntax, [&](const operand_model& mentioned) {
                is_set |= mentioned.name == output.name;
            });
            if (!is_set) rule_.fail(tag::operand_not_in_pattern, output.name);
        }
    }

    constexpr void bind(const text& name, const argument& value) {
        for (const temporary& known : temporaries_)
            if (known.name == name) rule_.fail(tag::duplicate_name, name);
        temporaries_.push({name, value});
    }

    constexpr std::size_t add_step(const term& emit) {
        const instruction_model& instruction = *emit.children.items[0]->instruction;
        bounded_list<argument, max_instruction_operands + 1> inputs{};
        list<const term*> names{};
        for (std::size_t i = 1; i < emit.children.size; ++i) {
            const term& child = *emit.children.items[i];
            if (child.kind == word::into) {
                names = child.children;
            } else {
                inputs.push(resolve(child));
            }
        }
        if (inputs.size != instruction.operands.size - instruction.output_count)
            rule_.fail(tag::instruction_operand_count, instruction.name);
        if (names.size > (instruction.is_form ? 1 : instruction.output_count))
            rule_.fail(tag::result_count, instruction.name);
        if (rule_.problem.tag != tag::none) return 0;

        const std::size_t index = rule_.steps.push({&instruction, rule_.arguments.size});
        for (std::size_t i = 0; i < inputs.size; ++i) {
            check_argument(inputs.items[i], instruction,
                           *instruction.operands.items[instruction.output_count + i]);
            rule_.arguments.push(inputs.items[i]);
        }
        for (std::size_t i = 0; i < names.size; ++i) bind(names[i]->name, output_of(index, i));
        return index;
    }

    static constexpr argument output_of(std::size_t step, std::size_t output) {
        return {argument_kind::output, static_cast<std::uint8_t>(step),
                static_cast<std::uint8_t>(output), &no_term};
    }

    constexpr argument resolve(const term& value) {
        if (is_operand(value)) return resolve_capture(value);
        switch (value.kind) {
        case word::half: return resolve_half(*value.children[0], value.which);
        case word::reg: return {argument_kind::reg, 0, 0, &value};
        case word::emit: {
            const instruction_model& producer = *value.children.items[0]->instruction;
            if (!producer.is_form && producer.output_count == 0)
                rule_.fail(tag::result_count, producer.name);
            return output_of(add_step(value), 0);
        }
        case word::temp:
            for (const temporary& known : temporaries_)
                if (known.name == value.name) return known.value;
            rule_.fail(tag::unknown_operand, value.name);
            break;
        default: check_immediate_expression(rule_, value, false);
        }
        rule_.computes = true;
        return {argument_kind::expression, 0, 0, &value};
    }

    constexpr argument resolve_capture(const term& operand) {
        const std::size_t index = rule_.find_capture(operand.name);
        if (index == not_found) {
            rule_.fail(tag::result_operand_not_in_source, operand.name);
            return {argument_kind::expression, 0, 0, &operand};
        }
        rule_.captures.items[index].is_used = true;
        return {argument_kind::capture, static_cast<std::uint8_t>(index), whole_value, &operand};
    }

    constexpr argument resolve_half(const term& of, std::size_t which) {
        const argument whole = resolve(of);
        if (rule_.problem.tag != tag::none) return whole;
        const class_model& value_class = rule_.class_of(whole);
        if (value_class.is_pair())
            return {whole.kind, whole.index, which == 0 ? low_half : high_half, whole.source};
        if (value_class.relation != word::joins) {
            rule_.fail(tag::operand_class_mismatch, of.name, value_class.name, text_of<"a pair">);
            return whole;
        }
        const list<const term*> moves = class_term_of(whole).definition->children;
        rule_.computes = true;
        return add_half_move(*moves[take_half], whole,
                             {argument_kind::expression, 0, 0, moves[number_of_low_half + which]});
    }

    /// For a value in a register.
    constexpr const term& class_term_of(const argument& value) const {
        const bool is_capture = value.kind == argument_kind::capture;
        const operand_model& operand =
            is_capture ? *rule_.captures[value.index].operand
                       : *rule_.steps[value.index].instruction->operands[value.part];
        if (is_capture && value.part != whole_value) return parent_term_of(*operand.value_class);
        const term* found = &no_term;
        for (const term* attribute : operand.attributes)
            if (attribute->kind == word::register_class) found = attribute;
        return *found;
    }

    constexpr argument add_half_move(const term& move, const argument& a, const argument& b) {
        rule_.names_halves = rule_.changes_class = true;
        const std::size_t index = rule_.steps.push({move.instruction, rule_.arguments.size});
        rule_.arguments.push(a);
        rule_.arguments.push(b);
        return output_of(index, 0);
    }

    /// Takes the next value of a `yield` for a register of a class. If that is at most half of a
    /// joined register, the further values fill the rest.
    constexpr argument fill(const term& wanted, const argument& first, list<const term*> items,
                            std::size_t& next) {
        const class_model& whole = *wanted.value_class;
        if (whole.relation != word::joins || rule_.problem.tag != tag::none) return first;
        const class_model& given = rule_.class_of(first);
        if (!given.is_register_class || given.whole == whole.whole ||
            2 * widest_bits(given) > widest_bits(whole))
            return first;
        const term& halves = parent_term_of(whole);
        const argument low = fill(halves, first, items, next);
        if (next == items.size) return rule_.fail(tag::result_count, whole.name), low;
        const argument high = fill(halves, resolve(*items[next++]), items, next);
        const term& join = *wanted.definition->children[join_halves];
        if (rule_.problem.tag == tag::none)
            check_argument(high, *join.instruction, *join.instruction->operands[2]);
        return add_half_move(join, low, high);
    }

    /// Checks only the kind of an argument. Whether two register classes can exchange values is
    /// known only once a target has numbered them.
    constexpr void check_argument(const argument& given, const instruction_model& instruction,
                                  const operand_model& wanted) {
        if (given.kind == argument_kind::capture && given.part == whole_value &&
            rule_.captures.items[given.index].operand->identity == wanted.identity)
            return;
        const class_model& value_class = rule_.class_of(given);
        if (value_class.name.hash != wanted.value_class->name.hash) rule_.changes_class = true;
        word kind = word::in;
        if (given.kind == argument_kind::capture)
            kind = rule_.captures.items[given.index].operand->kind;
        if (given.kind == argument_kind::expression || given.kind == argument_kind::computed)
            kind = word::imm;
        // A rule names a library routine by its number.
        if (given.source->kind == word::lit && wanted.kind == word::symbol) kind = word::symbol;
        const bool is_register =
            given.kind == argument_kind::reg ||
            (value_class.is_register_class && value_class.relation != word::pairs_of);
        if (kind == wanted.kind &&
            (wanted.value_class->is_register_class
                 ? is_register
                 : !is_register && value_class.name.hash == wanted.value_class->name.hash))
            return;
        if (given.kind == argument_kind::expression && given.source->kind == word::operation)
            return rule_.fail(tag::result_not_instruction, given.source->name);
        rule_.fail(tag::operand_class_mismatch, wanted.name, instruction.name, value_class.name);
    }

    constexpr void add_output(std::size_t step, std::size_t output) {
        const argument value{argument_kind::output, static_cast<std::uint8_t>(step),
                             static_cast<std::uint8_t>(output), &no_term};
        const instruction_model& producer = *rule_.steps.items[step].instruction;
        if (producer.is_form)
            return static_cast<void>(
                rule_.results.push({producer.produces, no_type, value, value}));
        const operand_model& written = *producer.operands.items[output];
        rule_.results.push(
            {written.value_class, rule_.is_own_pattern ? written.type : no_type, value, value});
    }

    constexpr void add_outputs_of(std::size_t step) {
        const instruction_model& producer = *rule_.steps.items[step].instruction;
        const std::size_t available = producer.is_form ? 1 : producer.output_count;
        for (std::size_t i = 0; i < available && i < source_result_count(rule_); ++i)
            add_output(step, i);
    }

    constexpr void add_yielded(list<const term*> items) {
        for (std::size_t i = 0; i < items.size && rule_.problem.tag == tag::none;) {
            const term& stated = *items[i];
            const class_model* value_class =
                items[i]->kind == word::register_class ? items[i++]->value_class : &no_class;
            const bool is_stated = value_class->is_register_class;
            if (i == items.size) return rule_.fail(tag::result_count, value_class->name);
            const term& holder = value_class->is_pair() ? parent_term_of(*value_class) : stated;
            argument value = resolve(*items[i++]);
            if (is_stated) value = fill(holder, value, items, i);
            argument high = value;
            if (value_class->is_pair()) {
                if (i == items.size) return rule_.fail(tag::result_count, value_class->name);
                high = fill(holder, resolve(*items[i++]), items, i);
            }
            if (rule_.problem.tag != tag::none) return;
            for (const argument& part : {value, high}) {
                const class_model& given = rule_.class_of(part);
                const bool is_register = part.kind == argument_kind::reg ||
                                         (given.is_register_class && !given.is_pair());
                if (is_stated ? !is_register : given.name.empty())
                    return rule_.fail(tag::operand_class_mismatch, text_of<"yield">,
                                      value_class->name, given.name);
            }
            if (!is_stated) value_class = &rule_.class_of(value);
            if (!is_stated && value_class->is_pair()) {
                value.part = low_half;
                high.part = high_half;
            }
            rule_.results.push({value_class, no_type, value, high});
        }
    }

    constexpr void add_hooked(const term& hook) {
        if (rule_.steps.size != 0 || find_attribute(*rule_.syntax, word::yield).kind == word::yield)
            return rule_.fail(tag::misplaced_attribute, text_of<"emit or yield">,
                              text_of<"a rule with emit_with">);
        rule_.emits_with_hook = true;
        rule_.cost = {4, 1};
        const argument returned{argument_kind::hooked, 0, 0, &hook};
        for (const term* attribute : hook.children) {
            if (attribute->kind == word::register_class)
                rule_.results.push({attribute->value_class, no_type, returned, returned});
            if (attribute->kind == word::property)
                rule_.hook_effects |= static_cast<std::uint16_t>(attribute->value);
        }
    }
};

} // namespace ctisel::inline v1::detail
