// Reports a convention's first mistake, and trims its lists to the tables that reach the program.
#pragma once

#include <array>
#include <cstddef>
#include <ctisel/check/convention/convention.hpp>
#include <ctisel/check/verify.hpp>
#include <ctisel/dsl/convention.hpp>
#include <ctisel/model/convention.hpp>
#include <ctisel/model/expanded_immediates.hpp>
#include <ctisel/model/machine_tables.hpp>
#include <span>
#include <type_traits>
#include <utility>

namespace ctisel::inline v1 {

namespace detail {

template <class Target, class Convention>
inline constexpr finding convention_finding =
    convention_model_of<Target, Convention>.first_mistake();

struct recipe_arguments {
    std::int64_t values[2];

    template <const term* Argument>
    constexpr std::int64_t leaf() const {
        constexpr std::int64_t position = Argument->value;
        return values[position];
    }
};

template <const term* Expression>
constexpr std::int64_t compute_recipe_operand(std::int64_t first, std::int64_t second) {
    recipe_arguments arguments{{first, second}};
    return expand_immediate<Expression>(arguments);
}

/// The entries, each with its `member` referring to its part of the elements.
template <std::size_t Count, class Entry, class Element, class Elements>
constexpr std::array<Entry, Count> attach(const with_elements<Entry>* entries,
                                          std::span<const Element> Entry::* member,
                                          const Elements& elements) {
    std::array<Entry, Count> attached{};
    for (std::size_t i = 0; i < Count; ++i) {
        attached[i] = entries[i];
        attached[i].*member =
            std::span<const Element>(elements).subspan(entries[i].first, entries[i].count);
    }
    return attached;
}

template <class Target, class Convention>
struct convention_data {
    static constexpr const convention_model& model = convention_model_of<Target, Convention>;

    static constexpr auto operands = []<std::size_t... Number>(std::index_sequence<Number...>) {
        const std::array<decltype(recipe_operand::compute), sizeof...(Number)> functions{
            &compute_recipe_operand<model.expressions[Number]>...};
        auto all = trim<model.operands.size>(model.operands.items);
        for (recipe_operand& each : all)
            if (each.number == recipe_operand::source::computed) each.compute = functions[each.id];
        return all;
    }(std::make_index_sequence<model.expressions.size>());
    static constexpr auto steps =
        attach<model.steps.size>(model.steps.items, &recipe_step::operands, operands);
    static constexpr auto recipes =
        attach<model.recipes.size>(model.recipes.items, &recipe::steps, steps);
    static constexpr auto units = trim<model.units.size>(model.units.items);
    static constexpr auto sequences =
        attach<model.sequences.size>(model.sequences.items, &register_sequence::units, units);
    static constexpr auto overflows = trim<model.overflows.size>(model.overflows.items);
    static constexpr auto opposites = trim<model.opposites.size>(model.opposites.items);

    static constexpr convention_tables tables() {
        const std::span<const register_sequence> all = sequences;
        convention_tables made = model.settings;
        made.arguments = all.first(model.first_result);
        made.results = all.first(model.first_saved).subspan(model.first_result);
        made.saved = all.subspan(model.first_saved);
        made.recipes = recipes;
        made.overflows = overflows;
        made.opposites = opposites;
        return made;
    }
};

/// Where `verify` reports the mistake too, this is the same finding, so that it gives one error.
template <class Target, class Convention>
constexpr auto convention_verdict() {
    if constexpr (convention_finding<Target, Convention> && std::is_void_v<Convention> &&
                  verifies_convention<Target> && has_convention<Target>) {
        return verdict<Target>{};
    } else {
        return verdict_on<convention_finding<Target, Convention>>{};
    }
}

template <class Target, class Convention>
constexpr convention_tables checked_convention() {
    if constexpr (!verdict<Target, essential_stages>::diagnose()) {
        if constexpr (!convention_verdict<Target, Convention>().diagnose())
            return convention_data<Target, Convention>::tables();
    }
    return {};
}

} // namespace detail

/// The tables of the target's convention, or of another one for the same target.
template <class Target, class Convention = void>
inline constexpr convention_tables convention_of = detail::checked_convention<Target, Convention>();

} // namespace ctisel::inline v1
