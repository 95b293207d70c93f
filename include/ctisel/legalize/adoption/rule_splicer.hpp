// Joins the results of the rules in a cover into the result of one rule.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/legalize/adoption/dag_cover.hpp>

namespace ctisel::inline v1::detail::legalizing {

/// The words of an adopted rule, which no type spells.
class term_pool {
public:
    constexpr bool overflowed() const { return terms_.overflowed || children_.overflowed; }

    constexpr const term& keep(const term& made) { return terms_.items[terms_.push(made)]; }

    constexpr const term& literal(std::int64_t value) {
        term made{};
        made.kind = word::lit;
        made.value = value;
        made.structure = structure_of(word::lit, {{}, 0, value}, nullptr, 0);
        return terms_.items[terms_.add(made.structure, made)];
    }

    constexpr list<const term*> keep(list<const term*> children) {
        const term* const* first = children_.items + children_.size;
        for (const term* each : children) children_.push(each);
        return {first, overflowed() ? 0 : children.size};
    }

    constexpr const term& applied(const term& operation, list<const term*> operands) {
        const list<const term*> kept = keep(operands);
        return keep(apply(operation, kept.items, kept.size));
    }

    constexpr const term& operand(word kind, const text& name, const class_model& value_class,
                                  constant_range range = {INT64_MIN, INT64_MAX}) {
        operand_model made = lower_operand(kind, name, {});
        made.value_class = &value_class;
        made.lowest = range.lowest;
        made.highest = range.highest;
        made.identity += 3 * value_class.name.hash;
        return keep(make_operand_term(operands_.items[operands_.push(made)],
                                      kind == word::in ? word_traits_of<word::in>
                                                       : word_traits_of<word::imm>));
    }

private:
    keyed_list<term, 192> terms_{};
    bounded_list<const term*, 192> children_{};
    bounded_list<operand_model, 4 * max_node_operands> operands_{};
};

/// A value in a register, in a form, or in a pair of registers.
struct spliced_value {
    argument low;
    argument high;
};

class rule_splicer {
public:
    using node = expanded_dag::node;

    /// For each operand of the source, a bit for each goal that it is wanted in.
    std::uint32_t wanted_slots[max_node_operands]{};
    std::uint32_t summary = 0; ///< Of the rules that were used.

    /// The operands in `from_default` arrive in their default classes. The others are taken to
    /// arrive wherever they are wanted. `constant` is the source's, if it has one.
    constexpr rule_splicer(const adoption_context& context, const expanded_dag& dag,
                           dag_cover& cover, term_pool& pool, rule_model& rule,
                           const term& constant, unsigned from_default)
        : context_(context), dag_(dag), nodes_(dag.nodes.items), cover_(cover), pool_(pool),
          rule_(rule), constant_(constant), from_default_(from_default) {}

    /// A form may read flags, so it is emitted again for each user.
    constexpr spliced_value value_of(node at, std::size_t slot) {
        if (is_made_[at][slot]) return values_[at][slot];
        const spliced_value made = make(at, slot);
        const std::uint32_t forms =
            context_.target->goals.types[static_cast<std::size_t>(nodes_[at].type)].form_slots;
        is_made_[at][slot] = (forms >> slot & 1U) == 0;
        return values_[at][slot] = made;
    }

    constexpr bool has_made(node at, std::size_t slot) const { return is_made_[at][slot]; }

private:
    using step_arguments = bounded_list<argument, max_instruction_operands>;

    constexpr spliced_value make(node at, std::size_t slot) {
        const dag_node& it = nodes_[at];
        const dag_label& label = cover_.label_of(at, slot);
        if (it.what == action::operand &&
            (label.how == dag_label::given || (from_default_ >> it.offset & 1U) == 0))
            return capture(it, slot);
        if (label.how == dag_label::given)
            return it.what == action::routine ? call(it) : regroup(it);
        captured_nodes found{{at}};
        if (label.how == dag_label::by_rule) {
            const rule_model& used = *context_.rules.items[label.which].rule;
            cover_.matches(used, at, found);
            return splice(used, found);
        }
        const chain_link& link = context_.chains->links.items[label.which];
        return link.order == not_found
                   ? value_of(at, link.from)
                   : splice(*context_.target->members.rules.items[link.order], found);
    }

    constexpr spliced_value capture(const dag_node& operand, std::size_t slot) {
        const auto position = static_cast<std::uint8_t>(operand.offset);
        wanted_slots[position] |= 1U << slot;
        const bool is_pair = class_at(context_, operand.type, slot).is_pair();
        return {{argument_kind::capture, position, is_pair ? low_half : whole_value, &no_term},
                {argument_kind::capture, position, is_pair ? high_half : whole_value, &no_term}};
    }

    /// The dearer half goes first, so that the other can often overwrite what both read.
    constexpr spliced_value regroup(const dag_node& it) {
        const std::uint8_t slot = cover_.slot_of_parts(it);
        const node low = it.operands[0];
        if (it.what != action::from_halves) {
            const spliced_value whole = value_of(low, slot);
            const argument part = it.what == action::upper_half ? whole.high : whole.low;
            return {part, part};
        }
        const node high = it.operands[1];
        if ((rule_.source_effects & loads) == 0 &&
            cover_.label_of(high, slot).cost > cover_.label_of(low, slot).cost)
            value_of(high, slot);
        return {value_of(low, slot).low, value_of(high, slot).low};
    }

