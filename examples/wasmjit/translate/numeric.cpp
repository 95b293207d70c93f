#include "translate/numeric.hpp"

#include <bit>
#include <cmath>

namespace wasmjit {
namespace {

using enum operation_id;

std::int64_t signed_minimum(type_id type) { return type == type_id::i32 ? INT32_MIN : INT64_MIN; }

value float_constant(ir_builder& ir, type_id type, double number) {
    if (type == type_id::f64) return ir.f.constant(type, std::bit_cast<std::int64_t>(number));
    return ir.f.constant(type, std::bit_cast<std::uint32_t>(static_cast<float>(number)));
}

condition is_too_high(ir_builder& ir, const operator_info& info, value number) {
    const int bits = (info.output == type_id::i32 ? 32 : 64) - (info.operation == float_to_sint);
    return {fge, number, float_constant(ir, info.input, std::ldexp(1.0, bits))};
}

/// Whatever is above the minimum less one truncates to an integer that fits.
condition is_too_low(ir_builder& ir, const operator_info& info, value number) {
    const bool is_signed = info.operation == float_to_sint;
    const double minimum = is_signed ? static_cast<double>(signed_minimum(info.output)) : 0;
    const bool is_exact = !is_signed || (info.input == type_id::f64 && info.output == type_id::i32);
    if (is_exact) return {fle, number, float_constant(ir, info.input, minimum - 1)};
    return {flt, number, float_constant(ir, info.input, minimum)}; // No float lies between them.
}

} // namespace

// The IR's trapping divisions cannot say why they trapped, so the checks are spelled out.
value build_division(ir_builder& ir, const operator_info& info, value dividend, value divisor) {
    const type_id type = info.input;
    const auto may_be = [&](std::int64_t number) {
        return !ir.f.is_constant(divisor) || ir.f.bits(divisor) == number;
    };
    if (may_be(0)) ir.trap_if({eq, divisor, ir.f.constant(type, 0)}, trap_kind::divide_by_zero);

    if (info.operation == sdiv && may_be(-1) && ir.target().favours_size) {
        const ir_label is_safe = ir.new_label();
        ir.branch({ne, divisor, ir.f.constant(type, -1)}, is_safe);
        ir.trap_if({eq, dividend, ir.f.constant(type, signed_minimum(type))},
                   trap_kind::integer_overflow);
        ir.place(is_safe, ir.stretch());
    } else if (info.operation == sdiv && may_be(-1)) {
        // Zero just when the minimum is divided by -1.
        const value from_minimum =
            ir.binary(bit_xor, dividend, ir.f.constant(type, signed_minimum(type)));
        const value distance = ir.binary(bit_or, from_minimum, ir.f.make(bit_not, type, divisor));
        ir.trap_if(!ir.is_nonzero(distance), trap_kind::integer_overflow);
    } else if (info.operation == srem && may_be(-1)) {
        // Dividing by 1 leaves the same remainder, and is defined for the minimum too.
        const value one = ir.f.constant(type, 1);
        divisor = ir.select({eq, divisor, ir.f.constant(type, -1)}, one, divisor);
    }
    return ir.binary(info.operation, dividend, divisor);
}

value build_trapping_conversion(ir_builder& ir, const operator_info& info, value number) {
    ir.trap_if({funordered, number, number}, trap_kind::invalid_conversion);
    ir.trap_if(is_too_low(ir, info, number), trap_kind::integer_overflow);
    ir.trap_if(is_too_high(ir, info, number), trap_kind::integer_overflow);
    return ir.f.make(info.operation, info.output, number);
}

value build_saturating_conversion(ir_builder& ir, const operator_info& info, value number) {
    const std::int64_t minimum = info.operation == float_to_sint ? signed_minimum(info.output) : 0;
    value result = ir.f.make(info.operation, info.output, number);
    const auto replace_if = [&](const condition& test, std::int64_t replacement) {
        result = ir.select(test, ir.f.constant(info.output, replacement), result);
    };
    replace_if(is_too_low(ir, info, number), minimum);
    replace_if(is_too_high(ir, info, number), ~minimum);
    replace_if({funordered, number, number}, 0);
    return result;
}

} // namespace wasmjit
