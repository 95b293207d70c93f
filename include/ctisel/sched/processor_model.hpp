// A processor's scheduling model as plain tables, and the questions that they answer.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/model/machine.hpp>
#include <span>
#include <string_view>

namespace ctisel::inline v1 {

inline constexpr std::uint16_t no_resource = UINT16_MAX;
/// In a `write_timing`, this says that no read advance names the write. In an `operand_advance`, it
/// says that the advance applies to any write.
inline constexpr std::uint16_t any_writer = UINT16_MAX;

struct processor_resource {
    std::string_view name;
    std::uint16_t units = 0; ///< For a group, the sum of its members'.
    std::int16_t buffer = -1;
    std::uint16_t super = no_resource;
    std::span<const std::uint16_t> members; ///< Empty unless it is a group.
};

/// One of `processor_model::resources`, held from `acquire` until `release`.
struct resource_use {
    std::uint16_t resource;
    std::uint16_t acquire;
    std::uint16_t release;

    constexpr unsigned cycles() const { return unsigned{release} - acquire; }
};

struct write_timing {
    std::uint16_t latency;
    std::uint16_t writer; ///< A position in `processor_model::writers`, or `any_writer`.
    bool retires_in_order = false;
};

struct operand_advance {
    std::uint16_t use; ///< A position among the instruction's reads.
    std::uint16_t writer;
    std::int16_t cycles;
};

enum class timing_status : std::uint8_t {
    undescribed, ///< The model says nothing, or `unsupported`.
    unresolved,  ///< No alternative of a variant holds.
    described,
};

struct ratio {
    unsigned numerator = 0;
    unsigned denominator = 1;

    friend constexpr bool operator==(ratio a, ratio b) {
        return a.numerator * b.denominator == b.numerator * a.denominator;
    }
    friend constexpr bool operator<(ratio a, ratio b) {
        return a.numerator * b.denominator < b.numerator * a.denominator;
    }
};

/// A scheduling class. Unless it is `described` it has one micro-op, and every latency is 1.
struct instruction_timing {
    timing_status status = timing_status::undescribed;
    unsigned micro_ops = 1;
    std::span<const write_timing> writes;
    std::span<const resource_use> resources; ///< With super-resources and groups added.
    std::span<const operand_advance> advances;

    /// The cycles until the last result is ready.
    constexpr unsigned latency() const {
        unsigned longest = writes.empty() ? 1 : 0;
        for (const write_timing& write : writes)
            if (write.latency > longest) longest = write.latency;
        return longest;
    }

    /// Results beyond the writes, such as flags, take as long as the slowest.
    constexpr write_timing write(std::size_t position) const {
        if (position < writes.size()) return writes[position];
        return {static_cast<std::uint16_t>(latency()), any_writer};
    }

    /// How much later than its start the instruction needs a value from that write.
    constexpr int advance(std::size_t use, write_timing from) const {
        for (const operand_advance& each : advances)
            if (each.use == use && (each.writer == any_writer || each.writer == from.writer))
                return each.cycles;
        return 0;
    }

    /// The cycles for which it holds a resource.
    constexpr unsigned cycles_on(std::size_t resource) const {
        for (const resource_use& use : resources)
            if (use.resource == resource) return use.cycles();
        return 0;
    }
};

/// The cycles from the start of the instruction that writes to the start of the one that reads.
constexpr unsigned operand_latency(write_timing from, const instruction_timing& reader,
                                   std::size_t use) {
    const int cycles = from.latency - reader.advance(use, from);
    return cycles < 0 ? 0 : static_cast<unsigned>(cycles);
}

namespace detail {

struct timing_class {
    timing_status status;
    std::uint8_t write_count;
    std::uint8_t use_count;
    std::uint8_t advance_count;
    std::uint16_t micro_ops;
    std::uint32_t first_write;
    std::uint32_t first_use;
    std::uint32_t first_advance;
};

enum class predicate_test : std::uint8_t { never, same_register, immediate_in, has_form, hook };
using predicate_hook = bool (*)(opcode, std::span<const operand>);

/// The number of a scheduling class or, if `decision_bit` is set, of a decision.
using timing_node = std::uint16_t;
inline constexpr timing_node decision_bit = 0x8000;

struct timing_decision {
    predicate_test kind;
    std::uint8_t positions[2];
    std::uint16_t predicate;
    timing_node outcomes[2]; ///< Where to go if the test fails, and if it holds.
    std::int64_t lowest;
    std::int64_t highest;
    std::uint64_t forms[4]; ///< One bit for each.
    predicate_hook hook;

