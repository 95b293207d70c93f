// Writes a rule's record: its cost, its leaves, and the program that emits its result.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/matcher/layout.hpp>
#include <ctisel/model/target.hpp>

namespace ctisel::detail {

/// A copy between classes is often coalesced away, so it counts as little as anything can.
inline constexpr std::uint64_t copy_cost = 1;

constexpr std::uint64_t argument_code(source_code source, std::size_t index) {
    return index << 3U | static_cast<unsigned>(source);
}

/// The record of a conversion that needs no rule. Returns its offset.
constexpr std::size_t write_conversion(const target_model& target, byte_writer& out,
                                       std::uint8_t from, std::uint8_t to) {
    const std::size_t start = out.size;
    const bool copies = target.between_goals(from, to) == conversion::copy;
    const std::uint64_t cost = copies ? copy_cost : 0;
    const std::uint64_t lowest_priority = 0x80;
    const std::uint64_t header[] = {to, lowest_priority, cost, cost, 1, root_edge, from, 0};
    for (const std::uint64_t each : header) out.byte(each);
    out.byte(1);
    out.byte(to);
    out.byte(argument_code(copies ? source_code::local : source_code::leaf, 0));
    if (copies) {
        out.byte(copy_step);
        out.byte(target.goals.goals[to].register_class);
        out.byte(target.goals.goals[from].register_class);
        out.byte(argument_code(source_code::leaf, 0));
    }
    out.byte(last_step);
    return start;
}

class record_writer {
public:
    constexpr record_writer(const target_model& target, const pattern_layout& layout,
                            byte_writer& out, std::size_t hook_call)
        : target_(target), rule_(*layout.rule), layout_(layout), out_(out), hook_call_(hook_call) {}

    /// Returns the record's offset. Its expressions lie before it.
    constexpr std::size_t write() {
        std::size_t leaf_count = 0;
        for (std::size_t i = 0; i < rule_.captures.size; ++i)
            if (rule_.captures.items[i].operand->kind == word::in)
                leaf_of_capture_[i] = leaf_count++;
        for (std::size_t i = 0; i < rule_.steps.size; ++i) plan_step(i);
        if (rule_.emits_with_hook) {
            program_.push(hook_step);
            program_.push(hook_call_);
        }
        bounded_list<std::uint64_t, 2 * max_results> values{};
        for (const rule_result& result : rule_.results) {
            const bool is_pair = result.holder->is_pair();
            const class_model& wanted = is_pair ? *result.holder->parent : *result.holder;
            values.push(code_in_class(result.value, wanted));
            if (is_pair)
                values.push(rule_.emits_with_hook ? argument_code(source_code::local, 1)
                                                  : code_in_class(result.high, wanted));
        }

        const std::size_t start = out_.size;
        write_header(leaf_count);
        out_.byte(rule_.results.size);
        const std::uint64_t* value = values.items;
        for (const rule_result& result : rule_.results) {
            out_.byte(target_.goal_of(*result.holder, *result.type));
            out_.number(*value++);
            if (result.holder->is_pair()) out_.number(*value++);
        }
        for (const std::uint64_t each : program_) out_.number(each);
        out_.byte(last_step);
        return start;
    }

    constexpr bool overflowed() const { return program_.overflowed || local_count_ > max_locals; }

private:
    constexpr void write_header(std::size_t leaf_count) {
        const rule_result& result = rule_.results.items[0];
        const term& root = *rule_.nodes.items[0].source;
        const bool gives_one =
            rule_.results.size == 1 &&
            (root.kind != word::operation || (root.operation->properties & gives_any_results) == 0);
        out_.byte(gives_one ? target_.goal_of(*result.holder, *result.type) : statement_goal);
        out_.byte(static_cast<std::uint64_t>(rule_.priority));
        out_.number(static_cast<std::uint64_t>(rule_.cost.bytes));
        out_.number(static_cast<std::uint64_t>(rule_.cost.cycles));
        const std::size_t counts = out_.size % byte_writer::capacity;
        out_.byte(leaf_count);
        for (const capture& bound : rule_.captures)
            if (bound.operand->kind == word::in) write_leaf(bound);
        std::size_t repeats = 0;
        for (const capture& bound : rule_.captures) {
            if (bound.occurrences == 1 || bound.operand->kind != word::in ||
                bound.operand->is_register())
                continue;
            for (std::size_t i = 1; i < bound.occurrences && repeats < max_repeats; ++i, ++repeats)
                write_leaf(bound);
        }
        out_.bytes[counts] |= static_cast<std::uint8_t>(repeats << repeat_shift);
        out_.byte(layout_.position_count - 1);
        for (std::size_t position = 1; position < layout_.position_count; ++position)
            out_.byte(layout_.edges[layout_.nodes[position]]);
    }

