// A whole target, lowered. Each part is a plain function's result, evaluated on its own.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/model/catalog.hpp>
#include <ctisel/model/features.hpp>
#include <ctisel/model/goals.hpp>
#include <ctisel/model/lower.hpp>
#include <ctisel/model/members.hpp>
#include <ctisel/model/reachable.hpp>
#include <ctisel/model/register_file.hpp>
#include <ctisel/support/in_batches.hpp>

namespace ctisel::inline v1::detail {

/// How a value gets from one register goal to another of its type without a rule.
enum class conversion : std::uint8_t { impossible, free, copy };

struct target_model {
    const target_members& members;
    const opcode_table& instructions;
    const target_catalog& catalog;
    const register_file& registers;
    const feature_model& features;
    const goal_table& goals;
    /// What the members would be without a restriction.
    const target_members& declared = members;

    /// Whether the target has an instruction or a form that its restriction has dropped.
    constexpr bool has_dropped(const term& named) const {
        if ((named.kind != word::instruction && named.kind != word::form) ||
            number_of(*named.instruction) != not_found)
            return false;
        if (named.kind == word::form) return declared.forms.find(named.name.hash) != not_found;
        return members.dropped.find(named.name.hash) != not_found;
    }

    /// An instruction's opcode minus `generic_opcode_count`, or a form's number. It is `not_found`
    /// if the target lacks it.
    constexpr std::size_t number_of(const instruction_model& instruction) const {
        return instruction.is_form ? members.forms.find(instruction.name.hash)
                                   : instructions.find(instruction.name.hash);
    }

    constexpr const instruction_model& member_at(std::size_t number, bool is_form) const {
        return *(is_form ? members.forms.items[number] : instructions.items[number]);
    }

    /// An inherited rule emits the instruction that replaces the one that it names.
    constexpr const instruction_model& own_version_of(const instruction_model& named) const {
        const std::size_t number = number_of(named);
        return number == not_found ? named : member_at(number, named.is_form);
    }

    constexpr std::uint8_t goal_of(const class_model& value_class, const type_model& type) const {
        const auto id = static_cast<std::size_t>(type.id); // This spares the calls of `number_of`.
        return goals.numbers[catalog.classes.find(value_class.name.hash)]
                            [id < standard_type_count ? id : catalog.types.find(id)];
    }

    constexpr conversion between_classes(std::size_t from, std::size_t to) const {
        if (from == to || registers.serves_as(from, to)) return conversion::free;
        return registers.can_copy(from, to, catalog.classes.size) ? conversion::copy
                                                                  : conversion::impossible;
    }

    /// The wanted goal must promise nothing about the upper bits that the given one does not.
    constexpr conversion between_goals(std::size_t from, std::size_t to) const {
        const goal& given = goals.goals[from];
        const goal& wanted = goals.goals[to];
        if (from == to || given.type != wanted.type || given.kind != goal_kind::one_register ||
            wanted.kind != given.kind)
            return conversion::impossible;
        const upper_bits promised = upper_bits_of(to);
        if (promised != upper_bits::unspecified && promised != upper_bits_of(from))
            return conversion::impossible;
        return between_classes(given.register_class, wanted.register_class);
    }

    constexpr upper_bits upper_bits_of(std::size_t goal) const {
        const class_model& value_class = *goals.value_classes[goal];
        return value_class.holds[value_class.find(catalog.types[goals.goals[goal].type]->id)].upper;
    }
};

constexpr feature_condition condition_of(const target_model& target, const rule_model& rule) {
    return rule.feature_count == 0 ? feature_condition{}
                                   : condition_of(target.catalog, *rule.syntax);
}

/// Whether the features that the target fixes leave a rule any chance to apply.
constexpr bool can_apply(const target_model& target, const rule_model& rule) {
    return rule.feature_count == 0 || target.features.is_possible(condition_of(target, rule));
}

/// False if the target, or anything that it leads to, is not made of the right words.
template <class Target>
inline constexpr bool is_well_formed =
    term_of<Target>.kind == word::target && (term_of<Target>.summary & malformed) == 0;

template <class Target>
inline constexpr target_members declared_members_of =
    gather_members(is_well_formed<Target> ? term_of<Target> : no_term);

/// A restriction keeps every class, register and feature, so their numbers do not depend on it.
template <class Target>
inline constexpr target_catalog catalog_of = make_catalog(declared_members_of<Target>);

template <class Target>
inline constexpr register_file registers_of = make_register_file(catalog_of<Target>);

template <class Target>
constexpr rule_batch allowed_rules_in(std::size_t first, std::size_t end) {
    return allowed_rules(declared_members_of<Target>, first, end);
}

template <class Target>
inline constexpr target_members reachable_members_of = keep_reachable(
    declared_members_of<Target>, term_of<Target>, catalog_of<Target>, registers_of<Target>,
    in_batches<allowed_rules_in<Target>, declared_members_of<Target>.rules.size, rules_in_batch>);

template <class Target>
constexpr const target_members& kept_members() {
    if constexpr (declared_members_of<Target>.restriction.is_given()) {
        return reachable_members_of<Target>;
    } else {
        return declared_members_of<Target>;
    }
}

template <class Target>
inline constexpr const target_members& members_of = kept_members<Target>();

template <class Target>
inline constexpr bool has_expansions =
    is_well_formed<Target> && declared_members_of<Target>.has_plan();

template <class Target>
inline constexpr instruction_order order_of = order_instructions(members_of<Target>);

template <class Target>
inline constexpr opcode_table opcodes_of = number_instructions(order_of<Target>);

template <class Target>
inline constexpr feature_model feature_model_of =
    make_feature_model(members_of<Target>, catalog_of<Target>);

template <class Target>
inline constexpr goal_table goals_of = make_goal_table(members_of<Target>, catalog_of<Target>);

template <class Target>
inline constexpr target_model model_of{
    members_of<Target>,       opcodes_of<Target>, catalog_of<Target>,         registers_of<Target>,
    feature_model_of<Target>, goals_of<Target>,   declared_members_of<Target>};

} // namespace ctisel::inline v1::detail
