// Checks that a rule's result accesses memory as often, and as widely, as its source. It compares
// the widths of the loads on both sides as multisets, and likewise those of the stores. An access
// of unknown width or number, such as a call's, is taken to fit. Addresses are left to
// `semantics/`.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/check/statements.hpp>
#include <ctisel/model/findings.hpp>
#include <ctisel/model/flags.hpp>

namespace ctisel::inline v1::detail {

inline constexpr std::uint32_t touches_memory = loads | stores;

constexpr unsigned rounded_to_bytes(unsigned bits) { return (bits + 7) / 8 * 8; }

/// Statements all read one state, so the same access in two of them happens once.
constexpr memory_accesses accesses_of(const instruction_model& instruction) {
    statement_reader reader(instruction);
    for_each_attribute(*instruction.syntax, [&](const term& attribute) {
        if ((attribute.kind == word::meaning || attribute.kind == word::pattern) &&
            (attribute.summary & touches_memory) != 0)
            reader.read(attribute);
    });
    memory_accesses distinct{};
    distinct.overflowed = reader.accesses.overflowed;
    for (const memory_access& each : reader.accesses) {
        std::size_t duplicate = 0;
        while (duplicate < distinct.size && (distinct[duplicate].is_store != each.is_store ||
                                             distinct[duplicate].address != each.address ||
                                             (distinct[duplicate].bits != each.bits &&
                                              distinct[duplicate].bits * each.bits != 0)))
            ++duplicate;
        if (duplicate == distinct.size) distinct.push(each);
        distinct[duplicate].bits |= each.bits;
    }
    return distinct;
}

class memory_comparison {
public:
    constexpr memory_comparison(reporter& out, const rule_model& rule) : out_(out), rule_(rule) {}

    /// An operand that stands for an access makes it once for each instruction that it reaches.
    constexpr void compare_operands(const form_effects& effects) {
        for (std::size_t i = 0; i < rule_.captures.size; ++i) {
            const operand_model& operand = *rule_.captures.items[i].operand;
            if (!operand.is_nonterminal() ||
                (effects.classes[out_.target.catalog.number_of(*operand.value_class)] &
                 touches_memory) == 0)
                continue;
            if (const std::int64_t count = uses_of(argument_kind::capture, i); count != 1)
                report(rule_.blame(tag::memory_count, text_of<"accesses">, operand.name)
                           .showing(1, count));
        }
    }

    constexpr void compare_accesses() {
        read_source();
        for (std::size_t i = 0; i < rule_.steps.size; ++i) read_step(i);
        compare(sides_[0], text_of<"loads">, text_of<"reads">);
        compare(sides_[1], text_of<"stores">, text_of<"writes">);
    }

private:
    struct made_access {
        unsigned bits;
        const instruction_model* by;
    };
    /// What the source wants and the result makes, of either loads or stores.
    struct side {
        bounded_list<unsigned, max_pattern_nodes> wanted;
        bounded_list<made_access, 2 * max_steps> made;
        bool may_want_more;
        bool may_make_more;
    };

    constexpr void report(const finding& mistake) { out_.report(*rule_.syntax, mistake); }

    constexpr std::int64_t uses_of(argument_kind kind, std::size_t index) const {
        std::int64_t count = 0;
        for (const rule_result& result : rule_.results)
            count += result.value.kind == kind && result.value.index == index ? 1 : 0;
        for (std::size_t user = 0; user < rule_.steps.size; ++user)
            for (const argument& given : rule_.arguments_of(rule_.steps.items[user]))
                if (given.kind == kind && given.index == index) count += runs_of(user);
        return count;
    }
    constexpr std::int64_t runs_of(std::size_t step) const {
        return rule_.steps.items[step].instruction->is_form ? uses_of(argument_kind::output, step)
                                                            : 1;
    }

    constexpr void read_source() {
        for (std::size_t i = 0; i < rule_.nodes.size; ++i) {
            const pattern_node& node = rule_.nodes.items[i];
            if (node.source->kind != word::operation) continue;
            const operation_model& operation = *node.source->operation;
            if (!is_sized_access(operation)) {
                sides_[0].may_want_more |= operation.has(loads);
                sides_[1].may_want_more |= operation.has(stores);
                continue;
            }
            const pattern_node* moved = &node;
            if (operation.has(stores))
                for (std::size_t k = i + 1; k < i + node.extent; ++k)
                    if (rule_.nodes.items[k].parent == i) moved = &rule_.nodes.items[k];
            sides_[operation.has(stores) ? 1 : 0].wanted.push(rounded_to_bytes(
                operation.memory_bits != 0 ? operation.memory_bits : moved->type->bits));
        }
    }

