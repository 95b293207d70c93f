// The reference interpreter for selected code, before its registers are allocated.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <ctisel/code/code_view.hpp>
#include <ctisel/semantics/interpret/block_walk.hpp>
#include <ctisel/semantics/interpret/reference_processor.hpp>
#include <ctisel/semantics/verify_semantics.hpp>
#include <optional>
#include <span>
#include <utility>
#include <vector>

namespace ctisel::inline v1 {
namespace detail::semantics {

template <class Code>
class code_interpreter {
public:
    code_interpreter(const target_facts& facts, const Code& code, const environment& world)
        : target_(facts.target), code_(code), cpu_(facts, world),
          walk_({code.blocks().begin(), code.blocks().end()}, code.size()) {}

    run_result run() {
        if (code_view(code_).has_stray_block()) end_ = run_end::malformed;
        while (!end_ && next_ < code_.size()) {
            if (const std::optional<taken_edge> edge = walk_.fall_to(next_)) run_phis(*edge);
            if (result_.steps++ >= cpu_.world.step_limit) end_ = run_end::step_limit;
            result_.position = next_++;
            if (!end_) run_instruction(code_[result_.position]);
        }
        result_.end = end_.value_or(run_end::finished);
        result_.memory = std::move(cpu_.world.memory);
        return std::move(result_);
    }

private:
    /// How a value of some type crosses a call.
    struct passing {
        unsigned bits = 0;      ///< Zero if no register holds it.
        unsigned half_bits = 0; ///< Zero unless it takes a pair.
    };

    passing passing_of(type_id type) const {
        const std::size_t number = target_.catalog.types.find(static_cast<std::uint64_t>(type));
        if (number == not_found || target_.goals.types[number].for_calls == absent) return {};
        const goal& way = target_.goals.goals[target_.goals.types[number].for_calls];
        const unsigned bits = target_.catalog.types[number]->bits;
        const bool is_pair = way.kind == goal_kind::register_pair;
        return {bits > max_bits ? 0 : bits,
                is_pair ? target_.registers.classes[way.register_class].bits : 0U};
    }

    void run_instruction(const instruction_view& instruction) {
        const std::span<const operand> operands = instruction.operands;
        if (!is_generic(instruction.code))
            return follow(cpu_.step(instruction.code, operands), operands);
        if (operands.size() < (instruction.code == opcode::implicit_def ? 1U : 2U)) {
            end_ = run_end::malformed;
        } else if (instruction.code == opcode::copy) {
            const std::uint64_t value = cpu_[operands[0]] = std::uint64_t{cpu_[operands[1]]};
            if (!is_virtual(operands[0]) && operands[0].value == current_contents)
                write_pinned(cpu_.world, result_, static_cast<register_unit>(operands[0].id),
                             value);
        } else if (instruction.code == opcode::implicit_def) {
            cpu_[operands[0]] = junk_from(cpu_.world, next_);
        } else if (instruction.code == opcode::argument) {
            receive(operands[0], operands[1]);
        }
    }

    void receive(const operand& into, const operand& which) {
        const auto position = static_cast<std::size_t>(which.value);
        if (position >= cpu_.world.arguments.size()) {
            end_ = run_end::malformed;
        } else {
            deliver(into, cpu_.world.arguments[position], which.id != 0);
        }
    }

    /// Above a narrow value lies what its class promises, or else junk.
    void deliver(const operand& into, typed_value arriving, bool is_high_half) {
        if (into.register_class >= target_.catalog.classes.size) {
            end_ = run_end::malformed;
            return;
        }
        const auto [type, given] = arriving;
        const passing way = passing_of(type);
        const class_model& value_class = *target_.catalog.classes[into.register_class];
        const std::size_t held = value_class.find(type);
        const upper_bits upper =
            held == not_found ? upper_bits::unspecified : value_class.holds[held].upper;
        const unsigned bits = way.half_bits != 0 ? way.half_bits : way.bits;
        const std::uint64_t value = given >> (is_high_half ? way.half_bits : 0) & low_mask(bits);
        if (bits == 0) {
            end_ = run_end::unsupported;
        } else if (upper == upper_bits::sign) {
            cpu_[into] = static_cast<std::uint64_t>(sign_extend(value, bits));
        } else {
            const std::uint64_t junk =
                upper == upper_bits::zeros ? 0 : junk_from(cpu_.world, next_);
            cpu_[into] = value | (junk & ~low_mask(bits));
        }
    }

    void follow(const step_result& step, std::span<const operand> operands) {
        const std::span<const operand> extra = operands.subspan(step.first_extra);
        switch (step.end) {
        case step_end::went_on: break;
        case step_end::branched: return go_to(step.destination);
        case step_end::called: return make_call(step.destination, extra);
        case step_end::tail_called: return make_tail_call(step.destination, extra);
        case step_end::jumped_to_address: return go_to_address(step.destination, extra);
        case step_end::returned: return give_back(extra);
        case step_end::used_table:
            if (step.destination < extra.size()) return go_to(extra[step.destination].id);
            end_ = run_end::out_of_domain;
            break;
        case step_end::trapped: end_ = run_end::trapped; break;
        case step_end::malformed: end_ = run_end::malformed; break;
        default: end_ = run_end::unsupported;
        }
    }

