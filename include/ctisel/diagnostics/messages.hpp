// One compile error for each tag.
#pragma once

#include <ctisel/dsl/fixed_string.hpp>
#include <ctisel/model/finding.hpp>

namespace ctisel::inline v1::detail {

/// A plain comparison would make Clang add three lines about its operands.
template <tag Tag, tag Other>
inline constexpr bool is_not = Tag != Other;

/// The message must be a literal, so the particulars are template arguments, which compilers print.
template <tag Tag, fixed_string... Says>
struct mistake {
    static constexpr bool accepts();
};

template <tag Tag, fixed_string... Says>
constexpr bool mistake<Tag, Says...>::accepts() {
    // clang-format off
    static_assert(is_not<Tag, tag::misplaced_attribute>,
        "ctisel[misplaced-attribute]: this word cannot stand there; move or remove it");
    static_assert(is_not<Tag, tag::missing_attribute>,
        "ctisel[missing-attribute]: this word lacks an argument that it needs; add it");
    static_assert(is_not<Tag, tag::duplicate_attribute>,
        "ctisel[duplicate-attribute]: the attribute is given twice; keep one");
    static_assert(is_not<Tag, tag::unnamed_declaration>,
        "ctisel[unnamed-declaration]: an alias stands where a named struct is needed; write struct X : ... {};");
    static_assert(is_not<Tag, tag::duplicate_name>,
        "ctisel[duplicate-name]: the name is used twice; rename one, or list it once");
    static_assert(is_not<Tag, tag::limit_exceeded>,
        "ctisel[limit-exceeded]: this exceeds the limit shown; split or simplify it");
    static_assert(is_not<Tag, tag::unknown_register>,
        "ctisel[unknown-register]: no class of the target, or of the operand, has this register; check its name");
    static_assert(is_not<Tag, tag::unknown_instruction>,
        "ctisel[unknown-instruction]: the rule emits what the target lacks; add it to the target");
    static_assert(is_not<Tag, tag::unknown_operand>,
        "ctisel[unknown-operand]: no operand or temporary has this name; check its spelling");
    static_assert(is_not<Tag, tag::invalid_tie>,
        "ctisel[invalid-tie]: an output must be tied to a register input of its own; name one");
    static_assert(is_not<Tag, tag::invalid_register_class>,
        "ctisel[invalid-register-class]: the class needs what is shown; correct its registers");
    static_assert(is_not<Tag, tag::recursive_nonterminal>,
        "ctisel[recursive-nonterminal]: the rule makes a nonterminal part of itself; use a second nonterminal");
    static_assert(is_not<Tag, tag::feature_conflict>,
        "ctisel[feature-conflict]: the enabled feature is excluded or needs a disabled one; drop one of them");
    static_assert(is_not<Tag, tag::invalid_adaptor>,
        "ctisel[invalid-adaptor]: the IR lacks a member that select needs; add it");
    static_assert(is_not<Tag, tag::invalid_sink>,
        "ctisel[invalid-sink]: the sink cannot receive instructions; add emit(opcode, std::span<const operand>)");
    static_assert(is_not<Tag, tag::invalid_option>,
        "ctisel[invalid-option]: select takes matcher::compact, matcher::fast, verified_elsewhere; remove the rest");
    static_assert(is_not<Tag, tag::type_contradiction>,
        "ctisel[type-contradiction]: the operand cannot have both types; change its class or the operation");
    static_assert(is_not<Tag, tag::type_ambiguous>,
        "ctisel[type-ambiguous]: nothing settles this type; state it, as in op::load<i32, p>");
    static_assert(is_not<Tag, tag::node_operand_count>,
        "ctisel[node-operand-count]: the operation takes another number of operands; see its signature");
    static_assert(is_not<Tag, tag::fragment_operand_count>,
        "ctisel[fragment-operand-count]: the fragment takes another number of operands; give one for each arg");
    static_assert(is_not<Tag, tag::instruction_operand_count>,
        "ctisel[instruction-operand-count]: wrong number of arguments to emit; give one for each input");
    static_assert(is_not<Tag, tag::result_operand_not_in_source>,
        "ctisel[result-operand-not-in-source]: the source does not bind this name; bind it or use another");
    static_assert(is_not<Tag, tag::source_operand_dead>,
        "ctisel[source-operand-dead]: the result ignores this operand; use it or waive this");
    static_assert(is_not<Tag, tag::operand_not_in_pattern>,
        "ctisel[operand-not-in-pattern]: the pattern lacks this operand; use it there or drop it");
    static_assert(is_not<Tag, tag::operand_not_in_list>,
        "ctisel[operand-not-in-list]: the pattern uses an unlisted operand; add it to operands");
    static_assert(is_not<Tag, tag::operand_class_mismatch>,
        "ctisel[operand-class-mismatch]: the operand is not of the kind or class wanted; make them agree");
    static_assert(is_not<Tag, tag::result_not_instruction>,
        "ctisel[result-not-instruction]: a result is made of instructions, not operations; emit one");
    static_assert(is_not<Tag, tag::result_count>,
        "ctisel[result-count]: wrong number of results; give one for each of the operation's");
    static_assert(is_not<Tag, tag::conflict_has_side_effects>,
        "ctisel[conflict-has-side-effects]: the pattern has side effects that the instruction denies; drop the flag");
    static_assert(is_not<Tag, tag::conflict_may_store>,
        "ctisel[conflict-may-store]: the declared may_store differs from the pattern's; drop the flag");
    static_assert(is_not<Tag, tag::conflict_may_load>,
        "ctisel[conflict-may-load]: the pattern loads but the instruction denies it; drop the flag");
    static_assert(is_not<Tag, tag::cannot_infer_has_side_effects>,
        "ctisel[cannot-infer-has-side-effects]: no pattern shows this flag; add has_side_effects<...> or no_effects");
    static_assert(is_not<Tag, tag::cannot_infer_may_store>,
        "ctisel[cannot-infer-may-store]: no pattern shows this flag; add may_store<...> or no_effects");
    static_assert(is_not<Tag, tag::cannot_infer_may_load>,
        "ctisel[cannot-infer-may-load]: no pattern shows this flag; add may_load<...> or no_effects");
    static_assert(is_not<Tag, tag::verify_has_side_effects>,
        "ctisel[verify-has-side-effects]: the rule has side effects but its instruction, as inferred, has none; declare has_side_effects<>");
    static_assert(is_not<Tag, tag::verify_may_store>,
        "ctisel[verify-may-store]: the rule stores but its instruction, as inferred, does not; emit one that does");
    static_assert(is_not<Tag, tag::verify_may_load>,
        "ctisel[verify-may-load]: the rule loads but its instruction, as inferred, does not; declare may_load<>");
    static_assert(is_not<Tag, tag::unknown_tag>,
        "ctisel[unknown-tag]: no check has this tag; see docs/diagnostics.md for the tags");
    static_assert(is_not<Tag, tag::empty_guard>,
        "ctisel[empty-guard]: no constant passes these guards; widen them");
    static_assert(is_not<Tag, tag::immediate_overflow>,
        "ctisel[immediate-overflow]: a constant that the rule accepts does not fit the operand; narrow the guard");
    static_assert(is_not<Tag, tag::immediate_unproven>,
        "ctisel[immediate-unproven]: the constant cannot be shown to fit the operand; simplify the guard, or waive this");
    static_assert(is_not<Tag, tag::memory_width>,
        "ctisel[memory-width]: the result accesses another width than the source; emit an access of the same width");
    static_assert(is_not<Tag, tag::memory_count>,
        "ctisel[memory-count]: the result accesses memory more or less often than the source; access it once for each");
    static_assert(is_not<Tag, tag::clobbered_state>,
        "ctisel[clobbered-state]: a flag or register is overwritten while it is needed; reorder the instructions");
    static_assert(is_not<Tag, tag::register_conflict>,
        "ctisel[register-conflict]: two operands are fixed to one register at once; fix one elsewhere");
    static_assert(is_not<Tag, tag::missing_early_clobber>,
        "ctisel[missing-early-clobber]: the output is written before an input's last read; mark it early_clobber, or write it last");
    static_assert(is_not<Tag, tag::missing_feature>,
        "ctisel[missing-feature]: the rule emits what its features do not allow; add the needs or lacks to the rule");
    static_assert(is_not<Tag, tag::invalid_encoding>,
        "ctisel[invalid-encoding]: the encoding is malformed; see docs/encoding.md");
    static_assert(is_not<Tag, tag::field_overlap>,
        "ctisel[field-overlap]: a field overlaps another; correct its bits");
    static_assert(is_not<Tag, tag::field_gap>,
        "ctisel[field-gap]: no field covers a bit of the unit; add one");
    static_assert(is_not<Tag, tag::field_overflow>,
        "ctisel[field-overflow]: a value does not fit its field; widen the field or narrow the operand");
    static_assert(is_not<Tag, tag::operand_not_encoded>,
        "ctisel[operand-not-encoded]: the encoding drops bits of an operand; add a field for them, or narrow the operand");
    static_assert(is_not<Tag, tag::duplicate_encoding>,
        "ctisel[duplicate-encoding]: two instructions can have the same bytes; correct one, or declare alias_of");
    static_assert(is_not<Tag, tag::shadowed_rule>,
        "ctisel[shadowed-rule]: this rule can never win against the one shown; make it cheaper, or remove it");
    static_assert(is_not<Tag, tag::ambiguous_rules>,
        "ctisel[ambiguous-rules]: these rules tie; give one a priority or disjoint guards");
    static_assert(is_not<Tag, tag::zero_cost_cycle>,
        "ctisel[zero-cost-cycle]: these chain rules form a cycle that costs nothing; give one a cost");
    static_assert(is_not<Tag, tag::unproduced_nonterminal>,
        "ctisel[unproduced-nonterminal]: nothing produces this nonterminal; add a form or a rule for it");
    static_assert(is_not<Tag, tag::uncovered>,
        "ctisel[uncovered]: this legal DAG cannot be selected; add a rule for it");
    static_assert(is_not<Tag, tag::wrong_value>,
        "ctisel[wrong-value]: the rule's result differs from its source; correct the rule or a meaning");
    static_assert(is_not<Tag, tag::ill_typed_meaning>,
        "ctisel[ill-typed-meaning]: a meaning's widths conflict or are unknown; state or convert them");
    static_assert(is_not<Tag, tag::overlapping_instrw>,
        "ctisel[overlapping-instrw]: two overrides of one model cover this instruction; keep one");
    static_assert(is_not<Tag, tag::instregex_no_match>,
        "ctisel[instregex-no-match]: the name pattern matches no instruction; correct it");
    static_assert(is_not<Tag, tag::duplicate_itinerary_class>,
        "ctisel[duplicate-itinerary-class]: the model maps this itinerary class twice; keep one");
    static_assert(is_not<Tag, tag::multiple_aliases>,
        "ctisel[multiple-aliases]: the model aliases this twice; keep one");
    static_assert(is_not<Tag, tag::multiple_variants>,
        "ctisel[multiple-variants]: the model aliases this to two variants; keep one");
    static_assert(is_not<Tag, tag::alias_of_alias>,
        "ctisel[alias-of-alias]: an alias leads to another alias; name the final one");
    static_assert(is_not<Tag, tag::alias_kind_mismatch>,
        "ctisel[alias-kind-mismatch]: an alias joins a write and a read; use one kind");
    static_assert(is_not<Tag, tag::incomplete_model>,
        "ctisel[incomplete-model]: the complete model does not describe this instruction; give it timing");
    static_assert(is_not<Tag, tag::undefined_model>,
        "ctisel[undefined-model]: no processor of the target uses this model; add it");
    static_assert(is_not<Tag, tag::missing_sched_model>,
        "ctisel[missing-sched-model]: this belongs to no model; name one");
    static_assert(is_not<Tag, tag::no_resources_for_readwrite>,
        "ctisel[no-resources-for-readwrite]: the model does not describe this write or read; add it");
    static_assert(is_not<Tag, tag::no_units_for_kind>,
        "ctisel[no-units-for-kind]: the model has no units of this kind; add them");
    static_assert(is_not<Tag, tag::multiple_units_for_kind>,
        "ctisel[multiple-units-for-kind]: the model has several units of this kind; keep one");
    static_assert(is_not<Tag, tag::overlapping_groups>,
        "ctisel[overlapping-groups]: these groups overlap with no group around both; add one");
    static_assert(is_not<Tag, tag::group_as_super>,
        "ctisel[group-as-super]: a group cannot be a super-resource; name a unit");
    static_assert(is_not<Tag, tag::release_cycles_length>,
        "ctisel[release-cycles-length]: the cycles do not match the resources; give one for each");
    static_assert(is_not<Tag, tag::acquire_after_release>,
        "ctisel[acquire-after-release]: a resource is acquired after its release; reorder them");
    static_assert(is_not<Tag, tag::unused_valid_write>,
        "ctisel[unused-valid-write]: no instruction uses this valid write; remove it");
    static_assert(is_not<Tag, tag::duplicate_writeres>,
        "ctisel[duplicate-writeres]: the model describes this write twice; keep one");
    static_assert(is_not<Tag, tag::resources_on_both_alias_sides>,
        "ctisel[resources-on-both-alias-sides]: both sides of the alias have resources; keep one");
    static_assert(is_not<Tag, tag::operand_without_timing>,
        "ctisel[operand-without-timing]: other outputs have named writes, but not this; add sched::on");
    // clang-format on
    return false;
}

} // namespace ctisel::inline v1::detail
