// IR written as C++ expressions, for the routines that the examples supply themselves.
#pragma once

#include <array>
#include <ctisel/function.hpp>
#include <tuple>

namespace cross {

/// Each operator adds a node. Integers are taken as unsigned.
class expression {
    using id = ctisel::operation_id;

public:
    expression(ctisel::function& f, ctisel::ir_value node) : f_(&f), node_(node) {}

    operator ctisel::ir_value() const { return node_; }
    ctisel::type_id type() const { return f_->type(node_); }

    expression to(ctisel::type_id type, id operation) const {
        return {*f_, f_->make(operation, type, node_)};
    }
    expression with(id operation, auto right) const {
        return {*f_, f_->make(operation, ctisel::type_id::none, node_, operand(right))};
    }
    /// For a condition.
    expression choose(ctisel::ir_value if_true, ctisel::ir_value if_false) const {
        return {*f_, f_->make<ctisel::dsl::op::select>(node_, if_true, if_false)};
    }

    expression operator+(auto right) const { return with(id::add, right); }
    expression operator-(auto right) const { return with(id::sub, right); }
    expression operator&(auto right) const { return with(id::bit_and, right); }
    expression operator|(auto right) const { return with(id::bit_or, right); }
    expression operator^(auto right) const { return with(id::bit_xor, right); }
    expression operator<<(auto right) const { return with(id::shl, right); }
    expression operator>>(auto right) const { return with(id::lshr, right); }

private:
    static ctisel::ir_value operand(ctisel::ir_value node) { return node; }
    ctisel::ir_value operand(std::int64_t bits) const { return f_->constant(type(), bits); }

    ctisel::function* f_;
    ctisel::ir_value node_;
};

/// `if (condition) body();`
void only_if(ctisel::function& f, ctisel::ir_value condition, auto body) {
    const ctisel::ir_label inside = f.new_label();
    const ctisel::ir_label after = f.new_label();
    f.branch(condition, inside);
    f.jump(after);
    f.place(inside);
    body();
    f.place(after);
}

/// `while (goes_on(state...)) state = step(state...);` Returns the final state.
template <std::size_t Count>
std::array<expression, Count> repeat_while(ctisel::function& f, std::array<expression, Count> state,
                                           auto goes_on, auto step) {
    std::array<ctisel::ir_variable, Count> variables{};
    for (std::size_t i = 0; i < Count; ++i) variables[i] = f.variable(state[i]);
    const ctisel::ir_label header = f.place(f.new_label());
    for (std::size_t i = 0; i < Count; ++i) state[i] = {f, f.get(variables[i])};
    only_if(f, std::apply(goes_on, state), [&] {
        const std::array<expression, Count> next = std::apply(step, state);
        for (std::size_t i = 0; i < Count; ++i) f.set(variables[i], next[i]);
        f.jump(header);
    });
    return state;
}

} // namespace cross
