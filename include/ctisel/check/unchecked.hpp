// Lists the rules that the checks cannot see into.
#pragma once

#include <array>
#include <cstddef>
#include <ctisel/model/target.hpp>

namespace ctisel::inline v1 {

/// A rule, instruction or form with a `when`, `compute` or `emit_with` hook.
struct unchecked_rule {
    text name;
    location where;
};

namespace detail {

template <class Visit>
constexpr std::size_t for_each_hooked_rule(const target_members& members, Visit visit) {
    std::size_t count = 0;
    for (const rule_model* rule : members.rules)
        if (rule->has_hooks && rule->alternative == 0) visit(count++, *rule);
    return count;
}

} // namespace detail

/// No check knows what these rules' hooks accept, compute or emit.
template <class Target>
inline constexpr auto unchecked_rules = [] {
    using namespace detail;
    constexpr std::size_t count =
        for_each_hooked_rule(members_of<Target>, [](std::size_t, const rule_model&) {});
    std::array<unchecked_rule, count> rules{};
    for_each_hooked_rule(members_of<Target>, [&](std::size_t position, const rule_model& rule) {
        rules[position] = {rule.name, rule.where};
    });
    return rules;
}();

} // namespace ctisel::inline v1
