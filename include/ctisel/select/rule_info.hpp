// Names the rules that a `rule_sink` hears of.
#pragma once

#include <array>
#include <cstdint>
#include <ctisel/select/matcher/plan.hpp>
#include <string_view>

namespace ctisel::inline v1 {

struct rule_info {
    /// The name of the rule, or of the instruction or form whose pattern it is. Each way to commute
    /// a rule, and each alternative of it, has a number of its own and the same name.
    std::string_view name;
    location where{};
    /// The class or nonterminal of its first result; empty for a statement.
    std::string_view goal;
    std::uint8_t alternative = 0;
    /// A conversion between register classes, which the target did not have to declare.
    bool is_copy = false;
};

namespace detail {

constexpr rule_info describe_variant(const target_model& target, const variant& described) {
    if (described.is_conversion)
        return {"copy", {}, target.goals.value_classes[described.to_goal]->name.view(), 0, true};
    const rule_model& rule = *described.rule;
    return {rule.name.view(), rule.where,
            rule.results.size == 0 ? "" : rule.results.items[0].value_class->name.view(),
            rule.alternative};
}

template <class Target>
constexpr auto describe_variants() {
    std::array<rule_info, plan_of<Target>.variants.size> infos{};
    rule_info* next = infos.data();
    for (const variant& each : plan_of<Target>.variants)
        *next++ = describe_variant(model_of<Target>, each);
    return infos;
}

} // namespace detail

/// An array, by `applied_rule::rule`.
template <class Target>
inline constexpr auto rule_infos = detail::describe_variants<Target>();

} // namespace ctisel::inline v1