    /// Selected code names only classes, so a class stands for the widest type that calls pass in
    /// it. This gives the types of the outputs or of the inputs.
    std::vector<type_id> types_of(std::span<const operand> registers, bool are_outputs) const {
        std::vector<type_id> types;
        for (std::size_t i = 0; i < registers.size(); ++i) {
            const operand& held = registers[i];
            const bool is_pair = held.value == low_half_of_pair;
            const type_model* widest = no_type;
            for (std::size_t type = 1; type < target_.catalog.types.size; ++type) {
                const type_goals& own = target_.goals.types[type];
                if (own.for_calls == absent) continue;
                const goal& way =
                    target_.goals.goals[are_outputs ? own.for_arrivals : own.for_calls];
                if (way.register_class == held.register_class &&
                    is_pair == (way.kind == goal_kind::register_pair) &&
                    target_.catalog.types[type]->bits > widest->bits)
                    widest = target_.catalog.types[type];
            }
            types.push_back(widest->id);
            if (is_pair) ++i;
        }
        return types;
    }

    /// Reads values of these types from all the registers, or ends the run as malformed.
    std::vector<typed_value> gather(std::span<const operand> registers,
                                    const std::vector<type_id>& types) {
        std::vector<typed_value> values;
        std::size_t used = 0;
        for (const type_id type : types) {
            const passing way = passing_of(type);
            const std::size_t first = std::exchange(used, used + (way.half_bits != 0 ? 2 : 1));
            if (used > registers.size()) break;
            std::uint64_t value = cpu_[registers[first]];
            if (way.half_bits != 0)
                value = (value & low_mask(way.half_bits)) | cpu_[registers[first + 1]]
                                                                << way.half_bits;
            values.push_back({type, value & low_mask(way.bits)});
        }
        if (used != registers.size()) end_ = run_end::malformed;
        return values;
    }

    void give_back(std::span<const operand> registers) {
        end_ = run_end::finished;
        for (const typed_value& each : gather(registers, cpu_.world.result_types))
            result_.returned.push_back(each.bits);
    }

    void make_call(std::uint64_t address, std::span<const operand> extra) {
        const auto count =
            static_cast<std::size_t>(std::ranges::count_if(extra, &operand::is_output));
        const std::span<const operand> outputs = extra.first(count);
        const std::span<const operand> inputs = extra.subspan(count);
        const std::vector<typed_value> arguments = gather(inputs, types_of(inputs, false));
        const std::vector<type_id> types = types_of(outputs, true);
        if (end_) return;
        const run_result callee = run_call(cpu_.world, result_, address, arguments, types);
        if (callee.end != run_end::finished) end_ = callee.end;
        for (std::size_t i = 0, result = 0; i < count && !end_; ++i) {
            const bool is_high_half = i != 0 && outputs[i - 1].value == low_half_of_pair;
            deliver(outputs[i], {types[result], callee.returned[result]}, is_high_half);
            if (is_high_half || outputs[i].value != low_half_of_pair) ++result;
        }
    }

    void make_tail_call(std::uint64_t address, std::span<const operand> inputs) {
        const std::vector<typed_value> arguments = gather(inputs, types_of(inputs, false));
        if (end_) return;
        run_result callee =
            run_call(cpu_.world, result_, address, arguments, cpu_.world.result_types);
        end_ = callee.end;
        result_.returned = std::move(callee.returned);
    }

    void go_to_address(std::uint64_t address, std::span<const operand> labels) {
        const std::uint64_t label = address - first_label_address;
        if (std::ranges::find(labels, label, &operand::id) != labels.end()) return go_to(label);
        end_ = run_end::out_of_domain;
    }

    void go_to(std::uint64_t label) {
        const std::optional<taken_edge> edge = walk_.jump_to(label);
        if (!edge) end_ = run_end::malformed;
        if (edge) run_phis(*edge);
    }

    /// The block's phis all read before any of them writes.
    void run_phis(const taken_edge& edge) {
        next_ = edge.first;
        std::vector<std::pair<operand, std::uint64_t>> arriving;
        for (std::size_t i = edge.first; !end_ && i < edge.end && code_[i].code == opcode::phi;
             ++i) {
            const std::span<const operand> operands = code_[i].operands;
            std::size_t input = 1;
            while (input + 1 < operands.size() && operands[input].id != edge.from) input += 2;
            if (input + 1 >= operands.size()) end_ = run_end::malformed;
            if (!end_) arriving.emplace_back(operands[0], cpu_[operands[input + 1]]);
        }
        for (const auto& [place, value] : arriving) cpu_[place] = value;
    }

    const target_model& target_;
    const Code& code_;
    reference_processor cpu_;
    block_walk walk_;
    std::size_t next_ = 0;
    std::optional<run_end> end_;
    run_result result_;
};

} // namespace detail::semantics

/// Runs what `select` sent to an `instruction_list`, by the meanings of its instructions.
template <class Target, class Code>
run_result interpret_code(const Code& code, const environment& world) {
    using namespace detail::semantics;
    if constexpr (!structure_verdict<Target>::diagnose()) {
        return code_interpreter<Code>(facts_of<Target>, code, world).run();
    } else {
        return {};
    }
}

} // namespace ctisel::inline v1
