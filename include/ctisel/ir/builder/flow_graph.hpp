// Finds the reachable blocks, their predecessors and their reverse post-order.
#pragma once

#include <cstdint>
#include <ctisel/ir/builder/draft.hpp>
#include <span>

namespace ctisel::inline v1::detail::builder {

/// A way up the dominator tree.
struct step_up {
    std::uint32_t to = 0;
    std::uint32_t rank = 0;  ///< Of `to`.
    std::uint32_t reach = 0; ///< The highest rank of a loop on the paths from there to here.
};

/// What the passes of `finish` find out about a block.
struct vertex {
    // The flow graph:
    std::uint32_t preorder = none; ///< It stays `none` if the block cannot be reached.
    std::uint32_t rank = none;     ///< Its place in reverse post-order.
    std::uint32_t parent = 0;      ///< In the depth-first search.
    std::uint32_t edges_visited = 0;
    std::uint32_t first_incoming = none;
    std::uint32_t incoming_count = 0;
    std::uint32_t loop_end = 0; ///< For a loop's header, the highest rank in the loop.
    // The dominator tree:
    std::uint32_t semidominator = 0; ///< As a `preorder`.
    std::uint32_t lowest = 0;        ///< The least semidominator on the way up to `ancestor`.
    std::uint32_t ancestor = 0;
    std::uint32_t depth = 0;
    step_up dominator;
    step_up leap;
    // SSA form:
    std::uint32_t known_variable = 0; ///< The variable that has `known_value` on entry.
    std::uint32_t known_value = 0;
    std::uint32_t first_phi = 0; ///< It starts a list of nodes.
    /// It starts a list of the nodes that go just before its exit, such as constants for phis.
    std::uint32_t first_at_end = 0;
    // The IR:
    std::uint32_t label_node = 0;
    std::uint32_t ir_block = 0; ///< The block whose label it has, once blocks are merged.
    bool is_ready = false;
    bool is_passed = false;
    bool is_inverted = false; ///< Its branch is written with the opposite comparison.
    bool has_phis = false;
    bool gives_to_phis = false;
};

struct incoming_edge {
    std::uint32_t from;
    std::uint32_t next;
};

template <class Storage>
struct flow_graph {
    array_in<Storage, vertex> vertices; ///< By block.
    array_in<Storage, incoming_edge, 2> incoming;
    array_in<Storage, std::uint32_t> by_preorder;
    array_in<Storage, std::uint32_t> by_rank;
    array_in<Storage, std::uint32_t> stack; ///< For each pass in turn.

    constexpr vertex& operator[](std::uint32_t number) { return vertices[number]; }

    [[gnu::noinline]] constexpr bool build(draft<Storage>& f) {
        vertices.assign(f.blocks.size(), {});
        incoming.clear();
        by_preorder.clear();
        stack.clear();
        if (!search(f)) return false;
        by_rank.assign(stack.size(), 0);
        for (std::uint32_t rank = 0; rank != by_rank.size(); ++rank)
            vertices[by_rank[rank] = stack.pop()].rank = rank;
        for (const std::uint32_t from : by_rank.all())
            for (const std::uint32_t to : f.edges_of(from)) connect(from, to);
        return true;
    }

    /// Each predecessor comes once, however many edges it has to the block.
    [[gnu::always_inline]] constexpr void for_each_predecessor(std::uint32_t of, auto visit) {
        for (std::uint32_t at = vertices[of].first_incoming; at != none; at = incoming[at].next)
            visit(incoming[at].from);
    }

private:
    /// Leaves the post-order on the stack. A later block is searched first, so that the ranks of
    /// structured code follow its text and each loop's blocks lie together.
    constexpr bool search(draft<Storage>& f) {
        if (!enter(f, entry_block, entry_block)) return false;
        for (std::uint32_t at = entry_block;;) {
            vertex& it = vertices[at];
            const std::span<const std::uint32_t> edges = f.edges_of(at);
            if (it.edges_visited == edges.size()) {
                stack.try_push(at);
                if (at == entry_block) return true;
                at = it.parent;
                continue;
            }
            const std::size_t position = it.edges_visited++;
            const bool ascends = f.blocks[edges.front()].place < f.blocks[edges.back()].place;
            const std::uint32_t to = edges[ascends ? edges.size() - 1 - position : position];
            if (vertices[to].preorder != none) continue;
            if (!enter(f, to, at)) return false;
            at = to;
        }
    }

    constexpr bool enter(draft<Storage>& f, std::uint32_t number, std::uint32_t from) {
        if (!f.blocks[number].has_ended) [[unlikely]]
            return f.blocks[number].place == none
                       ? f.fail_at(build_error::label_not_placed, f.exit_of(from))
                       : f.fail(build_error::falls_off_the_end);
        vertices[number].preorder = by_preorder.count();
        vertices[number].parent = from;
        return by_preorder.try_push(number);
    }

    constexpr void connect(std::uint32_t from, std::uint32_t to) {
        vertex& it = vertices[to];
        if (it.first_incoming != none && incoming[it.first_incoming].from == from) return;
        incoming.try_push({from, it.first_incoming});
        it.first_incoming = incoming.count() - 1;
        ++it.incoming_count;
        if (vertices[from].rank >= it.rank) it.loop_end = vertices[from].rank;
    }
};

} // namespace ctisel::inline v1::detail::builder
