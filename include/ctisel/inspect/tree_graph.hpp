// Draws the matcher's decision trees, for Graphviz.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/check/verify.hpp>
#include <ctisel/inspect/escaping.hpp>
#include <ctisel/inspect/spelling.hpp>
#include <ctisel/select/matcher/decoded_test.hpp>
#include <ctisel/select/matcher/tables.hpp>
#include <ostream>
#include <string>

namespace ctisel::inline v1 {
namespace detail::inspection {

/// Reads the byte-code that the selector runs. `n0` is the root, and `n1.0` is an operand of `n1`.
class tree_drawing {
public:
    tree_drawing(std::ostream& out, const target_model& target, const matcher_plan& plan)
        : out_(out), target_(target), plan_(plan) {}

    std::size_t add_root(std::size_t operation, std::size_t type) {
        return add_node("n0: " + spell_shape(operation, type), "shape=box, style=bold");
    }

    void add_tree(std::size_t root, chunk_view chunk, std::size_t number, std::size_t offset) {
        chunk_ = chunk;
        first_rule_ = number * rules_per_chunk;
        add_tests(root, "", offset);
    }

private:
    std::size_t add_node(const std::string& label, std::string_view style) {
        out_ << "  t" << count_ << " [label=" << graphviz_string(label) << ", " << style << "];\n";
        return count_++;
    }

    /// All tests under one parent run, one after the other.
    void add_tests(std::size_t parent, const std::string& on, std::size_t subtree) {
        const auto child = [&](const std::string& label, std::string_view style) {
            const std::size_t added = add_node(label, style);
            out_ << "  t" << parent << " -> t" << added << " [label=" << graphviz_string(on)
                 << "];\n";
            return added;
        };
        const std::size_t types = target_.catalog.types.size;
        std::size_t entered = 0;
        for_each_test_at(chunk_.code, subtree, [&](const decoded_test& test) {
            if (test.kind == test_kind::accept) {
                child(spell(plan_.variants[first_rule_ + test.argument].rule->name),
                      "shape=box, style=\"rounded,filled\", fillcolor=\"#e4eefa\"");
            } else if (test.shape == no_shape) {
                add_tests(child(spell_guard(test), "shape=plain"), "", test.subtree);
            } else {
                if (test.kind != test_kind::or_else)
                    entered =
                        child(spell_position(test.position) + " = " + spell_edge(test.argument),
                              "shape=ellipse");
                add_tests(entered, spell_shape(test.shape / types, test.shape % types),
                          test.subtree);
            }
        });
    }

    std::string spell_shape(std::size_t operation, std::size_t type) const {
        return spell_typed(*target_.catalog.operations[operation], *target_.catalog.types[type]);
    }
    static std::string spell_position(std::size_t position) {
        return 'n' + std::to_string(position);
    }
    static std::string spell_edge(std::size_t at) {
        const auto packed = static_cast<edge>(at);
        return spell_position(position_of(packed)) + '.' + std::to_string(operand_of(packed));
    }

    std::string spell_guard(guard test) const {
        using std::to_string;
        const std::string node = spell_position(test.position);
        switch (test.kind) {
        case test_kind::range: {
            const auto [lowest, span] = chunk_.numbers[test.argument];
            return node + " in " + to_string(static_cast<std::int64_t>(lowest)) + ".." +
                   to_string(static_cast<std::int64_t>(lowest + span));
        }
        case test_kind::aligned:
            return node + " is a multiple of " + to_string(chunk_.numbers[test.argument].first + 1);
        case test_kind::result_type:
            return "result " + to_string(test.position) + " is " +
                   spell(target_.catalog.types[test.argument]->name);
        case test_kind::arity:
            return to_string(test.position) + " results, " + to_string(test.argument) + " operands";
        case test_kind::same: return spell_edge(test.position) + " is " + spell_edge(test.argument);
        case test_kind::features: {
            const auto [needs, lacks] = chunk_.numbers[test.argument];
            return spell_condition(target_.catalog,
                                   test.position == 0 ? feature_condition{{needs, 0}, {lacks, 0}}
                                                      : feature_condition{{0, needs}, {0, lacks}});
        }
        case test_kind::expression: return "an expression holds";
        default: return "a hook agrees";
        }
    }

    std::ostream& out_;
    const target_model& target_;
    const matcher_plan& plan_;
    chunk_view chunk_{};
    std::size_t first_rule_ = 0;
    std::size_t count_ = 0;
};

} // namespace detail::inspection

/// Draws the decision trees of one operation, or by default of all. Chain rules are in no tree.
template <class Target>
void write_tree_graph(std::ostream& out, operation_id only = operation_id::unknown) {
    if constexpr (!detail::verdict<Target, detail::essential_stages>::diagnose()) {
        using matcher = detail::matcher_tables<Target>;
        out << "digraph trees {\n  graph [rankdir=LR];\n  node [fontname=Helvetica];\n"
               "  edge [fontname=Helvetica, fontsize=11];\n";
        detail::inspection::tree_drawing drawing(out, detail::model_of<Target>,
                                                 detail::plan_of<Target>);
        for (std::size_t operation = 0; operation < matcher::operation_count; ++operation) {
            if (only != operation_id::unknown && matcher::number_of(only) != operation) continue;
            const std::size_t first = matcher::operations[operation].first_tree;
            std::size_t root = 0;
            for (std::size_t i = first; i < matcher::operations[operation + 1].first_tree; ++i) {
                const auto& tree = matcher::trees[i];
                if (i == first || tree.type != matcher::trees[i - 1].type)
                    root = drawing.add_root(operation, tree.type);
                drawing.add_tree(root, matcher::chunks[tree.chunk], tree.chunk, tree.offset);
            }
        }
        out << "}\n";
    }
}

} // namespace ctisel::inline v1
