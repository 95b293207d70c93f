// The subsumption check decides whether the other rules beat one rule on an instance of its own
// pattern. It labels the pattern with the least cost of each goal, by the same dynamic programming
// as the selector uses on the IR, and takes each leaf to be in its class at no cost.
//
// A real operand can reach another class through that one, so it never costs more there than the
// labels say. A rule that loses here therefore loses on every IR that the instance stands for.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/check/conflicts/pattern_match.hpp>
#include <ctisel/check/conflicts/rule_index.hpp>

namespace ctisel::inline v1::detail {

/// The shapes of all patterns that can match at each node of one: each operand is either cut off
/// as a leaf, or followed further.
class pattern_cuts {
public:
    /// Past this many cuts, each further operand is only taken whole.
    static constexpr std::size_t max_cuts = 64;

    constexpr explicit pattern_cuts(const rule_model& rule) {
        for (std::size_t node = rule.nodes.size, size = 0; node-- > 0;)
            if (rule.nodes.items[node].source->kind != word::in) size = add(rule, node, size);
    }

    constexpr std::size_t count_at(std::size_t node) const { return count_[node]; }
    /// The last one is that of the node's whole subtree.
    constexpr std::uint64_t at(std::size_t node, std::size_t cut) const {
        return shapes_[first_[node] + cut];
    }

    /// Whether some of the shapes at a node are missing.
    constexpr bool are_cut_short(std::size_t node) const {
        return ((cut_short_ >> node) & 1U) != 0;
    }

private:
    /// Puts a node's cuts after the first `size` shapes, and returns how many there are then.
    constexpr std::size_t add(const rule_model& rule, std::size_t node, std::size_t size) {
        const pattern_node& top = rule.nodes.items[node];
        std::uint64_t sums[max_cuts]{};
        std::uint64_t common = shape_seed(top); // What all the cuts have.
        std::size_t count = 1;
        for (std::size_t child = node + 1; child < node + top.extent;
             child += rule.nodes.items[child].extent) {
            const std::uint64_t weight =
                shape_weight(*top.source, rule.nodes.items[child].position);
            const std::uint64_t leaf = leaf_shape(rule.nodes.items[child]);
            const std::size_t deeper = count_[child];
            if (deeper == 0) {
                common += weight * leaf;
                continue;
            }
            const bool is_taken_whole = count * (deeper + 1) > max_cuts;
            if (is_taken_whole || (cut_short_ >> child & 1U) != 0) cut_short_ |= 1U << node;
            if (is_taken_whole) {
                common += weight * shapes_[first_[child] + deeper - 1];
                continue;
            }
            // The cuts so far take the operand as a leaf. Copies of them take each of its cuts.
            common += weight * leaf;
            for (std::size_t i = 0; i < count * deeper; ++i)
                sums[count + i] =
                    sums[i % count] + weight * (shapes_[first_[child] + i / count] - leaf);
            count *= deeper + 1;
        }
        for (std::size_t i = 0; i < count; ++i) shapes_[size + i] = mix(common + sums[i], 0);
        first_[node] = size;
        return size + (count_[node] = count);
    }

    std::uint64_t shapes_[max_pattern_nodes * max_cuts]{};
    std::size_t first_[max_pattern_nodes]{};
    std::size_t count_[max_pattern_nodes]{};
    std::uint32_t cut_short_ = 0;
};

/// A report may name these as winners, although they are not rules.
inline constexpr declaration_model plain_conversion{text_of<"a copy">, {}, {}};
inline constexpr declaration_model own_operand{text_of<"its own operand">, {}, {}};

class subsumption_check {
public:
    std::int64_t cost::* objective = &cost::cycles;
    bounded_list<const declaration_model*, 3> winners{}; ///< These were the first to beat the rule.

    /// `order` is the rule's position in the target, or `not_found` for a coverage query. In a
    /// query, rules with hooks do not count.
    constexpr subsumption_check(const rule_index& index, const rule_model& rule, std::size_t order,
                                std::size_t& work)
        : index_(index), rules_(index.target.members.rules.items), rule_(rule), order_(order),
          work_(work), cuts_(rule) {}

    constexpr bool rejects(instance& at) {
        at_ = &at;
        limit_ = rule_.cost.*objective;
        labelled_ = 0;
        is_beaten_ = false;
        label(0);
        return is_beaten_;
    }

