// An adoption is one expansion of an `adopts`, at one choice of its types.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/legalize/expansion.hpp>
#include <ctisel/legalize/offers.hpp>
#include <utility>

namespace ctisel::inline v1::detail::legalizing {

inline constexpr std::size_t max_adoptions = 512;

struct adoption {
    const term* attribute;
    const expansion_model* expansion;
    type_id own;
    type_id operand;
    bool has_constant; ///< Its second operand is a constant from `lowest` to `highest`.
    std::int64_t lowest;
    std::int64_t highest;
    feature_condition condition;
    std::uint16_t next; ///< One more than the position of the next of the same operation, or zero.
};

/// A rule that may select a node of an expansion.
struct usable_rule {
    const rule_model* rule;
    feature_condition condition;
    std::uint16_t next; ///< The next with the same root, or zero.
};

/// What all the adoptions of a target share.
struct adoption_context {
    const target_model* target; ///< It has only the rules that were written out.
    const chain_links* chains;
    type_layout layout;
    bounded_list<adoption, max_adoptions> adoptions;
    std::uint16_t first_adoption[planned_action_count]; ///< As `adoption::next`.
    bounded_list<usable_rule, max_rules + 1> rules;     ///< The first one ends every list.
    std::uint16_t first_rule[planned_action_count][standard_type_count];

    /// It is `no_class` if no register holds the type.
    constexpr const class_model& default_class(type_id type) const {
        const std::uint8_t goal = target->goals.types[static_cast<std::size_t>(type)].for_phis;
        return goal == absent ? no_class : *target->goals.value_classes[goal];
    }

    /// Whether the type lies in two registers that hold its halves.
    constexpr bool is_paired(type_id type) const {
        const class_model& holder = default_class(type);
        return holder.is_pair() && holder.parent->find(half_of(type)) != not_found;
    }

    /// All that is known of the features while an adoption applies.
    constexpr feature_condition known_for(const adoption& adopted) const {
        const feature_model& features = target->features;
        return {features.with_implied(adopted.condition.needs | features.enabled),
                adopted.condition.lacks | features.disabled};
    }
};

/// The class of one of a type's goals.
constexpr const class_model& class_at(const adoption_context& context, type_id type,
                                      std::size_t slot) {
    const goal_table& goals = context.target->goals;
    std::size_t goal = goals.types[static_cast<std::size_t>(type)].first;
    while (goals.goals.items[goal].slot != slot) ++goal;
    return *goals.value_classes[goal];
}

constexpr bool follows(const feature_condition& wanted, const feature_condition& known) {
    return wanted.always_holds() ||
           (known.needs.includes(wanted.needs) && known.lacks.includes(wanted.lacks));
}

constexpr void index_usable_rules(adoption_context& context) {
    const target_model& target = *context.target;
    context.rules.size = 1;
    for (std::size_t i = target.members.rules.size; i-- != 0;) {
        const rule_model& rule = *target.members.rules.items[i];
        const pattern_node& root = rule.nodes.items[0];
        if (rule.has_hooks || rule.conditions.size != 0 || rule.results.size > 1 ||
            rule.is_chain() || !root.type->is_standard())
            continue;
        const action what = root.source->kind == word::operation
                                ? planned_action(*root.source)
                                : action_of(matched_operation(*root.source));
        if (what == action{}) continue;
        std::uint16_t& first = context.first_rule[static_cast<std::size_t>(what)]
                                                 [static_cast<std::size_t>(root.type->id)];
        first = static_cast<std::uint16_t>(
            context.rules.push({&rule, condition_of(target, rule), first}));
    }
}

/// An expansion that serves none of the types is listed all the same, so that it is reported.
constexpr void add_adoptions(adoption_context& context, const term& attribute,
                             const expansion_model& expansion) {
    const term& range = find_attribute(attribute, word::range);
    adoption next{&attribute,
                  &expansion,
                  type_id::none,
                  type_id::none,
                  range.kind == word::range,
                  range.value,
                  range.highest,
                  condition_of(context.target->catalog, attribute),
                  0};
    const std::size_t count = context.adoptions.size;
    const type_set owns = listed_types(attribute, word::types);
    const type_set operands = listed_types(attribute, word::takes) | only_type(type_id::none);
    if (!expansion.problem) {
        for_each_source_typing(expansion, [&](type_id own, type_id operand) {
            if ((owns & only_type(own)) == 0 || (operands & only_type(operand)) == 0 ||
                !context.layout.is_held(own) || !context.layout.is_held(operand) ||
                !serves(expansion, {own, operand, context.layout}))
                return;
            next.own = own;
            next.operand = operand;
            context.adoptions.push(next);
        });
    }
    if (context.adoptions.size == count) context.adoptions.push(next);
}

constexpr void index_adoptions(adoption_context& context) {
    for (std::size_t i = context.adoptions.size; i != 0; --i) {
        adoption& each = context.adoptions.items[i - 1];
        std::uint16_t& first =
            context.first_adoption[static_cast<std::size_t>(each.expansion->what)];
        if (each.own != type_id::none)
            each.next = std::exchange(first, static_cast<std::uint16_t>(i));
    }
}

} // namespace ctisel::inline v1::detail::legalizing
