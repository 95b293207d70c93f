// What the function builder hands out, and what it is told.
#pragma once

#include <cstdint>
#include <ctisel/dsl/value_types.hpp>

namespace ctisel::inline v1 {

/// The result of a node. It never changes, and may be used wherever every path has computed it.
enum class ir_value : std::uint32_t {};
/// A place that can be set and read anywhere in its function.
enum class ir_variable : std::uint32_t {};
/// A place in the code, which may be used before it is placed.
enum class ir_label : std::uint32_t {};

/// How often a branch is taken. The rare side goes to the end of the function.
enum class likelihood : std::uint8_t { unknown, unlikely, likely };

struct switch_case {
    std::int64_t value = 0;
    ir_label label{};
};

struct build_options {
    /// The type of symbols, slots and labels' addresses. It must be the target's.
    type_id pointer = sizeof(void*) == 8 ? type_id::i64 : type_id::i32;
    bool folds = true;
    /// Without this, a node stays if any other uses it, even a dead one. That saves a pass.
    bool drops_dead_code = true;
    /// Turn this off for a target that has no `jump_table`.
    bool uses_jump_tables = true;
    /// Thousands of variables that each differ along thousands of edges need millions of these. A
    /// function that needs more is `too_large`.
    std::uint32_t most_phi_operands = 1U << 26U;
};

} // namespace ctisel::inline v1
