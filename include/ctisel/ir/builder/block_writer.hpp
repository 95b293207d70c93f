// Lists each block's needed nodes, with its phis before them and its exit after. A block that only
// the one before it leads to is merged into that one, even past a branch, since every block costs
// the selector and the allocator time.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/ir/builder/block_layout.hpp>
#include <ctisel/ir/builder/node_order.hpp>
#include <span>
#include <utility>

namespace ctisel::inline v1::detail::builder {

template <class Storage>
class block_writer {
public:
    static constexpr void run(draft<Storage>& f, flow_graph<Storage>& graph, laid_out_blocks order,
                              index_range phis) {
        block_writer writer(f, graph);
        writer.write_blocks(order);
        if (f.is_sound()) writer.name_predecessors(phis);
    }

private:
    /// A block may need a label, a jump and a node to stand for it.
    constexpr block_writer(draft<Storage>& f, flow_graph<Storage>& graph)
        : f_(f), blocks_(f.blocks.data()), edges_(f.edges.data()), graph_(graph.vertices.data()),
          out_(f, 3 * graph.by_rank.size()) {}

    [[gnu::noinline]] constexpr void write_blocks(laid_out_blocks order) {
        write_list(f_.first_hoisted);
        const std::uint32_t* const first_cold = order.blocks.data() + order.hot_count;
        const std::uint32_t* const end = order.blocks.data() + order.blocks.size();
        for (const std::uint32_t* at = order.blocks.data();;) {
            const block& within = blocks_[*at];
            vertex& facts = graph_[*at];
            facts.ir_block = out_.open_block;
            write_body(within);
            write_list(facts.first_at_end);
            if (facts.gives_to_phis) label(out_.open_block);
            if (++at == end) break;
            if (!write_exit(within, *at) || at == first_cold) begin_block(*at, at >= first_cold);
        }
        write_exit(blocks_[end[-1]], none);
        f_.order().keep(out_.count);
    }

    [[gnu::always_inline]] constexpr void begin_block(std::uint32_t number, bool is_cold) {
        // A block with no node would not be in the IR at all.
        if (out_.count == first_node_) [[unlikely]]
            write_new(label_node(out_.open_block));
        out_.open_block = number;
        first_node_ = out_.count;
        if (is_cold) [[unlikely]]
            f_.add_cold_block(number);
        for (std::uint32_t next = graph_[number].first_phi; next != 0;) {
            const std::uint32_t phi = std::exchange(next, out_.nodes[next].link);
            if (out_.nodes[phi].is_needed) out_.add(phi);
        }
    }

    /// They are then no longer needed in the blocks where they were made.
    [[gnu::always_inline]] constexpr void write_list(std::uint32_t next) {
        while (next != 0) {
            node& it = out_.nodes[next];
            const std::uint32_t at = std::exchange(next, it.link);
            if (!std::exchange(it.is_needed, false)) continue;
            it.operation == operation_id::label_address ? write_unusual(at) : out_.add(at);
        }
    }

    [[gnu::always_inline]] constexpr void write_body(const block& within) {
        const std::uint32_t end = within.nodes.end - (within.edges.size() != 0 ? 1 : 0);
        node_order out = out_;
        for (std::size_t at = within.nodes.first; at != end; ++at) {
            node& it = out.nodes[at];
            if (!it.is_needed) continue;
            if (!it.has(node::is_unusual | node::has_more_results)) [[likely]] {
                out.add(at);
            } else if (it.operation == alias) {
                become(it, out.nodes[it.target()]);
            } else {
                out_.count = out.count;
                write_unusual(static_cast<std::uint32_t>(at));
                out.count = out_.count;
            }
        }
        out_.count = out.count;
    }

    /// The IR's readers then take the alias for the value itself.
    static constexpr void become(node& stand_in, const node& value) {
        stand_in.link = value.link;
        stand_in.flags = value.flags;
        stand_in.words[1] = value.words[1];
    }

