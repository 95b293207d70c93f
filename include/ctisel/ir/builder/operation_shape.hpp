// An operation's signature as plain data, against which the builder checks each node.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/model/concrete.hpp>
#include <ctisel/model/identity.hpp>
#include <type_traits>

namespace ctisel::inline v1::detail::builder {

/// All of the user's own types share this bit. The selector tells them apart.
inline constexpr unsigned own_type_bit = 15;
static_assert(standard_type_count <= own_type_bit);

using concrete::is_float, concrete::is_integer, concrete::width_of;

constexpr bool is_value_type(type_id type) {
    return type != type_id::none && type != type_id::label;
}

struct typed_place {
    std::uint16_t allowed; ///< One bit for each type.
    type_id fixed;         ///< Its type, if it can have only one.
    std::uint8_t like;     ///< The first operand that has the same type, or `absent`.

    constexpr bool allows(type_id type) const {
        const auto number = static_cast<unsigned>(type);
        return (unsigned{allowed} >> (number < own_type_bit ? number : own_type_bit) & 1U) != 0;
    }
};

struct operation_shape {
    operation_id id;
    std::uint16_t properties;
    std::uint8_t operand_count;
    std::uint8_t result_count;
    width_relation width;
    bool has_effect; ///< It is kept even if nothing uses it.
    bool can_fold;   ///< It is a standard operation that only computes one value.
    /// It takes no payload and no label, and is no `ret`. The others have members of their own.
    bool is_ordinary;
    bool is_simple; ///< It has at most one result, and neither calls nor ends its block.
    bool scales;    ///< It multiplies or divides.
    typed_place results[max_results]; ///< If it declares none, the first allows what it may state.
    typed_place operands[max_operands];

    constexpr bool has(unsigned which) const { return (properties & which) != 0; }

    constexpr bool is_simple_with(std::size_t count) const {
        return is_simple && count == operand_count;
    }
    constexpr bool takes(std::size_t count) const {
        return count == operand_count || (count > operand_count && has(takes_any_operands));
    }
    constexpr bool allows_widths(type_id result, type_id operand) const {
        if (width == width_relation::unrelated) return true;
        const unsigned to = width_of(result);
        const unsigned from = width_of(operand);
        return to == 0 || from == 0 ||
               width == (to > from   ? width_relation::wider
                         : to < from ? width_relation::narrower
                                     : width_relation::same);
    }
};

constexpr typed_place place_in(const operation_model& operation, std::size_t position) {
    const term& given = *operation.signature[position];
    typed_place place{static_cast<std::uint16_t>(operation.allowed[operation.same_as[position]]),
                      type_id::none, absent};
    if (given.kind == word::value_type) place.fixed = given.type->id;
    if (given.kind != word::value_type || !given.type->is_standard())
        place.allowed |= 1U << own_type_bit;
    for (std::uint8_t i = operation.operand_count; i-- > 0;)
        if (operation.same_as[operation.result_count + i] == operation.same_as[position])
            place.like = i;
    return place;
}

constexpr operation_shape shape_from(const operation_model& operation) {
    using enum operation_kind;
    const operation_row& row = row_of(operation.id);
    operation_shape shape{};
    shape.id = operation.id;
    shape.properties = operation.properties;
    shape.operand_count = operation.operand_count;
    shape.result_count = operation.result_count;
    shape.width = operation.width;
    shape.has_effect =
        shape.has(stores | side_effects | traps | terminates | calls) || shape.result_count == 0;
    shape.can_fold = !shape.has_effect && !shape.has(loads) && shape.result_count == 1 &&
                     (row.kind == integer || row.kind == floating);
    shape.is_ordinary = row.kind != constant && row.kind != incoming &&
                        (row.kind != control || shape.has(calls | side_effects));
    shape.is_simple = shape.result_count <= 1 && !shape.has(calls | terminates);
    shape.scales = shape.id == operation_id::mul || row.has(operation_row::divides);
    const type_set undeclared =
        shape.has(gives_any_results) ? ~only_type(type_id::label) : only_type(type_id::none);
    shape.results[0] = {static_cast<std::uint16_t>(undeclared), type_id::none, absent};
    for (std::size_t i = 0; i != shape.result_count; ++i) shape.results[i] = place_in(operation, i);
    for (std::size_t i = 0; i != shape.operand_count; ++i) {
        shape.operands[i] = place_in(operation, shape.result_count + i);
        shape.is_ordinary &= !shape.operands[i].allows(type_id::label);
    }
    return shape;
}

template <class Word>
inline constexpr operation_shape shape_of = shape_from(operation_model_of<Word>);

/// Reports the mistakes in `make<Operation, Type>` that the types show. Returns the stated type.
template <template <class...> class Operation, class Type, std::size_t OperandCount>
constexpr type_id stated_type() {
    constexpr const operation_shape& shape = shape_of<Operation<>>;
    if constexpr (!shape.is_ordinary) {
        static_assert(shape.is_ordinary,
                      "ctisel[not-for-make]: use the builder's own member for it, such as "
                      "constant, branch or ret; variables take the place of phis");
    } else if constexpr (!shape.takes(OperandCount)) {
        static_assert(shape.takes(OperandCount),
                      "ctisel[node-operand-count]: give as many operands as the operation takes");
    } else if constexpr (std::is_void_v<Type>) {
        typings_of<Operation, void>();
    } else {
        static_assert(shape.results[0].allows(type_id_of<Type>),
                      "ctisel[type-contradiction]: state a type that the operation can give");
        return type_id_of<Type>;
    }
    return type_id::none;
}

template <class... Words>
constexpr auto shapes_of(const operation_table::table<Words...>& /*table*/) {
    bounded_list<operation_shape, standard_operation_count> shapes{};
    for (const operation_shape* each : {&shape_of<Words>...})
        shapes.items[static_cast<std::size_t>(each->id)] = *each;
    return shapes;
}

/// By `operation_id`. As a template, it is lowered only by a unit that uses it.
template <class User, const auto& Table = operation_table::all>
inline constexpr auto standard_shapes = shapes_of(Table);

} // namespace ctisel::inline v1::detail::builder
