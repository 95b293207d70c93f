// Interprets a rule's program: the byte-code whose steps emit the rule's instructions in order.
// Each output of an instruction and each form becomes a local, which later steps can name.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/select/matched_nodes.hpp>
#include <ctisel/select/matcher/expression.hpp>
#include <ctisel/select/output.hpp>
#include <ctisel/select/run_hooks.hpp>

namespace ctisel::inline v1::detail {

/// Why a rule is run. Any other value asks for the rule's one result in the virtual register of
/// that number, and for a pair's high half in the next.
enum request : std::uint32_t {
    for_itself = physical_bit,
    for_a_user, ///< The rule makes a form, and a user of the root folds that.
};

/// The locals that become the halves of a rule's one result, or `absent` where none does.
struct result_locals {
    std::uint8_t low;
    std::uint8_t high;
};

template <class Tables>
constexpr result_locals read_result_locals(byte_reader& program, pattern_view pattern) {
    const std::uint8_t low = program.byte();
    const bool is_pair = Tables::goals[pattern.goal()].kind == goal_kind::register_pair;
    return {low, is_pair ? program.byte() : absent};
}

/// The register for an instruction's output.
constexpr std::uint32_t register_for(std::size_t local, result_locals result, request asked,
                                     std::uint32_t& next_register) {
    if (asked >= for_itself || (local != result.low && local != result.high))
        return next_register++;
    return local == result.low ? asked : asked + 1;
}

// Locals are written before they are read; clearing them would cost more than most rules.
// NOLINTBEGIN(*-member-init)
template <class Emitter>
class program_run {
    using tables = typename Emitter::tables;
    using node = typename Emitter::node;
    using state = typename Emitter::state;
    using machine = machine_data<typename tables::target>;

public:
    constexpr program_run(Emitter& emitter, node root, state& own, request asked, std::size_t rule)
        : emitter_(emitter), at_(emitter.work, root, own), chunk_(tables::chunk_with(rule)),
          pattern_(tables::pattern_of(rule)), code_(tables::program_of(rule)), asked_(asked),
          result_(read_result_locals<tables>(code_, pattern_)) {
        at_.enter_all(pattern_);
    }

    constexpr std::uint32_t run() {
        for (;;) {
            const std::size_t step = code_.number();
            if (step >= first_emit) {
                emit_member((step - first_emit) / 2, (step - first_emit) % 2 != 0);
            } else if (step == give_local_step || step == give_step) {
                const std::uint32_t value =
                    step == give_step ? argument_value(code_.number()) : locals_[result_.low];
                const goal& given = tables::goals[pattern_.goal()];
                if (given.kind != goal_kind::form) at_.root_state.set_register(given.slot, value);
                return value;
            } else if (step == last_step) {
                return 0;
            } else {
                run_other(step);
            }
        }
    }

    // Hooks use these too.

    constexpr const auto& where() const { return at_; }
    constexpr const goal& goal_of_leaf(std::size_t number) const {
        return tables::goals[pattern_.leaf_at(number).goal];
    }
    /// The register or the form's place that an argument names.
    constexpr std::uint32_t argument_value(std::size_t argument) const {
        const std::size_t index = index_in(argument);
        const source_code source = source_in(argument);
        if (source == source_code::local) return locals_[index];
        if (source == source_code::unit) return static_cast<std::uint32_t>(index) | physical_bit;
        return at_.leaf_state(pattern_.leaf_at(index).edge)
            .register_in(goal_of_leaf(index).slot + (source == source_code::leaf_high ? 1U : 0U));
    }

private:
    constexpr void run_other(std::size_t step) {
        if (step == extras_step) return emitter_.emit_extras(at_.nodes[0]);
        const std::size_t first = code_.number();
        if (tables::has_forms && step == leaf_form_step) {
            add_local(emitter_.make_leaf_form(at_, pattern_.leaf_at(first).edge,
                                              goal_of_leaf(first).slot, asked_));
        } else if (step == hook_step) {
            if constexpr (tables::has_hooks) {
                for (const std::uint32_t half :
                     run_emit_hook(*this, emitter_.out, chunk_.code + first, pattern_.goal()))
                    add_local(half);
            }
        } else {
            const auto second = static_cast<std::uint8_t>(code_.number());
            const std::uint32_t value = argument_value(code_.number());
            if (step == copy_step) {
                emitter_.out.copy(new_register(), static_cast<std::uint8_t>(first),
                                  register_operand(value, second));
            } else {
                (first == 0 ? at_.root_state : at_.work.state_of(at_.nodes[0], first))
                    .set_register(second, value);
            }
        }
    }

    constexpr std::uint32_t add_local(std::uint32_t value) {
        return locals_[local_count_++] = value;
    }
    constexpr std::uint32_t new_register() {
        return add_local(register_for(local_count_, result_, asked_, emitter_.out.next_register));
    }

    constexpr std::int64_t number(std::size_t argument) {
        const std::size_t index = index_in(argument);
        if (source_in(argument) == source_code::payload) return at_.payload(index);
        if (!tables::has_hooks || source_in(argument) == source_code::expression)
            return evaluate<tables>(at_, chunk_, index);
        return run_compute_hook(at_, chunk_.code + index, code_.number());
    }

    /// An instruction or a form.
    constexpr void emit_member(std::size_t member, bool is_form) {
        auto& out = emitter_.out;
        const instruction_traits& traits =
            machine::traits[is_form ? machine::opcode_count + member : member];
        const operand_constraint* wanted = machine::constraints.data() + traits.first_constraint;
        operand* made = out.operands();
        if (is_form) {
            const auto form = static_cast<std::uint32_t>(member);
            made = out.operands_of_form(add_local(out.add_form(form, traits.operand_count)));
        }
        operand* const end = made + traits.operand_count;
        for (operand* const first_input = made + traits.output_count; made != first_input; ++made)
            *made = output_operand(new_register(), wanted++->register_class);
        bool has_forms = false;
        for (; made != end; ++made, ++wanted) {
            const std::size_t argument = code_.number();
            if (wanted->kind == operand_kind::virtual_register) {
                *made = register_operand(argument_value(argument), wanted->register_class);
            } else if (wanted->kind == operand_kind::form) {
                *made = out.form_at(locals_[index_in(argument)]);
                has_forms = true;
            } else {
                *made = number_operand(wanted->kind, number(argument));
            }
        }
        if (is_form) return;
        const std::size_t count = traits.operand_count;
        out.emit_gathered(static_cast<opcode>(member), has_forms ? out.unfold_forms(count) : count);
    }

    Emitter& emitter_;
    matched_nodes<typename Emitter::workspace> at_;
    const chunk_view& chunk_;
    pattern_view pattern_;
    byte_reader code_;
    request asked_;
    result_locals result_;
    std::size_t local_count_ = 0;
    std::uint32_t locals_[tables::summary.most_locals];
};
// NOLINTEND(*-member-init)

} // namespace ctisel::inline v1::detail
