// Runs one x86-64 instruction, with random operands, on this machine and by its meaning.
#pragma once

#include "semantics/native_cpu.hpp"
#include <algorithm>
#include <ctisel/backend/encode.hpp>
#include <ctisel/ctisel.hpp>
#include <ctisel/semantics.hpp>
#include <ctisel/targets/x86_64/instruction_set.hpp>
#include <random>
#include <sstream>
#include <string>

namespace native {

using namespace ctisel;
using namespace ctisel::detail;
using namespace ctisel::detail::semantics;
using x86 = x86_64::instruction_set;

inline constexpr const target_model& model = model_of<x86>;
inline constexpr register_unit first_general = unit_of<x86, "rax">;
inline constexpr register_unit first_vector = unit_of<x86, "xmm0">;

class instruction_trial {
public:
    instruction_trial(cpu& machine, std::mt19937_64& random, std::size_t number)
        : machine_(machine), random_(random), instruction_(*model.instructions[number]),
          code_(static_cast<opcode>(number + generic_opcode_count)),
          traits_(ctisel::tables<x86>[code_]) {}

    /// False if the random operands lead outside the data, so that the trial must be dropped.
    /// The processor runs `encoded_as`, which is the instruction itself except to test this test.
    bool prepare(opcode encoded_as) {
        choose_operands();
        choose_state();
        if (!aim_at_data()) return false;
        encode_program(encoded_as);
        return true;
    }

    /// Empty if the two agree on every bit that the meaning specifies.
    std::string difference() {
        reference_processor expected = by_meaning(0);
        const step_result step = expected.step(code_, operands_);
        const state actual = cpu::run(start_);
        if (!went_as_meant(step, actual))
            return complaint("control", 0, actual.next_instruction - address(0));
        if (step.end == step_end::trapped) return {};

        // The convention, not the meaning, says what calls and returns do to the stack.
        const bool uses_stack = traits_.is_call || traits_.is_return;
        const auto wanted = observe(expected);
        std::vector<std::uint64_t> unspecified(wanted.size());
        for (const std::uint64_t junk : {1U, 2U, 3U}) {
            reference_processor other = by_meaning(junk);
            other.step(code_, operands_);
            const auto seen = observe(other);
            for (std::size_t i = 0; i < seen.size(); ++i) unspecified[i] |= seen[i] ^ wanted[i];
        }
        const auto seen = observe(actual);
        for (std::size_t i = 0; i < seen.size(); ++i)
            if (((seen[i] ^ wanted[i]) & ~unspecified[i]) != 0 &&
                !(uses_stack && (i == 4 || i > 32)))
                return complaint(i < 32    ? "register " + std::to_string(i)
                                 : i == 32 ? "flags"
                                           : "memory",
                                 wanted[i], seen[i]);
        return {};
    }

private:
    static constexpr std::size_t data_start = cpu::page_size;
    static constexpr std::size_t data_size = 48;
    static constexpr std::size_t landing = 256; ///< Where calls and returns go.
    static constexpr std::uint32_t label_count = 3;

    std::uint64_t address(std::size_t offset) const {
        return reinterpret_cast<std::uintptr_t>(machine_.pages) + offset;
    }

    /// Integer edges, float edges, values already in use, and noise.
    std::uint64_t interesting() {
        const std::uint64_t luck = random_();
        const unsigned bits = random_() % 2 == 0 ? 32 : 64;
        const float_format& format = format_of(bits);
        const std::uint64_t above = luck & ~low_mask(bits);
        const std::uint64_t nudge = random_() % 3 - 1;
        switch (random_() % 9) {
        case 0: return above | (nudge & low_mask(bits));
        case 1: return above | luck % 70;
        case 2: return (above | top_bit(bits)) + nudge;
        case 3: return (std::uint64_t{1} << luck % 64) + nudge;
        case 4: return (luck & format.sign) | (format.infinity + nudge);
        case 5:
            return (luck & format.sign) |
                   (format.power_of_two(static_cast<int>(luck % 68) - 2) + nudge);
        case 6:
            return format.multiply(format.from_integer(luck % 64 - 32, true),
                                   format.power_of_two(-2));
        case 7: return favourite_;
        default: return luck;
        }
    }

    std::int64_t immediate_for(const operand_model& declared) {
        while (true) {
            const std::uint64_t luck = random_();
            const std::int64_t value =
                luck % 8 == 0 ? declared.lowest
                : luck % 8 == 1
                    ? declared.highest
                    : sign_extend(static_cast<std::int64_t>(interesting()), 8U << (luck >> 8U) % 4);
            if (admits(declared, value)) return value;
        }
    }

    register_unit pick(const class_model& holder, register_set taken) {
        const register_set free = model.registers.classes[model.catalog.number_of(holder)].units -
                                  model.registers.reserved - taken;
        while (true)
            if (const auto unit = static_cast<register_unit>(random_() % 32); free.contains(unit))
                return unit;
    }

