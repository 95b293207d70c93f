// A third form of the matcher that has no tree and no byte-code: it holds every rule of the model
// against the node, one by one.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/ctisel.hpp>

namespace naive {

using namespace ctisel::detail;

template <class Site>
class attempt {
    using node = typename Site::node;
    using state = typename Site::state;

public:
    std::int32_t cost = 0;

    attempt(const target_model& target, const variant& tried, const Site& at)
        : target_(target), rule_(*tried.rule), swapped_(tried.swapped), work_(at.work) {}

    bool matches_root(node root, const state& own) {
        if (!rule_.is_chain() && !matches(0, root, own)) return false;
        for (const term* condition : rule_.conditions) {
            const auto value_of = [&](const term& leaf) {
                return payloads_[rule_.find_capture(leaf.name)];
            };
            if (evaluate_immediate(*condition, value_of) == 0) return false;
        }
        return condition_of(target_.catalog, *rule_.syntax).holds(work_.features);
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
        if (index != 0 && own.has(opaque) && !(rule_.folds_volatile && own.has(only_volatile)))
            return false;
        if (index != 0) cost -= own.saving;
        if (source.kind != word::operation)
            return matches_payload(wanted, sign_extend(work_.ir.constant(at), wanted.type->bits));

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
        if (wanted.source->kind == word::lit) return payload == wanted.source->first;
        payloads_[wanted.capture] = payload;
        return admits(*wanted.source->operand, payload);
    }

    bool matches_leaf(const pattern_node& wanted, const state& own) {
        if (bound_[wanted.capture] != nullptr && bound_[wanted.capture] != &own) return false;
        bound_[wanted.capture] = &own;
        const std::int32_t found =
            own.slots[target_.goals
                          .goals[target_.goal_of(*wanted.source->operand->holder, *wanted.type)]
                          .slot];
        cost += cost_of(found);
        return found != no_choice;
    }

    const target_model& target_;
    const rule_model& rule_;
    std::uint32_t swapped_;
    decltype(Site::work) work_;
    const state* bound_[max_pattern_nodes]{};
    std::int64_t payloads_[max_pattern_nodes]{};
};

struct matcher {
    template <class Tables, class Match>
    static void run(std::size_t root, Match& match) {
        const target_model& target = model_of<typename Tables::target>;
        const matcher_plan& plan = plan_of<typename Tables::target>;
        const bool wants_chains = root >= Tables::first_chain_root;
        for (std::size_t id = 0; id < plan.variants.size; ++id) {
            const variant& tried = plan.variants[id];
            if (wants_chains != (tried.is_conversion || tried.rule->is_chain())) continue;
            rule_header header{};
            std::int32_t cost = 0;
            std::size_t from = tried.from_goal;
            if (tried.is_conversion) {
                header.goal = tried.to_goal;
                header.bytes = header.cycles =
                    target.between_goals(tried.from_goal, tried.to_goal) == conversion::copy ? 1
                                                                                             : 0;
            } else {
                const rule_model& rule = *tried.rule;
                attempt trial(target, tried, match.where());
                if (!trial.matches_root(match.where().nodes[0], *match.where().states[0])) continue;
                cost = trial.cost;
                header.goal = rule.results.size == 1
                                  ? target.goal_of(*rule.results[0].holder, *rule.results[0].type)
                                  : 0;
                header.bytes = static_cast<std::int32_t>(rule.cost.bytes);
                header.cycles = static_cast<std::int32_t>(rule.cost.cycles);
                if (wants_chains)
                    from = target.goal_of(*rule.captures[0].operand->holder, *rule.nodes[0].type);
            }
            if (wants_chains) {
                const goal& start = target.goals.goals[from];
                if (start.type != match.tree_type() || match.best[start.slot] == Match::unmatched)
                    continue;
                cost = cost_of(match.best[start.slot]);
            }
            match.offer(static_cast<rule_id>(id), header, cost);
        }
    }
};

} // namespace naive
