// Marks the nodes that some effect depends on, so that the rest are dropped: dead phis and their
// cycles too. On the way it checks that each value dominates its users.
//
// One sweep goes backwards, and so meets users before their operands. Only a phi can lead to a node
// that the sweep has passed, so from a phi it searches depth first.
#pragma once

#include <cstdint>
#include <ctisel/ir/builder/dominators.hpp>
#include <ctisel/ir/builder/node_order.hpp>
#include <ctisel/ir/comparisons.hpp>
#include <span>

namespace ctisel::inline v1::detail::builder {

template <class Storage>
class needed_nodes {
public:
    constexpr needed_nodes(draft<Storage>& f, flow_graph<Storage>& graph)
        : f_(f), graph_(graph), tree_(graph) {}

    [[gnu::noinline]] constexpr bool run(std::span<const std::uint32_t> order) {
        graph_.stack.clear();
        for (std::size_t i = order.size(); i-- > 0 && f_.is_sound();) sweep(order[i]);
        return f_.is_sound();
    }

private:
    constexpr node& at(std::uint32_t number) { return f_.nodes()[number]; }

    constexpr void sweep(std::uint32_t number) {
        if (graph_[number].is_inverted) invert_branch(number);
        node* const nodes = f_.nodes().data();
        const index_range all = f_.blocks[number].nodes;
        for (const node *next = nodes + all.end, *first = nodes + all.first; next != first;) {
            if (!(--next)->is_needed) continue;
            next->has(node::is_unusual) ? visit<false>(static_cast<std::uint32_t>(next - nodes))
                                        : need_operands(nodes, *next);
        }
        for (std::uint32_t phi = graph_[number].first_phi; phi != 0; phi = at(phi).link)
            if (at(phi).is_needed) search_from(phi);
    }

    /// The branch gets a comparison of its own, and the old one is dropped if nothing else uses it.
    [[gnu::noinline]] constexpr void invert_branch(std::uint32_t number) {
        const std::uint32_t exit = f_.exit_of(number);
        const std::uint32_t comparison = at(exit).words[0];
        check_available(comparison, exit);
        const std::uint32_t opposite = copy_to_end(comparison, number);
        if (!f_.is_sound()) return;
        at(opposite).operation = opposite_comparison(at(comparison).operation);
        at(exit).words[0] = opposite;
        visit<false>(opposite);
    }

    [[gnu::noinline]] constexpr void search_from(std::uint32_t next) {
        for (; f_.is_sound(); next = graph_.stack.pop()) {
            at(next).operation == operation_id::phi ? visit_phi(next) : visit<true>(next);
            if (graph_.stack.size() == 0) return;
        }
    }

    template <bool IsSearching>
    [[gnu::always_inline]] constexpr void need(std::uint32_t number) {
        if (IsSearching && !at(number).is_needed) graph_.stack.try_push(number);
        at(number).is_needed = true;
    }

    constexpr void check_available(std::uint32_t value, std::uint32_t user) {
        if (!tree_.dominates(at(value).block, at(user).block))
            f_.fail_at(build_error::value_not_available, user);
    }

    template <bool IsSearching>
    constexpr void visit(std::uint32_t user) {
        if (at(user).operation == alias) return visit_alias<IsSearching>(user);
        for (const std::uint32_t each : f_.operands_of(at(user))) {
            if (at(user).has(node::is_unusual)) check_available(each, user);
            need<IsSearching>(each);
        }
    }

    /// A read that finds a constant becomes a copy of it.
    template <bool IsSearching>
    constexpr void visit_alias(std::uint32_t read) {
        const std::uint32_t value = f_.resolve(read);
        if (!at(value).has(node::is_copied)) return need<IsSearching>(value);
        node copy = at(value);
        copy.is_needed = true;
        copy.block = at(read).block;
        at(read) = copy;
    }

    constexpr void visit_phi(std::uint32_t phi) {
        graph_[at(phi).block].has_phis = true;
        const std::span<std::uint32_t> operands = f_.operands_of(at(phi));
        for (std::size_t i = 0; i != operands.size(); i += 2) {
            const std::uint32_t from = operands[i];
            std::uint32_t value = f_.resolve(operands[i + 1]);
            if (at(value).has(node::is_copied)) value = copy_to_end(value, from);
            graph_[from].gives_to_phis = true;
            need<true>(operands[i + 1] = value);
        }
    }

    constexpr std::uint32_t copy_to_end(std::uint32_t original, std::uint32_t number) {
        node copy = at(original);
        copy.flags = static_cast<node::flag>(copy.flags & ~node::is_copied);
        copy.is_needed = true;
        copy.block = number;
        copy.link = graph_[number].first_at_end;
        return graph_[number].first_at_end = f_.push(copy);
    }

    draft<Storage>& f_;
    flow_graph<Storage>& graph_;
    dominator_tree<Storage> tree_;
};

} // namespace ctisel::inline v1::detail::builder
