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

/// The counterpart of `fold` for a term that is known at compile time. It has the same operators,
/// but recurses over templates. `Leaves` has `leaf<Term>()`.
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
    return [&]<std::size_t... Guard>(std::index_sequence<Guard...>) {
        return (passes_predicate<Immediate->predicates[Guard]>(
                    value, child_indices<Immediate->predicates[Guard]>()) &&
                ...);
    }(std::make_index_sequence<Immediate->predicates.size>());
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
