// Takes the allocator's output. It encodes each instruction at once, and notes where the frame
// changes and where each of the user's numbers starts.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/code/arena_list.hpp>
#include <ctisel/compile/allocated_list.hpp>
#include <ctisel/compile/compiled.hpp>
#include <ctisel/support/containers.hpp>
#include <span>

namespace ctisel::inline v1::detail {

/// `Encoder` is an `encoding_sink`, and `Parts` is a `compile_parts`.
template <class Encoder, class Parts, bool MayMark, bool MayDivert>
class output_sink {
public:
    Encoder encoder;
    bounded_list<frame_event> events;
    bounded_list<code_mark> marks;
    std::span<const std::uint32_t> node_marks{}; ///< If these are given, `marks` is filled.
    arena_list* listing = nullptr;               ///< If this is given, it gets the code too.
    allocated_list* diverted = nullptr;          ///< While this is given, it alone gets everything.
    /// The input that gave the output's instruction at position `blamed`, or the first that failed.
    std::uint32_t blamed = 0;
    std::uint32_t culprit = 0;

    output_sink(const arena_list& input, std::span<std::byte> bytes,
                std::span<relocation> relocations, std::span<frame_event> event_room,
                std::span<code_mark> mark_room, arena memory)
        : encoder(bytes, relocations, memory), events(list_in(event_room)),
          marks(list_in(mark_room)), input_(input) {}

    void emit(opcode code, std::span<const operand> operands) {
        if (is_diverted()) return diverted->emit(code, operands);
        if (is_listing()) list(code, operands);
        encoder.emit(code, operands);
    }
    void extend(const operand& extra) {
        if (is_diverted()) return diverted->extend(extra);
        if (is_listing()) listing->extend(extra);
        encoder.extend(extra);
    }
    void begin_block(std::uint32_t label) {
        if (is_diverted()) return diverted->begin_block(label);
        if (is_listing()) listing->begin_block(label);
        encoder.begin_block(label);
    }
    [[gnu::always_inline]] operand* begin_instruction(std::size_t most_operands) {
        if (is_diverted()) [[unlikely]]
            return begin_diverted(most_operands);
        operand* const room = encoder.begin_instruction(most_operands);
        if (Parts::has_printer) room_ = room;
        return room;
    }
    [[gnu::always_inline]] void end_instruction(opcode code, std::size_t operand_count) {
        if (is_diverted()) [[unlikely]]
            return end_diverted(code, operand_count);
        if (is_listing()) list(code, {room_, operand_count});
        encoder.end_instruction(code, operand_count);
    }

    [[gnu::noinline]] void frame_changed(frame_event event)
        requires Parts::has_frame_events
    {
        if (is_diverted()) return diverted->frame_changed(event);
        event.offset = encoder.first_offset();
        events.push(event);
    }
    [[gnu::always_inline]] void comes_from(std::size_t position) {
        if (is_tracing_) [[unlikely]]
            trace(static_cast<std::uint32_t>(position));
    }
    void start_tracing() { is_tracing_ = true; }

    /// After the encoder has finished.
    void settle_offsets() {
        if (Parts::has_frame_events)
            for (frame_event& each : events.all()) each.offset = encoder.final_offset(each.offset);
        if (MayMark)
            for (code_mark& each : marks.all()) each.offset = encoder.final_offset(each.offset);
    }

private:
    bool is_listing() const { return Parts::has_printer && listing != nullptr; }
    bool is_diverted() const { return MayDivert && diverted != nullptr; }

    [[gnu::noinline]] operand* begin_diverted(std::size_t most_operands) {
        return diverted->begin_instruction(most_operands);
    }
    [[gnu::noinline]] void end_diverted(opcode code, std::size_t operand_count) {
        diverted->end_instruction(code, operand_count);
    }

    [[gnu::noinline, gnu::cold]] void list(opcode code, std::span<const operand> operands) {
        listing->emit(code, operands);
    }

    [[gnu::noinline]] void trace(std::uint32_t position) {
        if (is_diverted()) return diverted->comes_from(position);
        const std::uint32_t offset = encoder.first_offset();
        if (encoder.is_sound() && encoder.instruction_count() <= blamed) culprit = position;
        if (!MayMark || node_marks.empty()) return;
        const std::uint32_t number = node_marks[input_.origin(position)];
        if (marks.size != 0 && marks[marks.size - 1].offset == offset) --marks.size;
        if (number != (marks.size != 0 ? marks[marks.size - 1].number : 0))
            marks.push({offset, number});
    }

    const arena_list& input_;
    operand* room_ = nullptr;
    bool is_tracing_ = false;
};

} // namespace ctisel::inline v1::detail
