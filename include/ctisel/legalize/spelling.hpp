// A key in words, for errors and for inspection.
#pragma once

#include <ctisel/check/coverage/gap.hpp>
#include <ctisel/ir/names.hpp>
#include <ctisel/legalize/key.hpp>

namespace ctisel::inline v1::detail::legalizing {

/// As in `sdiv:i64`, `zext:i32(i8)` and `shl:i16 by a constant`.
template <class = void> // As a template, it lowers the operations' names only where it is used.
constexpr gap_text spell(plan_key key) {
    const typed_action named(key);
    gap_text words;
    if (is_standard(named.what)) words << name_of(standard_operation(named.what)).view();
    if (named.what == action::upper_half) words << "upper_half";
    if (named.what == action::from_halves) words << "from_halves";
    if (named.what == action::any_extend) words << "any_extend";
    if (named.own != type_id::none) words << ":" << name_of(named.own).view();
    if (named.operand != type_id::none) words << "(" << name_of(named.operand).view() << ")";
    if (named.second != second_operand::any)
        words << (named.second == second_operand::one ? " by one" : " by a constant");
    return words;
}

} // namespace ctisel::inline v1::detail::legalizing