    /// In the draft, a label's address is a constant, so that it is made where it is used.
    [[gnu::noinline]] constexpr void write_unusual(std::uint32_t at) {
        if (node& it = out_.nodes[at]; it.operation == operation_id::label_address) {
            const std::uint32_t to = std::exchange(it.target(), 0);
            if (f_.blocks[to].place == none) f_.fail_at(build_error::label_not_placed, at);
            if (graph_[to].rank == none) {
                it.operation = operation_id::constant;
            } else {
                it.words[0] = label(to);
                it.operand_count = 1;
            }
        }
        out_.add_with_results(at);
    }

    /// Returns whether the next block can be merged into this one.
    [[gnu::always_inline]] constexpr bool write_exit(const block& within, std::uint32_t next) {
        if (within.edges.size() == 0) return false;
        const std::uint32_t* const edges = edges_ + within.edges.first;
        const std::uint32_t at = within.nodes.end - 1;
        node& exit = out_.nodes[at];
        if (exit.operation == operation_id::branch) {
            exit.words[exit.operand_count++] = label(edges[0]);
            out_.add(at);
            if (edges[1] != next) return write_jump_after(exit, edges[1]), false;
            // Phis tell their predecessors by label, so an edge that leads to one must come last.
            if (graph_[edges[0]].has_phis) return false;
        } else if (exit.operation != operation_id::jump) {
            return write_table(at, {edges, within.edges.size()}), false;
        } else if (edges[0] != next) {
            exit.words[exit.operand_count++] = label(edges[0]);
            return out_.add(at), false;
        }
        return graph_[next].incoming_count == 1 && !blocks_[next].is_address_taken;
    }

    [[gnu::noinline]] constexpr void write_jump_after(const node& branch, std::uint32_t to) {
        if (f_.has_marks()) f_.set_mark(f_.mark(&branch));
        write_new({operation_id::jump, type_id::none, {}, true, 1, 0, 0, {label(to)}});
    }

    [[gnu::noinline]] constexpr void write_table(std::uint32_t at,
                                                 std::span<const std::uint32_t> edges) {
        node& exit = out_.nodes[at];
        const std::uint32_t chooser = exit.words[0];
        std::uint32_t* operands = f_.make_room(exit, edges.size() + 1);
        if (operands == nullptr) return;
        *operands++ = chooser;
        for (const std::uint32_t to : edges) *operands++ = label(to);
        out_.add(at);
    }

    static constexpr node label_node(std::uint32_t number) {
        return {operation_id::label, type_id::label, {}, true, 0, 0, 0, {0, number}};
    }
    [[gnu::always_inline]] constexpr std::uint32_t write_new(node made) {
        if (Storage::can_overflow && !f_.reserve(f_.nodes())) return 0;
        const std::uint32_t at = f_.nodes().push_reserved(made);
        out_.add(at);
        return at;
    }
    [[gnu::always_inline]] constexpr std::uint32_t label(std::uint32_t number) {
        std::uint32_t& known = graph_[number].label_node;
        if (known == 0) known = write_new(label_node(number));
        return known;
    }

    /// Until now, a phi's operands have named blocks in place of labels.
    constexpr void name_predecessors(index_range phis) {
        for (node& phi : slice(f_.nodes().all(), phis)) {
            if (!phi.is_needed) continue;
            const std::span<std::uint32_t> operands = f_.operands_of(phi);
            for (std::size_t i = 0; i != operands.size(); i += 2)
                operands[i] = graph_[graph_[operands[i]].ir_block].label_node;
        }
    }

    draft<Storage>& f_;
    const block* blocks_;
    const std::uint32_t* edges_;
    vertex* graph_;
    node_order out_;
    std::uint32_t first_node_ = 0; ///< The index at which the open block starts.
};

} // namespace ctisel::inline v1::detail::builder
