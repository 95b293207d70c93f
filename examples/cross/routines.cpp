#include "cross/routines.hpp"

#include "cross/expression.hpp"

#include <algorithm>
#include <bit>
#include <ctisel/legalize.hpp>
#include <stdexcept>
#include <string>

namespace cross {
namespace {

using ctisel::function, ctisel::operation_id, ctisel::type_id;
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
    {"__atomic_exchange_8", atomic_exchange, i32, i64},
    {"__atomic_fetch_add_8", add, i32, i64},
    {"__atomic_fetch_and_8", bit_and, i32, i64},
    {"__atomic_fetch_or_8", bit_or, i32, i64},
    {"__atomic_fetch_xor_8", bit_xor, i32, i64},
    {"__atomic_compare_exchange_8", atomic_compare_exchange, i32, i32},
};

constexpr std::int64_t bits_of(double number) { return std::bit_cast<std::int64_t>(number); }

expression low_word(expression wide) { return wide.to(i32, operation_id::trunc); }
expression high_word(expression wide) { return low_word(wide >> 32); }

expression to_float(const routine& wanted, expression integer) {
    if (wanted.output == f32) {
        // Rounding twice could be wrong. So bits that an f64 may lack are folded into the next.
        const expression folded = (integer | ((integer & 0x7ff) + 0x7ff)) & ~0x7ff;
        const expression high = high_word(integer);
        const expression is_short = wanted.operation == sint_to_float
                                        ? (high + (1 << 21)).with(ult, 1 << 22)
                                        : high.with(ult, 1 << 21);
        integer = is_short.choose(integer, folded);
    }
    const expression high =
        high_word(integer).to(f64, wanted.operation).with(fmul, bits_of(0x1p32));
    const expression sum = high.with(fadd, low_word(integer).to(f64, uint_to_float));
    return wanted.output == f32 ? sum.to(f32, fdemote) : sum;
}

expression to_integer(const routine& wanted, expression number) {
    if (wanted.input == f32) number = number.to(f64, fpromote);
    const expression size = number.to(f64, operation_id::fabs);
    const expression high = size.with(fmul, bits_of(0x1p-32)).to(i32, float_to_uint);
    const expression taken = high.to(f64, uint_to_float).with(fmul, bits_of(0x1p32));
    const expression low = size.with(fsub, taken).to(i32, float_to_uint).to(i64, zext);
    const expression magnitude = (high.to(i64, zext) << 32) | low;
    if (wanted.operation == float_to_uint) return magnitude;
    return number.with(flt, bits_of(0)).choose(magnitude.to(i64, neg), magnitude);
}

// The examples' guests have one thread, so plain accesses are atomic enough.
void update_memory(function& f, operation_id operation) {
    f.reset({std::array{i32, i64}, std::array{i64}});
    const expression old(f, f.make(load, i64, f.parameter(0)));
    const ctisel::ir_value given = f.parameter(1);
    f.make(store, {}, f.parameter(0),
           operation == atomic_exchange ? given : old.with(operation, given));
    f.ret(old);
}

/// The expected value is in memory, and gets the one that was found.
void compare_and_exchange(function& f) {
    f.reset({std::array{i32, i32, i64}, std::array{i32}});
    const ctisel::ir_value old = f.make(load, i64, f.parameter(0));
    const expression is_equal = expression(f, old).with(eq, f.make(load, i64, f.parameter(1)));
    f.make(store, {}, f.parameter(0), is_equal.choose(f.parameter(2), old));
    f.make(store, {}, f.parameter(1), old);
    f.ret(is_equal.to(i32, zext));
}

} // namespace

void build_routine(function& f, std::string_view name) {
    const routine* const wanted = std::ranges::find(routines, name, &routine::name);
    if (wanted == std::end(routines))
        throw std::logic_error("internal error (no library routine " + std::string(name) + ")");
    if (wanted->operation == atomic_compare_exchange) return compare_and_exchange(f);
    if (name.starts_with("__atomic")) return update_memory(f, wanted->operation);

    if (ctisel::build_routine(f, {name, wanted->operation, wanted->output, wanted->input},
                              {.divides_halves = true}))
        return;

    f.reset({{&wanted->input, 1}, {&wanted->output, 1}});
    const expression first(f, f.parameter(0));
    f.ret(wanted->input == i64 ? to_float(*wanted, first) : to_integer(*wanted, first));
}

} // namespace cross