    operand operand_for(const operand_model& declared, register_set taken) {
        operand made{kind_of(declared), absent, declared.kind == word::out};
        if (declared.is_register()) {
            made.kind = operand_kind::physical_register;
            made.register_class =
                static_cast<std::uint8_t>(model.catalog.number_of(*declared.holder));
            made.id = declared.fixed.empty() ? pick(*declared.holder, taken)
                                             : model.registers.named(declared.fixed).unit;
        } else if (made.kind == operand_kind::form) {
            do made.id = static_cast<std::uint32_t>(random_() % model.members.forms.size);
            while (model.members.forms[made.id]->produces->name != declared.holder->name);
        } else if (made.kind == operand_kind::immediate) {
            made.value = immediate_for(declared);
        } else if (made.kind == operand_kind::label) {
            made.id = static_cast<std::uint32_t>(1 + random_() % label_count);
        }
        return made;
    }

    /// Inputs may share a register with one another, and with any output but an early one.
    void choose_operands() {
        favourite_ = interesting();
        register_set outputs;
        register_set early;
        for (const operand_model* declared : instruction_.operands) {
            const operand made =
                operand_for(*declared, declared->kind == word::out ? outputs : early);
            if (made.is_output) outputs |= register_set::of(made.id);
            if (declared->early_clobber) early |= register_set::of(made.id);
            operands_.push_back(made);
        }
        for (std::size_t i = 0; i < instruction_.operands.size; ++i) {
            const text& tie = instruction_.operands[i]->tied_to;
            if (!tie.empty()) operands_[i].id = operands_[instruction_.find_operand(tie)].id;
        }
        for (std::size_t i = 0; i < operands_.size(); ++i) {
            if (operands_[i].kind != operand_kind::form) continue;
            operands_[i].value = static_cast<std::int64_t>(operands_.size());
            for (const operand_model* own : model.members.forms[operands_[i].id]->operands)
                operands_.push_back(operand_for(*own, early));
        }
    }

    void choose_state() {
        for (std::uint64_t& value : start_.general) value = interesting();
        for (std::uint64_t& value : start_.vector) value = interesting();
        start_.flags = random_();
        start_.general[4] = address(data_start + 16);
        start_.next_instruction = address(0);
        const bool goes_away = traits_.is_call || traits_.is_return;
        in_memory_ = goes_away ? address(landing) : interesting();
        for (std::size_t i = 0; i < data_size; i += 8)
            std::memcpy(machine_.pages + data_start + i, &in_memory_, 8);
        symbol_ = goes_away && operands_.size() == 1 ? address(landing) : address(data_start + 16);
        if (!traits_.is_variadic || operands_.empty()) return;
        const operand& chooser = operands_[instruction_.output_count];
        if (chooser.is_register())
            start_.general[chooser.id - first_general] =
                goes_away ? address(landing) : random_() % label_count;
        for (std::uint32_t label = 1; !goes_away && label <= label_count; ++label)
            operands_.push_back({operand_kind::label, absent, false, label});
    }

    /// Adjusts a register of the addressing mode until the meaning says that it hits the data.
    bool aim_at_data() {
        const std::uint64_t wanted =
            address(data_start + 16 + (traits_.is_call ? 0 : random_() % 4 / 3));
        const auto miss = [&]() -> std::uint64_t {
            const step_result step = by_meaning(0).step(code_, operands_);
            if (step.addresses.empty() || step.addresses[0] - address(data_start) <= data_size - 8)
                return 0;
            return wanted - step.addresses[0];
        };
        const std::uint64_t gap = miss();
        const std::size_t first_of_form = instruction_.operands.size;
        if (gap == 0)
            return !traits_.is_call ||
                   by_meaning(0).step(code_, operands_).destination == address(landing);
        if (first_of_form == operands_.size()) return false;
        operand& base = operands_[first_of_form];
        if (!base.is_register()) {
            base.value += static_cast<std::int64_t>(gap);
            return base.kind == operand_kind::frame_slot && gap + (1U << 30U) < 1U << 31U;
        }
        std::uint64_t& value = start_.general[base.id - first_general];
        const std::uint64_t before = value;
        return std::ranges::any_of(std::array{1U, 2U, 4U, 8U}, [&](unsigned scale) {
            value = before + gap / scale;
            return gap % scale == 0 && miss() == 0;
        });
    }

