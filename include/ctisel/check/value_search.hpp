// Proves that an expression over guarded immediates always fits an operand, or finds values for
// which it does not. It is branch and prune on intervals. A box gives each immediate a range, and
// is dropped if the assumptions hold nowhere in it or the expression's range fits. Otherwise its
// corners are tried, and its widest range is halved.
//
// Ranges include every real value, so dropping a box loses no counterexample. Ranges are exact on
// single values, so a corner that fails is a real one.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <ctisel/dsl/operands.hpp>
#include <ctisel/dsl/operations.hpp>
#include <ctisel/model/lower.hpp>
#include <ctisel/model/value_range.hpp>

namespace ctisel::inline v1::detail::ranges {

inline constexpr std::size_t max_unknowns = 6;
/// The work that one constant evaluation may spend, counted in terms.
inline constexpr int search_budget = 9000;

/// Whether two expressions are the same, once each `self` is replaced by the term given for it.
constexpr bool are_alike(const term& a, const term& self_a, const term& b, const term& self_b) {
    if (a.kind == word::self) return are_alike(self_a, no_term, b, self_b);
    if (b.kind == word::self) return are_alike(a, self_a, self_b, no_term);
    if (a.kind != b.kind || a.name != b.name || a.which != b.which || a.value != b.value)
        return false;
    if (a.kind != word::operation) return true;
    for (std::size_t i = 0; i < a.children.size; ++i)
        if (!are_alike(*a.children[i], self_a, *b.children[i], self_b)) return false;
    return true;
}

/// The two usual ways for a guard to ask for a power of two.
constexpr bool asks_for_one_bit(const term& guard) {
    using namespace dsl;
    return are_alike(guard, no_term, term_of<op::eq<op::popcount<self>, lit<1>>>, no_term) ||
           are_alike(guard, no_term,
                     term_of<op::eq<op::bit_and<self, op::sub<self, lit<1>>>, lit<0>>>, no_term);
}

/// The smallest range around the powers of two in a range of positive values.
constexpr value_range powers_of_two_in(const value_range& within) {
    const std::uint64_t least = std::bit_ceil(raw(within.lowest));
    const std::uint64_t greatest = std::bit_floor(raw(within.highest));
    return least > greatest ? no_value : between(signed_of(least), signed_of(greatest), least);
}

enum class fit : std::uint8_t { always, fails, unknown };

struct fit_result {
    ranges::fit fit;
    std::int64_t value;  ///< This is the value that does not fit.
    std::int64_t source; ///< This value of the first unknown leads to it.
};

class value_search {
public:
    constexpr explicit value_search(int& budget) : budget_(budget) {}

    constexpr void add_unknown(const text& name, const value_range& range) {
        if (position_of(name) == not_found) start_.of[names_.push(name.hash)] = range;
    }
    /// `immediate` names an unknown.
    constexpr void assume_guards(const guard_set& guards, const term& immediate) {
        bool is_one_bit = false;
        guards.for_each_condition([&](const term& each) { is_one_bit |= asks_for_one_bit(each); });
        guarded_.push({&guards, &immediate, position_of(immediate.name), is_one_bit});
    }
    constexpr void assume(const term& condition) { conditions_.push(&condition); }

    constexpr std::size_t position_of(const text& name) const {
        for (std::size_t i = 0; i < names_.size; ++i)
            if (names_.items[i] == name.hash) return i;
        return not_found;
    }

    constexpr fit_result run(const term& value, const guard_set& wanted) {
        if (names_.overflowed || guarded_.overflowed || conditions_.overflowed)
            return {fit::unknown, 0, 0};
        value_ = &value;
        wanted_ = wanted;
        for (const term* condition : conditions_) use_assumption(*condition, no_term);
        for (const guarded& each : guarded_)
            each.guards->for_each_condition(
                [&](const term& fact) { use_assumption(fact, *each.immediate); });
        for (std::size_t i = 0; i < names_.size; ++i)
            if (start_.of[i].is_empty()) return result_;
        explore(start_);
        return result_;
    }

private:
    struct box {
        value_range of[max_unknowns];
    };
    struct guarded {
        const guard_set* guards;
        const term* immediate;
        std::size_t unknown;
        bool is_one_bit;
    };

    /// Notes the wanted guards that an assumption states outright. Ranges alone could not prove
    /// them, since they lose the relations between values.
    constexpr void use_assumption(const term& fact, const term& self) {
        for (std::size_t i = 0; i < wanted_.predicates.size && i < 64; ++i) {
            const term& guard = *wanted_.predicates[i];
            if (guard.kind == word::where && are_alike(*guard.children[0], *value_, fact, self))
                proved_ |= std::uint64_t{1} << i;
        }
        is_nonzero_ |= are_alike(fact, self, *value_, no_term);
        if (fact.kind != word::operation || fact.children.size != 2) return;
        const operation_id relation = fact.operation->id;
        if (relation == operation_id::bit_and) // Neither side can be zero.
            for (const term* part : fact.children) use_assumption(*part, self);
        if (fact.children[1]->kind != word::lit ||
            !are_alike(*fact.children[0], self, *value_, no_term))
            return;
        const std::int64_t bound = fact.children[1]->value;
        is_nonzero_ |= relation == operation_id::ne && bound == 0;
        if ((relation == operation_id::sle && bound <= wanted_.highest) ||
            (relation == operation_id::slt && bound != INT64_MIN && bound - 1 <= wanted_.highest))
            wanted_.highest = INT64_MAX;
        if ((relation == operation_id::sge && bound >= wanted_.lowest) ||
            (relation == operation_id::sgt && bound != INT64_MAX && bound + 1 >= wanted_.lowest))
            wanted_.lowest = INT64_MIN;
    }