    constexpr spliced_value call(const dag_node& routine) {
        const term& emit = dag_.emit_of(routine);
        const instruction_model& instruction = *emit.children[0]->instruction;
        step_arguments given{};
        for (std::size_t i = 1; i != emit.children.size; ++i)
            given.push(immediate(*emit.children[i]));
        for (const node each : routine.operands) {
            if (each == 0) continue;
            const spliced_value passed = value_of(each, cover_.slot_of_parts(routine));
            given.push(passed.low);
            if (context_.default_class(nodes_[each].type).is_pair()) given.push(passed.high);
        }
        summary |= emit.summary;
        const std::uint8_t made = add_step(instruction, given);
        const auto last = static_cast<std::uint8_t>(instruction.output_count - 1);
        return {{argument_kind::output, made, 0, &no_term},
                {argument_kind::output, made, last, &no_term}};
    }

    /// A rule of the cover, while its steps are copied.
    struct use {
        const rule_model& rule;
        const captured_nodes& found;
        spliced_value captures[max_pattern_nodes];
        std::uint8_t steps[max_steps];
    };

    constexpr spliced_value splice(const rule_model& used, const captured_nodes& found) {
        use open{used, found, {}, {}};
        summary |= used.syntax->summary;
        rule_.names_halves |= used.names_halves;
        // Forms come last, so that nothing changes the flags between them and their user.
        for (const bool wants_registers : {true, false}) {
            for (std::size_t i = 0; i != used.captures.size; ++i) {
                const operand_model& wanted = *used.captures.items[i].operand;
                const node given = found.nodes[i];
                if (wanted.kind == word::in && wanted.is_register() == wants_registers)
                    open.captures[i] =
                        value_of(given, cover_.slot_for(*wanted.value_class, nodes_[given].type));
            }
        }
        for (std::size_t i = 0; i != used.steps.size; ++i) {
            step_arguments given{};
            for (const argument& each : used.arguments_of(used.steps.items[i]))
                given.push(translate(open, each));
            open.steps[i] = add_step(*used.steps.items[i].instruction, given);
        }
        if (used.results.size == 0) return {};
        return {translate(open, used.results.items[0].value),
                translate(open, used.results.items[0].high)};
    }

    /// An instruction that only computes is not repeated with the same arguments.
    constexpr std::uint8_t add_step(const instruction_model& instruction,
                                    const step_arguments& given) {
        std::uint64_t identity = instruction.name.hash;
        for (const argument& each : given)
            identity =
                mix(identity, each.source->structure + (static_cast<unsigned>(each.kind) << 16U |
                                                        unsigned{each.index} << 8U | each.part));
        constexpr unsigned effects = loads | stores | side_effects | traps;
        if (!instruction.is_form && (instruction.declared.values & effects) == 0 &&
            (instruction.syntax->summary & (effects | has_machine_state)) == 0)
            for (std::uint8_t i = 0; i != rule_.steps.size; ++i)
                if (identities_[i] == identity) return i;
        const std::size_t added = rule_.steps.push({&instruction, rule_.arguments.size});
        for (const argument& each : given) rule_.arguments.push(each);
        identities_[added] = identity;
        return static_cast<std::uint8_t>(added);
    }

    constexpr argument translate(const use& open, const argument& given) {
        if (given.kind == argument_kind::output)
            return {given.kind, open.steps[given.index], given.part, &no_term};
        if (given.kind == argument_kind::reg) return given;
        if (given.kind == argument_kind::expression)
            return immediate(substitute(open, *given.source));
        if (open.rule.captures.items[given.index].operand->kind == word::imm)
            return immediate(term_for(nodes_[open.found.nodes[given.index]]));
        return given.part == high_half ? open.captures[given.index].high
                                       : open.captures[given.index].low;
    }

    constexpr argument immediate(const term& expression) {
        if (expression.kind == word::imm)
            return {argument_kind::capture, 1, whole_value, &expression};
        rule_.computes = true;
        return {argument_kind::expression, 0, 0, &expression};
    }

    constexpr const term& term_for(const dag_node& constant) {
        if (constant.slope == 0) return pool_.literal(constant.offset);
        if (constant.slope > 0 && constant.offset == 0) return constant_;
        const term* const operands[] = {&pool_.literal(constant.offset), &constant_};
        if (constant.offset == 0) return pool_.applied(term_of<dsl::op::neg<>>, {operands + 1, 1});
        return pool_.applied(constant.slope > 0 ? term_of<dsl::op::add<>> : term_of<dsl::op::sub<>>,
                             {operands, 2});
    }

    /// Whatever does not depend on the source's constant becomes a number.
    constexpr const term& substitute(const use& open, const term& expression) {
        const auto node_of = [&](const term& leaf) -> const dag_node& {
            return nodes_[open.found.nodes[open.rule.find_capture(leaf.name)]];
        };
        if (expression.kind == word::lit) return expression;
        if (expression.kind == word::imm) return term_for(node_of(expression));
        bool varies = false;
        const std::int64_t value = evaluate_immediate(expression, [&](const term& leaf) {
            varies |= node_of(leaf).slope != 0;
            return node_of(leaf).offset;
        });
        if (!varies) return pool_.literal(value);
        bounded_list<const term*, max_node_operands> operands{};
        for (const term* each : expression.children) operands.push(&substitute(open, *each));
        return pool_.applied(expression, operands.view());
    }

    const adoption_context& context_;
    const expanded_dag& dag_;
    const dag_node* nodes_;
    dag_cover& cover_;
    term_pool& pool_;
    rule_model& rule_;
    const term& constant_;
    unsigned from_default_;
    std::uint64_t identities_[max_steps]{};
    bool is_made_[max_dag_nodes][max_slots]{};
    spliced_value values_[max_dag_nodes][max_slots]{};
};

} // namespace ctisel::inline v1::detail::legalizing
