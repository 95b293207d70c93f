#include "translate/ir_builder.hpp"

namespace wasmjit {
namespace {

type_span in_registers(type_span results) { return results.first(results.empty() ? 0 : 1); }

} // namespace

void ir_builder::begin_function(type_span parameters, type_span results) {
    f.reset({parameters, in_registers(results)});
    trap_labels_ = {};
    stretch_ = no_stretch;
    begin_stretch(no_stretch);
    latest_truth_.reset();
    base_ = f.machine_register(target_.pointer, target_.base_register);
    zero_ = f.shared_constant(type_id::i32, 0);
}

// For size, the stubs share the code that reports the trap.
void ir_builder::end_function() {
    const ctisel::ir_variable raised = f.variable(type_id::i32);
    ir_label report{};
    for (std::size_t kind = 0; kind < trap_kind_count; ++kind) {
        if (trap_labels_[kind] == ir_label{}) continue;
        f.place(trap_labels_[kind]);
        const value number = f.constant<ctisel::dsl::i32>(kind);
        if (!target_.favours_size) {
            raise(number);
            continue;
        }
        if (report == ir_label{}) report = f.new_label();
        f.set(raised, number);
        f.jump(report);
    }
    if (report == ir_label{}) return;
    f.place(report);
    raise(f.get(raised));
}

void ir_builder::raise(value kind) {
    store_context(offset_of(field::trap), kind);
    f.trap();
}

value ir_builder::as_integer(const condition& test) {
    const value bit = f.make(operation_id::zext, type_id::i32, compare(test));
    const value truth =
        test.negated ? binary(operation_id::bit_xor, bit, f.constant(type_id::i32, 1)) : bit;
    if (target_.favours_size) {
        latest_truth_ = truth;
        latest_test_ = test;
    }
    return truth;
}

value ir_builder::select(const condition& test, value if_true, value if_false) {
    if (test.negated) std::swap(if_true, if_false);
    return f.make<op::select>(compare(test), if_true, if_false);
}

// Each unit that makes a label compiles the builder's passes, so only this one does.
ir_label ir_builder::new_label() { return f.new_label(); }

void ir_builder::place(ir_label at, std::uint32_t first_bypassed) {
    f.place(at);
    std::uint32_t passed = stretch_;
    for (; passed != no_stretch && passed >= first_bypassed; passed = stretches_[passed].dominator)
        stretches_[passed].dominates = false;
    begin_stretch(passed);
}

void ir_builder::begin_stretch(std::uint32_t dominator) {
    if (stretches_.begin() + ++stretch_ == stretches_.end()) [[unlikely]]
        add_stretches();
    stretches_[stretch_] = {dominator, true};
}

void ir_builder::add_stretches() { stretches_.resize(2 * stretches_.size()); }

void ir_builder::branch(const condition& test, ir_label taken) {
    begin_stretch(stretch_);
    test.negated ? branch_around(test, taken) : f.branch(compare(test), taken);
}

void ir_builder::branch_around(const condition& test, ir_label taken) {
    const ir_label next = f.new_label();
    f.branch(compare(test), next);
    f.jump(taken);
    f.place(next);
}

void ir_builder::trap_if(const condition& test, trap_kind kind) {
    if (test.negated) return branch(test, trap_label(kind));
    f.branch(compare(test), trap_label(kind));
}

ir_label ir_builder::trap_label(trap_kind kind) {
    ir_label& known = trap_labels_[static_cast<std::size_t>(kind)];
    if (known == ir_label{}) known = f.new_label();
    return known;
}

value ir_builder::call(value callee, std::span<const value> arguments, type_span parameters,
                       type_span results) {
    ++call_count_;
    return f.call({parameters, in_registers(results)}, callee, arguments);
}

value ir_builder::call_host(field routine, std::span<const value> arguments, type_span results) {
    std::array<value, 4> all{base()};
    std::ranges::copy(arguments, all.begin() + 1);
    const std::array types{target_.pointer, type_id::i32, type_id::i32, type_id::i32};
    const std::size_t count = arguments.size() + 1;
    return call(load_context(target_.pointer, offset_of(routine)), std::span(all).first(count),
                std::span(types).first(count), results);
}

void ir_builder::return_values(std::span<const value> results) {
    for (std::size_t i = 1; i < results.size(); ++i) store_context(layout_.exchange(i), results[i]);
    f.ret(results.first(results.empty() ? 0 : 1));
}

value ir_builder::widen(value index) {
    return target_.pointer == type_id::i32 ? index
                                           : f.make(operation_id::zext, target_.pointer, index);
}

} // namespace wasmjit
