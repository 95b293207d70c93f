#include "selection/forest.hpp"

#include "selection/tree_rules.hpp"

#include <map>
#include <random>

namespace bench {

using namespace ctisel::detail;

namespace {

/// About as large as a function.
constexpr std::size_t nodes_per_graph = 500;

graph& graph_with_room(forest& graphs) {
    if (graphs.empty() || graphs.back().size() >= nodes_per_graph) graphs.emplace_back();
    return graphs.back();
}

dag_value add_register(graph& into, const target_model& target, type_id type) {
    const std::uint8_t home = target.goals.types[static_cast<std::size_t>(type)].for_phis;
    unsigned unit = 0;
    while (home != ctisel::absent &&
           !target.registers.classes[target.goals.goals[home].register_class].units.contains(unit))
        ++unit;
    return into.leaf(operation_id::machine_register, type, unit);
}

bool is_selectable(const subject& target, const graph& ir) {
    machine_code code;
    return static_cast<bool>(target.plain(ir, code));
}

bool is_repeatable(operation_id operation) {
    return ctisel::detail::row_of(operation).kind == ctisel::detail::operation_kind::constant;
}

class tree_cutter {
public:
    forest trees;

    explicit tree_cutter(const subject& target) : target_(target) {}

    void cut(const graph& function) {
        std::vector<unsigned> uses(function.size());
        for (std::uint32_t i = 0; i < function.size(); ++i)
            for (std::size_t j = 0; j < function.operand_count(dag_value{i}); ++j)
                ++uses[graph::index(function.operand(dag_value{i}, j))];

        is_inner_.assign(function.size(), false);
        std::vector<dag_value> covered;
        for (std::uint32_t i = 0; i < function.size(); ++i) {
            const dag_value node{i};
            if (is_repeatable(function.operation(node)) || !can_cover(function, node)) continue;
            covered.push_back(node);
            for (std::size_t j = 0; j < function.operand_count(node); ++j) {
                const dag_value used = function.operand(node, j);
                const bool is_own =
                    uses[graph::index(used)] == 1 && function.block(used) == function.block(node);
                is_inner_[graph::index(used)] =
                    (is_own || is_repeatable(function.operation(used))) &&
                    can_cover(function, used);
            }
        }
        for (const dag_value root : covered) {
            if (is_inner_[graph::index(root)]) continue;
            graph& into = graph_with_room(trees);
            into.keep(copy(into, function, root, true));
        }
    }

private:
    /// Copies a node, and if `is_deep` its inner operands too.
    dag_value copy(graph& into, const graph& from, dag_value node, bool is_deep) const {
        if (from.operand_count(node) == 0)
            return into.leaf(from.operation(node), from.type(node), from.constant(node));
        std::vector<dag_value> operands;
        for (std::size_t i = 0; i < from.operand_count(node); ++i) {
            const dag_value used = from.operand(node, i);
            const bool is_copied =
                from.type(used) == type_id::label || (is_deep && is_inner_[graph::index(used)]);
            operands.push_back(is_copied ? copy(into, from, used, is_deep)
                                         : add_register(into, target_.model, from.type(used)));
        }
        return into.add(from.operation(node), from.type(node), operands);
    }

    /// Tries the node on registers, once for each signature.
    bool can_cover(const graph& function, dag_value node) {
        using enum operation_id;
        const operation_id operation = function.operation(node);
        if (operation == label) return true;
        const auto kind = ctisel::detail::row_of(operation).kind;
        const bool is_branch = operation == jump || operation == branch;
        if (kind == ctisel::detail::operation_kind::incoming ||
            (kind == ctisel::detail::operation_kind::control && !is_branch) ||
            function.operand_count(node) > 2 || function.result_count(node) > 1)
            return false;
        std::vector signature{function.type(node)};
        for (std::size_t i = 0; i < function.operand_count(node); ++i)
            signature.push_back(function.type(function.operand(node, i)));
        const auto [known, is_new] = verdicts_.try_emplace({operation, signature}, false);
        if (is_new) {
            graph trial;
            trial.keep(copy(trial, function, node, false));
            known->second = is_selectable(target_, trial);
        }
        return known->second;
    }

    const subject& target_;
    std::vector<bool> is_inner_;
    std::map<std::pair<operation_id, std::vector<type_id>>, bool> verdicts_;
};

class tree_grower {
public:
    explicit tree_grower(const subject& target) : target_(target) {
        for (const std::size_t id : tree_rules_of(target)) {
            const variant& each = target.variants[id];
            if (each.is_conversion || each.rule->is_chain() || each.swapped != 0) continue;
            // A barrier amid a tree keeps ctisel from folding loads across it. iburg would not
            // know.
            const bool has_barrier_amid =
                (each.rule->source_effects & (stores | side_effects)) != 0 &&
                each.rule->results.size != 0;
            if (has_barrier_amid) continue;
            bool has_samples = true;
            for (std::size_t i = 0; i < each.rule->nodes.size; ++i)
                has_samples &=
                    !is_constant(each.rule->nodes[i]) || !admitted_samples(*each.rule, i).empty();
            if (has_samples) rules_[each.rule->nodes[0].type->id].push_back(each.rule);
        }
    }

    void add_tree(graph& into) {
        // The same seed gives the same tree, so one that is selectable can be grown again.
        for (;; ++seed_) {
            graph trial;
            random_.seed(seed_);
            trial.keep(grow(trial, type_id::none, most_depth));
            if (is_selectable(target_, trial)) break;
        }
        random_.seed(seed_++);
        into.keep(grow(into, type_id::none, most_depth));
    }

private:
    static constexpr unsigned most_depth = 5;

    auto pick(const auto& among) { return among[random_() % among.size()]; }

    dag_value grow(graph& into, type_id type, unsigned depth) {
        if (type != type_id::none && (depth == 0 || random_() % 4 == 0 || rules_[type].empty()))
            return add_register(into, target_.model, type);
        return instantiate(into, *pick(rules_[type]), 0, depth - 1);
    }

    dag_value instantiate(graph& into, const rule_model& rule, std::size_t index, unsigned depth) {
        const pattern_node& node = rule.nodes[index];
        if (node.source->kind == word::in) return grow(into, node.type->id, depth);
        if (node.source->kind != word::operation)
            return into.leaf(matched_operation(*node.source), node.type->id,
                             is_constant(node) ? pick(admitted_samples(rule, index)) : 0);
        std::vector<dag_value> operands;
        for (std::size_t child = index + 1; child < index + node.extent;
             child += rule.nodes[child].extent)
            operands.push_back(instantiate(into, rule, child, depth));
        return into.add(node.source->operation->id, node.type->id, operands);
    }

    const subject& target_;
    std::map<type_id, std::vector<const rule_model*>> rules_;
    std::mt19937 random_;
    std::uint32_t seed_ = 1;
};

} // namespace

std::size_t node_count(const forest& graphs) {
    std::size_t count = 0;
    for (const graph& each : graphs) count += each.size();
    return count;
}

forest cut_into_trees(const subject& target, const forest& functions) {
    tree_cutter cutter(target);
    for (const graph& function : functions) cutter.cut(function);
    return std::move(cutter.trees);
}

forest grow_random_trees(const subject& target, std::size_t nodes) {
    tree_grower grower(target);
    forest trees;
    while (trees.size() <= nodes / nodes_per_graph) grower.add_tree(graph_with_room(trees));
    return trees;
}

} // namespace bench
