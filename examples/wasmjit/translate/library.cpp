#include "translate/library.hpp"

#include "translate/expression.hpp"

#include <bit>

namespace wasmjit {
namespace {

using enum operation_id;
using type_id::i32, type_id::i64, type_id::f32, type_id::f64;

struct routine {
    std::string_view name;
    operation_id operation;
    type_id input;
    type_id output;
};

constexpr routine routines[] = {
    {"__divdi3", sdiv, i64, i64},
    {"__udivdi3", udiv, i64, i64},
    {"__moddi3", srem, i64, i64},
    {"__umoddi3", urem, i64, i64},
    {"__floatdisf", sint_to_float, i64, f32},
    {"__floatdidf", sint_to_float, i64, f64},
    {"__floatundisf", uint_to_float, i64, f32},
    {"__floatundidf", uint_to_float, i64, f64},
    {"__fixsfdi", float_to_sint, f32, i64},
    {"__fixdfdi", float_to_sint, f64, i64},
    {"__fixunssfdi", float_to_uint, f32, i64},
    {"__fixunsdfdi", float_to_uint, f64, i64},
};

constexpr std::int64_t bits_of(double number) { return std::bit_cast<std::int64_t>(number); }

expression low_word(expression wide) { return wide.to(i32, operation_id::trunc); }
expression high_word(expression wide) { return low_word(wide >> 32); }
/// All ones if negative.
expression sign_of(expression wide) { return wide.with(ashr, 63); }
expression with_sign(expression magnitude, expression sign) { return (magnitude ^ sign) - sign; }

/// Shifts the dividend's bits out to the remainder, and the quotient's in behind them.
expression divide_bit_by_bit(ir_builder& ir, expression dividend, expression divisor,
                             bool wants_quotient) {
    const std::array start{dividend, expression(ir, ir.constant(i64, 0)),
                           expression(ir, ir.constant(i32, 64))};
    const auto [quotient, remainder, unused] = repeat_while(
        ir, start, [](expression, expression, expression left) { return left.is(ne, 0); },
        [&](expression bits, expression rest, expression left) {
            const expression longer = (rest << 1) | (bits >> 63);
            const condition fits = longer.is(uge, divisor);
            const expression digit = expression(ir, ir.as_integer(fits)).to(i64, zext);
            return std::array{(bits << 1) | digit,
                              expression(ir, ir.select(fits, longer - divisor, longer)), left - 1};
        });
    return wants_quotient ? quotient : remainder;
}

void divide(ir_builder& ir, operation_id operation, expression dividend, expression divisor) {
    const bool wants_quotient = operation == sdiv || operation == udiv;
    std::optional<expression> sign;
    if (operation == sdiv || operation == srem) {
        sign = sign_of(wants_quotient ? dividend ^ divisor : dividend);
        dividend = with_sign(dividend, sign_of(dividend));
        divisor = with_sign(divisor, sign_of(divisor));
    }
    const auto give = [&](expression magnitude) {
        ir.return_values(std::array<value, 1>{sign ? with_sign(magnitude, *sign) : magnitude});
    };
    leave_if(ir, high_word(dividend | divisor).is(eq, 0), [&] {
        give(
            low_word(dividend).with(wants_quotient ? udiv : urem, low_word(divisor)).to(i64, zext));
    });
    give(divide_bit_by_bit(ir, dividend, divisor, wants_quotient));
}

expression to_float(ir_builder& ir, const routine& wanted, expression integer) {
    if (wanted.output == f32) {
        // Rounding twice could be wrong. So bits that an f64 may lack are folded into the next.
        const expression folded = (integer | ((integer & 0x7ff) + 0x7ff)) & ~0x7ff;
        const expression high = high_word(integer);
        const condition is_short = wanted.operation == sint_to_float
                                       ? (high + (1 << 21)).is(ult, 1 << 22)
                                       : high.is(ult, 1 << 21);
        integer = {ir, ir.select(is_short, integer, folded)};
    }
    const expression high =
        high_word(integer).to(f64, wanted.operation).with(fmul, bits_of(0x1p32));
    const expression sum = high.with(fadd, low_word(integer).to(f64, uint_to_float));
    return wanted.output == f32 ? sum.to(f32, fdemote) : sum;
}

expression to_integer(ir_builder& ir, const routine& wanted, expression number) {
    if (wanted.input == f32) number = number.to(f64, fpromote);
    const expression size = number.to(f64, operation_id::fabs);
    const expression high = size.with(fmul, bits_of(0x1p-32)).to(i32, float_to_uint);
    const expression taken = high.to(f64, uint_to_float).with(fmul, bits_of(0x1p32));
    const expression low = size.with(fsub, taken).to(i32, float_to_uint).to(i64, zext);
    const expression magnitude = (high.to(i64, zext) << 32) | low;
    if (wanted.operation == float_to_uint) return magnitude;
    return {ir, ir.select(number.is(flt, bits_of(0)), magnitude.to(i64, neg), magnitude)};
}

} // namespace

std::vector<type_id> build_library_routine(ir_builder& ir, std::string_view name) {
    const routine* const wanted = std::ranges::find(routines, name, &routine::name);
    if (wanted == std::end(routines))
        throw std::logic_error("internal error (no library routine " + std::string(name) + ")");

    ir.begin_function();
    const expression first = expression::argument(ir, wanted->input, 0);
    const bool is_division = wanted->input == wanted->output;
    if (is_division)
        divide(ir, wanted->operation, first, expression::argument(ir, i64, 1));
    else
        ir.return_values(std::array<value, 1>{
            wanted->input == i64 ? to_float(ir, *wanted, first) : to_integer(ir, *wanted, first)});
    ir.end_function();
    return std::vector<type_id>(is_division ? 2 : 1, wanted->input);
}

} // namespace wasmjit
