// A formula is a DAG of bit-vector operations, which can be evaluated or printed for a solver.
// Nodes are hash-consed and constants are folded, so equal expressions are one node.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/model/operand.hpp>
#include <ctisel/model/term.hpp>
#include <ctisel/semantics/primitives.hpp>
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
};

constexpr std::string_view describe(obstacle reason) {
    switch (reason) {
    case obstacle::none: return "no obstacle";
    case obstacle::hook: return "the rule has a C++ hook";
    case obstacle::no_meaning: return "no meaning is stated";
    case obstacle::unsupported_type: return "a type is wider than 64 bits, or an unknown float";
    case obstacle::too_large: return "the formula is too large";
    case obstacle::joined_register: return "a register made of two others is named";
    case obstacle::effect_after_branch: return "an access or a call follows a branch";
    case obstacle::ill_typed: return "a meaning's widths are contradictory or unknown";
    case obstacle::no_input: return "no input was found that meets the preconditions";
    case obstacle::waived: return "the check is waived";
    }
    return "unknown obstacle";
}

namespace detail::semantics {

inline constexpr std::size_t max_nodes = 1024;
inline constexpr std::size_t max_variables = 96;

/// A node's position. Operands come before their users, and unused operands are `no`.
using node_id = std::uint16_t;
inline constexpr node_id no = 0;
inline constexpr node_id yes = 1;

struct formula_node {
    operation_id operation; ///< A primitive, a `constant`, or `argument` for a variable.
    std::uint8_t bits;
    std::uint8_t from; ///< The first operand's bits.
    bool is_any_nan;   ///< If its value is a NaN, any other NaN is as right.
    node_id a, b, c;
    node_id first_user; ///< The nodes with the same `a` form a list, in which equal ones are found.
    node_id next_user;
    std::uint64_t value; ///< A constant's bits, or a variable's position.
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

    constexpr formula() {
        nodes[no] = {constant, 1, 1, false, no, no, no, yes, no, 0};
        nodes[yes] = {constant, 1, 1, false, no, no, no, no, no, 1};
    }

    constexpr node_id give_up(ctisel::obstacle reason, const text& about = {}) {
        if (obstacle == obstacle::none) {
            obstacle = reason;
            culprit = about;
        }
        return no;
    }

    constexpr unsigned bits(node_id of) const { return nodes[of].bits; }

    constexpr node_id number(std::uint64_t value, unsigned width) {
        if (width == 1) return static_cast<node_id>(value & 1U);
        return intern(constant, width, no, no, no, value & low_mask(width));
    }
    constexpr node_id number_like(node_id model, std::uint64_t value) {
        return number(value, nodes[model].bits);
    }

    constexpr node_id input(variable wanted, unsigned width) {
        for (const variable& known : variables)
            if (known.key == wanted.key && known.origin == wanted.origin &&
                known.name.hash == wanted.name.hash && nodes[known.node].bits == width)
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
            return number(compute(operation, width, nodes[a].bits, nodes[a].value, nodes[b].value,
                                  nodes[c].value),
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
        return apply(bit_xor, a, number_like(a, ~std::uint64_t{0}));
    }
    constexpr node_id implies(node_id a, node_id b) {
        return b == yes || a == b ? yes : either(inverse(a), b);
    }
    constexpr node_id choose(node_id condition, node_id a, node_id b) {
        if (condition == yes || a == b) return a;
        return condition == no ? b : make(select, nodes[a].bits, condition, a, b);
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

    /// Computes one node other than a variable, from the values of those before it.
    constexpr std::uint64_t evaluate(std::size_t position, const std::uint64_t* values) const {
        const formula_node& node = nodes[position];
        if (node.operation == constant) return node.value;
        return compute(node.operation, node.bits, node.from, values[node.a], values[node.b],
                       values[node.c]) &
               ~std::uint64_t{0} >> (max_bits - node.bits);
    }

private:
    constexpr node_id intern(operation_id operation, unsigned width, node_id a, node_id b,
                             node_id c, std::uint64_t value) {
        for (node_id at = nodes[a].first_user; at != no; at = nodes[at].next_user) {
            const formula_node& known = nodes[at];
            if (known.value == value && known.operation == operation && known.bits == width &&
                known.b == b && known.c == c)
                return at;
        }
        if (width == 0 || width > max_bits) return give_up(obstacle::unsupported_type);
        if (size == max_nodes) return give_up(obstacle::too_large);
        const formula_node added{operation,
                                 static_cast<std::uint8_t>(width),
                                 nodes[a].bits,
                                 false,
                                 a,
                                 b,
                                 c,
                                 no,
                                 nodes[a].first_user,
                                 value};
        nodes[size] = added;
        nodes[a].first_user = static_cast<node_id>(size);
        return static_cast<node_id>(size++);
    }
};

} // namespace detail::semantics
} // namespace ctisel::inline v1
