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
    const target_model& target_;
    const rule_model& rule_;
    const pattern_layout& layout_;
    byte_writer& out_;
    std::size_t hook_call_;
    bool has_passed_extras_ = false;
    std::size_t capture_codes_[max_pattern_nodes]{};
    std::size_t form_local_[max_pattern_nodes]{};
    std::uint32_t made_forms_ = 0;
    std::size_t hooked_local_ = 0;
    std::size_t first_local_[max_steps]{};
    std::size_t local_count_ = 0;
    bounded_list<std::size_t, 4 * max_steps> expressions_{};
    std::size_t next_expression_ = 0;

public:
    constexpr program_writer(const target_model& target, const pattern_layout& layout,
                             byte_writer& out, std::size_t hook_call)
        : target_(target), rule_(*layout.rule), layout_(layout), out_(out), hook_call_(hook_call) {}

    /// Returns the program's offset.
    constexpr std::size_t write() {
        for (std::size_t i = 0, leaves = 0; i < rule_.captures.size; ++i) {
            const capture& bound = rule_.captures.items[i];
            capture_codes_[i] =
                bound.operand->kind == word::in
                    ? make_argument(source_code::leaf, leaves++)
                    : make_argument(source_code::payload, layout_.positions[bound.node]);
        }
        if (rule_.computes) write_expressions();

        const bool gives_one = gives_one_value(rule_);
        const std::size_t start = out_.size;
        out_.byte(absent);
        if (gives_one && rule_.results.items[0].value_class->relation == word::pairs_of)
            out_.byte(absent);
        for (std::size_t i = 0; i < rule_.steps.size; ++i) write_step(i);
        if (rule_.emits_with_hook) write_hook();
        gives_one ? write_sole_result(start) : write_results();
        return out_.share(start);
    }

    constexpr std::size_t local_count() const { return local_count_; }

