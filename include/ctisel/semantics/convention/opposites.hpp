// The verification condition of `opposites`. The allocator puts one in the other's place and keeps
// the operands. So the second must take whatever the first does, must decide the other way on every
// input, and must otherwise do the same. No flag is live across an edge, so flags may differ.
#pragma once

#include <cstddef>
#include <ctisel/semantics/convention/claimed_runs.hpp>

namespace ctisel::inline v1::detail::semantics {

class opposites_condition : claimed_runs {
public:
    using claimed_runs::claimed_runs;

    constexpr void write() {
        const instruction_model& one = *claim_.one;
        const instruction_model& other = *claim_.other;
        if (!operands_agree(one, other)) return;
        frame first = frame_for(one);
        frame second = frame_for(other);
        for (std::size_t i = one.output_count; i < one.operands.size; ++i)
            first.operands[i] = second.operands[i] = any_input(first, *one.operands[i]);
        if (claim_.kind == claim_kind::inverted_branch) {
            content& condition = second.operands[claim_.operand];
            condition.value = terms_.inverse(condition.value);
        }
        const content value = run_expected(first);
        const content opposite = run_actual(second);
        if (terms_.obstacle != obstacle::none) return;

        if (one.is_form) {
            obligations_.require_equal(text_of<"opposite condition">, yes,
                                       terms_.inverse(value.value), opposite.value);
        } else {
            expected_.effects.branched = terms_.inverse(expected_.effects.branched);
        }
        effect_comparison(obligations_, expected_.effects, actual_.effects).run();
        for (std::size_t i = 0; i < one.output_count; ++i)
            compare_contents(
                text_of<"result">, one.operands[i]->name, first.operands[i], second.operands[i],
                facts_.whole_bits[facts_.target.catalog.number_of(*one.operands[i]->value_class)]);
        compare_registers(written_by_either(one, other));
    }

private:
    /// What the first clobbers is dead, and what only the second writes is not.
    constexpr register_set written_by_either(const instruction_model& one,
                                             const instruction_model& other) const {
        const state_set dead = state_use_of(facts_.target, one).clobbers;
        return (demands_.implicit_writes(one) | demands_.implicit_writes(other)) -
               register_set{dead.low, dead.high} - demands_.scratch();
    }

    constexpr bool operands_agree(const instruction_model& one, const instruction_model& other) {
        if (one.operands.size != other.operands.size) {
            obligations_.require_equal(text_of<"count of operands">, yes,
                                       terms_.number(one.operands.size, 32),
                                       terms_.number(other.operands.size, 32));
            return false;
        }
        if (one.produces->name != other.produces->name) {
            refute(text_of<"count of nonterminals">, other.produces->name, 2);
            return false;
        }
        for (std::size_t i = 0; i < one.operands.size; ++i) {
            if (takes_place_of(one, other, i)) continue;
            refute(text_of<"position of an unlike operand">, other.operands[i]->name, i);
            return false;
        }
        return true;
    }

    constexpr bool takes_place_of(const instruction_model& one, const instruction_model& other,
                                  std::size_t position) const {
        const operand_constraint given = constraint_of(facts_.target, one, position);
        operand_constraint taken = constraint_of(facts_.target, other, position);
        if (given.kind != taken.kind) return false;
        if (given.kind != operand_kind::virtual_register)
            return one.operands[position]->value_class->name ==
                   other.operands[position]->value_class->name;
        const bool has_registers =
            facts_.target.registers.serves_as(given.register_class, taken.register_class);
        taken.register_class = given.register_class;
        return has_registers && given == taken;
    }
};

} // namespace ctisel::inline v1::detail::semantics
