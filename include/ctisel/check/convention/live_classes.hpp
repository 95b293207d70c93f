// Finds out whether the selector can make a virtual register of some class. Only such a class needs
// recipes. Each question walks all the rules, so it is asked only about a class that lacks one.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/model/target.hpp>
#include <initializer_list>

namespace ctisel::inline v1::detail::conventions {

/// Whether some rule emits an instruction or a form that has an output, or else an input, of a
/// class.
constexpr bool is_operand_class(const target_model& target, const class_model& wanted,
                                bool of_output) {
    for (const rule_model* rule : target.members.rules) {
        for (std::size_t s = 0; s < rule->steps.size; ++s) {
            const instruction_model& emitted = *rule->steps.items[s].instruction;
            const std::size_t end = of_output ? emitted.output_count : emitted.operands.size;
            for (std::size_t i = of_output ? 0 : emitted.output_count; i < end; ++i)
                if (emitted.operands.items[i]->value_class->name.hash == wanted.name.hash)
                    return true;
        }
    }
    return false;
}

/// Whether arguments, phis or the results of calls are in a class, or an instruction writes it,
/// or a rule gives one of its registers, such as a hardwired zero.
constexpr bool is_written(const target_model& target, std::size_t id) {
    for (std::size_t type = 1; type < target.catalog.types.size; ++type) {
        const type_goals& own = target.goals.types[type];
        for (const std::uint8_t number :
             {own.for_phis, own.for_calls, own.for_arrivals, own.for_unknown_bits})
            if (number != absent && target.goals.goals[number].register_class == id) return true;
    }
    const class_model& wanted = *target.catalog.classes[id];
    for (const rule_model* rule : target.members.rules)
        for (const rule_result& result : rule->results)
            if (result.value_class->name.hash == wanted.name.hash) return true;
    return is_operand_class(target, wanted, true);
}

/// A class that is only read holds values too, if the selector copies them there from another.
constexpr bool can_hold_value(const target_model& target, std::size_t id) {
    if (is_written(target, id)) return true;
    for (std::size_t from = 0; from < target.catalog.classes.size; ++from)
        if (target.between_classes(from, id) == conversion::copy &&
            !target.registers.classes[from].units.empty() && is_written(target, from))
            return is_operand_class(target, *target.catalog.classes[id], false);
    return false;
}

} // namespace ctisel::inline v1::detail::conventions
