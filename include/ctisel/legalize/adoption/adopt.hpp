// Gives a target the rules that it adopts, each in a constant evaluation of its own. They become
// members of the target that has the `adopts`, so one that extends it just inherits them.
#pragma once

#include <cstddef>
#include <ctisel/legalize/adoption/adopted_rules.hpp>
#include <utility>

namespace ctisel::inline v1::detail {
namespace legalizing {

template <class Target>
struct before_adopting {};

} // namespace legalizing

template <class Target>
inline constexpr target_members declared_members_of<legalizing::before_adopting<Target>> =
    legalizing::without_restriction(gather_members(named_term_of<Target>));

namespace legalizing {

struct adopted_expansion {
    const term* attribute;
    const term* expansion;
};

template <class Target>
inline constexpr auto adopted_expansions = [] {
    bounded_list<adopted_expansion, max_adoptions> found{};
    for_each_attribute(named_term_of<Target>, word::adopts, [&](const term& attribute) {
        for_each_attribute(attribute, word::expansion,
                           [&](const term& each) { found.push({&attribute, &each}); });
    });
    return found;
}();

template <class Target, std::size_t... Number>
constexpr adoption_context make_context(std::index_sequence<Number...> /*expansions*/) {
    const expansion_model* const models[] = {
        &expansion_model_of<adopted_expansions<Target>.items[Number].expansion>...};
    const target_model& target = model_of<before_adopting<Target>>;
    adoption_context context{};
    context.target = &target;
    context.chains = &chain_links_of<before_adopting<Target>>;
    context.layout = lay_out_types(types_in_registers(target), find_pointer(target.members));
    index_usable_rules(context);
    for (std::size_t i = 0; i != sizeof...(Number); ++i)
        add_adoptions(context, *adopted_expansions<Target>.items[i].attribute, *models[i]);
    index_adoptions(context);
    return context;
}

template <class Target>
inline constexpr adoption_context context_of =
    make_context<Target>(std::make_index_sequence<adopted_expansions<Target>.size>());

template <class Target, std::size_t Number>
inline constexpr adopted_rules adopted_rules_of{context_of<Target>, Number};

template <class Target, std::size_t... Number>
constexpr auto list_members(std::index_sequence<Number...> /*adoptions*/) {
    constexpr list<const term*> written = named_term_of<Target>.children;
    bounded_list<const term*, written.size + sizeof...(Number)> all{};
    for (const term* each : written) all.push(each);
    for (const term* each : {&adopted_rules_of<Target, Number>.member...}) all.push(each);
    return all;
}

template <class Target>
inline constexpr auto members_with_adopted =
    list_members<Target>(std::make_index_sequence<context_of<Target>.adoptions.size>());

} // namespace legalizing

/// A target with a mistake in its own rules adopts nothing, since the checks stop at those.
template <class Target>
struct adopting_target {
    static constexpr term lower() {
        using namespace legalizing;
        term lowered = named_term_of<Target>;
        if constexpr ((named_term_of<Target>.summary & malformed) == 0) {
            if constexpr (has_sound_rules(model_of<before_adopting<Target>>)) {
                static_assert(!adopted_expansions<Target>.overflowed &&
                                  !context_of<Target>.adoptions.overflowed,
                              "ctisel[limit-exceeded]: a target can adopt 512 typed expansions");
                lowered.which = has_adopted;
                lowered.children = members_with_adopted<Target>.view();
                lowered.lacks_low = lowered.lacks_high = 0;
                for (const term* each : lowered.children) lowered.summary |= each->summary;
            }
        }
        return lowered;
    }
};

} // namespace ctisel::inline v1::detail
