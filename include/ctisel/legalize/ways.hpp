// A way is an expansion at the types of one key, on one target. Its steps are keys too, so the ways
// form the graph in which the plan finds its shortest paths.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/legalize/expansion.hpp>
#include <ctisel/legalize/offers.hpp>

namespace ctisel::inline v1::detail::legalizing {

inline constexpr std::size_t max_ways = 4096;

struct way_step {
    plan_key key;
    std::uint16_t size_weight; ///< These two say how often it counts, in units of `once`.
    std::uint16_t speed_weight;
};

struct way {
    plan_key key;
    std::uint16_t expansion; ///< Its position among the target's.
    bool is_guarded;
    bool calls;
    index_range steps;
    feature_condition condition;
};

struct way_graph {
    bounded_list<way, max_ways> ways;
    bounded_list<way_step, 8 * max_ways> steps;
    bounded_list<std::uint16_t, max_ways> guarded; ///< These ways serve only some constants.
    bounded_list<plan_key, 64> regroupings;        ///< These keys need no code.
    feature_set features;                          ///< Those that some expansion asks about.
};

class way_finder {
public:
    constexpr way_finder(const target_model& target, const type_layout& layout, way_graph& graph)
        : target_(target), layout_(layout), graph_(graph) {}

    constexpr void add_ways(const expansion_model& model, std::size_t number) {
        const feature_condition declared = condition_of(target_.catalog, *model.syntax);
        if (!target_.features.is_possible(declared)) return;
        const feature_condition condition = target_.features.open_part(declared);
        graph_.features |= condition.needs | condition.lacks;
        const bool calls = !model.routine.empty();
        for_each_source_typing(model, [&](type_id own, type_id operand) {
            const type_binding types(own, operand, layout_);
            // Libraries have no routines for what is narrower than a register.
            if (calls && (layout_.is_widened(own) || layout_.is_widened(operand))) return;
            if (!serves(model, types)) return;
            const auto first = static_cast<std::uint32_t>(graph_.steps.size);
            add_steps(model, types);
            if (calls) add_call(bits_type_of(own));
            if (model.header.guard != absent)
                graph_.guarded.push(static_cast<std::uint16_t>(graph_.ways.size));
            graph_.ways.push({is_conversion(model.what) ? key_of(model.what, own, operand)
                                                        : key_of(model.what, own, model.second),
                              static_cast<std::uint16_t>(number),
                              model.header.guard != absent,
                              calls,
                              {first, static_cast<std::uint32_t>(graph_.steps.size)},
                              condition});
        });
    }

    constexpr void add_regroupings() {
        for (type_set rest = layout_.unheld; rest != 0; rest &= rest - 1) {
            const auto whole = static_cast<type_id>(lowest_bit(rest));
            const type_id part = layout_.part_of(whole);
            for (const action what :
                 {action_of(operation_id::trunc), action_of(operation_id::bitcast),
                  action::upper_half, action::from_halves, action::any_extend}) {
                if (only_regroups(layout_, what, whole, part))
                    graph_.regroupings.push(key_of(what, whole, part));
                if (only_regroups(layout_, what, part, whole))
                    graph_.regroupings.push(key_of(what, part, whole));
            }
        }
    }

private:
    constexpr void add_step(plan_key key, unsigned size_weight, unsigned speed_weight) {
        graph_.steps.push({key, static_cast<std::uint16_t>(size_weight),
                           static_cast<std::uint16_t>(speed_weight)});
    }

    constexpr void add_steps(const expansion_model& model, const type_binding& types) {
        const type_set own = only_type(types[type_role::own]);
        for (std::size_t i = 0; i < model.steps.size; ++i) {
            const expansion_step& step = model.steps.items[i];
            if (step.is_constant || (step.when & own) == 0 || is_identity(step, types)) continue;
            const type_id type = types[step.own];
            const unsigned weight =
                step.is_repeated ? step.weight * width_of(type) / 2 : step.weight;
            if (step.what == action::trap_unless) {
                add_step(key_of(operation_id::branch), weight, weight);
                add_step(key_of(operation_id::trap), weight, 0);
            } else if (step.operand != type_role::none) {
                add_step(key_of(step.what, type, types[step.operand]), weight, weight);
            } else {
                add_step(key_of(step.what, type, step.second), weight, weight);
            }
        }
    }

    /// A routine's cost is an estimate, in additions at its type: three to move the operands and
    /// the result, and four more for each bit while it runs.
    constexpr void add_call(type_id type) {
        add_step(key_of(operation_id::call), once, once);
        add_step(key_of(operation_id::add, type), 3 * once, (3 + 4 * width_of(type)) * once);
    }

    const target_model& target_;
    const type_layout& layout_;
    way_graph& graph_;
};

constexpr way_graph find_ways(const target_model& target, const type_layout& layout,
                              list<const expansion_model*> expansions) {
    way_graph graph{};
    way_finder finder(target, layout, graph);
    finder.add_regroupings();
    for (std::size_t i = 0; i < expansions.size; ++i)
        if (!expansions[i]->problem) finder.add_ways(*expansions[i], i);
    return graph;
}

} // namespace ctisel::inline v1::detail::legalizing
