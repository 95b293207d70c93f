#include "selection/tree_rules.hpp"

#include <algorithm>

namespace bench {

using namespace ctisel::detail;

namespace {

bool is_tree_rule(const target_model& target, const rule_model& rule) {
    if (rule.has_hooks || rule.results.size > 1) return false;
    if (!condition_of(target.catalog, *rule.syntax)
             .holds(target.features.with_implied(target.features.enabled)))
        return false;
    for (const capture& bound : rule.captures)
        if (bound.occurrences != 1) return false;
    const auto is_unusual = [](const pattern_node& node) {
        const term& source = *node.source;
        return source.kind == word::operation &&
               (source.operation->operand_count > 2 ||
                (source.operation->properties & (takes_any_operands | gives_any_results)) != 0);
    };
    const auto is_immediate = [](const capture& bound) { return bound.operand->kind == word::imm; };
    return std::none_of(rule.nodes.begin(), rule.nodes.end(), is_unusual) &&
           (rule.conditions.size == 0 ||
            std::count_if(rule.captures.begin(), rule.captures.end(), is_immediate) == 1);
}

} // namespace

std::vector<std::size_t> tree_rules_of(const subject& target) {
    std::vector<std::size_t> kept;
    for (std::size_t id = 0; id < target.variants.size; ++id)
        if (target.variants[id].is_conversion ||
            is_tree_rule(target.model, *target.variants[id].rule))
            kept.push_back(id);
    return kept;
}

bool is_constant(const pattern_node& node) {
    return node.source->kind == word::lit || node.source->kind == word::imm;
}

bool admits(const rule_model& rule, std::size_t node, std::int64_t value) {
    const term& source = *rule.nodes[node].source;
    if (source.kind == word::lit)
        return value == canonical_constant(source.value, rule.nodes[node].type->bits);
    const auto holds = [value](const term* condition) {
        return evaluate_immediate(*condition, [value](const term&) { return value; }) != 0;
    };
    return ctisel::detail::admits(*source.operand, value) &&
           std::all_of(rule.conditions.begin(), rule.conditions.end(), holds);
}

std::vector<std::int64_t> admitted_samples(const rule_model& rule, std::size_t node) {
    const term& source = *rule.nodes[node].source;
    std::vector<std::int64_t> samples{
        0,  1,  2,   3,   4,    5,    8,     9,     16,      31,
        -1, -8, 100, 255, 1000, 4096, 65535, -5000, 1 << 20, INT64_MAX / 3};
    samples.push_back(source.kind == word::lit ? source.value : source.operand->lowest);
    for (std::int64_t& each : samples) each = canonical_constant(each, rule.nodes[node].type->bits);
    std::erase_if(samples, [&](std::int64_t value) { return !admits(rule, node, value); });
    return samples;
}

} // namespace bench
