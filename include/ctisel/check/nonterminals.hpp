// Checks that no nonterminal is part of itself, by keeping the transitive closure of "contains". A
// nonterminal is expanded anew inside each user, so its nesting must be bounded by the target and
// not by the input. That keeps selection linear and its stack small.
#pragma once

#include <cstddef>
#include <ctisel/model/findings.hpp>

namespace ctisel::inline v1::detail {

/// Reports a rule that makes a nonterminal part of itself.
constexpr finding_list check_nonterminal_nesting(const target_model& target) {
    reporter out{target};
    register_set contains[max_classes]{}; // Used as sets of class numbers, and kept transitive.
    for (const rule_model* rule : target.members.rules) {
        if (!produces_form(*rule)) continue;
        const auto outer =
            static_cast<unsigned>(target.catalog.number_of(*rule->results[0].value_class));
        for (const capture& bound : rule->captures) {
            if (!bound.operand->is_nonterminal()) continue;
            const auto inner =
                static_cast<unsigned>(target.catalog.number_of(*bound.operand->value_class));
            if (inner == outer || contains[inner].contains(outer)) {
                out.report_unwaivable(
                    rule->blame(tag::recursive_nonterminal, rule->results[0].value_class->name));
            } else if (!contains[outer].contains(inner)) {
                for (unsigned each = 0; each < target.catalog.classes.size; ++each)
                    if (each == outer || contains[each].contains(outer))
                        contains[each] |= contains[inner] | register_set::of(inner);
            }
        }
    }
    return out.found;
}

/// The most operands that the selector must hold at once, for an instruction and its forms.
struct form_room {
    std::size_t pooled;    ///< Of the forms that one rule makes, with one more for each form.
    std::size_t flattened; ///< Of one instruction, with those of its forms after its own.

    constexpr bool cover(form_room other) {
        const bool grows = other.pooled > pooled || other.flattened > flattened;
        if (other.pooled > pooled) pooled = other.pooled;
        if (other.flattened > flattened) flattened = other.flattened;
        return grows;
    }
};

/// The selector keeps that many operands on the stack, so there is a limit.
inline constexpr std::size_t max_form_room = 2048;

class form_measure {
public:
    /// Nonterminals do not contain themselves, so their sizes settle within as many rounds as they
    /// nest deep.
    constexpr explicit form_measure(const target_model& target) : catalog_(target.catalog) {
        bounded_list<const rule_model*, max_rules> producers{};
        for (const rule_model* rule : target.members.rules)
            if (produces_form(*rule)) producers.push(rule);
        for (bool grows = true; grows;) {
            grows = false;
            for (const rule_model* rule : producers)
                grows |= room_of(*rule->results.items[0].value_class).cover(measure(*rule, true));
        }
    }

    /// For a rule that gives a nonterminal, `of_result` flattens only the form that it gives.
    constexpr form_room measure(const rule_model& rule, bool of_result = false) {
        form_room room{};
        for (const capture& bound : rule.captures) {
            if (!bound.operand->is_nonterminal()) continue;
            const form_room leaf = room_of(*bound.operand->value_class);
            room.cover({room.pooled + leaf.pooled, leaf.flattened});
        }
        for (const step& emitted : rule.steps) {
            const instruction_model& made = *emitted.instruction;
            std::size_t flattened = made.operands.size;
            for (const operand_model* operand : made.operands)
                if (operand->is_nonterminal())
                    flattened += room_of(*operand->value_class).flattened;
            room.cover({room.pooled + (made.is_form ? made.operands.size + 1 : 0),
                        made.is_form || !of_result ? flattened : 0});
        }
        const auto capped = [](std::size_t count) {
            return count > max_form_room ? max_form_room + 1 : count;
        };
        return {capped(room.pooled), capped(room.flattened)};
    }

private:
    constexpr form_room& room_of(const class_model& nonterminal) {
        return rooms_[catalog_.number_of(nonterminal)];
    }

    const target_catalog& catalog_;
    form_room rooms_[max_classes]{};
};

constexpr form_room measure_forms(const target_model& target) {
    form_room room{0, max_instruction_operands};
    if (target.members.forms.size == 0) return room;
    form_measure forms(target);
    for (const rule_model* rule : target.members.rules) {
        if ((rule->syntax->summary & has_nonterminals) != 0) room.cover(forms.measure(*rule));
        // Nothing tells what a hook emits.
        if (rule->emits_with_hook) room.cover({128, 48});
    }
    return room;
}

/// The target's nonterminals must nest soundly.
template <class Target>
inline constexpr form_room form_room_of = measure_forms(model_of<Target>);

/// Reports the first rule for which `select` could run out of room.
constexpr finding_list check_form_room(const target_model& target, const form_room& needed) {
    reporter out{target};
    if (needed.pooled <= max_form_room && needed.flattened <= max_form_room) return out.found;
    form_measure forms(target);
    for (const rule_model* rule : target.members.rules) {
        const form_room room = forms.measure(*rule);
        if (out.found.size == 0 && (room.pooled > max_form_room || room.flattened > max_form_room))
            out.report_unwaivable(
                rule->blame(tag::limit_exceeded, text_of<"2048 operands in nested forms">));
    }
    return out.found;
}

} // namespace ctisel::inline v1::detail
