// IR written as C++ expressions, for the routines that wasmjit supplies itself.
#pragma once

#include "translate/ir_builder.hpp"

#include <tuple>

namespace wasmjit {

/// Each operator adds a node. Integers are taken as unsigned.
class expression {
public:
    expression(ir_builder& ir, value node) : ir_(&ir), node_(node) {}

    static expression argument(ir_builder& ir, type_id type, std::int64_t position) {
        return {ir, ir.graph().leaf(operation_id::argument, type, position)};
    }

    operator value() const { return node_; }
    type_id type() const { return ir_->graph().type(node_); }

    expression to(type_id type, operation_id operation) const {
        return {*ir_, ir_->make(operation, type, node_)};
    }
    expression with(operation_id operation, auto right) const {
        return {*ir_, ir_->binary(operation, node_, operand(right))};
    }
    condition is(operation_id comparison, auto right) const {
        return {comparison, node_, operand(right)};
    }

    expression operator+(auto right) const { return with(operation_id::add, right); }
    expression operator-(auto right) const { return with(operation_id::sub, right); }
    expression operator&(auto right) const { return with(operation_id::bit_and, right); }
    expression operator|(auto right) const { return with(operation_id::bit_or, right); }
    expression operator^(auto right) const { return with(operation_id::bit_xor, right); }
    expression operator<<(auto right) const { return with(operation_id::shl, right); }
    expression operator>>(auto right) const { return with(operation_id::lshr, right); }

private:
    static value operand(value node) { return node; }
    value operand(std::int64_t bits) const { return ir_->constant_like(node_, bits); }

    ir_builder* ir_;
    value node_;
};

/// `while (goes_on(state...)) state = step(state...);` Returns the final state.
template <std::size_t Count>
std::array<expression, Count> repeat_while(ir_builder& ir, std::array<expression, Count> state,
                                           auto goes_on, auto step) {
    const std::array<expression, Count> first = state;
    const value before = ir.label(ir.current_block());
    const std::uint32_t header = ir.new_block();
    const std::uint32_t exit = ir.new_block();
    ir.jump(header);
    ir.begin_block(header);
    for (expression& each : state) each = {ir, ir.graph().add(operation_id::phi, each.type(), {})};

    ir.branch(!std::apply(goes_on, state), exit);
    const std::array<expression, Count> next = std::apply(step, state);
    const value latch = ir.label(ir.current_block());
    ir.jump(header);
    for (std::size_t i = 0; i < Count; ++i)
        ir.graph().set_operands(state[i], std::array<value, 4>{before, first[i], latch, next[i]});
    ir.begin_block(exit);
    return state;
}

/// `if (test) body();` where the body leaves the function.
void leave_if(ir_builder& ir, const condition& test, auto body) {
    const std::uint32_t otherwise = ir.new_block();
    ir.branch(!test, otherwise);
    body();
    ir.begin_block(otherwise);
}

} // namespace wasmjit
