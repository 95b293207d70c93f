// Groups the rules that would expand to the same code, so that the fast form has one function for
// each group. A function for each rule would take minutes to compile.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/model/target.hpp>
#include <ctisel/select/matcher/bytecode.hpp>

namespace ctisel::inline v1::detail {

/// Rules with equal keys share a function. They differ only in `members`, which is passed to it.
struct code_shape {
    std::uint64_t key;
    std::uint64_t members;
};

using chunk_shapes = bounded_list<code_shape, rules_per_chunk>;

template <auto Describe>
constexpr chunk_shapes describe_chunk(std::size_t first, std::size_t end) {
    chunk_shapes all{};
    for (std::size_t rule = first; rule < end; ++rule) all.push(Describe(rule));
    return all;
}

template <std::size_t RuleCount>
struct rule_groups {
    keyed_list<rule_id, RuleCount + 1> firsts; ///< The first rule of each group.
    std::uint16_t group_of[RuleCount + 1];
    std::uint64_t members_of[RuleCount + 1];
};

/// `Describe(rule)` gives a `code_shape`.
template <class Tables, auto Describe>
inline constexpr auto groups_of = [] {
    rule_groups<Tables::rule_count> groups{};
    rule_id rule = 0;
    for (const chunk_shapes* chunk :
         in_batches<describe_chunk<Describe>, Tables::rule_count, rules_per_chunk>) {
        for (const code_shape& each : *chunk) {
            groups.group_of[rule] = static_cast<std::uint16_t>(groups.firsts.add(each.key, rule));
            groups.members_of[rule++] = each.members;
        }
    }
    return groups;
}();

} // namespace ctisel::inline v1::detail
