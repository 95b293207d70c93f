// Expressions over immediates, as guards, transforms and encodings have them. One fold evaluates
// them in every domain: numbers here, ranges in `value_range.hpp`, and formulas in `semantics/`.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/model/integer_operations.hpp>
#include <ctisel/model/operation.hpp>
#include <ctisel/model/term.hpp>
#include <type_traits>

namespace ctisel::inline v1::detail {

/// Whether a term is an operator of these expressions, with the right number of operands.
constexpr bool is_arithmetic(const term& at) {
    return at.kind == word::operation && at.operation->immediate_arity == at.children.size;
}

/// Evaluates an expression from the leaves up. The domain has a `value` type, `literal(number)`
/// and `apply(operation, a, b, c)`. `leaf(term)` gives the value of any other term.
template <class Domain, class Leaf>
constexpr auto fold(Domain&& domain, const term& at, const Leaf& leaf) ->
    typename std::remove_cvref_t<Domain>::value {
    if (at.kind == word::lit) return domain.literal(at.value);
    if (!is_arithmetic(at)) return leaf(at);
    using value = typename std::remove_cvref_t<Domain>::value;
    const value a = fold(domain, *at.children.items[0], leaf);
    if (at.children.size == 1) return domain.apply(at.operation->id, a, value{}, value{});
    const value b = fold(domain, *at.children.items[1], leaf);
    return domain.apply(at.operation->id, a, b,
                        at.children.size == 2 ? value{}
                                              : fold(domain, *at.children.items[2], leaf));
}

struct number_domain {
    using value = std::int64_t;
    static constexpr value literal(std::int64_t number) { return number; }
    static constexpr auto& apply = apply_to_immediates;
};

template <class Leaf>
constexpr std::int64_t evaluate_immediate(const term& expression, const Leaf& leaf) {
    return fold(number_domain{}, expression, leaf);
}

} // namespace ctisel::inline v1::detail