private:
    /// They go before the program, which must be in one piece. It then takes their offsets in turn.
    constexpr void write_expressions() {
        for (const argument& given : rule_.arguments)
            if (given.kind == argument_kind::expression)
                expressions_.push(layout_.write_expression(out_, *given.source));
    }

    constexpr bool has_variadic_root() const {
        const term& root = *rule_.nodes.items[0].source;
        return root.kind == word::operation && root.operation->is_variadic();
    }

    constexpr void write_step(std::size_t number) {
        const instruction_model& instruction = *rule_.steps.items[number].instruction;
        const std::size_t first = rule_.steps.items[number].first_argument;
        const std::size_t count = instruction.operands.size - instruction.output_count;
        std::size_t codes[max_instruction_operands]{};
        std::uint32_t forms = 0;
        for (std::size_t i = 0; i < count; ++i) {
            const argument& given = rule_.arguments.items[first + i];
            const operand_model& wanted = *instruction.operands.items[instruction.output_count + i];
            const bool is_capture = given.kind == argument_kind::capture;
            codes[i] = is_capture && given.part == whole_value &&
                               rule_.captures.items[given.index].operand->value_class->name.hash ==
                                   wanted.value_class->name.hash
                           ? capture_codes_[given.index]
                           : code_in_class(given, *wanted.value_class);
            if (is_capture && wanted.kind == word::in && !wanted.value_class->is_register_class)
                forms |= 1U << i;
        }
        // Forms come after the copies, since a form may set the flags that its user reads.
        for (; forms != 0; forms &= forms - 1)
            codes[lowest_bit(forms)] =
                form_of(rule_.arguments.items[first + lowest_bit(forms)].index);

        const std::size_t member = target_.number_of(instruction);
        out_.number(first_emit +
                    (instruction.is_form ? 2 * member + 1 : 2 * (member + generic_opcode_count)));
        for (std::size_t i = 0; i < count; ++i) {
            out_.number(codes[i]);
            if (rule_.has_hooks && rule_.arguments.items[first + i].kind == argument_kind::computed)
                out_.number(rule_.arguments.items[first + i].index);
        }
        first_local_[number] = local_count_;
        local_count_ += instruction.is_form ? 1 : instruction.output_count;
        if (instruction.is_variadic && !has_passed_extras_ && has_variadic_root()) {
            has_passed_extras_ = true;
            out_.number(extras_step);
        }
    }

    /// A hook gives two locals, in case its result is a pair.
    constexpr void write_hook() {
        for (std::size_t i = 0; i < rule_.captures.size; ++i)
            if (rule_.captures.items[i].operand->is_nonterminal()) form_of(i);
        out_.number(hook_step);
        out_.number(hook_call_);
        hooked_local_ = local_count_;
        local_count_ += 2;
    }

    /// Returns the code of a result, or of its low half. It writes the high half's step itself.
    constexpr std::size_t prepare_result(std::size_t position, std::size_t& high) {
        const rule_result& result = rule_.results.items[position];
        if (result.value_class->relation != word::pairs_of)
            return high = is_leaf_form(result.value)
                              ? form_of(result.value.index)
                              : code_in_class(result.value, *result.value_class);
        const class_model& halves = *result.value_class->parent;
        const std::size_t low = code_in_class(result.value, halves);
        high = rule_.emits_with_hook ? make_argument(source_code::local, hooked_local_ + 1)
                                     : code_in_class(result.high, halves);
        write_result(position, 1, high);
        return low;
    }

    /// The program starts with the locals that hold the result.
    constexpr void write_sole_result(std::size_t start) {
        std::size_t high = 0;
        const std::size_t value = prepare_result(0, high);
        if (high != value && source_in(high) == source_code::local)
            out_.bytes[(start + 1) % byte_writer::capacity] =
                static_cast<std::uint8_t>(index_in(high));
        if (source_in(value) == source_code::local) {
            out_.bytes[start % byte_writer::capacity] = static_cast<std::uint8_t>(index_in(value));
            out_.byte(give_local_step);
        } else {
            out_.byte(give_step);
            out_.number(value);
        }
    }

    constexpr void write_results() {
        for (std::size_t i = 0, high = 0; i < rule_.results.size; ++i)
            write_result(i, 0, prepare_result(i, high));
        out_.byte(last_step);
    }

    constexpr void write_result(std::size_t position, std::size_t half, std::size_t value) {
        const rule_result& result = rule_.results.items[position];
        out_.number(result_step);
        out_.number(position);
        out_.number(target_.goals.goals[target_.goal_of(*result.value_class, *result.type)].slot +
                    half);
        out_.number(value);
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
            out_.number(leaf_form_step);
            out_.number(index_in(capture_codes_[capture]));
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
                ? target_.registers.is_in_class(to,
                                                target_.registers.named(given.source->name).unit)
                : target_.registers.serves_as(target_.catalog.number_of(value_class), to);
        if (fits) return code;
        out_.number(copy_step);
        out_.number(to);
        out_.number(given.kind == argument_kind::reg
                        ? target_.catalog.class_with(given.source->name)
                        : target_.catalog.number_of(value_class));
        out_.number(code);
        return make_argument(source_code::local, local_count_++);
    }

    constexpr std::size_t code_of(const argument& given) {
        switch (given.kind) {
        case argument_kind::capture:
            return given.part == high_half ? make_argument(source_code::leaf_high,
                                                           index_in(capture_codes_[given.index]))
                                           : capture_codes_[given.index];
        case argument_kind::output:
            return make_argument(source_code::local, first_local_[given.index] + given.part);
        case argument_kind::reg:
            return make_argument(source_code::unit,
                                 target_.registers.named(given.source->name).unit);
        case argument_kind::expression:
            return make_argument(source_code::expression, expressions_[next_expression_++]);
        case argument_kind::computed: return make_argument(source_code::computed, hook_call_);
        case argument_kind::hooked: break;
        }
        return make_argument(source_code::local, hooked_local_);
    }
};

} // namespace ctisel::inline v1::detail
