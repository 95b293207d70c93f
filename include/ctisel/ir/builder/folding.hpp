// Constant folding and algebraic identities. Constants are computed by the same meanings that the
// rules are checked against.
#pragma once

#include <cstdint>
#include <ctisel/ir/builder/draft.hpp>
#include <ctisel/ir/builder/handles.hpp>
#include <ctisel/ir/builder/operation_shape.hpp>
#include <ctisel/ir/comparisons.hpp>
#include <ctisel/model/concrete.hpp>
#include <ctisel/model/identities.hpp>
#include <utility>

namespace ctisel::inline v1::detail::builder {

using concrete::number_terms;

/// What a node can be replaced by.
struct simpler {
    enum : std::uint8_t { nothing, constant, value, opposite } kind = nothing;
    std::uint64_t which = 0; ///< The constant's bits, the value, or the comparison to turn round.
};

/// Whether it is one of the standard types of values.
constexpr bool is_sized(type_id type) { return type >= type_id::i1 && type <= type_id::f64; }

constexpr bool is_constant(const node& it) { return it.operation == operation_id::constant; }

/// An operation outside its domain is left for the machine, which may trap.
template <bool HasFloats>
constexpr simpler fold_constants(operation_id operation, type_id type, const node& a,
                                 const node& b) {
    using namespace semantics;
    number_terms<HasFloats> terms;
    const unsigned bits = width_of(type);
    const node_id left = terms.number(raw(a.payload()), width_of(a.type));
    const node_id right = terms.number(raw(b.payload()), width_of(b.type));
    if constexpr (HasFloats) {
        if (domain_of(terms, operation, bits, left, right) == no) return {};
        return {simpler::constant, terms.value(value_of(terms, operation, bits, left, right))};
    } else {
        if (integer_domain(terms, operation, bits, left, right) == no) return {};
        return {simpler::constant, terms.value(integer_value(terms, operation, bits, left, right))};
    }
}

using constant_folder = simpler (*)(operation_id, type_id, const node&, const node&);

/// The compiler reduces this to the one operation, so a program carries only those that it makes.
template <operation_id Operation>
[[gnu::flatten]] constexpr simpler fold_known(operation_id /*operation*/, type_id type,
                                              const node& a, const node& b) {
    return fold_constants<false>(Operation, type, a, b);
}

template <const operation_shape& Shape>
constexpr constant_folder folder_for() {
    if constexpr (!Shape.can_fold) {
        return nullptr;
    } else if constexpr (row_of(Shape.id).kind == operation_kind::floating) {
        return &fold_constants<true>;
    } else {
        return &fold_known<Shape.id>;
    }
}

constexpr simpler fold_with_itself(operation_id operation, std::uint32_t a) {
    using enum operation_id;
    switch (operation) {
    case bit_and:
    case bit_or: return {simpler::value, a};
    case sub:
    case bit_xor:
    case ne:
    case slt:
    case sgt:
    case ult:
    case ugt: return {simpler::constant, 0};
    case eq:
    case sle:
    case sge:
    case ule:
    case uge: return {simpler::constant, 1};
    default: return {};
    }
}

template <class Storage>
[[gnu::always_inline]] constexpr simpler negation_of(const draft<Storage>& f,
                                                     std::uint32_t condition) {
    if (opposite_comparison(f.nodes()[condition].operation) == operation_id::unknown) return {};
    return {simpler::opposite, condition};
}

/// Undoes an extension, as where a comparison was made a number only to be tested.
template <class Storage>
constexpr simpler fold_extension(const draft<Storage>& f, operation_id operation, type_id type,
                                 const node& extended, const node& other) {
    const std::uint32_t narrow = extended.words[0];
    if (f.nodes()[narrow].type != type) return {};
    if (operation == operation_id::trunc) return {simpler::value, narrow};
    if (!is_constant(other) || other.payload() != 0) return {};
    if (operation == operation_id::ne) return {simpler::value, narrow};
    return operation == operation_id::eq ? negation_of(f, narrow) : simpler{};
}

/// The operands have the right types. A unary operation's one operand is both `a` and `b`.
template <class Storage>
[[gnu::always_inline]] constexpr simpler fold(const draft<Storage>& f, const operation_shape& shape,
                                              type_id type, std::span<const ir_value> operands,
                                              constant_folder compute) {
    auto a = static_cast<std::uint32_t>(operands.front());
    auto b = static_cast<std::uint32_t>(operands.back());
    if (shape.id == operation_id::select) {
        const auto if_true = static_cast<std::uint32_t>(operands[1]);
        if (if_true == b) return {simpler::value, b};
        if (!is_constant(f.nodes()[a])) return {};
        return {simpler::value, f.nodes()[a].payload() != 0 ? if_true : b};
    }
    if (is_constant(f.nodes()[a]) && shape.has(commutes)) std::swap(a, b);
    const node& left = f.nodes()[a];
    const node& right = f.nodes()[b];
    if (!is_sized(type) || !is_sized(left.type)) return {};
    if (is_constant(left) && is_constant(right)) return compute(shape.id, type, left, right);

    simpler found;
    if (left.operation == operation_id::zext || left.operation == operation_id::sext)
        found = fold_extension(f, shape.id, type, left, right);
    if (shape.id == operation_id::bit_not) found = negation_of(f, a);
    if (found.kind != simpler::nothing || operands.size() == 1) return found;
    if (a == b) return fold_with_itself(shape.id, a);
    if (!is_constant(right)) return {};
    switch (survivor_with_constant(shape.id, right.payload(), type == type_id::i1 ? 1 : -1)) {
    case survivor::first: return {simpler::value, a};
    case survivor::second: return {simpler::constant, raw(right.payload())};
    default: return {};
    }
}

} // namespace ctisel::inline v1::detail::builder
