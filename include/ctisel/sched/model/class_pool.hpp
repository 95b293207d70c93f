// Interns scheduling classes, and the predicate decisions that lead to them, by a hash of their
// contents. Instructions with the same timing thus share one entry.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/model/findings.hpp>
#include <ctisel/sched/processor_model.hpp>

namespace ctisel::inline v1::detail {

/// A class that is not in a pool yet.
struct class_draft {
    timing_status status;
    std::uint16_t micro_ops;
    list<write_timing> writes;
    list<resource_use> uses;
    list<operand_advance> advances;

    constexpr std::uint64_t hash() const {
        std::uint64_t sum = mix(mix(1, static_cast<std::uint64_t>(status)), micro_ops);
        for (const write_timing& each : writes)
            sum = mix(sum, std::uint64_t{1} << 48U | std::uint64_t{each.retires_in_order} << 32U |
                               std::uint64_t{each.latency} << 16U | each.writer);
        for (const resource_use& each : uses)
            sum = mix(sum, std::uint64_t{2} << 48U | std::uint64_t{each.resource} << 32U |
                               std::uint64_t{each.acquire} << 16U | each.release);
        for (const operand_advance& each : advances)
            sum = mix(sum, std::uint64_t{3} << 48U | std::uint64_t{each.use} << 32U |
                               std::uint64_t{each.writer} << 16U |
                               static_cast<std::uint16_t>(each.cycles));
        return sum;
    }
};

enum fixed_class : timing_node { undescribed_class, unresolved_class, free_class };

template <std::size_t Capacity>
struct class_pool {
    bounded_list<timing_node, Capacity> roots;
    keyed_list<timing_decision, Capacity> decisions; ///< Each comes after those that it leads to.
    keyed_list<timing_class, Capacity> classes;
    bounded_list<write_timing, 4 * Capacity> writes;
    bounded_list<resource_use, 8 * Capacity> uses;
    bounded_list<operand_advance, 8 * Capacity> advances;
    finding_list findings;

    constexpr void add_fixed_classes() {
        const write_timing instant{0, any_writer};
        add({timing_status::undescribed, 1, {}, {}, {}});
        add({timing_status::unresolved, 1, {}, {}, {}});
        add({timing_status::described, 0, {&instant, 1}, {}, {}});
    }

    constexpr timing_node add(const class_draft& draft) { return add(draft, draft.hash()); }

    constexpr timing_node add(const class_draft& draft, std::uint64_t hash) {
        const std::size_t count = classes.size;
        const std::size_t number = classes.add(
            hash, {draft.status, static_cast<std::uint8_t>(draft.writes.size),
                   static_cast<std::uint8_t>(draft.uses.size),
                   static_cast<std::uint8_t>(draft.advances.size), draft.micro_ops,
                   static_cast<std::uint32_t>(writes.size), static_cast<std::uint32_t>(uses.size),
                   static_cast<std::uint32_t>(advances.size)});
        if (number == count) {
            for (std::size_t i = 0; i < draft.writes.size; ++i) writes.push(draft.writes.items[i]);
            for (std::size_t i = 0; i < draft.uses.size; ++i) uses.push(draft.uses.items[i]);
            for (std::size_t i = 0; i < draft.advances.size; ++i)
                advances.push(draft.advances.items[i]);
        }
        return static_cast<timing_node>(number);
    }

    constexpr timing_node add(const timing_decision& decision) {
        if (decision.outcomes[0] == decision.outcomes[1]) return decision.outcomes[0];
        const std::uint64_t key =
            mix(mix(1, decision.predicate), std::uint64_t{decision.positions[0]} << 40U |
                                                std::uint64_t{decision.positions[1]} << 32U |
                                                std::uint64_t{decision.outcomes[0]} << 16U |
                                                decision.outcomes[1]);
        return static_cast<timing_node>(decision_bit | decisions.add(key, decision));
    }

    /// Adds the opcodes that another pool has resolved, after this one's.
    template <std::size_t Other>
    constexpr void append(const class_pool<Other>& more) {
        timing_node class_numbers[Other]{};
        timing_node decision_numbers[Other]{};
        const auto renumbered = [&](timing_node node) {
            return node < decision_bit ? class_numbers[node]
                                       : decision_numbers[node - decision_bit];
        };
        for (std::size_t i = 0; i < more.classes.size; ++i) {
            const timing_class& each = more.classes.items[i];
            class_numbers[i] = add({each.status,
                                    each.micro_ops,
                                    {more.writes.items + each.first_write, each.write_count},
                                    {more.uses.items + each.first_use, each.use_count},
                                    {more.advances.items + each.first_advance, each.advance_count}},
                                   more.classes.keys[i]);
        }
        for (std::size_t i = 0; i < more.decisions.size; ++i) {
            timing_decision decision = more.decisions.items[i];
            for (timing_node& outcome : decision.outcomes) outcome = renumbered(outcome);
            decision_numbers[i] = add(decision);
        }
        for (const timing_node root : more.roots) roots.push(renumbered(root));
    }

    constexpr bool overflowed() const {
        return decisions.overflowed || classes.overflowed || writes.overflowed || uses.overflowed ||
               advances.overflowed;
    }
};

} // namespace ctisel::inline v1::detail
