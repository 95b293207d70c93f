// Finds rules that can never win, and rules that tie.
//
// What a target `enables` or `disables` changes no verdict: fixing a feature would otherwise turn
// every fallback for it into an error.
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

    /// Their guards overlap, and either both or neither lies within the other.
    constexpr bool is_tie() const {
        if (!overlaps()) return false;
        const search_result only_a = find_outside(a_, b_);
        return only_a != search_result::unknown && only_a == find_outside(b_, a_);
    }

private:
    static constexpr bool has_same_classes(const rule_model& rival, const rule_model& subject,
                                           const overlay& placed) {
        for (std::size_t i = 0; i < rival.nodes.size; ++i) {
            const term& ours = *rival.nodes.items[i].source;
            const term& theirs = *subject.nodes.items[placed[i]].source;
            if (ours.kind == word::in &&
                (theirs.kind != word::in ||
                 ours.operand->holder->name != theirs.operand->holder->name))
                return false;
        }
        for (std::size_t i = 0; i < rival.results.size; ++i)
            if (rival.results[i].holder->name != subject.results[i].holder->name ||
                rival.results[i].type->id != subject.results[i].type->id)
                return false;
        return true;
    }

    struct unless_admitted {
        const overlay& placed;
        constexpr bool rejects(instance& at) const { return placed.excludes(at); }
    };

    struct if_matched {
        const rule_model& rival;
        feature_condition condition;
        constexpr bool rejects(instance& at) const {
            for (overlay placed(rival, at.rule, 0); placed.next();)
                if (has_same_classes(rival, at.rule, placed) && placed.matches(at))
                    return at.has_features(condition);
            return false;
        }
    };

    constexpr bool overlaps() const {
        const feature_condition ours = condition_of(target_, a_);
        const feature_condition theirs = condition_of(target_, b_);
        for (overlay placed(b_, a_, 0); placed.next();) {
            work_ += 2;
            if (!has_same_classes(b_, a_, placed)) continue;
            instance at{a_};
            unless_admitted judge{placed};
            if (instance_search(target_.features, at, judge, work_)
                    .run({ours.needs | theirs.needs, ours.lacks | theirs.lacks}) ==
                search_result::found)
                return true;
        }
        return false;
    }

    /// Looks for an instance of `inner` that `outer` does not match.
    constexpr search_result find_outside(const rule_model& inner, const rule_model& outer) const {
        instance at{inner};
        if_matched judge{outer, condition_of(target_, outer)};
        return instance_search(target_.features, at, judge, work_)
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

    /// Checks declarations, from the rule at `next`, until the work of one instalment is spent.
    constexpr instalment<finding_list> run(std::size_t next) {
        for (std::size_t spent = 0; next < rules_.size && spent < work_for_instalment;) {
            const std::size_t first = next++;
            while (next < rules_.size && rules_.items[next]->alternative != 0) ++next;
            work_ = withheld_from_ties;
            const bool ties = report_tie(first, next);
            spent += std::exchange(work_, 0) - withheld_from_ties;
            if (!ties) report_if_hidden(first, next);
            spent += std::exchange(work_, 0);
        }
        return {out_.found, next < rules_.size ? next : not_found};
    }

private:
    /// Both questions may run out of work, and must still fit one evaluation together.
    static constexpr std::size_t withheld_from_ties = max_search_work / 4 * 3;

    /// Blames the later of the two. Either may waive it.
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

    /// A declaration is hidden if each of its alternatives is, under both objectives.
    constexpr void report_if_hidden(std::size_t first, std::size_t last) {
        finding hidden = rules_.items[first]->blame(tag::shadowed_rule);
        for (std::size_t order = first; order < last; ++order) {
            if (work_ > max_search_work) return;
            const rule_model& rule = *rules_.items[order];
            work_ += rule.nodes.size;
            contest judge(index_, rule, order, work_);
            if (may_win(rule, judge)) return;
            judge.objective = &cost::bytes;
            if (may_win(rule, judge)) return;
            if (!hidden.details[0].empty() || judge.winners.size == 0) continue;
            hidden = hidden.with(judge.winners[0]->where);
            for (std::size_t i = 0; i < judge.winners.size; ++i)
                hidden.details[i] = judge.winners[i]->name;
        }
        if (hidden.details[0].empty()) hidden.details[0] = text_of<"its own guards">;
        out_.report(*rules_[first]->syntax, hidden);
    }

    constexpr bool may_win(const rule_model& rule, contest& judge) {
        instance at{rule};
        return instance_search(index_.target.features, at, judge, work_)
                   .run(condition_of(index_.target, rule)) != search_result::none;
    }

    const rule_index& index_;
    list<const rule_model*> rules_;
    reporter out_;
    std::size_t work_ = 0; ///< On the question at hand.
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
        for_each_instalment<conflicts_in<Target>>(
            [&found](const finding_list& part) { append(found, part); });
    return found;
}

} // namespace ctisel::inline v1::detail
