// The plan has one entry for each key: an action with its types.
#pragma once

#include <bit>
#include <cstdint>
#include <ctisel/legalize/program.hpp>

namespace ctisel::inline v1::detail::legalizing {

/// What is known of the second operand. A constant often allows a cheaper way.
enum class second_operand : std::uint8_t { any, constant, one };

/// It has the action, then the own type, and then either the operand's type, for a conversion, or
/// the `second_operand`. So the keys of an operation at one type follow one another.
using plan_key = std::uint16_t;

inline constexpr unsigned key_count = planned_action_count << 6U;

/// No key has a label, so the others fit three bits.
constexpr unsigned key_bits(type_id type) {
    return type == type_id::none ? 0 : static_cast<unsigned>(type) - 1;
}

constexpr plan_key key_of(action what, type_id own, second_operand second = {}) {
    return static_cast<plan_key>(static_cast<unsigned>(what) << 6U | key_bits(own) << 3U |
                                 static_cast<unsigned>(second));
}
constexpr plan_key key_of(action what, type_id own, type_id operand) {
    return static_cast<plan_key>(key_of(what, own) | key_bits(operand));
}
constexpr plan_key key_of(operation_id id, type_id own = type_id::none) {
    return key_of(action_of(id), own);
}

/// A key, taken apart.
struct typed_action {
    action what;
    type_id own;
    type_id operand; ///< It is `none` unless the action is a conversion.
    second_operand second;

    constexpr explicit typed_action(plan_key key)
        : what(static_cast<action>(key >> 6U)), own(type_with(key >> 3U & 7U)),
          operand(is_conversion(what) ? type_with(key & 7U) : type_id::none),
          second(static_cast<second_operand>(is_conversion(what) ? 0 : key & 7U)) {}

private:
    static constexpr type_id type_with(unsigned bits) {
        return static_cast<type_id>(bits == 0 ? 0 : bits + 1);
    }
};

/// The types of index that a target's `jump_table` takes. Any other becomes the widest of those.
struct table_indices {
    std::uint16_t types; ///< A `type_set`.

    constexpr type_id widest() const { return static_cast<type_id>(std::bit_width(types) - 1); }
    constexpr bool needs_conversion(type_id given) const {
        return types != 0 && is_integer(given) && (types & only_type(given)) == 0;
    }
    constexpr action conversion_from(type_id given) const {
        return action_of(widest() > given ? operation_id::zext : operation_id::trunc);
    }
    constexpr plan_key key_for(type_id given) const {
        return key_of(conversion_from(given), widest(), given);
    }
};

/// Which of an operation's types is its own type. It serves for roles too.
template <class Type>
constexpr Type own_type_among(action what, Type result, Type first, Type second) {
    if (is_among(operation_sets::comparing, what)) return first;
    return is_among(operation_sets::storing, what) ? second : result;
}

/// Whether it only regroups the parts of a value that no register holds, and so needs no code.
constexpr bool only_regroups(const type_layout& layout, action what, type_id own, type_id operand) {
    const auto is_part = [&](type_id part, type_id whole) {
        return !layout.is_held(whole) && layout.part_of(whole) == part;
    };
    if (what == action::from_halves) return is_part(operand, own) && layout.is_split(own);
    if (what == action::upper_half) return is_part(own, operand) && layout.is_split(operand);
    if (what == action::any_extend) return is_part(own, operand) && layout.is_widened(operand);
    if (what == action_of(operation_id::trunc))
        return (is_part(own, operand) && layout.is_split(operand)) ||
               (is_part(operand, own) && layout.is_widened(own));
    return what == action_of(operation_id::bitcast) &&
           (is_float(own) ? is_part(operand, own) : is_float(operand) && is_part(own, operand));
}

} // namespace ctisel::inline v1::detail::legalizing