    /// Whether a quick search overlooks some of the rules that match parts of the pattern.
    constexpr bool may_overlook_rules() const { return cuts_.are_cut_short(0); }

    /// The slots that the other rules reached at the root, in the last instance.
    constexpr std::uint32_t reached_slots() const { return reached_[0]; }

private:
    static constexpr std::int64_t unreachable = INT32_MAX;

    /// Rules with no result or several compete for the node as a whole, in slot 0.
    constexpr std::size_t result_slot(const rule_model& rule) const {
        const rule_result& result = rule.results.items[0];
        return gives_one_value(rule) ? slot_of(index_.target, *result.value_class, *result.type)
                                     : 0;
    }
    constexpr bool ranks_first(std::size_t candidate) const {
        return candidate < order_ ? !outranks(rule_, *rules_[candidate])
                                  : outranks(*rules_[candidate], rule_);
    }
    constexpr bool counts(std::size_t candidate) const {
        return !rules_[candidate]->has_hooks ||
               (order_ != not_found && !has_guard_hook(*rules_[candidate]));
    }

    constexpr void label(std::size_t node) {
        labelled_ |= 1U << node;
        reached_[node] = 0;
        const pattern_node& top = rule_.nodes.items[node];
        if (top.source->kind == word::in) {
            const std::size_t slot =
                slot_of(index_.target, *top.source->operand->value_class, *top.type);
            offer(node, slot, 0, own_operand, true);
        }
        if (at_->is_thorough && cuts_.are_cut_short(node)) {
            try_every_rule(node);
        } else {
            for (std::size_t i = 0, count = cuts_.count_at(node); i < count && !is_beaten_; ++i) {
                const std::size_t shape = index_.groups.shapes.find(cuts_.at(node, i));
                if (shape != not_found) try_group(node, index_.groups.shapes.items[shape]);
            }
        }
        if (reached_[node] != 0 && !is_beaten_ && (node != 0 || gives_one_value(rule_)))
            follow_chains(node);
    }

    /// The node is an operation.
    constexpr void try_every_rule(std::size_t node) {
        const std::size_t count = index_.target.members.rules.size;
        const std::uint64_t wanted = rule_.nodes.items[node].source->name.hash;
        work_ += count / 16;
        for (std::size_t order = 0; order < count && work_ <= max_solver_work; ++order)
            if (rules_[order]->nodes.items[0].source->name.hash == wanted &&
                !rules_[order]->is_chain())
                try_candidate(node, order);
    }

    /// A candidate can match only if its most selective constant admits one of this pattern's
    /// constants.
    constexpr void try_group(std::size_t node, const index_range& group) {
        if (group.end - group.first == 1)
            return try_candidate(node, index_.groups.rules[group.first].order);
        const auto visit = [this, node](std::size_t candidate) { try_candidate(node, candidate); };
        const std::uint32_t below =
            rule_.payloads & (((1U << rule_.nodes.items[node].extent) - 1) << node);
        for (std::uint32_t rest = below; rest != 0; rest &= rest - 1) {
            const std::int64_t value = at_->values[variable_of(rule_, lowest_bit(rest))];
            ++work_;
            index_.for_each_within(group.first, group.end, value, value, visit);
        }
        if (below == 0) index_.for_each_within(group.first, group.end, 0, 0, visit);
    }

    constexpr void try_candidate(std::size_t node, std::size_t order) {
        if (order == order_ || is_beaten_) return;
        const rule_model& candidate = *rules_[order];
        const std::int64_t own_cost = candidate.cost.*objective;
        if (own_cost > limit_ || (at_->is_thorough && work_ > max_solver_work)) return;
        ++work_;
        const bool wins_ties = node == 0 && order_ != not_found && ranks_first(order);
        if ((node == 0 && own_cost == limit_ && !wins_ties) ||
            (candidate.has_hooks && !counts(order)))
            return;
        // The selector never makes a form of a volatile access.
        if (rule_.folds_volatile && may_be_volatile(rule_, node) &&
            !candidate.results[0].value_class->is_register_class)
            return;
        for (pattern_match match(candidate, rule_, node); !is_beaten_ && match.next();) {
            work_ += 2;
            if (!match.matches(*at_) ||
                (candidate.feature_count != 0 &&
                 !at_->has_features(condition_of(index_.target.catalog, *candidate.syntax))))
                continue;
            std::int64_t total = own_cost;
            for (std::size_t i = 0; i < candidate.captures.size && total <= limit_; ++i) {
                const capture& leaf = candidate.captures.items[i];
                if (leaf.operand->kind == word::in) total += cost_of_leaf(leaf, match[leaf.node]);
            }
            if (total <= limit_) offer(node, result_slot(candidate), total, candidate, wins_ties);
        }
    }

