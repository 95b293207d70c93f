// A goal is a class together with one of its types, and is what a BURS grammar calls a nonterminal.
// A node keeps a cost for each goal of its own type only. So the goals of a type are numbered from
// zero, as slots, and goals of different types share slots.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/model/catalog.hpp>
#include <ctisel/model/members.hpp>

namespace ctisel::inline v1::detail {

inline constexpr std::size_t max_slots = 32;
inline constexpr std::size_t max_goals = 254;

enum class goal_kind : std::uint8_t {
    statement,
    one_register,
    register_pair, ///< Takes the next slot too, for its high half.
    form, ///< Takes the next slot too if a chain rule starts from it, for the node's own use.
};

struct goal {
    std::uint8_t type;
    std::uint8_t slot;
    goal_kind kind;
    /// For a pair it is the class of each half, and for a form the nonterminal.
    std::uint8_t register_class;
};

/// Goal 0 is that of nodes without a result.
inline constexpr std::uint8_t statement_goal = 0;

struct type_goals {
    std::uint32_t register_slots;
    std::uint32_t form_slots;
    std::uint32_t own_form_slots; ///< The second slots of forms.
    std::uint8_t first;           ///< A type's goals are consecutive.
    std::uint8_t count;
    std::uint8_t for_phis; ///< These three are `absent` if no register holds the type.
    std::uint8_t for_calls;
    std::uint8_t for_arrivals;
    /// For a value whose upper bits are unknown. It is `absent` if every class that could take the
    /// value promises what they are.
    std::uint8_t for_unknown_bits;
};

struct goal_table : declaration_model {
    bounded_list<goal, max_goals> goals;
    const class_model* value_classes[max_goals];
    type_goals types[max_types];
    std::uint8_t numbers[max_classes][max_types];
    std::size_t slot_count;
};

/// The goal for a value whose upper bits are unknown. If the class for phis promises what those
/// bits are, this needs another class that promises nothing, and from which a chain rule converts.
constexpr std::uint8_t goal_for_unknown_bits(const goal_table& table, const target_catalog& catalog,
                                             std::size_t type, const bool* starts_chain) {
    const type_goals& own = table.types[type];
    const auto promises_nothing = [&](const class_model& value_class) {
        return value_class.holds[value_class.find(catalog.types[type]->id)].upper ==
               upper_bits::unspecified;
    };
    if (own.for_phis == absent || promises_nothing(*table.value_classes[own.for_phis]))
        return own.for_phis;
    for (std::uint8_t number = own.first; number != own.first + own.count; ++number) {
        const class_model& value_class = *table.value_classes[number];
        if (value_class.is_register_class && promises_nothing(value_class) &&
            value_class.whole == table.value_classes[own.for_phis]->whole &&
            starts_chain[catalog.number_of(value_class)])
            return number;
    }
    return absent;
}

constexpr void add_goals_of_type(goal_table& table, const target_catalog& catalog, std::size_t type,
                                 const bool* starts_chain) {
    type_goals& own = table.types[type];
    own = {0, 0, 0, static_cast<std::uint8_t>(table.goals.size), 0, absent, absent, absent, absent};
    if (!catalog.restriction->allows(*catalog.types[type])) return;
    std::size_t slot = 0;
    for (std::size_t id = 0; id < catalog.classes.size; ++id) {
        const class_model& value_class = *catalog.classes[id];
        if (value_class.find(catalog.types[type]->id) == not_found) continue;
        const goal_kind kind = !value_class.is_register_class ? goal_kind::form
                               : value_class.is_pair()        ? goal_kind::register_pair
                                                              : goal_kind::one_register;
        const bool has_own_form = kind == goal_kind::form && starts_chain[id];
        const std::size_t width = has_own_form || kind == goal_kind::register_pair ? 2 : 1;
        if (slot + width > max_slots)
            return table.fail(tag::limit_exceeded, text_of<"32 classes of a type">,
                              catalog.types[type]->name);
        const auto number = static_cast<std::uint8_t>(table.goals.push(
            {static_cast<std::uint8_t>(type), static_cast<std::uint8_t>(slot), kind,
             static_cast<std::uint8_t>(
                 value_class.is_pair() ? catalog.number_of(*value_class.parent) : id)}));
        table.value_classes[number] = &value_class;
        table.numbers[id][type] = number;
        (value_class.is_register_class ? own.register_slots : own.form_slots) |= 1U << slot;
        if (has_own_form) own.own_form_slots |= 2U << slot;
        if (value_class.is_register_class && (own.for_phis == absent || value_class.is_default))
            own.for_phis = number;
        if (value_class.is_for_calls) own.for_calls = number;
        if (value_class.is_for_arrivals) own.for_arrivals = number;
        ++own.count;
        slot += width;
    }
    if (own.for_calls == absent) own.for_calls = own.for_phis;
    if (own.for_arrivals == absent) own.for_arrivals = own.for_calls;
    if (!table.goals.overflowed)
        own.for_unknown_bits = goal_for_unknown_bits(table, catalog, type, starts_chain);
    if (slot > table.slot_count) table.slot_count = slot;
}

constexpr goal_table make_goal_table(const target_members& members, const target_catalog& catalog) {
    bool starts_chain[max_classes]{};
    for (const rule_model* rule : members.rules) {
        if (rule->nodes.size != 1 || !rule->is_chain()) continue;
        const std::size_t from =
            catalog.number_of(*rule->nodes.items[0].source->operand->value_class);
        if (from != not_found) starts_chain[from] = true;
    }

    goal_table table{};
    table.name = catalog.name;
    table.where = catalog.where;
    table.goals.push({0, 0, goal_kind::statement, absent});
    table.value_classes[statement_goal] = &no_class;
    table.types[0] = {0, 0, 0, statement_goal, 1, absent, absent, absent, absent};
    table.slot_count = 1;
    for (std::size_t type = 1; type < catalog.types.size; ++type)
        add_goals_of_type(table, catalog, type, starts_chain);
    if (table.goals.overflowed)
        table.fail(tag::limit_exceeded, text_of<"254 pairs of class and type">);
    return table;
}

} // namespace ctisel::inline v1::detail
