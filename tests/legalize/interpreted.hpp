// Legalises and selects functions for a target, and runs them in the reference interpreter.
#pragma once

#include "targets/random_programs/program.hpp"
#include <ctisel/legalize.hpp>
#include <ctisel/semantics.hpp>
#include <stdexcept>
#include <string>
#include <vector>

namespace harness {

/// A target behind plain functions, so that the tests are not templates.
struct interpreted_target {
    static constexpr std::uint32_t first_routine = 8;

    const semantics::target_facts& facts;
    const machine_tables& tables;
    const legalizing::type_layout& layout;
    std::span<const library_routine> routines;
    legal_ir (*legalize)(const graph&, function_type, arena&, const legalize_options&);
    selection (*select)(const legal_ir&, code&, arena, const select_options&);

    code compile(const graph& ir, function_type type, objective goal,
                 feature_set features = {}) const {
        static std::vector<std::byte> bytes(1 << 27);
        arena memory(bytes);
        const legal_ir legal = legalize(ir, type, memory, {goal, features, first_routine});
        if (!legal) fail(legal.error().cause, legal.error().node);
        code selected;
        if (const selection chosen = select(legal, selected, memory, {goal, features}); !chosen)
            fail(chosen.error, legal.origin(legal.node_with_index(chosen.node)));
        return selected;
    }

    run_result run(const graph& ir, const environment& world) const {
        return semantics::ir_interpreter<graph>(facts, ir, world).run();
    }
    run_result run(const code& selected, const environment& world) const {
        return semantics::code_interpreter<code>(facts, selected, world).run();
    }

    /// Everything lies within 16 bits. A call of a routine does what its operation means.
    environment small_world() const {
        return {.first_symbol = 0x800,
                .first_slot = 0x2000,
                .spacing = 0x200,
                .call = [this](std::uint64_t address,
                               const environment& callee) { return call_routine(address, callee); },
                .frame_spacing = 0x2000};
    }

    static std::uint64_t symbol_at(std::uint64_t address, const environment& world) {
        return (address - world.first_symbol) / world.spacing;
    }

    run_result call_routine(std::uint64_t address, const environment& callee) const {
        const std::uint64_t position = symbol_at(address, callee) - first_routine;
        if (position >= routines.size()) return {run_end::unsupported, {}, {}};
        const library_routine& routine = routines[position];
        graph ir;
        std::vector<dag_value> operands;
        for (const std::uint64_t each : join(callee.arguments, routine.operand))
            operands.push_back(ir.leaf(operation_id::constant, routine.operand, signed_of(each)));
        const bool compares = row_of(routine.operation).has(operation_row::compares);
        ir.make<dsl::op::ret>(
            ir.add(routine.operation, compares ? type_id::i1 : routine.result, operands));
        const run_result meant = run(ir, {});
        const std::uint64_t value = meant.returned.empty() ? 0 : meant.returned[0];
        run_result result{run_end::finished, {}, callee.memory};
        for (const typed_value& part :
             split(compares ? comparison_result(routine, value != 0) : value, routine.result))
            result.returned.push_back(part.bits);
        return result;
    }

    std::vector<typed_value> split(std::uint64_t value, type_id type) const {
        const auto [part, count] = layout.registers_for(type);
        const unsigned bits = random_programs::bits_in(part);
        std::vector<typed_value> parts;
        for (unsigned i = 0; i != count; ++i)
            parts.push_back({part, value >> i * bits & low_mask(bits)});
        return parts;
    }

    std::vector<std::uint64_t> join(const std::vector<typed_value>& parts, type_id type) const {
        const auto [part, count] = layout.registers_for(type);
        std::vector<std::uint64_t> values(parts.size() / count);
        for (std::size_t i = 0; i != values.size() * count; ++i)
            values[i / count] |= parts[i].bits << i % count * random_programs::bits_in(part);
        return values;
    }

private:
    [[noreturn]] static void fail(select_error cause, std::size_t node) {
        throw std::runtime_error("node " + std::to_string(node) + ": " +
                                 std::string(describe(cause)));
    }

    /// As libgcc's manual has it, but further from zero than the expansions' meanings say.
    static std::uint64_t comparison_result(const library_routine& routine, bool holds) {
        switch (routine.operation) {
        case operation_id::feq: return holds ? 0 : 2;
        case operation_id::flt:
        case operation_id::fle: return raw(holds ? -2 : 2);
        default: return holds ? 2 : 0;
        }
    }
};

template <class Target>
inline const interpreted_target interpreted{
    semantics::facts_of<Target>,
    tables<Target>,
    legalizing::tables_of<Target>::all.layout,
    library_routines<Target>,
    &legalize<Target, graph>,
    [](const legal_ir& ir, code& selected, arena memory, const select_options& how) {
        return select<Target>(ir, selected, memory.rest<scratch_cell<Target, legal_ir>>(), how);
    }};

} // namespace harness
