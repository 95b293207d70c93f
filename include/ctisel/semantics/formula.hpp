// A formula is a DAG of bit-vector operations, which can be evaluated or printed for a solver.
// Nodes are hash-consed and constants are folded, so equal expressions are one node.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/model/operand.hpp>
#include <ctisel/model/pure_operations.hpp>
#include <ctisel/model/term.hpp>
#include <ctisel/semantics/double_word.hpp>
#include <string_view>

namespace ctisel::inline v1 {

/// Why a rule could not be checked, or code could not be interpreted.
enum class obstacle : std::uint8_t {
    none,
    hook,
    no_meaning,
    unsupported_type,
    too_large,
    joined_register,
    effect_after_branch,
    ill_typed, ///< Unlike the others, this is a mistake in the target.
    no_input,
    waived,
    malformed_convention,
};

constexpr std::string_view describe(obstacle reason) {
    switch (reason) {
    case obstacle::none: return "no obstacle";
    case obstacle::hook: return "the rule has a C++ hook";
    case obstacle::no_meaning: return "no meaning is stated";
    case obstacle::unsupported_type: return "a type is too wide, or an unknown float";
    case obstacle::too_large: return "the formula is too large";
    case obstacle::joined_register: return "a register made of two others is named";
    case obstacle::effect_after_branch: return "an access or a call follows a branch";
    case obstacle::ill_typed: return "a meaning's widths are contradictory or unknown";
    case obstacle::no_input: return "no input was found that meets the preconditions";
    case obstacle::waived: return "the check is waived";
    case obstacle::malformed_convention: return "the convention has a mistake of form";
    }
    return "unknown obstacle";
}

namespace detail::semantics {

inline constexpr std::size_t max_nodes = 1024;
inline constexpr std::size_t max_variables = 96;

using node_values = std::uint64_t[max_nodes];

/// A node that is wider than 64 bits takes two positions, so that each position has one word as its
/// value. Users refer to the first, which has the low word.
struct formula_node {
    operation_id operation; ///< A primitive, a `constant`, or `argument` for a variable.
    std::uint8_t bits;
    std::uint8_t from; ///< The first operand's bits.
    bool is_any_nan;   ///< If its value is a NaN, any other NaN is as right.
    bool is_high_word;
    node_id a, b, c;
    node_id first_user; ///< The nodes with the same `a` form a list, in which equal ones are found.
    node_id next_user;
    std::uint64_t value; ///< A constant's bits, or a variable's position.

    constexpr bool is_wide() const { return bits > max_bits || from > max_bits; }
};

enum class origin : std::uint8_t {
    operand,
    immediate,
    flag,             ///< `key` is its number.
    machine_register, ///< `key` is its unit.
    memory,           ///< `key` is the address's node.
    above_operand,    ///< The bits of a register above a narrow value.
    unspecified,      ///< The machine may give any value.
};

inline constexpr guard_set no_guards = accepting(INT64_MIN, INT64_MAX);

struct variable {
    semantics::origin origin;
    text name;
    std::size_t key = 0; ///< With the origin and the name, it identifies the variable.
    bool is_float = false;
    const guard_set* guards = &no_guards; ///< Of an immediate.
    node_id node = no;
    bool is_high_word = false; ///< A wide input is made of two variables.
};

/// For many correct rules both sides are the same node, so they need no evaluation at all.
class formula {
public:
    using enum operation_id;

    formula_node nodes[max_nodes]{};
    std::size_t size = 2;
    bounded_list<variable, max_variables> variables{};
    ctisel::obstacle obstacle = obstacle::none; ///< After an obstacle, the nodes are invalid.
    text culprit{};
    bool has_wide_nodes = false;

    constexpr formula() {
        nodes[no] = {constant, 1, 1, false, false, no, no, no, yes, no, 0};
        nodes[yes] = {constant, 1, 1, false, false, no, no, no, no, no, 1};
    }

    constexpr node_id give_up(ctisel::obstacle reason, const text& about = {}) {
        if (obstacle == obstacle::none) {
            obstacle = reason;
            culprit = about;
        }
        return no;
    }

    constexpr node_id refuse_type() { return give_up(ctisel::obstacle::unsupported_type); }

    constexpr unsigned bits(node_id of) const { return nodes[of].bits; }

