// How a target holds the standard types, and which types the roles of an expansion stand for.
#pragma once

#include <cstdint>
#include <ctisel/dsl/expansion.hpp>
#include <ctisel/model/concrete.hpp>

namespace ctisel::inline v1::detail::legalizing {

using concrete::is_float, concrete::is_integer, concrete::width_of;

constexpr bool is_standard(type_id type) {
    return static_cast<unsigned>(type) < standard_type_count;
}

/// Both give `none` if there is no such integer type.
constexpr type_id half_of(type_id type) {
    const bool has_half = type > type_id::i8 && type <= type_id::i64;
    return has_half ? static_cast<type_id>(static_cast<unsigned>(type) - 1) : type_id::none;
}
constexpr type_id next_integer(type_id type) {
    const bool has_next = type >= type_id::i1 && type < type_id::i64;
    return has_next ? static_cast<type_id>(static_cast<unsigned>(type) + 1) : type_id::none;
}

constexpr type_id bits_type_of(type_id type) {
    return type == type_id::f32 ? type_id::i32 : type == type_id::f64 ? type_id::i64 : type;
}

/// A value of a type that no register holds lies in parts: an integer in a wider one if there is a
/// register for that, and otherwise in its two halves. A float lies in the integer of its width.
struct type_layout {
    std::uint16_t unheld; ///< A `type_set`. It never has `i1`, which only a target can hold.
    type_id pointer;
    type_id wider[standard_type_count];

    constexpr bool is_held(type_id type) const {
        return !is_standard(type) || (unheld & only_type(type)) == 0;
    }
    constexpr type_id wider_than(type_id type) const {
        return is_standard(type) ? wider[static_cast<unsigned>(type)] : type_id::none;
    }
    constexpr bool is_widened(type_id type) const {
        return !is_held(type) && wider_than(type) != type_id::none && is_held(wider_than(type));
    }
    constexpr bool is_split(type_id type) const {
        return !is_held(type) && is_integer(type) && !is_widened(type);
    }
    /// For a type that is not held.
    constexpr type_id part_of(type_id type) const {
        return is_float(type)   ? bits_type_of(type)
               : is_split(type) ? half_of(type)
                                : wider_than(type);
    }

    /// A value lies in `count` registers of the `type`.
    struct registers {
        type_id type;
        unsigned count;
    };
    constexpr registers registers_for(type_id type) const {
        unsigned count = 1;
        for (; !is_held(type); type = part_of(type)) count *= is_split(type) ? 2U : 1U;
        return {type, count};
    }
};

/// `held` has the types that the target has registers for.
constexpr type_layout lay_out_types(type_set held, type_id pointer) {
    type_layout layout{0, pointer, {}};
    type_id next_held = type_id::none;
    for (const type_id type :
         {type_id::i64, type_id::i32, type_id::i16, type_id::i8, type_id::i1}) {
        layout.wider[static_cast<unsigned>(type)] =
            next_held != type_id::none ? next_held : next_integer(type);
        if (is_integer(type) && (held & only_type(type)) != 0) next_held = type;
    }
    const type_set numbers = standard_numbering.set_of_kinds(static_cast<int>(type_kind::integer) |
                                                             static_cast<int>(type_kind::floating));
    if (next_held != type_id::none) layout.unheld = static_cast<std::uint16_t>(numbers & ~held);
    return layout;
}

constexpr type_role role_of(type_id standard) { return static_cast<type_role>(standard); }

/// The types of one use of an expansion.
class type_binding {
public:
    constexpr type_binding() = default;
    constexpr type_binding(type_id own, type_id operand, type_id wider, type_id wider_operand,
                           type_id pointer)
        : types_{own,
                 operand,
                 wider,
                 wider_operand,
                 bits_type_of(own),
                 bits_type_of(operand),
                 pointer,
                 pointer > type_id::i16 ? type_id::i32 : type_id::i16} {}
    constexpr type_binding(type_id own, type_id operand, const type_layout& layout)
        : type_binding(own, operand, layout.wider_than(own), layout.wider_than(operand),
                       layout.pointer) {}

    /// It is `none` if no type can have the role.
    constexpr type_id operator[](type_role role) const {
        constexpr auto halved = static_cast<unsigned>(type_role::halved);
        const unsigned whole = static_cast<unsigned>(role) % halved;
        const type_id type = whole < first ? static_cast<type_id>(whole) : types_[whole - first];
        return role < type_role::halved ? type : half_of(type);
    }

private:
    static constexpr auto first = static_cast<unsigned>(type_role::own);

    type_id types_[static_cast<unsigned>(type_role::c_int) + 1 - first]{};
};

} // namespace ctisel::inline v1::detail::legalizing
