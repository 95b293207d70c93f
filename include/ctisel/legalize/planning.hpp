// A target's plans, each in constant evaluations of its own.
//
// A restriction lists what the IR may have, and not what expansions make of that. So a restricted
// target is planned as if it had none, and then also keeps the rules that its plans reach.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/legalize/reach.hpp>
#include <type_traits>
#include <utility>

namespace ctisel::inline v1::detail {
namespace legalizing {

/// Whether a target has an attribute of a kind, by itself or through those that it extends.
constexpr bool has_or_inherits(const term& target, word kind) {
    bool found = find_attribute(target, kind).kind == kind;
    for_each_attribute(target, word::extends, [&](const term& attribute) {
        for (const term* base : attribute.children) found |= has_or_inherits(*base, kind);
    });
    return found;
}

template <class Target>
inline constexpr target_members written_members_of = gather_members(term_of<Target>);

template <class Target>
concept restricted_with_expansions =
    is_well_formed<Target> && has_or_inherits(term_of<Target>, word::restricted_to) &&
    written_members_of<Target>.has_plan();

template <class Target>
struct unrestricted {};

} // namespace legalizing

template <class Target>
inline constexpr target_members declared_members_of<legalizing::unrestricted<Target>> =
    legalizing::without_restriction(legalizing::written_members_of<Target>);

namespace legalizing {

template <class Target>
constexpr const restriction& written_restriction() {
    if constexpr (restricted_with_expansions<Target>) {
        return written_members_of<Target>.restriction;
    } else {
        return members_of<Target>.restriction;
    }
}

template <class Target>
using whole_target =
    std::conditional_t<restricted_with_expansions<Target>, unrestricted<Target>, Target>;

template <class Target>
struct planning {
    static constexpr const target_model& target = model_of<whole_target<Target>>;
    static constexpr list<const expansion_model*> expansions = expansions_of<whole_target<Target>>;
    static constexpr target_offers offered =
        find_offers(target, chain_links_of<whole_target<Target>>);
    static constexpr way_graph graph = find_ways(target, offered.layout, expansions);

    static constexpr feature_set deciding =
        graph.features | deciding_features(offered, target.features);
    static constexpr bool is_too_varied = numbers_in(deciding).size() > max_deciding_features;
    /// There is one for each set of the deciding features, and within that for each objective.
    static constexpr std::size_t plan_count =
        is_too_varied ? 0 : std::size_t{2} << numbers_in(deciding).size();
};

template <class Target, std::size_t Number>
inline constexpr plan plan_of = complete_plan(
    start_plan(planning<Target>::offered, planning<Target>::graph,
               features_of_plan(planning<Target>::deciding, Number / 2), objective{Number % 2}),
    planning<Target>::graph);

template <class Target, std::size_t Number>
inline constexpr reached_plan reached_plan_of =
    reach_from(written_restriction<Target>(), plan_of<Target, Number>, planning<Target>::graph,
               planning<Target>::offered.indices);

template <class Target, std::size_t... Number>
inline constexpr const reached_plan* reached_plans[] = {&reached_plan_of<Target, Number>...,
                                                        nullptr};

template <class Target>
inline constexpr list<const reached_plan*> reached_plans_of =
    []<std::size_t... Number>(std::index_sequence<Number...>) {
        return list<const reached_plan*>{reached_plans<Target, Number...>, sizeof...(Number)};
    }(std::make_index_sequence<planning<Target>::plan_count>());

constexpr void admit_key(restriction& restricted, plan_key key, type_id pointer) {
    using enum operation_id;
    const typed_action needed(key);
    const operation_id id = operation_of(needed.what);
    restricted.admit(id);
    restricted.admit(needed.own);
    restricted.admit(needed.operand);
    if (id == call) restricted.admit(symbol);
    if (id == call || is_among(operation_sets::accessing, needed.what)) restricted.admit(pointer);
    if (id == branch || id == select ||
        is_among(operation_sets::comparing | operation_sets::overflowing, needed.what))
        restricted.admit(type_id::i1);
}

template <class Target>
constexpr target_members members_for_plans() {
    target_members members = written_members_of<Target>;
    if constexpr (has_sound_rules(planning<Target>::target)) {
        const target_offers& offered = planning<Target>::offered;
        for (const reached_plan* reached : reached_plans_of<Target>)
            for (const plan_key key : reached->kept_keys)
                admit_key(members.restriction, key, offered.layout.pointer);
        for (const type_model& type : standard_types)
            if (written_restriction<Target>().allows(type))
                members.restriction.admit(offered.layout.registers_for(type.id).type);
    }
    return members;
}

} // namespace legalizing

template <legalizing::restricted_with_expansions Target>
inline constexpr target_members declared_members_of<Target> =
    legalizing::members_for_plans<Target>();

} // namespace ctisel::inline v1::detail
