// What must hold for a rule to be right.
#pragma once

#include <ctisel/semantics/formula.hpp>

namespace ctisel::inline v1::detail::semantics {

struct obligation {
    text what;
    text about; ///< The operand, where there is one.
    node_id holds;
    /// These two are only for the report, and are equal if there is no comparison.
    node_id expected;
    node_id actual;
};

class obligation_list : public bounded_list<obligation, 96> {
public:
    node_id premise = yes;

    constexpr explicit obligation_list(formula& terms) : bounded_list{}, terms_(terms) {}

    constexpr void assume(node_id condition) {
        if (condition == yes) return;
        assumed_.push(condition);
        premise = terms_.both(premise, condition);
    }

    /// Goes back to an earlier premise. The obligations so far still count on the present one.
    constexpr void weaken_premise(node_id earlier) {
        for (std::size_t i = 0; i < size; ++i)
            items[i].holds = terms_.implies(premise, items[i].holds);
        premise = earlier;
        assumed_.size = 0;
    }

    constexpr void require(const obligation& wanted) {
        if (wanted.holds == yes) return;
        for (const node_id known : assumed_)
            if (known == wanted.holds) return;
        for (const obligation& known : *this)
            if (known.holds == wanted.holds) return;
        push(wanted);
        if (overflowed) terms_.give_up(obstacle::too_large);
    }

    constexpr void require_equal(const text& what, node_id when, node_id expected, node_id actual,
                                 const text& about = {}) {
        if (expected == actual) return;
        if (terms_.bits(expected) != terms_.bits(actual)) terms_.give_up(obstacle::ill_typed, what);
        if (terms_.nodes[expected].bits > max_bits)
            return require_equal_words(what, when, expected, actual, about);
        require(
            {what, about, terms_.implies(when, terms_.equal(expected, actual)), expected, actual});
    }

    /// The same, but one NaN is as good as another where the operation leaves that open.
    constexpr void require_value(const text& what, node_id when, node_id expected, node_id actual) {
        if (expected != actual && terms_.nodes[expected].is_any_nan) {
            const node_id are_nans =
                terms_.both(terms_.make(operation_id::funordered, 1, expected, expected),
                            terms_.make(operation_id::funordered, 1, actual, actual));
            when = terms_.both(when, terms_.inverse(are_nans));
        }
        require_equal(what, when, expected, actual);
    }

private:
    /// A counterexample shows one word, so wide values are compared a word at a time.
    constexpr void require_equal_words(const text& what, node_id when, node_id expected,
                                       node_id actual, const text& about) {
        if (terms_.obstacle != obstacle::none) return;
        const node_id low = terms_.resize(expected, max_bits);
        require_equal(what, when, low, terms_.resize(actual, max_bits),
                      about.empty() ? text_of<"low 64 bits"> : about);
        const node_id high = terms_.high_word(expected);
        require_equal(what, when, high, terms_.high_word(actual),
                      about.empty() ? text_of<"above bit 63"> : about);
    }

    formula& terms_;
    bounded_list<node_id, 32> assumed_{};
};

} // namespace ctisel::inline v1::detail::semantics
