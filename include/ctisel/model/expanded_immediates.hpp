// Expands guards and expressions over immediates into code, so that no term reaches the program.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/model/integer_operations.hpp>
#include <ctisel/model/operand.hpp>
#include <utility>

namespace ctisel::inline v1::detail {

template <const term* Parent>
using child_indices = std::make_index_sequence<Parent->children.size>;

/// Evaluates an expression. `Leaves` has `leaf<Term>()`.
template <const term* Value, class Leaves>
constexpr std::int64_t expand_immediate(Leaves& leaves);

struct guarded_value {
    std::int64_t self;

    template <const term* Leaf>
    constexpr std::int64_t leaf() const {
        return self;
    }
};

template <const term* Guard, std::size_t... Child>
constexpr bool passes_predicate(std::int64_t value, std::index_sequence<Child...> /*children*/) {
    if constexpr (Guard->kind == word::one_of) {
        constexpr std::int64_t members[] = {Guard->children[Child]->value...};
        return ((value == members[Child]) || ...);
    } else if constexpr (Guard->kind == word::where) {
        guarded_value leaves{value};
        return expand_immediate<Guard->children[0]>(leaves) != 0;
    } else {
        return true;
    }
}

/// As `admits`, but expanded, so that no term reaches the program.
template <const operand_model* Immediate>
constexpr bool passes_guards(std::int64_t value) {
    constexpr std::int64_t lowest = Immediate->lowest;
    constexpr std::int64_t highest = Immediate->highest;
    constexpr std::int64_t multiple = Immediate->multiple;
    if (value < lowest || value > highest || value % multiple != 0) return false;
    if constexpr (Immediate->has_predicates) {
        return [value]<std::size_t... Guard>(std::index_sequence<Guard...>) {
            return (passes_predicate<Immediate->attributes[Guard]>(
                        value, child_indices<Immediate->attributes[Guard]>()) &&
                    ...);
        }(std::make_index_sequence<Immediate->attributes.size>());
    } else {
        return true;
    }
}

/// The switch in `apply_to_immediates` is too large to be inlined, so the common cases are here.
template <operation_id Operation>
constexpr std::int64_t apply_operation(std::int64_t a, std::int64_t b = 0, std::int64_t c = 0) {
    const auto ua = static_cast<std::uint64_t>(a);
    const auto ub = static_cast<std::uint64_t>(b);
    switch (Operation) {
    case operation_id::bit_and: return a & b;
    case operation_id::bit_or: return a | b;
    case operation_id::bit_xor: return a ^ b;
    case operation_id::add: return static_cast<std::int64_t>(ua + ub);
    case operation_id::sub: return static_cast<std::int64_t>(ua - ub);
    case operation_id::shl: return static_cast<std::int64_t>(ua << (ub % 64));
    case operation_id::lshr: return static_cast<std::int64_t>(ua >> (ub % 64));
    case operation_id::eq: return a == b ? 1 : 0;
    case operation_id::ne: return a != b ? 1 : 0;
    case operation_id::ult: return ua < ub ? 1 : 0;
    case operation_id::uge: return ua >= ub ? 1 : 0;
    case operation_id::select: return a != 0 ? b : c;
    default: return apply_to_immediates(Operation, a, b, c);
    }
}

template <const term* Value, class Leaves, std::size_t... Child>
constexpr std::int64_t operation_value(Leaves& leaves, std::index_sequence<Child...> /*children*/) {
    return apply_operation<Value->operation->id>(
        expand_immediate<Value->children[Child]>(leaves)...);
}

template <const term* Value, class Leaves>
constexpr std::int64_t expand_immediate(Leaves& leaves) {
    if constexpr (Value->kind == word::lit) {
        constexpr std::int64_t literal = Value->value;
        return literal;
    } else if constexpr (Value->kind == word::operation) {
        return operation_value<Value>(leaves, child_indices<Value>());
    } else {
        return leaves.template leaf<Value>();
    }
}

} // namespace ctisel::inline v1::detail
