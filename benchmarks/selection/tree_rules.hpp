// The part of a target that a tree grammar can express.
#pragma once

#include "selection/subject.hpp"

#include <vector>

namespace bench {

/// The variants that have one result at most and two operands a node, and need no absent feature,
/// repeated capture, hook, or condition on several constants. The rest cannot match a tree, or are
/// kept out of the trees.
std::vector<std::size_t> tree_rules_of(const subject& target);

/// Whether a rule takes a value for the constant at one of its nodes.
bool admits(const ctisel::detail::rule_model& rule, std::size_t node, std::int64_t value);

bool is_constant(const ctisel::detail::pattern_node& node);

/// Values of that constant's type which lie near the bounds of common guards, or are its own.
std::vector<std::int64_t> admitted_samples(const ctisel::detail::rule_model& rule,
                                           std::size_t node);

} // namespace bench
