// The reachable blocks and their predecessors. Each has a rank, which is its place in an order
// where one of its predecessors comes before it. So its dominators do too.
#pragma once

#include <cstdint>
#include <ctisel/ir/builder/draft.hpp>

namespace ctisel::inline v1::detail::builder {

/// What the passes of `finish` find out about a block.
struct vertex {
    // The flow graph:
    std::uint32_t rank = none; ///< It stays `none` if the block cannot be reached.
    std::uint32_t first_incoming = none;
    std::uint32_t incoming_count = 0;
    // SSA form:
    std::uint32_t first_phi = 0; ///< It starts a list of nodes.
    /// It starts a list of the nodes that go just before its exit, such as constants for phis.
    std::uint32_t first_at_end = 0;
    // The IR:
    std::uint32_t label_node = 0;
    std::uint32_t ir_block = 0; ///< The block whose label it has, once blocks are merged.
    bool is_ready = false;
    bool has_phis = false;
    bool gives_to_phis = false;
};

struct incoming_edge {
    std::uint32_t from; ///< A rank.
    std::uint32_t next;
};

template <class Storage>
struct flow_graph {
    array_in<Storage, vertex> vertices; ///< By block.
    array_in<Storage, incoming_edge, 2> incoming;
    array_in<Storage, std::uint32_t> by_rank;
    array_in<Storage, std::uint32_t> stack; ///< For each pass in turn.

    constexpr vertex& operator[](std::uint32_t number) { return vertices[number]; }

    /// It leaves no block ranked, and room for every edge.
    constexpr void clear(const draft<Storage>& f) {
        vertices.assign(f.blocks.size(), {});
        by_rank.clear();
        by_rank.try_reserve(f.blocks.size());
        incoming.clear();
        incoming.try_reserve(f.edges.size());
    }

    constexpr std::uint32_t give_rank(std::uint32_t number) {
        return vertices[number].rank = by_rank.push_reserved(number);
    }

    /// The edges of one block must be connected one after another.
    [[gnu::always_inline]] constexpr void connect(std::uint32_t from_rank, vertex& to) {
        if (to.first_incoming != none && incoming[to.first_incoming].from == from_rank) return;
        to.first_incoming = incoming.push_reserved({from_rank, to.first_incoming});
        ++to.incoming_count;
    }

    /// It gives the rank of each predecessor once, however many edges that has to the block.
    [[gnu::always_inline]] constexpr void for_each_predecessor(const vertex& of, auto visit) {
        for (std::uint32_t at = of.first_incoming; at != none; at = incoming[at].next)
            visit(incoming[at].from);
    }
};

} // namespace ctisel::inline v1::detail::builder
