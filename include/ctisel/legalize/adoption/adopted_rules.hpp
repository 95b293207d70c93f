// Makes the rules of one adoption. They are like any others from here on, and are checked as such.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <ctisel/legalize/adoption/rule_splicer.hpp>
#include <ctisel/legalize/spelling.hpp>
#include <ctisel/support/text_buffer.hpp>

namespace ctisel::inline v1::detail::legalizing {

/// It points into itself, so it is built in place and never copied.
class adopted_rules {
public:
    /// It has the expansion's name, by which `removes` knows it.
    term member{};

    constexpr adopted_rules(const adoption_context& context, std::size_t number) {
        const adoption& adopted = context.adoptions.items[number];
        member.kind = word::rule;
        member.name = adopted.expansion->name;
        member.where = adopted.expansion->where;
        if (adopted.expansion->problem) {
            start_rule(context, adopted, no_class).problem = adopted.expansion->problem;
        } else if (adopted.own == type_id::none) {
            refuse(context, adopted, text_of<"it serves none of those types">);
        } else {
            add_rules(context, adopted);
        }
        member.rules = {rules_, count_};
    }
    adopted_rules(const adopted_rules&) = delete;

private:
    using node = expanded_dag::node;

    constexpr void refuse(const adoption_context& context, const adoption& adopted,
                          const text& why) {
        start_rule(context, adopted, no_class).fail(tag::cannot_adopt, why);
    }

    /// A truth value gets a second rule if a form has it for less than a register does, as where a
    /// branch can test the opposite.
    constexpr void add_rules(const adoption_context& context, const adoption& adopted) {
        const expanded_dag dag(context, adopted);
        if (dag.mistake.size != 0) return refuse(context, adopted, dag.mistake);
        dag_cover cover(context, adopted, dag);
        bool is_covered = true;
        for (const node each : dag.statements)
            is_covered &= cover.label_of(each, 0).how != dag_label::unreached;
        for (const node each : dag.results)
            is_covered &=
                each == 0 || cover.label_of(each, cover.default_slot(dag.nodes[each].type)).how !=
                                 dag_label::unreached;
        if (!is_covered) {
            const dag_node& stuck = dag.nodes[cover.stuck];
            complaint_ << "no rule selects " << spell(key_at(dag, stuck)).view();
            return refuse(context, adopted, make_text(complaint_.view()));
        }
        const node root = dag.results[0];
        const bool is_alone = dag.results[1] == 0;
        const std::size_t first = origin_of(context, cover, dag, root, is_alone);
        add_rule(context, adopted, dag, cover, first);
        if (dag.nodes[root].type != type_id::i1 || !is_alone) return;
        const std::uint32_t forms =
            context.target->goals.types[static_cast<std::size_t>(type_id::i1)].form_slots;
        for (std::uint32_t rest = forms & ~(1U << first); rest != 0; rest &= rest - 1)
            if (saves_by_itself(context, cover, root, lowest_bit(rest), first))
                return add_rule(context, adopted, dag, cover, lowest_bit(rest));
    }

    static constexpr plan_key key_at(const expanded_dag& dag, const dag_node& at) {
        const type_id first = dag.nodes[at.operands[0]].type;
        if (at.what >= action::operand) return key_of(operation_id::constant, at.type);
        if (is_conversion(at.what)) return key_of(at.what, at.type, first);
        return key_of(at.what,
                      own_type_among(at.what, at.type, first, dag.nodes[at.operands[1]].type));
    }

    /// The goal from which chains lead to the default class. The selector will follow those itself.
    static constexpr std::size_t origin_of(const adoption_context& context, dag_cover& cover,
                                           const expanded_dag& dag, node at, bool may_be_form) {
        const type_id type = dag.nodes[at].type;
        std::size_t slot = cover.default_slot(type);
        while (at != 0 && cover.label_of(at, slot).how == dag_label::by_chain) {
            const std::size_t from = context.chains->links[cover.label_of(at, slot).which].from;
            if (!may_be_form && !class_at(context, type, from).is_register_class) break;
            slot = from;
        }
        return slot;
    }

    static constexpr bool saves_by_itself(const adoption_context& context, dag_cover& cover,
                                          node at, std::size_t slot, std::size_t other) {
        const dag_label& own = cover.label_of(at, slot);
        const index_range links = context.chains->of_type[static_cast<std::size_t>(type_id::i1)];
        for (std::uint32_t i = links.first; i != links.end; ++i)
            if (const chain_link& link = context.chains->links[i];
                link.from == other && link.to == slot &&
                cover.label_of(at, other).cost + dag_cover::weigh(link.cost) <= own.cost)
                return false;
        return own.how == dag_label::by_rule;
    }

    constexpr rule_model& start_rule(const adoption_context& context, const adoption& adopted,
                                     const class_model& form) {
        text_buffer<128>& name = names_[count_];
        name << adopted.expansion->name;
        for (const type_id each : {adopted.own, adopted.operand})
            if (each != type_id::none) name << ":" << name_of(each).view();
        if (adopted.has_constant) name << " from " << adopted.lowest << " to " << adopted.highest;
        if (form.name.size != 0 && !form.is_register_class) name << " as " << form.name;
        for (const word kind : {word::needs, word::lacks})
            for_each_attribute(*adopted.attribute, kind, [&](const term& features) {
                for (const term* each : features.children)
                    name << (kind == word::needs ? " with " : " without ") << each->name;
            });
        rule_model& rule = rules_[count_++] = {}; // GCC 12 takes it for uninitialised otherwise.
        rule.name = make_text(name.view());
        rule.where = context.target->members.where;
        rule.syntax = &member;
        return rule;
    }

