// Runs a check on a target's declarations in batches, each within the compilers' step limits.
#pragma once

#include <cstddef>
#include <ctisel/check/references.hpp>
#include <ctisel/model/findings.hpp>

namespace ctisel::inline v1::detail {

constexpr finding_list join(const auto& batches) {
    finding_list all{};
    for (const finding_list* batch : batches) append(all, *batch);
    return all;
}

inline constexpr std::size_t batch_size = 128;

template <class Target, const auto& Declarations, auto Check>
constexpr finding_list check_batch(std::size_t first, std::size_t end) {
    reporter out{model_of<Target>};
    for (std::size_t i = first; i < end; ++i) Check(out, *Declarations.items[i]);
    return out.found;
}

/// Calls `Check(reporter, declaration)` for each pointer in a list.
template <class Target, const auto& Declarations, auto Check, std::size_t Size = batch_size>
constexpr finding_list check_each() {
    return join(in_batches<check_batch<Target, Declarations, Check>, Declarations.size, Size>);
}

using instruction_pointers = bounded_list<const instruction_model*, max_instructions + max_forms>;
using rule_pointers = bounded_list<const rule_model*, max_rules>;

template <class Target>
inline constexpr instruction_pointers instructions_and_forms_of = [] {
    instruction_pointers all{};
    for (const instruction_model* each : members_of<Target>.instructions) all.push(each);
    for (const instruction_model* each : members_of<Target>.forms) all.push(each);
    return all;
}();

template <class Target, auto Check, std::size_t Size = batch_size>
constexpr finding_list check_each_instruction() {
    return check_each<Target, instructions_and_forms_of<Target>, Check, Size>();
}

template <class Target>
inline constexpr rule_pointers every_rule_of = members_of<Target>.rules;

template <class Target>
inline constexpr finding_list broken_rules_of =
    check_each<Target, every_rule_of<Target>, check_rule>();

template <class Pointers>
constexpr Pointers without_broken(const Pointers& declarations, const finding_list& broken) {
    if (broken.size == 0) return declarations;
    Pointers valid{};
    if (broken.overflowed) return valid;
    keyed_list<bool, max_findings> names{};
    for (const finding& each : broken) names.add(each.subject.hash, true);
    for (const auto* each : declarations)
        if (names.find(each->name.hash) == not_found) valid.push(each);
    return valid;
}

/// Checks on single rules see only the valid ones, so that one broken rule does not hide the
/// mistakes of the others.
template <class Target>
inline constexpr rule_pointers valid_rules_of =
    without_broken(every_rule_of<Target>, broken_rules_of<Target>);

template <class Target, auto Check, std::size_t Size = batch_size>
constexpr finding_list check_each_rule() {
    return check_each<Target, valid_rules_of<Target>, Check, Size>();
}

} // namespace ctisel::inline v1::detail
