// Reorders selected code for a processor, before its registers are allocated. Each block is cut
// into regions at the instructions that nothing may cross, and each region is list-scheduled alone.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/code/code_view.hpp>
#include <ctisel/code/sink.hpp>
#include <ctisel/sched/list_scheduler.hpp>
#include <ctisel/sched/scheduling.hpp>
#include <span>

namespace ctisel::inline v1 {
namespace detail {

template <class Code, class Sink>
class function_scheduler {
public:
    function_scheduler(const machine_tables& machine, const processor_model& processor,
                       const Code& code, const schedule_options& options, Sink& out, arena& memory)
        : machine_(machine), code_(code), out_(out), register_count_(options.register_count),
          is_written_(memory.take<bool>(register_count_)),
          pressure_(machine, options.reserved, register_count_, memory),
          graph_(machine, processor, options.reorders_loads, register_count_, memory),
          scheduler_(processor, pressure_, memory) {}

    scheduled run() {
        for (std::uint32_t i = 0; i < code_.size(); ++i) {
            if (const schedule_error error = check(i); error != schedule_error::none)
                return {error, i};
            pressure_.count_uses(code_[i].operands);
        }
        const code_view view(code_);
        for (std::uint32_t id = 0; id < view.block_count(); ++id) {
            const index_range range = view.instructions_of(id);
            if (!view.is_valid(range))
                return {schedule_error::malformed_instruction,
                        range.first <= view.size() ? range.first : 0};
        }
        std::uint32_t first = 0;
        for (const block_start& block : code_.blocks()) {
            schedule_block(first, block.first);
            if constexpr (block_sink<Sink>) out_.begin_block(block.label);
            first = block.first;
        }
        schedule_block(first, code_.size());
        if constexpr (requires { out_.overflowed(); }) {
            if (out_.overflowed()) return {schedule_error::sink_overflow};
        }
        return {schedule_error::none, 0, moved_};
    }

private:
    schedule_error check(std::uint32_t at) {
        if (!code_view(code_).is_known(at, machine_)) return schedule_error::malformed_instruction;
        for (const operand& each : code_[at].operands) {
            if (!is_virtual(each)) continue;
            if (each.id >= register_count_) return schedule_error::malformed_instruction;
            if (each.is_output && is_written_[each.id]) return schedule_error::not_ssa;
            is_written_[each.id] |= each.is_output;
        }
        return schedule_error::none;
    }

    implicit_operands state_of(std::size_t at) const {
        return defs_and_uses(machine_, code_[at].code, code_[at].operands).implicit;
    }

    /// Nothing moves across these. A comparison stays with its branch, as processors fuse the two.
    bool is_barrier(std::size_t at, std::size_t end) const {
        const opcode code = code_[at].code;
        return code == opcode::phi || code == opcode::argument || machine_[code].is_terminator ||
               machine_[code].is_call ||
               (at + 1 < end && machine_[code_[at + 1].code].is_terminator &&
                (state_of(at).flags_written & state_of(at + 1).flags_read) != 0);
    }

    void schedule_block(std::size_t first, std::size_t end) {
        pressure_.start_block();
        for (std::size_t i = first; i < end; ++i)
            pressure_.find_live_ins(code_[i].code, code_[i].operands);
        while (first < end) {
            std::size_t stop = first;
            while (stop < end && stop - first < region_size && !is_barrier(stop, end)) ++stop;
            if (stop - first > 1) {
                const implicit_operands next = stop < end ? state_of(stop) : implicit_operands{};
                schedule_region(first, stop, next.flags_written & ~next.flags_read);
                first = stop;
            } else {
                pressure_.take(code_[first].code, code_[first].operands);
                emit(first++);
            }
        }
    }

    void schedule_region(std::size_t first, std::size_t end, std::uint32_t dead_flags) {
        graph_.clear();
        for (std::size_t i = first; i < end; ++i) graph_.add(code_[i].code, code_[i].operands);
        graph_.finish(dead_flags);
        std::size_t place = 0;
        for (const std::uint8_t node : scheduler_.run(graph_.nodes())) {
            emit(first + node);
            if (node != place++) ++moved_;
        }
    }

    void emit(std::size_t position) {
        if constexpr (origin_sink<Sink>) out_.comes_from(position);
        out_.emit(code_[position].code, code_[position].operands);
    }

    const machine_tables& machine_;
    const Code& code_;
    Sink& out_;
    std::uint32_t register_count_;
    std::span<bool> is_written_;
    register_pressure pressure_;
    dependence_graph graph_;
    list_scheduler scheduler_;
    std::uint32_t moved_ = 0;
};

} // namespace detail

/// Sends `code`, an `instruction_list` in SSA form, to `out` with each block reordered. The arena
/// needs about 24 KB, 24 bytes for each virtual register and 256 for each resource. On an error
/// the sink has received nothing, unless it overflowed.
template <class Code, sink Sink>
scheduled schedule(const machine_tables& machine, const processor_model& processor,
                   const Code& code, const schedule_options& options, Sink& out, arena memory) {
    if (!detail::is_model_for(processor, machine)) return {schedule_error::foreign_processor};
    detail::function_scheduler<Code, Sink> scheduler(machine, processor, code, options, out,
                                                     memory);
    return memory.exhausted() ? scheduled{schedule_error::out_of_memory} : scheduler.run();
}

} // namespace ctisel::inline v1
