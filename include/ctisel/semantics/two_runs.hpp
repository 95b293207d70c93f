// Two symbolic runs from one state: what should happen, and what some instructions do.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/semantics/compare_effects.hpp>
#include <ctisel/semantics/execute.hpp>

namespace ctisel::inline v1::detail::semantics {

struct symbolic_run {
    machine_state state;
    behaviour effects;
};

class two_runs {
public:
    constexpr two_runs(formula& terms, obligation_list& obligations, const target_facts& facts)
        : terms_(terms), obligations_(obligations), facts_(facts),
          expected_{{terms, facts}, {terms, memory_, true}},
          actual_{{terms, facts}, {terms, memory_, false}} {}

protected:
    constexpr frame frame_for(const instruction_model& instruction) const {
        return {instruction, facts_.pattern_of(instruction)};
    }

    /// The selector made the expected instruction, so what that asks of its operands holds.
    constexpr content run_expected(frame& within) {
        obligation_list wishes(terms_);
        const content value =
            execution(expected_.state, expected_.effects, wishes, within, true).run();
        for (const obligation& each : wishes) obligations_.assume(each.holds);
        obligations_.assume(expected_.effects.in_domain);
        return value;
    }

    constexpr content run_actual(frame& within) {
        return execution(actual_.state, actual_.effects, obligations_, within, true).run();
    }

    /// A content that is the same in both runs, and unlike any other in either.
    constexpr content hold_in_both(node_id value, upper_bits upper, const text& name) {
        return {value, upper, --shared_serial_, &name};
    }

    /// Any value that the selector could give to one of an instruction's inputs.
    constexpr content any_input(const frame& within, const operand_model& operand) {
        if (operand.kind == word::imm)
            return hold_in_both(
                terms_.input({origin::immediate, operand.name, 0, false, &operand}, max_bits), {},
                operand.name);
        const type_model& type = type_of_operand(within, operand);
        const unsigned bits = type.id != type_id::none ? bits_of(type) : widest(operand);
        return hold_in_both(
            terms_.input({origin::operand, operand.name, 0, type.kind == type_kind::floating},
                         bits),
            promise_of(*operand.value_class, type, bits), operand.name);
    }

    /// An obligation that no input meets. `shown` is the number that the report gives.
    constexpr void refute(const text& what, const text& about, std::uint64_t shown) {
        const node_id number = terms_.number(shown, 32);
        obligations_.require({what, about, no, number, number});
    }

    /// The actual register has the expected value, and what is promised above that.
    constexpr void compare_contents(const text& what, const text& about, const content& expected,
                                    const content& actual, unsigned whole_bits) {
        const node_id completes = terms_.inverse(expected_.effects.trapped);
        const unsigned bits = terms_.bits(expected.value);
        obligations_.require_equal(what, completes, expected.value,
                                   actual_.state.read(actual, bits), about);
        if (expected.upper != upper_bits::unspecified && whole_bits > bits)
            obligations_.require_equal(text_of<"upper bits">, completes,
                                       expected_.state.read(expected, whole_bits),
                                       actual_.state.read(actual, whole_bits), about);
    }

    constexpr void compare_register(const text& name, unsigned bits) {
        obligations_.require_equal(text_of<"register">, terms_.inverse(expected_.effects.trapped),
                                   expected_.state.read(expected_.state.read_register(name), bits),
                                   actual_.state.read(actual_.state.read_register(name), bits),
                                   name);
    }

    formula& terms_;
    obligation_list& obligations_;
    const target_facts& facts_;
    initial_memory memory_;
    symbolic_run expected_;
    symbolic_run actual_;

private:
    std::uint16_t shared_serial_ = UINT16_MAX; ///< The runs count their own serials upwards.
};

} // namespace ctisel::inline v1::detail::semantics