    constexpr void read_step(std::size_t number) {
        const instruction_model& instruction = *rule_.steps.items[number].instruction;
        unsigned shown = 0;
        if (((instruction.pattern->summary | instruction.meaning_effects) & touches_memory) != 0) {
            const memory_accesses accesses = accesses_of(instruction);
            if (accesses.overflowed)
                out_.report_doubt(*rule_.syntax, {tag::memory_count, &rule_, &instruction});
            for (std::int64_t run = runs_of(number); run != 0; --run) {
                for (const memory_access& each : accesses) {
                    sides_[each.is_store ? 1 : 0].made.push(
                        {rounded_to_bytes(each.bits), &instruction});
                    shown |= each.is_store ? stores : loads;
                }
            }
        }
        const bool is_described = instruction.pattern->kind == word::pattern ||
                                  instruction.has_meaning || instruction.is_form;
        const unsigned possible = instruction.declared.values | instruction.meaning_effects |
                                  instruction.pattern->summary |
                                  (is_described ? 0U : ~unsigned{instruction.declared.stated});
        sides_[0].may_make_more |= (possible & ~shown & loads) != 0;
        sides_[1].may_make_more |= (possible & ~shown & stores) != 0;
    }

    /// A value in a pair of registers can only be moved in parts.
    constexpr bool is_split(const side& of) const {
        bool has_pair = false;
        for (const rule_result& result : rule_.results) has_pair |= result.value_class->is_pair();
        for (const capture& bound : rule_.captures)
            has_pair |= bound.operand->value_class->is_pair();
        unsigned bits = 0;
        for (const made_access& each : of.made) bits += each.bits;
        return has_pair && of.wanted.size == 1 && bits == of.wanted[0];
    }

    constexpr void compare(side& of, const text& noun, const text& verb) {
        if (of.may_want_more || (of.made.size > 1 && is_split(of))) return;
        if (of.made.size > of.wanted.size || (of.made.size < of.wanted.size && !of.may_make_more)) {
            const instruction_model& last =
                of.made.size == 0 ? no_instruction : *of.made[of.made.size - 1].by;
            return report(rule_.blame(tag::memory_count, noun, last.name)
                              .with(last.where)
                              .showing(static_cast<std::int64_t>(of.wanted.size),
                                       static_cast<std::int64_t>(of.made.size)));
        }
        for (const made_access& each : of.made) {
            if (each.bits == 0) continue;
            std::size_t match = 0;
            while (match < of.wanted.size && of.wanted[match] != each.bits) ++match;
            if (match == of.wanted.size)
                return report(rule_.blame(tag::memory_width, verb, each.by->name)
                                  .with(each.by->where)
                                  .showing(of.wanted[0] / 8, each.bits / 8));
            of.wanted[match] = of.wanted[--of.wanted.size];
        }
    }

    reporter& out_;
    const rule_model& rule_;
    side sides_[2]{};
};

template <class Target>
constexpr void check_memory_in(reporter& out, const rule_model& rule) {
    const form_effects& of_forms = form_effects_of<Target>;
    std::uint32_t effects = rule.is_own_pattern ? 0 : rule.source_effects;
    for (std::size_t i = 0; i < rule.steps.size; ++i) {
        const instruction_model& instruction = *rule.steps.items[i].instruction;
        effects |= instruction.meaning_effects;
        if (!rule.is_own_pattern) effects |= instruction.pattern->summary;
    }
    const bool has_accesses = (effects & touches_memory) != 0;
    const bool has_operands = (of_forms.of_any_class & touches_memory) != 0 && !rule.is_own_pattern;
    if (rule.emits_with_hook || !(has_accesses || has_operands)) return;
    memory_comparison comparison(out, rule);
    if (has_operands) comparison.compare_operands(of_forms);
    if (has_accesses) comparison.compare_accesses();
}

} // namespace ctisel::inline v1::detail
