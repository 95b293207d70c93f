// Estimates how many cycles a block takes, by simulating a processor's pipeline. Every load is
// taken to hit the cache, and no branch to be taken.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/sched/defs_and_uses.hpp>
#include <ctisel/sched/reservation_table.hpp>
#include <ctisel/sched/scheduling.hpp>
#include <span>
#include <string_view>

namespace ctisel::inline v1 {
namespace detail {

/// Instructions enter in order, as the issue width and the buffer allow. Each then starts in the
/// first cycle in which its inputs are ready and older ones have left it its resources.
class pipeline_simulation {
public:
    pipeline_simulation(const machine_tables& machine, const processor_model& processor,
                        std::size_t register_count, arena& memory)
        : machine_(machine), resources_(processor, horizon, memory), slots_{processor.issue_width},
          reorder_buffer_(memory.take<std::uint64_t>(processor.buffer)),
          units_(memory.take<value>(max_register_units)), flags_(memory.take<value>(32)),
          registers_(memory.take<value>(register_count)) {}

    instruction_cycles run(const instruction_view& instruction, const instruction_timing& timing) {
        const implicit_operands state =
            defs_and_uses(machine_, instruction.code, instruction.operands).implicit;
        instruction_cycles at;
        at.dispatched = slots_.first_for(timing.micro_ops);
        // An entry of the buffer is free once the micro-op that last had it has retired.
        if (!reorder_buffer_.empty() && timing.micro_ops != 0)
            raise(at.dispatched,
                  reorder_buffer_[(entered_ + entries_for(timing) - 1) % reorder_buffer_.size()]);
        if (latest_start_ > horizon / 2) raise(at.dispatched, latest_start_ - horizon / 2);

        at.started = at.dispatched;
        wait_for_inputs(at.started, instruction, timing, state);
        const bool keeps_order = timing.write(0).retires_in_order;
        if (keeps_order && finished_in_order_ > timing.latency())
            raise(at.started, finished_in_order_ - timing.latency());
        while (!resources_.fits(timing, at.started)) ++at.started;
        resources_.reserve(timing, at.started);
        slots_.take(reorder_buffer_.empty() ? at.started : at.dispatched, timing.micro_ops);
        raise(latest_start_, at.started);

        at.finished = at.started + timing.latency();
        raise(retired_, at.finished);
        if (keeps_order) finished_in_order_ = at.finished;
        for (std::size_t i = 0; i < entries_for(timing); ++i)
            reorder_buffer_[entered_++ % reorder_buffer_.size()] = retired_;
        if (!reorder_buffer_.empty()) entered_ %= reorder_buffer_.size();
        write_outputs(at.started, instruction, timing, state);
        return at;
    }

    std::uint64_t cycles() const {
        const std::uint64_t issued = slots_.first_for(slots_.width);
        return issued > retired_ ? issued : retired_;
    }

private:
    static constexpr std::size_t horizon = 2048;

    struct value {
        std::uint64_t started = 0;
        write_timing write{0, any_writer};
        bool is_written = false;
    };

    static void raise(std::uint64_t& cycle, std::uint64_t least) {
        if (least > cycle) cycle = least;
    }

    std::size_t entries_for(const instruction_timing& timing) const {
        return timing.micro_ops < reorder_buffer_.size() ? timing.micro_ops
                                                         : reorder_buffer_.size();
    }

    template <class Visit>
    void for_each_value(const operand& named, Visit visit) {
        if (is_virtual(named)) return visit(registers_[named.id]);
        for_each_value(units_of(machine_, named.id, named.register_class), 0, visit);
    }
    template <class Visit>
    void for_each_value(register_set units, std::uint32_t flags, Visit visit) {
        for (const unsigned unit : units) visit(units_[unit]);
        for (const unsigned flag : flag_set{flags}) visit(flags_[flag]);
    }

    void wait_for_inputs(std::uint64_t& start, const instruction_view& instruction,
                         const instruction_timing& timing, const implicit_operands& state) {
        const auto waiting_as = [&](std::size_t use) {
            return [&, use](const value& read) {
                if (read.is_written)
                    raise(start, read.started + operand_latency(read.write, timing, use));
            };
        };
        for_each_timed_input(
            machine_, instruction.code, instruction.operands,
            [&](const operand& input, std::size_t use) { for_each_value(input, waiting_as(use)); });
        for_each_value(state.uses, state.flags_read, waiting_as(implicit_use));
    }

