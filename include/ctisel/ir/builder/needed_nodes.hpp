// Marks the nodes that some effect depends on, so that the rest are dropped: dead phis and their
// cycles too.
//
// One sweep goes backwards through the nodes as they were made, and so meets users before their
// operands. Only a variable can lead to a node that the sweep has passed, and from there it
// searches.
#pragma once

#include <cstdint>
#include <ctisel/ir/builder/flow_graph.hpp>
#include <ctisel/ir/builder/node_order.hpp>
#include <ctisel/ir/comparisons.hpp>
#include <span>
#include <utility>

namespace ctisel::inline v1::detail::builder {

template <class Storage>
class needed_nodes {
public:
    constexpr needed_nodes(draft<Storage>& f, flow_graph<Storage>& graph) : f_(f), graph_(graph) {}

    /// The nodes from `first_phi` on were not made by the user. The `inverted` blocks' branches get
    /// the opposite comparison.
    [[gnu::noinline]] constexpr bool run(std::uint32_t first_phi,
                                         std::span<const std::uint32_t> inverted) {
        if (f_.has_stray_nodes || graph_.by_rank.size() != f_.placed.size()) drop_unreachable();
        graph_.stack.clear();
        swept_ = first_phi;
        for (const std::uint32_t number : inverted) invert_branch(number);
        f_.keeps_operands ? follow_reads() : sweep();
        return f_.is_sound();
    }

private:
    constexpr node& at(std::uint32_t number) { return f_.nodes()[number]; }

    constexpr void drop_unreachable() {
        for (node& each : f_.nodes().all())
            if (graph_[each.block].rank == none) each.is_needed = false;
    }

    constexpr void sweep() {
        node* nodes = f_.nodes().data();
        for (std::uint32_t number = swept_; --number != 0;) {
            const node& it = nodes[number];
            if (!it.is_needed) continue;
            if (!it.has(node::is_unusual)) [[likely]] {
                need_operands(nodes, it);
            } else {
                swept_ = number;
                it.operation == alias ? visit_alias(number) : visit(number);
                if (graph_.stack.size() != 0) search();
                nodes = f_.nodes().data();
            }
        }
    }

    /// All other operands were marked as they were used.
    constexpr void follow_reads() {
        swept_ = 0;
        for (const variable& each : f_.variables.all()) {
            for (std::uint32_t next = each.first_read; next != 0;) {
                const std::uint32_t read = std::exchange(next, at(next).link);
                if (!at(read).is_needed || at(read).operation != alias) continue;
                visit_alias(read);
                if (graph_.stack.size() != 0) search();
            }
        }
    }

    /// The branch gets a comparison of its own, and the old one is dropped if nothing else uses it.
    [[gnu::noinline]] constexpr void invert_branch(std::uint32_t number) {
        const std::uint32_t exit = f_.exit_of(number);
        const std::uint32_t comparison = at(exit).words[0];
        const std::uint32_t opposite = copy_to_end(comparison, number);
        if (!f_.is_sound()) return;
        at(opposite).operation = opposite_comparison(at(comparison).operation);
        at(exit).words[0] = opposite;
        visit(opposite);
    }

    [[gnu::noinline]] constexpr void search() {
        while (graph_.stack.size() != 0 && f_.is_sound()) {
            const std::uint32_t next = graph_.stack.pop();
            if (at(next).operation == operation_id::phi) {
                visit_phi(next);
            } else if (at(next).operation == alias) {
                visit_alias(next);
            } else if (!f_.keeps_operands) {
                visit(next);
            }
        }
    }

    [[gnu::always_inline]] constexpr void need(std::uint32_t number) {
        if (!std::exchange(at(number).is_needed, true) && number > swept_)
            graph_.stack.try_push(number);
    }

    [[gnu::noinline]] constexpr void visit(std::uint32_t user) {
        for (const std::uint32_t each : f_.operands_of(at(user))) need(each);
    }

    /// A read that finds a constant becomes a copy of it.
    [[gnu::always_inline]] constexpr void visit_alias(std::uint32_t read) {
        const std::uint32_t value = f_.resolve(read);
        if (!at(value).has(node::is_copied)) return need(value);
        node copy = at(value);
        copy.is_needed = true;
        copy.block = at(read).block;
        copy.link = at(read).link;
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
            need(operands[i + 1] = value);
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
    std::uint32_t swept_ = 0; ///< The sweep has yet to come to the nodes before this one.
};

} // namespace ctisel::inline v1::detail::builder
