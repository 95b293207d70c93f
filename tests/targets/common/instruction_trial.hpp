// One instruction with random operands and a random state: what its meaning says must happen.
#pragma once

#include "targets/common/probe.hpp"
#include "targets/common/register_map.hpp"
#include <algorithm>
#include <csignal>
#include <ctisel/semantics/interpret/reference_processor.hpp>
#include <sstream>

namespace harness {

class instruction_trial {
public:
    static constexpr std::uint32_t label_count = 3;

    processor_state start;

    instruction_trial(const subject& tested, const register_map& registers, std::size_t number,
                      std::vector<operand> operands)
        : tested_(tested), registers_(registers), code_(opcode_at(number)),
          traits_(tested.tables[code_]), operands_(std::move(operands)) {}

    /// False if the operands lead outside the data or have no encoding, so that the trial must be
    /// dropped. The processor runs `encoded_as`: the instruction itself, except to test this test.
    bool prepare(luck& random, opcode encoded_as, opcode trap) {
        choose_state(random);
        return aim_at_data(random) && encode_program(encoded_as, trap) &&
               (!traits_.is_indirect_jump || aim_at_label(random));
    }

    /// Empty if the processor agrees on every bit that the meaning specifies.
    std::string difference(const processor_state& end) const {
        semantics::reference_processor expected = by_meaning(0);
        const semantics::step_result step = expected.step(code_, operands_);
        if (!went_as_meant(step, end))
            return complaint("control", step.destination, end.next_instruction - code_address);
        if (step.end == semantics::step_end::trapped) return {};

        const std::vector<std::uint64_t> wanted = observe(state_of(expected));
        std::vector<std::uint64_t> unspecified(wanted.size());
        for (const std::uint64_t junk : {1U, 2U, 3U}) {
            semantics::reference_processor other = by_meaning(junk);
            other.step(code_, operands_);
            const std::vector<std::uint64_t> seen = observe(state_of(other));
            for (std::size_t i = 0; i < seen.size(); ++i) unspecified[i] |= seen[i] ^ wanted[i];
        }
        const std::vector<std::uint64_t> seen = observe(end);
        const std::size_t flags = registers_.units.size();
        for (std::size_t i = 0; i < seen.size(); ++i)
            if (((seen[i] ^ wanted[i]) & ~unspecified[i]) != 0)
                return complaint(i < flags    ? "unit " + std::to_string(registers_.units[i])
                                 : i == flags ? "flags"
                                              : "memory",
                                 wanted[i], seen[i]);
        return {};
    }

private:
    static constexpr std::uint64_t middle = data_address + 32;
    static constexpr std::uint64_t landing = code_address + 240; ///< Where calls and returns go.

    std::uint64_t entry() const { return landing | tested_.isa.code_address_bits; }

    bool goes_away() const { return traits_.is_call || traits_.is_return; }
    bool can_set(const operand& input) const {
        return input.is_register() && !input.is_output && !registers_.is_float(input.id) &&
               !tested_.tables.reserved.contains(static_cast<register_unit>(input.id));
    }

    bool is_sign_extended(std::size_t holder) const {
        return tested_.facts.target.catalog.classes[holder]->holds[0].upper == upper_bits::sign;
    }
    /// A pseudo that names the stack pointer and stores nothing may use the stack as scratch.
    bool borrows_stack() const {
        return !traits_.may_store &&
               tested_.tables.implicit_of(traits_).uses.contains(registers_.stack_pointer);
    }

    void choose_state(luck& random) {
        for (const register_unit unit : registers_.units)
            registers_.in(start, unit) = random.value() & registers_.mask(unit);
        start.stack_pointer = middle;
        start.flags = random.bits();
        start.data.fill(goes_away() ? entry() : random.value());
        const bool names_callee =
            goes_away() && !operands_.empty() && operands_[0].kind == operand_kind::symbol;
        symbol_ = names_callee ? entry() : middle;
        for (const operand& each : operands_)
            if (tested_.isa.boxes_floats && each.is_register() && registers_.is_float(each.id) &&
                tested_.tables.classes[each.register_class].bits == 32)
                registers_.in(start, each.id) |= ~low_mask(32);
        // A comparison with memory would otherwise seldom find the two equal.
        for (const operand& each : operands_)
            if (traits_.has_side_effects && !goes_away() && can_set(each) && random.one_in(2))
                registers_.in(start, each.id) = start.data[0] & registers_.mask(each.id);
        for (const operand& each : operands_)
            if (can_set(each) && is_sign_extended(each.register_class))
                registers_.in(start, each.id) = static_cast<std::uint64_t>(canonical_constant(
                    static_cast<std::int64_t>(registers_.in(start, each.id)), 32));
        if (traits_.is_return && registers_.link != absent)
            registers_.in(start, registers_.link) = entry();
        if (traits_.is_variadic && !operands_.empty() && can_set(operands_[traits_.output_count]))
            registers_.in(start, operands_[traits_.output_count].id) =
                goes_away() ? entry() : random.below(label_count);
    }

