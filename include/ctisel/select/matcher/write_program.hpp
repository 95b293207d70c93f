// Writes the program that emits a rule's result.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/model/target.hpp>
#include <ctisel/select/matcher/write_pattern.hpp>

namespace ctisel::inline v1::detail {

/// For a conversion between classes that takes a copy. Returns its offset.
constexpr std::size_t write_copy_program(byte_writer& out, const goal& from, const goal& to) {
    const std::size_t start = out.size;
    out.byte(0);
    out.byte(copy_step);
    out.number(to.register_class);
    out.number(from.register_class);
    out.number(make_argument(source_code::leaf, 0));
    out.byte(give_local_step);
    return out.share(start);
}

class program_writer {
public:
    constexpr program_writer(const target_model& target, const pattern_layout& layout,
                             byte_writer& out, std::size_t hook_call)
        : target_(target), rule_(*layout.rule), layout_(layout), out_(out), hook_call_(hook_call),
          awaits_extras_(has_variadic_root(rule_)) {}

    /// Returns the program's offset.
    constexpr std::size_t write() {
        for (std::size_t i = 0, leaves = 0; i < rule_.captures.size; ++i)
            if (rule_.captures.items[i].operand->kind == word::in) leaf_of_capture_[i] = leaves++;
        for (std::size_t i = 0; i < rule_.steps.size; ++i) plan_step(i);
        if (rule_.emits_with_hook) plan_hook();
        plan_results();

        const std::size_t start = out_.size;
        out_.byte(result_locals_[0]);
        if (gives_one_value(rule_) && rule_.results.items[0].value_class->is_pair())
            out_.byte(result_locals_[1]);
        for (const std::size_t each : program_) out_.number(each);
        return out_.share(start);
    }

    constexpr std::size_t local_count() const { return local_count_; }
    constexpr bool overflowed() const { return program_.overflowed || local_count_ > max_locals; }

private:
    static constexpr bool has_variadic_root(const rule_model& rule) {
        const term& root = *rule.nodes.items[0].source;
        return root.kind == word::operation && root.operation->is_variadic();
    }

    constexpr void plan_step(std::size_t number) {
        const instruction_model& instruction = *rule_.steps.items[number].instruction;
        const list<argument> arguments = rule_.arguments_of(rule_.steps.items[number]);
        std::size_t codes[max_instruction_operands]{};
        for (std::size_t i = 0; i < arguments.size; ++i)
            codes[i] = code_in_class(
                arguments.items[i],
                *instruction.operands.items[instruction.output_count + i]->value_class);
        // Forms come after the copies, since a form may set the flags that its user reads.
        for (std::size_t i = 0; i < arguments.size; ++i)
            if (is_leaf_form(arguments.items[i])) codes[i] = form_of(arguments.items[i].index);

        const std::size_t member = target_.number_of(instruction);
        program_.push(first_emit +
                      (instruction.is_form ? 2 * member + 1 : 2 * (member + generic_opcode_count)));
        for (std::size_t i = 0; i < arguments.size; ++i) {
            program_.push(codes[i]);
            if (arguments.items[i].kind == argument_kind::computed)
                program_.push(arguments.items[i].index);
        }
        first_local_[number] = local_count_;
        local_count_ += instruction.is_form ? 1 : instruction.output_count;
        if (instruction.is_variadic && awaits_extras_) {
            awaits_extras_ = false;
            program_.push(extras_step);
        }
    }

    /// A hook gives two locals, in case its result is a pair.
    constexpr void plan_hook() {
        for (std::size_t i = 0; i < rule_.captures.size; ++i)
            if (rule_.captures.items[i].operand->is_nonterminal()) form_of(i);
        program_.push(hook_step);
        program_.push(hook_call_);
        hooked_local_ = local_count_;
        local_count_ += 2;
    }

