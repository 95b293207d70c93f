// Prints the legaliser's plan, and explains one of its entries.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <ctisel/legalize/legalize.hpp>
#include <set>
#include <string>
#include <utility>
#include <vector>

namespace ctisel::inline v1 {
namespace detail::legalizing {

struct plan_view {
    const plan& made;
    const way_graph& graph;
    const type_layout& layout;
    std::vector<std::string> expansions; ///< Their names.
    std::vector<std::string> routines;   ///< By way. Most are empty.
};

template <class Target>
inline constexpr auto expansion_names = [] {
    std::array<text, planning<Target>::expansions.size> names{};
    for (std::size_t i = 0; i != names.size(); ++i)
        names[i] = planning<Target>::expansions[i]->name;
    return names;
}();

template <class Target>
inline constexpr auto routine_names_by_way = [] {
    using planned = planning<Target>;
    bounded_list<std::pair<std::size_t, routine_name>, 256> names{};
    for (std::size_t i = 0; i != planned::graph.ways.size; ++i)
        if (const way& each = planned::graph.ways.items[i]; each.calls)
            names.push({i, name_routine(planned::target.members,
                                        planned::expansions[each.expansion]->routine, each.key)});
    return names;
}();

template <class Target>
plan_view view_of_plan(std::size_t number) {
    const auto plans = []<std::size_t... Number>(std::index_sequence<Number...>) {
        return std::vector<const plan*>{&plan_of<Target, Number>...};
    }(std::make_index_sequence<planning<Target>::plan_count>());
    plan_view view{
        *plans.at(number), planning<Target>::graph, tables_of<Target>::all.layout, {}, {}};
    for (const text& each : expansion_names<Target>) view.expansions.emplace_back(each.view());
    view.routines.resize(view.graph.ways.size);
    for (const auto& [way, name] : routine_names_by_way<Target>) view.routines[way] = name.view();
    return view;
}

class plan_writer {
public:
    std::string text;

    explicit plan_writer(plan_view view)
        : view_(std::move(view)), plan_(view_.made), graph_(view_.graph) {}

    void write_plan() {
        for (const type_model& type : standard_types) write_type(type.id);
        for (unsigned key = 0; key != key_count; ++key) {
            const auto typed = static_cast<plan_key>(key);
            const bool has_own_choice =
                plan_.choices[key] == kept || plan_.choices[key] >= first_way;
            if (has_own_choice) text += name(typed) + ": " + choice(typed) + "\n";
            write_shortcuts(typed, name(typed) + ": if it can, ");
        }
    }

    void explain(plan_key key) {
        write_tree(key, "");
        for (unsigned second = 1;
             !is_conversion(typed_action(key).what) && second != second_operand_count; ++second) {
            const auto special = static_cast<plan_key>(key + second);
            write_shortcuts(special, name(special) + ": if it can, ");
            if (plan_.choices[special] == kept || plan_.choices[special] >= first_way)
                write_tree(special, "");
        }
        for (std::size_t i = 0; i != graph_.ways.size; ++i)
            if (graph_.ways[i].key == key && plan_.choices[key] != first_way + i)
                text += "not " + way_name(i) + ", which " + objection(graph_.ways[i]) + "\n";
    }

private:
    static std::string name(plan_key key) { return std::string(spell(key).view()); }
    static std::string name(type_id type) { return std::string(name_of(type).view()); }

    std::string cost(std::uint64_t units) const {
        const std::uint64_t whole = (units + cost_unit / 2) / cost_unit;
        return std::to_string(whole) + (plan_.goal == objective::speed ? " cycle" : " byte") +
               (whole == 1 ? "" : "s");
    }

    std::string way_name(std::size_t way) const {
        return view_.expansions[graph_.ways[way].expansion] +
               (view_.routines[way].empty() ? "" : " of " + view_.routines[way]);
    }

