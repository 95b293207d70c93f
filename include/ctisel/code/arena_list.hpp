// An instruction list in an arena, which remembers where each instruction came from.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/code/instruction_list.hpp>
#include <ctisel/support/arena.hpp>
#include <ctisel/support/containers.hpp>
#include <span>

namespace ctisel::inline v1 {

/// Operands grow up from the start of its memory and instructions down from the end, so neither
/// needs a share of its own. It is a sink, and can be read as an `instruction_list` is.
class arena_list {
public:
    arena_list() = default;
    arena_list(arena memory, bool has_blocks) { open(memory, has_blocks); }

    /// For a new list. It may use all that is left of the arena, until `settle`.
    void open(arena memory, bool has_blocks) {
        const std::span<operand> room = memory.rest<operand>();
        overflowed_ = room.empty();
        if (overflowed_) return;
        next_ = room.data();
        auto* const end = reinterpret_cast<block_start*>(room.data() + room.size());
        const std::size_t most_blocks = has_blocks ? room.size() / 4 : 0;
        blocks_.items = {end - most_blocks, most_blocks};
        last_ = top_ = reinterpret_cast<entry*>(blocks_.items.data()) - 1;
        top_->operands_end = next_;
    }

    void comes_from(std::size_t origin) { origin_ = static_cast<std::uint32_t>(origin); }

    void emit(opcode code, std::span<const operand> operands) {
        operand* next = begin_instruction(operands.size());
        if (next == nullptr) return;
        for (const operand& each : operands) *next++ = each;
        end_instruction(code, operands.size());
    }
    [[gnu::always_inline]] operand* begin_instruction(std::size_t most_operands) {
        const auto room = static_cast<std::size_t>(reinterpret_cast<std::byte*>(last_) -
                                                   reinterpret_cast<std::byte*>(next_));
        if (room < most_operands * sizeof(operand) + sizeof(entry)) [[unlikely]] {
            overflowed_ = true;
            return nullptr;
        }
        if (next_ == nullptr) __builtin_unreachable(); // This saves the caller's test.
        return next_;
    }
    [[gnu::always_inline]] void end_instruction(opcode code, std::size_t operand_count) {
        *--last_ = {next_ += operand_count, origin_, code};
    }
    void extend(const operand& extra) {
        operand* const room = begin_instruction(1);
        if (room == nullptr) return;
        last_->operands_end = next_ = room + 1;
        *room = extra;
    }
    void begin_block(std::uint32_t label) {
        blocks_.push({label, static_cast<std::uint32_t>(size())});
        overflowed_ |= blocks_.overflowed;
    }
    bool overflowed() const { return overflowed_; }

    /// Closes the gap in the middle, and takes from the arena just what the list needs. `memory`
    /// must start where the list's did. The list can then only be read.
    void settle(arena& memory) {
        const std::size_t count = size();
        auto* const entries = reinterpret_cast<entry*>(next_);
        __builtin_memmove(entries, last_, (count + 1) * sizeof(entry));
        top_ = (last_ = entries) + count;
        auto* const blocks = reinterpret_cast<block_start*>(top_ + 1);
        if (blocks_.size != 0)
            __builtin_memmove(blocks, blocks_.items.data(), blocks_.size * sizeof(block_start));
        blocks_.items = {blocks, blocks_.size};
        detail::arena_ref(memory).take_up_to(blocks + blocks_.size);
    }

    std::size_t size() const { return static_cast<std::size_t>(top_ - last_); }
    [[gnu::always_inline]] instruction_view operator[](std::size_t position) const {
        const entry* const before = top_ - position;
        return {before[-1].code, {before->operands_end, before[-1].operands_end}};
    }
    std::span<const block_start> blocks() const { return blocks_.all(); }

    /// What `comes_from` last gave before the instruction.
    std::uint32_t origin(std::size_t position) const { return (top_ - position)[-1].origin; }
    /// For a list that was made from another: it takes over that one's origins.
    void trace_through(const arena_list& source) {
        for (entry& each : std::span(last_, top_)) each.origin = source.origin(each.origin);
    }

private:
    struct entry {
        const operand* operands_end;
        std::uint32_t origin;
        opcode code;
    };

    operand* next_ = nullptr;
    entry* top_ = nullptr; ///< It stands before the first instruction.
    entry* last_ = nullptr;
    detail::bounded_list<block_start> blocks_{};
    std::uint32_t origin_ = 0;
    bool overflowed_ = false;
};

namespace detail {

/// Only rules have filled it, so each instruction is as its declaration says.
struct selected_list : arena_list {
    using arena_list::arena_list;
    static constexpr bool is_as_declared = true;
};

/// For code that has no branch, and so needs no list of blocks.
template <class List>
struct straight_list : List {
    void begin_block(std::uint32_t label) = delete;
    void blocks() const = delete;
};

} // namespace detail

} // namespace ctisel::inline v1
