// Decodes a function, checks its types and builds its IR, in one pass over its bytes.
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
        : module_(module), ir_(ir), body_(module), memory_(ir, module), locals_(ir), stack_(body_) {
    }

    /// Leaves the finished function in the builder, and returns the number of its operators. Throws
    /// `module_error`.
    std::size_t translate(std::uint32_t function);

private:
    /// Where the branches to a construct go.
    struct join {
        ir_label at{};                    ///< It is made for the first branch.
        std::uint32_t first_bypassed = 0; ///< The stretch after that branch.
        std::vector<ctisel::ir_variable> passed;
    };

    /// A block, loop or `if` that is open, or the function itself.
    struct construct {
        opcode latest{}; ///< The operator that began it, or its `else`.
        block_type type;
        stack_scope outer_scope;
        bool is_reachable = false;      ///< Whether its start is.
        std::uint32_t latest_table = 0; ///< The offset of the last `br_table` to lead here.
        join target;
        // For an `if`:
        ir_label otherwise{};
        std::uint32_t first_in_arm = 0; ///< The stretch that its first arm starts with.
        std::vector<value> parameters;

        type_span branch_types() const {
            return latest == opcode::loop ? type.parameters : type.results;
        }
    };

    // The commonest operators are flattened, since each makes many small calls to the builder.
    // What they seldom need is kept out of line, here and in the classes that they use.

    // operators.cpp
    std::size_t build(const signature& type, bool keeps_locals_in_frame);
    /// Returns false after the function's last operator.
    [[gnu::always_inline]] inline bool translate(opcode code);
    [[gnu::always_inline]] inline void translate_rarer(opcode code);
    void translate_prefixed();
    void load(const operator_info& info);
    void store(const operator_info& info);
    void compute(const operator_info& info);
    void compute_rarer(const operator_info& info);
    void select();
    void get_global(std::uint32_t index);
    void set_global(std::uint32_t index);
    void call_memory_routine(field routine, type_span parameters, type_span results);
    [[gnu::flatten]] void call(std::uint32_t function);
    void call_indirect(std::uint32_t type);
    void push_results(value first, type_span types);

    // control.cpp
    [[gnu::noinline]] void add_level();
    construct& open(opcode code, const block_type& type);
    [[gnu::flatten]] void begin_block(opcode code);
    [[gnu::flatten]] void begin_if();
    [[gnu::noinline]] void begin_else();
    void omit_else(construct& ending);
    [[gnu::flatten]] void end();
    void pop_results(const construct& ending);
    [[gnu::flatten]] void branch();
    [[gnu::flatten]] void branch_if();
    void branch_table();
    void build_jump_table(value index, std::span<const std::uint32_t> depths);
    [[gnu::always_inline]] inline ir_label pass_to(join& target);
    [[gnu::noinline]] void pass_values(join& target);
    [[gnu::always_inline]] inline void enter(const join& target);
    void return_from_function();
    void end_reachable_code();
    construct& enclosing(std::uint32_t depth) { return constructs_[depth_ - 1 - depth]; }
    std::uint32_t read_depth() { return body_.in.index("label", depth_); }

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
    [[gnu::noinline]] void pop_some(type_span types);
    [[gnu::noinline]] void push_some(type_span types);
    void count_passed(std::size_t values);

    const wasm_module& module_;
    ir_builder& ir_;
    body_reader body_;
    linear_memory memory_;
    local_state locals_;
    operand_stack stack_;
    bool reachable_ = true;
    /// The first `depth_` are open. The rest are kept for their memory.
    std::vector<construct> constructs_;
    std::size_t depth_ = 0;
    std::array<value, limits::arity> passed_room_{};
    std::span<value> passed_;
    std::vector<std::uint32_t> table_depths_;
    std::vector<ir_label> table_labels_;
    std::size_t passed_in_module_ = 0;
};

} // namespace wasmjit
