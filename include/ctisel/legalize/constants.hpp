// Evaluates what is constant in an expansion, by the meanings that it was checked against.
#pragma once

#include <cstdint>
#include <ctisel/legalize/tables.hpp>

namespace ctisel::inline v1::detail::legalizing {

/// Long division, one bit at a time.
constexpr std::uint64_t scaled_quotient(std::uint64_t dividend, std::uint64_t divisor,
                                        unsigned bits) {
    if (divisor == 0) return 0;
    std::uint64_t rest = dividend % divisor;
    std::uint64_t quotient = 0;
    for (unsigned i = 0; i != bits; ++i) {
        const bool fits = rest >= divisor - rest;
        rest = fits ? rest - (divisor - rest) : 2 * rest;
        quotient = quotient << 1U | (fits ? 1U : 0U);
    }
    return quotient;
}

/// For a foldable action other than `select`. The operands have `from` bits. Constants are
/// canonical, and any operation gives some value outside its domain.
constexpr std::int64_t fold(action what, unsigned bits, unsigned from, std::int64_t a,
                            std::int64_t b) {
    const std::uint64_t first = raw(a) & low_mask(from);
    const std::uint64_t second = raw(b) & low_mask(from);
    std::uint64_t result = raw(a);
    if (is_standard(what)) {
        concrete::number_terms<false> terms;
        const semantics::node_id left = terms.number(first, from);
        const semantics::node_id right = terms.number(second, from);
        result = terms.value(
            semantics::integer_value(terms, standard_operation(what), bits, left, right));
    } else if (from != bits || what == action::scaled_quotient) {
        if (what == action::upper_half) result = first >> bits;
        if (what == action::from_halves) result = second << from | first;
        if (what == action::scaled_quotient) result = scaled_quotient(first, second, bits);
    }
    return canonical_constant(signed_of(result), bits);
}

/// One use of an expansion.
struct instance {
    const node_code* nodes;
    type_binding types;
    std::int64_t given; ///< The source's second operand, if that is a constant.

    constexpr type_id type_at(std::uint8_t at) const { return types[nodes[at].type]; }

    /// The operand that a node stands for, if that is known without running the code; or `absent`.
    constexpr std::uint8_t chosen_arm(std::uint8_t at) const {
        const node_code& node = nodes[at];
        if (node.what == action::if_wider) return arm_for(node, types[type_role::own]);
        if (node.what != action_of(operation_id::select) || !nodes[node.operands[0]].is_constant)
            return absent;
        return node.operands[constant_at(node.operands[0]) != 0 ? 1 : 2];
    }

    constexpr std::int64_t constant_at(std::uint8_t at) const {
        const node_code& node = nodes[at];
        const unsigned bits = width_of(type_at(at));
        if (node.what == action::operand) return given;
        if (node.what == action::literal) return canonical_constant(literal_at(nodes, at), bits);
        if (node.what == action::width) return width_of(types[type_role{node.operands[0]}]);
        if (const std::uint8_t arm = chosen_arm(at); arm != absent) return constant_at(arm);
        return fold(node.what, bits, width_of(type_at(node.operands[0])),
                    constant_at(node.operands[0]),
                    node.operands[1] == absent ? 0 : constant_at(node.operands[1]));
    }
};

/// An operation, as far as the plan tells them apart.
struct plan_query {
    action what;
    type_id own;
    type_id operand; ///< It is `none` unless the action is a conversion.
    bool has_constant;
    std::int64_t constant;
};

/// The plan that one function is legalised by.
struct active_plan {
    const legalizer_tables& tables;
    const plan_table& table;

    constexpr instance instance_of(const plan_entry& entry, const plan_query& query) const {
        return {tables.nodes + tables.programs[entry.program].first_node,
                {query.own, query.operand, tables.layout},
                query.constant};
    }

    /// It is null if the operation is left to the selector.
    constexpr const plan_entry* find(const plan_query& query) const {
        if (!is_standard(query.own) || !is_standard(query.operand)) return nullptr;
        const plan_key least = key_of(query.what, query.own, query.operand);
        const plan_key most =
            !query.has_constant
                ? least
                : key_of(query.what, query.own,
                         query.constant == 1 ? second_operand::one : second_operand::constant);
        const list<plan_entry>& all = table.entries;
        for (unsigned key = most + 1U; key-- != least;) {
            std::size_t at =
                first_not_before(0, all.size, [&](std::size_t i) { return all[i].key < key; });
            for (; at != all.size && all[at].key == key; ++at) {
                if (all[at].program == plan_entry::keeps) return nullptr;
                const std::uint8_t guard = tables.programs[all[at].program].header.guard;
                if (guard == absent || instance_of(all[at], query).constant_at(guard) != 0)
                    return &all[at];
            }
        }
        return nullptr;
    }
};

/// What the plan needs to know of an operand.
struct operand_facts {
    type_id type = type_id::none;
    bool is_constant = false;
    std::int64_t constant = 0;
};

constexpr bool swaps_operands(action what, const operand_facts& a, const operand_facts& b) {
    return a.is_constant && !b.is_constant && is_among(operation_sets::commuting, what);
}

/// A shift by zero, or by a constant outside its domain, may give its first operand.
constexpr bool is_idle_shift(action what, const operand_facts& count) {
    return count.is_constant && is_among(operation_sets::plain_shifts, what) &&
           (count.constant <= 0 || count.constant >= width_of(count.type));
}

constexpr plan_query query_for(action what, type_id result, const operand_facts& a,
                               const operand_facts& b) {
    if (is_conversion(what)) return {what, result, a.type, false, 0};
    const operand_facts& second = swaps_operands(what, a, b) ? a : b;
    return {what, own_type_among(what, result, a.type, b.type), type_id::none,
            second.is_constant && !is_idle_shift(what, b), second.constant};
}

} // namespace ctisel::inline v1::detail::legalizing
