// Finds rules that are shadowed, and so can never win, and pairs of rules that are ambiguous. Both
// are searches among the instances of a rule's pattern. A rule is shadowed if the other rules beat
// it on every instance. Two rules of equal cost and priority are ambiguous if they share an
// instance and neither is strictly more specific. A quick search that runs out of work leaves a
// doubt, which a thorough one takes up.
//
// The features that a target `enables` or `disables` change no verdict. Otherwise, fixing a feature
// would turn every fallback for it into an error.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/check/conflicts/subsumption.hpp>
#include <ctisel/check/conflicts/unrivalled.hpp>
#include <ctisel/check/resumable.hpp>
#include <ctisel/model/findings.hpp>

namespace ctisel::inline v1::detail {

/// Compares the guards of two rules that have one shape.
class rule_pair {
public:
    constexpr rule_pair(const target_model& target, const rule_model& a, const rule_model& b,
                        effort spent, std::size_t& work)
        : target_(target), a_(a), b_(b), effort_(spent), work_(work) {}

    /// Two rules tie if their guards overlap, and neither lies strictly within the other.
    constexpr search_result find_tie() const {
        if (const search_result shared = find_shared(); shared != search_result::found)
            return shared;
        const search_result only_a = find_outside(a_, b_);
        const search_result only_b =
            only_a == search_result::unknown ? only_a : find_outside(b_, a_);
        if (only_b == search_result::unknown) return only_b;
        return only_a == only_b ? search_result::found : search_result::none;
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

    constexpr search_result find_shared() const {
        search_result result = search_result::none;
        const feature_condition ours = condition_of(target_, a_);
        const feature_condition theirs = condition_of(target_, b_);
        for (pattern_match match(b_, a_, 0); match.next();) {
            work_ += 2;
            if (!has_same_classes(b_, a_, match)) continue;
            instance at{a_};
            reject_excluded filter{match};
            const search_result own =
                instance_search(target_.features, at, filter, work_).run(ours & theirs, effort_);
            if (own == search_result::found) return own;
            if (own == search_result::unknown) result = own;
            if (own == search_result::unknown && effort_ == effort::thorough) break;
        }
        return result;
    }

    /// Looks for an instance of `inner` that `outer` does not match.
    constexpr search_result find_outside(const rule_model& inner, const rule_model& outer) const {
        instance at{inner};
        reject_matched filter{outer, condition_of(target_, outer)};
        return instance_search(target_.features, at, filter, work_)
            .run(condition_of(target_, inner), effort_);
    }

    const target_model& target_;
    const rule_model& a_;
    const rule_model& b_;
    effort effort_;
    std::size_t& work_;
};

/// Judges one declaration, whose alternatives are consecutive rules.
class conflict_search {
public:
    std::size_t work = 0;

    constexpr conflict_search(const rule_index& index, std::size_t first, effort spent)
        : index_(index), rules_(index.target.members.rules.items), effort_(spent), first_(first),
          end_(first + 1) {
        while (end_ < index.target.members.rules.size && rules_[end_]->alternative != 0) ++end_;
    }

    constexpr std::size_t end() const { return end_; }

    /// Blames the later of two rules that tie. Either may waive the finding.
    constexpr search_outcome find_tie() {
        search_outcome tie{};
        for (std::size_t order = first_; order < end_ && tie.result != search_result::found;
             ++order)
            find_tie_of(*rules_[order], tie);
        return tie;
    }

    /// Whether the tie that was found is with a rule that waives it.
    constexpr bool is_excused() const { return is_excused_; }

    /// A declaration is shadowed if each of its alternatives is, under both objectives.
    constexpr search_outcome find_shadow() {
        bounded_list<const declaration_model*, 3> winners{};
        for (std::size_t order = first_; order < end_; ++order) {
            if (work > work_limit(effort_)) return undecided();
            const rule_model& rule = *rules_[order];
            work += rule.nodes.size;
            subsumption_check filter(index_, rule, order, work);
            search_result win = find_win(rule, filter);
            if (win == search_result::none) {
                filter.objective = &cost::bytes;
                win = find_win(rule, filter);
            }
            if (win == search_result::found &&
                (effort_ == effort::thorough || !filter.may_overlook_rules()))
                return {};
            if (win != search_result::none) return undecided();
            if (winners.size == 0) winners = filter.winners;
        }
        finding shadowed = rules_[first_]->blame(tag::shadowed_rule, text_of<"its own guards">);
        if (winners.size != 0) shadowed.other = winners[0]->where;
        for (std::size_t i = 0; i < winners.size; ++i) shadowed.details[i] = winners[i]->name;
        return {search_result::found, shadowed};
    }

private:
    constexpr search_outcome undecided() const {
        return {search_result::unknown, rules_[first_]->blame(tag::shadowed_rule)};
    }

