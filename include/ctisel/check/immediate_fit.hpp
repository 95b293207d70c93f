// Checks that some constant passes a rule's guards, and that each fits wherever the rule puts it.
// Comparing bounds decides most rules, and the rest go to `value_search`.
#pragma once

#include <cstddef>
#include <ctisel/check/batches.hpp>
#include <ctisel/check/value_search.hpp>

namespace ctisel::inline v1::detail::ranges {

constexpr void add_unknowns(value_search& search, const rule_model& rule, const term& expression) {
    if (expression.kind == word::operation)
        for (const term* operand : expression.children) add_unknowns(search, rule, *operand);
    if (expression.kind != word::imm || search.position_of(expression.name) != not_found) return;
    const std::size_t index = rule.find_capture(expression.name);
    const pattern_node& first = rule.nodes[rule.captures[index].node];
    search.add_unknown(expression.name, range_of(*first.source->operand, first.type->bits));
    for (const pattern_node& node : rule.nodes)
        if (node.capture == index) search.assume_guards(*node.source->operand, *node.source);
}

/// Whether `value` fits for all that the rule accepts.
constexpr fit_result search_rule(const rule_model& rule, const term& value, const guard_set& wanted,
                                 int& budget) {
    value_search search(budget);
    add_unknowns(search, rule, value);
    for (const term* condition : rule.conditions) {
        add_unknowns(search, rule, *condition);
        search.assume(*condition);
    }
    return search.run(value, wanted);
}

constexpr text first_immediate(const term& expression) {
    if (expression.kind == word::imm) return expression.name;
    if (expression.kind == word::operation)
        for (const term* operand : expression.children)
            if (const text found = first_immediate(*operand); !found.empty()) return found;
    return {};
}

/// Calls `visit(instruction, wanted, value)` for each immediate that the rule gives, hooks aside.
template <class Visit>
constexpr void for_each_given_immediate(const rule_model& rule, Visit visit) {
    for (std::size_t s = 0; s < rule.steps.size; ++s) {
        const instruction_model& instruction = *rule.steps.items[s].instruction;
        for (std::size_t i = instruction.output_count; i < instruction.operands.size; ++i) {
            if (instruction.operands.items[i]->kind != word::imm) continue;
            const argument& given =
                rule.arguments
                    .items[rule.steps.items[s].first_argument + i - instruction.output_count];
            if (given.kind == argument_kind::computed) continue;
            visit(instruction, *instruction.operands.items[i],
                  given.kind == argument_kind::capture
                      ? *rule.nodes.items[rule.captures.items[given.index].node].source
                      : *given.source);
        }
    }
}

constexpr bool plainly_fits(const term& value, const operand_model& wanted) {
    if (!wanted.is_plain() || value.kind == word::operation) return false;
    if (value.kind == word::lit) return admits(wanted, value.value);
    return value.operand->lowest >= wanted.lowest && value.operand->highest <= wanted.highest &&
           value.operand->multiple % wanted.multiple == 0;
}

/// What an expression can be, going by its immediates' bounds alone.
constexpr value_range bounds_of(const rule_model& rule, const term& expression) {
    return fold(range_domain{}, expression, [&](const term& immediate) {
        const pattern_node& node =
            rule.nodes[rule.captures[rule.find_capture(immediate.name)].node];
        return range_of(*node.source->operand, node.type->bits);
    });
}

/// False if comparing bounds shows that the rule is right.
constexpr bool needs_search(const rule_model& rule) {
    constexpr int most_computed = 3; // A whole batch shares one step limit.
    if (rule.conditions.size != 0) return true;
    if (rule.payloads == 0 && !rule.computes) return false;
    for (std::uint32_t rest = rule.payloads; rest != 0; rest &= rest - 1) {
        const pattern_node& node = rule.nodes.items[lowest_bit(rest)];
        if (node.source->kind != word::imm) continue;
        const operand_model& guards = *node.source->operand;
        if (!guards.is_plain() || rule.captures.items[node.capture].occurrences != 1) return true;
        const bool admits_zero = guards.lowest <= 0 && guards.highest >= 0;
        const bool admits_lowest =
            guards.multiple == 1 && guards.lowest <= guards.highest &&
            canonical_constant(guards.lowest, node.type->bits) == guards.lowest;
        if (!admits_zero && !admits_lowest && range_of(guards, node.type->bits).is_empty())
            return true;
    }
    int computed = 0;
    bool is_needed = false;
    for_each_given_immediate(
        rule, [&](const instruction_model&, const operand_model& wanted, const term& value) {
            if (is_needed || plainly_fits(value, wanted)) return;
            is_needed = !wanted.is_plain() || ++computed > most_computed ||
                        !is_within(bounds_of(rule, value), wanted);
        });
    return is_needed;
}

/// Asks whether the constants always fit an empty range. They can only if the guards admit nothing.
constexpr void check_guards_admit(reporter& out, const rule_model& rule) {
    int budget = search_budget / 3;
    const guard_set nothing = accepting(1, 0);
    for (const capture& bound : rule.captures) {
        const term& source = *rule.nodes[bound.node].source;
        if (source.kind != word::imm) continue;
        value_search alone(budget);
        add_unknowns(alone, rule, source);
        if (alone.run(source, nothing).fit == fit::always)
            return out.report(*rule.syntax, rule.blame(tag::empty_guard, source.name));
    }
    if (rule.conditions.size != 0 &&
        search_rule(rule, *rule.conditions[0], nothing, budget).fit == fit::always)
        out.report(*rule.syntax,
                   rule.blame(tag::empty_guard, first_immediate(*rule.conditions[0])));
}

constexpr void check_immediates(reporter& out, const rule_model& rule) {
    check_guards_admit(out, rule);
    int budget = search_budget;
    for_each_given_immediate(rule, [&](const instruction_model& instruction,
                                       const operand_model& wanted, const term& value) {
        if (plainly_fits(value, wanted)) return;
        const fit_result found = search_rule(rule, value, wanted, budget);
        if (found.fit == fit::always) return;
        const tag kind =
            found.fit == fit::fails ? tag::immediate_overflow : tag::immediate_unproven;
        out.report(*rule.syntax,
                   rule.blame(kind, wanted.name, instruction.name, first_immediate(value))
                       .with(instruction.where)
                       .showing(found.value, found.source));
    });
}

template <class Target>
constexpr rule_pointers choose_rules(std::size_t first, std::size_t end) {
    rule_pointers chosen{};
    for (std::size_t i = first; i < end; ++i)
        if (needs_search(*valid_rules_of<Target>.items[i])) chosen.push(valid_rules_of<Target>[i]);
    return chosen;
}

template <class Target>
inline constexpr rule_pointers rules_to_search = [] {
    rule_pointers all{};
    for (const auto* chosen :
         in_batches<choose_rules<Target>, valid_rules_of<Target>.size, batch_size>)
        for (const rule_model* rule : *chosen) all.push(rule);
    return all;
}();

/// A search can take most of the steps that compilers allow, so each has an evaluation of its own.
template <class Target>
constexpr finding_list check_all_immediates() {
    return check_each<Target, rules_to_search<Target>, check_immediates, 1>();
}

} // namespace ctisel::inline v1::detail::ranges
