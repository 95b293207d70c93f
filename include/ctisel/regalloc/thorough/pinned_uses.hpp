// Finds a reserved register that is read as a constant, although something may have written it.
//
// It follows use analysis backwards. Control reaches an earlier position only within a loop, so a
// read is safe if every write comes later, and none shares an outermost loop with it.
#pragma once

#include <ctisel/regalloc/thorough/function.hpp>

namespace ctisel::inline v1::detail::regalloc::thorough {

template <class UnitSet>
class pinned_uses {
public:
    /// For each block, before its instructions.
    void enter(const block& it) {
        if (leaves_loops_) written_in_loop_ = {};
        is_in_loop_ = it.loop != none;
        leaves_loops_ = it.outer_loop == none;
    }

    /// Both return false if a read may follow a write.
    bool write(UnitSet units) {
        written_ |= units;
        if (is_in_loop_) written_in_loop_ |= units;
        return (units & read_).empty();
    }
    bool read(UnitSet units) {
        read_ |= units;
        return (units & written_in_loop_).empty();
    }

    /// An instruction that reads such a register cannot be repeated later.
    bool is_written_later(UnitSet units) const { return !(units & written_).empty(); }

private:
    UnitSet read_;
    UnitSet written_;
    UnitSet written_in_loop_;
    bool is_in_loop_ = false;
    bool leaves_loops_ = false; ///< No loop holds both the latest block and the one before it.
};

} // namespace ctisel::inline v1::detail::regalloc::thorough
