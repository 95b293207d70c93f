// A mistake in a target, as a value.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/model/text.hpp>
#include <string_view>

namespace ctisel::inline v1 {

/// The kind of a finding. Its `slug` is stable, and is what `waive` takes.
enum class tag : std::uint8_t {
    none,

    misplaced_attribute,
    missing_attribute,
    duplicate_attribute,
    unnamed_declaration,
    unknown_tag,
    duplicate_name,
    limit_exceeded,
    unknown_register,
    unknown_instruction,
    unknown_operand,
    invalid_tie,
    invalid_register_class,
    recursive_nonterminal,
    feature_conflict,
    invalid_adaptor,
    invalid_sink,
    invalid_option,

    type_contradiction,
    type_ambiguous,
    node_operand_count,
    fragment_operand_count,
    instruction_operand_count,
    result_operand_not_in_source,
    source_operand_dead,
    operand_not_in_pattern,
    operand_not_in_list,
    operand_class_mismatch,
    result_not_instruction,
    result_count,

    conflict_has_side_effects,
    conflict_may_store,
    conflict_may_load,
    cannot_infer_has_side_effects,
    cannot_infer_may_store,
    cannot_infer_may_load,
    verify_has_side_effects,
    verify_may_store,
    verify_may_load,

    empty_guard,
    immediate_overflow,
    immediate_unproven,
    memory_width,
    memory_count,
    clobbered_state,
    register_conflict,
    missing_early_clobber,
    missing_feature,

    invalid_encoding,
    field_overlap,
    field_gap,
    field_overflow,
    operand_not_encoded,
    duplicate_encoding,

    shadowed_rule,
    ambiguous_rules,
    zero_cost_cycle,
    unproduced_nonterminal,
    uncovered,

    wrong_value,
    ill_typed_meaning,

    overlapping_instrw,
    instregex_no_match,
    duplicate_itinerary_class,
    multiple_aliases,
    multiple_variants,
    alias_of_alias,
    alias_kind_mismatch,
    incomplete_model,
    undefined_model,
    missing_sched_model,
    no_resources_for_readwrite,
    no_units_for_kind,
    multiple_units_for_kind,
    overlapping_groups,
    group_as_super,
    release_cycles_length,
    acquire_after_release,
    unused_valid_write,
    duplicate_writeres,
    resources_on_both_alias_sides,
    operand_without_timing,
};

namespace detail {

/// In the order of `tag`.
inline constexpr std::string_view slugs[] = {
    "none",

    "misplaced-attribute",
    "missing-attribute",
    "duplicate-attribute",
    "unnamed-declaration",
    "unknown-tag",
    "duplicate-name",
    "limit-exceeded",
    "unknown-register",
    "unknown-instruction",
    "unknown-operand",
    "invalid-tie",
    "invalid-register-class",
    "recursive-nonterminal",
    "feature-conflict",
    "invalid-adaptor",
    "invalid-sink",
    "invalid-option",

    "type-contradiction",
    "type-ambiguous",
    "node-operand-count",
    "fragment-operand-count",
    "instruction-operand-count",
    "result-operand-not-in-source",
    "source-operand-dead",
    "operand-not-in-pattern",
    "operand-not-in-list",
    "operand-class-mismatch",
    "result-not-instruction",
    "result-count",

    "conflict-has-side-effects",
    "conflict-may-store",
    "conflict-may-load",
    "cannot-infer-has-side-effects",
    "cannot-infer-may-store",
    "cannot-infer-may-load",
    "verify-has-side-effects",
    "verify-may-store",
    "verify-may-load",

    "empty-guard",
    "immediate-overflow",
    "immediate-unproven",
    "memory-width",
    "memory-count",
    "clobbered-state",
    "register-conflict",
    "missing-early-clobber",
    "missing-feature",

    "invalid-encoding",
    "field-overlap",
    "field-gap",
    "field-overflow",
    "operand-not-encoded",
    "duplicate-encoding",

    "shadowed-rule",
    "ambiguous-rules",
    "zero-cost-cycle",
    "unproduced-nonterminal",
    "uncovered",

    "wrong-value",
    "ill-typed-meaning",

    "overlapping-instrw",
    "instregex-no-match",
    "duplicate-itinerary-class",
    "multiple-aliases",
    "multiple-variants",
    "alias-of-alias",
    "alias-kind-mismatch",
    "incomplete-model",
    "undefined-model",
    "missing-sched-model",
    "no-resources-for-readwrite",
    "no-units-for-kind",
    "multiple-units-for-kind",
    "overlapping-groups",
    "group-as-super",
    "release-cycles-length",
    "acquire-after-release",
    "unused-valid-write",
    "duplicate-writeres",
    "resources-on-both-alias-sides",
    "operand-without-timing",
};

} // namespace detail

constexpr std::string_view slug(tag of) { return detail::slugs[static_cast<std::size_t>(of)]; }

struct finding {
    ctisel::tag tag;
    text subject; ///< The declaration at fault.
    location where;
    text details[3];          ///< The other names involved; their meaning depends on the tag.
    location other{};         ///< Where a second culprit stands, if there is one.
    std::int64_t values[2]{}; ///< Counts, widths or a counterexample, likewise by the tag.

    constexpr explicit operator bool() const { return tag != ctisel::tag::none; }

    constexpr finding with(location second_culprit) const {
        finding copy = *this;
        copy.other = second_culprit;
        return copy;
    }
    constexpr finding showing(std::int64_t first, std::int64_t second = 0) const {
        finding copy = *this;
        copy.values[0] = first;
        copy.values[1] = second;
        return copy;
    }
};

namespace detail {

constexpr bool is_slug(const text& name) {
    for (const std::string_view known : slugs)
        if (known.size() == name.size && name == known) return known != slug(tag::none);
    return false;
}

/// What every lowered declaration has.
struct declaration_model {
    text name;
    location where;
    finding problem; ///< The first mistake met while lowering. The rest is then not to be used.

    constexpr finding blame(tag kind, text a = {}, text b = {}, text c = {}) const {
        return {kind, name, where, {a, b, c}};
    }
    constexpr void fail(tag kind, text a = {}, text b = {}, text c = {}) {
        if (problem.tag == tag::none) problem = blame(kind, a, b, c);
    }
};

} // namespace detail
} // namespace ctisel::inline v1