    constexpr node_id number(std::uint64_t value, unsigned width) {
        if (width == 1) return static_cast<node_id>(value & 1U);
        return width > max_bits ? wide_number({value}, width)
                                : intern(constant, width, no, no, no, value & low_mask(width));
    }
    constexpr node_id signed_number(std::int64_t value, unsigned width) {
        return width > max_bits
                   ? wide_number(double_word{raw(value)}.sign_extended(max_bits), width)
                   : number(raw(value), width);
    }
    /// The number whose bits are set from `bit` upwards.
    constexpr node_id ones_from(unsigned bit, unsigned width) {
        return width > max_bits ? wide_number(double_word::ones_from(bit), width)
                                : number(~low_mask(bit), width);
    }
    constexpr node_id number_like(node_id model, std::uint64_t value) {
        return number(value, nodes[model].bits);
    }

    constexpr node_id input(variable wanted, unsigned width) {
        if (width > max_bits) return wide_input(wanted, width);
        for (const variable& known : variables)
            if (known.key == wanted.key && known.origin == wanted.origin &&
                known.name.hash == wanted.name.hash && nodes[known.node].bits == width &&
                known.is_high_word == wanted.is_high_word)
                return known.node;
        wanted.node = intern(argument, width, no, no, no, variables.size);
        variables.push(wanted);
        return variables.overflowed ? give_up(obstacle::too_large) : wanted.node;
    }
    /// An unspecified value that is unrelated to any other.
    constexpr node_id anything(const text& name, unsigned width) {
        return input({origin::unspecified, name, max_nodes + variables.size}, width);
    }

    constexpr node_id make(operation_id operation, unsigned width, node_id a, node_id b = no,
                           node_id c = no) {
        if (nodes[a].operation == constant && nodes[b].operation == constant &&
            nodes[c].operation == constant && obstacle == obstacle::none)
            return width > max_bits || nodes[a].bits > max_bits
                       ? fold_wide(operation, width, a, b, c)
                       : number(compute(operation, width, nodes[a].bits, nodes[a].value,
                                        nodes[b].value, nodes[c].value),
                                width);
        return b < a && (row_of(operation).properties & commutes) != 0
                   ? intern(operation, width, b, a, c, 0)
                   : intern(operation, width, a, b, c, 0);
    }
    /// For operations whose result is as wide as their first operand.
    constexpr node_id apply(operation_id operation, node_id a, node_id b = no) {
        return make(operation, nodes[a].bits, a, b);
    }

    constexpr node_id equal(node_id a, node_id b) { return a == b ? yes : make(eq, 1, a, b); }
    constexpr node_id both(node_id a, node_id b) {
        if (a == no || b == no) return no;
        return a == yes || a == b ? b : b == yes ? a : make(bit_and, 1, a, b);
    }
    constexpr node_id either(node_id a, node_id b) {
        if (a == yes || b == yes) return yes;
        return a == no || a == b ? b : b == no ? a : make(bit_or, 1, a, b);
    }
    constexpr node_id inverse(node_id a) {
        return apply(bit_xor, a, signed_number(-1, nodes[a].bits));
    }
    constexpr node_id implies(node_id a, node_id b) {
        return b == yes || a == b ? yes : either(inverse(a), b);
    }
    constexpr node_id choose(node_id condition, node_id a, node_id b) {
        if (condition == yes || a == b) return a;
        return condition == no ? b : make(select, nodes[a].bits, condition, a, b);
    }

    /// Gives a NaN result an unspecified sign and payload. The same computation gives the same NaN.
    constexpr node_id with_any_nan(node_id value, node_id is_nan) {
        const unsigned width = bits(value);
        const node_id payload = input({origin::unspecified, text_of<"NaN">, value}, width);
        const node_id nan = apply(bit_or, payload, number(format_of(width).nan, width));
        const node_id result = choose(is_nan, nan, value);
        nodes[result].is_any_nan |= is_nan != no;
        return result;
    }
    constexpr void inherit_any_nan(node_id value, node_id from) {
        nodes[value].is_any_nan |= nodes[from].is_any_nan;
    }

    /// Truncates, or extends by `zext` or `sext`.
    constexpr node_id resize(node_id a, unsigned width, operation_id extension = zext) {
        const formula_node& given = nodes[a];
        if (given.bits == width) return a;
        if (given.bits < width) return make(extension, width, a);
        if (given.operation == zext || given.operation == sext || given.operation == trunc)
            return resize(given.a, width, given.operation);
        return make(trunc, width, a);
    }