    constexpr bool holds(opcode code, std::span<const operand> operands) const {
        if (kind == predicate_test::hook) return hook(code, operands);
        if (positions[0] >= operands.size() || positions[1] >= operands.size()) return false;
        const operand& first = operands[positions[0]];
        const operand& second = operands[positions[1]];
        switch (kind) {
        case predicate_test::same_register:
            return first.is_register() && first.kind == second.kind && first.id == second.id;
        case predicate_test::immediate_in:
            return first.kind == operand_kind::immediate && first.value >= lowest &&
                   first.value <= highest;
        case predicate_test::has_form:
            return first.kind == operand_kind::form && first.id < 256 &&
                   ((forms[first.id / 64] >> (first.id % 64)) & 1U) != 0;
        default: return false;
        }
    }
};

struct timing_tables {
    std::span<const timing_node> roots; ///< By opcode.
    std::span<const timing_decision> decisions;
    std::span<const timing_class> classes;
    std::span<const write_timing> writes;
    std::span<const resource_use> uses;
    std::span<const operand_advance> advances;

    /// The number of the class that the answers of `test` lead to.
    template <class Test>
    constexpr std::size_t decide(opcode code, Test test) const {
        if (static_cast<std::size_t>(code) >= roots.size()) return 0;
        detail::timing_node at = roots[static_cast<std::size_t>(code)];
        while (at >= detail::decision_bit) {
            const detail::timing_decision& decision = decisions[at - detail::decision_bit];
            at = decision.outcomes[test(decision) ? 1 : 0];
        }
        return at;
    }
};

} // namespace detail

/// See `ctisel::processor_of` and `ctisel::processors`. Name order compares numbers as numbers.
struct processor_model {
    std::string_view name;
    std::string_view model_name;
    unsigned issue_width = 1;
    unsigned buffer = 0; ///< Micro-ops in flight; 0 if it runs them in order.
    bool is_complete = false;
    std::span<const processor_resource> resources; ///< In name order.
    std::span<const std::string_view> writes;      ///< Those that it describes, in name order.
    std::span<const std::string_view> reads;       ///< The same for reads.
    std::span<const std::string_view> writers;     ///< The target's `valid_writes`.
    std::span<const std::string_view> predicates;  ///< All of the target's.
    detail::timing_tables tables;

    /// The number of distinct timings. Class 0 is undescribed, 1 is unresolved, and 2 costs
    /// nothing.
    constexpr std::size_t class_count() const { return tables.classes.size(); }

    constexpr instruction_timing timing_of_class(std::size_t number) const {
        if (number >= class_count()) return {};
        const detail::timing_class& found = tables.classes[number];
        return {found.status, found.micro_ops,
                tables.writes.subspan(found.first_write, found.write_count),
                tables.uses.subspan(found.first_use, found.use_count),
                tables.advances.subspan(found.first_advance, found.advance_count)};
    }

    /// Resolves variants on an actual instruction. Tests of operands that are not given fail.
    constexpr std::size_t class_of(opcode code, std::span<const operand> operands = {}) const {
        return tables.decide(code,
                             [&](const auto& decision) { return decision.holds(code, operands); });
    }
    constexpr instruction_timing timing(opcode code, std::span<const operand> operands = {}) const {
        return timing_of_class(class_of(code, operands));
    }

    /// Resolves variants by asking `holds(position in predicates)`.
    template <class Holds>
    constexpr instruction_timing timing_if(opcode code, Holds holds) const {
        return timing_of_class(tables.decide(code, [&](const auto& decision) -> bool {
            return holds(std::size_t{decision.predicate});
        }));
    }

    /// The cycles for each instruction in a long run of independent ones.
    constexpr ratio reciprocal_throughput(const instruction_timing& of) const {
        ratio slowest{of.micro_ops, issue_width};
        for (const resource_use& use : of.resources)
            if (const ratio own{use.cycles(), resources[use.resource].units}; slowest < own)
                slowest = own;
        return slowest;
    }

    /// A position in `resources`, or `no_resource`.
    constexpr std::uint16_t find_resource(std::string_view wanted) const {
        for (std::size_t i = 0; i < resources.size(); ++i)
            if (resources[i].name == wanted) return static_cast<std::uint16_t>(i);
        return no_resource;
    }
};

} // namespace ctisel::inline v1
