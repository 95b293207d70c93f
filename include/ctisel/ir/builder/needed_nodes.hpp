// Marks the nodes that some effect depends on, so that the rest are dropped: dead phis and their
// cycles too. On the way it checks that each value dominates its users.
//
// One sweep goes backwards, and so meets users before their operands. Only a phi can lead to a node
// that the sweep has passed, so from a phi it searches depth first.
#pragma once

#include <cstdint>
#include <ctisel/ir/builder/dominators.hpp>
#include <span>

namespace ctisel::inline v1::detail::builder {

template <class Storage>
class needed_nodes {
public:
    constexpr needed_nodes(draft<Storage>& f, flow_graph<Storage>& graph)
        : f_(f), graph_(graph), tree_(graph) {}

    constexpr bool run(std::span<const std::uint32_t> order) {
        graph_.stack.clear();
        for (std::size_t i = order.size(); i-- > 0 && f_.is_sound();) sweep(order[i]);
        return f_.is_sound();
    }

private:
    constexpr void sweep(std::uint32_t number) {
        index_range rest = f_.blocks[number].nodes;
        if (graph_[number].is_inverted) visit_inverted(--rest.end);
        for (std::uint32_t at = rest.end; at-- != rest.first;)
            if (f_.nodes[at].has(node::is_needed)) visit<false>(at);
        for (std::uint32_t phi = graph_[number].first_phi; phi != 0; phi = f_.nodes[phi].link)
            if (f_.nodes[phi].has(node::is_needed)) search_from(phi);
    }

    /// The comparison is made afresh, so only its operands are needed.
    constexpr void visit_inverted(std::uint32_t exit) {
        const std::uint32_t comparison = f_.operands_of(f_.nodes[exit])[0];
        check_available(f_.nodes[comparison], exit);
        if (f_.is_sound()) visit<false>(comparison);
    }

    [[gnu::noinline]] constexpr void search_from(std::uint32_t at) {
        for (; f_.is_sound(); at = graph_.stack.pop()) {
            f_.nodes[at].operation == operation_id::phi ? visit_phi(at) : visit<true>(at);
            if (graph_.stack.size() == 0) return;
        }
    }

    template <bool IsSearching>
    [[gnu::always_inline]] constexpr void need(std::uint32_t at) {
        node& it = f_.nodes[at];
        if (IsSearching && !it.has(node::is_needed)) graph_.stack.try_push(at);
        it.flags |= node::is_needed;
    }

    [[gnu::always_inline]] constexpr void check_available(const node& value, std::uint32_t user) {
        if (value.block != f_.nodes[user].block && value.block != entry_block) [[unlikely]]
            check_dominance(value.block, user);
    }
    [[gnu::noinline]] constexpr void check_dominance(std::uint32_t defining, std::uint32_t user) {
        if (!tree_.dominates(defining, f_.nodes[user].block))
            f_.fail_at(build_error::value_not_available, user);
    }

    template <bool IsSearching>
    [[gnu::always_inline]] constexpr void visit(std::uint32_t at) {
        const node& it = f_.nodes[at];
        if (it.operation == alias) return visit_alias<IsSearching>(at);
        for (const std::uint32_t each : f_.operands_of(it)) {
            check_available(f_.nodes[each], at);
            need<IsSearching>(each);
        }
    }

    /// A read that finds a constant becomes a copy of it.
    template <bool IsSearching>
    constexpr void visit_alias(std::uint32_t at) {
        const std::uint32_t value = f_.resolve(at);
        if (!f_.nodes[value].has(node::is_copied)) return need<IsSearching>(value);
        f_.nodes[at].operation = f_.nodes[value].operation;
        f_.nodes[at].payload = f_.nodes[value].payload;
        f_.nodes[at].flags |= node::is_copied;
    }

    constexpr void visit_phi(std::uint32_t phi) {
        const std::uint32_t number = f_.nodes[phi].block;
        std::uint32_t position = f_.nodes[phi].target();
        graph_[number].has_phis = true;
        graph_.for_each_predecessor(number, [&](std::uint32_t from) {
            std::uint32_t value = f_.resolve(f_.operands[position]);
            if (f_.nodes[value].has(node::is_copied)) value = copy_to_end(value, from);
            graph_[from].gives_to_phis = true;
            need<true>(f_.operands[position++] = value);
        });
    }

    constexpr std::uint32_t copy_to_end(std::uint32_t constant, std::uint32_t number) {
        node copy = f_.nodes[constant];
        copy.flags = node::is_needed;
        copy.block = number;
        copy.link = graph_[number].first_copy;
        return graph_[number].first_copy = f_.push(copy);
    }

    draft<Storage>& f_;
    flow_graph<Storage>& graph_;
    dominator_tree<Storage> tree_;
};

} // namespace ctisel::inline v1::detail::builder
