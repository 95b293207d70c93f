// What each finding says, in words.
#pragma once

#include <ctisel/model/finding.hpp>
#include <string_view>

namespace ctisel::inline v1::detail {

/// What is wrong, then a semicolon and what to do. `{0}` to `{2}` are the finding's details, `{a}`
/// and `{b}` its values, and `{@}` the second culprit's place. What stands in square brackets is
/// left out if a detail in it is empty.
constexpr std::string_view sentence_for(tag kind) {
    using enum tag;
    // clang-format off
    switch (kind) {
    case none: return "nothing is wrong; carry on";
    case misplaced_attribute: return "{0} cannot stand in {1}; move or remove it";
    case missing_attribute: return "{0} lacks an argument that it needs[, such as {1}]; add it";
    case duplicate_attribute: return "{0} is given twice in {1}; keep one";
    case unnamed_declaration: return "an alias stands for a named {0}[, the one with {1}]; write struct X : {0}<...> {}";
    case unknown_tag: return "it waives {0}, but no check has that tag; see docs/diagnostics.md for the tags";
    case duplicate_name: return "the name {0}{@} is used twice; rename one, or list it once";
    case limit_exceeded: return "it exceeds the limit of {0}[ for {1}]; split or simplify it";
    case unknown_register: return "there is no register {0}[ in {1}]; check its name";
    case unknown_instruction: return "it emits {0}{@}, which the target lacks; add it to the target";
    case unknown_operand: return "{0} is not the name of an operand or temporary[, but its {1} uses it]; check its spelling";
    case invalid_tie: return "{0} is tied to {1}, which is not a register input of its own; name one";
    case invalid_register_class: return "the class needs {0}[ {1}]; correct its registers";
    case recursive_nonterminal: return "it makes {0} part of itself; use a second nonterminal";
    case feature_conflict: return "it enables {0}, which is excluded or needs a disabled feature; drop one of them";
    case invalid_adaptor: return "the IR adaptor lacks {0}; add it";
    case invalid_sink: return "the sink lacks {0}; add it";
    case invalid_option: return "this is not an option of select; use matcher::compact, matcher::fast or verified_elsewhere";

    case type_contradiction: return "{0} cannot be both {1} and {2}; change its class or the operation";
    case type_ambiguous: return "nothing settles the type of {0}; state it, as in op::load<i32, p>";
    case node_operand_count: return "{0} is given the wrong number of operands; see its signature";
    case fragment_operand_count: return "{0} is given the wrong number of operands; give one for each arg";
    case instruction_operand_count: return "{0} is emitted with the wrong number of arguments; give one for each input";
    case result_operand_not_in_source: return "its source does not bind {0}; bind it or use another";
    case source_operand_dead: return "its result ignores {0}; use it or waive this";
    case operand_not_in_pattern: return "its pattern lacks the operand {0}; use it there or drop it";
    case operand_not_in_list: return "it uses {0}, which is not among its operands; list it";
    case operand_class_mismatch: return "{0} is not of the kind or class wanted[: compare {1}][ with {2}]; make them agree";
    case result_not_instruction: return "{0} is neither an instruction nor arithmetic on immediates; emit an instruction";
    case result_count: return "the number of results does not suit {0}; give one for each of the operation's";

    case conflict_has_side_effects: return "its pattern has side effects, which {0}{@} denies; drop the flag";
    case conflict_may_store: return "its pattern differs from the may_store that {0}{@} declares; drop the flag";
    case conflict_may_load: return "its pattern loads, which {0}{@} denies; drop the flag";
    case cannot_infer_has_side_effects: return "no pattern shows whether it has side effects; add has_side_effects<...> or no_effects";
    case cannot_infer_may_store: return "no pattern shows whether it stores; add may_store<...> or no_effects";
    case cannot_infer_may_load: return "no pattern shows whether it loads; add may_load<...> or no_effects";
    case verify_has_side_effects: return "it has side effects, but {0}{@} has none[ according to {1}]; declare has_side_effects<>";
    case verify_may_store: return "it stores, but {0}{@} does not[ according to {1}]; emit an instruction that does";
    case verify_may_load: return "it loads, but {0}{@} does not[ according to {1}]; declare may_load<>";

    case empty_guard: return "no constant passes the guards[ on {0}]; widen them";
    case immediate_overflow: return "operand {0} of {1}{@} cannot take {a}[, which it gets when {2} is {b}]; narrow the guard";
    case immediate_unproven: return "what it gives to operand {0} of {1}{@} cannot be shown to fit; simplify the guard, or waive this";
    case memory_width: return "the pattern {0} {a} bytes, but {1}{@} {0} {b}; emit an access of the same width";
    case memory_count: return "the number of {0} is {a} in the pattern but {b} in the result[, with {1}{@}]; access memory once for each";
    case clobbered_state: return "{0}{@} overwrites {1} before {2} reads it; reorder the instructions";
    case register_conflict: return "{0} and {1} both need the register {2}; fix one elsewhere";
    case missing_early_clobber: return "{0} is written before the last read of {1}; mark it early_clobber, or write it last";
    case missing_feature: return "it emits {0}{@}, which {1} {2}; add {1}<{2}> to the rule";

    case invalid_encoding: return "its encoding has {0}[ {1}]; see docs/encoding.md";
    case field_overlap: return "the field at bits {a} to {b} overlaps another; correct its bits";
    case field_gap: return "no field covers bit {a} of a unit of {b} bits; add one";
    case field_overflow: return "a field of {b} bits cannot hold {a}[, which comes from {0}]; widen the field or narrow the operand";
    case operand_not_encoded: return "its encoding does not tell {a} from {b} in {0}; add a field for the other bits, or narrow the operand";
    case duplicate_encoding: return "it can have the same bytes as {0}{@}; correct one, or declare alias_of<{0}>";

    case shadowed_rule: return "it can never win against {0}{@}[ and {1}][ and {2}]; make it cheaper, or remove it";
    case ambiguous_rules: return "it ties with {0}{@}; give one a priority or disjoint guards";
    case zero_cost_cycle: return "it is in a cycle of chain rules that costs nothing[, with {0}{@}][ and {1}]; give one a cost";
    case unproduced_nonterminal: return "nothing produces {0}[ for {1}]; add a form or a rule for it";
    case uncovered: return "{0} cannot be selected[ {1}][ {2}]; add a rule for it";

    case wrong_value: return "{0}; correct the rule or a meaning";
    case ill_typed_meaning: return "in a meaning that it uses, the widths at {0} conflict or are unknown; state or convert them";

    case overlapping_instrw: return "two of its overrides cover {0}; keep one";
    case instregex_no_match: return "the name pattern {0}[, {1},] matches no instruction; correct it";
    case duplicate_itinerary_class: return "it maps the itinerary {0} twice; keep one";
    case multiple_aliases: return "it has two aliases for {0}; keep one";
    case multiple_variants: return "it gives {0} two variants or sequences; keep one";
    case alias_of_alias: return "it is aliased to {0}, which has an alias itself; name the final one";
    case alias_kind_mismatch: return "it is aliased to {0}, but one is a write and the other a read; use one kind";
    case incomplete_model: return "the complete model {0} does not describe it; give it a timing, or no_timing";
    case undefined_model: return "no processor of the target uses this model; add one";
    case missing_sched_model: return "no model lists {0}; add it to one";
    case no_resources_for_readwrite: return "it does not describe {0}; add a write_res or a read_advance";
    case no_units_for_kind: return "it has no units for {0}; list them in the model";
    case multiple_units_for_kind: return "{1} and {2} are both units of {0}; keep one";
    case overlapping_groups: return "{0} and {1} overlap with no group around both; add one";
    case group_as_super: return "its super, {0}, is a group; name a resource";
    case release_cycles_length: return "its cycles on {0} do not match its resources; give one for each";
    case acquire_after_release: return "it acquires {0} after releasing it; swap the cycles";
    case unused_valid_write: return "it is a valid write that no instruction uses; remove it from valid_writes";
    case duplicate_writeres: return "it describes {0} twice; keep one";
    case resources_on_both_alias_sides: return "it describes both {0} and its alias {1}; keep one";
    case operand_without_timing: return "other outputs have named writes, but not {0}; add sched::on for it";
    default: return "this concerns[ {0}{@}][, {1}][, {2}]; see the tag in docs/diagnostics.md";
    }
    // clang-format on
}

} // namespace ctisel::inline v1::detail
