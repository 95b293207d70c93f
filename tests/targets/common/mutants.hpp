// Small changes to real rules. Models are plain values, so no mutant needs compiling.
#pragma once

#include <ctisel/semantics/target_facts.hpp>
#include <deque>
#include <string_view>
#include <utility>
#include <vector>

namespace mutation {

using namespace ctisel;
using namespace ctisel::detail;

/// A recipe, since a whole rule is large.
struct mutant {
    std::string_view kind;
    const rule_model* original;
    std::size_t place;
    std::size_t other_place = 0;                    ///< The argument to swap with.
    const instruction_model* instruction = nullptr; ///< For the step at `place`.
    const term* node = nullptr;                     ///< For the source's node at `place`.
    const term* argument = nullptr;                 ///< For the argument at `place`.

    rule_model rule() const {
        rule_model changed = *original;
        if (instruction != nullptr) {
            changed.steps[place].instruction = instruction;
        } else if (argument != nullptr) {
            changed.arguments[place].source = argument;
        } else if (node != nullptr) {
            changed.nodes[place].source = node;
            if (node->kind == word::imm)
                changed.captures[changed.nodes[place].capture].operand = node->operand;
        } else {
            std::swap(changed.arguments[place], changed.arguments[other_place]);
        }
        return changed;
    }
};

/// Every mutant of every rule of a target.
class mutants {
public:
    std::vector<mutant> all;

    explicit mutants(const target_model& target) : target_(target) {
        for (const rule_model* rule : target.members.rules) {
            for (std::size_t i = 0; i < rule->steps.size; ++i) {
                swap_arguments(*rule, i);
                replace_instruction(*rule, i);
            }
            for (std::size_t i = 0; i < rule->nodes.size; ++i) {
                replace_operation(*rule, i);
                shift_bounds(*rule, i);
            }
            for (std::size_t i = 0; i < rule->arguments.size; ++i) {
                const term& given = *rule->arguments[i].source;
                if (given.kind != word::lit) continue;
                for (const int by : {-1, 1})
                    all.push_back({"bound", rule, i, 0, nullptr, nullptr, shifted(given, by)});
            }
        }
    }

private:
    static bool are_alike(const operand_model& a, const operand_model& b) {
        return a.kind == b.kind && a.value_class->whole == b.value_class->whole;
    }

    void swap_arguments(const rule_model& rule, std::size_t index) {
        const step& at = rule.steps[index];
        const auto* inputs = at.instruction->operands.items + at.instruction->output_count;
        for (std::size_t i = 0; i < rule.arguments_of(at).size; ++i)
            for (std::size_t j = 0; j < i; ++j)
                if (are_alike(*inputs[i], *inputs[j]))
                    all.push_back(
                        {"operands", &rule, at.first_argument + i, at.first_argument + j});
    }

    static std::string_view mnemonic(const instruction_model& of) {
        return of.name.view().substr(0, of.name.view().find_first_of("0123456789"));
    }

    void replace_instruction(const rule_model& rule, std::size_t index) {
        const instruction_model& old = *rule.steps[index].instruction;
        for (const instruction_model* other :
             old.is_form ? target_.members.forms.view() : target_.instructions.view()) {
            bool fits = other->name != old.name && other->operands.size == old.operands.size &&
                        other->produces->name == old.produces->name;
            bool keeps_classes = true;
            for (std::size_t i = 0; fits && i < old.operands.size; ++i) {
                fits = are_alike(*old.operands[i], *other->operands[i]);
                keeps_classes &=
                    old.operands[i]->value_class->name == other->operands[i]->value_class->name;
            }
            if (!fits) continue;
            const bool is_condition = old.is_form && old.operands.size == 0;
            if (is_condition || keeps_classes) {
                all.push_back({is_condition ? "condition" : "opcode", &rule, index, 0, other});
            } else if (mnemonic(*other) == mnemonic(old)) {
                all.push_back({"width", &rule, index, 0, other});
            }
        }
    }

    void replace_operation(const rule_model& rule, std::size_t index) {
        using enum operation_id;
        struct twins {
            std::string_view kind;
            operation_id one, other;
        };
        static constexpr twins table[] = {{"extension", sext, zext},
                                          {"extension", sload8, zload8},
                                          {"extension", sload16, zload16},
                                          {"extension", sload32, zload32},
                                          {"extension", lshr, ashr},
                                          {"extension", masked_lshr, masked_ashr},
                                          {"extension", sdiv, udiv},
                                          {"extension", smul_high, umul_high},
                                          {"extension", sint_to_float, uint_to_float},
                                          {"extension", float_to_sint, float_to_uint},
                                          {"width", sext8, sext16},
                                          {"condition", slt, sle},
                                          {"condition", sgt, sge},
                                          {"condition", ult, ule},
                                          {"condition", ugt, uge},
                                          {"condition", slt, ult},
                                          {"condition", flt, fle},
                                          {"condition", fgt, fge}};
        const term& source = *rule.nodes[index].source;
        if (source.kind != word::operation) return;
        for (const auto& [kind, one, other] : table) {
            if (source.operation->id != one && source.operation->id != other) continue;
            operation_model& changed = operations_.emplace_back(*source.operation);
            changed.id = changed.id == one ? other : one;
            terms_.emplace_back(source).operation = &changed;
            all.push_back({kind, &rule, index, 0, nullptr, &terms_.back()});
        }
    }

    const term* shifted(const term& literal, int by) {
        term& changed = terms_.emplace_back(literal);
        changed.value = static_cast<std::int64_t>(static_cast<std::uint64_t>(literal.value) +
                                                  static_cast<std::uint64_t>(by));
        return &changed;
    }

    void shift_bounds(const rule_model& rule, std::size_t index) {
        const term& source = *rule.nodes[index].source;
        for (const int by : {-1, 1}) {
            if (source.kind == word::lit)
                all.push_back({"bound", &rule, index, 0, nullptr, shifted(source, by)});
            if (source.kind != word::imm) continue;
            operand_model& changed = operands_.emplace_back(*source.operand);
            std::int64_t& bound = by < 0 ? changed.lowest : changed.highest;
            if (bound == INT64_MIN || bound == INT64_MAX) continue;
            bound += by;
            terms_.emplace_back(source).operand = &changed;
            all.push_back({"bound", &rule, index, 0, nullptr, &terms_.back()});
        }
    }

    const target_model& target_;
    std::deque<term> terms_;
    std::deque<operation_model> operations_;
    std::deque<operand_model> operands_;
};

} // namespace mutation