    std::string choice(plan_key key) const {
        const std::uint16_t chosen = plan_.choices[plan_.deciding_key(key)];
        if (chosen == no_way) return "no way";
        if (chosen == regrouped) return "no code";
        return (chosen == kept ? "kept" : way_name(chosen - first_way)) + ", " +
               cost(plan_.costs[key]);
    }

    std::string objection(const way& other) const {
        if (!plan_.admits(other.condition)) return "is for other features";
        for (std::uint32_t i = other.steps.first; i != other.steps.end; ++i)
            if (plan_.costs[graph_.steps[i].key] == 0) return "needs " + name(graph_.steps[i].key);
        const std::uint64_t units = plan_.cost_of(graph_, other, UINT64_MAX);
        if (units >= plan_.costs[other.key]) return "costs " + cost(units);
        return other.calls ? "never replaces a rule"
                           : "costs " + cost(units) + ", and so saves too little";
    }

    void write_type(type_id type) {
        if (view_.layout.is_held(type)) return;
        const type_layout::registers parts = view_.layout.registers_for(type);
        text += name(type) + " lies in " + std::to_string(parts.count) + " of " + name(parts.type) +
                "\n";
    }

    void write_shortcuts(plan_key key, const std::string& lead) {
        for (const std::uint16_t each : shortcuts_for(plan_, graph_, key))
            text += lead + way_name(each) + ", " +
                    cost(plan_.cost_as_shortcut(graph_, graph_.ways[each])) + "\n";
    }

    /// A key's steps are shown only where it first appears.
    void write_tree(plan_key key, const std::string& indent) {
        text += indent + name(key) + ": " + choice(key) + "\n";
        const plan_key deciding = plan_.deciding_key(key);
        if (plan_.choices[deciding] < first_way || !shown_.insert(deciding).second) return;
        const index_range steps = graph_.ways[plan_.choices[deciding] - first_way].steps;
        std::set<plan_key> listed;
        for (std::uint32_t i = steps.first; i != steps.end; ++i)
            if (const plan_key step = graph_.steps[i].key;
                plan_.choices[step] != regrouped && listed.insert(step).second)
                write_tree(step, indent + "  ");
    }

    plan_view view_;
    const plan& plan_;
    const way_graph& graph_;
    std::set<plan_key> shown_;
};

template <class Target>
std::string write_about_plan(const legalize_options& options, const auto& write) {
    const std::size_t number = plan_number<Target>(options);
    if (number == not_found) return std::string(describe(select_error::invalid_features)) + "\n";
    plan_writer writer(view_of_plan<Target>(number));
    write(writer);
    return writer.text;
}

} // namespace detail::legalizing

/// A line for each type that no register holds, and for each operation that has a way.
template <class Target>
std::string print_plan(const legalize_options& options = {}) {
    using namespace detail::legalizing;
    if constexpr (!detail::verdict<Target, detail::essential_stages>::diagnose()) {
        return write_about_plan<Target>(options, [](plan_writer& out) { out.write_plan(); });
    } else {
        return {};
    }
}

/// One entry of a plan. `type` is that of the result, or of what is compared or stored.
struct planned_operation {
    operation_id operation;
    type_id type;
    type_id operand = type_id::none; ///< For a conversion.
};

/// The way that an operation takes, down to the target's rules, and why it takes no other.
template <class Target>
std::string explain_plan(const planned_operation& entry, const legalize_options& options = {}) {
    using namespace detail::legalizing;
    const action what = action_of(entry.operation);
    if (what == action{} || !is_standard(entry.type) || !is_standard(entry.operand))
        return "the plan has only the standard operations and types\n";
    if constexpr (!detail::verdict<Target, detail::essential_stages>::diagnose()) {
        const plan_key key =
            key_of(what, entry.type, is_conversion(what) ? entry.operand : type_id::none);
        return write_about_plan<Target>(options, [key](plan_writer& out) { out.explain(key); });
    } else {
        return {};
    }
}

} // namespace ctisel::inline v1
