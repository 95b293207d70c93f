// What a selection takes and gives.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/model/features.hpp>
#include <ctisel/support/is_one_of.hpp>
#include <span>
#include <string_view>

namespace ctisel::inline v1 {

/// The two forms of the selector. They select the same code. A `built_target` has those that it
/// lists, while `select` takes the form that its arguments allow.
namespace matcher {
/// Interprets the rules' byte-code at every node. It is the smaller, and needs no cache.
struct compact {};
/// Keeps what it works out in a cache, and so is faster on much code.
struct fast {};
} // namespace matcher

enum class objective : std::uint8_t {
    speed, ///< The fewest cycles.
    size,  ///< The fewest bytes.
};

struct select_options {
    objective goal = objective::speed;
    /// Features to use besides those that the target enables.
    feature_set features{};
    /// Virtual registers count from here, so that several selections can share one function.
    std::uint32_t first_register = 0;
    /// A processor's `rule_cycles`, in place of the declared ones.
    std::span<const std::uint16_t> cycles{};
};

enum class select_error : std::uint8_t {
    none,
    cannot_select,
    unknown_operation,
    malformed_ir,
    scratch_too_small,
    invalid_features,
    invalid_cycles,
    ir_overflowed,
    sink_cannot_extend,
    /// These two alone arise after something was emitted.
    sink_overflowed,
    too_many_operands,
};

constexpr std::string_view describe(select_error error) {
    switch (error) {
    case select_error::none: return "no error";
    case select_error::cannot_select: return "no rule covers the node";
    case select_error::unknown_operation:
        return "the target knows nothing of the node's operation or type";
    case select_error::malformed_ir:
        return "the node has wrong operands, results or index, or is out of order";
    case select_error::scratch_too_small:
        return "the scratch memory has fewer cells than the IR has indices";
    case select_error::invalid_features: return "the target rules out this set of features";
    case select_error::invalid_cycles: return "the cycles are another target's";
    case select_error::ir_overflowed: return "the IR ran out of room while it was built";
    case select_error::sink_cannot_extend:
        return "the node is variadic, but the sink has no extend()";
    case select_error::sink_overflowed: return "the sink ran out of room";
    case select_error::too_many_operands:
        return "the node's forms have more operands than the selector can hold";
    }
    return "unknown error";
}

struct selection {
    select_error error = select_error::none;
    std::size_t node = 0;              ///< The index of the node that the error is about.
    std::uint64_t cost = 0;            ///< The total cost of the rules used, under the objective.
    std::size_t instruction_count = 0; ///< How many were emitted, generic ones included.
    std::uint32_t register_count = 0;  ///< Every virtual register is below this.

    constexpr explicit operator bool() const { return error == select_error::none; }
    friend constexpr bool operator==(const selection&, const selection&) = default;
};

} // namespace ctisel::inline v1
