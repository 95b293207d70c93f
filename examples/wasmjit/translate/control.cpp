// Structured control flow. A label gets a block of its own only if something branches to it.
#include "translate/translator.hpp"

#include <utility>

namespace wasmjit {

translator::construct& translator::open(std::uint32_t number) {
    if (depth_ == constructs_.size()) constructs_.emplace_back();
    construct& opened = constructs_[depth_++];
    opened.info = &body_->labels[number];
    opened.outer_scope = stack_.scope;
    opened.is_reachable = reachable_;
    opened.latest_table = 0;
    opened.target.at = {};
    stack_.scope = {.floor = stack_.height()};
    return opened;
}

void translator::begin_block(std::uint32_t number) {
    const label_info& info = body_->labels[number];
    pop_all(info.parameters);
    construct& opened = open(number);
    if (info.is_loop && reachable_) {
        pass_to(opened.target);
        enter(opened.target);
    }
    push_all(info.parameters);
}

void translator::begin_if(std::uint32_t number) {
    const label_info& info = body_->labels[number];
    const condition test = pop_condition();
    pop_all(info.parameters);
    construct& opened = open(number);
    if (!info.has_else && !std::ranges::equal(info.parameters, info.results))
        refuse("type mismatch: an if without else must give back what it takes", stack_.offset);

    if (reachable_ && info.has_else) {
        opened.parameters.assign(passed_.begin(), passed_.end());
        opened.otherwise = ir_.new_label();
    }
    if (reachable_) ir_.branch(!test, info.has_else ? opened.otherwise : pass_to(opened.target));
    push_all(info.parameters);
}

void translator::begin_else() {
    construct& current = enclosing(0);
    pop_results(current);
    if (reachable_) ir_.f.jump(pass_to(current.target));

    stack_.scope.is_bottomless = false;
    reachable_ = current.is_reachable;
    passed_ = std::span(passed_room_).first(current.info->parameters.size());
    if (reachable_) {
        ir_.place(current.otherwise);
        std::ranges::copy(current.parameters, passed_.begin());
    }
    push_all(current.info->parameters);
}

void translator::end() {
    construct& ending = enclosing(0);
    pop_results(ending);
    if (!ending.info->is_loop && ending.target.at != ir_label{}) {
        if (reachable_) pass_to(ending.target);
        enter(ending.target);
        reachable_ = true;
    }
    --depth_;
    stack_.scope = ending.outer_scope;
    push_all(ending.info->results);
}

void translator::pop_results(const construct& ending) {
    pop_all(ending.info->results);
    if (stack_.height() != stack_.scope.floor)
        refuse("type mismatch: values are left at the end of a block", stack_.offset);
}

void translator::branch(std::uint32_t depth) {
    construct& destination = enclosing(depth);
    pop_all(destination.info->branch_types());
    if (reachable_) ir_.f.jump(pass_to(destination.target));
    end_reachable_code();
}

void translator::branch_if(std::uint32_t depth) {
    construct& destination = enclosing(depth);
    const condition test = pop_condition();
    pop_all(destination.info->branch_types());
    if (reachable_) ir_.branch(test, pass_to(destination.target));
    push_all(destination.info->branch_types());
}

void translator::branch_table(const instruction& table) {
    const std::span<const std::uint32_t> depths = body_->depths_of(table);
    const type_span types = enclosing(depths.back()).info->branch_types();
    count_passed(depths.size() * types.size());
    for (const std::uint32_t depth : depths)
        if (!std::ranges::equal(enclosing(depth).info->branch_types(), types))
            refuse("type mismatch: the targets of a br_table differ", stack_.offset);

    const value index = pop(type_id::i32);
    pop_all(types);
    if (reachable_) build_jump_table(index, depths);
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
        if (std::exchange(destination.latest_table, stack_.offset) != stack_.offset)
            pass_to(destination.target);
        table_labels_.push_back(destination.target.at);
    }
    ir_.f.jump_table(index, table_labels_);
}

/// Leaves the passed values where the join will look for them.
ir_label translator::pass_to(join& target) {
    if (target.at == ir_label{}) {
        target.at = ir_.new_label();
        target.passed.clear();
        for (const value each : passed_) target.passed.push_back(ir_.f.variable(ir_.f.type(each)));
    }
    for (std::size_t i = 0; i < passed_.size(); ++i) ir_.f.set(target.passed[i], passed_[i]);
    return target.at;
}

void translator::enter(const join& target) {
    ir_.place(target.at);
    for (std::size_t i = 0; i < passed_.size(); ++i) passed_[i] = ir_.f.get(target.passed[i]);
}

void translator::return_from_function() {
    pop_all(body_->labels[0].results);
    if (reachable_) ir_.return_values(passed_);
    end_reachable_code();
}

void translator::end_reachable_code() {
    stack_.make_bottomless();
    reachable_ = false;
}

} // namespace wasmjit
