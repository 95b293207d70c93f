// Finds the part of a plan that an IR can reach. Only that is carried by a program.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/legalize/plan.hpp>

namespace ctisel::inline v1::detail::legalizing {

inline constexpr std::size_t max_shortcuts = 16;

/// The guarded ways that the pass tries for a key, cheapest first.
using shortcut_list = bounded_list<std::uint16_t, max_shortcuts>;

constexpr shortcut_list shortcuts_for(const plan& made, const way_graph& graph, plan_key key) {
    shortcut_list found{};
    std::uint64_t costs[max_shortcuts]{};
    for (std::size_t i = 0; i != graph.guarded.size && found.size != max_shortcuts; ++i) {
        const way& each = graph.ways.items[graph.guarded.items[i]];
        const std::uint64_t cost = each.key == key ? made.cost_as_shortcut(graph, each) : 0;
        if (cost == 0) continue;
        std::size_t place = found.size++;
        for (; place != 0 && costs[place - 1] > cost; --place) {
            costs[place] = costs[place - 1];
            found[place] = found[place - 1];
        }
        costs[place] = cost;
        found[place] = graph.guarded.items[i];
    }
    return found;
}

/// An operation at one type has this many keys, unless it is a conversion.
inline constexpr unsigned second_operand_count = static_cast<unsigned>(second_operand::one) + 1;

/// One of a key's choices, in the order in which the pass tries them.
struct reached_choice {
    plan_key key;
    std::uint16_t choice;
};

struct reached_plan {
    bounded_list<reached_choice, 2 * max_ways> choices; ///< They are sorted by key.
    bounded_list<plan_key, key_count> kept_keys;
};

class reach_finder {
public:
    constexpr reach_finder(const plan& made, const way_graph& graph) : plan_(made), graph_(graph) {
        for (const std::uint16_t each : graph.guarded)
            has_guards_[graph.ways.items[each].key] = true;
    }

    /// Any operand may turn out to be a constant, so it takes in all the keys of the operation.
    constexpr void reach(plan_key key) {
        if (is_reached_[key]) return;
        if (is_conversion(static_cast<action>(key >> 6U))) return reach_one(key);
        for (unsigned second = 0; second != second_operand_count; ++second)
            reach_one(static_cast<plan_key>(key / 8 * 8 + second));
    }

    constexpr reached_plan finish() {
        for (std::size_t next = 0; next != work_.size; ++next) follow(work_.items[next]);
        reached_plan found{};
        for (unsigned group = 0; group != key_count / 8; ++group)
            for (unsigned key = 8 * group; is_group_reached_[group] && key != 8 * group + 8; ++key)
                if (is_reached_[key]) list_choices(found, static_cast<plan_key>(key));
        return found;
    }

private:
    constexpr void reach_one(plan_key key) {
        is_reached_[key] = is_group_reached_[key / 8] = true;
        work_.push(key);
    }

    constexpr void follow(plan_key key) {
        if (plan_.choices[key] >= first_way) reach_steps(plan_.choices[key] - first_way);
        if (has_guards_[key])
            for (const std::uint16_t each : shortcuts_for(plan_, graph_, key)) reach_steps(each);
    }

    constexpr void reach_steps(std::size_t way) {
        const index_range steps = graph_.ways.items[way].steps;
        for (std::uint32_t i = steps.first; i != steps.end; ++i) reach(graph_.steps.items[i].key);
    }

    /// A key without a choice is left to the selector. So one that is kept needs a choice only to
    /// hide that of a key which knows less.
    constexpr void list_choices(reached_plan& found, plan_key key) const {
        const std::uint16_t choice = plan_.choices[key];
        if (has_guards_[key])
            for (const std::uint16_t each : shortcuts_for(plan_, graph_, key))
                found.choices.push({key, static_cast<std::uint16_t>(first_way + each)});
        if (choice == kept) found.kept_keys.push(key);
        const bool hides = choice == kept && typed_action(key).second != second_operand::any;
        if (choice >= first_way || hides) found.choices.push({key, choice});
    }

    const plan& plan_;
    const way_graph& graph_;
    bounded_list<plan_key, key_count> work_{};
    bool is_reached_[key_count]{};
    bool is_group_reached_[key_count / 8]{};
    bool has_guards_[key_count]{};
};

constexpr bool allows(const restriction& restricted, type_id type) {
    return restricted.allows(standard_types[static_cast<unsigned>(type)]);
}

/// Starts from all that has a way, and that a restriction allows.
constexpr reached_plan reach_from(const restriction& restricted, const plan& made,
                                  const way_graph& graph, table_indices indices) {
    reach_finder finder(made, graph);
    for (const way& each : graph.ways) {
        if (restricted.is_given()) {
            const typed_action root(each.key);
            if (!is_standard(root.what) || !restricted.allows(standard_operation(root.what)) ||
                !allows(restricted, root.own) || !allows(restricted, root.operand))
                continue;
        }
        finder.reach(each.key);
    }
    for (type_id given = type_id::i8; given != type_id::none; given = next_integer(given))
        if (restricted.allows(operation_id::jump_table) && allows(restricted, given) &&
            indices.needs_conversion(given))
            finder.reach(indices.key_for(given));
    return finder.finish();
}

} // namespace ctisel::inline v1::detail::legalizing
