// What reading meanings needs to know of a target, gathered once.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/model/convention.hpp>
#include <ctisel/model/findings.hpp>
#include <ctisel/model/state_use.hpp>
#include <ctisel/model/target.hpp>
#include <ctisel/semantics/double_word.hpp>

namespace ctisel::inline v1::detail::semantics {

inline constexpr rule_model no_pattern{};

/// What the value of a nonterminal may depend on, besides the registers that it is given.
enum dependence : std::uint8_t {
    on_memory_when_used = 1, ///< A form loads.
    on_memory_when_made = 2, ///< An instruction that produces it loads.
    on_named_registers = 4,
};

struct target_facts {
    const target_model& target;
    /// The position of an instruction's or a form's first pattern among the declared rules, plus
    /// one.
    std::uint16_t instruction_patterns[max_instructions]{};
    std::uint16_t form_patterns[max_forms]{};
    std::uint8_t whole_bits[max_classes]{}; ///< This is the width of each class's whole registers.
    bool may_write_flags[max_classes]{};    ///< Producing the nonterminal may write flags.
    std::uint8_t dependences[max_classes]{};
    register_set preserved{}; ///< The reserved registers, except for the convention's scratch ones.
    bool waives_check = false;
    bool refuses_untested = false; ///< Edition 2 does, unless the target waives that.

    /// `no_pattern` if it has none.
    constexpr const rule_model& pattern_of(const instruction_model& instruction) const {
        const std::size_t number = target.number_of(instruction);
        if (number == not_found) return no_pattern;
        const unsigned place = (instruction.is_form ? form_patterns : instruction_patterns)[number];
        return place == 0 ? no_pattern : *target.declared.rules.items[place - 1];
    }

    /// The width of the first class that has a register of this name.
    constexpr unsigned bits_of_register(const text& name) const {
        const std::size_t id = target.catalog.class_with(name);
        return id == not_found ? 0 : target.registers.classes[id].bits;
    }

    /// The width of a whole register, as far as formulas can follow it.
    constexpr unsigned bits_of_unit(register_unit unit) const {
        const register_class_traits* classes = target.registers.classes;
        for (std::size_t id = 0; id < target.catalog.classes.size; ++id)
            if (classes[id].span == 1 && classes[id].units.contains(unit)) return whole_bits[id];
        return max_bits;
    }

    /// Whole registers are numbered before their parts.
    constexpr const text& name_of_unit(register_unit unit) const {
        for (const register_model& each : target.registers.registers)
            if (each.unit == unit) return each.name;
        return no_term.name;
    }

