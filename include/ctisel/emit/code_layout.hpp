// Lays out one function's bytes, with branch relaxation.
//
// A first pass writes every instruction, with each branch in its shortest form, and lists the
// fixups: the instructions whose bytes depend on addresses. Each round then grows the branches that
// do not reach. Sizes never shrink, so the rounds end, and a round that grows nothing has seen the
// final addresses. Last, the bytes between the fixups move apart and the fixups are rewritten.
//
// Padding is the exception: it follows from its own address, so each round measures it again. It
// may shrink, but what comes after it never moves back.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/emit/encoding_state.hpp>
#include <ctisel/support/arena.hpp>
#include <span>

namespace ctisel::inline v1::detail {

/// Each round of relaxation is linear. Only a contrived chain of branches, each pushed out of reach
/// by the next, needs more than this many; the remaining branches then take their longest form.
inline constexpr unsigned max_relaxation_rounds = 16;

struct placed_block {
    std::uint32_t first_start;
    std::uint32_t fixups_before;
};

/// `Writers::write(number, state)` writes one instruction. Each function that returns false has put
/// the reason in `result`.
template <class Writers>
class code_layout {
public:
    code_layout(std::span<std::byte> bytes, std::span<relocation> relocations)
        : bytes_(bytes), relocations_(relocations) {
        state_.code = bytes;
        state_.relocations = relocations;
    }

    encoded result;
    bounded_list<placed_block> blocks{};
    bounded_list<fixup> fixups{};

    /// Keeps the first error.
    bool fail(encode_error error, std::size_t instruction = 0) {
        if (result) {
            result.error = error;
            result.instruction = static_cast<std::uint32_t>(instruction);
        }
        return false;
    }

    /// If this comes before the first pass, that pass finds the unknown labels.
    bool declare_labels(const auto& starts, arena& memory) {
        std::uint32_t highest = 0;
        for (const auto& block : starts) highest = block.label > highest ? block.label : highest;
        if (highest == UINT32_MAX) return fail(encode_error::out_of_memory);
        labels_ = memory.take_uninitialised<std::uint32_t>(std::size_t{highest} + 1);
        if (memory.exhausted()) return fail(encode_error::out_of_memory);

        for (std::uint32_t& address : labels_) address = no_address;
        for (const auto& block : starts) {
            if (labels_[block.label] != no_address)
                return fail(encode_error::repeated_label, block.first);
            labels_[block.label] = 0;
        }
        state_.label_addresses = labels_;
        return true;
    }

    void add_block() { blocks.push({static_cast<std::uint32_t>(state_.size), fixups.size}); }

    /// The first pass over an instruction. False if it failed, or if it is a fixup.
    [[gnu::always_inline]] bool add(opcode code, operand_span operands, std::uint32_t position) {
        const std::size_t start = state_.size;
        if (Writers::may_pad) state_.current_fixup.start = static_cast<std::uint32_t>(start);
        write(code, operands);
        return !state_.is_special || note_special(position, start);
    }

    /// `code` has the `blocks()`, and `code.fixup_at(number, position)` gives a fixup's
    /// instruction.
    void finish(const auto& code, std::span<std::uint32_t> block_offsets) {
        first_size_ = result.size = state_.size;
        result.relocation_count = finished_relocations_;
        if (!relax(code)) return;
        if (result.size > bytes_.size()) return void(fail(encode_error::buffer_too_small));
        if constexpr (Writers::may_use_addresses) {
            make_room();
            if (!write_fixups(code)) return;
        }
        if (result.relocation_count > relocations_.size())
            return void(fail(encode_error::too_many_relocations));
        for (std::size_t i = 0; i < blocks.size && i < block_offsets.size(); ++i)
            block_offsets[i] = address_of(blocks[i]);
    }

    std::uint32_t first_offset() const { return static_cast<std::uint32_t>(state_.size); }
    std::uint32_t final_offset(std::uint32_t first) const {
        if (!Writers::may_use_addresses) return first;
        return first + shift_after(first_not_before(0, fixups.size, [&](std::size_t i) {
                   return fixups[i].first_start < first;
               }));
    }

private:
    [[gnu::always_inline]] void write(opcode code, operand_span operands) {
        const std::size_t number = static_cast<std::size_t>(code) - generic_opcode_count;
        // If the span is copied whole, GCC stores its halves and loads them as one, which stalls.
        state_.operands = {operands.data(), operands.size()};
        if (number < Writers::count) [[likely]] {
            Writers::write(number, state_);
        } else {
            state_.fail(encode_error::no_encoding);
        }
    }

    /// Deals with an instruction of the first pass that failed, is a fixup, or has relocations.
    [[gnu::noinline]] bool note_special(std::uint32_t position, std::size_t start) {
        state_.is_special = false;
        if (!state_.uses_addresses) return complete(position, start);
        if (!Writers::may_use_addresses) return fail(encode_error::unknown_label, position);
        if (state_.error != encode_error::none) return fail(state_.error, position);
        const auto offset = static_cast<std::uint32_t>(start);
        const auto size = static_cast<std::uint32_t>(state_.size - start);
        fixups.push({position, offset, size, offset, size,
                     size - static_cast<std::uint32_t>(state_.table_size), 0,
                     state_.current_fixup.last_alternative});
        if (fixups.overflowed) return fail(encode_error::out_of_memory);
        state_.go_back({state_.size, finished_relocations_});
        state_.uses_addresses = false;
        state_.table_size = 0;
        state_.current_fixup.last_alternative = 0;
        return false;
    }

