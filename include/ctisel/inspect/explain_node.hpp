// Which rules match a node, what each costs, and why the others fail or lose.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <ctisel/inspect/ir_nodes.hpp>
#include <ctisel/inspect/mismatch.hpp>
#include <ctisel/select/rule_info.hpp>
#include <ctisel/select/select.hpp>
#include <map>
#include <ostream>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

namespace ctisel::inline v1 {

enum class rule_outcome : std::uint8_t {
    used,   ///< It is in the cover.
    unused, ///< It is the best for its goal, but nothing needs the node as that.
    lost,
    failed, ///< It does not match.
};

struct rule_verdict {
    rule_info rule;
    std::string pattern;
    rule_outcome outcome = rule_outcome::failed;
    std::int32_t cost = 0; ///< The rule's own cost.
    /// What rules compete on: its own cost, plus what its operands cost beyond their cheapest
    /// registers, less what it saves by absorbing them. Zero if it failed.
    std::int32_t net_cost = 0;
    std::string reason; ///< Why it lost or failed.
};

struct node_explanation {
    selection result; ///< For the whole IR. Nodes are explained even after `cannot_select`.
    std::string node;
    /// Every rule for the node's operation and type, and the chain rules that apply, best first.
    std::vector<rule_verdict> rules;
};

inline std::ostream& operator<<(std::ostream& out, const node_explanation& explained) {
    constexpr std::string_view outcomes[] = {"used  ", "unused", "lost  ", "failed"};
    out << explained.node << '\n';
    if (!explained.result)
        out << "  node " << explained.result.node << ": " << describe(explained.result.error)
            << '\n';
    for (const rule_verdict& each : explained.rules) {
        out << "  " << outcomes[static_cast<std::size_t>(each.outcome)] << ' ' << each.rule.name
            << ": " << each.pattern << (each.rule.goal.empty() ? "" : " -> ") << each.rule.goal;
        if (each.outcome != rule_outcome::failed)
            out << ", cost " << each.cost << ", net " << each.net_cost;
        out << (each.reason.empty() ? "" : "; ") << each.reason << '\n';
    }
    return out;
}

namespace detail::inspection {

/// Runs the real decision tree again, and keeps every offer and not only the best.
template <class Workspace>
struct recording_match : match<Workspace> {
    using match<Workspace>::match;

    std::map<rule_id, std::pair<std::size_t, choice>> offers; ///< The slot and the choice.

    static bool may_win(std::size_t /*slot*/, choice /*offered*/) { return true; }
    void offer(std::size_t slot, choice offered) {
        offers[rule_of(offered)] = {slot, offered};
        this->found.offer(slot, offered);
    }
};

template <class Workspace>
class node_explainer {
    using tables = typename Workspace::tables;
    using node = typename Workspace::node;
    static constexpr const target_model& target = model_of<typename tables::target>;
    static constexpr const matcher_plan& plan = plan_of<typename tables::target>;

public:
    /// The workspace must be labelled, and not yet reduced.
    node_explainer(const Workspace& work, node at, std::span<const applied_rule> cover)
        : work_(work), at_(at), own_(work.state_of(at)), cover_(cover), match_(work, at, own_) {}

    std::vector<rule_verdict> run() {
        const operation_traits& traits = tables::operations[own_.operation];
        const std::size_t type = traits.result_count == 0 ? 0U : own_.type;
        tree_matcher::try_rules<tables>(match_, own_.operation, type);
        if (traits.is_one_value && !traits.is_given) {
            value_ = match_.found;
        } else if (own_.type != 0) {
            const std::uint8_t given =
                traits.is_given ? tables::goal_of_given(own_.operation, own_.type)
                                : tables::goal_of_result(own_.operation, own_.rule, 0, own_.type);
            if (given != absent)
                value_.offer(tables::goals[given].slot, make_choice(0, given_rule));
        }
        offer_chains();

        for (const planned_tree& tree : plan.trees)
            if (tree.root == own_.operation && tree.type == type)
                for (std::size_t id = tree.first; id < tree.last; ++id) add_verdict(rule_id(id));
        for (const auto& offer : match_.offers)
            if (offer.first >= tables::first_chain) add_verdict(offer.first);
        return best_first();
    }

private:
    struct ranked_verdict {
        rule_verdict verdict;
        std::size_t progress = 0;
        rule_id id = 0;

        auto rank() const { return std::tuple(verdict.outcome, verdict.net_cost, ~progress, id); }
    };

    void offer_chains() {
        for (std::uint32_t fresh = ~0U; fresh != 0;) {
            chain_round<Workspace> round{work_, at_, own_, value_, fresh};
            tree_matcher::try_chains<tables>(round, own_.type);
            fresh = round.improved;
        }
        const type_traits& type = tables::types[own_.type];
        for (rule_id id = type.first_chain; id != type.end_of_chains; ++id) {
            const chain_traits& chain = tables::chain_of(id);
            choices<tables::slot_count> alone;
            alone.best[chain.from] = value_.best[chain.from];
            chain_round<Workspace>{work_, at_, own_, alone, ~0U}.try_chain(id);
            if (!chain.is_free && chain.from != chain.to && alone.best[chain.to] != unmatched)
                match_.offers[id] = {chain.to, alone.best[chain.to]};
        }
    }

