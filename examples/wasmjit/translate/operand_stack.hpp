// The operand stack: types for validation, and with them the IR's values.
#pragma once

#include "decode/body.hpp"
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
    /// The reader says where an error is.
    explicit operand_stack(const body_reader& source) : source_(source) {}

    void clear() {
        top_ = floor_ = slots_.data();
        is_bottomless_ = false;
    }

    /// Starts a scope that is empty, and returns the one around it.
    stack_scope open_scope() {
        const stack_scope outer{position_of(floor_), is_bottomless_};
        floor_ = top_;
        is_bottomless_ = false;
        return outer;
    }
    void return_to(const stack_scope& outer) {
        floor_ = slots_.data() + outer.floor;
        is_bottomless_ = outer.is_bottomless;
    }
    bool is_scope_empty() const { return top_ == floor_; }
    void empty_scope(bool is_bottomless) {
        top_ = floor_;
        is_bottomless_ = is_bottomless;
    }

    [[gnu::always_inline]] void push(type_id type, value node) {
        if (top_ == end_) [[unlikely]]
            grow();
        *top_++ = {node, static_cast<std::uint32_t>(type)};
    }
    void push(type_id type, const condition& contents) {
        push(type, contents.left);
        top_[-1].tag |= pending;
        conditions_[position_of(top_ - 1)] = contents;
    }

    /// Whether the top is a value of the type, and no pending comparison. It nearly always is.
    bool has_plain(type_id expected) const {
        return top_ != floor_ && top_[-1].tag == static_cast<std::uint32_t>(expected);
    }
    value pop_plain() { return (--top_)->node; }

    stack_entry pop(type_id expected) {
        if (top_ == floor_) return pop_nothing(expected);
        const slot& top = *--top_;
        const auto type = static_cast<type_id>(top.tag & ~pending);
        if (type != expected && type != type_id::none && expected != type_id::none)
            refuse_mismatch(expected, name_of(type));
        return {(top.tag & pending) != 0 ? conditions_[position_of(top_)]
                                         : condition{.left = top.node},
                type};
    }

private:
    struct slot {
        value node;
        std::uint32_t tag; ///< Its type, and whether it is `pending`.
    };
    static constexpr std::uint32_t pending = 1U << 16U;

    std::size_t position_of(const slot* at) const {
        return static_cast<std::size_t>(at - slots_.data());
    }
    [[gnu::noinline]] void grow();
    stack_entry pop_nothing(type_id expected) const;
    [[noreturn, gnu::noinline]] void refuse_mismatch(type_id expected,
                                                     std::string_view found) const;

    const body_reader& source_;
    std::vector<slot> slots_;
    std::vector<condition> conditions_; ///< One for each slot, and valid if that is pending.
    slot* floor_ = nullptr;
    slot* top_ = nullptr; ///< The first that is free.
    slot* end_ = nullptr;
    bool is_bottomless_ = false;
};

} // namespace wasmjit
