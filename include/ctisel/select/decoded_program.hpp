// A rule's program, decoded for the fast form to expand.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/model/machine_tables.hpp>
#include <ctisel/select/expanded_patterns.hpp>
#include <ctisel/select/matcher/expression.hpp>
#include <ctisel/select/run_program.hpp>

namespace ctisel::inline v1::detail {

struct decoded_argument {
    source_code source;
    std::size_t index; ///< For a leaf, this is its slot.
    detail::edge edge;
    operand_kind kind;
    std::uint8_t register_class;
};

/// A copy is an instruction like any other here, and the other steps have one argument at most.
struct decoded_step {
    std::size_t code; ///< `first_emit`, for every instruction and form.
    bool is_form;
    std::size_t member; ///< An opcode, a form, or the slot that a result goes to.
    std::size_t number; ///< Among the instructions and forms.
    std::size_t first_local;
    std::size_t output_count;
    std::size_t first_argument; ///< Outputs have one too, for their class.
    std::size_t argument_count;
};

/// Programs that differ only in their opcodes and forms share a function. It is passed those as its
/// `members`, 16 bits each.
inline constexpr std::size_t most_members = 4;

struct decoded_program : code_shape {
    bounded_list<decoded_step, 64> steps;
    bounded_list<decoded_argument, 256> arguments;
    result_locals result;
    std::size_t local_count;
    /// False if it is long or deep, has hooks, or has several results. Those are rare enough to
    /// interpret.
    bool is_expandable;
};

template <class Tables>
class program_decoder {
    using machine = machine_data<typename Tables::target>;

public:
    constexpr program_decoder(std::size_t rule, decoded_program& into)
        : chunk_(Tables::chunk_with(rule)), pattern_(Tables::pattern_of(rule)),
          code_(Tables::program_of(rule)), program_(into) {}

    constexpr void decode() {
        program_.key = key_of_positions(pattern_);
        program_.result = read_result_locals<Tables>(code_, pattern_);
        note(std::size_t{program_.result.low} << 8U | program_.result.high);
        program_.is_expandable = pattern_.entered_count() <= most_expanded_positions;
        while (decode_step(code_.number())) {
        }
        program_.is_expandable &= !program_.steps.overflowed && !program_.arguments.overflowed;
    }

private:
    /// Mixes into the key a value that the expanded function depends on.
    constexpr std::size_t note(std::size_t value) {
        program_.key = mix(program_.key, value);
        return value;
    }

    /// Returns false after the last step.
    constexpr bool decode_step(std::size_t code) {
        decoded_step step{
            code, false, 0, member_count_, program_.local_count, 0, program_.arguments.size, 0};
        if (code >= first_emit || code == copy_step) step.code = first_emit;
        if (code == give_local_step) step.code = give_step;
        note(0x100 + step.code);
        if (code >= first_emit) {
            decode_member(step, (code - first_emit) / 2, (code - first_emit) % 2 != 0);
        } else if (code == copy_step) {
            pass_member(step, static_cast<std::size_t>(opcode::copy), false);
            add_output(step, static_cast<std::uint8_t>(code_.number()));
            add_input(operand_kind::virtual_register, static_cast<std::uint8_t>(code_.number()));
        } else if (code == leaf_form_step) {
            add_argument(make_argument(source_code::leaf, code_.number()), operand_kind::form,
                         absent);
            ++program_.local_count;
        } else if (step.code == give_step) {
            const goal& given = Tables::goals[pattern_.goal()];
            step.is_form = note(given.kind == goal_kind::form ? 1 : 0) != 0;
            step.member = step.is_form ? 0 : note(given.slot);
            add_argument(code == give_step ? code_.number()
                                           : make_argument(source_code::local, program_.result.low),
                         operand_kind::virtual_register, absent);
        } else if (code == result_step) {
            program_.is_expandable &= code_.number() == 0;
            step.member = note(code_.number());
            add_input(operand_kind::virtual_register, absent);
        } else if (code == hook_step) {
            code_.number();
            program_.is_expandable = false;
        }
        step.argument_count = program_.arguments.size - step.first_argument;
        program_.steps.push(step);
        return step.code != last_step && step.code != give_step;
    }

    constexpr void pass_member(decoded_step& step, std::size_t member, bool is_form) {
        note(is_form ? 0x201 : 0x200);
        step.is_form = is_form;
        step.member = member;
        program_.is_expandable &= member_count_ < most_members;
        program_.members |= std::uint64_t{member} << 16 * (member_count_++ % most_members);
    }

    constexpr void decode_member(decoded_step& step, std::size_t member, bool is_form) {
        pass_member(step, member, is_form);
        const instruction_traits& traits =
            machine::traits[is_form ? machine::opcode_count + member : member];
        for (const operand_constraint& wanted : machine::tables.operands(traits))
            wanted.is_output ? add_output(step, wanted.register_class)
                             : add_input(wanted.kind, wanted.register_class);
        if (is_form) ++program_.local_count;
    }

    constexpr void add_output(decoded_step& step, std::uint8_t register_class) {
        note(0x300);
        ++step.output_count;
        add_argument(make_argument(source_code::local, program_.local_count++),
                     operand_kind::virtual_register, register_class);
    }
    constexpr void add_input(operand_kind kind, std::uint8_t register_class) {
        add_argument(code_.number(), kind, register_class);
    }

    constexpr void add_argument(std::size_t code, operand_kind kind, std::uint8_t register_class) {
        decoded_argument added{source_in(code), index_in(code), 0, kind, register_class};
        if (added.source == source_code::leaf || added.source == source_code::leaf_high) {
            const leaf found = pattern_.leaf_at(added.index);
            added.index =
                Tables::goals[found.goal].slot + (added.source == source_code::leaf ? 0U : 1U);
            added.source = source_code::leaf;
            added.edge = found.edge;
        }
        if (added.source == source_code::computed) {
            code_.number();
            program_.is_expandable = false;
        }
        note(static_cast<std::size_t>(added.source) | static_cast<std::size_t>(kind) << 4U |
             std::size_t{register_class} << 8U | std::size_t{added.edge} << 16U);
        added.source == source_code::expression ? note_expression(added.index)
                                                : void(note(added.index));
        program_.arguments.push(added);
    }

    constexpr void note_expression(std::size_t offset) {
        for (decoded_token token{first_operator, 0, offset}; token.code != last_token;) {
            token = token_at(chunk_, token.next);
            program_.key =
                mix(mix(program_.key, token.code), static_cast<std::uint64_t>(token.value));
        }
    }

    const chunk_view& chunk_;
    pattern_view pattern_;
    byte_reader code_;
    decoded_program& program_;
    std::size_t member_count_ = 0;
};

template <class Tables>
constexpr decoded_program decode_program(std::size_t rule) {
    decoded_program program{};
    program_decoder<Tables>(rule, program).decode();
    return program;
}

/// The programs that cannot be expanded form one group, whose function is the interpreter.
template <class Tables>
constexpr code_shape code_shape_of_program(std::size_t rule) {
    const decoded_program program = decode_program<Tables>(rule);
    return program.is_expandable ? code_shape{program.key, program.members} : code_shape{0, rule};
}

} // namespace ctisel::inline v1::detail
