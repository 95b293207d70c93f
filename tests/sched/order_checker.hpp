// Judges an order without the library's tables: it runs the code, and notes what each instruction
// sees. Two orders are equivalent if every instruction sees the same in both.
#pragma once

#include "sched/pipeline.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <string>

namespace pipeline {

/// Instructions are told apart by an immediate after their other operands.
inline std::int64_t tag_of(const ctisel::instruction_view& instruction) {
    return instruction.operands.back().value;
}

struct state_access {
    std::vector<std::string> reads;
    std::vector<std::string> writes;
};

/// "world" is memory, and the order of traps and side effects.
inline state_access access_of(const ctisel::instruction_view& instruction, bool reorders_loads) {
    state_access load{{"world"}, {}};
    if (!reorders_loads) load.writes = {"world"};
    const std::map<ctisel::opcode, state_access> by_opcode{
        {id<ADD>, {{}, {"carry", "zero"}}},
        {id<CMP>, {{}, {"carry", "zero"}}},
        {id<ADC>, {{"carry"}, {"carry"}}},
        {id<CSEL>, {{"zero"}, {}}},
        {id<BR>, {{"zero"}, {}}},
        {id<DIV>, {{"world"}, {"world", "r0", "r1"}}},
        {id<PEEK>, {{"r1"}, {}}},
        {id<LD>, load},
        {id<ADDM>, load},
        {id<ST>, {{"world"}, {"world"}}},
        {id<FENCE>, {{"world"}, {"world"}}},
        {id<CALL>, {{"world"}, {"world", "carry", "zero"}}}};
    const auto found = by_opcode.find(instruction.code);
    state_access access = found == by_opcode.end() ? state_access{} : found->second;
    for (const operand& each : instruction.operands) {
        if (!each.is_register()) continue;
        const std::string kind = each.kind == operand_kind::physical_register ? "r" : "v";
        (each.is_output ? access.writes : access.reads).push_back(kind + std::to_string(each.id));
    }
    return access;
}

using writers = std::map<std::string, std::int64_t>;

/// By tag, the last writer of all that the instruction reads. Under -1, the final state.
inline std::map<std::int64_t, writers> observe(const code& run, bool reorders_loads) {
    std::map<std::int64_t, writers> seen;
    writers state;
    for (std::size_t i = 0; i < run.size(); ++i) {
        const state_access access = access_of(run[i], reorders_loads);
        writers& own = seen[tag_of(run[i])];
        for (const std::string& place : access.reads) own[place] = state[place];
        for (const std::string& place : access.writes) state[place] = tag_of(run[i]);
    }
    seen[-1] = state;
    return seen;
}

/// By tag: its block and, for what may not move at all, its position.
inline std::map<std::int64_t, std::pair<std::uint32_t, std::size_t>> places_in(const code& run) {
    const std::set pinned{ctisel::opcode::phi, ctisel::opcode::argument, id<BR>, id<RET>, id<CALL>};
    std::map<std::int64_t, std::pair<std::uint32_t, std::size_t>> places;
    for (std::size_t i = 0; i < run.size(); ++i) {
        auto& [label, position] = places[tag_of(run[i])];
        for (const ctisel::block_start& block : run.blocks())
            if (block.first <= i) label = block.label;
        position = pinned.contains(run[i].code) ? i : SIZE_MAX;
    }
    return places;
}

/// The most virtual registers that are live between two instructions of straight-line code.
inline std::size_t peak_pressure(const code& run) {
    std::set<std::uint32_t> live;
    std::size_t peak = 0;
    for (std::size_t i = run.size(); i-- > 0;) {
        for (const operand& each : run[i].operands)
            if (each.kind == operand_kind::virtual_register && each.is_output) live.erase(each.id);
        for (const operand& each : run[i].operands)
            if (each.kind == operand_kind::virtual_register && !each.is_output)
                live.insert(each.id);
        peak = std::max(peak, live.size());
    }
    return peak;
}

} // namespace pipeline
