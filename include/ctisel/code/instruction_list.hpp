// A ready-made sink that keeps what it receives.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/model/machine.hpp>
#include <ctisel/support/storage.hpp>
#include <span>

namespace ctisel::inline v1 {

struct instruction_view {
    opcode code{};
    std::span<const operand> operands;
};

/// A block's label, and the position of its first instruction.
struct block_start {
    std::uint32_t label = 0;
    std::uint32_t first = 0;
};

template <class Storage>
class basic_instruction_list {
public:
    constexpr void emit(opcode code, std::span<const operand> operands) {
        keep(instructions_, entry{code, static_cast<std::uint32_t>(operands_.size())});
        if (overflowed() || !operands_.try_append(operands)) note_overflow();
    }
    /// Room in which to write an instruction's operands, or null if the list has overflowed.
    constexpr operand* begin_instruction(std::size_t most_operands) {
        operand* const room = overflowed() ? nullptr : operands_.try_reserve(most_operands);
        if (room == nullptr) note_overflow();
        return room;
    }
    constexpr void end_instruction(opcode code, std::size_t operand_count) {
        keep(instructions_, entry{code, static_cast<std::uint32_t>(operands_.size())});
        if (!overflowed()) operands_.keep(operand_count);
    }
    constexpr void extend(const operand& extra) { keep(operands_, extra); }
    constexpr void begin_block(std::uint32_t label) {
        keep(blocks_, block_start{label, static_cast<std::uint32_t>(size())});
    }

    constexpr std::size_t size() const { return instructions_.size(); }
    [[gnu::always_inline]] constexpr instruction_view operator[](std::size_t position) const {
        const entry* at = instructions_.data() + position;
        const std::size_t end = position + 1 < size() ? at[1].first_operand : operands_.size();
        return {at->code, {operands_.data() + at->first_operand, end - at->first_operand}};
    }
    constexpr std::span<const block_start> blocks() const {
        return {blocks_.data(), blocks_.size()};
    }

    /// True once something did not fit. The list is then incomplete, and `select` reports it.
    constexpr bool overflowed() const { return Storage::can_overflow && overflowed_; }

    /// Empties the list and keeps its memory.
    constexpr void clear() {
        instructions_.clear();
        operands_.clear();
        blocks_.clear();
        overflowed_ = false;
    }

private:
    struct entry {
        opcode code{};
        std::uint32_t first_operand = 0;
    };

    constexpr void keep(auto& array, const auto& element) {
        if (overflowed() || !array.try_push(element)) note_overflow();
    }
    constexpr void note_overflow() {
        if constexpr (Storage::can_overflow) overflowed_ = true;
    }

    typename Storage::template array<entry> instructions_;
    typename Storage::template array<operand, 4> operands_;
    typename Storage::template array<block_start> blocks_;
    bool overflowed_ = false;
};

/// Holds `Capacity` instructions, with four operands each on average, and uses no heap.
template <std::size_t Capacity = 64>
using instruction_list = basic_instruction_list<fixed_storage<Capacity>>;

} // namespace ctisel::inline v1