    /// Adjusts one operand until the meaning says that the instruction stays within the probe.
    bool aim_at_data(luck& random) {
        // What has a side effect may be atomic, and then needs an aligned address.
        const bool is_aligned = goes_away() || traits_.has_side_effects || tested_.isa.is_bare();
        const std::uint64_t wanted = middle + (is_aligned ? 0 : random.below(4) / 3);
        const auto miss = [&]() -> std::uint64_t {
            const semantics::step_result step = by_meaning(0).step(code_, operands_);
            for (const std::uint64_t address : step.addresses)
                if (address - data_address > sizeof start.data - 8 ||
                    (is_aligned && address % (tested_.isa.register_bits / 8) != 0))
                    return wanted - address;
            if (step.end == semantics::step_end::used_table)
                return step.destination < label_count ? 0 : 1;
            const bool calls = step.end == semantics::step_end::called ||
                               step.end == semantics::step_end::tail_called;
            return calls ? entry() - step.destination : 0;
        };
        const std::uint64_t gap = miss();
        if (gap == 0) return true;
        for (std::size_t i = operands_.size(); i-- > 0;) {
            operand& each = operands_[i];
            if (each.kind == operand_kind::frame_slot) {
                each.value = canonical_constant(each.value + static_cast<std::int64_t>(gap), 32);
                return miss() == 0;
            }
            if (each.kind == operand_kind::symbol) {
                symbol_ += gap;
                return miss() == 0;
            }
            if (!can_set(each)) continue;
            std::uint64_t& value = registers_.in(start, each.id);
            const std::uint64_t before = value;
            for (const unsigned scale : {1U, 2U, 4U, 8U}) {
                value = (before + gap / scale) & registers_.mask(each.id);
                if (gap % scale == 0 && miss() == 0) return true;
            }
            value = before;
        }
        return false;
    }

    bool aim_at_label(luck& random) {
        if (!can_set(operands_[0])) return false;
        registers_.in(start, operands_[0].id) =
            code_address + blocks_[2 + random.below(label_count)];
        return true;
    }

    /// A meaning has a number in place of the address of a label.
    void resolve_label_address(processor_state& meant) const {
        if (traits_.is_terminator || operands_.size() != 2 ||
            operands_[1].kind != operand_kind::label)
            return;
        std::uint64_t& result = registers_.in(meant, operands_[0].id);
        result = code_address + blocks_.at((result & registers_.mask(operands_[0].id)) -
                                           semantics::first_label_address);
    }

    /// Where the processor stops tells where control went: every way out ends in a trap.
    bool encode_program(opcode encoded_as, opcode trap) {
        code program;
        program.begin_block(0);
        program.emit(encoded_as, operands_);
        for (std::uint32_t label = 1; label <= label_count + 1; ++label) {
            program.begin_block(label);
            program.emit(trap, {});
        }
        binary encoded = tested_.encode(program);
        if (!encoded.outcome) return false;
        for (const relocation& reference : encoded.relocations)
            if (!apply_relocation(reference, encoded.bytes, code_address, symbol_)) return false;
        if (encoded.bytes.size() > landing - code_address) throw std::runtime_error("long code");
        blocks_ = encoded.block_offsets;
        std::ranges::copy(encoded.bytes, start.code.begin());
        std::copy(encoded.bytes.begin() + blocks_[1], encoded.bytes.begin() + blocks_[2],
                  start.code.begin() + (landing - code_address));
        return true;
    }

    /// Block 1 follows the instruction, and the labels are those after it.
    bool went_as_meant(const semantics::step_result& step, const processor_state& end) const {
        using enum semantics::step_end;
        const std::uint64_t stop = end.next_instruction - code_address;
        if (end.signal != SIGILL && end.signal != SIGFPE && end.signal != SIGTRAP) return false;
        switch (step.end) {
        case went_on: return stop == blocks_[1];
        case trapped: return stop < blocks_[1];
        case branched: return stop == blocks_.at(step.destination);
        case used_table: return stop == blocks_.at(step.destination + 2);
        case jumped_to_address: return end.next_instruction == step.destination;
        case called:
        case tail_called:
        case returned: return end.next_instruction == landing;
        default: return false;
        }
    }

