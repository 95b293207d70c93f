// The order in which a DAG's blocks were begun. Its nodes show that, except for the empty blocks.
#pragma once

#include <cstdint>
#include <ctisel/ir/adaptor.hpp>

namespace ctisel::inline v1::detail {

/// A list that is linked through an array by block number. A block whose number the array cannot
/// reach counts as having nodes.
template <class Storage>
class block_order {
public:
    constexpr void name(std::uint32_t block) {
        if (reaches(block)) blocks_.data()[block].is_named = true;
    }

    /// Ends the open block, and opens `next`.
    constexpr void append(std::uint32_t open, bool has_nodes, std::uint32_t next) {
        const bool is_linked = reaches(next);
        if (is_linked) blocks_.data()[next].next = none;
        if (!reaches(open)) return;
        blocks_.data()[open].next = (is_linked ? next : none) & none;
        blocks_.data()[open].has_nodes |= has_nodes;
    }

    /// The open block counts as empty here.
    constexpr std::uint32_t named_empty_block_after(std::uint32_t block) const {
        if (block != no_block && block >= blocks_.size()) return no_block;
        for (block = block == no_block ? 0 : blocks_.data()[block].next;
             block < blocks_.size() && !blocks_.data()[block].has_nodes;
             block = blocks_.data()[block].next)
            if (blocks_.data()[block].is_named) return block;
        return no_block;
    }

    constexpr void clear() { blocks_.clear(); }

private:
    static constexpr std::uint32_t none = (1U << 30U) - 1;
    /// Numbers need not be dense, so the array does not follow one that lies this far beyond it.
    static constexpr std::uint32_t longest_leap = 1U << 16U;

    struct entry {
        std::uint32_t next : 30 = none;
        bool is_named : 1 = false;
        bool has_nodes : 1 = false;
    };

    constexpr bool reaches(std::uint32_t block) { return block < blocks_.size() || grow_to(block); }

    [[gnu::noinline]] constexpr bool grow_to(std::uint32_t block) {
        if (block >= none || block - blocks_.size() > longest_leap) return false;
        while (block >= blocks_.size())
            if (!blocks_.try_push({})) return false;
        return true;
    }

    typename Storage::template array<entry> blocks_;
};

} // namespace ctisel::inline v1::detail
