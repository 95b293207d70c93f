// Use analysis for a selection that has a cache. It also links each node to its operands.
//
// A sequential IR gets one quick walk. If that gives up, and for every other IR, the ordinary use
// analysis runs and a second walk links. So only the ordinary one reports errors.
#pragma once

#include <cstddef>
#include <ctisel/select/cache/cached_workspace.hpp>
#include <ctisel/select/cache/sequential_analysis.hpp>
#include <ctisel/select/label.hpp>
#include <ctisel/select/matcher/tree_matcher.hpp>
#include <ctisel/select/use_analysis.hpp>

namespace ctisel::inline v1::detail {

/// For an IR that the ordinary use analysis has passed.
template <class Workspace>
[[gnu::noinline]] void link_analysed_nodes(Workspace& work) {
    using state = typename Workspace::state;
    block_list blocks(work.first_block);
    const cell_finder<state> cells = work.linked_cells();
    work.for_each_node([&](typename Workspace::node at, state& own, std::size_t place) {
        if (own.has(starts_block)) blocks.add(own, place);
        own.clear(starts_block);
        const std::size_t count = Workspace::tables::operations[own.operation].operand_count;
        const bool is_unsound = own.operation == phi_leaf &&
                                !labeller<Workspace, tree_matcher>::is_sound_phi(work, at, own);
        if (is_unsound || work.result_count(at) > 1 || count > most_linked_operands)
            own.set(has_no_key);
        own.unlink(cells.offset_of(own));
        for (std::size_t i = 0; i != count && i != most_linked_operands; ++i)
            own.link(i, cells.offset_of(work.operand_state(at, i)));
        for (std::size_t i = 1; i < work.result_count(at); ++i) {
            state& result = work.state_of(at, i);
            result.unlink(cells.offset_of(result));
            result.set(has_no_key);
        }
        if (own.operation <= machine_register_leaf) {
            const bool is_zero = work.ir.operation(at) == operation_id::undefined;
            work.note_leaf(own, is_zero ? 0 : work.ir.constant(at));
        }
        return true;
    });
}

template <bool SinkExtends, class Workspace>
bool link_nodes(Workspace& work) {
    if constexpr (sequential_ir<typename Workspace::ir_type>) {
        if (sequential_analysis<Workspace, SinkExtends>(work).run()) return true;
    }
    if (!use_analysis<Workspace>::run(work, SinkExtends)) return false;
    link_analysed_nodes(work);
    return true;
}

} // namespace ctisel::inline v1::detail
