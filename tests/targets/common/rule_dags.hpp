// Makes random functions out of a target's own patterns, so that a given rule can apply.
#pragma once

#include "targets/common/random_operands.hpp"
#include <algorithm>
#include <map>
#include <optional>

namespace harness {

struct test_function {
    graph ir;
    std::vector<type_id> parameters;
    std::vector<type_id> results;
};

class dag_maker {
public:
    dag_maker(const target_model& target, luck& random) : random_(random) {
        for (const rule_model* rule : target.members.rules) {
            if (rule->results.size == 1)
                producers_[{rule->results[0].value_class->name.hash, rule->results[0].type->id}]
                    .push_back(rule);
            for (const pattern_node& node : rule->nodes)
                if (node.source->kind == word::in) users_[goal_of(node)].push_back({rule, &node});
        }
    }

    /// The rule's pattern, with other patterns at some of its leaves. Unless it gives a register,
    /// it stands inside a pattern that uses what it gives.
    test_function make(const rule_model& rule) {
        function_ = {};
        std::vector<use> nest{{&rule, nullptr}};
        while (nest.size() < 4 && nest.back().rule->results.size == 1) {
            const rule_result& given = nest.back().rule->results[0];
            const std::vector<use>& users = users_[{given.value_class->name.hash, given.type->id}];
            if (users.empty() || (given.value_class->is_register_class && random_.one_in(2))) break;
            nest.push_back(random_.among(users));
        }
        std::optional<dag_value> inner;
        for (const use& each : nest) {
            instance own{*each.rule, each.hole, inner, 2, choose_immediates(*each.rule)};
            inner = build(own, 0);
        }
        finish(*nest.back().rule, *inner);
        return std::move(function_);
    }

private:
    using goal = std::pair<std::uint64_t, type_id>;
    struct use {
        const rule_model* rule;
        const pattern_node* hole;
    };
    struct instance {
        const rule_model& rule;
        const pattern_node* hole;
        std::optional<dag_value> filling;
        int depth;                            ///< How many more patterns may hang below it.
        std::vector<std::int64_t> immediates; ///< By capture.
        std::map<std::size_t, dag_value> captured{};
    };

    static goal goal_of(const pattern_node& leaf) {
        return {leaf.source->operand->value_class->name.hash, leaf.type->id};
    }

    /// Conditions relate immediates to one another, so some are made from the others.
    std::vector<std::int64_t> choose_immediates(const rule_model& rule) {
        std::vector<std::int64_t> values(rule.captures.size);
        std::vector<std::size_t> places;
        for (std::size_t i = 0; i < values.size(); ++i)
            if (rule.captures[i].operand->kind == word::imm) places.push_back(i);
        const auto width = [&](std::size_t i) {
            return rule.nodes[rule.captures[i].node].type->bits;
        };
        const auto holds = [&](const term* condition) {
            return evaluate_immediate(*condition, [&](const term& named) {
                       return values[rule.find_capture(named.name)];
                   }) != 0;
        };
        for (int tries = 0; tries < 2000; ++tries) {
            for (const std::size_t i : places)
                values[i] = random_.admitted(*rule.captures[i].operand, width(i));
            if (std::ranges::all_of(rule.conditions, holds)) break;
            const std::size_t derived = random_.among(places);
            const std::int64_t shifted =
                apply_to_immediates(operation_id::shl, values[random_.among(places)],
                                    random_.one_in(2) ? 0 : values[random_.among(places)], 0);
            values[derived] = canonical_constant(~shifted, width(derived));
            if (std::ranges::all_of(rule.conditions, holds)) break;
        }
        return values;
    }

    dag_value build(instance& own, std::size_t at) {
        const pattern_node& node = own.rule.nodes[at];
        if (node.source->kind == word::operation) return build_operation(own, at);
        if (node.source->kind == word::lit)
            return function_.ir.leaf(operation_id::constant, node.type->id,
                                     canonical_constant(node.source->value, node.type->bits));
        if (!own.captured.contains(node.capture))
            own.captured[node.capture] = build_leaf(own, node);
        return own.captured[node.capture];
    }

    dag_value build_leaf(const instance& own, const pattern_node& node) {
        const word kind = node.source->kind;
        if (kind != word::in)
            return function_.ir.leaf(matched_operation(*node.source), node.type->id,
                                     kind == word::imm ? own.immediates[node.capture] : 1);
        if (own.hole != nullptr && own.hole->capture == node.capture) return *own.filling;
        const std::vector<const rule_model*>& producers = producers_[goal_of(node)];
        const bool is_register = node.source->operand->is_register();
        if (own.depth != 0 && !producers.empty() && random_.below(6) < (is_register ? 1U : 4U)) {
            const rule_model& producer = *random_.among(producers);
            instance inner{producer, nullptr, {}, own.depth - 1, choose_immediates(producer)};
            return build(inner, 0);
        }
        function_.parameters.push_back(node.type->id);
        return function_.ir.leaf(operation_id::argument, node.type->id,
                                 std::ssize(function_.parameters) - 1);
    }

    dag_value build_operation(instance& own, std::size_t at) {
        const pattern_node& node = own.rule.nodes[at];
        const operation_model& operation = *node.source->operation;
        std::vector<dag_value> operands;
        for (std::size_t next = at + 1; next < at + node.extent;
             next += own.rule.nodes[next].extent)
            operands.push_back(build(own, next));
        if (operation.id == operation_id::jump_table || operation.id == operation_id::indirect_jump)
            for (const std::uint32_t block : {2U, 1U})
                operands.push_back(function_.ir.label(block));
        const dag_value made = function_.ir.add(
            operation.id, operation.result_count == 0 ? type_id::none : node.type->id, operands);
        for (std::size_t i = 1; i < operation.result_count; ++i)
            function_.ir.add_result(own.rule.results[i].type->id);
        return made;
    }

    /// Returns the root's results or, if it has labels, the number of the block that it went to.
    void finish(const rule_model& rule, dag_value root) {
        graph& ir = function_.ir;
        const operation_id last = ir.operation(root);
        if (last == operation_id::ret || last == operation_id::trap ||
            last == operation_id::tail_call)
            return;
        const bool has_labels = last == operation_id::branch || last == operation_id::jump ||
                                last == operation_id::jump_table ||
                                last == operation_id::indirect_jump;
        if (!has_labels) {
            std::vector<dag_value> values;
            for (std::uint32_t i = 0; i < rule.results.size; ++i) {
                values.push_back(graph::result(root, i));
                function_.results.push_back(rule.results[i].type->id);
            }
            ir.add(operation_id::ret, type_id::none, values);
            return;
        }
        if (last == operation_id::branch) ir.make<dsl::op::jump>(ir.label(2));
        function_.results = {type_id::i32};
        for (int i = 0; i < 2; ++i) {
            ir.begin_block(ir.new_block());
            ir.make<dsl::op::ret>(ir.constant<dsl::i32>(i));
        }
    }

    luck& random_;
    std::map<goal, std::vector<const rule_model*>> producers_;
    std::map<goal, std::vector<use>> users_;
    test_function function_;
};

} // namespace harness
