// What a program must do, according to the reference interpreter.
#pragma once

#include "targets/random_programs/generator.hpp"
#include "targets/random_programs/runner.hpp"
#include <ctisel/semantics/interpret/interpret_ir.hpp>

namespace harness::random_programs {

inline data_image initial_data() {
    data_image data;
    for (std::uint32_t i = 0; i < data_bytes; ++i)
        data[i] = static_cast<std::uint8_t>(reference_memory().load(program_data_address + i, 1));
    return data;
}

struct expectation {
    run_end end;
    data_image data{}; ///< It is zero unless the program finished.
    std::size_t steps = 0;
    register_set written{}; ///< By `write_register`.

    bool is_defined() const { return end == run_end::finished || end == run_end::trapped; }
    friend bool operator==(const expectation&, const expectation&) = default;
};

/// `junk` decides all that is unspecified, as it does in an `environment`. That includes the value
/// of `undefined` and the addresses of slots.
inline expectation interpret(const subject& tested, const runner& machine, const program& whole,
                             std::uint64_t junk, std::size_t step_limit = 100000) {
    environment world{.registers = machine.registers,
                      .first_symbol = program_data_address,
                      .spacing = max_slot_bytes,
                      .junk = junk,
                      .step_limit = step_limit,
                      .frame_spacing = max_frame_slots * max_slot_bytes};
    world.first_slot += junk % 4 * 0x1230;
    std::vector<graph> graphs;
    for (const function& each : whole.functions)
        graphs.push_back(to_graph(each, semantics::junk_from(world, 1)));
    const auto run = [&](std::size_t number, const environment& inner) {
        return semantics::ir_interpreter<graph>(tested.facts, graphs.at(number), inner).run();
    };
    world.call = [&](std::uint64_t address, const environment& inner) {
        const std::uint64_t symbol = (address - inner.first_symbol) / inner.spacing;
        if (symbol == scrambler_symbol) return run_result{run_end::finished, {}, inner.memory};
        return run(symbol - first_function_symbol, inner);
    };

    const run_result result = run(0, world);
    if (result.end != run_end::finished) return {result.end, {}, result.steps};
    static const data_image initial = initial_data();
    expectation expected{result.end, initial, result.steps};
    for (const auto& [address, byte] : result.memory.written)
        if (address - program_data_address < data_bytes)
            expected.data[address - program_data_address] = byte;
    for (const auto& each : result.registers) expected.written |= register_set::of(each.first);
    return expected;
}

} // namespace harness::random_programs
