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
std::size_t translator::translate(std::uint32_t function) {
    body_.begin(function);
    const reader first_operator = body_.in;
    const std::size_t passed_before = passed_in_module_;
    std::uint32_t& limit = ir_.f.options().most_phi_operands;
    limit = static_cast<std::uint32_t>(4 * body_.in.remaining() + 4096);
    const std::size_t count = build(module_.signature_of(function), false);
    if (ir_.f.finish().failure().cause != ctisel::build_error::too_large) return count;
    body_.in = first_operator;
    passed_in_module_ = passed_before;
    limit = ctisel::build_options{}.most_phi_operands;
    return build(module_.signature_of(function), true);
}

std::size_t translator::build(const signature& type, bool keeps_locals_in_frame) {
    reachable_ = true;
    depth_ = 0;
    stack_.clear();
    ir_.begin_function(type.parameters, type.results);
    memory_.begin_function();
    locals_.begin_function(body_.locals, type.parameters.size(), keeps_locals_in_frame);
    open(opcode::block, {{}, type.results});
    std::size_t count = 1;
    while (translate(body_.read_opcode())) ++count;
    if (!body_.in.at_end()) refuse("operators after the end of the function", body_.in.offset());
    return_from_function();
    ir_.end_function();
    return count;
}

// Most operators are among these, and a few tests predict better than a jump table.
inline bool translator::translate(opcode code) {
    if (code == opcode::local_get) {
        local& read = locals_[body_.read_local()];
        stack_.push(read.type, reachable_ ? locals_.get(read) : value{});
    } else if (code == opcode::i32_const) {
        const std::int64_t bits = body_.in.signed_leb(32);
        stack_.push(type_id::i32, reachable_ ? ir_.f.constant(type_id::i32, bits) : value{});
    } else if (code >= opcode::first_numeric && code <= opcode::last_numeric) {
        compute(info_of(code));
    } else if (code >= opcode::first_load && code <= opcode::last_store) {
        code < opcode::first_store ? load(info_of(code)) : store(info_of(code));
    } else if (code == opcode::local_set || code == opcode::local_tee) {
        local& written = locals_[body_.read_local()];
        const value assigned = pop(written.type);
        if (reachable_) locals_.set(written, assigned);
        if (code == opcode::local_tee) stack_.push(written.type, assigned);
    } else {
        translate_rarer(code);
        return depth_ != 0;
    }
    return true;
}

inline void translator::translate_rarer(opcode code) {
    switch (code) {
    case opcode::unreachable:
        if (reachable_) ir_.trap(trap_kind::unreachable);
        return end_reachable_code();
    case opcode::nop: return;
    case opcode::block:
    case opcode::loop: return begin_block(code);
    case opcode::if_then: return begin_if();
    case opcode::if_else: return begin_else();
    case opcode::end: return end();
    case opcode::br: return branch();
    case opcode::br_if: return branch_if();
    case opcode::br_table: return branch_table();
    case opcode::function_return: return return_from_function();
    case opcode::call: return call(body_.read_function());
    case opcode::call_indirect: return call_indirect(body_.read_indirect_call());
    case opcode::drop: stack_.pop(type_id::none); return;
    case opcode::select: return select();
    case opcode::global_get: return get_global(body_.read_global());
    case opcode::global_set: return set_global(body_.read_global());
    case opcode::memory_size:
        body_.read_memory_index();
        return stack_.push(type_id::i32, reachable_ ? memory_.size_in_pages() : value{});
    case opcode::memory_grow:
        body_.read_memory_index();
        return call_memory_routine(field::memory_grow, one_integer, one_integer);
    case opcode::i64_const:
    case opcode::f32_const:
    case opcode::f64_const: {
        const type_id type = constant_type(code);
        const auto bits = static_cast<std::int64_t>(read_constant_bits(body_.in, type));
        return stack_.push(type, reachable_ ? ir_.f.constant(type, bits) : value{});
    }
    case opcode::prefix: return translate_prefixed();
    default: body_.refuse_opcode(code);
    }
}

void translator::translate_prefixed() {
    const opcode code = body_.read_prefixed_opcode();
    if (code <= opcode::last_saturating) return compute_rarer(info_of(code));
    call_memory_routine(code == opcode::memory_copy ? field::memory_copy : field::memory_fill,
                        three_integers, {});
}

inline void translator::load(const operator_info& info) {
    const std::uint32_t offset = body_.read_memory_access(info);
    const value index = pop(type_id::i32);
    stack_.push(info.output, reachable_ ? memory_.load(info, index, offset) : value{});
}

inline void translator::store(const operator_info& info) {
    const std::uint32_t offset = body_.read_memory_access(info);
    const value stored = pop(info.input);
    const value index = pop(type_id::i32);
    if (reachable_) memory_.store(info, index, offset, stored);
}

inline void translator::compute(const operator_info& info) {
    using enum operator_shape;
    if (info.shape != binary && info.shape != comparison) return compute_rarer(info);
    const value right = pop(info.input);
    const value left = pop(info.input);
    if (!reachable_) return stack_.push(info.output, value{});
    if (info.shape == comparison) return stack_.push(type_id::i32, {info.operation, left, right});
    const value result = ir_.make_valid(info.operation, info.output, left, right);
    if (ir_.target().favours_size && info.operation == operation_id::add)
        memory_.note_sum(result, left, right);
    stack_.push(info.output, result);
}

void translator::compute_rarer(const operator_info& info) {
    using enum operator_shape;
    if (info.shape == zero_test) return stack_.push(type_id::i32, !pop_condition(info.input));
    const value last = pop(info.input);
    const value first = info.shape == division ? pop(info.input) : value{};
    value result{};
    if (!reachable_) return stack_.push(info.output, result);
    switch (info.shape) {
    case division: result = build_division(ir_, info, first, last); break;
    case trapping_conversion: result = build_trapping_conversion(ir_, info, last); break;
    case saturating_conversion: result = build_saturating_conversion(ir_, info, last); break;
    default: result = ir_.make_valid(info.operation, info.output, last); break;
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
    if (!module_.globals[index].is_mutable) refuse("global is immutable", body_.offset());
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
                      body_.offset());
}

} // namespace wasmjit