    /// Looks among the rules of earlier declarations.
    constexpr void find_tie_of(const rule_model& rule, search_outcome& tie) {
        const index_range& group =
            index_.groups.shapes.items[index_.groups.shapes.find(rule.shape)];
        if (group.end - group.first == 1 || (rule.has_hooks && has_guard_hook(rule))) return;
        const auto visit = [&](std::size_t order) {
            if (order >= first_ || tie.result == search_result::found) return;
            if (work > work_limit(effort_)) {
                if (!tie.about) tie.about = rules_[first_]->blame(tag::ambiguous_rules);
                tie.result = search_result::unknown;
                return;
            }
            const rule_model& other = *rules_[order];
            ++work;
            if (other.cost.bytes != rule.cost.bytes || other.cost.cycles != rule.cost.cycles ||
                other.priority != rule.priority || has_guard_hook(other) ||
                (effort_ == effort::thorough && waives_on(*other.syntax, tag::ambiguous_rules)))
                return;
            const search_result result =
                rule_pair(index_.target, rule, other, effort_, work).find_tie();
            if (result == search_result::none) return;
            tie = {result, rule.blame(tag::ambiguous_rules, other.name).with(other.where)};
            is_excused_ = waives_on(*other.syntax, tag::ambiguous_rules);
        };
        for (std::uint32_t rest = rule.payloads; rest != 0; rest &= rest - 1) {
            const guard_set set = guards_at(rule.nodes.items[lowest_bit(rest)]);
            index_.for_each_within(group.first, group.end, set.lowest, set.highest, visit);
        }
        if (rule.payloads == 0) index_.for_each_within(group.first, group.end, 0, 0, visit);
    }

    constexpr search_result find_win(const rule_model& rule, subsumption_check& filter) {
        instance at{rule};
        return instance_search(index_.target.features, at, filter, work)
            .run(condition_of(index_.target, rule), effort_);
    }

    const rule_index& index_;
    const rule_model* const* rules_;
    effort effort_;
    std::size_t first_;
    std::size_t end_;
    bool is_excused_ = false;
};

/// Checks declarations from the rule at `next` on, until the work for one evaluation is spent.
constexpr partial_result<finding_list> find_conflicts(const rule_index& index, std::size_t next) {
    // The search for ties starts with this much work spent. Both searches may run out of work, and
    // must still fit into one evaluation together.
    constexpr std::size_t reserved_work = max_search_work / 4 * 3;
    const auto& rules = index.target.members.rules;
    reporter out{index.target};
    for (std::size_t spent = 0; next < rules.size && spent < work_per_evaluation;) {
        const rule_model& rule = *rules.items[next];
        const bool has_alternatives =
            next + 1 < rules.size && rules.items[next + 1]->alternative != 0;
        if (!has_alternatives && is_unrivalled(index, next)) {
            spent += rule.nodes.size;
            ++next;
            continue;
        }
        conflict_search search(index, next, effort::quick);
        next = search.end();
        search.work = reserved_work;
        const search_outcome tie = search.find_tie();
        spent += search.work - reserved_work;
        search.work = 0;
        // A tie with a rule that waives it may hide a tie with one that does not.
        if (tie.result == search_result::unknown || search.is_excused()) {
            out.report_doubt(*rule.syntax, {tag::ambiguous_rules, &rule, &rule});
        } else if (tie.result == search_result::found) {
            out.report(*rule.syntax, tie.about);
        }
        if (tie.result == search_result::found) continue;
        const search_outcome shadow = search.find_shadow();
        spent += search.work;
        if (shadow.result == search_result::found) out.report(*rule.syntax, shadow.about);
        if (shadow.result == search_result::unknown)
            out.report_doubt(*rule.syntax, {tag::shadowed_rule, &rule, &rule});
    }
    return {out.found, next < rules.size ? next : not_found};
}

/// Searches thoroughly where `find_conflicts` has left a doubt.
constexpr search_outcome settle_conflict(const rule_index& index, const doubt& open) {
    const rule_model* const* rules = index.target.members.rules.items;
    std::size_t first = 0;
    while (rules[first]->name.hash != open.subject->name.hash ||
           rules[first]->where.line != open.subject->where.line)
        ++first;
    conflict_search search(index, first, effort::thorough);
    return open.check == tag::ambiguous_rules ? search.find_tie() : search.find_shadow();
}

template <class Target>
struct conflicts_in {
    static constexpr auto run(std::size_t first) {
        return find_conflicts(rule_index_of<Target>, first);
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
