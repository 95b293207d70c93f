// What `compile` gives. The JIT and the object writer consume it.
#pragma once

#include <cstddef>
#include <cstdint>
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
    std::string_view assembly{}; ///< Empty unless it was asked for.

    constexpr explicit operator bool() const { return error.stage == compile_stage::none; }
};

} // namespace ctisel::inline v1
