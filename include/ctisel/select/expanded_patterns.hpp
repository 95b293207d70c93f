// The fast form's reducer. Templates expand each shape of pattern into a function that visits its
// leaves.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <ctisel/select/matched_nodes.hpp>
#include <ctisel/select/matcher/fast.hpp>
#include <ctisel/select/rule_groups.hpp>
#include <utility>

namespace ctisel::inline v1::detail {

constexpr std::uint64_t key_of_positions(pattern_view pattern) {
    std::uint64_t key = 0;
    for (std::size_t i = 0; i < pattern.entered_count(); ++i) key = mix(key, pattern.entered()[i]);
    return key;
}

template <class Tables>
constexpr code_shape code_shape_of_pattern(std::size_t rule) {
    const pattern_view pattern = Tables::pattern_of(rule);
    std::uint64_t key = mix(key_of_positions(pattern), pattern.absorbs_effects() ? 0x100 : 0x200);
    for (std::size_t i = 0; i < pattern.leaf_count(); ++i) {
        const leaf next = pattern.leaf_at(i);
        const goal& wanted = Tables::goals[next.goal];
        key = mix(key, (wanted.kind == goal_kind::form ? 0x10000U : 0) |
                           unsigned{wanted.slot} << 8U | next.edge);
    }
    return {key, 0};
}

template <class Tables, std::size_t Rule, class Nodes, std::size_t... Entered>
[[gnu::always_inline]] constexpr void enter_all([[maybe_unused]] Nodes& at,
                                                std::index_sequence<Entered...> /*positions*/) {
    (at.enter(Entered + 1, constant<Tables::pattern_of(Rule).entered()[Entered]>), ...);
}

template <class Reducer>
struct pattern_expander {
    using tables = typename Reducer::tables;
    using node = typename Reducer::node;
    using state = typename Reducer::state;
    using function = void (*)(Reducer&, node, state&, bool);
    static constexpr const auto& groups = groups_of<tables, &code_shape_of_pattern<tables>>;

    template <std::size_t Rule>
    [[gnu::flatten]] static constexpr void reduce(Reducer& reducer, node root, state& own,
                                                  bool is_for_itself) {
        constexpr pattern_view pattern = tables::pattern_of(Rule);
        visit<Rule>(reducer, root, own, is_for_itself,
                    std::make_index_sequence<pattern.entered_count()>(),
                    std::make_index_sequence<pattern.leaf_count()>());
    }

    template <std::size_t Rule, std::size_t... Entered, std::size_t... Leaf>
    [[gnu::always_inline]] static constexpr void
    visit(Reducer& reducer, node root, state& own, [[maybe_unused]] bool is_for_itself,
          std::index_sequence<Entered...> entered, std::index_sequence<Leaf...> /*leaves*/) {
        constexpr pattern_view pattern = tables::pattern_of(Rule);
        matched_nodes<typename Reducer::workspace> at(reducer.work, root, own);
        enter_all<tables, Rule>(at, entered);
        if constexpr (pattern.absorbs_effects())
            (reducer.work.state_of(at.nodes[Entered + 1]).clear(must_emit), ...);
        (reducer.reduce_leaf(at, constant<pattern.leaf_at(Leaf).edge>,
                             constant<tables::goals[pattern.leaf_at(Leaf).goal]>, is_for_itself),
         ...);
    }

    template <std::size_t... Group>
    static constexpr auto list(std::index_sequence<Group...> /*groups*/) {
        const function by_group[] = {&reduce<groups.firsts.items[Group]>..., nullptr};
        std::array<function, tables::rule_count> by_rule{};
        for (std::size_t rule = 0; rule != by_rule.size(); ++rule)
            by_rule[rule] = by_group[groups.group_of[rule]];
        return by_rule;
    }
    static constexpr auto list() { return list(std::make_index_sequence<groups.firsts.size>()); }
};

/// By `rule_id`.
template <class Reducer>
inline constexpr std::array<typename pattern_expander<Reducer>::function,
                            Reducer::tables::rule_count>
    expanded_patterns = pattern_expander<Reducer>::list();

} // namespace ctisel::inline v1::detail
