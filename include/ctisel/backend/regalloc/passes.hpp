// Runs the allocator's passes.
#pragma once

#include <cstdint>
#include <ctisel/backend/regalloc/block_order.hpp>
#include <ctisel/backend/regalloc/block_writer.hpp>
#include <ctisel/backend/regalloc/edge_moves.hpp>
#include <ctisel/backend/regalloc/flow_graph.hpp>
#include <ctisel/backend/regalloc/frame.hpp>
#include <ctisel/backend/regalloc/linear_scan.hpp>
#include <ctisel/backend/regalloc/uses.hpp>
#include <span>

namespace ctisel::detail::regalloc {

/// Each parameter has two places, of which only a pair uses the second.
template <class Machine>
bool place_parameters(function_on<Machine>& f, std::span<passing_place> places) {
    passing_order order(f.machine, f.machine.convention.arguments, 0,
                        f.machine.convention.overflows);
    for (std::size_t position = 0; position < f.info.parameters.size(); ++position) {
        const std::uint8_t given = f.info.parameters[position];
        const auto register_class = static_cast<std::uint8_t>(given & ~as_pair);
        if (register_class >= f.machine.classes.size())
            return f.fail(allocation_error::malformed_instruction);
        const bool is_pair = given != register_class;
        places[2 * position] = order.next(register_class, is_pair);
        places[2 * position + 1] = is_pair ? order.next(register_class) : passing_place{};
    }
    f.parameter_bytes = order.stack_bytes();
    return true;
}

template <class Machine>
bool assign_registers(function_on<Machine>& f, const liveness& live,
                      constraint_reader<Machine>& constraints,
                      std::span<const passing_place> parameters) {
    constexpr unsigned units = Machine::unit_set::capacity;
    arena& memory = f.memory;
    parallel_move moves(f);
    const auto placements =
        memory.take_uninitialised<placement<Machine>>(smaller(f.most_operands, 2 * units));
    f.slots.room = memory.take_uninitialised<spill_slot>(f.values.size() + units);
    const auto carried = memory.take_uninitialised<typename Machine::unit_set>(f.blocks.size());
    if (!f.has_memory()) return false;

    // Neither the edits nor the snapshots can be counted in advance, so they share what is left.
    arena rest = memory;
    f.edits.room = rest.take_uninitialised<edit>(rest.rest<edit>().size() / 2);
    register_file registers(f, live, rest.rest<resident>());
    const auto has_room = [&] {
        return !(f.edits.overflowed || f.slots.overflowed || registers.overflowed()) ||
               f.fail(allocation_error::out_of_memory);
    };

    operand_solver solver(f, placements, registers);
    constrained_allocator constrained(f, registers, constraints, moves, solver);
    block_entry entry(f, registers, live, carried);
    linear_scan scan(f, registers, entry, constrained, parameters);
    for (const std::uint32_t id : f.order) {
        if (!scan.scan(id) || !has_room()) return false;
    }
    edge_resolver resolver(f, registers, live, moves);
    for (edge& each : f.edges) {
        if (each.needs_resolving) resolver.resolve(each);
    }
    memory.take_uninitialised<edit>(f.edits.size);
    return has_room() && f.result;
}

/// Everything but writing the result.
template <class Machine>
bool plan_allocation(function_on<Machine>& f, flow_graph_builder& graph, frame& layout) {
    if (!graph.find_edges() || !block_order(f).run() || !graph.find_phi_inputs()) return false;
    arena& memory = f.memory;
    constraint_reader constraints(f);
    liveness live(f);
    const auto parameters = memory.take_uninitialised<passing_place>(2 * f.info.parameters.size());
    return f.has_memory() && place_parameters(f, parameters) &&
           use_finder(f, constraints).run(live) &&
           assign_registers(f, live, constraints, parameters) && frame_builder(f).lay_out(layout);
}

template <class Machine, class Code, class Sink>
allocation allocate_for(const Machine& machine, const Code& code, const function_info& info,
                        Sink& out, arena& memory) {
    if (memory.exhausted()) return {allocation_error::out_of_memory};
    if (!Machine::may_overflow && info.callees != nullptr && !info.callees->overflows.empty())
        return {allocation_error::missing_recipe};
    function_on<Machine> f(machine, info, memory);
    flow_graph_builder graph(f);
    frame layout;
    if (graph.read(code, machine.opcodes) && plan_allocation(f, graph, layout)) {
        block_writer(f, layout, out).write_function();
        if constexpr (requires { out.overflowed(); }) {
            if (out.overflowed()) f.fail(allocation_error::sink_overflow);
        }
    }
    return f.result;
}

} // namespace ctisel::detail::regalloc
