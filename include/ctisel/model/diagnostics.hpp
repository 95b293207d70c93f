// The table of diagnostics, with one row for each tag.
#pragma once

#include <cstdint>
#include <ctisel/support/fixed_string.hpp>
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

    not_in_target,
    no_convention,
    convention_alignment,
    recipe_operands,
    recipe_flags,

    unknown_edition,
    untested_rule,
    missing_recipe,
    recipe_range,
    recipe_register,
    recipe_scratch,
    coverage_unproven,
    ineffective_attribute,
    invalid_restriction,
    missing_relocation,
    invalid_linking,
    invalid_expansion,
    no_expansion,
    cannot_adopt,
    invalid_peephole,
    invalid_pool,
};

namespace detail {

struct diagnostic {
    std::string_view slug;
    /// What is wrong, then a semicolon and what to do. `{0}` to `{2}` are the finding's details,
    /// `{a}` and `{b}` its values, and `{@}` the second culprit's place. What stands in square
    /// brackets is left out if a detail in it is empty.
    std::string_view sentence;
    bool is_tablegen_check = false; ///< Whether llvm-tblgen 19 makes this check too.

    constexpr explicit operator bool() const { return !slug.empty(); }
};

/// A plain comparison would make Clang add three lines about its operands.
template <tag Tag, tag Other>
inline constexpr bool is_not = Tag != Other;

/// Calling `diagnose` is a compile error unless `Raised` is `none`. In C++20 the message of an
/// assertion must be a literal, so each row spells out its tag and remedy for it, and the rest of
/// the sentence is shown through `Says`, since compilers print template arguments.
template <tag Raised, fixed_string... Says>
struct mistake {
    static constexpr diagnostic diagnose(tag wanted = Raised);
};

template <tag Raised, fixed_string... Says>
constexpr diagnostic mistake<Raised, Says...>::diagnose(tag wanted) {
    using enum tag;
    constexpr bool in_tablegen = true;
    // clang-format off
    switch (wanted) {
    case none: break;

    case misplaced_attribute:
        static_assert(is_not<Raised, misplaced_attribute>, "ctisel[misplaced-attribute]: move or remove it");
        return {"misplaced-attribute", "{0} cannot stand in {1}; move or remove it"};
    case missing_attribute:
        static_assert(is_not<Raised, missing_attribute>, "ctisel[missing-attribute]: add it");
        return {"missing-attribute", "{0} lacks an argument that it needs[, such as {1}]; add it"};
    case duplicate_attribute:
        static_assert(is_not<Raised, duplicate_attribute>, "ctisel[duplicate-attribute]: keep one");
        return {"duplicate-attribute", "{0} is given twice in {1}; keep one"};
    case ineffective_attribute:
        static_assert(is_not<Raised, ineffective_attribute>, "ctisel[ineffective-attribute]: move or remove it");
        return {"ineffective-attribute", "{0} has no effect in {1}[, as {2}]; move or remove it"};
    case unnamed_declaration:
        static_assert(is_not<Raised, unnamed_declaration>, "ctisel[unnamed-declaration]: write struct X : ... {}");
        return {"unnamed-declaration", "{0} is declared by an alias[, the one with {1}]; write struct X : ... {}"};
    case unknown_tag:
        static_assert(is_not<Raised, unknown_tag>, "ctisel[unknown-tag]: see docs/diagnostics.md for the tags");
        return {"unknown-tag", "it waives {0}, but no check has that tag; see docs/diagnostics.md for the tags"};
    case unknown_edition:
        static_assert(is_not<Raised, unknown_edition>, "ctisel[unknown-edition]: ask for edition 1 or 2");
        return {"unknown-edition", "this release does not have the edition that it asks for; ask for edition 1 or 2"};
    case invalid_restriction:
        static_assert(is_not<Raised, invalid_restriction>,
            "ctisel[invalid-restriction]: remove it, or list what it needs");
        return {"invalid-restriction",
            "restricted_to lists {0}, but no {1} is left for it; remove it, or list what it needs"};
    case duplicate_name:
        static_assert(is_not<Raised, duplicate_name>, "ctisel[duplicate-name]: rename one, or list it once");
        return {"duplicate-name", "the name {0}{@} is used twice; rename one, or list it once"};
    case limit_exceeded:
        static_assert(is_not<Raised, limit_exceeded>, "ctisel[limit-exceeded]: split or simplify it");
        return {"limit-exceeded", "it exceeds the limit of {0}[ for {1}]; split or simplify it"};
    case unknown_register:
        static_assert(is_not<Raised, unknown_register>, "ctisel[unknown-register]: check its name");
        return {"unknown-register", "there is no register {0}[ in {1}]; check its name"};
    case unknown_instruction:
        static_assert(is_not<Raised, unknown_instruction>, "ctisel[unknown-instruction]: add it to the target");
        return {"unknown-instruction", "it emits {0}{@}, which the target lacks; add it to the target"};
    case unknown_operand:
        static_assert(is_not<Raised, unknown_operand>, "ctisel[unknown-operand]: check its spelling");
        return {"unknown-operand",
            "{0} is not the name of an operand or temporary[, but its {1} uses it]; check its spelling"};
    case invalid_tie:
        static_assert(is_not<Raised, invalid_tie>, "ctisel[invalid-tie]: name one");
        return {"invalid-tie", "{0} is tied to {1}, which is not a register input of its own; name one"};
    case invalid_register_class:
        static_assert(is_not<Raised, invalid_register_class>, "ctisel[invalid-register-class]: correct its registers");
        return {"invalid-register-class", "the class needs {0}[ {1}]; correct its registers"};
    case recursive_nonterminal:
        static_assert(is_not<Raised, recursive_nonterminal>, "ctisel[recursive-nonterminal]: use a second nonterminal");
        return {"recursive-nonterminal", "it makes {0} part of itself; use a second nonterminal"};
    case feature_conflict:
        static_assert(is_not<Raised, feature_conflict>, "ctisel[feature-conflict]: drop one of them");
        return {"feature-conflict", "it enables {0}, which is excluded or needs a disabled feature; drop one of them"};
    case invalid_adaptor:
        static_assert(is_not<Raised, invalid_adaptor>, "ctisel[invalid-adaptor]: add it");
        return {"invalid-adaptor", "the IR adaptor lacks {0}; add it"};
    case invalid_sink:
        static_assert(is_not<Raised, invalid_sink>, "ctisel[invalid-sink]: add it");
        return {"invalid-sink", "the sink lacks {0}; add it"};
    case invalid_option:
        static_assert(is_not<Raised, invalid_option>,
            "ctisel[invalid-option]: use matcher::compact, matcher::fast or verified_elsewhere");
        return {"invalid-option",
            "this is not an option of select; use matcher::compact, matcher::fast or verified_elsewhere"};

    case type_contradiction:
        static_assert(is_not<Raised, type_contradiction>,
            "ctisel[type-contradiction]: change its class or the operation");
        return {"type-contradiction", "{0} cannot be both {1} and {2}; change its class or the operation", in_tablegen};
    case type_ambiguous:
        static_assert(is_not<Raised, type_ambiguous>, "ctisel[type-ambiguous]: state it, as in op::load<i32, p>");
        return {"type-ambiguous", "nothing settles the type of {0}; state it, as in op::load<i32, p>", in_tablegen};
    case node_operand_count:
        static_assert(is_not<Raised, node_operand_count>, "ctisel[node-operand-count]: see its signature");
        return {"node-operand-count", "{0} is given the wrong number of operands; see its signature", in_tablegen};
    case fragment_operand_count:
        static_assert(is_not<Raised, fragment_operand_count>, "ctisel[fragment-operand-count]: give one for each arg");
        return {"fragment-operand-count",
            "{0} is given the wrong number of operands; give one for each arg", in_tablegen};
    case instruction_operand_count:
        static_assert(is_not<Raised, instruction_operand_count>,
            "ctisel[instruction-operand-count]: give one for each input");
        return {"instruction-operand-count",
            "{0} is emitted with the wrong number of arguments; give one for each input", in_tablegen};
    case result_operand_not_in_source:
        static_assert(is_not<Raised, result_operand_not_in_source>,
            "ctisel[result-operand-not-in-source]: bind it or use another");
        return {"result-operand-not-in-source", "its source does not bind {0}; bind it or use another", in_tablegen};
    case source_operand_dead:
        static_assert(is_not<Raised, source_operand_dead>, "ctisel[source-operand-dead]: use it or waive this");
        return {"source-operand-dead", "its result ignores {0}; use it or waive this", in_tablegen};
    case operand_not_in_pattern:
        static_assert(is_not<Raised, operand_not_in_pattern>,
            "ctisel[operand-not-in-pattern]: use it there or drop it");
        return {"operand-not-in-pattern", "its pattern lacks the operand {0}; use it there or drop it", in_tablegen};
    case operand_not_in_list:
        static_assert(is_not<Raised, operand_not_in_list>, "ctisel[operand-not-in-list]: list it");
        return {"operand-not-in-list", "it uses {0}, which is not among its operands; list it", in_tablegen};
    case operand_class_mismatch:
        static_assert(is_not<Raised, operand_class_mismatch>, "ctisel[operand-class-mismatch]: make them agree");
        return {"operand-class-mismatch",
            "{0} is not of the kind or class wanted[: compare {1}][ with {2}]; make them agree", in_tablegen};
    case result_not_instruction:
        static_assert(is_not<Raised, result_not_instruction>, "ctisel[result-not-instruction]: emit an instruction");
        return {"result-not-instruction",
            "{0} is neither an instruction nor arithmetic on immediates; emit an instruction", in_tablegen};
    case result_count:
        static_assert(is_not<Raised, result_count>, "ctisel[result-count]: give one for each of the operation's");
        return {"result-count", "the number of results does not suit {0}; give one for each of the operation's"};

    case conflict_has_side_effects:
        static_assert(is_not<Raised, conflict_has_side_effects>, "ctisel[conflict-has-side-effects]: drop the flag");
        return {"conflict-has-side-effects",
            "its pattern has side effects, which {0}{@} denies; drop the flag", in_tablegen};
    case conflict_may_store:
        static_assert(is_not<Raised, conflict_may_store>, "ctisel[conflict-may-store]: drop the flag");
        return {"conflict-may-store",
            "its pattern differs from the may_store that {0}{@} declares; drop the flag", in_tablegen};
    case conflict_may_load:
        static_assert(is_not<Raised, conflict_may_load>, "ctisel[conflict-may-load]: drop the flag");
        return {"conflict-may-load", "its pattern loads, which {0}{@} denies; drop the flag", in_tablegen};
    case cannot_infer_has_side_effects:
        static_assert(is_not<Raised, cannot_infer_has_side_effects>,
            "ctisel[cannot-infer-has-side-effects]: add has_side_effects<...> or no_effects");
        return {"cannot-infer-has-side-effects",
            "no pattern shows whether it has side effects; add has_side_effects<...> or no_effects", in_tablegen};
    case cannot_infer_may_store:
        static_assert(is_not<Raised, cannot_infer_may_store>,
            "ctisel[cannot-infer-may-store]: add may_store<...> or no_effects");
        return {"cannot-infer-may-store",
            "no pattern shows whether it stores; add may_store<...> or no_effects", in_tablegen};
    case cannot_infer_may_load:
        static_assert(is_not<Raised, cannot_infer_may_load>,
            "ctisel[cannot-infer-may-load]: add may_load<...> or no_effects");
        return {"cannot-infer-may-load",
            "no pattern shows whether it loads; add may_load<...> or no_effects", in_tablegen};
    case verify_has_side_effects:
        static_assert(is_not<Raised, verify_has_side_effects>,
            "ctisel[verify-has-side-effects]: declare has_side_effects<>");
        return {"verify-has-side-effects",
            "it has side effects, but {0}{@} has none[ according to {1}]; declare has_side_effects<>", in_tablegen};
    case verify_may_store:
        static_assert(is_not<Raised, verify_may_store>, "ctisel[verify-may-store]: emit an instruction that does");
        return {"verify-may-store",
            "it stores, but {0}{@} does not[ according to {1}]; emit an instruction that does", in_tablegen};
    case verify_may_load:
        static_assert(is_not<Raised, verify_may_load>, "ctisel[verify-may-load]: declare may_load<>");
        return {"verify-may-load", "it loads, but {0}{@} does not[ according to {1}]; declare may_load<>", in_tablegen};

    case empty_guard:
        static_assert(is_not<Raised, empty_guard>, "ctisel[empty-guard]: widen them");
        return {"empty-guard", "no constant passes the guards[ on {0}]; widen them"};
    case immediate_overflow:
        static_assert(is_not<Raised, immediate_overflow>, "ctisel[immediate-overflow]: narrow the guard");
        return {"immediate-overflow",
            "operand {0} of {1}{@} cannot take {a}[, which it gets when {2} is {b}]; narrow the guard"};
    case immediate_unproven:
        static_assert(is_not<Raised, immediate_unproven>,
            "ctisel[immediate-unproven]: simplify the guard, or waive this");
        return {"immediate-unproven",
            "what it gives to operand {0} of {1}{@} cannot be shown to fit; simplify the guard, or waive this"};
    case memory_width:
        static_assert(is_not<Raised, memory_width>, "ctisel[memory-width]: emit an access of the same width");
        return {"memory-width", "the pattern {0} {a} bytes, but {1}{@} {0} {b}; emit an access of the same width"};
    case memory_count:
        static_assert(is_not<Raised, memory_count>, "ctisel[memory-count]: access memory once for each");
        return {"memory-count",
            "the number of {0} is {a} in the pattern but {b} in the result[, with {1}{@}]; "
            "access memory once for each"};
    case clobbered_state:
        static_assert(is_not<Raised, clobbered_state>, "ctisel[clobbered-state]: reorder the instructions");
        return {"clobbered-state", "{0}{@} overwrites {1} before {2} reads it; reorder the instructions"};
    case register_conflict:
        static_assert(is_not<Raised, register_conflict>, "ctisel[register-conflict]: fix one elsewhere");
        return {"register-conflict", "{0} and {1} both need the register {2}; fix one elsewhere"};
    case missing_early_clobber:
        static_assert(is_not<Raised, missing_early_clobber>,
            "ctisel[missing-early-clobber]: mark it early_clobber, or write it last");
        return {"missing-early-clobber",
            "{0} is written before the last read of {1}; mark it early_clobber, or write it last"};
    case missing_feature:
        static_assert(is_not<Raised, missing_feature>, "ctisel[missing-feature]: add that to the rule");
        return {"missing-feature", "it emits {0}{@}, which {1} {2}; add that to the rule"};

    case invalid_encoding:
        static_assert(is_not<Raised, invalid_encoding>, "ctisel[invalid-encoding]: see docs/encoding.md");
        return {"invalid-encoding", "its encoding has {0}[ {1}]; see docs/encoding.md"};
    case field_overlap:
        static_assert(is_not<Raised, field_overlap>, "ctisel[field-overlap]: correct its bits");
        return {"field-overlap", "the field at bits {a} to {b} overlaps another; correct its bits"};
    case field_gap:
        static_assert(is_not<Raised, field_gap>, "ctisel[field-gap]: add one");
        return {"field-gap", "no field covers bit {a} of a unit of {b} bits; add one"};
    case field_overflow:
        static_assert(is_not<Raised, field_overflow>, "ctisel[field-overflow]: widen the field or narrow the operand");
        return {"field-overflow",
            "a field of {b} bits cannot hold {a}[, which comes from {0}]; widen the field or narrow the operand"};
    case operand_not_encoded:
        static_assert(is_not<Raised, operand_not_encoded>,
            "ctisel[operand-not-encoded]: add a field for the other bits, or narrow the operand");
        return {"operand-not-encoded",
            "its encoding does not tell {a} from {b} in {0}; add a field for the other bits, or narrow the operand"};
    case duplicate_encoding:
        static_assert(is_not<Raised, duplicate_encoding>,
            "ctisel[duplicate-encoding]: correct one, or declare alias_of");
        return {"duplicate-encoding", "it can have the same bytes as {0}{@}; correct one, or declare alias_of"};

    case shadowed_rule:
        static_assert(is_not<Raised, shadowed_rule>, "ctisel[shadowed-rule]: make it cheaper, or remove it");
        return {"shadowed-rule", "it can never win against {0}{@}[ and {1}][ and {2}]; make it cheaper, or remove it"};
    case ambiguous_rules:
        static_assert(is_not<Raised, ambiguous_rules>,
            "ctisel[ambiguous-rules]: give one a priority or disjoint guards");
        return {"ambiguous-rules", "it ties with {0}{@}; give one a priority or disjoint guards"};
    case zero_cost_cycle:
        static_assert(is_not<Raised, zero_cost_cycle>, "ctisel[zero-cost-cycle]: give one a cost");
        return {"zero-cost-cycle",
            "it is in a cycle of chain rules that costs nothing[, with {0}{@}][ and {1}]; give one a cost"};
    case unproduced_nonterminal:
        static_assert(is_not<Raised, unproduced_nonterminal>,
            "ctisel[unproduced-nonterminal]: add a form or a rule for it");
        return {"unproduced-nonterminal", "nothing produces {0}[ for {1}]; add a form or a rule for it"};
    case uncovered:
        static_assert(is_not<Raised, uncovered>, "ctisel[uncovered]: add a rule for it");
        return {"uncovered", "{0} cannot be selected[ {1}][ {2}]; add a rule for it"};
    case coverage_unproven:
        static_assert(is_not<Raised, coverage_unproven>,
            "ctisel[coverage-unproven]: add a rule without guards, or waive this");
        return {"coverage-unproven",
            "the proof that every {0} can be selected is undecided; add a rule without guards, or waive this"};
    case no_expansion:
        static_assert(is_not<Raised, no_expansion>, "ctisel[no-expansion]: add a rule or an expansion");
        return {"no-expansion", "{0}[ {2}] needs {1}; add a rule or an expansion"};
    case cannot_adopt:
        static_assert(is_not<Raised, cannot_adopt>, "ctisel[cannot-adopt]: add what it needs, or write the rule");
        return {"cannot-adopt", "{0}; add what it needs, or write the rule"};
    case invalid_expansion:
        static_assert(is_not<Raised, invalid_expansion>, "ctisel[invalid-expansion]: see docs/legalizing.md");
        return {"invalid-expansion", "{0}[ {1}]; see docs/legalizing.md"};
    case invalid_peephole:
        static_assert(is_not<Raised, invalid_peephole>, "ctisel[invalid-peephole]: see docs/finalizing.md");
        return {"invalid-peephole", "it {0}[ {1}]; see docs/finalizing.md"};
    case invalid_pool:
        static_assert(is_not<Raised, invalid_pool>, "ctisel[invalid-pool]: see docs/finalizing.md");
        return {"invalid-pool", "it {0}[ {1}]; see docs/finalizing.md"};

    case wrong_value:
        static_assert(is_not<Raised, wrong_value>, "ctisel[wrong-value]: correct the rule or a meaning");
        return {"wrong-value", "{0}; correct the rule or a meaning"};
    case ill_typed_meaning:
        static_assert(is_not<Raised, ill_typed_meaning>, "ctisel[ill-typed-meaning]: state or convert them");
        return {"ill-typed-meaning",
            "in a meaning that it uses, the widths at {0} conflict or are unknown; state or convert them"};
    case untested_rule:
        static_assert(is_not<Raised, untested_rule>, "ctisel[untested-rule]: make it testable, or waive the check");
        return {"untested-rule", "it cannot be tested, since {0}[ ({1})]; make it testable, or waive the check"};

    case overlapping_instrw:
        static_assert(is_not<Raised, overlapping_instrw>, "ctisel[overlapping-instrw]: keep one");
        return {"overlapping-instrw", "two of its overrides cover {0}; keep one", in_tablegen};
    case instregex_no_match:
        static_assert(is_not<Raised, instregex_no_match>, "ctisel[instregex-no-match]: correct it");
        return {"instregex-no-match", "the name pattern {0}[, {1},] matches no instruction; correct it", in_tablegen};
    case duplicate_itinerary_class:
        static_assert(is_not<Raised, duplicate_itinerary_class>, "ctisel[duplicate-itinerary-class]: keep one");
        return {"duplicate-itinerary-class", "it maps the itinerary {0} twice; keep one", in_tablegen};
    case multiple_aliases:
        static_assert(is_not<Raised, multiple_aliases>, "ctisel[multiple-aliases]: keep one");
        return {"multiple-aliases", "it has two aliases for {0}; keep one", in_tablegen};
    case multiple_variants:
        static_assert(is_not<Raised, multiple_variants>, "ctisel[multiple-variants]: keep one");
        return {"multiple-variants", "it gives {0} two variants or sequences; keep one", in_tablegen};
    case alias_of_alias:
        static_assert(is_not<Raised, alias_of_alias>, "ctisel[alias-of-alias]: name the final one");
        return {"alias-of-alias", "it is aliased to {0}, which has an alias itself; name the final one", in_tablegen};
    case alias_kind_mismatch:
        static_assert(is_not<Raised, alias_kind_mismatch>, "ctisel[alias-kind-mismatch]: use one kind");
        return {"alias-kind-mismatch",
            "it is aliased to {0}, but one is a write and the other a read; use one kind", in_tablegen};
    case incomplete_model:
        static_assert(is_not<Raised, incomplete_model>, "ctisel[incomplete-model]: give it a timing, or no_timing");
        return {"incomplete-model",
            "the complete model {0} does not describe it; give it a timing, or no_timing", in_tablegen};
    case undefined_model:
        static_assert(is_not<Raised, undefined_model>, "ctisel[undefined-model]: add one");
        return {"undefined-model", "no processor of the target uses this model; add one", in_tablegen};
    case missing_sched_model:
        static_assert(is_not<Raised, missing_sched_model>, "ctisel[missing-sched-model]: add it to one");
        return {"missing-sched-model", "no model lists {0}; add it to one", in_tablegen};
    case no_resources_for_readwrite:
        static_assert(is_not<Raised, no_resources_for_readwrite>,
            "ctisel[no-resources-for-readwrite]: add a write_res or a read_advance");
        return {"no-resources-for-readwrite",
            "it does not describe {0}; add a write_res or a read_advance", in_tablegen};
    case no_units_for_kind:
        static_assert(is_not<Raised, no_units_for_kind>, "ctisel[no-units-for-kind]: list them in the model");
        return {"no-units-for-kind", "it has no units for {0}; list them in the model", in_tablegen};
    case multiple_units_for_kind:
        static_assert(is_not<Raised, multiple_units_for_kind>, "ctisel[multiple-units-for-kind]: keep one");
        return {"multiple-units-for-kind", "{1} and {2} are both units of {0}; keep one", in_tablegen};
    case overlapping_groups:
        static_assert(is_not<Raised, overlapping_groups>, "ctisel[overlapping-groups]: add one");
        return {"overlapping-groups", "{0} and {1} overlap with no group around both; add one", in_tablegen};
    case group_as_super:
        static_assert(is_not<Raised, group_as_super>, "ctisel[group-as-super]: name a resource");
        return {"group-as-super", "its super, {0}, is a group; name a resource", in_tablegen};
    case release_cycles_length:
        static_assert(is_not<Raised, release_cycles_length>, "ctisel[release-cycles-length]: give one for each");
        return {"release-cycles-length",
            "its cycles on {0} do not match its resources; give one for each", in_tablegen};
    case acquire_after_release:
        static_assert(is_not<Raised, acquire_after_release>, "ctisel[acquire-after-release]: swap the cycles");
        return {"acquire-after-release", "it acquires {0} after releasing it; swap the cycles", in_tablegen};
    case unused_valid_write:
        static_assert(is_not<Raised, unused_valid_write>, "ctisel[unused-valid-write]: remove it from valid_writes");
        return {"unused-valid-write",
            "it is a valid write that no instruction uses; remove it from valid_writes", in_tablegen};
    case duplicate_writeres:
        static_assert(is_not<Raised, duplicate_writeres>, "ctisel[duplicate-writeres]: keep one");
        return {"duplicate-writeres", "it describes {0} twice; keep one"};
    case resources_on_both_alias_sides:
        static_assert(is_not<Raised, resources_on_both_alias_sides>, "ctisel[resources-on-both-alias-sides]: keep one");
        return {"resources-on-both-alias-sides", "it describes both {0} and its alias {1}; keep one"};
    case operand_without_timing:
        static_assert(is_not<Raised, operand_without_timing>, "ctisel[operand-without-timing]: add sched::on for it");
        return {"operand-without-timing", "other outputs have named writes, but not {0}; add sched::on for it"};

    case not_in_target:
        static_assert(is_not<Raised, not_in_target>, "ctisel[not-in-target]: add it to the target");
        return {"not-in-target", "{0} is not a member of the target; add it to the target"};
    case missing_relocation:
        static_assert(is_not<Raised, missing_relocation>,
            "ctisel[missing-relocation]: add a linking::call or a linking::address for it");
        return {"missing-relocation",
            "it encodes a symbol, but has no relocation type; add a linking::call or a linking::address for it"};
    case invalid_linking:
        static_assert(is_not<Raised, invalid_linking>, "ctisel[invalid-linking]: see docs/objects.md");
        return {"invalid-linking", "its linking facts {0}[ {1}]; see docs/objects.md"};
    case no_convention:
        static_assert(is_not<Raised, no_convention>, "ctisel[no-convention]: add a convention<...> to its attributes");
        return {"no-convention", "it has no calling convention; add a convention<...> to its attributes"};
    case convention_alignment:
        static_assert(is_not<Raised, convention_alignment>, "ctisel[convention-alignment]: use a power of two");
        return {"convention-alignment", "its {0} is {a}; use a power of two"};
    case recipe_operands:
        static_assert(is_not<Raised, recipe_operands>,
            "ctisel[recipe-operands]: give each operand, outputs first, as docs/backend.md says");
        return {"recipe-operands",
            "a recipe's emit does not match {0}{@}; give each operand, outputs first, as docs/backend.md says"};
    case recipe_flags:
        static_assert(is_not<Raised, recipe_flags>, "ctisel[recipe-flags]: keep the flags, or list them in clobbers");
        return {"recipe-flags",
            "{0}{@} changes a flag, but a copy, spill or reload may follow a compare; "
            "keep the flags, or list them in clobbers"};
    case missing_recipe:
        static_assert(is_not<Raised, missing_recipe>, "ctisel[missing-recipe]: add it");
        return {"missing-recipe", "it lacks {0}[<{1}>][ for {2}], which some function would need; add it"};
    case recipe_range:
        static_assert(is_not<Raised, recipe_range>, "ctisel[recipe-range]: add one, or state a smaller frame_limit");
        return {"recipe-range",
            "no {0}[<{1}>][ for {2}] serves {a} bytes, and a frame may have {b}; "
            "add one, or state a smaller frame_limit"};
    case recipe_register:
        static_assert(is_not<Raised, recipe_register>,
            "ctisel[recipe-register]: keep to the operand's class, tie and fixed register");
        return {"recipe-register",
            "a recipe gives operand {0} of {1}{@} what it cannot take[, such as {2}]; "
            "keep to the operand's class, tie and fixed register"};
    case recipe_scratch:
        static_assert(is_not<Raised, recipe_scratch>,
            "ctisel[recipe-scratch]: use a reserved register that has no role");
        return {"recipe-scratch",
            "its {0}[<{1}>] writes {2}, which may be in use; use a reserved register that has no role"};
    }
    // clang-format on
    return {"", "nothing is wrong; carry on"};
}

/// The row of a tag. It converts to false for `none`, and past the last tag.
constexpr diagnostic diagnostic_for(tag wanted) { return mistake<tag::none>::diagnose(wanted); }

/// It is `none` if no tag has that slug.
constexpr tag tag_named(std::string_view name) {
    for (std::uint8_t number = 1; const diagnostic row = diagnostic_for(tag{number}); ++number)
        if (row.slug == name) return tag{number};
    return tag::none;
}

} // namespace detail

constexpr std::string_view slug(tag of) {
    return of == tag::none ? "none" : detail::diagnostic_for(of).slug;
}

} // namespace ctisel::inline v1
