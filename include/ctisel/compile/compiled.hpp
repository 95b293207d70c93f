// What `compile` gives. The JIT and the object writer consume it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/code/arena_list.hpp>
#include <ctisel/code/frame_event.hpp>
#include <ctisel/compile/compile_error.hpp>
#include <ctisel/emit/relocation.hpp>
#include <ctisel/model/register_set.hpp>
#include <span>
#include <string_view>

namespace ctisel::inline v1 {

struct frame_facts {
    /// How far the prologue moves the stack pointer, saved registers included.
    std::uint32_t bytes = 0;
    /// The callee-saved registers that the prologue saves, with the link register.
    register_set saved{};
    /// What the prologue and the epilogues do, in the order of the code.
    std::span<const frame_event> events{};
};

/// The code from `offset` up to the next entry comes from nodes that carry `number`.
struct code_mark {
    std::uint32_t offset = 0;
    std::uint32_t number = 0;

    friend constexpr bool operator==(const code_mark&, const code_mark&) = default;
};

/// One function's machine code; true on success. It refers to the memory that `compile` was given.
struct compiled {
    compile_error error{};
    std::span<const std::byte> code{};
    std::span<const relocation> relocations{};
    frame_facts frame{};
    std::span<const code_mark> marks{};
    std::size_t selected_count = 0; ///< The instructions before registers were allocated.
    // These two are empty without the part `with_printer`.
    std::string_view assembly{};
    arena_list instructions{};

    constexpr explicit operator bool() const { return error.stage == compile_stage::none; }

    /// The number of the node whose code lies at an offset, or 0.
    constexpr std::uint32_t mark_at(std::size_t offset) const {
        const std::size_t after = detail::first_not_before(
            0, marks.size(), [&](std::size_t i) { return marks[i].offset <= offset; });
        return after == 0 ? 0 : marks[after - 1].number;
    }
};

} // namespace ctisel::inline v1