    semantics::reference_processor by_meaning(std::uint64_t junk) const {
        semantics::reference_processor processor(
            tested_.facts, {.first_symbol = symbol_, .first_slot = middle, .junk = junk});
        for (const register_unit unit : registers_.units)
            processor.world.registers[unit] = registers_.in(start, unit);
        registers_.for_each_flag([&](std::size_t own, unsigned bit) {
            processor.flags |= static_cast<std::uint32_t>((start.flags >> bit & 1U) << own);
        });
        for (std::size_t i = 0; i < start.data.size(); ++i)
            processor.world.memory.store(data_address + 8 * i, 8, start.data[i]);
        return processor;
    }

    processor_state state_of(semantics::reference_processor& processor) const {
        processor_state state;
        for (const register_unit unit : registers_.units)
            registers_.in(state, unit) = processor.world.registers[unit];
        registers_.for_each_flag([&](std::size_t own, unsigned bit) {
            state.flags |= std::uint64_t{processor.flags >> own & 1U} << bit;
        });
        for (std::size_t i = 0; i < state.data.size(); ++i)
            state.data[i] = processor.world.memory.load(data_address + 8 * i, 8);
        resolve_label_address(state);
        return state;
    }

    /// The registers, the flags and the data. The convention, not the meaning, says where a call
    /// keeps its return address, so that is left out.
    std::vector<std::uint64_t> observe(processor_state state) const {
        const bool uses_stack = goes_away() && registers_.link == absent;
        if (goes_away())
            registers_.in(state, uses_stack ? registers_.stack_pointer : registers_.link) = 0;
        std::vector<std::uint64_t> words;
        words.reserve(registers_.units.size() + 1 + state.data.size());
        for (const register_unit unit : registers_.units)
            words.push_back(registers_.in(state, unit) & registers_.mask(unit));
        words.push_back(0);
        registers_.for_each_flag(
            [&](std::size_t, unsigned bit) { words.back() |= state.flags & 1U << bit; });
        if (borrows_stack()) std::fill_n(state.data.begin(), (middle - data_address) / 8, 0);
        if (!uses_stack) words.insert(words.end(), state.data.begin(), state.data.end());
        return words;
    }

    std::string complaint(const std::string& what, std::uint64_t meant, std::uint64_t seen) const {
        code alone;
        alone.emit(code_, operands_);
        std::ostringstream words;
        words << what << std::hex << " is " << seen << ", not " << meant << ", after "
              << tested_.print(alone, ".L") << "  with flags " << start.flags << ", data "
              << start.data[0] << " and inputs";
        for (const operand& each : operands_)
            if (each.is_register() && !each.is_output)
                words << ' ' << registers_.in(start, each.id);
        return words.str();
    }

    const subject& tested_;
    const register_map& registers_;
    opcode code_;
    const instruction_traits& traits_;
    std::vector<operand> operands_;
    std::uint64_t symbol_ = 0;
    std::vector<std::uint32_t> blocks_;
};

/// Instructions by number: the one whose meaning is used, and the one whose bytes are run.
struct pairing {
    std::size_t meant;
    std::size_t encoded;
};

/// For each pairing, the first difference between the processor and the meaning; else nothing.
inline std::vector<std::string> compare_with_processor(const subject& tested,
                                                       const std::vector<pairing>& pairings,
                                                       std::size_t count, std::uint64_t seed) {
    const register_map registers(tested);
    const opcode trap = trap_of(tested);
    luck random(seed);
    const register_set readable = registers.hardwired | register_set::of(registers.stack_pointer);
    operand_source source(tested, random,
                          {.unread = tested.tables.reserved - readable,
                           .unwritten = tested.tables.reserved,
                           .first_label = 2,
                           .label_count = instruction_trial::label_count});
    std::vector<instruction_trial> trials;
    std::vector<processor_state> starts;
    for (const auto [meant, encoded] : pairings) {
        for (std::size_t found = 0, tries = 0; found < count; ++tries) {
            if (tries == 100 * count)
                throw std::runtime_error(
                    "cannot run " +
                    std::string(tested.facts.target.instructions[meant]->name.view()));
            instruction_trial trial(tested, registers, meant, source.draw(meant));
            if (!trial.prepare(random, opcode_at(encoded), trap)) continue;
            starts.push_back(trial.start);
            trials.push_back(std::move(trial));
            ++found;
        }
    }
    const std::vector<processor_state> ends = run_on_processor(tested.isa, std::move(starts));
    std::vector<std::string> differences(pairings.size());
    for (std::size_t i = 0; i < trials.size(); ++i)
        if (std::string& first = differences[i / count]; first.empty())
            first = trials[i].difference(ends[i]);
    return differences;
}

} // namespace harness
