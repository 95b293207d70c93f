// What reading meanings needs to know of a target, gathered once.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/model/findings.hpp>
#include <ctisel/model/target.hpp>
#include <ctisel/support/bits.hpp>

namespace ctisel::inline v1::detail::semantics {

inline constexpr rule_model no_pattern{};

struct target_facts {
    const target_model& target;
    /// The position of an instruction's or a form's first pattern among the rules, plus one.
    std::uint16_t instruction_patterns[max_instructions]{};
    std::uint16_t form_patterns[max_forms]{};
    std::uint8_t whole_bits[max_classes]{}; ///< This is the width of each class's whole registers.
    bool may_write_flags[max_classes]{};    ///< Producing the nonterminal may write flags.
    bool waives_check = false;
    bool refuses_untested = false; ///< Edition 2 does, unless the target waives that.

    /// `no_pattern` if it has none.
    constexpr const rule_model& pattern_of(const instruction_model& instruction) const {
        const std::size_t number = target.number_of(instruction);
        if (number == not_found) return no_pattern;
        const unsigned place = (instruction.is_form ? form_patterns : instruction_patterns)[number];
        return place == 0 ? no_pattern : *target.members.rules.items[place - 1];
    }

    /// The width of the first class that has a register of this name.
    constexpr unsigned bits_of_register(const text& name) const {
        const std::size_t id = target.catalog.class_with(name);
        return id == not_found ? 0 : target.registers.classes[id].bits;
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
        facts.whole_bits[id] = static_cast<std::uint8_t>(bits < max_bits ? bits : max_bits);
    }
}

constexpr target_facts gather_facts(const target_model& target) {
    target_facts facts{target};
    measure_registers(facts);
    facts.waives_check = waives_throughout(target.members, tag::wrong_value);
    facts.refuses_untested =
        target.members.edition >= 2 && !waives_throughout(target.members, tag::untested_rule);
    for (std::size_t i = 0; i < target.members.rules.size; ++i) {
        const rule_model& rule = *target.members.rules.items[i];
        if (rule.is_own_pattern && rule.alternative == 0) {
            const instruction_model& own = *rule.steps.items[0].instruction;
            (own.is_form ? facts.form_patterns
                         : facts.instruction_patterns)[target.number_of(own)] =
                static_cast<std::uint16_t>(i + 1);
        }
        if (!produces_form(rule)) continue;
        for (const step& each : rule.steps)
            if (!each.instruction->is_form &&
                (each.instruction->syntax->summary & has_machine_state) != 0)
                facts.may_write_flags[target.catalog.number_of(*rule.results[0].value_class)] =
                    true;
    }
    return facts;
}

template <class Target>
inline constexpr target_facts facts_of = gather_facts(model_of<Target>);

} // namespace ctisel::inline v1::detail::semantics
