// Infers mayLoad, mayStore and hasSideEffects by the rules of LLVM's TableGen. An instruction takes
// the flags that it does not declare from the first source that describes it: its meaning if it has
// no pattern, then its own pattern, then a rule that emits it alone. A second pass verifies that
// each effect of every rule's source is on something that the rule emits, so no effect is lost.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/model/findings.hpp>

namespace ctisel::inline v1 {

/// Where the flags that an instruction does not declare came from.
enum class flag_origin : std::uint8_t { declared, pattern, meaning, rule, guessed };

namespace detail {

inline constexpr std::uint16_t memory_flags = loads | stores | side_effects;
inline constexpr std::uint16_t control_flags = traps | terminates | falls_through | calls |
                                               returns | counts_named_arguments | jumps_to_address;

/// The three flags in the order that TableGen reports them, with their tags.
struct checked_flag {
    property bit;
    tag conflict;
    tag cannot_infer;
    tag verify;
};
inline constexpr checked_flag checked_flags[] = {
    {side_effects, tag::conflict_has_side_effects, tag::cannot_infer_has_side_effects,
     tag::verify_has_side_effects},
    {stores, tag::conflict_may_store, tag::cannot_infer_may_store, tag::verify_may_store},
    {loads, tag::conflict_may_load, tag::cannot_infer_may_load, tag::verify_may_load},
};

struct instruction_flags {
    std::uint16_t properties;
    flag_origin origin;
    /// It is the rule that they came from, or else the instruction.
    const declaration_model* source;
};

/// What forms may do, and so what an operand of a nonterminal may do.
struct form_effects {
    std::uint16_t forms[max_forms];
    std::uint16_t classes[max_classes];
    std::uint16_t of_any_class;

