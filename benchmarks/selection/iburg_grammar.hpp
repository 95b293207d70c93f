// Exports a target as a grammar for iburg, with a reducer that emits what ctisel would.
#pragma once

#include "selection/forest.hpp"

#include <map>
#include <set>
#include <string>
#include <tuple>

namespace bench {

/// iburg has no guards. So constants that pass the same guards are one terminal, and each guard is
/// a nonterminal that derives the terminals which pass it.
class iburg_grammar {
public:
    /// `inputs` must hold every node that `terminal_of` will be asked about.
    iburg_grammar(const subject& target, std::initializer_list<const forest*> inputs);

    const std::string& text() const { return text_; }
    /// Of the target's own variants.
    std::size_t rule_count() const { return rules_.size(); }
    int terminal_of(const graph& ir, dag_value node);

private:
    /// An operation, a type, and for a constant the guards that it passes.
    using terminal = std::tuple<operation_id, type_id, std::vector<bool>>;

    struct guard {
        const ctisel::detail::rule_model* rule;
        std::size_t node;
    };

    int terminal_of(operation_id operation, type_id type, std::int64_t payload);
    std::string pattern_of(const ctisel::detail::variant& of, std::size_t node);
    std::string nonterminal_for(const guard& wanted);
    void add_production(const std::string& goal, const std::string& pattern, int cost,
                        const std::string& action);
    void add_leaves_and_roots();
    void assemble();

    const subject& target_;
    std::vector<std::size_t> rules_;
    std::vector<guard> guards_;
    std::map<terminal, int> terminals_;
    std::map<std::pair<type_id, std::int64_t>, int> constants_;
    std::map<std::set<int>, std::string> guard_names_;
    int production_count_ = 0;
    std::string productions_;
    std::string actions_;
    std::string text_;
};

std::string nonterminal_of(std::size_t goal);

/// C++ that reduces a variant's leaves, and then emits its result.
std::string action_of(const subject& target, std::size_t variant);

} // namespace bench