    constexpr std::int64_t cost_of_leaf(const capture& leaf, std::size_t node) {
        const pattern_node& under = rule_.nodes.items[node];
        if (under.source->kind == word::in) {
            // The selector pays once to convert a repeated leaf, but once each for several leaves,
            // so the costs here would not be comparable.
            if (rule_.captures.items[under.capture].occurrences > leaf.occurrences &&
                index_.target.goals.types[index_.target.catalog.number_of(*under.type)].count > 1)
                return unreachable;
            if (under.source->operand->value_class->name.hash ==
                leaf.operand->value_class->name.hash)
                return 0;
        }
        if (((labelled_ >> node) & 1U) == 0) label(node);
        const std::size_t slot = slot_of(index_.target, *leaf.operand->value_class, *under.type);
        return ((reached_[node] >> slot) & 1U) != 0 ? costs_[node][slot] : unreachable;
    }

    constexpr void follow_chains(std::size_t node) {
        const list<chain_link> links = index_.links_of(*rule_.nodes.items[node].type);
        const std::uint32_t given = rule_.is_chain() ? reached_[node] : 0;
        for (bool changed = links.size != 0; changed && !is_beaten_;) {
            changed = false;
            work_ += 1 + links.size / 4;
            for (std::size_t i = 0; i < links.size && !is_beaten_; ++i) {
                const chain_link& link = links.items[i];
                if (((reached_[node] >> link.from) & 1U) == 0) continue;
                const std::int64_t total = costs_[node][link.from] + link.cost.*objective;
                if (total > limit_) continue;
                if (link.order == not_found) {
                    const bool is_leaf = node == 0 && ((given >> link.from) & 1U) != 0;
                    changed |= offer(
                        node, link.to, total,
                        is_leaf || node != 0 ? plain_conversion : *root_winners_[link.from], false);
                } else if (link.order != order_ && counts(link.order) &&
                           at_->has_features(link.condition)) {
                    changed |= offer(node, link.to, total, *rules_[link.order],
                                     node == 0 && wins_chain_tie(link, given));
                }
            }
        }
    }

    /// Chain rules from the same goal win ties by rank. One from another goal must have a cost, and
    /// a higher priority.
    constexpr bool wins_chain_tie(const chain_link& link, std::uint32_t given) const {
        if (((given >> link.from) & 1U) != 0) return ranks_first(link.order);
        return link.cost.*objective != 0 && rules_[link.order]->priority > rule_.priority;
    }

    /// Returns whether the slot got cheaper.
    constexpr bool offer(std::size_t node, std::size_t slot, std::int64_t total,
                         const declaration_model& by, bool wins_ties) {
        if (node == 0 && (total < limit_ || wins_ties) && slot == result_slot(rule_)) {
            is_beaten_ = true;
            note_winner(by);
        }
        if (((reached_[node] >> slot) & 1U) != 0 && costs_[node][slot] <= total) return false;
        reached_[node] |= 1U << slot;
        costs_[node][slot] = total;
        if (node == 0) root_winners_[slot] = &by;
        return true;
    }

    constexpr void note_winner(const declaration_model& winner) {
        for (std::size_t i = 0; i < winners.size; ++i)
            if (winners.items[i]->name == winner.name) return;
        if (winner.name != rule_.name) winners.push(&winner);
    }

    const rule_index& index_;
    const rule_model* const* rules_;
    const rule_model& rule_;
    std::size_t order_;
    std::size_t& work_;
    pattern_cuts cuts_;
    instance* at_ = nullptr;
    std::int64_t limit_ = 0; ///< This is the rule's own cost. Costlier covers do not matter.
    bool is_beaten_ = false;
    std::uint32_t labelled_ = 0; ///< Nodes are labelled only once a candidate needs them.
    std::uint32_t reached_[max_pattern_nodes]{};
    std::int64_t costs_[max_pattern_nodes][max_slots]{};
    const declaration_model* root_winners_[max_slots]{};
};

} // namespace ctisel::inline v1::detail
