// Runs each standard operation on edge values, with its operands in registers, in memory and as
// constants, and compares with C++.
#if defined(__x86_64__) && defined(__linux__)

#include "harness/catch.hpp"
#include "native.hpp"

#include <algorithm>
#include <span>

namespace x86_test::operations_test {
namespace {

using enum operation_id;
constexpr type_id none = type_id::none;
constexpr type_id i1 = type_id::i1;
constexpr type_id i32 = type_id::i32;
constexpr type_id i64 = type_id::i64;
constexpr type_id f32 = type_id::f32;
constexpr type_id f64 = type_id::f64;
using operations = std::initializer_list<operation_id>;

std::vector<std::uint64_t> edge_values(type_id type) {
    std::vector<std::uint64_t> values;
    if (is_float(type)) {
        for (const double size : {0.0, 1e-40, 0.3, 0.5, 0.7, 1.0, 1.5, 2.5, 0x1p23 - 0.5,
                                  0x1p23 + 1, 0x1p31, 0x1p32 - 1, 0x1p52 - 0.5, 0x1p52 + 1, 0x1p63,
                                  0x1.fffffep63, 1e38, double{INFINITY}, double{NAN}})
            values.insert(values.end(), {as_float(size, type), as_float(-size, type)});
        return values;
    }
    for (const std::uint64_t size : std::initializer_list<std::uint64_t>{0,
                                                                         1,
                                                                         2,
                                                                         3,
                                                                         7,
                                                                         9,
                                                                         31,
                                                                         32,
                                                                         33,
                                                                         64,
                                                                         127,
                                                                         128,
                                                                         255,
                                                                         1000,
                                                                         0xffff,
                                                                         0x7fffffff,
                                                                         0x80000000,
                                                                         0xffffffff,
                                                                         0x7fffff7fffffffff,
                                                                         0x7ffffffffffffbff,
                                                                         0x8000000000000000,
                                                                         0x0123456789abcdef})
        values.insert(values.end(), {size & mask_of(type), (0 - size) & mask_of(type)});
    std::ranges::sort(values);
    values.erase(std::unique(values.begin(), values.end()), values.end());
    return values;
}

enum class place : std::uint8_t { in_register, in_memory, as_constant };

struct use {
    operation_id operation;
    type_id type;
    type_id result;
    std::size_t arity;
};

bool is_nan(std::uint64_t bits, type_id type) {
    if (type == f32) return std::isnan(std::bit_cast<float>(static_cast<std::uint32_t>(bits)));
    return type == f64 && std::isnan(std::bit_cast<double>(bits));
}

function_builder build(const use& tested, std::span<const place> places, std::uint64_t fixed) {
    function_builder ir;
    std::vector<value> operands;
    for (std::size_t i = 0; i < tested.arity; ++i) {
        operands.push_back(places[i] == place::in_register ? ir.parameter(i, tested.type)
                           : places[i] == place::in_memory
                               ? ir.apply(load, tested.type, {ir.cell(i)})
                               : ir.number(tested.type, fixed));
    }
    ir.give(ir.add(tested.operation, tested.result, operands));
    return ir;
}

void compare(const native_function& function, const use& tested,
             std::span<const std::uint64_t> firsts, std::span<const std::uint64_t> seconds) {
    const bool keeps_nans = tested.operation == fneg || tested.operation == operation_id::fabs ||
                            tested.operation == fcopysign || tested.operation == bitcast;
    const std::uint64_t junk = 0xa5a5a5a5a5a5a5a5 & ~mask_of(tested.type);
    for (const std::uint64_t a : firsts) {
        for (const std::uint64_t b : seconds) {
            const outcome expected = evaluate(tested.operation, tested.type, tested.result, a, b);
            if (!expected) continue;
            std::uint64_t cells[] = {a | junk, b | junk};
            const std::uint64_t actual = function(cells[0], cells[1], 0, cells);
            if (actual == *expected ||
                (!keeps_nans && is_nan(actual, tested.result) && is_nan(*expected, tested.result)))
                continue;
            FAIL(function.listing() << std::hex << "on " << a << " and " << b << " gives " << actual
                                    << ", not " << *expected);
        }
    }
}

void check(const use& tested, const ctisel::select_options& options) {
    using enum place;
    INFO("operation " << static_cast<int>(tested.operation) << " on type "
                      << static_cast<int>(tested.type));
    const std::vector<std::uint64_t> values = edge_values(tested.type);
    const auto seconds = std::span(values).first(tested.arity == 2 ? values.size() : 1);
    for (const place first : {in_register, in_memory}) {
        for (const place second : {in_register, in_memory})
            compare({build(tested, {{first, second}}, 0), options}, tested, values, seconds);
        for (const std::uint64_t& fixed : seconds)
            compare({build(tested, {{first, as_constant}}, fixed), options}, tested, values,
                    {&fixed, 1});
    }
    for (const std::uint64_t& fixed : values)
        compare({build(tested, {{as_constant, in_register}}, fixed), options}, tested, {&fixed, 1},
                seconds);
    SUCCEED();
}

/// A result of `none` stands for the operands' type.
void check_all(operations tested, std::initializer_list<type_id> types, std::size_t arity,
               type_id result = none) {
    for (const ctisel::select_options& options : all_settings())
        for (const operation_id operation : tested)
            for (const type_id type : types)
                check({operation, type, result == none ? type : result, arity}, options);
}

TEST_CASE("integer operations run as C++ computes them") {
    check_all({add,  sub,  mul,           smul_high,     umul_high,     sdiv,          udiv,
               srem, urem, trapping_sdiv, trapping_udiv, trapping_srem, trapping_urem, shl,
               lshr, ashr, masked_shl,    masked_lshr,   masked_ashr,   rotl,          rotr},
              {i32, i64}, 2);
    check_all({neg, clz, ctz, popcount, byte_swap, sext8, sext16, sext32}, {i32, i64}, 1);
    check_all({bit_and, bit_or, bit_xor}, {i1, i32, i64}, 2);
    check_all({bit_not}, {i1, i32, i64}, 1);
}

TEST_CASE("comparisons run as C++ computes them") {
    check_all({eq, ne}, {i1, i32, i64}, 2, i1);
    check_all({slt, sle, sgt, sge, ult, ule, ugt, uge}, {i32, i64}, 2, i1);
    check_all({feq, fne, flt, fle, fgt, fge, funordered}, {f32, f64}, 2, i1);
}

TEST_CASE("float operations run as C++ computes them") {
    using id = operation_id;
    check_all({id::fadd, id::fsub, id::fmul, id::fdiv, fcopysign, id::fmin, id::fmax}, {f32, f64},
              2);
    check_all({id::fsqrt, fneg, id::fabs, ffloor, fceil, ftrunc, fnearest}, {f32, f64}, 1);
}

TEST_CASE("conversions run as C++ computes them") {
    check_all({sext, zext}, {i1}, 1, i32);
    check_all({sext, zext}, {i1, i32}, 1, i64);
    check_all({operation_id::trunc}, {i32, i64}, 1, i1);
    check_all({operation_id::trunc}, {i64}, 1, i32);
    check_all({fpromote}, {f32}, 1, f64);
    check_all({fdemote}, {f64}, 1, f32);
    for (const type_id result : {f32, f64})
        check_all({sint_to_float, uint_to_float}, {i32, i64}, 1, result);
    for (const type_id result : {i32, i64})
        check_all({float_to_sint, float_to_uint}, {f32, f64}, 1, result);
    for (const auto& [integer, real] : {std::pair(i32, f32), std::pair(i64, f64)}) {
        check_all({bitcast}, {integer}, 1, real);
        check_all({bitcast}, {real}, 1, integer);
    }
}

} // namespace
} // namespace x86_test::operations_test

#endif
