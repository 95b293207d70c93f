// Appends nodes to a function, and remembers which values the next node may use.
#pragma once

#include "targets/random_programs/repertoire.hpp"

namespace harness::random_programs {

/// An address, from which so many bytes may be read and written.
struct bounded_pointer {
    value address;
    std::uint32_t room;
};

/// What is defined on every path to some point of a function.
struct scope {
    std::vector<value> values;
    /// These depend on `undefined`, so a use must hide them.
    std::vector<value> indefinite;
    /// A slot's address differs between the interpreter and the machine, so no value depends on
    /// these.
    std::vector<bounded_pointer> pointers;
};

class node_writer {
public:
    function& made;
    std::size_t position = 0; ///< Of the block that is being written.
    scope visible;
    std::set<value> used;
    /// Floats that may be a NaN whose sign and payload are unspecified.
    std::set<value> open_nans;

    explicit node_writer(function& into) : made(into) {}

    type_id type_of(value of) const { return made.types[of]; }
    node& last() { return made.blocks[position].nodes.back(); }

    node& append(node added) {
        used.insert(added.operands.begin(), added.operands.end());
        return made.blocks[position].nodes.emplace_back(std::move(added));
    }

    node& add(op operation, const std::vector<type_id>& results, std::vector<value> operands) {
        node added{.operation = operation, .operands = std::move(operands)};
        for (const type_id type : results) added.results.push_back(made.new_value(type));
        return append(std::move(added));
    }

    value compute(op operation, type_id type, std::vector<value> operands) {
        return add(operation, {type}, std::move(operands)).results[0];
    }

    value leaf(op operation, type_id type, std::int64_t payload = 0) {
        const value result = compute(operation, type, {});
        last().payload = payload;
        return result;
    }

    value constant(type_id type, std::uint64_t bits) {
        return append(constant_node(made, made.new_value(type), bits)).results[0];
    }

    /// Applies an operation to a value and a constant of its type.
    value with_constant(op operation, value left, std::uint64_t right) {
        const bool compares = row_of(operation).has(operation_row::compares);
        const type_id type = type_of(left);
        return compute(operation, compares ? type_id::i1 : type, {left, constant(type, right)});
    }

    value value_or_constant(value condition, value if_true, std::uint64_t if_false) {
        const type_id type = type_of(if_true);
        return compute(op::select, type, {condition, if_true, constant(type, if_false)});
    }

    /// Marks the latest node, and gives its result.
    value as_address(value latest) {
        last().is_address = true;
        return latest;
    }

    value at_offset(value base, std::uint64_t offset) {
        return offset == 0 ? base : as_address(with_constant(op::add, base, offset));
    }
};

} // namespace harness::random_programs
