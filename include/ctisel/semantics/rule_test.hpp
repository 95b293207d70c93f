// The outcome of trying one rule on many inputs.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/semantics/formula.hpp>

namespace ctisel::inline v1 {

/// One input of a counterexample. Values are bits, with zeros above their width.
struct test_input {
    text name;
    bool is_upper_part; ///< What lies above a narrow value, or above a wide one's first 64 bits.
    std::uint64_t value;
};

struct counterexample {
    text what;  ///< "result", "load address", "trap" and so on; empty if there is no difference.
    text about; ///< The operand or class, where one is concerned.
    bool has_expected; ///< If not, `actual` is simply not allowed, as an immediate may not be.
    std::uint64_t expected;
    std::uint64_t actual;
    detail::bounded_list<test_input, 12> inputs;
};

struct rule_test {
    text rule;
    location where;
    unsigned alternative;
    ctisel::obstacle obstacle;  ///< Why it was not tested, if it was not.
    text culprit;               ///< What the obstacle concerns.
    bool is_identity;           ///< Both sides are the same formula, so no input could differ.
    std::uint64_t inputs_tried; ///< Those that met the rule's preconditions.
    counterexample difference;

    constexpr bool failed() const {
        return !difference.what.empty() || obstacle == ctisel::obstacle::ill_typed;
    }
};

} // namespace ctisel::inline v1