    /// Checks an instruction whose bytes are final, and completes its relocations.
    bool complete(std::uint32_t position, std::size_t start) {
        if (state_.error != encode_error::none) return fail(state_.error, position);
        if (!state_.fits) return fail(encode_error::out_of_range, position);
        for (; finished_relocations_ < state_.relocation_count; ++finished_relocations_) {
            if (finished_relocations_ >= relocations_.size()) continue;
            relocation& added = relocations_[finished_relocations_];
            added.instruction_start = static_cast<std::uint32_t>(start);
            added.instruction_end = static_cast<std::uint32_t>(state_.size - state_.table_size);
        }
        return true;
    }

    /// How far the code after the first `count` fixups has moved since the first pass.
    std::uint32_t shift_after(std::size_t count) const {
        if (!Writers::may_use_addresses || count == 0) return 0;
        const fixup& last = fixups[count - 1];
        return last.start + last.size - (last.first_start + last.first_size);
    }
    std::uint32_t address_of(const placed_block& block) const {
        return block.first_start + shift_after(block.fixups_before);
    }

    bool assign_addresses(const auto& code) {
        const auto& starts = code.blocks();
        std::uint64_t shift = 0;
        for (fixup& it : fixups.all()) {
            it.start = static_cast<std::uint32_t>(it.first_start + shift);
            if constexpr (Writers::may_pad) {
                if (!measure(code, it) || shift + it.size < it.first_size)
                    return fail(encode_error::out_of_range, it.instruction);
            }
            shift = shift + it.size - it.first_size;
        }
        if (first_size_ + shift > max_code_bytes) return fail(encode_error::code_too_large);
        result.size = first_size_ + static_cast<std::size_t>(shift);
        for (std::size_t i = 0; i < blocks.size; ++i)
            labels_[starts[i].label] = address_of(blocks[i]);
        return true;
    }

    /// Returns whether it fits.
    [[gnu::always_inline]] bool write_fixup(const auto& code, const fixup& it) {
        state_.go_back({it.start, finished_relocations_});
        state_.current_fixup.start = it.start;
        state_.current_fixup.code_size = it.code_size;
        state_.current_fixup.alternative = it.alternative;
        state_.table_size = 0;
        const auto given =
            code.fixup_at(static_cast<std::size_t>(&it - fixups.items.data()), it.instruction);
        write(given.code, given.operands);
        return state_.error == encode_error::none ? state_.fits
                                                  : fail(state_.error, it.instruction);
    }

    bool measure(const auto& code, fixup& it) {
        write_fixup(code, it);
        it.size = static_cast<std::uint32_t>(state_.size - it.start);
        it.code_size = it.size - static_cast<std::uint32_t>(state_.table_size);
        return static_cast<bool>(result);
    }

    bool choose(const auto& code, fixup& it, std::uint8_t alternative) {
        const std::uint32_t before = it.size;
        it.alternative = alternative;
        // Sizes must only grow, or the rounds would not settle.
        return (measure(code, it) && it.size >= before) ||
               fail(encode_error::out_of_range, it.instruction);
    }

    bool relax(const auto& code) {
        if (first_size_ > max_code_bytes) return fail(encode_error::code_too_large);
        if (!Writers::may_use_addresses || fixups.size == 0) return true;
        state_.code = {};
        state_.relocations = {};
        for (unsigned round = 0;; ++round) {
            if (!assign_addresses(code)) return false;
            const bool gives_up = round == max_relaxation_rounds;
            bool has_grown = false;
            for (fixup& it : fixups.all()) {
                if (it.alternative == it.last_alternative) continue;
                if (!gives_up && write_fixup(code, it)) continue;
                const auto next = static_cast<std::uint8_t>(it.alternative + 1);
                if (!choose(code, it, gives_up ? it.last_alternative : next)) return false;
                has_grown = true;
            }
            if (!has_grown) return true;
        }
    }

    void make_room() {
        if (!Writers::may_pad && result.size == first_size_) return;
        std::size_t end = first_size_;
        for (std::size_t count = fixups.size; count-- > 0;) {
            const fixup& it = fixups[count];
            if (it.size == it.first_size) continue;
            const std::size_t from = it.first_start + it.first_size;
            __builtin_memmove(bytes_.data() + it.start + it.size, bytes_.data() + from, end - from);
            end = it.first_start;
        }
        if (finished_relocations_ > relocations_.size()) return;
        std::size_t count = 0;
        for (relocation& moved : relocations_.first(finished_relocations_)) {
            // Padding may have been empty, and so start just where the relocation does.
            while (count < fixups.size &&
                   fixups[count].first_start + fixups[count].first_size <= moved.offset)
                ++count;
            const std::uint32_t shift = shift_after(count);
            moved.offset += shift;
            moved.instruction_start += shift;
            moved.instruction_end += shift;
        }
    }

    bool write_fixups(const auto& code) {
        state_.relocations = relocations_;
        for (const fixup& it : fixups.all()) {
            // An alternative that is tried and dropped must not spill into what follows.
            state_.code = bytes_.first(it.start + it.size);
            write_fixup(code, it);
            state_.require(state_.size == state_.code.size());
            if (!complete(it.instruction, it.start)) return false;
        }
        result.relocation_count = finished_relocations_;
        return true;
    }

    encoding_state state_;
    std::span<std::byte> bytes_;
    std::span<relocation> relocations_;
    std::span<std::uint32_t> labels_;
    std::size_t first_size_ = 0;
    std::size_t finished_relocations_ = 0;
};

} // namespace ctisel::inline v1::detail
