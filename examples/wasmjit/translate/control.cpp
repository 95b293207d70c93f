// Structured control flow. A label gets a block of its own only if something branches to it.
#include "translate/translator.hpp"

#include <utility>

namespace wasmjit {

translator::construct& translator::open(std::uint32_t label) {
    if (depth_ == constructs_.size()) constructs_.emplace_back();
    construct& opened = constructs_[depth_++];
    opened.label = &body_->labels[label];
    opened.outer_scope = stack_.scope;
    opened.is_reachable = reachable_;
    locals_.prepare(opened.target, label);
    stack_.scope = {.floor = stack_.height()};
    return opened;
}

void translator::begin_block(std::uint32_t label) {
    const label_info& info = body_->labels[label];
    pop_all(info.parameters);
    construct& opened = open(label);
    if (info.is_loop && reachable_) locals_.enter_loop(opened.target, passed_);
    push_all(info.parameters);
}

void translator::begin_if(std::uint32_t label) {
    const label_info& info = body_->labels[label];
    const condition test = pop_condition();
    pop_all(info.parameters);
    construct& opened = open(label);
    if (info.has_else)
        locals_.prepare(opened.otherwise, label + 1);
    else if (!std::ranges::equal(info.parameters, info.results))
        refuse("type mismatch: an if without else must give back what it takes", stack_.offset);

    if (reachable_) {
        join& skipped_to = info.has_else ? opened.otherwise : opened.target;
        locals_.add_edge(skipped_to, passed_);
        ir_.branch(!test, skipped_to.block);
    }
    push_all(info.parameters);
}

void translator::begin_else() {
    construct& current = enclosing(0);
    pop_results(current);
    if (reachable_) jump_to(current.target);

    stack_.scope.is_bottomless = false;
    reachable_ = current.is_reachable;
    passed_ = std::span(passed_room_).first(current.label->parameters.size());
    if (reachable_) locals_.enter(current.otherwise, passed_);
    push_all(current.label->parameters);
}

void translator::end() {
    construct& ending = enclosing(0);
    pop_results(ending);
    if (ending.label->is_loop) {
        if (ending.is_reachable) locals_.close_loop(ending.target);
    } else if (ending.target.edges > 0) {
        if (reachable_) jump_to(ending.target);
        locals_.enter(ending.target, passed_);
        reachable_ = true;
    }
    --depth_;
    stack_.scope = ending.outer_scope;
    push_all(ending.label->results);
}

void translator::pop_results(const construct& ending) {
    pop_all(ending.label->results);
    if (stack_.height() != stack_.scope.floor)
        refuse("type mismatch: values are left at the end of a block", stack_.offset);
}

void translator::branch(std::uint32_t depth) {
    construct& destination = enclosing(depth);
    pop_all(destination.label->branch_types());
    if (reachable_) jump_to(destination.target);
    end_reachable_code();
}

void translator::branch_if(std::uint32_t depth) {
    construct& destination = enclosing(depth);
    const condition test = pop_condition();
    pop_all(destination.label->branch_types());
    if (reachable_) {
        locals_.add_edge(destination.target, passed_);
        ir_.branch(test, destination.target.block);
    }
    push_all(destination.label->branch_types());
}

void translator::branch_table(const instruction& table) {
    const std::span<const std::uint32_t> depths = body_->depths_of(table);
    const type_span types = enclosing(depths.back()).label->branch_types();
    count_passed(depths.size() * types.size());
    for (const std::uint32_t depth : depths)
        if (!std::ranges::equal(enclosing(depth).label->branch_types(), types))
            refuse("type mismatch: the targets of a br_table differ", stack_.offset);

    const value index = pop(type_id::i32);
    pop_all(types);
    if (reachable_) build_jump_table(index, depths);
    end_reachable_code();
}

void translator::build_jump_table(value index, std::span<const std::uint32_t> depths) {
    join& fallback = enclosing(depths.back()).target;
    depths = depths.first(depths.size() - 1);
    if (depths.empty()) return jump_to(fallback);
    locals_.add_edge(fallback, passed_);
    ir_.branch({operation_id::uge, index, ir_.constant(type_id::i32, std::ssize(depths))},
               fallback.block);

    table_operands_.assign(1, ir_.use(index));
    for (const std::uint32_t depth : depths) {
        construct& destination = enclosing(depth);
        if (std::exchange(destination.latest_table, stack_.offset) != stack_.offset)
            locals_.add_edge(destination.target, passed_);
        table_operands_.push_back(ir_.label(destination.target.block));
    }
    ir_.graph().add(operation_id::jump_table, type_id::none, table_operands_);
}

void translator::jump_to(join& target) {
    locals_.add_edge(target, passed_);
    ir_.jump(target.block);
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