    constexpr std::uint16_t of_operands(const target_model& target,
                                        const instruction_model& instruction) const {
        std::uint16_t effects = 0;
        if (of_any_class == 0) return effects;
        for (const operand_model* operand : instruction.operands)
            if (operand->kind == word::in)
                effects |= classes[target.catalog.number_of(*operand->value_class)];
        return effects;
    }
};

/// Forms nest, so this repeats until nothing changes.
constexpr form_effects infer_form_effects(const target_model& target) {
    form_effects found{};
    for (std::size_t id = 0; id < target.catalog.classes.size; ++id)
        found.of_any_class |= found.classes[id] = target.catalog.classes[id]->effects;
    for (bool changed = true; changed;) {
        changed = false;
        for (const instruction_model* each : target.declared.forms) {
            const instruction_model& form = *each;
            const auto effects = static_cast<std::uint16_t>(
                (form.pattern->summary | form.meaning_effects | form.declared.values |
                 found.of_operands(target, form)) &
                (memory_flags | traps));
            std::uint16_t& of_class = found.classes[target.catalog.number_of(*form.produces)];
            changed |= (effects & ~of_class) != 0;
            found.of_any_class |= of_class |= effects;
            if (const std::size_t id = target.number_of(form); id != not_found)
                found.forms[id] = effects;
        }
    }
    return found;
}

template <class Target>
inline constexpr form_effects form_effects_of = infer_form_effects(model_of<Target>);

struct inferred_flags : form_effects {
    instruction_flags instructions[max_instructions]; ///< In the order of `opcode_table`.
    finding_list findings;
};

/// What the operations and the complex operands in a rule's source may do.
constexpr std::uint16_t source_effects(const target_model& target, const inferred_flags& flags,
                                       const rule_model& rule) {
    std::uint16_t effects = rule.source_effects;
    if (flags.of_any_class == 0) return effects;
    for (const capture& bound : rule.captures)
        if (bound.operand->kind == word::in)
            effects |= flags.classes[target.catalog.number_of(*bound.operand->value_class)];
    return effects;
}

/// The step of a result's only instruction, not counting forms. It is `not_found` if there is no
/// such step.
constexpr std::size_t sole_instruction(const rule_model& rule) {
    std::size_t found = not_found;
    for (std::size_t i = 0; i < rule.steps.size; ++i) {
        if (rule.steps.items[i].instruction->is_form) continue;
        if (found != not_found) return not_found;
        found = i;
    }
    return found;
}

/// A bitcast of a register, and nothing more.
constexpr bool is_plain_bitcast(const rule_model& rule) {
    const term& root = *rule.nodes.items[0].source;
    return rule.nodes.size == 2 && root.kind == word::operation &&
           (root.operation->id == operation_id::bitcast || root.operation->has(casts_bits)) &&
           rule.nodes[1].source->kind == word::in;
}

/// A declared `may_store` must agree with the source. The other two flags may also be declared
/// true where the source lacks them.
constexpr void take_flags(reporter& out, inferred_flags& flags, std::size_t number,
                          const declaration_model& source, unsigned effects, flag_origin origin) {
    const instruction_model& instruction = *out.target.instructions.items[number];
    const declared_properties declared = instruction.declared;
    const unsigned conflicts = declared.stated & (declared.values ^ effects) & (effects | stores);
    if ((conflicts & memory_flags) != 0) {
        for (const checked_flag& flag : checked_flags)
            if ((conflicts & flag.bit) != 0)
                out.report(*instruction.syntax,
                           source.blame(flag.conflict, instruction.name).with(instruction.where));
    }
    instruction_flags& own = flags.instructions[number];
    own.properties |= static_cast<std::uint16_t>(effects & (memory_flags | control_flags));
    // With all three declared nothing is inferred, and so every later rule is checked too.
    if ((declared.stated & memory_flags) == memory_flags) return;
    own.origin = origin;
    own.source = &source;
}

constexpr void infer_from_rule(reporter& out, inferred_flags& flags, const rule_model& rule) {
    const std::size_t step = sole_instruction(rule);
    if (step == not_found || has_tablegen_word(*rule.syntax, tablegen_word::no_inference)) return;
    const instruction_model& instruction = *rule.steps.items[step].instruction;
    const std::size_t number = out.target.instructions.find(instruction.name.hash);
    if (number == not_found || flags.instructions[number].origin != flag_origin::declared) return;
    std::uint16_t effects = source_effects(out.target, flags, rule);
    if (rule.is_own_pattern) {
        effects |= instruction.meaning_effects;
        if ((effects & memory_flags) == 0 && is_plain_bitcast(rule))
            flags.instructions[number].properties |= casts_bits;
    }
    take_flags(out, flags, number, rule, effects,
               rule.is_own_pattern ? flag_origin::pattern : flag_origin::rule);
}

constexpr void guess_unset(reporter& out, inferred_flags& flags) {
    const bool guesses = out.target.members.has_attribute(word::guess_flags);
    for (std::size_t i = 0; i < out.target.instructions.size; ++i) {
        instruction_flags& own = flags.instructions[i];
        const instruction_model& instruction = *out.target.instructions.items[i];
        const unsigned unset = memory_flags & ~unsigned{instruction.declared.stated};
        if (own.origin != flag_origin::declared || unset == 0) continue;
        own.origin = flag_origin::guessed;
        own.properties |= static_cast<std::uint16_t>(unset & side_effects);
        for (const checked_flag& flag : checked_flags)
            if (!guesses && (unset & flag.bit) != 0)
                out.report(*instruction.syntax, instruction.blame(flag.cannot_infer));
    }
}

constexpr inferred_flags infer_flags(const target_model& target, const form_effects& of_forms) {
    inferred_flags flags{of_forms, {}, {}};
    reporter out{target};
    for (std::size_t i = 0; i < target.instructions.size; ++i) {
        const instruction_model& instruction = *target.instructions.items[i];
        flags.instructions[i] = {instruction.declared.values, flag_origin::declared, &instruction};
        if (instruction.has_meaning && instruction.pattern->kind != word::pattern)
            take_flags(out, flags, i, instruction,
                       instruction.meaning_effects | flags.of_operands(target, instruction),
                       flag_origin::meaning);
    }
    // A restriction may drop the only rule that describes an instruction which a recipe emits.
    for (const rule_model* rule : target.declared.rules)
        if (rule->is_own_pattern) infer_from_rule(out, flags, *rule);
    for (const rule_model* rule : target.declared.rules)
        if (!rule->is_own_pattern) infer_from_rule(out, flags, *rule);
    guess_unset(out, flags);
    flags.findings = out.found;
    return flags;
}

/// Each effect of a rule's source must be on some instruction of its result.
constexpr void verify_flags(reporter& out, const inferred_flags& flags, const rule_model& rule) {
    unsigned wanted = source_effects(out.target, flags, rule) & memory_flags;
    if ((wanted & stores) != 0) wanted &= ~unsigned{loads};
    if ((wanted & side_effects) != 0) wanted &= ~unsigned{stores};
    if (wanted == 0) return;

    unsigned present = rule.hook_effects;
    std::size_t blamed = not_found;
    for (const step& each : rule.steps) {
        const std::size_t number = out.target.number_of(*each.instruction);
        if (!each.instruction->is_form) blamed = number;
        present |=
            each.instruction->is_form ? flags.forms[number] : flags.instructions[number].properties;
    }
    if (blamed == not_found && !rule.emits_with_hook) return;
    for (const checked_flag& flag : checked_flags) {
        if ((wanted & ~present & flag.bit) == 0) continue;
        out.report(*rule.syntax,
                   blamed == not_found
                       ? rule.blame(flag.verify, text_of<"emit_with">)
                       : rule.blame(flag.verify, out.target.instructions[blamed]->name,
                                    flags.instructions[blamed].source->name)
                             .with(out.target.instructions[blamed]->where));
    }
}

template <class Target>
inline constexpr inferred_flags flags_of = infer_flags(model_of<Target>, form_effects_of<Target>);

} // namespace detail
} // namespace ctisel::inline v1
