// The translator's main loop, and every operator that is not control flow.
#include "translate/numeric.hpp"
#include "translate/translator.hpp"

#include <bit>

namespace wasmjit {
namespace {

constexpr type_id one_integer[] = {type_id::i32};
constexpr type_id three_integers[] = {type_id::i32, type_id::i32, type_id::i32};

} // namespace

// SSA form can be out of proportion to a body, as when thousands of locals each differ along
// thousands of branches. Such a function keeps its locals in its frame.
void translator::translate(const function_body& body, const signature& type) {
    const std::size_t passed_before = passed_in_module_;
    std::uint32_t& limit = ir_.f.options().most_phi_operands;
    limit = static_cast<std::uint32_t>(8 * (body.instructions.size() + body.table_depths.size()) +
                                       4096);
    build(body, type, false);
    if (ir_.f.finish().failure().cause != ctisel::build_error::too_large) return;
    passed_in_module_ = passed_before;
    limit = ctisel::build_options{}.most_phi_operands;
    build(body, type, true);
}

void translator::build(const function_body& body, const signature& type,
                       bool keeps_locals_in_frame) {
    body_ = &body;
    reachable_ = true;
    depth_ = 0;
    stack_.clear();
    ir_.begin_function(type.parameters, type.results);
    memory_.begin_function();
    locals_.begin_function(body.locals, type.parameters.size(), keeps_locals_in_frame);
    open(0);
    for (const instruction& next : body.instructions) {
        stack_.offset = next.offset;
        translate(next);
    }
    return_from_function();
    ir_.end_function();
}

inline void translator::translate(const instruction& next) {
    switch (next.code) {
    case opcode::unreachable:
        if (reachable_) ir_.trap(trap_kind::unreachable);
        return end_reachable_code();
    case opcode::nop: return;
    case opcode::block:
    case opcode::loop: return begin_block(next.index);
    case opcode::if_then: return begin_if(next.index);
    case opcode::if_else: return begin_else();
    case opcode::end: return end();
    case opcode::br: return branch(next.index);
    case opcode::br_if: return branch_if(next.index);
    case opcode::br_table: return branch_table(next);
    case opcode::function_return: return return_from_function();
    case opcode::call: return call(next.index);
    case opcode::call_indirect: return call_indirect(next.index);
    case opcode::drop: stack_.pop(type_id::none); return;
    case opcode::select: return select();
    case opcode::local_get:
        return stack_.push(body_->locals[next.index],
                           reachable_ ? locals_.get(next.index) : value{});
    case opcode::local_set:
    case opcode::local_tee: {
        const type_id type = body_->locals[next.index];
        const value assigned = pop(type);
        if (reachable_) locals_.set(next.index, assigned);
        if (next.code == opcode::local_tee) stack_.push(type, assigned);
        return;
    }
    case opcode::global_get: return get_global(next.index);
    case opcode::global_set: return set_global(next.index);
    case opcode::memory_size:
        return stack_.push(type_id::i32, reachable_ ? memory_.size_in_pages() : value{});
    case opcode::memory_grow:
        return call_memory_routine(field::memory_grow, one_integer, one_integer);
    case opcode::memory_copy: return call_memory_routine(field::memory_copy, three_integers, {});
    case opcode::memory_fill: return call_memory_routine(field::memory_fill, three_integers, {});
    case opcode::i32_const:
        return stack_.push(type_id::i32,
                           reachable_ ? ir_.f.constant(type_id::i32, next.constant()) : value{});
    case opcode::i64_const:
    case opcode::f32_const:
    case opcode::f64_const: {
        const type_id type = constant_type(next.code);
        return stack_.push(type, reachable_ ? ir_.f.constant(type, next.constant()) : value{});
    }
    default: return translate_tabled(info_of(next.code), next.index);
    }
}

inline void translator::translate_tabled(const operator_info& info, std::uint32_t offset) {
    using enum operator_shape;
    if (info.shape == zero_test) return stack_.push(type_id::i32, !pop_condition(info.input));

    const value last = pop(info.input);
    if (info.shape == load)
        return stack_.push(info.output, reachable_ ? memory_.load(info, last, offset) : value{});
    if (info.shape == store) {
        const value address = pop(type_id::i32);
        if (reachable_) memory_.store(info, address, offset, last);
        return;
    }
    const bool has_two = info.shape == binary || info.shape == comparison || info.shape == division;
    const value first = has_two ? pop(info.input) : value{};
    value result{};
    if (!reachable_) return stack_.push(info.output, result);
    if (info.shape == binary)
        return stack_.push(info.output, ir_.f.make(info.operation, info.output, first, last));
    switch (info.shape) {
    case comparison: return stack_.push(type_id::i32, {info.operation, first, last});
    case division: result = build_division(ir_, info, first, last); break;
    case trapping_conversion: result = build_trapping_conversion(ir_, info, last); break;
    case saturating_conversion: result = build_saturating_conversion(ir_, info, last); break;
    default: result = ir_.f.make(info.operation, info.output, last); break;
    }
    stack_.push(info.output, result);
}

void translator::select() {
    const condition test = pop_condition();
    const stack_entry second = stack_.pop(type_id::none);
    const stack_entry first = stack_.pop(second.type);
    const type_id type = first.type == type_id::none ? second.type : first.type;
    const value if_true = value_of(first);
    stack_.push(type, reachable_ ? ir_.select(test, if_true, value_of(second)) : value{});
}

void translator::get_global(std::uint32_t index) {
    const global& source = module_.globals[index];
    value result{};
    if (reachable_ && !source.is_mutable && source.value)
        result = ir_.f.constant(source.type, static_cast<std::int64_t>(*source.value));
    else if (reachable_)
        result = ir_.load_context(source.type, ir_.layout().global(index));
    stack_.push(source.type, result);
}

void translator::set_global(std::uint32_t index) {
    if (!module_.globals[index].is_mutable) refuse("global is immutable", stack_.offset);
    const value assigned = pop(module_.globals[index].type);
    if (reachable_) ir_.store_context(ir_.layout().global(index), assigned);
}

void translator::call_memory_routine(field routine, type_span parameters, type_span results) {
    pop_all(parameters);
    push_results(reachable_ ? ir_.call_host(routine, passed_, results) : value{}, results);
}

void translator::call(std::uint32_t function) {
    const signature& type = module_.signature_of(function);
    pop_all(type.parameters);
    value first{};
    if (reachable_)
        first = ir_.call(ir_.f.symbol(function), passed_, type.parameters, type.results);
    push_results(first, type.results);
}

void translator::call_indirect(std::uint32_t type) {
    using enum operation_id;
    const signature& expected = module_.types[type];
    const value index = pop(type_id::i32);
    pop_all(expected.parameters);
    if (!reachable_) return push_results({}, expected.results);

    // No operator changes a table's size.
    ir_.trap_if({uge, index, ir_.f.constant(type_id::i32, module_.table->minimum)},
                trap_kind::undefined_element);
    const value wide_index = ir_.widen(index);
    const value distance = ir_.binary(
        shl, wide_index,
        ir_.pointer_constant(std::countr_zero<std::uint64_t>(context_layout::table_entry_bytes)));
    const value entry = ir_.binary(add, ir_.base(), distance);
    const value found = ir_.load(type_id::i32, ir_.displace(entry, ir_.layout().table_type(0)));
    ir_.trap_if(!ir_.is_nonzero(found), trap_kind::uninitialized_element);
    ir_.trap_if({ne, found, ir_.f.constant(type_id::i32, type + 1)}, trap_kind::indirect_call_type);
    const value callee =
        ir_.load(ir_.target().pointer, ir_.displace(entry, ir_.layout().table_code(0)));
    push_results(ir_.call(callee, passed_, expected.parameters, expected.results),
                 expected.results);
}

void translator::push_results(value first, type_span types) {
    count_passed(types.size());
    for (std::size_t i = 0; i < types.size(); ++i) {
        const bool is_in_memory = i != 0 && reachable_;
        stack_.push(types[i],
                    is_in_memory ? ir_.load_context(types[i], ir_.layout().exchange(i)) : first);
    }
}

void translator::pop_some(type_span types) {
    count_passed(types.size());
    for (std::size_t i = types.size(); i-- > 0;) passed_[i] = pop(types[i]);
}

void translator::push_some(type_span types) {
    count_passed(types.size());
    for (std::size_t i = 0; i < types.size(); ++i) stack_.push(types[i], passed_[i]);
}

void translator::count_passed(std::size_t values) {
    passed_in_module_ += values;
    if (passed_in_module_ > limits::module_passed_values)
        refuse_excess("values passed by calls and branches", limits::module_passed_values,
                      stack_.offset);
}

} // namespace wasmjit