    /// Ranges, with each term charged to the budget.
    struct charged_domain {
        using value = value_range;
        int& budget;
        constexpr value literal(std::int64_t number) const {
            --budget;
            return exactly(number);
        }
        constexpr value apply(operation_id id, const value& a, const value& b,
                              const value& c) const {
            --budget;
            return apply_to_ranges(id, a, b, c);
        }
    };

    constexpr value_range evaluate(const term& at, const box& in, const value_range& self) {
        return fold(charged_domain{budget_}, at, [&](const term& leaf) {
            --budget_;
            return leaf.kind == word::self ? self : in.of[position_of(leaf.name)];
        });
    }

    /// The smallest range around those members of a `one_of` that lie in `within`.
    constexpr value_range members_in(const term& set, const value_range& within) {
        value_range found = no_value;
        for (const term* member : set.children) {
            --budget_;
            if (member->value < within.lowest || member->value > within.highest ||
                clamp(within, member->value, member->value).is_empty())
                continue;
            found =
                found.is_empty() ? exactly(member->value) : unite(found, exactly(member->value));
        }
        return found;
    }

    constexpr bool fits(value_range value, const box& in) {
        if (is_nonzero_ && value.lowest == 0) value = clamp(value, 1, INT64_MAX);
        if (value.is_empty()) return true;
        if (!is_within(value, wanted_)) return false;
        for (std::size_t i = 0; i < wanted_.predicates.size; ++i) {
            const term& guard = *wanted_.predicates[i];
            if (guard.kind == word::one_of && !includes(guard, value)) return false;
            if (guard.kind == word::where && (i >= 64 || ((proved_ >> i) & 1U) == 0) &&
                is_nonzero(evaluate(*guard.children[0], in, value)).lowest == 0)
                return false;
        }
        return true;
    }

    constexpr bool includes(const term& set, value_range values) {
        for (; !members_in(set, exactly(values.lowest)).is_empty();
             values = clamp(values, values.lowest + 1, INT64_MAX))
            if (values.is_single()) return true;
        return false;
    }

    /// Shrinks a box towards the assumptions. False if they hold nowhere in it.
    constexpr bool narrow(box& in) {
        for (const guarded& each : guarded_) {
            const guard_set& guards = *each.guards;
            value_range& range = in.of[each.unknown];
            range = clamp(range, guards.lowest, guards.highest);
            if (each.is_one_bit && range.lowest > 0) range = powers_of_two_in(range);
            if (range.is_empty() || (range.is_single() && range.lowest % guards.multiple != 0))
                return false;
            for (std::size_t i = 0; i < guards.predicates.size; ++i) {
                const term& guard = *guards.predicates.items[i];
                if (guard.kind == word::one_of) range = members_in(guard, range);
                if (range.is_empty() ||
                    (range.is_single() && range.lowest % guards.multiple != 0) ||
                    (guard.kind == word::where && !may_hold(*guard.children[0], in, range)))
                    return false;
            }
        }
        for (const term* condition : conditions_)
            if (!may_hold(*condition, in, no_value)) return false;
        return true;
    }

    constexpr bool may_hold(const term& condition, const box& in, const value_range& self) {
        const value_range value = evaluate(condition, in, self);
        return value.lowest != 0 || value.highest != 0;
    }

    constexpr bool fails_at_corner(box in, std::int64_t value_range::* end) {
        for (std::size_t i = 0; i < names_.size; ++i) in.of[i] = exactly(in.of[i].*end);
        if (!narrow(in)) return false;
        const value_range value = evaluate(*value_, in, no_value);
        if (fits(value, in)) return false;
        result_ = {fit::fails, value.lowest, in.of[0].lowest};
        return true;
    }

    constexpr void explore(box in) {
        budget_ -= 4;
        if (!narrow(in) || fits(evaluate(*value_, in, no_value), in) ||
            fails_at_corner(in, &value_range::highest) || fails_at_corner(in, &value_range::lowest))
            return;
        std::size_t widest = 0;
        for (std::size_t i = 1; i < names_.size; ++i)
            if (differing_bits(in.of[i]) > differing_bits(in.of[widest])) widest = i;
        const value_range whole = in.of[widest];
        if (whole.is_single()) return;

        // Cutting at a power of two leaves halves whose upper bits are known.
        const std::int64_t cut =
            whole.lowest < 0 && whole.highest >= 0
                ? 0
                : signed_of(raw(whole.highest) & ~(std::bit_floor(differing_bits(whole)) - 1));
        const value_range halves[] = {clamp(whole, cut, INT64_MAX),
                                      clamp(whole, INT64_MIN, cut - 1)};
        for (const value_range& part : halves) {
            if (result_.fit == fit::always && budget_ < 0) result_.fit = fit::unknown;
            if (result_.fit != fit::always) return;
            in.of[widest] = part;
            explore(in);
        }
    }

    static constexpr std::uint64_t differing_bits(const value_range& range) {
        return raw(range.lowest ^ range.highest);
    }

    int& budget_;
    bounded_list<std::uint64_t, max_unknowns> names_{};
    box start_{};
    bounded_list<guarded, 32> guarded_{};
    bounded_list<const term*, 8> conditions_{};
    const term* value_ = &no_term;
    guard_set wanted_{};
    std::uint64_t proved_ = 0; ///< By position among the wanted predicates.
    bool is_nonzero_ = false;
    fit_result result_{};
};

} // namespace ctisel::inline v1::detail::ranges
