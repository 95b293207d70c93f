// A sink that encodes instructions as they arrive, so that allocated code need not be listed.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <ctisel/check/verify.hpp>
#include <ctisel/emit/code_layout.hpp>
#include <ctisel/emit/encoder.hpp>
#include <ctisel/support/arena.hpp>
#include <span>

namespace ctisel::inline v1 {
namespace detail {

/// Stands in for the writers of a target whose encodings have been found wrong.
struct no_writers {
    static constexpr std::size_t count = 0;
    static constexpr bool may_use_addresses = false;
    static constexpr bool may_pad = false;
    static void write(std::size_t /*number*/, encoding_state& /*state*/) {}
};

template <class Writers>
struct without_addresses : Writers {
    static constexpr bool may_use_addresses = false;
};

/// What must be kept of code that has gone by: the blocks, and the instructions of the fixups.
struct kept_code {
    struct instruction {
        std::uint32_t first_operand;
        std::uint32_t operand_count;
        opcode code;
    };

    bounded_list<block_start> starts{};
    instruction* instructions = nullptr;
    operand* operands = nullptr;

    std::span<const block_start> blocks() const { return starts.all(); }
    instruction_view fixup_at(std::size_t number, std::size_t /*position*/) const {
        const instruction& it = instructions[number];
        return {it.code, {operands + it.first_operand, it.operand_count}};
    }
};

} // namespace detail

/// Tells an `encoding_sink` that the code uses no label, so that it needs no code to lay out
/// blocks.
struct straight_line {};

/// Give this to `allocate` in place of a list, and then call `finish` once. The outcome is that of
/// `encode` on the list. The arena must not overlap the allocator's.
///
/// It is enough to give 128 bytes for each block and for each instruction that uses a label, 32 for
/// each operand of those and of the longest instruction, 8 for each label number, and 128 more.
template <class Target, class Form = encoder::compact, std::same_as<straight_line>... Shape>
    requires detail::is_encoder<Form>
class encoding_sink {
public:
    encoding_sink(std::span<std::byte> bytes, std::span<relocation> relocations, arena memory)
        : layout_(bytes, relocations), memory_(memory) {
        if constexpr (has_labels) {
            // How many there will be of each is not known, so they get fixed shares.
            const std::size_t count = memory_.bytes_left() / bytes_per_share;
            layout_.blocks.items = memory_.take_uninitialised<detail::placed_block>(count);
            kept_.starts.items = memory_.take_uninitialised<block_start>(count);
            layout_.fixups.items = memory_.take_uninitialised<detail::fixup>(count);
            kept_.instructions =
                memory_.take_uninitialised<detail::kept_code::instruction>(count).data();
        }
        const std::span<operand> room = memory_.rest<operand>();
        next_ = kept_.operands = room.data();
        room_ = room.size();
    }

    void emit(opcode code, std::span<const operand> operands) {
        flush();
        is_open_ = true;
        open_code_ = code;
        open_count_ = 0;
        for (const operand& each : operands) extend(each);
    }
    void extend(const operand& extra) {
        if (!is_open_) return void(layout_.fail(encode_error::malformed_operands, position_));
        if (has_room(open_count_ + 1)) next_[open_count_++] = extra;
    }
    void begin_block(std::uint32_t label) {
        flush();
        if (!has_labels) return;
        kept_.starts.push({label, position_});
        layout_.add_block();
    }

    operand* begin_instruction(std::size_t most_operands) {
        flush();
        return has_room(most_operands) ? next_ : nullptr;
    }
    /// The instruction must be complete: unlike `emit`, this leaves none to `extend`.
#ifdef __OPTIMIZE_SIZE__
    [[gnu::noinline]]
#else
    [[gnu::always_inline]]
#endif
    void end_instruction(opcode code, std::size_t operand_count) {
        if (!layout_.add(code, {next_, operand_count}, position_++)) keep(code, operand_count);
    }

    /// Resolves the labels. The offset of each block, in order, goes to `block_offsets` while there
    /// is room.
    encoded finish(std::span<std::uint32_t> block_offsets = {}) {
        flush();
        if constexpr (has_labels) {
            if (layout_.blocks.overflowed) layout_.fail(encode_error::out_of_memory);
            memory_.take_uninitialised<operand>(static_cast<std::size_t>(next_ - kept_.operands));
            if (layout_.result) layout_.declare_labels(kept_.blocks(), memory_);
        }
        if (layout_.result)
            layout_.finish(kept_, has_labels ? block_offsets : std::span<std::uint32_t>());
        return layout_.result;
    }

    /// The offset of the next instruction, if no branch before it has to grow.
    std::uint32_t first_offset() {
        flush();
        return layout_.first_offset();
    }
    /// After `finish`, where the code at a `first_offset` has ended up.
    std::uint32_t final_offset(std::uint32_t first) const { return layout_.final_offset(first); }
    /// False once an instruction has failed.
    bool is_sound() const { return static_cast<bool>(layout_.result); }
    std::uint32_t instruction_count() const { return position_ + (is_open_ ? 1 : 0); }

private:
    using own_writers =
        std::conditional_t<!detail::verdict<Target, detail::stage::encoding_shapes>::diagnose(),
                           detail::writers_of<Target, Form>, detail::no_writers>;
    /// Padding is laid out as branches are.
    static constexpr bool has_labels = sizeof...(Shape) == 0 || own_writers::may_pad;
    using writers =
        std::conditional_t<has_labels, own_writers, detail::without_addresses<own_writers>>;
    static constexpr std::size_t bytes_per_share = 128;

    /// There is always one operand to spare, so that the room is never null.
    bool has_room(std::size_t operand_count) {
        return operand_count < room_ || layout_.fail(encode_error::out_of_memory);
    }

    void flush() {
        if (is_open_) [[unlikely]]
            close();
    }
    [[gnu::noinline]] void close() {
        is_open_ = false;
        end_instruction(open_code_, open_count_);
    }

    [[gnu::noinline]] void keep(opcode code, std::size_t operand_count) {
        if (!writers::may_use_addresses || !layout_.result) return;
        kept_.instructions[layout_.fixups.size - 1] = {
            static_cast<std::uint32_t>(next_ - kept_.operands),
            static_cast<std::uint32_t>(operand_count), code};
        next_ += operand_count;
        room_ -= operand_count;
    }

    detail::code_layout<writers> layout_;
    operand* next_ =
        nullptr; ///< The next instruction's operands go here, after those that are kept.
    std::size_t room_ = 0;
    std::uint32_t position_ = 0;
    bool is_open_ = false; ///< The latest instruction may still be extended.
    opcode open_code_{};
    std::size_t open_count_ = 0;
    detail::kept_code kept_;
    arena memory_;
};

} // namespace ctisel::inline v1
