// The passes that finish a function which has labels, in their order.
#pragma once

#include <cstdint>
#include <ctisel/ir/builder/block_writer.hpp>
#include <ctisel/ir/builder/needed_nodes.hpp>
#include <ctisel/ir/builder/placed_ranking.hpp>
#include <ctisel/ir/builder/searched_ranking.hpp>
#include <ctisel/ir/builder/ssa_construction.hpp>

namespace ctisel::inline v1::detail::builder {

/// It keeps their arrays from one function to the next.
template <class Storage>
class flow_passes {
public:
    constexpr void run(draft<Storage>& f, std::uint32_t most_phi_operands) {
        f.note_stray_nodes();
        const bool is_ranked_as_placed = rank_as_placed(f, graph_, tree_);
        if (!is_ranked_as_placed && !search_.run(f, graph_, tree_)) return;
        if (!are_operands_available(f, graph_, tree_)) return;
        tree_.measure_loops(graph_);

        if (f.has_marks()) f.set_mark(0);
        const std::uint32_t first_phi = f.nodes().count();
        ssa_construction ssa(f, graph_, tree_, assignments_, most_phi_operands);
        if (!ssa.run()) return;
        const index_range phis{first_phi, f.nodes().count()};

        const laid_out_blocks order = layout_.run(f, graph_, is_ranked_as_placed);
        if (!needed_nodes(f, graph_).run(first_phi, layout_.inverted.all())) return;
        block_writer<Storage>::run(f, graph_, order, phis);
    }

private:
    flow_graph<Storage> graph_;
    dominator_tree<Storage> tree_;
    searched_ranking<Storage> search_;
    block_layout<Storage> layout_;
    array_in<Storage, ranked_value, 2> assignments_;
};

} // namespace ctisel::inline v1::detail::builder
