// Turns a pattern into the tests that lead to it, cheap and selective ones first.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/model/target.hpp>
#include <ctisel/select/matcher/layout.hpp>

namespace ctisel::inline v1::detail {

/// A test in one word, since a constant evaluation pays for each member of a struct. Rules share a
/// test if they agree in all but its shape, and a case of an `enter` if they agree in that too.
using planned_test = std::uint64_t;
inline constexpr unsigned test_position_shift = 8;
inline constexpr unsigned test_argument_shift = 16; ///< For an `enter`, the argument is the edge.
inline constexpr unsigned test_shape_shift = 48;
inline constexpr planned_test all_but_shape = (planned_test{1} << test_shape_shift) - 1;

/// A pattern has 31 nodes, and a node seldom has more than three tests.
using test_list = bounded_list<planned_test, rules_per_chunk * 128>;

constexpr void add_test(test_list& tests, test_kind kind, std::size_t position,
                        std::uint64_t argument = 0, std::uint64_t shape = 0) {
    tests.push(shape << test_shape_shift | argument << test_argument_shift |
               position << test_position_shift | static_cast<unsigned>(kind));
}

/// Few calls differ, and GCC remembers each.
constexpr shape_id shape_in(const target_catalog& catalog, operation_id operation, type_id type) {
    return make_shape(catalog.number_of(operation),
                      catalog.types.find(static_cast<std::size_t>(type)), catalog.types.size);
}

class test_writer {
    const target_model& target_;
    const rule_model& rule_;
    const pattern_layout& layout_;
    byte_writer& out_;
    test_list& tests_;

public:
    constexpr test_writer(const target_model& target, const pattern_layout& layout,
                          byte_writer& out, test_list& tests)
        : target_(target), rule_(*layout.rule), layout_(layout), out_(out), tests_(tests) {}

    constexpr void write() {
        for (std::size_t position = 1; position < layout_.position_count; ++position)
            add_structure(position);
        const term& root = *rule_.nodes.items[0].source;
        if (root.kind == word::operation &&
            (rule_.results.size > 1 || root.operation->is_variadic()))
            add_root_tests(*root.operation);
        for (std::size_t position = 0; rule_.payloads != 0 && position < layout_.position_count;
             ++position)
            if (((rule_.payloads >> layout_.nodes[position]) & 1U) != 0) add_guards(position);
        for (std::size_t node = 1; rule_.repeats_a_name && node < rule_.nodes.size; ++node)
            if (rule_.nodes.items[node].capture != absent) add_repeat(node);
        if (rule_.feature_count != 0) add_features();
        for (std::size_t i = 0; i < rule_.conditions.size; ++i)
            add_expression(layout_.write_expression(out_, *rule_.conditions.items[i]));
    }

private:
    constexpr void add_structure(std::size_t position) {
        const std::size_t node = layout_.nodes[position];
        const operation_id operation = matched_operation(*rule_.nodes.items[node].source);
        add_test(tests_, rule_.folds_volatile ? test_kind::enter_volatile : test_kind::enter,
                 position, layout_.edges[node],
                 shape_in(target_.catalog, operation, rule_.nodes.items[node].type->id));
    }

    /// With no variadic instruction to take them, further operands and results would be lost.
    constexpr void add_root_tests(const operation_model& operation) {
        for (std::size_t i = 1; i < rule_.results.size; ++i)
            add_test(tests_, test_kind::result_type, i,
                     target_.catalog.number_of(*rule_.results[i].type));
        if (!operation.is_variadic() || emits_variadic(rule_)) return;
        add_test(tests_, test_kind::arity, operation.result_count, operation.operand_count);
    }

    constexpr void add_guards(std::size_t position) {
        const term& source = *rule_.nodes.items[layout_.nodes[position]].source;
        if (source.kind == word::lit) {
            const std::int64_t value =
                canonical_constant(source.value, rule_.nodes[layout_.nodes[position]].type->bits);
            add_range(position, value, value);
        }
        if (source.kind != word::imm) return;
        const operand_model& immediate = *source.operand;
        if (immediate.lowest != INT64_MIN || immediate.highest != INT64_MAX)
            add_range(position, immediate.lowest, immediate.highest);
        if (immediate.multiple != 1) add_multiple(position, immediate.multiple);
        if (immediate.predicates.size == 0) return;
        for (const term* guard : immediate.predicates) {
            if (guard->kind == word::where)
                add_expression(layout_.write_expression(out_, *guard->children[0], position));
            if (guard->kind == word::one_of) add_membership(*guard, position);
        }
    }

    constexpr void add_range(std::size_t position, std::int64_t lowest, std::int64_t highest) {
        const auto first = static_cast<std::uint64_t>(lowest);
        add_test(tests_, test_kind::range, position,
                 out_.index_of({first, static_cast<std::uint64_t>(highest) - first}));
    }

    constexpr void add_multiple(std::size_t position, std::int64_t factor) {
        const auto low_bits = static_cast<std::uint64_t>(factor) - 1;
        if (((low_bits + 1) & low_bits) == 0)
            return add_test(tests_, test_kind::aligned, position, out_.index_of({low_bits, 0}));
        const std::size_t start = out_.size;
        out_.payload(position);
        out_.literal(factor);
        out_.apply(operation_id::srem);
        out_.literal(0);
        out_.apply(operation_id::eq);
        add_expression(out_.end_expression(start));
    }

    constexpr void add_membership(const term& set, std::size_t position) {
        const std::size_t start = out_.size;
        for (std::size_t i = 0; i < set.children.size; ++i) {
            out_.payload(position);
            layout_.write_tokens(out_, *set.children[i], position);
            out_.apply(operation_id::eq);
            if (i != 0) out_.apply(operation_id::bit_or);
        }
        add_expression(out_.end_expression(start));
    }

    /// A repeated leaf must be the same value; a repeated constant need only be equal.
    constexpr void add_repeat(std::size_t node) {
        const std::size_t first = rule_.captures.items[rule_.nodes.items[node].capture].node;
        if (first == node) return;
        if (rule_.nodes[node].source->kind == word::in)
            return add_test(tests_, test_kind::same, layout_.edges[first], layout_.edges[node]);
        const std::size_t start = out_.size;
        out_.payload(layout_.positions[first]);
        out_.payload(layout_.positions[node]);
        out_.apply(operation_id::eq);
        add_expression(out_.end_expression(start));
    }

    /// What is fixed at compile time needs no test.
    constexpr void add_features() {
        const auto [needs, lacks] =
            target_.features.open_part(condition_of(target_.catalog, *rule_.syntax));
        add_feature_word(0, needs.bits, lacks.bits);
        add_feature_word(1, needs.more_bits, lacks.more_bits);
    }
    constexpr void add_feature_word(std::uint8_t word, std::uint64_t needs, std::uint64_t lacks) {
        if ((needs | lacks) != 0)
            add_test(tests_, test_kind::features, word, out_.index_of({needs, lacks}));
    }

    constexpr void add_expression(std::size_t offset) {
        add_test(tests_, test_kind::expression, 0, offset);
    }
};

} // namespace ctisel::inline v1::detail
