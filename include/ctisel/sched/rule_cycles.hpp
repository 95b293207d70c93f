// What each rule costs on a processor, for the speed objective.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <ctisel/sched/processors.hpp>
#include <ctisel/select/matcher/rule_costs.hpp>
#include <span>

namespace ctisel::inline v1 {
namespace detail {

/// An instruction costs its latency, or its reciprocal throughput if that is more. It costs at
/// least 1, so that chain rules cannot form a cycle that is free.
constexpr std::int64_t cycles_on(const processor_model& processor,
                                 const instruction_timing& timing) {
    const ratio share = processor.reciprocal_throughput(timing);
    const unsigned busy = (share.numerator + share.denominator - 1) / share.denominator;
    const unsigned longest = timing.latency() > busy ? timing.latency() : busy;
    return longest == 0 ? 1 : longest;
}

/// Costs are computed for each scheduling class, since many instructions share one. The cost is
/// zero where the model says nothing.
template <std::size_t Count>
constexpr std::array<std::int64_t, Count> cost_classes(const processor_model& processor) {
    std::array<std::int64_t, Count> costs{};
    for (std::size_t i = 0; i < Count; ++i)
        if (const instruction_timing timing = processor.timing_of_class(i);
            timing.status == timing_status::described)
            costs[i] = cycles_on(processor, timing);
    return costs;
}

template <class Modelled, class Processor>
inline constexpr auto class_costs_of =
    cost_classes<processor_of<Modelled, Processor>.class_count()>(
        processor_of<Modelled, Processor>);

/// Replaces the declared cycles of a rule's instructions by the model's, and keeps the rest of its
/// cost.
template <class Modelled, class Processor>
struct cycles_by_model {
    static constexpr std::int64_t of(const rule_model& rule) {
        constexpr const timing_tables& tables = processor_of<Modelled, Processor>.tables;
        std::int64_t cycles = rule.cost.cycles;
        for (const step& each : rule.steps) {
            const std::size_t number = opcodes_of<Modelled>.find(each.instruction->name.hash);
            if (each.instruction->is_form || number == not_found) continue;
            const std::int64_t own = class_costs_of<Modelled, Processor>[tables.decide(
                static_cast<opcode>(number + generic_opcode_count),
                [](const auto&) { return false; })];
            if (own != 0) cycles += own - each.instruction->cost.cycles;
        }
        const std::int64_t least = rule.cost.cycles == 0 ? 0 : 1;
        return cycles < least ? least : cycles < max_cost ? cycles : max_cost;
    }
};

template <class Target, class Processor, class Modelled>
constexpr std::span<const std::uint16_t> checked_rule_cycles() {
    if constexpr (!model_verdict<Modelled>::diagnose()) {
        return rule_costs_of<Target, cycles_by_model<Modelled, Processor>>;
    } else {
        return {};
    }
}

} // namespace detail

/// For `select_options::cycles`. `Modelled` may be a target that extends `Target` by the processor.
/// A variant counts as where none of its predicates holds, since no operand is known yet.
template <class Target, class Processor, class Modelled = Target>
inline constexpr std::span<const std::uint16_t> rule_cycles =
    detail::checked_rule_cycles<Target, Processor, Modelled>();

} // namespace ctisel::inline v1
