// Runs every check on a target, in stages. Each stage names one prerequisite, whose passing makes
// the parts of the model that it reads valid. `verify` stops at the first stage that fails, and
// `findings` runs all those whose prerequisites hold.
#pragma once

#include <cstddef>
#include <ctisel/check/batches.hpp>
#include <ctisel/check/chains.hpp>
#include <ctisel/check/clobbers.hpp>
#include <ctisel/check/conflicts/conflicts.hpp>
#include <ctisel/check/coverage/coverage.hpp>
#include <ctisel/check/declarations.hpp>
#include <ctisel/check/doubts.hpp>
#include <ctisel/check/encoding/collisions.hpp>
#include <ctisel/check/encoding/fields.hpp>
#include <ctisel/check/encoding/shape.hpp>
#include <ctisel/check/immediate_fit.hpp>
#include <ctisel/check/ineffective/target.hpp>
#include <ctisel/check/memory_use.hpp>
#include <ctisel/check/nonterminals.hpp>
#include <ctisel/check/references.hpp>
#include <ctisel/check/restriction.hpp>
#include <ctisel/check/syntax.hpp>
#include <ctisel/model/flags.hpp>
#include <span>
#include <utility>

namespace ctisel::inline v1 {
namespace detail {

template <class Target>
constexpr void verify_flags_in(reporter& out, const rule_model& rule) {
    verify_flags(out, flags_of<Target>, rule);
}

/// Defined by <ctisel/sched.hpp>, so that a target without a model does not even parse it.
template <class Target>
struct scheduling_check;

/// Defined by <ctisel/convention.hpp> and by <ctisel/post_ra.hpp>, likewise.
template <class Target>
struct convention_check;
template <class Target>
struct post_ra_check;

/// Defined by <ctisel/compile.hpp> and <ctisel/legalize.hpp>, likewise.
template <class Target>
struct expansion_check;

template <class Target>
constexpr finding_list check_expansions() {
    if constexpr (requires { sizeof(expansion_check<Target>); }) {
        return expansion_check<Target>::find_malformed();
    } else {
        reporter out{model_of<Target>};
        out.report_unwaivable(members_of<Target>.blame(tag::no_expansion, text_of<"its plan">,
                                                       text_of<"<ctisel/legalize.hpp>">));
        return out.found;
    }
}

/// The stages are in the order in which their findings become errors.
enum class stage {
    syntax,
    tables,
    instructions,
    rules,
    expansions,
    restriction,
    nesting,
    names, // Before the flags, as in TableGen.
    flag_inference,
    post_ra,
    declarations,
    encoding_shapes,
    flag_verification,
    scheduling,
    meanings,
    ineffective_words,
    features,
    immediates,
    memory,
    clobbers,
    fields,
    collisions,
    form_room,
    chains,
    conflicts,
    coverage,
    plan,
    convention,
    done
};

constexpr stage step_from(stage from, int distance) {
    return static_cast<stage>(static_cast<int>(from) + distance);
}

/// No matcher or table can be built unless the stages up to this one pass.
inline constexpr stage essential_stages = stage::flag_inference;
inline constexpr stage last_stage = step_from(stage::done, -1);

/// A stage can run if its prerequisite and all stages before that have passed.
constexpr stage prerequisite_of(stage which) {
    switch (which) {
    case stage::rules: return stage::tables;
    case stage::scheduling:
    case stage::declarations:
    case stage::meanings:
    case stage::ineffective_words:
    case stage::immediates:
    case stage::memory:
    case stage::clobbers:
    case stage::features:
    case stage::post_ra:
    case stage::encoding_shapes:
    case stage::fields:
    case stage::collisions:
    case stage::names: return stage::instructions;
    case stage::form_room:
    case stage::chains:
    case stage::conflicts:
    case stage::coverage:
    case stage::plan:
    case stage::flag_inference:
    case stage::flag_verification: return stage::nesting;
    case stage::convention: return stage::encoding_shapes;
    default: return step_from(which, -1);
    }
}

/// Whether any of some `summary` bits is anywhere in a target. A check can skip a target that has
/// nothing of what it looks at.
template <class Target>
constexpr bool has_any(std::uint32_t bits) {
    return (term_of<Target>.summary & bits) != 0;
}

template <class Target>
inline constexpr bool verifies_convention =
    members_of<Target>.edition >= 2 && members_of<Target>.has_attribute(word::convention);

template <class Target, stage Stage>
constexpr finding_list run_stage() {
    finding_list found{};
    if constexpr (Stage == stage::syntax) {
        found = check_syntax(term_of<Target>);
    } else if constexpr (Stage == stage::tables) {
        found = check_tables(model_of<Target>);
    } else if constexpr (Stage == stage::instructions) {
        found = check_each_instruction<Target, check_instruction>();
    } else if constexpr (Stage == stage::rules) {
        found = broken_rules_of<Target>;
    } else if constexpr (Stage == stage::expansions) {
        if constexpr (has_expansions<Target>) found = check_expansions<Target>();
    } else if constexpr (Stage == stage::restriction) {
        if constexpr (members_of<Target>.restriction.is_given())
            found = check_restriction(model_of<Target>);
    } else if constexpr (Stage == stage::nesting) {
        if constexpr (has_any<Target>(has_nonterminals))
            found = check_nonterminal_nesting(model_of<Target>);
    } else if constexpr (Stage == stage::flag_inference) {
        found = flags_of<Target>.findings;
    } else if constexpr (Stage == stage::post_ra) {
        if constexpr (members_of<Target>.has_attribute(word::post_ra))
            found = post_ra_check<Target>::run();
    } else if constexpr (Stage == stage::flag_verification) {
        if constexpr (has_any<Target>(memory_flags | has_hooks) ||
                      form_effects_of<Target>.of_any_class != 0)
            found = check_each_rule<Target, verify_flags_in<Target>>();
    } else if constexpr (Stage == stage::scheduling) {
        if constexpr (members_of<Target>.has_attribute(word::scheduling))
            found = scheduling_check<Target>::run();
    } else if constexpr (Stage == stage::names) {
        found = check_rule_names(model_of<Target>, valid_rules_of<Target>.view());
    } else if constexpr (Stage == stage::declarations) {
        found = check_each_instruction<Target, check_declaration>();
    } else if constexpr (Stage == stage::meanings) {
        found = check_each_instruction<Target, check_meanings, 32>();
    } else if constexpr (Stage == stage::ineffective_words) {
        if constexpr (members_of<Target>.edition >= 2) found = ineffective::check_words<Target>();
    } else if constexpr (Stage == stage::features) {
        if constexpr (has_any<Target>(has_features))
            found = check_each_rule<Target, check_features>();
    } else if constexpr (Stage == stage::immediates) {
        found = ranges::check_all_immediates<Target>();
    } else if constexpr (Stage == stage::memory) {
        if constexpr (has_any<Target>(touches_memory) || form_effects_of<Target>.of_any_class != 0)
            found = check_each_rule<Target, check_memory_in<Target>, 32>();
    } else if constexpr (Stage == stage::clobbers) {
        if constexpr (has_any<Target>(clobbering::fixes_state))
            found = check_each_rule<Target, clobbering::check_sequence_in<Target>, 32>();
    } else if constexpr (Stage == stage::encoding_shapes) {
        found = encodings::malformed_encodings_of<Target>;
    } else if constexpr (Stage == stage::fields) {
        found = encodings::check_all_fields<Target>();
    } else if constexpr (Stage == stage::collisions) {
        found = encodings::check_collisions<Target>();
    } else if constexpr (Stage == stage::form_room) {
        if constexpr (members_of<Target>.edition >= 2)
            found = check_form_room(model_of<Target>, form_room_of<Target>);
    } else if constexpr (Stage == stage::chains) {
        found = check_chains(rule_index_of<Target>);
    } else if constexpr (Stage == stage::conflicts) {
        found = check_conflicts<Target>();
    } else if constexpr (Stage == stage::coverage) {
        found = check_coverage<Target>();
    } else if constexpr (Stage == stage::plan) {
        if constexpr (has_expansions<Target>) found = expansion_check<Target>::find_holes();
    } else if constexpr (Stage == stage::convention) {
        if constexpr (verifies_convention<Target>) found = convention_check<Target>::run();
    }
    return found;
}

template <class Target, stage Stage>
inline constexpr finding_list quick_findings = run_stage<Target, Stage>();

template <class Target, stage Stage>
constexpr finding_list find_mistakes() {
    finding_list found = quick_findings<Target, Stage>;
    if constexpr (quick_findings<Target, Stage>.doubts.size != 0) {
        if constexpr (members_of<Target>.edition >= 2)
            for (const search_outcome& each : outcomes_of<Target, quick_findings<Target, Stage>>)
                if (each.result == search_result::found) found.push(each.about);
    }
    return found;
}

template <class Target, stage Stage>
inline constexpr finding_list stage_findings = find_mistakes<Target, Stage>();

/// Returns `Last` if no stage before it fails. No stage after the returned one is run.
template <class Target, stage Last = last_stage, stage Stage = stage::syntax>
constexpr stage first_failing_stage() {
    if constexpr (Stage == Last || stage_findings<Target, Stage>.size != 0) {
        return Stage;
    } else {
        return first_failing_stage<Target, Last, step_from(Stage, 1)>();
    }
}

template <class Target, stage Last = last_stage>
inline constexpr bool is_valid =
    stage_findings<Target, first_failing_stage<Target, Last>()>.size == 0;

template <class Target, stage Stage>
inline constexpr bool can_run = is_valid<Target, prerequisite_of(Stage)>;

template <class Target>
inline constexpr bool can_run<Target, stage::syntax> = true;

struct all_findings {
    bounded_list<finding, 4 * max_findings> found;
    bool skipped_a_stage;
};

template <class Target, stage Stage = stage::syntax>
constexpr void gather_findings(all_findings& all) {
    if constexpr (can_run<Target, Stage>) {
        append(all.found, stage_findings<Target, Stage>);
    } else {
        all.skipped_a_stage = true;
    }
    if constexpr (Stage != last_stage) gather_findings<Target, step_from(Stage, 1)>(all);
}

template <class Target>
inline constexpr all_findings all_findings_of = [] {
    all_findings all{};
    gather_findings<Target>(all);
    return all;
}();

} // namespace detail

/// What is wrong with a target, as values; empty if nothing is. Using it is never an error.
template <class Target>
inline constexpr std::span<const finding> findings{detail::all_findings_of<Target>.found.items,
                                                   detail::all_findings_of<Target>.found.size};

/// Whether there were more findings than `findings` holds: 64 of a stage, or 256 in all.
template <class Target>
inline constexpr bool findings_are_cut = detail::all_findings_of<Target>.found.overflowed;

} // namespace ctisel::inline v1
