// What a front end must know of a target, read from its tables.
#pragma once

#include <cstdint>
#include <ctisel/check/convention_of.hpp>
#include <ctisel/check/instruction_info.hpp>
#include <ctisel/regalloc/allocation.hpp>
#include <ctisel/select/matcher/tables.hpp>

namespace ctisel::inline v1 {
namespace detail {

/// What `function_info::parameters` needs for an argument of a type, or `absent`.
template <class Target>
constexpr std::uint8_t parameter_class(type_id type) {
    using known = matcher_tables<Target>;
    const std::uint16_t number = known::number_of(type);
    if (number == unknown_number || known::types[number].for_arrivals == absent) return absent;
    const goal& held_in = known::goals[known::types[number].for_arrivals];
    return held_in.kind == goal_kind::register_pair ? as_pair | held_in.register_class
                                                    : held_in.register_class;
}

constexpr bool has_operand(const machine_tables& machine, operand_kind kind) {
    for (const operand_constraint& each : machine.constraints)
        if (each.kind == kind) return true;
    return false;
}

constexpr bool has_tail_call(const machine_tables& machine) {
    for (const instruction_traits& each : machine.instructions)
        if (each.is_call && each.is_return) return true;
    return false;
}

/// Whether a rule takes a label, among its declared operands or its further ones. The instructions
/// would not tell, since a restriction keeps the one that a convention jumps with.
constexpr bool can_branch(const target_members& members) {
    for (const rule_model* rule : members.rules) {
        for (const pattern_node& node : rule->nodes) {
            if (node.type->id == type_id::label) return true;
            constexpr unsigned to_any_labels = terminates | takes_any_operands;
            if (node.source->kind == word::operation &&
                (node.source->operation->properties & (to_any_labels | returns)) == to_any_labels)
                return true;
        }
    }
    return false;
}

constexpr type_id pointer_type(const machine_tables& machine, register_unit stack_pointer) {
    unsigned bits = 0;
    for (const register_class_traits& each : machine.classes)
        if (stack_pointer != absent && each.units.contains(stack_pointer) && each.bits > bits)
            bits = each.bits;
    return bits > 32 ? type_id::i64 : bits > 16 ? type_id::i32 : type_id::i16;
}

} // namespace detail

/// The integer type that is as wide as the target's stack pointer.
template <class Target>
inline constexpr type_id pointer_type_of =
    detail::pointer_type(tables<Target>, convention_of<Target>.stack_pointer);

} // namespace ctisel::inline v1
