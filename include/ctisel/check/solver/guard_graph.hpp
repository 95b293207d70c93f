// Guards as one graph of operations, in which equal subexpressions are one node. Every comparison
// is spelled with `eq` and `slt`, so that a guard and its opposite share a node too.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/model/value_set.hpp>
#include <utility>

namespace ctisel::inline v1::detail {

using guard_id = std::size_t;

struct guard_node {
    operation_id operation; ///< It is `constant` for a literal, and `argument` for a variable.
    guard_id operands[3];   ///< They come before the node. An absent one is the literal zero.
    std::int64_t value;     ///< This is a literal's value, or a variable's number.
    bool is_truth;          ///< The node can only be 0 or 1.
};

/// It is a domain for `fold`.
class guard_graph {
public:
    using value = guard_id;
    static constexpr std::size_t capacity = 256;
    static constexpr guard_id zero = 0;
    static constexpr guard_id one = 1;

    keyed_list<guard_node, capacity> nodes{};

    constexpr guard_graph() {
        literal(0);
        literal(1);
    }

    constexpr guard_id literal(std::int64_t number) {
        return intern({operation_id::constant, {}, number, raw(number) <= 1});
    }
    constexpr guard_id variable(std::size_t number) {
        return intern({operation_id::argument, {}, static_cast<std::int64_t>(number), false});
    }

    constexpr guard_id apply(operation_id operation, guard_id a, guard_id b = 0, guard_id c = 0) {
        using enum operation_id;
        ++requests_;
        if (is_literal(a) && is_literal(b) && is_literal(c))
            return literal(
                apply_to_immediates(operation, nodes[a].value, nodes[b].value, nodes[c].value));
        switch (operation) {
        case neg: return apply(sub, zero, a);
        case eq: return equal(a, b);
        case ne: return opposite(equal(a, b));
        case slt: return less(a, b);
        case sgt: return less(b, a);
        case sle: return opposite(less(b, a));
        case sge: return opposite(less(a, b));
        case ult: return below(a, b);
        case ugt: return below(b, a);
        case ule: return opposite(below(b, a));
        case uge: return opposite(below(a, b));
        default: break;
        }
        if (nodes[a].is_truth && nodes[b].is_truth) {
            if (operation == bit_and) return both(a, b);
            if (operation == bit_or) return either(a, b);
            if (operation == bit_xor) return opposite(equal(a, b));
        }
        if (a == b && (operation == sub || operation == bit_xor)) return zero;
        const bool swaps = b < a && (row_of(operation).properties & commutes) != 0;
        return intern({operation, {swaps ? b : a, swaps ? a : b, c}, 0, false});
    }

    // These three take and give truths.
    constexpr guard_id opposite(guard_id truth) { return equal(truth, zero); }
    constexpr guard_id both(guard_id a, guard_id b) {
        if (b < a) return both(b, a);
        if (a == zero) return zero;
        return a == one || a == b ? b : intern({operation_id::bit_and, {a, b}, 0, true});
    }
    constexpr guard_id either(guard_id a, guard_id b) {
        return opposite(both(opposite(a), opposite(b)));
    }

    constexpr guard_id equal(guard_id a, guard_id b) {
        if (b < a) return equal(b, a);
        if (a == b || nodes.overflowed) return one;
        if (is_literal(a) && is_literal(b)) return zero;
        const guard_node& node = nodes[b];
        if (a == one && node.is_truth) return b;
        if (a == zero && node.operation == operation_id::eq && node.operands[0] == zero &&
            nodes[node.operands[1]].is_truth)
            return node.operands[1];
        // Two idioms relate a value to itself, which sets of values could not follow.
        const guard_id subject = node.operands[0];
        if (const unsigned bits = extended_bits(node.operation); bits != 0 && subject == a)
            return passes(accepting(-signed_of(top_bit(bits)), signed_of(low_mask(bits - 1))), a);
        if (a == zero && node.operation == operation_id::bit_and &&
            is_one_less(node.operands[1], subject)) {
            const guard_id ones = apply(operation_id::popcount, subject);
            return opposite(less(one, ones));
        }
        return intern({operation_id::eq, {a, b}, 0, true});
    }

    /// The value of an expression. `leaf(term)` gives the node of each operand in it.
    template <class Leaf>
    constexpr guard_id value_of(const term& expression, const Leaf& leaf) {
        return fold(*this, expression, leaf);
    }

    /// Whether a `where` holds.
    template <class Leaf>
    constexpr guard_id holds(const term& condition, const Leaf& leaf) {
        return opposite(equal(fold(*this, condition, leaf), zero));
    }

    /// The counterpart of `admits`.
    constexpr guard_id passes(const guard_set& guards, guard_id subject) {
        guard_id all = one;
        if (guards.lowest != INT64_MIN) all = opposite(less(subject, literal(guards.lowest)));
        if (guards.highest != INT64_MAX)
            all = both(all, opposite(less(literal(guards.highest), subject)));
        if (guards.multiple != 1)
            all = both(all,
                       equal(apply(operation_id::srem, subject, literal(guards.multiple)), zero));
        for (const term* guard : guards.predicates) {
            if (guard->kind == word::where)
                all = both(all,
                           holds(*guard->children[0], [subject](const term&) { return subject; }));
            if (guard->kind != word::one_of) continue;
            guard_id is_member = zero;
            for (std::size_t i = 0; i < guard->children.size && !nodes.overflowed; ++i)
                is_member = either(is_member, equal(subject, literal(guard->children[i]->value)));
            all = both(all, is_member);
        }
        return all;
    }

    /// The number of nodes that were asked for since the last call, which measures the work done.
    constexpr std::size_t take_requests() { return std::exchange(requests_, 0); }

private:
    constexpr bool is_literal(guard_id id) const {
        return nodes.items[id].operation == operation_id::constant;
    }

    static constexpr unsigned extended_bits(operation_id operation) {
        using enum operation_id;
        return operation == sext8 ? 8 : operation == sext16 ? 16 : operation == sext32 ? 32 : 0;
    }

    constexpr bool is_one_less(guard_id a, guard_id than) const {
        const guard_node& node = nodes.items[a];
        return node.operation == operation_id::sub && node.operands[0] == than &&
               node.operands[1] == one;
    }

    /// Two nodes are only ever compared in one order. So exactly one of less, equal and greater
    /// holds, whatever the truths of the two comparisons are.
    constexpr guard_id less(guard_id a, guard_id b) {
        if (is_literal(a) && is_literal(b)) return nodes[a].value < nodes[b].value ? one : zero;
        if (is_literal(a) || is_literal(b)) return intern({operation_id::slt, {a, b}, 0, true});
        const guard_id ordered =
            intern({operation_id::slt, {a < b ? a : b, a < b ? b : a}, 0, true});
        return both(a < b ? ordered : opposite(ordered), opposite(equal(a, b)));
    }

    /// In unsigned order, the negative numbers come after the others.
    constexpr guard_id below(guard_id a, guard_id b) {
        const guard_id a_is_low = opposite(less(a, zero));
        const guard_id b_is_high = less(b, zero);
        return either(both(a_is_low, b_is_high), both(either(a_is_low, b_is_high), less(a, b)));
    }

    constexpr guard_id intern(const guard_node& node) {
        ++requests_;
        const std::uint64_t shape = static_cast<std::uint64_t>(node.operation) << 32U |
                                    node.operands[0] << 20U | node.operands[1] << 10U |
                                    node.operands[2];
        return nodes.add(mix(mix(0, shape), raw(node.value)), node);
    }

    std::size_t requests_ = 0;
};

} // namespace ctisel::inline v1::detail
