// Trims a target's plans to the tables that reach the program.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <ctisel/legalize/planning.hpp>
#include <ctisel/legalize/routine_of.hpp>
#include <ctisel/legalize/tables.hpp>
#include <ctisel/support/text_buffer.hpp>
#include <utility>

namespace ctisel::inline v1::detail::legalizing {

constexpr routine_name name_routine(const target_members& members, const text& pattern,
                                    plan_key key) {
    const typed_action typed(key);
    const routine_name name = standard_name(pattern, typed.own, typed.operand);
    const term* renaming = &no_term;
    for (const term* attribute : members.attributes)
        if (is_renaming(*attribute) && attribute->children[0]->name == name.view())
            renaming = attribute;
    return is_renaming(*renaming) ? routine_name() << renaming->children[1]->name : name;
}

struct named_routine {
    routine_name name;
    library_routine meaning; ///< It lacks the name, which has no address yet.
};

/// What all the plans of a target share. Expansions and routines are numbered as they are reached.
struct shared_parts {
    bounded_list<node_code, UINT16_MAX> nodes;
    bounded_list<program, max_expansions> programs;
    keyed_list<named_routine, 256> routines;
    std::uint16_t program_numbers[max_expansions]; ///< Each is one too high, or zero.
    std::uint16_t routine_numbers[max_ways];
};

constexpr library_routine routine_in(const expansion_model& model, plan_key key,
                                     const type_layout& layout) {
    const typed_action typed(key);
    const type_binding types(typed.own, typed.operand, layout);
    return {{}, operation_of(typed.what), types[role_of_call(model)], types[model.nodes[0].type]};
}

template <class Planning>
constexpr shared_parts gather_shared(list<const reached_plan*> plans) {
    shared_parts parts{};
    bool is_seen[max_ways]{};
    for (const reached_plan* reached : plans) {
        for (const reached_choice& each : reached->choices) {
            if (each.choice < first_way || std::exchange(is_seen[each.choice - first_way], true))
                continue;
            const way& taken = Planning::graph.ways.items[each.choice - first_way];
            const expansion_model& model = *Planning::expansions.items[taken.expansion];
            if (taken.calls) {
                const routine_name name =
                    name_routine(Planning::target.members, model.routine, taken.key);
                parts.routine_numbers[each.choice - first_way] =
                    static_cast<std::uint16_t>(parts.routines.add(
                        make_text(name.view()).hash,
                        {name, routine_in(model, taken.key, Planning::offered.layout)}));
            }
            if (parts.program_numbers[taken.expansion] != 0) continue;
            parts.programs.push({model.header, static_cast<std::uint16_t>(parts.nodes.size)});
            parts.program_numbers[taken.expansion] =
                static_cast<std::uint16_t>(parts.programs.size);
            for (std::size_t i = 0; i != model.nodes.size; ++i)
                parts.nodes.push(model.nodes.items[i]);
        }
    }
    return parts;
}

template <std::size_t Count>
constexpr std::array<plan_entry, Count>
list_entries(const reached_plan& reached, const way_graph& graph, const shared_parts& parts) {
    std::array<plan_entry, Count> entries{};
    plan_entry* next = entries.data();
    for (const reached_choice& each : reached.choices) {
        if (each.choice < first_way) {
            *next++ = {each.key, plan_entry::keeps, 0};
        } else {
            const std::size_t way = each.choice - first_way;
            *next++ = {each.key,
                       static_cast<std::uint16_t>(
                           parts.program_numbers[graph.ways.items[way].expansion] - 1),
                       parts.routine_numbers[way]};
        }
    }
    return entries;
}

/// A value that no register holds is noticed where it is made, so its users need not be suspects.
constexpr auto list_suspects(const reached_plan& reached, const type_layout& layout) {
    std::array<suspect_types, operator_set::capacity> suspects{};
    suspects.fill({layout.unheld, layout.unheld});
    for (const operation_id each :
         {operation_id::call, operation_id::variadic_call, operation_id::jump_table})
        suspects[static_cast<std::size_t>(each)] = {UINT16_MAX, UINT16_MAX};
    for (const reached_choice& each : reached.choices) {
        const typed_action typed(each.key);
        if (each.choice < first_way || !is_standard(typed.what) || !layout.is_held(typed.own) ||
            !layout.is_held(typed.operand))
            continue;
        const type_set results = is_among(operation_sets::comparing, typed.what)
                                     ? only_type(type_id::i1)
                                 : is_among(operation_sets::storing, typed.what)
                                     ? only_type(type_id::none) | only_type(layout.pointer)
                                     : only_type(typed.own);
        suspect_types& suspect = suspects[static_cast<std::size_t>(typed.what)];
        suspect.with_constant |= static_cast<std::uint16_t>(results);
        if (typed.second == second_operand::any)
            suspect.always |= static_cast<std::uint16_t>(results);
    }
    return suspects;
}

template <class Target>
struct tables_of {
    using planned = planning<Target>;

    static constexpr shared_parts parts = gather_shared<planned>(reached_plans_of<Target>);
    static constexpr auto nodes = trim<parts.nodes.size>(parts.nodes.items);
    static constexpr auto programs = trim<parts.programs.size>(parts.programs.items);

    template <std::size_t Number>
    static constexpr auto entries = list_entries<reached_plan_of<Target, Number>.choices.size>(
        reached_plan_of<Target, Number>, planned::graph, parts);
    template <std::size_t Number>
    static constexpr auto suspects =
        list_suspects(reached_plan_of<Target, Number>, planned::offered.layout);

    static constexpr auto plans = []<std::size_t... Number>(std::index_sequence<Number...>) {
        return std::array<plan_table, sizeof...(Number)>{plan_table{
            {entries<Number>.data(), entries<Number>.size()}, suspects<Number>.data()}...};
    }(std::make_index_sequence<planned::plan_count>());

    static constexpr legalizer_tables all{planned::offered.layout, planned::offered.indices,
                                          nodes.data(), programs.data(), plans.data()};

    /// The routines' names, one after another.
    static constexpr auto letters = [] {
        constexpr std::size_t count = [] {
            std::size_t sum = 0;
            for (const named_routine& each : parts.routines) sum += each.name.size();
            return sum;
        }();
        text_buffer<count + 1> all;
        for (const named_routine& each : parts.routines) all << each.name.view();
        return all;
    }();

    static constexpr auto routines = [] {
        std::array<library_routine, parts.routines.size> named{};
        for (std::size_t i = 0, start = 0; i != named.size(); start += named[i++].name.size()) {
            named[i] = parts.routines[i].meaning;
            named[i].name = letters.view().substr(start, parts.routines[i].name.size());
        }
        return named;
    }();
};

} // namespace ctisel::inline v1::detail::legalizing
