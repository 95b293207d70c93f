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

    /// `offset` follows the current operator, for errors.
    explicit operand_stack(const std::uint32_t& offset) : offset_(offset) {}

    std::size_t height() const { return height_; }
    void clear() {
        height_ = 0;
        scope = {};
    }
    void make_bottomless() {
        height_ = scope.floor;
        scope.is_bottomless = true;
    }

    [[gnu::always_inline]] void push(type_id type, value node) {
        if (height_ == room_) [[unlikely]]
            grow();
        slots_[height_++] = {node, static_cast<std::uint32_t>(type)};
    }
    void push(type_id type, const condition& contents) {
        push(type, contents.left);
        slots_[height_ - 1].tag |= pending;
        conditions_[height_ - 1] = contents;
    }

    /// Whether the top is a value of the type, and no pending comparison. It nearly always is.
    bool has_plain(type_id expected) const {
        return height_ > scope.floor &&
               slots_[height_ - 1].tag == static_cast<std::uint32_t>(expected);
    }
    value pop_plain() { return slots_[--height_].node; }

    stack_entry pop(type_id expected) {
        if (height_ == scope.floor) return pop_nothing(expected);
        const slot& top = slots_[--height_];
        const auto type = static_cast<type_id>(top.tag & ~pending);
        if (type != expected && type != type_id::none && expected != type_id::none)
            refuse_mismatch(expected, name_of(type));
        return {(top.tag & pending) != 0 ? conditions_[height_] : condition{.left = top.node},
                type};
    }

private:
    struct slot {
        value node;
        std::uint32_t tag; ///< Its type, and whether it is `pending`.
    };
    static constexpr std::uint32_t pending = 1U << 16U;

    void grow();
    stack_entry pop_nothing(type_id expected) const;
    [[noreturn]] void refuse_mismatch(type_id expected, std::string_view found) const;

    const std::uint32_t& offset_;
    std::vector<slot> slots_;
    std::vector<condition> conditions_; ///< One for each slot, and valid if that is pending.
    std::size_t height_ = 0;
    std::size_t room_ = 0;
};

} // namespace wasmjit
