// Lays out one function's bytes, with branch relaxation.
//
// A first pass writes every instruction, with each branch in its shortest form, and lists the
// fixups: the instructions whose bytes depend on addresses. Each round then grows the branches that
// do not reach. Sizes never shrink, so the rounds end, and a round that grows nothing has seen the
// final addresses. Last, the bytes between the fixups move apart and the fixups are rewritten.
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

/// `Writers::write(number, state)` writes one instruction.
template <class Writers, class Code>
class code_layout {
public:
    code_layout(const Code& code, std::span<std::byte> bytes, std::span<relocation> relocations)
        : code_(code), bytes_(bytes), relocations_(relocations) {}

    encoded run(arena& memory, std::span<std::uint32_t> block_offsets) {
        if (declare_labels(memory) && write_first_pass() && relax() && has_room()) {
            make_room();
            if (write_fixups()) report_blocks(block_offsets);
        }
        return result_;
    }

private:
    struct placed_block {
        std::uint32_t first_start;
        std::uint32_t fixups_before;
    };

    bool fail(encode_error error, std::size_t instruction = 0) {
        result_.error = error;
        result_.instruction = static_cast<std::uint32_t>(instruction);
        return false;
    }

    bool declare_labels(arena& memory) {
        const code_view view(code_);
        if (view.has_stray_block()) return fail(encode_error::unknown_label);
        const std::uint32_t highest = view.highest_label();
        if (highest == UINT32_MAX) return fail(encode_error::out_of_memory);
        labels_ = memory.take_uninitialised<std::uint32_t>(std::size_t{highest} + 1);
        blocks_ = memory.take_uninitialised<placed_block>(code_.blocks().size());
        if (memory.exhausted()) return fail(encode_error::out_of_memory);
        fixup_room_ = memory.rest<fixup>();

        for (std::uint32_t& address : labels_) address = no_address;
        for (const auto& block : code_.blocks()) {
            if (labels_[block.label] != no_address)
                return fail(encode_error::repeated_label, block.first);
            labels_[block.label] = 0;
        }
        state_.label_addresses = labels_;
        return true;
    }

    void write(std::size_t instruction) {
        const auto given = code_[instruction];
        const std::size_t number = static_cast<std::size_t>(given.code) - generic_opcode_count;
        // If the span is copied whole, GCC stores its halves and loads them as one, which stalls.
        state_.operands = {given.operands.data(), given.operands.size()};
        if (number < Writers::count) {
            Writers::write(number, state_);
        } else {
            state_.fail(encode_error::no_encoding);
        }
    }

    bool write_first_pass() {
        state_.code = bytes_;
        state_.relocations = relocations_;
        std::size_t instruction = 0;
        for (std::size_t block = 0; block <= blocks_.size(); ++block) {
            const bool is_last = block == blocks_.size();
            const std::size_t end = is_last ? code_.size() : code_.blocks()[block].first;
            for (; instruction < end; ++instruction) {
                const encoding_state::mark start = state_.position();
                write(instruction);
                const bool is_plain = state_.error == encode_error::none && state_.fits &&
                                      !state_.uses_addresses &&
                                      state_.relocation_count == start.relocation_count;
                if (!is_plain && !note_special(instruction, start)) return false;
            }
            if (!is_last)
                blocks_[block] = {static_cast<std::uint32_t>(state_.size),
                                  static_cast<std::uint32_t>(fixups_.size())};
        }
        first_size_ = state_.size;
        result_.relocation_count = first_relocation_count_ = state_.relocation_count;
        return first_size_ <= max_code_bytes || fail(encode_error::code_too_large);
    }

    /// Deals with an instruction of the first pass that failed, is a fixup, or has relocations.
    bool note_special(std::size_t instruction, encoding_state::mark start) {
        if (!state_.uses_addresses) return finish(instruction, start);
        if (state_.error != encode_error::none) return fail(state_.error, instruction);
        if (fixups_.size() == fixup_room_.size()) return fail(encode_error::out_of_memory);
        const auto offset = static_cast<std::uint32_t>(start.size);
        const auto size = static_cast<std::uint32_t>(state_.size - start.size);
        fixups_ = fixup_room_.first(fixups_.size() + 1);
        fixups_.back() = {static_cast<std::uint32_t>(instruction),
                          offset,
                          size,
                          offset,
                          size,
                          size - static_cast<std::uint32_t>(state_.table_size),
                          0,
                          state_.current_fixup.last_alternative};
        state_.go_back({state_.size, start.relocation_count});
        state_.uses_addresses = false;
        state_.table_size = 0;
        state_.current_fixup.last_alternative = 0;
        return true;
    }

