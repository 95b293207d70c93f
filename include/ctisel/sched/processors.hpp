// What users can ask about a target's processors.
#pragma once

#include <array>
#include <cstddef>
#include <ctisel/check/instruction_info.hpp>
#include <ctisel/sched/model/check.hpp>
#include <ctisel/sched/model/tables.hpp>
#include <span>
#include <utility>

namespace ctisel::inline v1 {
namespace detail {

/// A model depends on the instructions alone, so asking about it checks no rule.
template <class Target>
constexpr auto judge_models() {
    if constexpr (is_valid<Target, stage::instructions>) {
        return verdict_on<first_finding<Target, stage::scheduling>>{};
    } else {
        return verdict<Target, stage::instructions>{};
    }
}

template <class Target>
using model_verdict = decltype(judge_models<Target>());

template <class Target>
constexpr std::size_t find_model(const term& declared) {
    const sched_declarations& all = sched_declarations_of<Target>;
    if (sched_kind(declared) == sched_word::processor &&
        all.processors.find(declared.name.hash) == not_found)
        return not_found;
    return all.models.find(model_in(declared).name.hash);
}

template <class Target, class Processor>
constexpr processor_model checked_processor() {
    if constexpr (!model_verdict<Target>::diagnose()) {
        constexpr std::size_t model = find_model<Target>(term_of<Processor>);
        if constexpr (required_number<Target, Processor, model>() == model)
            return processor_data<Target, model>::named(term_of<Processor>);
    }
    return {};
}

template <class Target, std::size_t... Number>
constexpr auto list_processors(std::index_sequence<Number...> /*numbers*/) {
    if constexpr (!model_verdict<Target>::diagnose()) {
        constexpr const auto& declared = sched_declarations_of<Target>.processors;
        return std::array<processor_model, sizeof...(Number)>{
            processor_data<Target, find_model<Target>(*declared[Number])>::named(
                *declared[Number])...};
    } else {
        return std::array<processor_model, 0>{};
    }
}

template <class Target>
inline constexpr auto processor_list = list_processors<Target>(
    std::make_index_sequence<sched_declarations_of<Target>.processors.size>());

/// `Operand` is a parameter so that the error names it.
template <class Instruction, fixed_string Operand, word Kind>
constexpr std::size_t timed_position() {
    constexpr const instruction_model& model = instruction_model_of<Instruction>;
    constexpr std::size_t position = model.find_operand(text_of<Operand>);
    constexpr bool is_known = position != not_found && model.operands[position]->kind == Kind;
    static_assert(is_known, "ctisel[unknown-operand]: latency runs from an output to an input, and "
                            "there is none of this name; check its spelling");
    if (!is_known) return 0;
    return Kind == word::out ? position : use_of_operand(model, position);
}

} // namespace detail

/// The tables of one of the target's processors, or of a model that one of them uses.
template <class Target, class Processor>
inline constexpr processor_model processor_of = detail::checked_processor<Target, Processor>();

/// All of the target's processors, in the order listed.
template <class Target>
inline constexpr std::span<const processor_model> processors = detail::processor_list<Target>;

namespace detail {

template <class Target, class Processor, class Instruction>
constexpr instruction_timing checked_timing() {
    if constexpr (!model_verdict<Target>::diagnose()) {
        return processor_of<Target, Processor>.timing_if(
            opcode_of<Target, Instruction>, [](std::size_t /*predicate*/) { return false; });
    } else {
        return {};
    }
}

} // namespace detail

/// An instruction's timing where no test of its operands holds.
template <class Target, class Processor, class Instruction>
inline constexpr instruction_timing timing_of =
    detail::checked_timing<Target, Processor, Instruction>();

/// The cycles from the start of `Writer` until `Reader` can start, if its `Input` is that `Output`.
template <class Target, class Processor, class Writer, fixed_string Output, class Reader,
          fixed_string Input>
inline constexpr unsigned latency_between =
    operand_latency(detail::checked_timing<Target, Processor, Writer>().write(
                        detail::timed_position<Writer, Output, detail::word::out>()),
                    detail::checked_timing<Target, Processor, Reader>(),
                    detail::timed_position<Reader, Input, detail::word::in>());

} // namespace ctisel::inline v1
