// Draws a DAG and the rules that cover it, for Graphviz.
#pragma once

#include <cstddef>
#include <ctisel/code/sink.hpp>
#include <ctisel/inspect/escaping.hpp>
#include <ctisel/inspect/ir_nodes.hpp>
#include <ctisel/inspect/spelling.hpp>
#include <ctisel/select/rule_info.hpp>
#include <ctisel/select/select.hpp>
#include <map>
#include <ostream>
#include <set>
#include <string>
#include <vector>

namespace ctisel::inline v1 {
namespace detail::inspection {

/// Each node whose value is computed in its own right heads a box, which also holds the nodes that
/// its rules absorb. A node that several boxes absorb is drawn in each.
template <class Ir>
class cover_drawing {
    using node = typename Ir::node;

public:
    cover_drawing(const target_model& target, const matcher_plan& plan, const Ir& ir)
        : target_(target), plan_(plan), ir_(ir), nodes_(nodes_of(ir)) {}

    /// Takes the rules in the order that a sink hears of them: those of forms follow their user's.
    void add(const applied_rule& applied) {
        const variant& used = plan_.variants[applied.rule];
        const bool is_form = !used.is_conversion && produces_form(*used.rule);
        if (!is_form) current_ = applied.node;
        box& own = boxes_[current_];
        append(own.caption, "\n",
               (used.is_conversion ? "copy" : spell(used.rule->name)) +
                   (applied.cost == 0 ? "" : " (" + std::to_string(applied.cost) + ')'));
        if (used.is_conversion || used.rule->is_chain()) {
            if (!is_form) own.members.insert(applied.node);
        } else {
            absorb(own, used, 0, nodes_.at(applied.node));
        }
    }

    void write(std::ostream& out) {
        out << "digraph cover {\n"
               "  graph [rankdir=BT, fontname=Helvetica, fontsize=11, labeljust=l];\n"
               "  node [shape=box, style=\"rounded,filled\", fillcolor=white, fontname=Helvetica,"
               " fontsize=11, height=0.3];\n";
        for (const auto& [head, drawn] : boxes_) {
            out << "  subgraph cluster_" << head
                << " {\n    label=" << graphviz_string(drawn.caption)
                << "; style=\"rounded,filled\"; color=\"#7a9cc6\"; fillcolor=\"#e4eefa\";\n";
            for (const std::size_t member : drawn.members) write_node(out << "  ", head, member);
            out << "  }\n";
        }
        for (const auto& [head, drawn] : boxes_)
            for (const std::size_t member : drawn.members) write_edges(out, head, member);
        out << "}\n";
    }

private:
    struct box {
        std::string caption;
        std::set<std::size_t> members;
    };

    void absorb(box& into, const variant& used, std::size_t index, node at) {
        const term& source = *used.rule->nodes[index].source;
        if (source.kind == word::in) return;
        into.members.insert(ir_.index(at));
        if (source.kind != word::operation) return;
        for (std::size_t i = 0; i < source.operation->operand_count; ++i)
            absorb(into, used, operand_in_pattern(*used.rule, used.swapped, index, i),
                   operand_node(ir_, at, i));
    }

    static std::string name_of(std::size_t head, std::size_t member) {
        return 'n' + std::to_string(head) + '_' + std::to_string(member);
    }

    void write_node(std::ostream& out, std::size_t head, std::size_t member) const {
        out << "  " << name_of(head, member)
            << " [label=" << graphviz_string(spell_node(target_.catalog, ir_, nodes_.at(member)))
            << "];\n";
    }

    /// Nodes that no rule covers, such as arguments and phis, are drawn once something uses them.
    void write_edges(std::ostream& out, std::size_t head, std::size_t member) {
        for (std::vector<std::size_t> waiting{member}; !waiting.empty(); head = not_found) {
            const std::size_t user = waiting.back();
            waiting.pop_back();
            for (std::size_t i = 0; i < ir_.operand_count(nodes_.at(user)); ++i) {
                const std::size_t used = ir_.index(operand_node(ir_, nodes_.at(user), i));
                const bool is_inside = head != not_found && boxes_[head].members.contains(used);
                out << "  " << name_of(is_inside ? head : used, used) << " -> "
                    << name_of(head == not_found ? user : head, user) << ";\n";
                if (is_inside || boxes_.contains(used) || !bare_.insert(used).second) continue;
                write_node(out, used, used);
                waiting.push_back(used);
            }
        }
    }

    const target_model& target_;
    const matcher_plan& plan_;
    const Ir& ir_;
    std::map<std::size_t, node> nodes_;
    std::map<std::size_t, box> boxes_;
    std::set<std::size_t> bare_;
    std::size_t current_ = 0;
};

} // namespace detail::inspection

/// Selects, and draws the IR with a box around the nodes that each instruction or sequence covers.
/// On an error, it writes nothing.
template <class Target, class Ir>
selection write_cover_graph(std::ostream& out, const Ir& ir, const select_options& options = {}) {
    detail::inspection::rule_recorder cover;
    std::vector<scratch_cell<Target, Ir>> scratch(ir.size());
    const selection result = select<Target>(ir, cover, scratch, options);
    if constexpr (detail::is_valid<Target, detail::essential_stages>) {
        if (!result) return result;
        detail::inspection::cover_drawing drawing(detail::model_of<Target>, detail::plan_of<Target>,
                                                  ir);
        for (const applied_rule& each : cover.applied) drawing.add(each);
        drawing.write(out);
    }
    return result;
}

} // namespace ctisel::inline v1