    /// The value with `high` above `low`.
    constexpr node_id join(node_id low, node_id high) {
        const unsigned width = nodes[low].bits + nodes[high].bits;
        const node_id above = resize(high, width);
        const node_id moved = apply(shl, above, number(nodes[low].bits, width));
        return apply(bit_or, resize(low, width), moved);
    }
    /// What a wide value has above its first 64 bits.
    constexpr node_id high_word(node_id of) {
        return resize(apply(lshr, of, number_like(of, max_bits)), nodes[of].bits - max_bits);
    }

    /// Computes one node other than a variable, from the values of those before it.
    constexpr std::uint64_t evaluate(std::size_t position, const std::uint64_t* values) const {
        const formula_node& node = nodes[position];
        if (node.operation == constant) return node.value;
        if (node.is_wide()) {
            const double_word value = evaluate_wide(node, values);
            return node.is_high_word ? value.high : value.low;
        }
        return compute(node.operation, node.bits, node.from, values[node.a], values[node.b],
                       values[node.c]) &
               ~std::uint64_t{0} >> (max_bits - node.bits);
    }

    constexpr double_word evaluate_wide(const formula_node& node,
                                        const std::uint64_t* values) const {
        const auto value = [&](node_id of) {
            return double_word{values[of], nodes[of].bits > max_bits ? values[of + 1] : 0};
        };
        return compute_wide(node.operation, node.bits, node.from, value(node.a), value(node.b),
                            value(node.c))
            .truncated(node.bits);
    }

private:
    constexpr double_word value_of_constant(node_id of) const {
        return {nodes[of].value, nodes[of].bits > max_bits ? nodes[of + 1].value : 0};
    }

    constexpr node_id wide_number(double_word value, unsigned width) {
        value = value.truncated(width);
        for (node_id at = nodes[no].first_user; at != no; at = nodes[at].next_user)
            if (nodes[at].operation == constant && nodes[at].bits == width &&
                value_of_constant(at) == value)
                return at;
        const node_id added = append(constant, width, no, no, no, value.low);
        if (added != no) nodes[added + 1].value = value.high;
        return added;
    }

    constexpr node_id fold_wide(operation_id operation, unsigned width, node_id a, node_id b,
                                node_id c) {
        if (width > max_formula_bits) return give_up(obstacle::unsupported_type);
        const double_word value =
            compute_wide(operation, width, nodes[a].bits, value_of_constant(a),
                         value_of_constant(b), value_of_constant(c));
        return width > max_bits ? wide_number(value, width) : number(value.low, width);
    }

    constexpr node_id wide_input(variable wanted, unsigned width) {
        if (width > max_formula_bits) return give_up(obstacle::unsupported_type);
        wanted.is_float = false;
        const node_id low = input(wanted, max_bits);
        wanted.is_high_word = true;
        return join(low, input(wanted, width - max_bits));
    }

    constexpr node_id intern(operation_id operation, unsigned width, node_id a, node_id b,
                             node_id c, std::uint64_t value) {
        for (node_id at = nodes[a].first_user; at != no; at = nodes[at].next_user) {
            const formula_node& known = nodes[at];
            if (known.value == value && known.operation == operation && known.bits == width &&
                known.b == b && known.c == c)
                return at;
        }
        return append(operation, width, a, b, c, value);
    }

    constexpr node_id append(operation_id operation, unsigned width, node_id a, node_id b,
                             node_id c, std::uint64_t value) {
        if (width == 0 || width > max_formula_bits) return give_up(obstacle::unsupported_type);
        if (size + 2 > max_nodes) return give_up(obstacle::too_large);
        const formula_node added{operation,
                                 static_cast<std::uint8_t>(width),
                                 nodes[a].bits,
                                 false,
                                 false,
                                 a,
                                 b,
                                 c,
                                 no,
                                 nodes[a].first_user,
                                 value};
        nodes[a].first_user = static_cast<node_id>(size);
        nodes[size++] = added;
        if (width > max_bits) {
            nodes[size] = added;
            nodes[size++].is_high_word = has_wide_nodes = true;
        }
        return nodes[a].first_user;
    }
};

} // namespace detail::semantics
} // namespace ctisel::inline v1
