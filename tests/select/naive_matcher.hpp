// A matcher that has no tree and no byte-code: it holds every rule of the model
// against the node, one by one.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/ctisel.hpp>
#include <type_traits>

namespace naive {

using namespace ctisel::detail;

template <class Nodes>
class attempt {
    using node = typename Nodes::node;
    using state = typename Nodes::state;

public:
    std::ptrdiff_t cost = 0;

    attempt(const target_model& target, const variant& tried, const Nodes& at)
        : target_(target), rule_(*tried.rule), swapped_(tried.swapped), work_(at.work) {}

    bool matches_root(node root, const state& own) {
        if (!rule_.is_chain() && !matches(0, root, own)) return false;
        for (const term* condition : rule_.conditions) {
            const auto value_of = [&](const term& leaf) {
                return payloads_[rule_.find_capture(leaf.name)];
            };
            if (evaluate_immediate(*condition, value_of) == 0) return false;
        }
        return condition_of(target_.catalog, *rule_.syntax)
            .holds({work_.features.low, work_.features.high});
    }

private:
    bool matches(std::size_t index, node at, const state& own) {
        const pattern_node& wanted = rule_.nodes[index];
        const term& source = *wanted.source;
        if (own.type != target_.catalog.number_of(*wanted.type) &&
            wanted.type->id != ctisel::type_id::none)
            return false;
        if (source.kind == word::in) return matches_leaf(wanted, own);
        if (work_.ir.operation(at) != matched_operation(source)) return false;
        if (index != 0 && own.folding.shape == no_shape &&
            !(rule_.folds_volatile && own.has(is_volatile) && own.effect != no_effect))
            return false;
        if (index != 0) cost -= own.folding.saving;
        if (source.kind != word::operation)
            return matches_payload(wanted,
                                   canonical_constant(work_.ir.constant(at), wanted.type->bits));

        const bool is_swapped = ((swapped_ >> index) & 1U) != 0;
        for (std::size_t i = 0, child = index + 1; i < source.operation->operand_count;
             ++i, child += rule_.nodes[child].extent) {
            const std::size_t position = is_swapped && i < 2 ? 1 - i : i;
            if (!matches(child, work_.operand_node(at, position),
                         work_.operand_state(at, position)))
                return false;
        }
        return true;
    }

    bool matches_payload(const pattern_node& wanted, std::int64_t payload) {
        if (wanted.source->kind == word::lit) return payload == wanted.source->value;
        payloads_[wanted.capture] = payload;
        return admits(*wanted.source->operand, payload);
    }

    bool matches_leaf(const pattern_node& wanted, const state& own) {
        if (bound_[wanted.capture] != nullptr && bound_[wanted.capture] != &own) return false;
        bound_[wanted.capture] = &own;
        const std::ptrdiff_t found =
            own.slots[target_.goals
                          .goals[target_.goal_of(*wanted.source->operand->value_class,
                                                 *wanted.type)]
                          .slot];
        cost += cost_of(found);
        return found != state::no_choice;
    }

    const target_model& target_;
    const rule_model& rule_;
    std::uint32_t swapped_;
    decltype(Nodes::work) work_;
    const state* bound_[max_pattern_nodes]{};
    std::int64_t payloads_[max_pattern_nodes]{};
};

struct matcher {
    template <class Tables, class Match>
    static void try_rules(Match& match, std::size_t /*operation*/, std::size_t /*type*/) {
        const target_model& target = model_of<typename Tables::target>;
        const matcher_plan& plan = plan_of<typename Tables::target>;
        for (std::size_t id = 0; id < plan.first_chain; ++id) {
            const rule_model& rule = *plan.variants[id].rule;
            attempt trial(target, plan.variants[id], match.at);
            if (!trial.matches_root(match.at.nodes[0], match.at.root_state)) continue;
            const std::size_t slot = rule.results.size == 1 ? result_goal(target, rule).slot : 0;
            match.offer(slot, plus_cost(match.price(static_cast<rule_id>(id), 0), trial.cost));
        }
    }

    template <class Tables, class Round>
    static void try_chains(Round& round, std::size_t type) {
        const target_model& target = model_of<typename Tables::target>;
        const matcher_plan& plan = plan_of<typename Tables::target>;
        for (std::size_t id = plan.first_chain; id < plan.variants.size; ++id) {
            const variant& tried = plan.variants[id];
            const goal& from = source_of_chain(target, tried);
            const goal& to = tried.is_conversion ? target.goals.goals[tried.to_goal]
                                                 : result_goal(target, *tried.rule);
            const matched_nodes<std::remove_cvref_t<decltype(round.work)>> at(
                round.work, round.root, round.own);
            if (from.type == type &&
                (tried.is_conversion ||
                 attempt(target, tried, at).matches_root(round.root, round.own)))
                round.offer(static_cast<rule_id>(id), from.slot, to.slot);
        }
    }

    static const goal& result_goal(const target_model& target, const rule_model& rule) {
        return target.goals
            .goals[target.goal_of(*rule.results[0].value_class, *rule.results[0].type)];
    }
};

} // namespace naive
