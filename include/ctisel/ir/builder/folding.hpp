// Constant folding and algebraic identities. Constants are computed by the same meanings that the
// rules are checked against.
#pragma once

#include <cstdint>
#include <ctisel/ir/builder/draft.hpp>
#include <ctisel/ir/builder/operation_shape.hpp>
#include <ctisel/ir/comparisons.hpp>
#include <ctisel/model/pure_operations.hpp>
#include <utility>

namespace ctisel::inline v1::detail::builder {

/// The `terms` of `model/pure_operations.hpp`, where every node is a number. Without `HasFloats`,
/// the program carries no software floating point.
template <bool HasFloats>
class number_terms {
    using node_id = semantics::node_id;

public:
    constexpr std::uint64_t value(node_id of) const { return values_[of]; }
    constexpr unsigned bits(node_id of) const { return bits_[of]; }

    constexpr node_id number(std::uint64_t given, unsigned width) {
        if (width == 1) return static_cast<node_id>(given & 1U);
        values_[size_] = given & low_mask(width);
        bits_[size_] = static_cast<std::uint8_t>(width);
        return size_++;
    }
    constexpr node_id number_like(node_id model, std::uint64_t given) {
        return number(given, bits(model));
    }
    constexpr node_id signed_number(std::int64_t given, unsigned width) {
        return number(raw(given), width);
    }
    constexpr node_id ones_from(unsigned bit, unsigned width) {
        return number(~low_mask(bit), width);
    }

    constexpr node_id make(operation_id operation, unsigned width, node_id a,
                           node_id b = semantics::no) {
        return number(
            semantics::compute<HasFloats>(operation, width, bits(a), value(a), value(b), 0), width);
    }
    constexpr node_id apply(operation_id operation, node_id a, node_id b) {
        return make(operation, bits(a), a, b);
    }
    constexpr node_id resize(node_id a, unsigned width, operation_id how = operation_id::zext) {
        return make(how, width, a);
    }
    constexpr node_id inverse(node_id a) { return number_like(a, ~value(a)); }
    constexpr node_id equal(node_id a, node_id b) const { return value(a) == value(b) ? 1 : 0; }
    static constexpr node_id both(node_id a, node_id b) { return a & b; }
    static constexpr node_id either(node_id a, node_id b) { return a | b; }
    static constexpr node_id choose(node_id condition, node_id a, node_id b) {
        return condition == semantics::yes ? a : b;
    }

    constexpr node_id with_any_nan(node_id given, node_id is_nan) {
        return choose(is_nan, number_like(given, semantics::format_of(bits(given)).nan), given);
    }
    static constexpr void inherit_any_nan(node_id /*value*/, node_id /*from*/) {}
    /// The builder has checked the types.
    static constexpr node_id refuse_type() { return semantics::no; }

private:
    /// Only an operation's own few nodes are ever made. The tests fold each in constant evaluation.
    static constexpr unsigned most_nodes = 16;

    std::uint64_t values_[most_nodes]{0, 1};
    std::uint8_t bits_[most_nodes]{1, 1};
    node_id size_ = 2;
};

/// What a node can be replaced by.
struct simpler {
    enum : std::uint8_t { nothing, constant, value, opposite } kind = nothing;
    std::uint64_t which = 0; ///< The constant's bits, the value, or the comparison to turn round.
};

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

/// For `a` and a constant. `ones` is the constant that has every bit set.
[[gnu::always_inline]] constexpr simpler fold_with_constant(operation_id operation, std::uint32_t a,
                                                            std::int64_t b, std::int64_t ones) {
    using enum operation_id;
    const simpler same{simpler::value, a};
    const simpler given{simpler::constant, raw(b)};
    switch (operation) {
    case add:
    case sub:
    case bit_xor:
    case shl:
    case lshr:
    case ashr:
    case masked_shl:
    case masked_lshr:
    case masked_ashr:
    case rotl:
    case rotr: return b == 0 ? same : simpler{};
    case mul: return b == 1 ? same : b == 0 ? given : simpler{};
    case sdiv:
    case udiv: return b == 1 ? same : simpler{};
    case bit_and: return b == ones ? same : b == 0 ? given : simpler{};
    case bit_or: return b == 0 ? same : b == ones ? given : simpler{};
    default: return {};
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
                                              type_id type, std::span<const std::uint32_t> operands,
                                              constant_folder compute) {
    std::uint32_t a = operands.front();
    std::uint32_t b = operands.back();
    if (shape.id == operation_id::select) {
        if (operands[1] == b) return {simpler::value, b};
        if (!is_constant(f.nodes()[a])) return {};
        return {simpler::value, f.nodes()[a].payload() != 0 ? operands[1] : b};
    }
    if (is_constant(f.nodes()[a]) && shape.has(commutes)) std::swap(a, b);
    const node& left = f.nodes()[a];
    const node& right = f.nodes()[b];
    if (width_of(type) == 0 || width_of(left.type) == 0) return {};
    if (is_constant(left) && is_constant(right)) return compute(shape.id, type, left, right);

    simpler found;
    if (left.operation == operation_id::zext || left.operation == operation_id::sext)
        found = fold_extension(f, shape.id, type, left, right);
    if (shape.id == operation_id::bit_not) found = negation_of(f, a);
    if (found.kind != simpler::nothing || operands.size() == 1) return found;
    if (a == b) return fold_with_itself(shape.id, a);
    if (!is_constant(right)) return {};
    return fold_with_constant(shape.id, a, right.payload(), type == type_id::i1 ? 1 : -1);
}

} // namespace ctisel::inline v1::detail::builder
