// Finds rules that are shadowed, and so can never win, and pairs of rules that are ambiguous. Both
// are searches among the instances of a rule's pattern. A rule is shadowed if the other rules beat
// it on every instance. Two rules of equal cost and priority are ambiguous if they share an
// instance and neither is strictly more specific. A search that runs out of work reports nothing.
//
// The features that a target `enables` or `disables` change no verdict. Otherwise, fixing a feature
// would turn every fallback for it into an error.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/check/conflicts/subsumption.hpp>
#include <ctisel/check/resumable.hpp>
#include <ctisel/model/findings.hpp>
#include <utility>

namespace ctisel::inline v1::detail {

/// Compares the guards of two rules that have one shape.
class rule_pair {
public:
    constexpr rule_pair(const target_model& target, const rule_model& a, const rule_model& b,
                        std::size_t& work)
        : target_(target), a_(a), b_(b), work_(work) {}

    /// Two rules tie if their guards overlap, and neither lies strictly within the other.
    constexpr bool is_tie() const {
        if (!overlaps()) return false;
        const search_result only_a = find_outside(a_, b_);
        return only_a != search_result::unknown && only_a == find_outside(b_, a_);
    }

private:
    static constexpr bool has_same_classes(const rule_model& candidate, const rule_model& subject,
                                           const pattern_match& match) {
        for (std::size_t i = 0; i < candidate.nodes.size; ++i) {
            const term& ours = *candidate.nodes.items[i].source;
            const term& theirs = *subject.nodes.items[match[i]].source;
            if (ours.kind == word::in &&
                (theirs.kind != word::in ||
                 ours.operand->value_class->name != theirs.operand->value_class->name))
                return false;
        }
        for (std::size_t i = 0; i < candidate.results.size; ++i)
            if (candidate.results[i].value_class->name != subject.results[i].value_class->name ||
                candidate.results[i].type->id != subject.results[i].type->id)
                return false;
        return true;
    }

    struct reject_excluded {
        const pattern_match& match;
        constexpr bool rejects(instance& at) const { return match.excludes(at); }
    };

    struct reject_matched {
        const rule_model& candidate;
        feature_condition condition;
        constexpr bool rejects(instance& at) const {
            for (pattern_match match(candidate, at.rule, 0); match.next();)
                if (has_same_classes(candidate, at.rule, match) && match.matches(at))
                    return at.has_features(condition);
            return false;
        }
    };

    constexpr bool overlaps() const {
        const feature_condition ours = condition_of(target_, a_);
        const feature_condition theirs = condition_of(target_, b_);
        for (pattern_match match(b_, a_, 0); match.next();) {
            work_ += 2;
            if (!has_same_classes(b_, a_, match)) continue;
            instance at{a_};
            reject_excluded filter{match};
            if (instance_search(target_.features, at, filter, work_)
                    .run({ours.needs | theirs.needs, ours.lacks | theirs.lacks}) ==
                search_result::found)
                return true;
        }
        return false;
    }

    /// Looks for an instance of `inner` that `outer` does not match.
    constexpr search_result find_outside(const rule_model& inner, const rule_model& outer) const {
        instance at{inner};
        reject_matched filter{outer, condition_of(target_, outer)};
        return instance_search(target_.features, at, filter, work_)
            .run(condition_of(target_, inner));
    }

    const target_model& target_;
    const rule_model& a_;
    const rule_model& b_;
    std::size_t& work_;
};

class conflict_check {
public:
    constexpr explicit conflict_check(const rule_index& index)
        : index_(index), rules_(index.target.members.rules.view()), out_{index.target} {}

    /// Checks declarations from the rule at `next` on, until the work for one evaluation is spent.
    constexpr partial_result<finding_list> run(std::size_t next) {
        for (std::size_t spent = 0; next < rules_.size && spent < work_per_evaluation;) {
            const std::size_t first = next++;
            while (next < rules_.size && rules_.items[next]->alternative != 0) ++next;
            work_ = reserved_work;
            const bool ties = report_tie(first, next);
            spent += std::exchange(work_, 0) - reserved_work;
            if (!ties) report_if_shadowed(first, next);
            spent += std::exchange(work_, 0);
        }
        return {out_.found, next < rules_.size ? next : not_found};
    }

private:
    /// The search for ties starts with this much work spent. Both searches may run out of work, and
    /// must still fit into one evaluation together.
    static constexpr std::size_t reserved_work = max_search_work / 4 * 3;

