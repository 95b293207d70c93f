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
    {"__aeabi_idivmod", sdivrem, i32, i32},
    {"__aeabi_uidivmod", udivrem, i32, i32},
    {"__aeabi_ldivmod", sdivrem, i64, i64},
    {"__aeabi_uldivmod", udivrem, i64, i64},
    {"__aeabi_lmul", mul, i64, i64},
    {"__aeabi_l2f", sint_to_float, i64, f32},
    {"__aeabi_l2d", sint_to_float, i64, f64},
    {"__aeabi_ul2f", uint_to_float, i64, f32},
    {"__aeabi_ul2d", uint_to_float, i64, f64},
    {"__aeabi_f2lz", float_to_sint, f32, i64},
    {"__aeabi_d2lz", float_to_sint, f64, i64},
    {"__aeabi_f2ulz", float_to_uint, f32, i64},
    {"__aeabi_d2ulz", float_to_uint, f64, i64},
    {"__sync_lock_test_and_set_4", atomic_exchange, i32, i32},
    {"__sync_fetch_and_add_4", add, i32, i32},
    {"__sync_fetch_and_and_4", bit_and, i32, i32},
    {"__sync_fetch_and_or_4", bit_or, i32, i32},
    {"__sync_fetch_and_xor_4", bit_xor, i32, i32},
    {"__sync_val_compare_and_swap_4", atomic_compare_exchange, i32, i32},
    {"__sync_lock_test_and_set_8", atomic_exchange, i32, i64},
    {"__sync_fetch_and_add_8", add, i32, i64},
    {"__sync_fetch_and_and_8", bit_and, i32, i64},
    {"__sync_fetch_and_or_8", bit_or, i32, i64},
    {"__sync_fetch_and_xor_8", bit_xor, i32, i64},
    {"__sync_val_compare_and_swap_8", atomic_compare_exchange, i32, i64},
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
void update_memory(function& f, operation_id operation, type_id type) {
    f.reset({std::array{i32, type}, std::array{type}});
    const expression old(f, f.make(load, type, f.parameter(0)));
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

void compare_and_swap(function& f, type_id type) {
    f.reset({std::array{i32, type, type}, std::array{type}});
    const expression old(f, f.make(load, type, f.parameter(0)));
    f.make(store, {}, f.parameter(0), old.with(eq, f.parameter(1)).choose(f.parameter(2), old));
    f.ret(old);
}

/// Arm's routines take and give a float as the integer that has its bits.
void convert(function& f, const routine& wanted) {
    const auto passed_as = [&](type_id type) {
        return !wanted.name.starts_with("__aeabi") ? type : type == f32 ? i32 : i64;
    };
    const auto retyped = [](expression given, type_id type) {
        return given.type() == type ? given : given.to(type, bitcast);
    };
    f.reset({std::array{passed_as(wanted.input)}, std::array{passed_as(wanted.output)}});
    const expression first = retyped({f, f.parameter(0)}, wanted.input);
    f.ret(retyped(wanted.input == i64 ? to_float(wanted, first) : to_integer(wanted, first),
                  passed_as(wanted.output)));
}

} // namespace

void build_routine(function& f, std::string_view name) {
    const routine* const wanted = std::ranges::find(routines, name, &routine::name);
    if (wanted == std::end(routines))
        throw std::runtime_error("the code needs the library routine " + std::string(name) +
                                 ", which only an object file can link to");
    const bool is_sync = name.starts_with("__sync");
    if (wanted->operation == atomic_compare_exchange)
        return is_sync ? compare_and_swap(f, wanted->output) : compare_and_exchange(f);
    if (is_sync || name.starts_with("__atomic"))
        return update_memory(f, wanted->operation, wanted->output);
    if (!ctisel::build_routine(f, {name, wanted->operation, wanted->output, wanted->input},
                               {.divides_halves = wanted->input == i64}))
        convert(f, *wanted);
}

} // namespace cross
