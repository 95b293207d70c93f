// Where selected instructions go.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <ctisel/model/machine.hpp>
#include <span>

namespace ctisel::inline v1 {

/// Receives instructions in order. The span is valid during the call only.
template <class Sink>
concept sink = requires(Sink& sink, opcode code, std::span<const operand> operands) {
    sink.emit(code, operands);
};

/// Phis and variadic instructions have any number of operands, so they receive the rest one at a
/// time: `extend` adds one to the latest instruction.
template <class Sink>
concept variadic_sink = sink<Sink> && requires(Sink& sink, operand extra) { sink.extend(extra); };

namespace detail {
template <class Owner, class Emit, class Begin>
void are_of_one_class(Emit Owner::* /*emit*/, Begin Owner::* /*begin*/);
} // namespace detail

/// Lends room for an instruction's operands, which saves copying them. The room is null if the sink
/// has overflowed, and `end_instruction` is then not called. A class that inherits these but has an
/// `emit` of its own does not count, since that would be passed by.
template <class Sink>
concept in_place_sink = sink<Sink> && requires(Sink& sink, opcode code, std::size_t count) {
    { sink.begin_instruction(count) } -> std::same_as<operand*>;
    sink.end_instruction(code, count);
    detail::are_of_one_class(&Sink::emit, &Sink::begin_instruction);
};

/// Learns where each block starts, by the number that labels use for it.
template <class Sink>
concept block_sink =
    sink<Sink> && requires(Sink& sink, std::uint32_t block) { sink.begin_block(block); };

/// Learns which register holds each result of each root. A pair is reported low half first.
template <class Sink, class Node>
concept root_sink = sink<Sink> && requires(Sink& sink, Node root, operand holder) {
    sink.root_value(root, holder);
};

/// Learns where the instructions that follow come from. `select` gives a node's index, and
/// `schedule` and `allocate` give a position in their input.
template <class Sink>
concept origin_sink =
    sink<Sink> && requires(Sink& sink, std::size_t origin) { sink.comes_from(origin); };

struct applied_rule {
    std::size_t node;   ///< The index of the node at the root of its pattern.
    std::uint16_t rule; ///< Its place in `rule_infos<Target>`.
    std::int32_t cost;  ///< Its own, under the objective. These add up to the selection's.
};

/// Learns of each rule in the cover, before the rule emits anything. The rules that make its forms
/// follow it.
template <class Sink>
concept rule_sink =
    sink<Sink> && requires(Sink& sink, applied_rule applied) { sink.rule_applied(applied); };

} // namespace ctisel::inline v1
