// Follows an interpreter from block to block, so that phis know which edge was taken.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <ctisel/code/instruction_list.hpp>
#include <optional>
#include <utility>
#include <vector>

namespace ctisel::inline v1::detail::semantics {

/// It arrives at the positions from `first` up to `end`, which are one block.
struct taken_edge {
    std::uint32_t from; ///< The predecessor's label.
    std::size_t first;
    std::size_t end;
};

class block_walk {
public:
    /// The blocks are in layout order, and divide `size` positions among them.
    block_walk(std::vector<block_start> blocks, std::size_t size)
        : blocks_(std::move(blocks)), size_(size) {}

    /// Gives nothing if no block has the label.
    std::optional<taken_edge> jump_to(std::uint64_t label) {
        const auto found = std::ranges::find(blocks_, label, &block_start::label);
        if (found == blocks_.end()) return {};
        return enter(static_cast<std::size_t>(found - blocks_.begin()));
    }

    /// Gives nothing while the position is still in the current block.
    std::optional<taken_edge> fall_to(std::size_t position) {
        if (current_ + 1 >= blocks_.size() || position < end_of(current_)) return {};
        return enter(current_ + 1);
    }

private:
    std::size_t end_of(std::size_t block) const {
        return block + 1 < blocks_.size() ? blocks_[block + 1].first : size_;
    }

    /// An empty block falls into the next one, and so becomes its predecessor.
    taken_edge enter(std::size_t block) {
        while (block + 1 < blocks_.size() && blocks_[block].first == end_of(block))
            current_ = block++;
        const std::uint32_t from = blocks_[std::exchange(current_, block)].label;
        return {from, blocks_[block].first, end_of(block)};
    }

    std::vector<block_start> blocks_;
    std::size_t size_;
    std::size_t current_ = 0;
};

} // namespace ctisel::inline v1::detail::semantics
