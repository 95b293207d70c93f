// Runs the allocator's passes, up to the point where only writing the result is left.
#pragma once

#include <cstdint>
#include <ctisel/backend/regalloc/block_order.hpp>
#include <ctisel/backend/regalloc/edge_moves.hpp>
#include <ctisel/backend/regalloc/flow_graph.hpp>
#include <ctisel/backend/regalloc/frame.hpp>
#include <ctisel/backend/regalloc/linear_scan.hpp>
#include <ctisel/backend/regalloc/uses.hpp>
#include <span>

namespace ctisel::detail::regalloc {

/// Positions, and distances of a few times as much, have to fit a `location`'s index.
inline constexpr std::size_t most_operands_in_all = std::size_t{1} << (location::index_bits - 2);

/// Calls `visit(position in the input, position in the allocator's copy)` for each instruction. The
/// copy has the first block's arguments in front, where nothing has overwritten their registers.
template <class Code>
bool for_each_instruction(const Code& code, auto visit) {
    const auto size = static_cast<std::uint32_t>(code.size());
    const std::uint32_t entry_end =
        code.blocks().size() > 1 ? smaller(code.blocks()[1].first, size) : size;
    std::uint32_t left = 0;
    for (std::uint32_t at = 0; at < entry_end; ++at)
        left += code[at].code == opcode::argument ? 1U : 0U;
    std::uint32_t hoisted = 0;
    for (std::uint32_t at = 0; at < size; ++at) {
        const bool is_hoisted = left != 0 && code[at].code == opcode::argument;
        if (!visit(at, is_hoisted ? hoisted++ : at + left)) return false;
        if (is_hoisted) --left;
    }
    return true;
}

template <class Code>
std::uint32_t position_in_input(const Code& code, std::uint32_t position) {
    std::uint32_t found = position;
    for_each_instruction(code, [&](std::uint32_t given, std::uint32_t at) {
        if (at == position) found = given;
        return at != position;
    });
    return found;
}

template <class Code>
bool read_instructions(function& f, const Code& code) {
    f.instructions = f.memory.take_uninitialised<instruction>(code.size());
    const auto read = [&](std::uint32_t given, std::uint32_t at) {
        const instruction_view each = code[given];
        if (static_cast<std::size_t>(each.code) >= f.machine.tables.instructions.size() ||
            each.operands.size() + f.operand_count + at > most_operands_in_all) {
            return f.fail(allocation_error::malformed_instruction, at);
        }
        const auto count = static_cast<std::uint32_t>(each.operands.size());
        f.instructions[at] = {each.operands.data(), count, f.operand_count, 0, each.code};
        f.operand_count += count;
        f.most_operands = larger(f.most_operands, count);
        if (const instruction_traits& traits = f.machine.tables[each.code]; traits.is_terminator) {
            f.edge_limit += count;
            f.instructions[at].is_terminator = true;
            f.instructions[at].is_jump = !traits.falls_through && !traits.has_side_effects &&
                                         count == 1 && each.operands[0].kind == operand_kind::label;
        }
        return true;
    };
    if (!f.has_memory() || !for_each_instruction(code, read)) return false;
    f.operand_links = f.memory.take_uninitialised<std::uint32_t>(f.operand_count);
    f.operand_units = f.memory.take_uninitialised<register_unit>(f.operand_count);
    return f.has_memory();
}

/// Each parameter has two places, of which only a pair uses the second.
inline bool place_parameters(function& f, std::span<passing_order::place> places) {
    passing_order order(f.machine, f.machine.convention.arguments, 0,
                        f.machine.convention.overflows);
    for (std::size_t position = 0; position < f.info.parameters.size(); ++position) {
        const std::uint8_t given = f.info.parameters[position];
        const auto register_class = static_cast<std::uint8_t>(given & ~as_pair);
        if (register_class >= f.machine.classes.size())
            return f.fail(allocation_error::malformed_instruction);
        places[2 * position] = order.next(register_class, given != register_class);
        places[2 * position + 1] =
            given != register_class ? order.next(register_class) : passing_order::place{};
    }
    f.parameter_bytes = order.stack_bytes();
    return true;
}

inline bool assign_registers(function& f, const liveness& live, constraint_reader& constraints,
                             std::span<const passing_order::place> parameters) {
    parallel_move moves(f);
    const auto placements =
        f.memory.take_uninitialised<placement>(smaller(f.most_operands, 2 * max_register_units));
    f.slots.room = f.memory.take_uninitialised<spill_slot>(f.values.size() + max_register_units);
    if (!f.has_memory()) return false;

    // Neither the edits nor the snapshots can be counted in advance, so they share what is left.
    arena rest = f.memory;
    f.edits.room = rest.take_uninitialised<edit>(rest.rest<edit>().size() / 2);
    register_file registers(f, live, rest.rest<resident>());
    const auto has_room = [&] {
        return !(f.edits.overflowed || f.slots.overflowed || registers.overflowed()) ||
               f.fail(allocation_error::out_of_memory);
    };

    operand_solver solver(f, placements, registers);
    constrained_allocator constrained(f, registers, constraints, moves, solver);
    linear_scan scan(f, registers, live, constrained, parameters);
    for (const std::uint32_t id : f.order) {
        if (!scan.scan(f.blocks[id]) || !has_room()) return false;
    }
    edge_resolver resolver(f, registers, live, moves);
    for (edge& each : f.edges) {
        if (f.blocks[each.from].is_reachable()) resolver.resolve(each);
    }
    f.memory.take_uninitialised<edit>(f.edits.size);
    return has_room() && f.result;
}

inline bool plan_allocation(function& f, std::span<const block_start> starts, frame& layout) {
    flow_graph_builder graph(f);
    if (!graph.find_edges(starts) || !block_order(f).run() || !graph.find_phi_inputs())
        return false;

    constraint_reader constraints(f);
    liveness live(f);
    const auto parameters =
        f.memory.take_uninitialised<passing_order::place>(2 * f.info.parameters.size());
    return f.has_memory() && place_parameters(f, parameters) &&
           use_finder(f, constraints).run(live) &&
           assign_registers(f, live, constraints, parameters) && frame_builder(f).lay_out(layout);
}

} // namespace ctisel::detail::regalloc
