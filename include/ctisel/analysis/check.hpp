// Runs every check on a target, in stages: each relies on the ones before having passed.
#pragma once

#include <cstddef>
#include <ctisel/analysis/flags.hpp>
#include <ctisel/analysis/nonterminals.hpp>
#include <ctisel/analysis/references.hpp>
#include <ctisel/analysis/syntax.hpp>
#include <initializer_list>
#include <span>
#include <utility>

namespace ctisel {
namespace detail {

constexpr finding_list join(std::initializer_list<const finding_list*> parts) {
    finding_list all{};
    for (const finding_list* part : parts)
        for (const finding& each : *part) all.push(each);
    return all;
}

/// Checks that take rules one by one run on batches, each within the compilers' step limits.
inline constexpr std::size_t batch_size = 512;

constexpr list<const rule_model*> batch_of(const target_members& members, std::size_t batch) {
    const std::size_t rest = members.rules.size - batch * batch_size;
    return {members.rules.items + batch * batch_size, rest < batch_size ? rest : batch_size};
}

template <class Target>
using batches_of =
    std::make_index_sequence<(members_of<Target>.rules.size + batch_size - 1) / batch_size>;

template <class Check, std::size_t Batch>
inline constexpr finding_list batch_findings = Check::run(batch_of(Check::members, Batch));

template <class Check, std::size_t... Batch>
constexpr finding_list run_in_batches(std::index_sequence<Batch...> /*batches*/) {
    return join({&batch_findings<Check, Batch>...});
}

template <class Target>
struct rule_references {
    static constexpr const target_members& members = members_of<Target>;
    static constexpr finding_list run(list<const rule_model*> rules) {
        return check_rules(model_of<Target>, rules);
    }
};

template <class Target>
struct rule_flags {
    static constexpr const target_members& members = members_of<Target>;
    static constexpr finding_list run(list<const rule_model*> rules) {
        return verify_flags(model_of<Target>, flags_of<Target>, rules);
    }
};

enum class stage { syntax, instructions, rules, nesting, flag_inference, flag_verification, done };

template <class Target, stage Stage>
constexpr finding_list run_stage() {
    finding_list found{};
    if constexpr (Stage == stage::syntax) {
        if (const finding slip = check_syntax(term_of<Target>)) found.push(slip);
    } else if constexpr (Stage == stage::instructions) {
        found = check_instructions(model_of<Target>);
    } else if constexpr (Stage == stage::rules) {
        found = run_in_batches<rule_references<Target>>(batches_of<Target>());
    } else if constexpr (Stage == stage::nesting) {
        found = check_nonterminal_nesting(model_of<Target>);
    } else if constexpr (Stage == stage::flag_inference) {
        found = flags_of<Target>.findings;
    } else if constexpr (Stage == stage::flag_verification) {
        found = run_in_batches<rule_flags<Target>>(batches_of<Target>());
    }
    return found;
}

template <class Target, stage Stage>
inline constexpr finding_list stage_findings = run_stage<Target, Stage>();

/// The findings of the first stage before `End` that has any.
template <class Target, stage End = stage::done, stage Stage = stage::syntax>
constexpr const finding_list& first_findings() {
    constexpr auto next = static_cast<stage>(static_cast<int>(Stage) + 1);
    if constexpr (stage_findings<Target, Stage>.size != 0 || next == End) {
        return stage_findings<Target, Stage>;
    } else {
        return first_findings<Target, End, next>();
    }
}

} // namespace detail

/// What is wrong with a target, as values; empty if nothing is. Using it is never an error.
template <class Target>
inline constexpr std::span<const finding> findings{detail::first_findings<Target>().items,
                                                   detail::first_findings<Target>().size};

} // namespace ctisel
