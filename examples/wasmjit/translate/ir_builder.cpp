#include "translate/ir_builder.hpp"

namespace wasmjit {

using enum operation_id;

condition condition::operator!() const {
    switch (comparison) {
    case eq: return {ne, left, right};
    case ne: return {eq, left, right};
    case slt: return {sge, left, right};
    case sge: return {slt, left, right};
    case sgt: return {sle, left, right};
    case sle: return {sgt, left, right};
    case ult: return {uge, left, right};
    case uge: return {ult, left, right};
    case ugt: return {ule, left, right};
    case ule: return {ugt, left, right};
    case feq: return {fne, left, right};
    case fne: return {feq, left, right};
    default: return {comparison, left, right, !negated};
    }
}

void ir_builder::begin_function() {
    graph_.clear();
    trap_blocks_ = {};
    pending_jump_ = no_block;
    begin_block(0);
    base_ = graph_.leaf(machine_register, target_.pointer, target_.base_register);
    zero_ = constant(type_id::i32, 0);
    labels_.assign(1, base_);
}

void ir_builder::end_function() {
    for (std::size_t kind = 0; kind < trap_kind_count; ++kind) {
        if (trap_blocks_[kind] == 0) continue;
        begin_block(trap_blocks_[kind]);
        store_context(offset_of(field::trap),
                      constant(type_id::i32, static_cast<std::int64_t>(kind)));
        make(operation_id::trap, type_id::none);
    }
    flush_jump();
}

value ir_builder::as_integer(const condition& test) {
    const value bit = make(zext, type_id::i32, compare(test));
    return test.negated ? binary(bit_xor, bit, constant_like(bit, 1)) : bit;
}

value ir_builder::select(const condition& test, value if_true, value if_false) {
    if (test.negated) std::swap(if_true, if_false);
    return make(operation_id::select, graph_.type(if_true), compare(test), if_true, if_false);
}

void ir_builder::begin_block(std::uint32_t block) {
    // A block without a node is not in the IR at all, so nothing could branch to it.
    const bool can_fall = graph_.size() != first_node_ || is_only_fallen_into_;
    if (pending_jump_ != block || !can_fall) flush_jump();
    pending_jump_ = no_block;
    graph_.begin_block(block_ = block);
    first_node_ = graph_.size();
    is_only_fallen_into_ = false;
    forget_constants();
}

void ir_builder::flush_jump() {
    if (pending_jump_ != no_block) make(operation_id::jump, type_id::none, label(pending_jump_));
    pending_jump_ = no_block;
}

void ir_builder::branch(const condition& test, std::uint32_t taken) {
    const std::uint32_t next = new_block();
    const value holds = compare(test);
    make(operation_id::branch, type_id::none, holds, label(test.negated ? next : taken));
    jump(test.negated ? taken : next);
    begin_block(next);
    is_only_fallen_into_ = !test.negated;
}

void ir_builder::trap_if(const condition& test, trap_kind kind) {
    if (test.negated) return branch(test, trap_block(kind));
    const value holds = compare(test);
    make(operation_id::branch, type_id::none, holds, label(trap_block(kind)));
}

std::uint32_t ir_builder::trap_block(trap_kind kind) {
    std::uint32_t& block = trap_blocks_[static_cast<std::size_t>(kind)];
    if (block == 0) block = new_block();
    return block;
}

value ir_builder::call(value callee, std::span<const value> arguments, type_span results) {
    value* next = operands_.data();
    *next++ = callee;
    for (const value each : arguments) *next++ = use(each);
    const value result = graph_.add(
        operation_id::call, results.empty() ? type_id::none : results[0], {operands_.data(), next});
    forget_constants();
    return result;
}

value ir_builder::call_host(field routine, std::span<const value> arguments, type_span results) {
    std::array<value, 4> all{base()};
    std::ranges::copy(arguments, all.begin() + 1);
    return call(load_context(target_.pointer, offset_of(routine)),
                std::span(all).first(arguments.size() + 1), results);
}

void ir_builder::return_values(std::span<const value> results) {
    for (std::size_t i = 1; i < results.size(); ++i) store_context(layout_.exchange(i), results[i]);
    if (results.empty())
        make(ret, type_id::none);
    else
        make(ret, type_id::none, results[0]);
}

value ir_builder::widen(value index) {
    return target_.pointer == type_id::i32 ? index : make(zext, target_.pointer, index);
}

value ir_builder::pointer_constant(std::int64_t bits) {
    const bool is_narrow = target_.pointer == type_id::i32;
    return constant(target_.pointer, is_narrow ? static_cast<std::int32_t>(bits) : bits);
}

} // namespace wasmjit