    /// An operand is taken in the goal that all its users want, or else in its default class.
    constexpr void add_rule(const adoption_context& context, const adoption& adopted,
                            const expanded_dag& dag, dag_cover& cover, std::size_t slot) {
        const type_id type = dag.nodes[dag.results[0]].type;
        rule_model& rule = start_rule(context, adopted, class_at(context, type, slot));
        const term& constant = !adopted.has_constant ? no_term
                               : adopted.lowest == adopted.highest
                                   ? pool_.literal(adopted.lowest)
                                   : pool_.operand(word::imm, text_of<"k">, no_class,
                                                   {adopted.lowest, adopted.highest});
        rule.source_effects = adopted.expansion->source->properties;
        for (unsigned from_default = 0;;) {
            rule.steps.size = rule.arguments.size = rule.results.size = 0;
            rule_splicer splicer(context, dag, cover, pool_, rule, constant, from_default);
            for (const node each : dag.statements) splicer.value_of(each, 0);
            add_results(context, dag, cover, slot, splicer, rule);
            const unsigned before = from_default;
            for (unsigned i = 0; i != max_node_operands; ++i)
                if (std::popcount(splicer.wanted_slots[i]) > 1) from_default |= 1U << i;
            if (from_default != before) continue;
            add_source(context, adopted, dag, splicer.wanted_slots, constant, rule);
            return finish(adopted, splicer.summary, rule);
        }
    }

    static constexpr void add_results(const adoption_context& context, const expanded_dag& dag,
                                      dag_cover& cover, std::size_t slot, rule_splicer& splicer,
                                      rule_model& rule) {
        const auto result = [&](node at, std::size_t in) -> rule_result {
            const type_id type = dag.nodes[at].type;
            const spliced_value made = splicer.value_of(at, in);
            return {&class_at(context, type, in), &standard_types[static_cast<std::size_t>(type)],
                    made.low, made.high};
        };
        const node first = dag.results[0];
        const node second = dag.results[1];
        if (second == 0) return first == 0 ? void() : void(rule.results.push(result(first, slot)));
        // An overflow is tested first, so that the value can then overwrite an operand. The test
        // may already need the value in its default class.
        const std::size_t second_slot = origin_of(context, cover, dag, second, false);
        if (dag.nodes[second].type == type_id::i1) splicer.value_of(second, second_slot);
        const std::size_t usual = cover.default_slot(dag.nodes[first].type);
        rule.results.push(result(first, splicer.has_made(first, usual) ? usual : slot));
        rule.results.push(result(second, second_slot));
    }

    constexpr void add_source(const adoption_context& context, const adoption& adopted,
                              const expanded_dag& dag, const std::uint32_t* wanted_slots,
                              const term& constant, rule_model& rule) {
        const expansion_model& expansion = *adopted.expansion;
        const std::uint8_t count = expansion.header.operand_count;
        rule.nodes.push({expansion.syntax->children[0],
                         rule.results.size == 0 ? no_type : rule.results[0].type, absent, 0,
                         static_cast<std::uint8_t>(1 + count), absent});
        for (std::uint8_t i = 0; i != count; ++i) {
            const dag_node& given = dag.nodes[dag.operands[i]];
            const term& leaf =
                given.is_constant()
                    ? constant
                    : pool_.operand(word::in, expansion.operand_names[i],
                                    wanted_slots[i] == 0 ? context.default_class(given.type)
                                                         : class_at(context, given.type,
                                                                    lowest_bit(wanted_slots[i])));
            const bool is_named = leaf.kind != word::lit;
            rule.nodes.push({&leaf, &standard_types[static_cast<std::size_t>(given.type)], 0, i, 1,
                             is_named ? i : absent});
            if (!is_named) continue;
            rule.captures.push({leaf.operand, static_cast<std::uint8_t>(1 + i), 1, true});
            rule.source_effects |= leaf.operand->value_class->effects;
        }
    }

    constexpr void finish(const adoption& adopted, std::uint32_t summary, rule_model& rule) {
        bounded_list<const term*, 16> attributes{};
        for_each_attribute(*adopted.attribute, [&](const term& each) {
            if (!passed_on.contains(each.kind)) return;
            attributes.push(&each);
            summary |= each.summary;
        });
        member.children = pool_.keep(attributes.view());
        member.summary |=
            (summary & ~(has_choices | has_temporaries | has_tablegen_words)) | rule.source_effects;
        rule.changes_class = true;
        add_step_costs(rule);
        read_rule_attributes(rule);
        check_rule_limits(rule);
        if (pool_.overflowed() || attributes.overflowed)
            rule.fail(tag::cannot_adopt, text_of<"it has too many constants or attributes">);
        if (!rule.problem) measure_shape(rule);
    }

    static constexpr word_set passed_on =
        words({word::needs, word::lacks, word::priority, word::waive});

    term_pool pool_{};
    rule_model rules_[2]{};
    text_buffer<128> names_[2]{};
    text_buffer<64> complaint_{};
    std::size_t count_ = 0;
};

} // namespace ctisel::inline v1::detail::legalizing