    /// Checks an instruction whose bytes are final, and completes its relocations.
    bool finish(std::size_t instruction, encoding_state::mark start) {
        if (state_.error != encode_error::none) return fail(state_.error, instruction);
        if (!state_.fits) return fail(encode_error::out_of_range, instruction);
        for (std::size_t i = start.relocation_count;
             i < state_.relocation_count && i < relocations_.size(); ++i) {
            relocations_[i].instruction_start = static_cast<std::uint32_t>(start.size);
            relocations_[i].instruction_end =
                static_cast<std::uint32_t>(state_.size - state_.table_size);
        }
        return true;
    }

    /// How far the code after the first `count` fixups has moved since the first pass.
    std::uint32_t shift_after(std::size_t count) const {
        if (count == 0) return 0;
        const fixup& last = fixups_[count - 1];
        return last.start + last.size - (last.first_start + last.first_size);
    }

    bool assign_addresses() {
        std::uint64_t shift = 0;
        for (fixup& it : fixups_) {
            it.start = static_cast<std::uint32_t>(it.first_start + shift);
            shift += it.size - it.first_size;
        }
        if (first_size_ + shift > max_code_bytes) return fail(encode_error::code_too_large);
        result_.size = first_size_ + static_cast<std::size_t>(shift);
        for (std::size_t i = 0; i < blocks_.size(); ++i)
            labels_[code_.blocks()[i].label] =
                blocks_[i].first_start + shift_after(blocks_[i].fixups_before);
        return true;
    }

    void write_fixup(const fixup& it) {
        state_.go_back({it.start, state_.relocation_count});
        state_.current_fixup = it;
        state_.table_size = 0;
        write(it.instruction);
    }

    bool reaches(const fixup& it) {
        write_fixup(it);
        return state_.fits;
    }

    bool choose(fixup& it, std::uint8_t alternative) {
        it.alternative = alternative;
        write_fixup(it);
        const auto size = static_cast<std::uint32_t>(state_.size - it.start);
        // Sizes must only grow, or the rounds would not settle.
        if (size < it.size) return fail(encode_error::out_of_range, it.instruction);
        it.size = size;
        it.code_size = size - static_cast<std::uint32_t>(state_.table_size);
        return true;
    }

    bool relax() {
        state_.code = {};
        state_.relocations = {};
        for (unsigned round = 0;; ++round) {
            if (!assign_addresses()) return false;
            const bool gives_up = round == max_relaxation_rounds;
            bool has_grown = false;
            for (fixup& it : fixups_) {
                if (it.alternative == it.last_alternative) continue;
                if (!gives_up && reaches(it)) continue;
                const auto next = static_cast<std::uint8_t>(it.alternative + 1);
                if (!choose(it, gives_up ? it.last_alternative : next)) return false;
                has_grown = true;
            }
            if (!has_grown) return true;
        }
    }

    bool has_room() {
        return result_.size <= bytes_.size() || fail(encode_error::buffer_too_small);
    }

    void make_room() {
        std::size_t end = first_size_;
        for (std::size_t count = fixups_.size(); shift_after(count) != 0; --count) {
            const fixup& it = fixups_[count - 1];
            const std::size_t from = it.first_start + it.first_size;
            __builtin_memmove(bytes_.data() + it.start + it.size, bytes_.data() + from, end - from);
            end = it.first_start;
        }
        if (first_relocation_count_ > relocations_.size()) return;
        std::size_t count = 0;
        for (relocation& moved : relocations_.first(first_relocation_count_)) {
            while (count < fixups_.size() && fixups_[count].first_start < moved.offset) ++count;
            moved.offset += shift_after(count);
            moved.instruction_start += shift_after(count);
            moved.instruction_end += shift_after(count);
        }
    }

    bool write_fixups() {
        state_.relocations = relocations_;
        state_.relocation_count = first_relocation_count_;
        for (const fixup& it : fixups_) {
            const encoding_state::mark start{it.start, state_.relocation_count};
            // An alternative that is tried and dropped must not spill into what follows.
            state_.code = bytes_.first(it.start + it.size);
            write_fixup(it);
            state_.require(state_.size == state_.code.size());
            if (!finish(it.instruction, start)) return false;
        }
        result_.relocation_count = state_.relocation_count;
        return result_.relocation_count <= relocations_.size() ||
               fail(encode_error::too_many_relocations);
    }

    void report_blocks(std::span<std::uint32_t> offsets) const {
        for (std::size_t i = 0; i < blocks_.size() && i < offsets.size(); ++i)
            offsets[i] = labels_[code_.blocks()[i].label];
    }

    const Code& code_;
    std::span<std::byte> bytes_;
    std::span<relocation> relocations_;

    std::span<std::uint32_t> labels_;
    std::span<placed_block> blocks_;
    std::span<fixup> fixup_room_;
    std::span<fixup> fixups_;
    std::size_t first_size_ = 0;
    std::size_t first_relocation_count_ = 0;
    encoding_state state_;
    encoded result_;
};

} // namespace ctisel::inline v1::detail
