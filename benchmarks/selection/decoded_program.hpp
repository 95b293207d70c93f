// A rule's program, decoded so that it can be written as an action for iburg.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/model/machine_tables.hpp>
#include <ctisel/select/matcher/expression.hpp>
#include <ctisel/select/run_program.hpp>
#include <stdexcept>

namespace bench {

using namespace ctisel::detail;
using ctisel::absent, ctisel::operand_kind;

struct decoded_argument {
    source_code source;
    std::size_t index;
    ctisel::detail::edge edge;
    operand_kind kind;
    std::uint8_t register_class;
};

/// A copy is an instruction like any other here.
struct decoded_step {
    std::size_t code; ///< `first_emit`, for every instruction and form.
    bool is_form;
    std::size_t member; ///< An opcode or a form.
    std::size_t first_local;
    std::size_t output_count;
    std::size_t first_argument; ///< Outputs have one too, for their class.
    std::size_t argument_count;
};

struct decoded_program {
    bounded_list<decoded_step, 64> steps;
    bounded_list<decoded_argument, 256> arguments;
    result_locals result;
    std::size_t local_count;
};

template <class Tables>
class program_decoder {
    using machine = machine_data<typename Tables::target>;

public:
    program_decoder(std::size_t rule, decoded_program& into)
        : pattern_(Tables::pattern_of(rule)), code_(Tables::program_of(rule)), program_(into) {}

    void decode() {
        program_.result = read_result_locals<Tables>(code_, pattern_);
        while (decode_step(code_.number())) {
        }
        if (program_.steps.overflowed || program_.arguments.overflowed) refuse();
    }

private:
    [[noreturn]] static void refuse() {
        throw std::runtime_error("a long rule, or one with hooks or pairs, cannot be exported");
    }

    /// Returns false after the last step.
    bool decode_step(std::size_t code) {
        decoded_step step{code, false, 0, program_.local_count, 0, program_.arguments.size, 0};
        if (code >= first_emit || code == copy_step) step.code = first_emit;
        if (code == give_local_step) step.code = give_step;
        if (code >= first_emit) {
            decode_member(step, (code - first_emit) / 2, (code - first_emit) % 2 != 0);
        } else if (code == copy_step) {
            step.member = static_cast<std::size_t>(ctisel::opcode::copy);
            add_output(step, static_cast<std::uint8_t>(code_.number()));
            add_input(operand_kind::virtual_register, static_cast<std::uint8_t>(code_.number()));
        } else if (code == leaf_form_step) {
            add_argument(make_argument(source_code::leaf, code_.number()), operand_kind::form,
                         absent);
            ++program_.local_count;
        } else if (step.code == give_step) {
            step.is_form = Tables::goals[pattern_.goal()].kind == goal_kind::form;
            add_argument(code == give_step ? code_.number()
                                           : make_argument(source_code::local, program_.result.low),
                         operand_kind::virtual_register, absent);
        } else if (code != last_step) {
            refuse();
        }
        step.argument_count = program_.arguments.size - step.first_argument;
        program_.steps.push(step);
        return step.code != last_step && step.code != give_step;
    }

    void decode_member(decoded_step& step, std::size_t member, bool is_form) {
        step.is_form = is_form;
        step.member = member;
        const ctisel::instruction_traits& traits =
            machine::traits[is_form ? machine::opcode_count + member : member];
        for (const ctisel::operand_constraint& wanted : machine::tables.operands(traits))
            wanted.is_output ? add_output(step, wanted.register_class)
                             : add_input(wanted.kind, wanted.register_class);
        if (is_form) ++program_.local_count;
    }

    void add_output(decoded_step& step, std::uint8_t register_class) {
        ++step.output_count;
        add_argument(make_argument(source_code::local, program_.local_count++),
                     operand_kind::virtual_register, register_class);
    }
    void add_input(operand_kind kind, std::uint8_t register_class) {
        add_argument(code_.number(), kind, register_class);
    }

    void add_argument(std::size_t code, operand_kind kind, std::uint8_t register_class) {
        decoded_argument added{source_in(code), index_in(code), 0, kind, register_class};
        if (added.source == source_code::leaf) added.edge = pattern_.leaf_at(added.index).edge;
        if (added.source == source_code::computed || added.source == source_code::leaf_high)
            refuse();
        program_.arguments.push(added);
    }

    pattern_view pattern_;
    byte_reader code_;
    decoded_program& program_;
};

template <class Tables>
decoded_program decode_program(std::size_t rule) {
    decoded_program program{};
    program_decoder<Tables>(rule, program).decode();
    return program;
}

} // namespace bench
