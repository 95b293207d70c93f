// Runs a check on a target's declarations in batches, each within the compilers' step limits.
#pragma once

#include <cstddef>
#include <ctisel/check/references.hpp>
#include <ctisel/model/findings.hpp>
#include <initializer_list>
#include <utility>

namespace ctisel::inline v1::detail {

constexpr finding_list join(std::initializer_list<const finding_list*> parts) {
    finding_list all{};
    for (const finding_list* part : parts) append(all, *part);
    return all;
}

inline constexpr std::size_t batch_size = 128;

template <class Element>
constexpr list<Element> batch_of(list<Element> all, std::size_t batch,
                                 std::size_t size = batch_size) {
    const std::size_t rest = all.size - batch * size;
    return {all.items + batch * size, rest < size ? rest : size};
}

template <std::size_t Count, std::size_t Size = batch_size>
using batches_for = std::make_index_sequence<(Count + Size - 1) / Size>;

template <class Target, const auto& Declarations, auto Check, std::size_t Size, std::size_t Batch>
inline constexpr finding_list findings_in_batch = [] {
    reporter out{model_of<Target>};
    for (const auto* each : batch_of(Declarations.view(), Batch, Size)) Check(out, *each);
    return out.found;
}();

/// Calls `Check(reporter, declaration)` for each pointer in a list.
template <class Target, const auto& Declarations, auto Check, std::size_t Size = batch_size>
constexpr finding_list check_each() {
    return []<std::size_t... Batch>(std::index_sequence<Batch...>) {
        return join({&findings_in_batch<Target, Declarations, Check, Size, Batch>...});
    }(batches_for<Declarations.size, Size>());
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
