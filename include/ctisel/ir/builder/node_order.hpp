// Lists a draft's needed nodes in their final order, which gives each its index.
#pragma once

#include <cstdint>
#include <ctisel/ir/builder/draft.hpp>

namespace ctisel::inline v1::detail::builder {

/// For a node that is not `is_unusual`. An unused word is node 0, and a leaf's payload is masked to
/// that, so there is no branch.
[[gnu::always_inline]] constexpr void need_operands(node* nodes, const node& user) {
    const std::uint32_t mask = user.operand_count == 0 ? 0 : UINT32_MAX;
    const std::uint32_t operands[] = {user.words[0], user.words[1] & mask, user.words[2] & mask};
    for (const std::uint32_t each : operands) nodes[each].is_needed = true;
}

/// It is a cursor, and is best kept in local variables.
struct node_order {
    node* nodes;
    std::uint32_t* order;
    std::uint32_t count = 0;
    std::uint32_t open_block = entry_block;

    /// The nodes must not move while it is in use, so it makes room for `more` of them.
    template <class Storage>
    constexpr node_order(draft<Storage>& f, std::size_t more)
        : nodes((f.nodes().try_reserve(more), f.nodes().data())),
          order((f.order().try_reserve(f.nodes().size() + more), f.order().data())) {}

    [[gnu::always_inline]] constexpr void add(std::size_t number) {
        nodes[number].block = open_block;
        nodes[number].link = count;
        order[count++] = static_cast<std::uint32_t>(number);
    }

    /// A node's later results come with it, whether or not they are needed.
    [[gnu::always_inline]] constexpr void add_with_results(std::uint32_t number) {
        if (!nodes[number].has(node::is_later_result | node::has_more_results)) [[likely]]
            return add(number);
        if (nodes[number].has(node::is_later_result)) return;
        add(number);
        for (std::uint32_t at = number; nodes[at].has(node::has_more_results);) {
            nodes[++at].link = count;
            order[count++] = number;
        }
    }
};

/// Finishes a function that has no label.
template <class Storage>
constexpr void order_only_block(draft<Storage>& f) {
    if (!f.blocks[entry_block].has_ended) return void(f.fail(build_error::falls_off_the_end));
    const index_range all = f.blocks[entry_block].nodes;
    node_order out(f, 0);
    for (node *user = out.nodes + all.end, *first = out.nodes + all.first; user != first;) {
        --user;
        if (!user->is_needed || user->operand_count == 0) continue;
        for (const std::uint32_t each : f.operands_of(*user)) out.nodes[each].is_needed = true;
    }
    for (std::uint32_t at = all.first; at != all.end; ++at)
        if (out.nodes[at].is_needed) out.add_with_results(at);
    f.order().keep(out.count);
}

} // namespace ctisel::inline v1::detail::builder
