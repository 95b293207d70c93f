// The ways to misuse the function builder that its types cannot show.
#pragma once

#include <cstdint>
#include <ctisel/dsl/operation_id.hpp>
#include <string_view>

namespace ctisel::inline v1 {

enum class build_error : std::uint8_t {
    none,
    wrong_type,
    wrong_operand_count,
    unsuitable_operation,
    unknown_handle,
    label_not_placed,
    label_placed_twice,
    variable_not_set,
    value_not_available,
    falls_off_the_end,
    repeated_case,
    too_large,
};

/// The error in a few words.
constexpr std::string_view describe(build_error error) {
    using enum build_error;
    switch (error) {
    case none: return "no error";
    case wrong_type: return "a type does not suit the operation, variable or signature";
    case wrong_operand_count: return "there are too few or too many operands";
    case unsuitable_operation: return "the operation is unknown, or has a member of its own";
    case unknown_handle: return "a value, variable, label or position is not this function's";
    case label_not_placed: return "it refers to a label that is never placed";
    case label_placed_twice: return "a label is placed twice";
    case variable_not_set: return "a variable is read where it may not have been set";
    case value_not_available:
        return "it uses a value that not every path has computed; keep that in a variable";
    case falls_off_the_end: return "control goes on past the end; add a ret, a jump or a trap";
    case repeated_case: return "a switch has two cases for one value";
    case too_large: return "the function is too large for its storage or its limit";
    }
    return "unknown error";
}

/// The first mistake in building a function.
struct build_failure {
    build_error cause = build_error::none;
    /// Nodes count as they are made, and an `ir_value` is its node's number. A mistake that makes
    /// no node has the number of the next.
    std::uint32_t node = 0;
    operation_id operation = operation_id::unknown; ///< The node's, where it has one.
    std::uint32_t mark = 0;                         ///< The user's number for the node.
};

} // namespace ctisel::inline v1
