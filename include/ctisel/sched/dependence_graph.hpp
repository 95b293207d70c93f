// The dependence graph of a region, which is a run of instructions that may be reordered.
//
// An edge goes from a definition to each use, between two accesses to memory that may conflict, and
// between the writes and reads of a flag or a physical register. Any order that respects the edges
// computes the same as the given one. Edges only lead forwards, so there is no cycle.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/sched/defs_and_uses.hpp>
#include <ctisel/sched/processor_model.hpp>
#include <ctisel/support/arena.hpp>
#include <span>

namespace ctisel::inline v1::detail {

/// A region is at most this long, so that a set of its instructions is one word, and so that the
/// time for a block grows linearly with its length.
inline constexpr std::size_t region_size = 64;
using region_set = bit_set<unsigned, region_size>;

constexpr region_set only(std::size_t member) {
    return region_set::of(static_cast<unsigned>(member));
}

struct region_node {
    opcode code;
    std::span<const operand> operands;
    instruction_timing timing;
    region_set predecessors;
    region_set successors;
    std::uint16_t delay_from[region_size]; ///< This is valid for the predecessors.
};

class dependence_graph {
public:
    dependence_graph(const machine_tables& machine, const processor_model& processor,
                     bool reorders_loads, std::uint32_t register_count, arena& memory)
        : machine_(machine), processor_(processor), reorders_loads_(reorders_loads),
          nodes_(memory.take_uninitialised<region_node>(region_size)),
          definitions_(memory.take<definition>(register_count)),
          units_(memory.take<accesses>(max_register_units)), flags_(memory.take<accesses>(32)) {}

    std::span<const region_node> nodes() const { return nodes_.first(size_); }

    void add(opcode code, std::span<const operand> operands) {
        const std::size_t at = size_++;
        region_node& node = nodes_[at];
        node.code = code;
        node.operands = operands;
        node.timing = processor_.timing(code, operands);
        node.predecessors = node.successors = {};
        const defs_and_uses touched(machine_, code, operands);
        add_values(at);
        add_effects(at, touched);
        note_state(at, touched.implicit);
    }

    /// `dead_flags` are overwritten after the region before anything reads them.
    void finish(std::uint32_t dead_flags) {
        for (const unsigned unit : touched_units_) order_accesses(units_[unit], true);
        for (const unsigned flag : touched_flags_)
            order_accesses(flags_[flag], !flag_set{dead_flags}.contains(flag));
    }

    void clear() {
        ++region_;
        size_ = 0;
        last_ordered_ = loads_since_ = {};
        touched_units_ = {};
        touched_flags_ = {};
    }

private:
    struct definition {
        std::uint32_t region;
        std::uint8_t node;
        std::uint8_t write;
    };
    struct accesses {
        region_set readers;
        region_set writers;
    };

    void add_edge(std::size_t from, std::size_t to, unsigned delay) {
        if (from == to) return;
        region_node& later = nodes_[to];
        if (!later.predecessors.includes(only(from)) || later.delay_from[from] < delay)
            later.delay_from[from] =
                static_cast<std::uint16_t>(delay < UINT16_MAX ? delay : UINT16_MAX);
        later.predecessors |= only(from);
        nodes_[from].successors |= only(to);
    }
    void add_edges(region_set from, std::size_t to) {
        for (const unsigned each : from) add_edge(each, to, 0);
    }

    void add_values(std::size_t at) {
        const region_node& node = nodes_[at];
        for_each_timed_input(
            machine_, node.code, node.operands, [&](const operand& input, std::size_t use) {
                if (!is_virtual(input)) return;
                const definition& from = definitions_[input.id];
                if (from.region == region_)
                    add_edge(from.node, at,
                             operand_latency(nodes_[from.node].timing.write(from.write),
                                             node.timing, use));
            });
        std::uint8_t write = 0;
        for (const operand& each : node.operands) {
            if (!each.is_output) continue;
            if (is_virtual(each))
                definitions_[each.id] = {region_, static_cast<std::uint8_t>(at), write};
            ++write;
        }
    }

    /// A load can fault, so it keeps its place among traps as well as among stores.
    void add_effects(std::size_t at, const defs_and_uses& touched) {
        if (!touched.loads && !touched.is_ordered) return;
        add_edges(last_ordered_, at);
        if (touched.is_ordered || !reorders_loads_) {
            add_edges(loads_since_, at);
            last_ordered_ = only(at);
            loads_since_ = {};
        } else {
            loads_since_ |= only(at);
        }
    }

    /// The allocator will put a fixed operand in its register, which counts as a write.
    void note_state(std::size_t at, implicit_operands state) {
        const region_node& node = nodes_[at];
        for (const operand& each : node.operands)
            if (each.kind == operand_kind::physical_register)
                (each.is_output ? state.defs : state.uses) |=
                    units_of(machine_, each.id, each.register_class);
        if (machine_[node.code].has_constraints)
            for (const operand_constraint& each : machine_.operands(machine_[node.code]))
                if (each.fixed != absent)
                    state.defs |= units_of(machine_, each.fixed, each.register_class);

        for (const unsigned unit : state.uses) units_[unit].readers |= only(at);
        for (const unsigned unit : state.defs) units_[unit].writers |= only(at);
        for (const unsigned flag : flag_set{state.flags_read}) flags_[flag].readers |= only(at);
        for (const unsigned flag : flag_set{state.flags_written}) flags_[flag].writers |= only(at);
        touched_units_ |= state.uses | state.defs;
        touched_flags_ |= flag_set{state.flags_read | state.flags_written};
    }

    /// Adds the edges for one flag or physical register. Dead writes may swap places, or little
    /// could move on a machine where most instructions set the flags. They only have to stay out
    /// from between a live write and its readers.
    void order_accesses(accesses& place, bool is_live_after) {
        region_set later = place.readers | place.writers;
        region_set source;
        region_set readers;
        region_set unread;
        for (const unsigned at : later) {
            later -= only(at);
            if (place.readers.contains(at)) {
                for (const unsigned from : source)
                    add_edge(from, at, nodes_[from].timing.latency());
                readers |= only(at);
            }
            if (!place.writers.contains(at)) continue;
            add_edges(source | readers, at);
            if (later.empty() ? !is_live_after : !place.readers.contains(later.first())) {
                unread |= only(at);
                continue;
            }
            add_edges(unread, at);
            source = only(at);
            readers = unread = {};
        }
        place = {};
    }

    const machine_tables& machine_;
    const processor_model& processor_;
    bool reorders_loads_;
    std::span<region_node> nodes_;
    std::span<definition> definitions_;
    std::span<accesses> units_;
    std::span<accesses> flags_;
    std::size_t size_ = 0;
    std::uint32_t region_ = 1;
    region_set last_ordered_;
    region_set loads_since_;
    register_set touched_units_;
    flag_set touched_flags_;
};

} // namespace ctisel::inline v1::detail
