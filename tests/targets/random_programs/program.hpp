// A program is a few functions in SSA form. Unlike a `dag`, it can be edited, which shrinking
// needs.
#pragma once

#include "targets/common/random_operands.hpp"
#include <algorithm>
#include <map>
#include <optional>

namespace harness::random_programs {

using op = operation_id;
using value = std::uint32_t; ///< An index into `function::types`.

struct node {
    op operation;
    std::vector<value> results{};
    std::vector<value> operands{};
    /// The labels among its operands. For a phi, where each operand comes from.
    std::vector<std::uint32_t> labels{};
    std::int64_t payload = 0;
    access_mode access = access_mode::plain;
    /// It helps to keep an access within bounds, so shrinking may not replace it.
    bool is_address = false;
    /// The function that a call reaches, if that is one of the program's.
    std::optional<std::size_t> callee{};
    /// A store that fills this slot. It must stay for as long as anything else uses the slot.
    std::optional<std::int64_t> filled_slot{};
};

struct block {
    std::uint32_t label = 0;
    std::vector<node> nodes{};

    bool falls_through() const {
        if (nodes.empty()) return true;
        const std::uint16_t properties = row_of(nodes.back().operation).properties;
        return (properties & terminates) == 0 || (properties & detail::falls_through) != 0;
    }
};

struct function {
    std::vector<type_id> parameters;
    std::vector<type_id> results;
    std::vector<frame_slot_shape> slots;
    std::vector<type_id> types;
    std::vector<block> blocks; ///< In layout order. There are none if nothing calls the function.
    /// It gets the other allocator than the first function, so that calls cross between the two.
    bool swaps_allocator = false;
    bool keeps_frame_pointer = false;

    value new_value(type_id type) {
        types.push_back(type);
        return static_cast<value>(types.size() - 1);
    }
};

/// It starts at the first function, which has no parameters and no results. What it leaves in the
/// data is its outcome.
struct program {
    std::vector<function> functions;
    register_set reserved;
    /// The reserved registers that it writes, each with values of one type.
    std::map<register_unit, type_id> variables;
    feature_set features;
};

inline constexpr std::int64_t data_symbol = 0;
/// A routine that changes every register which a call may change, and does nothing else.
inline constexpr std::int64_t scrambler_symbol = 1;
inline constexpr std::int64_t first_function_symbol = 2;

// The data has three parts: bytes that any access may reach, the number of backward jumps that
// may still be taken, and a log in which values are stored only to be compared.
inline constexpr std::uint32_t shared_bytes = 128;
inline constexpr std::uint32_t fuel_offset = shared_bytes;
inline constexpr std::uint32_t log_offset = fuel_offset + 8;
inline constexpr std::uint32_t data_bytes = 2048;

inline const type_model& model_of_type(type_id type) {
    return standard_types[static_cast<std::size_t>(type)];
}
inline unsigned bits_in(type_id type) { return model_of_type(type).bits; }
inline bool is_float(type_id type) { return model_of_type(type).kind == type_kind::floating; }

/// Visits the nodes of a function, which may be const.
void for_each_node(auto& owner, const auto& visit) {
    for (auto& each_block : owner.blocks)
        for (auto& each : each_block.nodes) visit(each);
}

inline bool has_operation(const function& owner, op wanted) {
    bool is_found = false;
    for_each_node(owner, [&](const node& each) { is_found |= each.operation == wanted; });
    return is_found;
}

inline std::size_t node_count(const program& whole) {
    std::size_t count = 0;
    for (const function& each : whole.functions) for_each_node(each, [&](const node&) { ++count; });
    return count;
}

inline node constant_node(const function& owner, value result, std::uint64_t bits) {
    return {.operation = op::constant,
            .results = {result},
            .payload =
                canonical_constant(static_cast<std::int64_t>(bits), bits_in(owner.types[result]))};
}

/// With `undefined_bits`, every `undefined` becomes that constant.
inline graph to_graph(const function& source, std::optional<std::uint64_t> undefined_bits = {}) {
    graph ir;
    std::vector<dag_value> made(source.types.size());
    std::vector<dag_value> operands;
    const auto add = [&](const node& each) {
        const type_id type = each.results.empty() ? type_id::none : source.types[each.results[0]];
        if (each.operation == op::undefined && undefined_bits)
            return ir.leaf(op::constant, type, static_cast<std::int64_t>(*undefined_bits));
        if (each.operation == op::undefined ||
            row_of(each.operation).has(operation_row::takes_payload))
            return ir.leaf(each.operation, type, each.payload);
        operands.clear();
        if (each.operation != op::phi) {
            for (const value used : each.operands) operands.push_back(made[used]);
            for (const std::uint32_t target : each.labels) operands.push_back(ir.label(target));
        }
        return ir.add(each.operation, type, operands, each.access);
    };

    std::vector<std::pair<const node*, std::vector<dag_value>>> phis;
    for (const block& each_block : source.blocks) {
        ir.begin_block(each_block.label);
        // Phis come first, after the labels that they name.
        const std::size_t first_phi = phis.size();
        for (const node& each : each_block.nodes) {
            if (each.operation != op::phi) continue;
            std::vector<dag_value>& pairs = phis.emplace_back(&each, 0).second;
            for (const std::uint32_t from : each.labels)
                pairs.insert(pairs.end(), 2, ir.label(from));
        }
        for (std::size_t i = first_phi; i < phis.size(); ++i)
            made[phis[i].first->results[0]] = add(*phis[i].first);
        for (const node& each : each_block.nodes) {
            if (each.operation == op::phi) continue;
            const dag_value first = add(each);
            for (std::size_t i = 0; i < each.results.size(); ++i)
                made[each.results[i]] =
                    i == 0 ? first : ir.add_result(source.types[each.results[i]]);
        }
    }
    for (auto& [phi, pairs] : phis) {
        for (std::size_t i = 0; i < phi->operands.size(); ++i)
            pairs[2 * i + 1] = made[phi->operands[i]];
        ir.set_operands(made[phi->results[0]], pairs);
    }
    return ir;
}

} // namespace harness::random_programs
