// What the checks for words without an effect share. The grammar lets a word stand wherever release
// 0.1 did, which is in more places than read it. These checks name the others.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/check/syntax.hpp>
#include <ctisel/model/convention_words.hpp>
#include <ctisel/model/flags.hpp>
#include <ctisel/model/tablegen.hpp>

namespace ctisel::inline v1::detail::ineffective {

inline constexpr word_set layered_words =
    words({word::scheduling, word::convention, word::hardwired});

constexpr const char* spelling_of_property(const term& property) {
    switch (property.which) {
    case loads: return "may_load";
    case stores: return "may_store";
    case side_effects: return "has_side_effects";
    case memory_flags: return property.value == 0 ? "no_effects" : "an effect";
    case traps: return "may_trap";
    case commutes: return "commutative";
    case takes_any_operands: return "variadic";
    case gives_any_results: return "variadic_results";
    case terminates: return "terminator";
    case terminates | falls_through: return "conditional_terminator";
    case calls: return "is_call";
    case returns | terminates: return "is_return";
    case casts_bits: return "is_bitcast";
    case chooses: return "chooses_operand";
    default: return "an effect";
    }
}

/// A word as the user wrote it, as far as its term tells.
constexpr text spelling_of_word(const term& attribute) {
    constexpr const char* of_conventions[] = {
        "convention",     "stack_pointer",        "stack_alignment",   "stack_word",
        "pair_alignment", "return_address_bytes", "stack_guard_bytes", "arguments_in",
        "results_in",     "overflows_into",       "callee_saved",      "link_register",
        "prefers",        "prefers_in_place",     "opposites"};
    constexpr const char* of_tablegen[] = {"checks_only", "typing", "borrowed", "no_inference"};
    constexpr const char* of_widths[] = {"", "widens", "narrows", "keeps_width"};
    if (attribute.where.line != 0) return attribute.name;
    if (attribute.kind == word::width_relation) return make_text(of_widths[attribute.which]);
    if (attribute.kind == word::property) return make_text(spelling_of_property(attribute));
    if (attribute.kind == word::tablegen) return make_text(of_tablegen[attribute.which]);
    if (is_convention_word(attribute, convention_word::recipe))
        return make_text(describe(static_cast<recipe_kind>(attribute.value)));
    if (attribute.kind == word::convention && attribute.which < std::size(of_conventions))
        return make_text(of_conventions[attribute.which]);
    return make_text(production_of(attribute.kind).spelling);
}

/// Whether a tag is ever reported in a way that a `waive` on this declaration could stop.
constexpr bool can_waive(const term& owner, tag kind) {
    using enum tag;
    const bool is_machine = owner.kind == word::instruction || owner.kind == word::form;
    const bool is_target = owner.kind == word::target;
    switch (kind) {
    case ineffective_attribute: return true;
    case missing_attribute:
    case duplicate_attribute:
    case unnamed_declaration:
    case unknown_tag:
    case unknown_edition:
    case invalid_restriction:
    case limit_exceeded:
    case unknown_instruction:
    case invalid_tie:
    case invalid_register_class:
    case recursive_nonterminal:
    case feature_conflict:
    case invalid_adaptor:
    case invalid_sink:
    case invalid_option:
    case type_ambiguous:
    case instruction_operand_count:
    case result_operand_not_in_source:
    case operand_not_in_pattern:
    case result_not_instruction:
    case result_count:
    case invalid_encoding:
    case not_in_target:
    case no_convention:
    case convention_alignment:
    case recipe_operands:
    case invalid_expansion:
    case invalid_peephole:
    case invalid_pool:
    case recipe_flags: return false;
    case unknown_register: return is_target || owner.kind == word::convention;
    case register_conflict: return is_target || is_machine || owner.kind == word::convention;
    case uncovered:
    case no_expansion:
    case coverage_unproven: return is_target;
    case duplicate_name:
    case source_operand_dead:
    case missing_feature: return is_target || owner.kind == word::rule;
    case conflict_has_side_effects:
    case conflict_may_store:
    case conflict_may_load:
    case cannot_infer_has_side_effects:
    case cannot_infer_may_store:
    case cannot_infer_may_load:
    case missing_early_clobber:
    case field_overlap:
    case field_gap:
    case field_overflow:
    case operand_not_encoded:
    case duplicate_encoding:
    case incomplete_model: return is_target || is_machine;
    case shadowed_rule:
    case ambiguous_rules:
    case zero_cost_cycle:
    case immediate_overflow:
    case immediate_unproven:
    case memory_width:
    case memory_count:
    case verify_has_side_effects:
    case verify_may_store:
    case verify_may_load:
        return is_target || owner.kind == word::rule ||
               find_attribute(owner, word::pattern).kind == word::pattern;
    default:
        return is_target || is_machine || owner.kind == word::rule ||
               owner.kind == word::convention;
    }
}

/// Reports the words of one named declaration, which is the one that may waive them.
struct word_reporter {
    reporter& out;
    const term& owner;

    constexpr void report_in(const text& place, const text& what, const text& reason = {}) const {
        out.report(owner,
                   {tag::ineffective_attribute, owner.name, owner.where, {what, place, reason}});
    }
    constexpr void report(const text& what, const text& reason = {}) const {
        report_in(make_text(owner.kind == word::convention ? "convention"
                                                           : production_of(owner.kind).spelling),
                  what, reason);
    }
    constexpr void report(const term& attribute, const text& reason = {}) const {
        report(spelling_of_word(attribute), reason);
    }

    /// Of some words only the last counts. `last` is the one seen so far, or `no_term`.
    constexpr void note_override(const term*& last, const term& attribute) const {
        if (last->kind != word::foreign) report(*last, text_of<"a later word overrides it">);
        last = &attribute;
    }

    /// `values` are the declaration's properties, once all of its words have been applied.
    constexpr void check_not_overridden(const term& property, unsigned values) const {
        if (property.which != 0 &&
            ((raw(property.value) ^ values) & property.which) == property.which)
            report(property, text_of<"a later word overrides it">);
    }

    constexpr void check_waiver(const term& waiver) const {
        for (const term* waived : waiver.children)
            if (!can_waive(owner, out.waived_tag(waived->name)))
                report_in(text_of<"its waive">, waived->name,
                          text_of<"that check cannot be waived there">);
    }

    /// For the words that every declaration takes. Only a target reads those of the optional
    /// layers.
    constexpr void check_common(const term& attribute) const {
        if (attribute.kind == word::waive) check_waiver(attribute);
        if (layered_words.contains(attribute.kind)) report(attribute);
    }
};

/// Whether a property adds one of the effects that are read in its place.
constexpr bool adds_effect(const term& property, unsigned read) {
    return (raw(property.value) & read) != 0;
}

} // namespace ctisel::inline v1::detail::ineffective
