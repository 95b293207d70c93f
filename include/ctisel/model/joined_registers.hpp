// A rule names the halves of a joined register through two pseudo-instructions, which its class
// brings along. So everything up to the allocator treats them as ordinary steps, and the allocator
// then turns them into copies.
#pragma once

#include <ctisel/dsl/instruction.hpp>
#include <ctisel/dsl/operands.hpp>
#include <ctisel/dsl/operations.hpp>
#include <ctisel/dsl/patterns.hpp>
#include <ctisel/dsl/target.hpp>
#include <ctisel/model/lower.hpp>

namespace ctisel::inline v1::detail {

/// It stands for the class while that is still being lowered.
template <class Joined>
struct whole_class {};
template <class Joined>
struct half_class {};

template <class Joined>
inline constexpr term term_of<whole_class<Joined>> = [] {
    term lowered = named_term_of<Joined>;
    lowered.value_class = &class_model_of<Joined>;
    return lowered;
}();

template <class Joined>
inline constexpr term term_of<half_class<Joined>> = parent_term_of(class_model_of<Joined>);

template <class Joined>
struct half_moves {
    using whole = dsl::in<"whole", whole_class<Joined>>;
    using low = dsl::in<"low", half_class<Joined>>;
    using high = dsl::in<"high", half_class<Joined>>;
    using which = dsl::imm<"which", dsl::range<0, 1>>;
    using half = dsl::out<"half", half_class<Joined>>;
    /// The two copies can then go in either order.
    using both = dsl::out<"whole", whole_class<Joined>, dsl::early_clobber>;
    using half_width = dsl::lit<widest_bits(*class_model_of<Joined>.parent)>;

    template <fixed_string Name, class... Attributes>
    using move = dsl::instruction<dsl::name<Name, ".", spelled_name<&named_term_of<Joined>>>,
                                  dsl::pseudo, dsl::no_effects, property_word<moves_halves>,
                                  dsl::waive<"incomplete-model">, Attributes...>;

    // clang-format off
    struct take : move<"HALF", dsl::assembly<"half $half, $whole, $which">, dsl::operands<half, whole, which>,
        dsl::meaning<dsl::set<half, dsl::op::trunc<dsl::op::lshr<whole, dsl::op::mul<which, half_width>>>>>> {};
    struct join : move<"JOIN", dsl::assembly<"join $whole, $low, $high">, dsl::bytes<8>, dsl::cycles<2>,
        dsl::meaning<dsl::set<both, dsl::op::bit_or<dsl::op::zext<low>,
                                                    dsl::op::shl<dsl::op::zext<high>, half_width>>>>> {};
    // clang-format on

    /// They are in the order of `half_move`.
    using all = dsl::group<take, join, dsl::lit<0>, dsl::lit<1>>;
};

} // namespace ctisel::inline v1::detail
