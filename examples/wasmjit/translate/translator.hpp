// Checks a function's types and builds its IR, in one pass over its instructions.
#pragma once

#include "decode/body.hpp"
#include "decode/limits.hpp"
#include "translate/linear_memory.hpp"
#include "translate/locals.hpp"
#include "translate/operand_stack.hpp"

namespace wasmjit {

class translator {
public:
    translator(const wasm_module& module, ir_builder& ir)
        : module_(module), ir_(ir), memory_(ir, module), locals_(ir) {}

    /// Leaves the finished function in the builder. Throws `module_error`.
    void translate(const function_body& body, const signature& type);

private:
    /// Where the branches to a construct go.
    struct join {
        ir_label at{}; ///< It is made for the first branch.
        std::vector<ctisel::ir_variable> passed;
    };

    /// A block, loop or `if` that is open, or the function itself.
    struct construct {
        const label_info* info = nullptr;
        stack_scope outer_scope;
        bool is_reachable = false;      ///< Whether its start is.
        std::uint32_t latest_table = 0; ///< The offset of the last `br_table` to lead here.
        join target;
        // For an `if` that has an `else`:
        ir_label otherwise{};
        std::vector<value> parameters;
    };

    // operators.cpp
    void build(const function_body& body, const signature& type, bool keeps_locals_in_frame);
    void translate(const instruction& next);
    void translate_tabled(const operator_info& info, std::uint32_t offset);
    void select();
    void get_global(std::uint32_t index);
    void set_global(std::uint32_t index);
    void call_memory_routine(field routine, type_span parameters, type_span results);
    void call(std::uint32_t function);
    void call_indirect(std::uint32_t type);
    void push_results(value first, type_span types);

    // control.cpp
    construct& open(std::uint32_t number);
    void begin_block(std::uint32_t number);
    void begin_if(std::uint32_t number);
    void begin_else();
    void end();
    void pop_results(const construct& ending);
    void branch(std::uint32_t depth);
    void branch_if(std::uint32_t depth);
    void branch_table(const instruction& table);
    void build_jump_table(value index, std::span<const std::uint32_t> depths);
    ir_label pass_to(join& target);
    void enter(const join& target);
    void return_from_function();
    void end_reachable_code();
    construct& enclosing(std::uint32_t depth) { return constructs_[depth_ - 1 - depth]; }

    // Dead code is validated all the same, but nothing is built for it.
    value value_of(const stack_entry& entry) {
        return entry.is_comparison() && reachable_ ? ir_.as_integer(entry.contents)
                                                   : entry.contents.left;
    }
    value pop(type_id type) {
        return stack_.has_plain(type) ? stack_.pop_plain() : pop_other(type);
    }
    [[gnu::noinline]] value pop_other(type_id type) { return value_of(stack_.pop(type)); }
    condition pop_condition(type_id type = type_id::i32) {
        const stack_entry top = stack_.pop(type);
        return top.is_comparison() || !reachable_ ? top.contents
                                                  : ir_.is_nonzero(top.contents.left);
    }
    /// These move several values between the stack and `passed_`.
    void pop_all(type_span types) {
        passed_ = std::span(passed_room_).first(types.size());
        if (!types.empty()) pop_some(types);
    }
    void push_all(type_span types) {
        if (!types.empty()) push_some(types);
    }
    void pop_some(type_span types);
    void push_some(type_span types);
    void count_passed(std::size_t values);

    const wasm_module& module_;
    ir_builder& ir_;
    linear_memory memory_;
    local_state locals_;
    operand_stack stack_;
    const function_body* body_ = nullptr;
    bool reachable_ = true;
    /// The first `depth_` are open. The rest are kept for their memory.
    std::vector<construct> constructs_;
    std::size_t depth_ = 0;
    std::array<value, limits::arity> passed_room_{};
    std::span<value> passed_;
    std::vector<ir_label> table_labels_;
    std::size_t passed_in_module_ = 0;
};

} // namespace wasmjit
