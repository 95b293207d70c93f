// Finds the peephole that applies at a position of allocated code. The longest match wins, and then
// the one that was declared first.
//
// Liveness is that of the code before any change. It stays safe, since a replacement reads nothing
// that matters beyond what the matched instructions read.
#pragma once

#include <ctisel/post_ra/peephole_match.hpp>
#include <utility>

namespace ctisel::inline v1::detail::post_ra {

template <class Code>
class peephole_search {
public:
    peephole_search(const Code& code, const machine_tables& machine, const peephole_tables& tables,
                    const liveness& live, register_set reserved, bool is_for_size)
        : code_(code), machine_(machine), tables_(tables), live_(live),
          reserved_(state_set::of(reserved)), is_for_size_(is_for_size) {}

    /// Returns how many instructions `replacement()` replaces, which may be none. `next_block` is
    /// the first block that starts after the position.
    std::size_t search(std::size_t position, std::size_t next_block) {
        const auto [code, operands] = code_[position];
        for (const peephole_row& row : rows_for(code)) {
            if (!applies(row, position, next_block)) continue;
            const std::size_t count = row.matched_count;
            if (count > 1 && found_->size == 1) shorten(position + count - 1);
            return count;
        }
        return 0;
    }

    std::span<const built_instruction> replacement() const { return {found_->steps, found_->size}; }

private:
    std::span<const peephole_row> rows_for(opcode code) const {
        const std::uint16_t* const first = &tables_.first_rows[static_cast<std::size_t>(code)];
        return tables_.rows.subspan(first[0], std::size_t{first[1]} - first[0]);
    }

    bool completes(const peephole_row& row, const peephole_match& match, std::size_t last) {
        if ((row.is_for_size && !is_for_size_) ||
            !match.is_allowed(live_.after[last] | reserved_) || !match.build(*spare_))
            return false;
        std::swap(found_, spare_);
        return true;
    }

    bool applies(const peephole_row& row, std::size_t position, std::size_t block) {
        const std::size_t end = position + row.matched_count;
        if (end > code_.size()) return false;
        for (std::size_t step = 1; step < row.matched_count; ++step)
            if (code_[position + step].code != row.steps[step].code) return false;
        peephole_match match(machine_, row);
        for (std::size_t step = 0; step < row.matched_count; ++step) {
            const auto [code, operands] = code_[position + step];
            if (!match.matches(step, {code, operands})) return false;
        }
        const auto& blocks = blocks_of(code_);
        for (; block < blocks.size() && blocks[block].first < end; ++block)
            if (live_.labels[blocks[block].label].is_used) return false;
        bool has_label = row.skipped_to == absent;
        for (; !has_label && block < blocks.size() && blocks[block].first == end; ++block)
            has_label = blocks[block].label == match.label_skipped_to();
        return has_label && completes(row, match, end - 1);
    }

    /// What a peephole has made may have a short form in turn.
    void shorten(std::size_t last) {
        const instruction_view made = found_->steps[0].view();
        for (const peephole_row& row : rows_for(made.code)) {
            peephole_match match(machine_, row);
            if (row.matched_count == 1 && row.skipped_to == absent && match.matches(0, made) &&
                completes(row, match, last))
                return;
        }
    }

    const Code& code_;
    const machine_tables& machine_;
    const peephole_tables& tables_;
    const liveness& live_;
    state_set reserved_;
    bool is_for_size_;
    built_steps replacements_[2]{};
    built_steps* found_ = &replacements_[0];
    built_steps* spare_ = &replacements_[1];
};

} // namespace ctisel::inline v1::detail::post_ra