    constexpr void plan_results() {
        const bool gives_one = gives_one_value(rule_);
        for (std::size_t i = 0; i < rule_.results.size; ++i) {
            const rule_result& result = rule_.results.items[i];
            const bool is_pair = result.value_class->is_pair();
            const class_model& wanted = is_pair ? *result.value_class->parent : *result.value_class;
            const std::size_t slot =
                target_.goals.goals.items[target_.goal_of(*result.value_class, *result.type)].slot;
            const std::size_t value = is_leaf_form(result.value)
                                          ? form_of(result.value.index)
                                          : code_in_class(result.value, wanted);
            const std::size_t high = !is_pair ? value
                                     : rule_.emits_with_hook
                                         ? make_argument(source_code::local, hooked_local_ + 1)
                                         : code_in_class(result.high, wanted);
            if (is_pair) plan_result(i, slot + 1, high);
            if (gives_one) {
                if (source_in(high) == source_code::local && high != value)
                    result_locals_[1] = index_in(high);
                if (source_in(value) == source_code::local) {
                    result_locals_[0] = index_in(value);
                    program_.push(give_local_step);
                } else {
                    program_.push(give_step);
                    program_.push(value);
                }
                return;
            }
            plan_result(i, slot, value);
        }
        program_.push(last_step);
    }

    constexpr void plan_result(std::size_t position, std::size_t slot, std::size_t value) {
        program_.push(result_step);
        program_.push(position);
        program_.push(slot);
        program_.push(value);
    }

    constexpr bool is_leaf_form(const argument& given) const {
        return given.kind == argument_kind::capture &&
               rule_.captures.items[given.index].operand->is_nonterminal();
    }

    /// Makes a leaf's form, unless an earlier step has.
    constexpr std::size_t form_of(std::size_t capture) {
        if (((made_forms_ >> capture) & 1U) == 0) {
            made_forms_ |= 1U << capture;
            form_local_[capture] = local_count_++;
            program_.push(leaf_form_step);
            program_.push(leaf_of_capture_[capture]);
        }
        return make_argument(source_code::local, form_local_[capture]);
    }

    /// Adds a copy first, if the argument's register may be one that the wanted class lacks.
    constexpr std::size_t code_in_class(const argument& given, const class_model& wanted) {
        const std::size_t code = code_of(given);
        if (!wanted.is_register_class || given.kind == argument_kind::hooked) return code;
        const class_model& value_class = rule_.class_of(given);
        if (value_class.name.hash == wanted.name.hash) return code;
        const std::size_t to = target_.catalog.number_of(wanted);
        const bool fits =
            given.kind == argument_kind::reg
                ? target_.registers.classes[to].units.contains(
                      target_.registers.named(given.source->name).unit)
                : target_.registers.serves_as(target_.catalog.number_of(value_class), to);
        if (fits) return code;
        program_.push(copy_step);
        program_.push(to);
        program_.push(given.kind == argument_kind::reg
                          ? target_.catalog.class_with(given.source->name)
                          : target_.catalog.number_of(value_class));
        program_.push(code);
        return make_argument(source_code::local, local_count_++);
    }

    constexpr std::size_t code_of(const argument& given) {
        switch (given.kind) {
        case argument_kind::capture:
            if (rule_.captures.items[given.index].operand->kind != word::in)
                return make_argument(source_code::payload,
                                     layout_.position_of_capture(given.index));
            return make_argument(given.part == high_half ? source_code::leaf_high
                                                         : source_code::leaf,
                                 leaf_of_capture_[given.index]);
        case argument_kind::output:
            return make_argument(source_code::local, first_local_[given.index] + given.part);
        case argument_kind::reg:
            return make_argument(source_code::unit,
                                 target_.registers.named(given.source->name).unit);
        case argument_kind::expression:
            return make_argument(source_code::expression,
                                 layout_.write_expression(out_, *given.source));
        case argument_kind::computed: return make_argument(source_code::computed, hook_call_);
        case argument_kind::hooked: break;
        }
        return make_argument(source_code::local, hooked_local_);
    }

    const target_model& target_;
    const rule_model& rule_;
    const pattern_layout& layout_;
    byte_writer& out_;
    std::size_t hook_call_;
    bool awaits_extras_;
    std::size_t leaf_of_capture_[max_pattern_nodes]{};
    std::size_t form_local_[max_pattern_nodes]{};
    std::uint32_t made_forms_ = 0;
    std::size_t hooked_local_ = 0;
    std::size_t result_locals_[2]{absent, absent};
    std::size_t first_local_[max_steps]{};
    std::size_t local_count_ = 0;
    bounded_list<std::size_t, 1024> program_{};
};

} // namespace ctisel::inline v1::detail
