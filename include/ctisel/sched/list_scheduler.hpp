// Top-down list scheduling of one region. A node is ready once all its predecessors have been
// placed, so the order respects every dependence. Among the ready nodes it takes the one that can
// start first, and then the one with the longest path to the region's end.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/sched/dependence_graph.hpp>
#include <ctisel/sched/register_pressure.hpp>
#include <ctisel/sched/reservation_table.hpp>
#include <span>

namespace ctisel::inline v1::detail {

class list_scheduler {
public:
    list_scheduler(const processor_model& processor, register_pressure& pressure, arena& memory)
        : pressure_(pressure), resources_(processor, 128, memory), slots_{processor.issue_width} {}

    /// Returns the nodes' numbers in their new order, and advances the register pressure past them.
    /// The given order is kept if the new one would exceed the registers by more.
    std::span<const std::uint8_t> run(std::span<const region_node> nodes) {
        nodes_ = nodes;
        const int given_excess = take_in_given_order();
        undo();
        measure_heights();
        if (choose_order() > given_excess) {
            undo();
            take_in_given_order();
        }
        return {order_, nodes_.size()};
    }

private:
    /// The allocator needs some registers for ties, fixed operands and values that pass through.
    static constexpr int spare_registers = 2;

    /// This and `choose_order` return the most by which the pressure exceeds the registers.
    int take_in_given_order() {
        int worst = 0;
        for (std::size_t i = 0; i < nodes_.size(); ++i) take(i, i, worst);
        return worst;
    }

    int choose_order() {
        region_set waiting;
        region_set ready;
        for (std::size_t i = 0; i < nodes_.size(); ++i) {
            earliest_[i] = 0;
            waiting |= only(i);
            if (nodes_[i].predecessors.empty()) ready |= only(i);
        }
        int worst = 0;
        for (std::size_t place = 0; place < nodes_.size(); ++place) {
            const std::size_t next = pick(ready);
            const std::uint64_t start = start_of(next);
            slots_.take(start, nodes_[next].timing.micro_ops);
            resources_.reserve(nodes_[next].timing, start);
            take(next, place, worst);
            waiting -= only(next);
            ready -= only(next);
            for (const unsigned user : nodes_[next].successors) {
                const std::uint64_t arrival = start + nodes_[user].delay_from[next];
                if (arrival > earliest_[user]) earliest_[user] = arrival;
                if ((nodes_[user].predecessors & waiting).empty()) ready |= only(user);
            }
        }
        return worst;
    }

    void take(std::size_t node, std::size_t place, int& worst) {
        order_[place] = static_cast<std::uint8_t>(node);
        pressure_.take(nodes_[node].code, nodes_[node].operands);
        if (const int excess = pressure_.excess(); excess > worst) worst = excess;
    }

    void undo() {
        for (std::size_t i = nodes_.size(); i-- > 0;) pressure_.undo(nodes_[order_[i]].operands);
    }

    /// The cycles from each node's start to the region's end, by the longest path.
    void measure_heights() {
        for (std::size_t i = nodes_.size(); i-- > 0;) {
            heights_[i] = nodes_[i].timing.latency();
            for (const unsigned user : nodes_[i].successors) {
                const unsigned through = heights_[user] + nodes_[user].delay_from[i];
                if (through > heights_[i]) heights_[i] = through;
            }
        }
    }

    std::uint64_t start_of(std::size_t node) const {
        const std::uint64_t slot = slots_.first_for(nodes_[node].timing.micro_ops);
        return earliest_[node] > slot ? earliest_[node] : slot;
    }

    /// While registers are short, only the oldest ready instruction may raise the pressure.
    std::size_t pick(region_set ready) {
        const std::size_t oldest = ready.first();
        while (true) {
            std::size_t best = oldest;
            for (const unsigned node : ready)
                if (start_of(node) != start_of(best) ? start_of(node) < start_of(best)
                                                     : heights_[node] > heights_[best])
                    best = node;
            if (best != oldest && adds_to_shortage(nodes_[best])) {
                ready -= only(best);
            } else if (resources_.fits(nodes_[best].timing, start_of(best))) {
                return best;
            } else {
                do {
                    earliest_[best] = start_of(best) + 1;
                } while (!resources_.fits(nodes_[best].timing, earliest_[best]));
            }
        }
    }

    bool adds_to_shortage(const region_node& node) {
        const int before = pressure_.excess(spare_registers);
        pressure_.take(node.code, node.operands);
        const int after = pressure_.excess(spare_registers);
        pressure_.undo(node.operands);
        return after > before;
    }

    register_pressure& pressure_;
    reservation_table resources_;
    issue_slots slots_;
    std::span<const region_node> nodes_;
    unsigned heights_[region_size]{};
    std::uint64_t earliest_[region_size]{};
    std::uint8_t order_[region_size]{};
};

} // namespace ctisel::inline v1::detail