    constexpr void write_leaf(const capture& bound) {
        out_.byte(layout_.edges[bound.node]);
        out_.byte(target_.goal_of(*bound.operand->holder, *rule_.nodes.items[bound.node].type));
    }

    constexpr void plan_step(std::size_t number) {
        const instruction_model& instruction = *rule_.steps.items[number].instruction;
        const list<argument> arguments = rule_.arguments_of(rule_.steps.items[number]);
        std::uint64_t codes[max_instruction_operands]{};
        for (std::size_t i = 0; i < arguments.size; ++i)
            codes[i] =
                code_in_class(arguments.items[i],
                              *instruction.operands.items[instruction.output_count + i]->holder);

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
    }

    /// Adds a copy first, if the argument's register may be one that the wanted class lacks.
    constexpr std::uint64_t code_in_class(const argument& given, const class_model& wanted) {
        const std::uint64_t code = code_of(given);
        if (!wanted.is_register_class || given.kind == argument_kind::hooked) return code;
        const class_model& holder = rule_.class_of(given);
        if (holder.name.hash == wanted.name.hash) return code;
        const std::size_t to = target_.catalog.number_of(wanted);
        const bool fits = given.kind == argument_kind::reg
                              ? target_.registers.classes[to].units.contains(
                                    target_.registers.named(given.source->name).unit)
                              : target_.registers.serves_as(target_.catalog.number_of(holder), to);
        if (fits) return code;
        program_.push(copy_step);
        program_.push(to);
        program_.push(given.kind == argument_kind::reg ? class_with(given.source->name)
                                                       : target_.catalog.number_of(holder));
        program_.push(code);
        return argument_code(source_code::local, local_count_++);
    }

    constexpr std::size_t class_with(const text& name) const {
        for (std::size_t id = 0; id < target_.catalog.classes.size; ++id)
            for (const term* member : target_.catalog.classes[id]->registers)
                if (member->name == name) return id;
        return not_found;
    }

    constexpr std::uint64_t code_of(const argument& given) {
        switch (given.kind) {
        case argument_kind::capture:
            if (rule_.captures.items[given.index].operand->kind != word::in)
                return argument_code(source_code::payload,
                                     layout_.position_of_capture(given.index));
            return argument_code(given.part == high_half ? source_code::leaf_high
                                                         : source_code::leaf,
                                 leaf_of_capture_[given.index]);
        case argument_kind::output:
            return argument_code(source_code::local, first_local_[given.index] + given.part);
        case argument_kind::reg:
            return argument_code(source_code::unit,
                                 target_.registers.named(given.source->name).unit);
        case argument_kind::expression:
            return argument_code(source_code::expression,
                                 layout_.write_expression(out_, *given.source));
        case argument_kind::computed: return argument_code(source_code::computed, hook_call_);
        case argument_kind::hooked: break;
        }
        return argument_code(source_code::local, 0);
    }

    const target_model& target_;
    const rule_model& rule_;
    const pattern_layout& layout_;
    byte_writer& out_;
    std::size_t hook_call_;
    std::size_t leaf_of_capture_[max_pattern_nodes]{};
    std::size_t first_local_[max_steps]{};
    std::size_t local_count_ = 0;
    bounded_list<std::uint64_t, 1024> program_{};
};

} // namespace ctisel::detail
