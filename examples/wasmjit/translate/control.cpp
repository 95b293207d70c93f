// Structured control flow. A label gets a block of its own only if something branches to it.
#include "translate/translator.hpp"

#include <utility>

namespace wasmjit {

void translator::add_level() {
    if (depth_ > limits::nesting)
        refuse_excess("levels of nesting", limits::nesting, body_.offset());
    constructs_.emplace_back();
}

translator::construct& translator::open(opcode code, const block_type& type) {
    if (depth_ == constructs_.size()) [[unlikely]]
        add_level();
    construct& opened = constructs_[depth_++];
    opened.latest = code;
    opened.type = type;
    opened.outer_scope = stack_.open_scope();
    opened.is_reachable = reachable_;
    opened.latest_table = 0;
    opened.target.at = {};
    return opened;
}

void translator::begin_block(opcode code) {
    const block_type type = body_.read_block_type();
    pop_all(type.parameters);
    construct& opened = open(code, type);
    if (code == opcode::loop && reachable_) {
        pass_to(opened.target);
        opened.target.first_bypassed = ir_builder::no_stretch; // The loop may change the locals.
        enter(opened.target);
    }
    push_all(type.parameters);
}

void translator::begin_if() {
    const block_type type = body_.read_block_type();
    const condition test = pop_condition();
    pop_all(type.parameters);
    construct& opened = open(opcode::if_then, type);
    if (reachable_) {
        opened.parameters.assign(passed_.begin(), passed_.end());
        opened.otherwise = ir_.new_label();
        ir_.branch(!test, opened.otherwise);
        opened.first_in_arm = ir_.stretch();
    }
    push_all(type.parameters);
}

void translator::begin_else() {
    construct& current = enclosing(0);
    if (std::exchange(current.latest, opcode::if_else) != opcode::if_then)
        refuse("else without an if", body_.offset());
    pop_results(current);
    if (reachable_) ir_.f.jump(pass_to(current.target));

    stack_.empty_scope(false);
    reachable_ = current.is_reachable;
    passed_ = std::span(passed_room_).first(current.type.parameters.size());
    if (reachable_) {
        ir_.place(current.otherwise, current.first_in_arm);
        std::ranges::copy(current.parameters, passed_.begin());
    }
    push_all(current.type.parameters);
}

void translator::omit_else(construct& ending) {
    if (!std::ranges::equal(ending.type.parameters, ending.type.results))
        refuse("type mismatch: an if without else must give back what it takes", body_.offset());
    if (!ending.is_reachable) return;
    if (ending.target.at != ir_label{} || !ending.type.results.empty()) return begin_else();
    ending.target.at = ending.otherwise;
    ending.target.first_bypassed = ending.first_in_arm;
}

void translator::end() {
    construct& ending = enclosing(0);
    if (ending.latest == opcode::if_then) omit_else(ending);
    pop_results(ending);
    if (ending.latest != opcode::loop && ending.target.at != ir_label{}) {
        if (reachable_) pass_to(ending.target);
        enter(ending.target);
        reachable_ = true;
    }
    --depth_;
    stack_.return_to(ending.outer_scope);
    push_all(ending.type.results);
}

void translator::pop_results(const construct& ending) {
    pop_all(ending.type.results);
    if (!stack_.is_scope_empty())
        refuse("type mismatch: values are left at the end of a block", body_.offset());
}

void translator::branch() {
    construct& destination = enclosing(read_depth());
    pop_all(destination.branch_types());
    if (reachable_) ir_.f.jump(pass_to(destination.target));
    end_reachable_code();
}

void translator::branch_if() {
    construct& destination = enclosing(read_depth());
    const condition test = pop_condition();
    pop_all(destination.branch_types());
    if (reachable_) ir_.branch(test, pass_to(destination.target));
    push_all(destination.branch_types());
}

void translator::branch_table() {
    // The default comes last.
    table_depths_.resize(body_.in.count("branch targets", limits::function_bytes) + std::size_t{1});
    for (std::uint32_t& depth : table_depths_) depth = read_depth();
    const type_span types = enclosing(table_depths_.back()).branch_types();
    count_passed(table_depths_.size() * types.size());
    for (const std::uint32_t depth : table_depths_)
        if (!std::ranges::equal(enclosing(depth).branch_types(), types))
            refuse("type mismatch: the targets of a br_table differ", body_.offset());

    const value index = pop(type_id::i32);
    pop_all(types);
    if (reachable_) build_jump_table(index, table_depths_);
    end_reachable_code();
}

void translator::build_jump_table(value index, std::span<const std::uint32_t> depths) {
    const ir_label fallback = pass_to(enclosing(depths.back()).target);
    depths = depths.first(depths.size() - 1);
    if (depths.empty()) return ir_.f.jump(fallback);
    ir_.branch({operation_id::uge, index, ir_.f.constant(type_id::i32, std::ssize(depths))},
               fallback);

    table_labels_.clear();
    for (const std::uint32_t depth : depths) {
        construct& destination = enclosing(depth);
        if (std::exchange(destination.latest_table, body_.offset()) != body_.offset())
            pass_to(destination.target);
        table_labels_.push_back(destination.target.at);
    }
    ir_.f.jump_table(index, table_labels_);
}

/// Leaves the passed values where the join will look for them.
inline ir_label translator::pass_to(join& target) {
    if (!passed_.empty()) pass_values(target);
    if (target.at == ir_label{}) {
        target.at = ir_.new_label();
        target.first_bypassed = ir_.stretch() + 1;
    }
    return target.at;
}

void translator::pass_values(join& target) {
    if (target.at == ir_label{}) {
        target.passed.clear();
        for (const value each : passed_) target.passed.push_back(ir_.f.variable(ir_.f.type(each)));
    }
    for (std::size_t i = 0; i < passed_.size(); ++i) ir_.f.set(target.passed[i], passed_[i]);
}

inline void translator::enter(const join& target) {
    ir_.place(target.at, target.first_bypassed);
    for (std::size_t i = 0; i < passed_.size(); ++i) passed_[i] = ir_.f.get(target.passed[i]);
}

void translator::return_from_function() {
    pop_all(constructs_[0].type.results);
    if (reachable_) ir_.return_values(passed_);
    end_reachable_code();
}

void translator::end_reachable_code() {
    stack_.empty_scope(true);
    reachable_ = false;
}

} // namespace wasmjit