    /// A rule's commuted variants share one verdict: the best.
    void add_verdict(rule_id id) {
        const variant& tried = plan.variants[id];
        ranked_verdict next{{describe_variant(target, tried), spell_variant(tried),
                             rule_outcome::failed, work_.costs[id], 0, ""},
                            0,
                            id};
        if (const auto offer = match_.offers.find(id); offer != match_.offers.end()) {
            next.verdict.net_cost =
                static_cast<std::int32_t>(clamp_cost(cost_of(offer->second.second), INT32_MAX / 2));
            const bool gives_value =
                id >= tables::first_chain || tables::operations[own_.operation].is_one_value;
            compare(next.verdict, id,
                    (gives_value ? value_ : match_.found).best[offer->second.first]);
        } else {
            const mismatch<Workspace> why(target, tried, work_, at_);
            next.verdict.reason = why.reason;
            next.progress = why.progress;
        }
        if (tried.swapped == 0) {
            verdicts_.push_back(next);
        } else if (next.rank() < verdicts_.back().rank()) {
            verdicts_.back() = next;
        }
    }

    void compare(rule_verdict& verdict, rule_id id, choice best) const {
        const auto is_this = [&](const applied_rule& each) {
            return each.rule == id && each.node == work_.ir.index(at_);
        };
        if (std::ranges::any_of(cover_, is_this)) {
            verdict.outcome = rule_outcome::used;
        } else if (rule_of(best) == id) {
            verdict.outcome = rule_outcome::unused;
        } else {
            verdict.outcome = rule_outcome::lost;
            verdict.reason = reason_for_loss(id, verdict.net_cost - cost_of(best), rule_of(best));
        }
    }

    static std::string reason_for_loss(rule_id loser, std::ptrdiff_t excess, rule_id winner) {
        if (winner == given_rule) return "the value is there already";
        const variant& won = plan.variants[winner];
        const variant& lost = plan.variants[loser];
        const std::string name(describe_variant(target, won).name);
        if (excess != 0) return name + " is cheaper by " + std::to_string(excess);
        if (!won.is_conversion && !lost.is_conversion && won.rule->priority > lost.rule->priority)
            return name + " has a higher priority";
        if (loser >= tables::first_chain) return "a chain rule loses a tie, here to " + name;
        return name + (outranks(*won.rule, *lost.rule) ? " is more specific" : " comes first");
    }

    static std::string spell_variant(const variant& tried) {
        return tried.is_conversion ? spell(target.goals.value_classes[tried.from_goal]->name)
                                   : spell_source(*tried.rule, tried.swapped);
    }

    std::vector<rule_verdict> best_first() {
        std::ranges::sort(verdicts_, {}, &ranked_verdict::rank);
        std::vector<rule_verdict> sorted;
        for (const ranked_verdict& each : verdicts_) sorted.push_back(each.verdict);
        return sorted;
    }

    const Workspace& work_;
    node at_;
    typename Workspace::state& own_;
    std::span<const applied_rule> cover_;
    recording_match<Workspace> match_;
    choices<tables::slot_count> value_; ///< For the node's first result, with chain rules.
    std::vector<ranked_verdict> verdicts_;
};

} // namespace detail::inspection

/// Selects, and tells what became of each rule at one node. A node that the selector does not
/// reach has no rules, and nor has any node of an IR that it refuses as a whole.
template <class Target, class Ir>
node_explanation explain_node(const Ir& ir, typename Ir::node node,
                              const select_options& options = {}) {
    using namespace detail;
    inspection::rule_recorder cover;
    std::vector<scratch_cell<Target, Ir>> scratch(ir.size());
    node_explanation explained{select<Target>(ir, cover, scratch, options), "no such node", {}};
    if constexpr (is_valid<Target, essential_stages>) {
        if (ir.index(node) >= ir.size()) return explained;
        explained.node = inspection::spell_node(catalog_of<Target>, ir, node);
        if (!explained.result && explained.result.error != select_error::cannot_select)
            return explained;

        using work_type = workspace<matcher_tables<Target>, Ir>;
        auto features = as_present<Target>(options.features);
        complete_features<Target>(features);
        work_type work{ir, scratch.data(), ir.size(), features, cost_table_for<Target>(options)};
        if (use_analysis<work_type>::run(work, true) &&
            labeller<work_type, tree_matcher>::run(work) && work.state_of(node).has(pending))
            explained.rules = inspection::node_explainer(work, node, cover.applied).run();
    }
    return explained;
}

} // namespace ctisel::inline v1