    /// Where the processor stops tells where control went: every way out ends in UD2.
    void encode_program(opcode encoded_as) {
        instruction_list<16> program;
        program.begin_block(0);
        program.emit(encoded_as, operands_);
        program.emit(opcode_of<x86, x86_64::UD2>, {});
        for (std::uint32_t label = 1; label <= label_count; ++label) {
            program.begin_block(label);
            program.emit(opcode_of<x86, x86_64::UD2>, {});
        }
        std::array<std::byte, 1024> memory{};
        std::array<relocation, 1> reference{};
        const std::span bytes(reinterpret_cast<std::byte*>(machine_.pages), landing);
        const encoded result = encode<x86>(program, bytes, reference, arena(memory), blocks_);
        is_encoded_ = result && (result.relocation_count == 0 ||
                                 apply_relocation(reference[0], bytes, address(0), symbol_));
        std::memcpy(machine_.pages + (is_encoded_ ? landing : 0), "\x0f\x0b", 2);
    }

    bool went_as_meant(const step_result& step, const state& actual) const {
        const std::uint64_t stop = actual.next_instruction - address(0);
        const std::uint64_t end = blocks_[1] - 2;
        if (!is_encoded_ || (actual.signal != SIGILL && actual.signal != SIGFPE)) return false;
        switch (step.end) {
        case step_end::went_on: return stop == end;
        case step_end::trapped: return stop < end;
        case step_end::branched: return stop == blocks_.at(step.destination);
        case step_end::used_table: return stop == blocks_.at(step.destination + 1);
        case step_end::called: return actual.next_instruction == step.destination;
        case step_end::returned: return stop == landing;
        default: return false;
        }
    }

    /// Calls `visit(bit in the model, bit in RFLAGS)` for each flag.
    static void for_each_flag(const auto& visit) {
        for (const auto& [name, bit] :
             {std::pair{"CF", 0U}, {"PF", 2U}, {"ZF", 6U}, {"SF", 7U}, {"OF", 11U}})
            visit(model.catalog.flags.find(make_text(name).hash), bit);
    }

    reference_processor by_meaning(std::uint64_t junk) const {
        reference_processor processor(
            facts_of<x86>,
            {.first_symbol = symbol_, .first_slot = start_.general[4], .junk = junk});
        for (std::size_t i = 0; i < 16; ++i) {
            processor.world.registers[static_cast<register_unit>(first_general + i)] =
                start_.general[i];
            processor.world.registers[static_cast<register_unit>(first_vector + i)] =
                start_.vector[i];
        }
        for_each_flag([&](std::size_t own, unsigned bit) {
            processor.flags |= static_cast<std::uint32_t>((start_.flags >> bit & 1U) << own);
        });
        for (std::size_t i = 0; i < data_size; i += 8)
            processor.world.memory.store(address(data_start + i), 8, in_memory_);
        return processor;
    }

    /// The 32 registers, the flags, and the words of the data.
    std::vector<std::uint64_t> observe(reference_processor& processor) const {
        std::vector<std::uint64_t> words;
        for (const register_unit first : {first_general, first_vector})
            for (std::size_t i = 0; i < 16; ++i)
                words.push_back(processor.world.registers[static_cast<register_unit>(first + i)]);
        words.push_back(0);
        for_each_flag([&](std::size_t own, unsigned bit) {
            words.back() |= (processor.flags >> own & 1U) << bit;
        });
        for (std::size_t i = 0; i < data_size; i += 8)
            words.push_back(processor.world.memory.load(address(data_start + i), 8));
        return words;
    }

    std::vector<std::uint64_t> observe(const state& actual) const {
        std::vector<std::uint64_t> words(actual.general.begin(), actual.general.end());
        words.insert(words.end(), actual.vector.begin(), actual.vector.end());
        words.push_back(0);
        for_each_flag([&](std::size_t, unsigned bit) { words.back() |= actual.flags & 1U << bit; });
        for (std::size_t i = 0; i < data_size; i += 8)
            std::memcpy(&words.emplace_back(), machine_.pages + data_start + i, 8);
        return words;
    }

    std::string complaint(const std::string& what, std::uint64_t meant,
                          std::uint64_t actual) const {
        std::ostringstream words;
        words << instruction_.name.view() << ": " << what << std::hex << " is " << actual
              << ", not " << meant << "; operands";
        for (const operand& each : operands_) {
            words << ' ' << each.id << '=';
            if (!each.is_register())
                words << each.value;
            else
                words << (each.id - first_general < 16 ? start_.general[each.id - first_general]
                                                       : start_.vector[each.id - first_vector]);
        }
        return words.str();
    }

    cpu& machine_;
    std::mt19937_64& random_;
    const instruction_model& instruction_;
    opcode code_;
    const instruction_traits& traits_;
    std::vector<operand> operands_;
    state start_;
    std::uint64_t in_memory_ = 0; ///< Every word of the data starts as this.
    std::uint64_t favourite_ = 0;
    std::uint64_t symbol_ = 0;
    std::array<std::uint32_t, label_count + 1> blocks_{};
    bool is_encoded_ = false;
};

} // namespace native
