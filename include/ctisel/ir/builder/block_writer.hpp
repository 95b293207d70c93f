// Finishes a function that has labels: it runs the passes, and writes the blocks with their phis
// and exits. A block that only the one before it leads to is merged into that one, even past a
// branch, since every block costs the selector and the allocator time.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/ir/builder/block_layout.hpp>
#include <ctisel/ir/builder/needed_nodes.hpp>
#include <ctisel/ir/builder/node_writer.hpp>
#include <ctisel/ir/builder/ssa_construction.hpp>
#include <span>

namespace ctisel::inline v1::detail::builder {

/// The passes' arrays, which are kept from one function to the next.
template <class Storage>
struct flow_memory {
    flow_graph<Storage> graph;
    block_layout<Storage> layout;
    array_in<Storage, ranked_value> assignments;
};

template <class Storage>
class block_writer : node_writer<Storage> {
    using base = node_writer<Storage>;
    using base::f, base::ir, base::written;

public:
    static constexpr void finish(draft<Storage>& from, flow_memory<Storage>& memory,
                                 std::uint32_t most_phi_operands, basic_function_ir<Storage>& to) {
        flow_graph<Storage>& graph = memory.graph;
        if (!graph.build(from)) return;
        dominator_tree(graph).build();
        const std::uint32_t first_phi = from.nodes.count();
        if (!ssa_construction(from, graph, memory.assignments, most_phi_operands).run()) return;
        memory.layout.build(from, graph);
        if (!needed_nodes(from, graph).run(memory.layout.order.all())) return;
        block_writer writer(from, graph, to);
        writer.write_blocks(memory.layout);
        writer.complete_phis(first_phi);
    }

private:
    constexpr block_writer(draft<Storage>& from, flow_graph<Storage>& graph,
                           basic_function_ir<Storage>& to)
        : base(from, to), graph_(graph) {}

    constexpr void write_blocks(const block_layout<Storage>& layout) {
        write_list(f.first_hoisted);
        bool is_merged = true;
        for (std::uint32_t i = 0; i != layout.order.size(); ++i) {
            const std::uint32_t number = layout.order[i];
            if (!is_merged) begin_block(number, i >= layout.hot_count);
            graph_[number].ir_block = open_;
            write_body(number);
            const std::uint32_t next = i + 1 != layout.order.size() ? layout.order[i + 1] : none;
            is_merged = write_exit(number, next) && i + 1 != layout.hot_count;
        }
    }

    constexpr void begin_block(std::uint32_t number, bool is_cold) {
        // A block with no node would not be in the IR at all.
        if (ir.size() == first_node_) ir.label(open_);
        ir.begin_block(open_ = number);
        first_node_ = ir.size();
        if (is_cold) this->note_cold(number);
        if (!graph_[number].has_phis) return;
        for (std::uint32_t at = graph_[number].first_phi; at != 0;) {
            node& phi = f.nodes[at];
            at = phi.link;
            if (phi.has(node::is_needed)) this->note(phi, ir.add(operation_id::phi, phi.type, {}));
        }
    }

    /// Clearing their flags keeps the leaves from being written again in their own blocks.
    constexpr void write_list(std::uint32_t at) {
        while (at != 0) {
            node& it = f.nodes[at];
            at = it.link;
            if (it.has(node::is_needed)) write_leaf(it);
            it.flags = 0;
        }
    }

    constexpr void write_body(std::uint32_t number) {
        const block& within = f.blocks[number];
        const std::uint32_t end = within.nodes.end - (within.edges.size() != 0 ? 1 : 0);
        for (node& it : slice(f.nodes.all(), {within.nodes.first, end})) {
            if (!it.has(node::is_needed)) continue;
            if (it.operation == alias) {
                it.link = f.nodes[it.target()].link;
            } else if (it.operation == operation_id::label_address) [[unlikely]] {
                write_leaf(it);
            } else {
                this->write(it);
            }
        }
        if (!graph_[number].gives_to_phis) return;
        write_list(graph_[number].first_copy);
        label(open_);
    }

    /// In the draft, a label's address is a constant, so that it is made where it is used.
    [[gnu::noinline]] constexpr void write_leaf(node& it) {
        if (it.operation != operation_id::label_address) return this->write(it);
        if (f.blocks[it.target()].place == none)
            f.fail_at(build_error::label_not_placed,
                      static_cast<std::uint32_t>(&it - f.nodes.data()));
        if (graph_[it.target()].rank == none)
            return this->note(it, ir.leaf(operation_id::constant, it.type, 0));
        const dag_value given[] = {label(it.target())};
        this->note(it, ir.add(it.operation, it.type, given));
    }

    /// Returns whether the next block can be merged into this one.
    constexpr bool write_exit(std::uint32_t number, std::uint32_t next) {
        const std::span<const std::uint32_t> edges = f.edges_of(number);
        if (edges.empty()) return false;
        const node& exit = f.nodes[f.exit_of(number)];
        bool falls_through = false;
        if (exit.operation == operation_id::jump || exit.operation == operation_id::branch) {
            if (exit.operation == operation_id::branch) write_branch(exit, number, edges[0]);
            falls_through = edges.back() == next;
            if (!falls_through) {
                const dag_value given[] = {label(edges.back())};
                ir.add(operation_id::jump, type_id::none, given);
            }
        } else {
            for (const std::uint32_t to : edges) label(to);
            ir.add(exit.operation, type_id::none, edges.size() + 1, [&](std::size_t i) {
                return i == 0 ? written(f.operands_of(exit)[0]) : label(edges[i - 1]);
            });
        }
        if (f.has_marks) this->mark_latest(exit.mark);
        // Phis tell their predecessors by label, so an edge that leads to one must come last.
        return falls_through && graph_[next].incoming_count == 1 &&
               !f.blocks[next].is_address_taken && !graph_[edges[0]].has_phis;
    }

    constexpr void write_branch(const node& exit, std::uint32_t number, std::uint32_t to) {
        const node& condition = f.nodes[f.operands_of(exit)[0]];
        const dag_value given[] = {
            graph_[number].is_inverted
                ? this->write_operation(opposite_comparison(condition.operation), condition)
                : dag_value{condition.link},
            label(to)};
        ir.add(operation_id::branch, type_id::none, given);
    }

    constexpr dag_value label(std::uint32_t number) {
        std::uint32_t& known = graph_[number].label_node;
        if (known == none) known = static_cast<std::uint32_t>(ir.label(number));
        return dag_value{known};
    }

    constexpr void complete_phis(std::uint32_t first) {
        for (const node& phi : f.nodes.all().subspan(first)) {
            if (phi.operation != operation_id::phi || !phi.has(node::is_needed)) continue;
            const std::span<const std::uint32_t> values = f.operands_of(phi);
            std::uint32_t edge = graph_[phi.block].first_incoming;
            ir.set_operands(dag_value{phi.link}, 2 * values.size(), [&](std::size_t i) {
                if (i % 2 != 0) return written(values[i / 2]);
                const incoming_edge& it = graph_.incoming[edge];
                edge = it.next;
                return dag_value{graph_[graph_[it.from].ir_block].label_node};
            });
        }
    }

    flow_graph<Storage>& graph_;
    std::uint32_t open_ = entry_block;
    std::size_t first_node_ = 0; ///< Of the open block, in the IR.
};

} // namespace ctisel::inline v1::detail::builder
