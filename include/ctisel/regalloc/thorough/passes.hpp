// The thorough allocator. It builds the flow graph, orders the blocks, finds uses and liveness,
// runs a linear scan, resolves the edges, lays out the frame and writes the result.
#pragma once

#include <cstdint>
#include <ctisel/regalloc/frame.hpp>
#include <ctisel/regalloc/thorough/block_order.hpp>
#include <ctisel/regalloc/thorough/edge_hoisting.hpp>
#include <ctisel/regalloc/thorough/edges.hpp>
#include <ctisel/regalloc/thorough/flow_graph.hpp>
#include <ctisel/regalloc/thorough/indirect_jumps.hpp>
#include <ctisel/regalloc/thorough/linear_scan.hpp>
#include <ctisel/regalloc/thorough/spill_layout.hpp>
#include <ctisel/regalloc/thorough/uses.hpp>
#include <ctisel/regalloc/thorough/writer.hpp>

namespace ctisel::inline v1::detail::regalloc::thorough {

template <class Machine>
bool assign_registers(function_on<Machine>& f, const liveness& live,
                      constraint_reader<Machine>& constraints) {
    constexpr unsigned units = Machine::unit_set::capacity;
    const arena_ref memory = f.memory;
    parallel_move moves(f);
    register_file registers(f, live);
    constrained_allocator constrained(f, registers, constraints, moves);
    block_entry entry(f, registers, live);
    f.slots.items = memory.take_uninitialised<spill_slot>(f.values.size() + units);
    if (!f.has_memory()) return false;

    // Neither the edits nor the snapshots can be counted in advance, so they share what is left.
    arena unclaimed = memory.copy();
    const arena_ref rest(unclaimed);
    f.edits.items = rest.take_uninitialised<edit>(rest.rest<edit>().size() / 2);
    f.snapshots.items = rest.rest<resident>();
    const auto has_room = [&] {
        return !(f.edits.overflowed || f.slots.overflowed || f.snapshots.overflowed) ||
               f.fail(allocation_error::out_of_memory);
    };

    linear_scan scan(f, registers, entry, constrained);
    for (const std::uint32_t id : f.order) {
        if (!scan.scan(id) || !has_room()) return false;
    }
    edge_resolver resolver(f, registers, live, moves);
    for (edge& each : f.edges) {
        if (each.needs_resolving) resolver.resolve(each);
    }
    for (block& each : f.blocks) {
        if (each.is_reachable() && f.is_indirect(f.instructions[each.instructions.end - 1]))
            resolver.fill_channels(each);
    }
    if (f.info.favours_size && has_room()) hoist_edge_edits(f);
    memory.take_uninitialised<edit>(f.edits.size); // The snapshots end here.
    return has_room() && f.result;
}

/// Runs every pass but the writer, so that it is instantiated once for all lists and sinks.
template <class Machine>
bool plan_allocation(function_on<Machine>& f, flow_graph_builder& graph,
                     std::uint32_t liveness_budget) {
    if (!graph.find_edges() || !block_order(f).run() || !graph.find_phi_inputs()) return false;
    constraint_reader constraints(f);
    liveness live(f, liveness_budget);
    return f.place_parameters() && use_finder(f, constraints).run(live) &&
           (!Machine::may_use_addresses || channel_assigner(f).run()) &&
           assign_registers(f, live, constraints) && lay_out_spill_slots(f) && lay_out_frame(f);
}

template <class Machine, class Code, class Sink>
allocation allocate(const Machine& machine, const Code& code, const function_info& info, Sink& out,
                    arena& memory, std::uint32_t liveness_budget = usual_liveness_budget) {
    function_on<Machine> f(machine, info, memory);
    flow_graph_builder graph(f);
    if (graph.read(code_view(code), machine.opcodes) && plan_allocation(f, graph, liveness_budget))
        writer(f, out).write_function();
    return f.result;
}

} // namespace ctisel::inline v1::detail::regalloc::thorough