    void write_outputs(std::uint64_t start, const instruction_view& instruction,
                       const instruction_timing& timing, const implicit_operands& state) {
        const auto writing_as = [&](std::size_t write) {
            return [&, write](value& written) { written = {start, timing.write(write), true}; };
        };
        for_each_value(state.defs, state.flags_written,
                       writing_as(machine_[instruction.code].output_count));
        std::size_t write = 0;
        for (const operand& each : instruction.operands)
            if (each.is_register() && each.is_output) for_each_value(each, writing_as(write++));
    }

    const machine_tables& machine_;
    reservation_table resources_;
    issue_slots slots_;
    /// The cycle in which each entry is free again. This is empty for a processor that runs in
    /// order.
    std::span<std::uint64_t> reorder_buffer_;
    std::span<value> units_;
    std::span<value> flags_;
    std::span<value> registers_;
    std::size_t entered_ = 0;
    std::uint64_t retired_ = 0;
    std::uint64_t finished_in_order_ = 0;
    std::uint64_t latest_start_ = 0;
};

} // namespace detail

/// `code` is an `instruction_list`, before or after allocation. The arena needs about 24 KB, 4 KB
/// for each resource, and 16 bytes for each virtual register.
template <class Code>
cycle_estimate estimate_cycles(const machine_tables& machine, const processor_model& processor,
                               const Code& code, const estimate_options& options, arena memory) {
    if (!detail::is_model_for(processor, machine)) return {schedule_error::foreign_processor};
    const auto end =
        static_cast<std::uint32_t>(options.end < code.size() ? options.end : code.size());
    const auto first = static_cast<std::uint32_t>(options.first < end ? options.first : end);
    std::uint32_t last_register = 0;
    for (std::uint32_t i = first; i < end; ++i) {
        if (!detail::code_view(code).is_known(i, machine))
            return {schedule_error::malformed_instruction, i};
        for (const operand& each : code[i].operands)
            if (detail::is_virtual(each) && each.id > last_register) last_register = each.id;
    }
    if (last_register >= memory.bytes_left()) return {schedule_error::out_of_memory};
    detail::pipeline_simulation pipeline(machine, processor, std::size_t{last_register} + 1,
                                         memory);
    if (memory.exhausted()) return {schedule_error::out_of_memory};

    cycle_estimate estimate;
    std::size_t traced = 0;
    for (std::uint32_t round = 0; round < options.iterations; ++round) {
        for (std::uint32_t i = first; i < end; ++i) {
            const instruction_timing timing = processor.timing(code[i].code, code[i].operands);
            instruction_cycles at = pipeline.run(code[i], timing);
            at.instruction = i;
            if (traced < options.trace.size()) options.trace[traced++] = at;
            estimate.micro_ops += timing.micro_ops;
            if (timing.status != timing_status::described) ++estimate.undescribed;
        }
    }
    estimate.cycles = pipeline.cycles();
    estimate.trace = options.trace.first(traced);
    return estimate;
}

/// Gives `write` a line for each record, in pieces: a column for each cycle, then `name(position)`.
/// `=` is a cycle of waiting and `#` one of work; `|` is a result that takes no time.
template <class Write, class Name>
void print_timeline(std::span<const instruction_cycles> trace, Write&& write, Name&& name) {
    std::uint64_t width = 0;
    for (const instruction_cycles& each : trace) {
        const std::uint64_t end = each.finished > each.started ? each.finished : each.started + 1;
        if (end > width) width = end;
    }
    for (std::uint64_t cycle = 0; cycle < width; ++cycle)
        write(std::string_view(&"0123456789"[cycle % 10], 1));
    write(std::string_view("\n"));
    for (const instruction_cycles& each : trace) {
        for (std::uint64_t cycle = 0; cycle < width; ++cycle)
            write(std::string_view(cycle < each.dispatched ? "."
                                   : cycle < each.started  ? "="
                                   : cycle < each.finished ? "#"
                                   : cycle == each.started ? "|"
                                                           : "."));
        write(std::string_view("  "));
        write(std::string_view(name(each.instruction)));
        write(std::string_view("\n"));
    }
}

} // namespace ctisel::inline v1