    /// Blames the later of two rules that tie. Either may waive the finding.
    constexpr bool report_tie(std::size_t first, std::size_t last) {
        for (std::size_t order = first; order < last; ++order) {
            const rule_model& rule = *rules_.items[order];
            const std::size_t other = find_tie(rule, first);
            if (other == not_found) continue;
            if (!waives_on(*rules_[other]->syntax, tag::ambiguous_rules))
                out_.report(*rule.syntax, rule.blame(tag::ambiguous_rules, rules_[other]->name)
                                              .with(rules_[other]->where));
            return true;
        }
        return false;
    }

    /// Looks among the rules before `end`.
    constexpr std::size_t find_tie(const rule_model& rule, std::size_t end) {
        const index_range group = index_.groups.with_shape(rule.shape);
        if (group.end - group.first == 1 || has_guard_hook(rule)) return not_found;
        std::size_t found = not_found;
        const auto visit = [&](std::size_t order) {
            if (order >= end || found != not_found || work_ > max_search_work) return;
            const rule_model& other = *rules_.items[order];
            ++work_;
            if (other.cost.bytes == rule.cost.bytes && other.cost.cycles == rule.cost.cycles &&
                other.priority == rule.priority && !has_guard_hook(other) &&
                rule_pair(index_.target, rule, other, work_).is_tie())
                found = order;
        };
        bool has_values = false;
        for (std::size_t i = 0; i < rule.nodes.size; ++i) {
            if (!has_payload(rule.nodes.items[i])) continue;
            const guard_set set = guards_at(rule.nodes.items[i]);
            index_.for_each_within(group.first, group.end, set.lowest, set.highest, visit);
            has_values = true;
        }
        if (!has_values) index_.for_each_within(group.first, group.end, 0, 0, visit);
        return found;
    }

    /// A declaration is shadowed if each of its alternatives is, under both objectives.
    constexpr void report_if_shadowed(std::size_t first, std::size_t last) {
        finding shadowed = rules_.items[first]->blame(tag::shadowed_rule);
        for (std::size_t order = first; order < last; ++order) {
            if (work_ > max_search_work) return;
            const rule_model& rule = *rules_.items[order];
            work_ += rule.nodes.size;
            subsumption_check filter(index_, rule, order, work_);
            if (may_win(rule, filter)) return;
            filter.objective = &cost::bytes;
            if (may_win(rule, filter)) return;
            if (!shadowed.details[0].empty() || filter.winners.size == 0) continue;
            shadowed = shadowed.with(filter.winners[0]->where);
            for (std::size_t i = 0; i < filter.winners.size; ++i)
                shadowed.details[i] = filter.winners[i]->name;
        }
        if (shadowed.details[0].empty()) shadowed.details[0] = text_of<"its own guards">;
        out_.report(*rules_[first]->syntax, shadowed);
    }

    constexpr bool may_win(const rule_model& rule, subsumption_check& filter) {
        instance at{rule};
        return instance_search(index_.target.features, at, filter, work_)
                   .run(condition_of(index_.target, rule)) != search_result::none;
    }

    const rule_index& index_;
    list<const rule_model*> rules_;
    reporter out_;
    std::size_t work_ = 0; ///< This counts the work of the current search.
};

template <class Target>
struct conflicts_in {
    static constexpr auto run(std::size_t first) {
        return conflict_check(rule_index_of<Target>).run(first);
    }
};

template <class Target>
constexpr finding_list check_conflicts() {
    finding_list found{};
    if constexpr (!waives_throughout(members_of<Target>, tag::shadowed_rule) ||
                  !waives_throughout(members_of<Target>, tag::ambiguous_rules))
        for_each_partial_result<conflicts_in<Target>>(
            [&found](const finding_list& part) { append(found, part); });
    return found;
}

} // namespace ctisel::inline v1::detail
