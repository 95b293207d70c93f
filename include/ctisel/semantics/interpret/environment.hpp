// What the reference interpreters start from, and what they report.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/semantics/execute.hpp>
#include <functional>
#include <map>
#include <utility>
#include <vector>

namespace ctisel::inline v1 {

/// Every address is valid. A byte that was never written holds noise that its address decides.
struct reference_memory {
    std::map<std::uint64_t, std::uint8_t> written;

    /// An access that runs past the highest address of its width goes on at zero.
    std::uint64_t load(std::uint64_t address, unsigned bytes, unsigned address_bits = 64) const {
        std::uint64_t value = 0;
        for (unsigned i = bytes; i-- > 0;) {
            const std::uint64_t at = (address + i) & detail::low_mask(address_bits);
            const auto found = written.find(at);
            value =
                value << 8U | (found != written.end() ? found->second : detail::mix(1, at) >> 56U);
        }
        return value;
    }
    void store(std::uint64_t address, unsigned bytes, std::uint64_t value,
               unsigned address_bits = 64) {
        for (unsigned i = 0; i < bytes; ++i)
            written[(address + i) & detail::low_mask(address_bits)] =
                static_cast<std::uint8_t>(value >> 8 * i);
    }
    friend bool operator==(const reference_memory&, const reference_memory&) = default;
};

struct typed_value {
    type_id type;
    std::uint64_t bits;
};

struct run_result;

struct environment {
    std::vector<typed_value> arguments{};
    std::vector<type_id> result_types{}; ///< Selected code does not say what it returns.
    reference_memory memory{};
    std::map<register_unit, std::uint64_t> registers{}; ///< Those not listed start as zero.
    std::uint64_t first_symbol = 0x40000000; ///< Symbols and frame slots lie `spacing` apart.
    std::uint64_t first_slot = 0x60000000;
    std::uint64_t spacing = 0x1000;
    /// Decides all that is unspecified: with 0 it is zeros, with 1 ones, and otherwise noise.
    std::uint64_t junk = 2;
    std::size_t step_limit = 1000000; ///< The steps of callees count too.
    /// Runs the function at an address. It gets this environment with the call's arguments and
    /// result types, and with the memory as it then is.
    std::function<run_result(std::uint64_t address, const environment& callee)> call{};
    std::uint64_t frame_spacing = 0x100000; ///< A callee's slots lie this far above its caller's.
    std::size_t depth_limit = 200;          ///< How deeply calls may nest.
};

enum class run_end : std::uint8_t {
    finished, ///< It returned, or ran past its last instruction.
    trapped,
    out_of_domain, ///< The IR's behaviour is undefined for this input, so any code is right.
    step_limit,    ///< It reached `step_limit` or `depth_limit`.
    malformed,     ///< An argument, operand or label is missing.
    unsupported,   ///< Something has no meaning, or a call found no `environment::call`.
};

struct run_result {
    run_end end = run_end::finished;
    std::vector<std::uint64_t> returned; ///< With zeros above each value's width.
    reference_memory memory;
    std::size_t position = 0; ///< Of the last node or instruction that ran.
    std::size_t steps = 0;    ///< How many ran, with those of callees.
    /// The pinned registers that it or its callees wrote. A caller goes on with them.
    std::map<register_unit, std::uint64_t> registers{};

    /// Whether selected code did what its IR did. After a trap, only the trap counts.
    bool is_matched_by(const run_result& code) const {
        if (end == run_end::out_of_domain) return true;
        if (end == run_end::trapped) return code.end == end;
        return end == run_end::finished && code.end == end && code.returned == returned &&
               code.memory == memory;
    }
};

namespace detail::semantics {

inline std::uint64_t junk_from(const environment& world, std::uint64_t salt) {
    return world.junk <= 1 ? 0 - world.junk : mix(mix(world.junk, salt), salt);
}

inline void write_pinned(environment& world, run_result& run, register_unit unit,
                         std::uint64_t value) {
    world.registers[unit] = run.registers[unit] = value;
}

/// Makes a call. The caller's memory, registers and count of steps take on what the callee did.
inline run_result run_call(environment& caller, run_result& so_far, std::uint64_t address,
                           std::vector<typed_value> arguments, std::vector<type_id> result_types) {
    if (!caller.call) return {run_end::unsupported, {}, {}};
    if (caller.depth_limit == 0) return {run_end::step_limit, {}, {}};
    reference_memory memory = std::exchange(caller.memory, {});
    environment callee = caller;
    callee.memory = std::move(memory);
    callee.arguments = std::move(arguments);
    callee.result_types = std::move(result_types);
    callee.first_slot += caller.frame_spacing;
    callee.step_limit -= so_far.steps;
    --callee.depth_limit;

    run_result result = caller.call(address, callee);
    caller.memory = std::move(result.memory);
    so_far.steps += result.steps;
    for (const auto& [unit, value] : result.registers) write_pinned(caller, so_far, unit, value);
    if (result.end == run_end::finished && result.returned.size() < callee.result_types.size())
        result.end = run_end::malformed;
    return result;
}

/// Runs one node or instruction, by building its formula on constants and then evaluating that.
struct concrete_step {
    formula terms;
    initial_memory memory;
    obligation_list obligations{terms};
    machine_state state;
    behaviour effects;
    std::vector<std::uint64_t> values;

    concrete_step(const target_facts& facts, bool is_source)
        : state(terms, facts), effects(terms, memory, is_source) {
        state.widest_read = max_bits;
    }

    /// Works out every node, and performs the stores unless the step traps.
    void evaluate(environment& world, std::uint32_t flags) {
        values.assign(terms.size, 0);
        for (std::size_t i = 0; i < terms.size; ++i) {
            const formula_node& node = terms.nodes[i];
            values[i] =
                node.operation == operation_id::argument
                    ? look_up(terms.variables[node.value], world, flags) & low_mask(node.bits)
                    : terms.evaluate(i, values.data());
        }
        if (values[effects.trapped] != 0) return;
        for (const access& store : effects.writes)
            world.memory.store(values[store.address], store.bytes, values[store.value],
                               store.address_bits);
    }

private:
    unsigned address_bits(std::uint64_t address) const {
        for (const access& read : effects.reads)
            if (read.address == address) return read.address_bits;
        return max_bits;
    }

    std::uint64_t look_up(const variable& which, environment& world, std::uint32_t flags) const {
        switch (which.origin) {
        case origin::flag: return flags >> which.key;
        case origin::machine_register:
            return world.registers[static_cast<register_unit>(which.key)];
        case origin::memory:
            return world.memory.load(values[which.key], terms.bits(which.node) / 8,
                                     address_bits(which.key));
        default: return junk_from(world, which.node);
        }
    }
};

} // namespace detail::semantics
} // namespace ctisel::inline v1
