// The operand stack: types for validation, and with them the IR's values.
#pragma once

#include "translate/ir_builder.hpp"

namespace wasmjit {

struct stack_entry {
    /// A pending comparison, or else just a value, in `left`. Meaningless in dead code.
    [[no_unique_address]] condition contents;
    type_id type{}; ///< `none` fits any type.

    bool is_comparison() const { return contents.comparison != operation_id::unknown; }
};

/// The part of the stack that belongs to the innermost construct.
struct stack_scope {
    std::size_t floor = 0;
    /// After a branch, popping beyond the floor gives whatever type is wanted.
    bool is_bottomless = false;
};

class operand_stack {
public:
    stack_scope scope;
    std::uint32_t offset = 0; ///< Of the current operator, for errors.

    std::size_t height() const { return height_; }
    void clear() {
        height_ = 0;
        scope = {};
    }
    void make_bottomless() {
        height_ = scope.floor;
        scope.is_bottomless = true;
    }

    void push(type_id type, value node) { push(type, {.left = node}); }
    void push(type_id type, const condition& contents) {
        if (height_ == room_) [[unlikely]]
            grow();
        entries_[height_++] = {contents, type};
    }

    stack_entry pop(type_id expected) {
        if (height_ > scope.floor && entries_[height_ - 1].type == expected)
            return entries_[--height_];
        return pop_loosely(expected);
    }

private:
    void grow();
    stack_entry pop_loosely(type_id expected);

    std::vector<stack_entry> entries_;
    std::size_t height_ = 0;
    std::size_t room_ = 0; ///< The size of `entries_`.
};

} // namespace wasmjit