    /// The `hardwired` attribute for a register's unit, or `no_term`.
    constexpr const term& hardwiring(register_unit unit) const {
        for (const term* attribute : target.members.attributes) {
            if (attribute->kind != word::hardwired) continue;
            const text& name = attribute->children[0]->name;
            if (target.registers.has(name) && target.registers.named(name).unit == unit)
                return *attribute;
        }
        return no_term;
    }
};

constexpr void measure_registers(target_facts& facts) {
    const register_class_traits* classes = facts.target.registers.classes;
    const std::size_t count = facts.target.catalog.classes.size;
    for (std::size_t id = 0; id < count; ++id) {
        unsigned bits = classes[id].bits;
        for (std::size_t other = 0; other < count; ++other)
            if (classes[other].bits > bits && classes[other].span == classes[id].span &&
                !(classes[other].units & classes[id].units).empty())
                bits = classes[other].bits;
        facts.whole_bits[id] =
            static_cast<std::uint8_t>(bits < max_formula_bits ? bits : max_formula_bits);
    }
}

/// Adds the registers that recipes name as outputs.
constexpr void collect_recipe_outputs(const register_file& file, const term& at,
                                      register_set& outputs) {
    if (at.kind != word::emit) {
        if (at.kind == word::convention || at.kind == word::group)
            for (const term* child : at.children) collect_recipe_outputs(file, *child, outputs);
    } else if (at.children.size != 0 && at.children[0]->kind == word::instruction) {
        for (std::size_t i = 1;
             i <= at.children[0]->instruction->output_count && i < at.children.size; ++i)
            if (at.children[i]->kind == word::reg && file.has(at.children[i]->name))
                outputs |= file.units_of(at.children[i]->name);
    }
}

/// A reserved register that recipes overwrite holds nothing of value, unless it is the stack
/// pointer or the frame pointer.
constexpr register_set find_preserved(const target_model& target) {
    const register_file& file = target.registers;
    register_set scratch;
    register_set stack;
    for (const term* attribute : target.members.attributes) {
        if (!is_convention_word(*attribute, convention_word::whole)) continue;
        collect_recipe_outputs(file, *attribute, scratch);
        for_each_attribute(*attribute, [&](const term& part) {
            if (!is_convention_word(part, convention_word::stack_pointer) &&
                !is_convention_word(part, convention_word::frame_pointer))
                return;
            const text& name = part.children[part.children.size - 1]->name;
            if (file.has(name)) stack |= file.units_of(name);
        });
    }
    return file.reserved - (scratch - stack);
}

/// For a rule that produces a nonterminal, not counting the nonterminals among its operands.
constexpr unsigned own_dependences(const target_model& target, const rule_model& rule) {
    unsigned found =
        ((rule.source_effects | rule.hook_effects) & loads) != 0 ? on_memory_when_made : 0;
    if ((rule.results[0].value_class->effects & loads) != 0 || (found != 0 && rule.emits_with_hook))
        found |= on_memory_when_used;
    for (const step& each : rule.steps) {
        const instruction_model& form = *each.instruction;
        if (!form.is_form) continue;
        if (((form.pattern->summary | form.meaning_effects | form.declared.values) & loads) != 0)
            found |= on_memory_when_used;
        if (const state_set read = state_use_of(target, form).reads; (read.low | read.high) != 0)
            found |= on_named_registers;
    }
    for (const argument& given : rule.arguments)
        if (given.kind == argument_kind::reg) found |= on_named_registers;
    for (const capture& bound : rule.captures)
        if (bound.operand->kind == word::slot) found |= on_named_registers;
    return found;
}

/// Gives each nonterminal the dependences of those inside it. `contains` holds sets of class
/// numbers.
constexpr void inherit_dependences(target_facts& facts, const register_set* contains) {
    for (bool changed = true; changed;) {
        changed = false;
        for (std::size_t outer = 0; outer < facts.target.catalog.classes.size; ++outer) {
            for (const std::size_t inner : contains[outer]) {
                changed |= (facts.dependences[inner] & ~facts.dependences[outer]) != 0;
                facts.dependences[outer] |= facts.dependences[inner];
            }
        }
    }
}

constexpr target_facts gather_facts(const target_model& target) {
    target_facts facts{target};
    measure_registers(facts);
    facts.preserved = find_preserved(target);
    register_set contains[max_classes]{};
    facts.waives_check = waives_throughout(target.members, tag::wrong_value);
    facts.refuses_untested =
        target.members.edition >= 2 && !waives_throughout(target.members, tag::untested_rule);
    for (std::size_t i = 0; i < target.declared.rules.size; ++i) {
        const rule_model& rule = *target.declared.rules.items[i];
        if (rule.is_own_pattern && rule.alternative == 0) {
            const instruction_model& own = *rule.steps.items[0].instruction;
            if (const std::size_t number = target.number_of(own); number != not_found)
                (own.is_form ? facts.form_patterns : facts.instruction_patterns)[number] =
                    static_cast<std::uint16_t>(i + 1);
        }
        if (!produces_form(rule)) continue;
        const std::size_t produced = target.catalog.number_of(*rule.results[0].value_class);
        facts.dependences[produced] |= static_cast<std::uint8_t>(own_dependences(target, rule));
        for (const capture& bound : rule.captures)
            if (bound.operand->is_nonterminal())
                contains[produced] |= register_set::of(static_cast<register_unit>(
                    target.catalog.number_of(*bound.operand->value_class)));
        for (const step& each : rule.steps)
            if (!each.instruction->is_form &&
                (each.instruction->syntax->summary & has_machine_state) != 0)
                facts.may_write_flags[produced] = true;
    }
    inherit_dependences(facts, contains);
    return facts;
}

template <class Target>
inline constexpr target_facts facts_of = gather_facts(model_of<Target>);

} // namespace ctisel::inline v1::detail::semantics
