#include "decode/opcodes.hpp"

#include <initializer_list>

namespace wasmjit {
namespace {

using shape = operator_shape;

/// Fills the table in the order of the opcodes.
struct table_writer {
    std::array<operator_info, 256> table{};
    std::size_t next = 0;

    constexpr void seek(opcode code) { next = static_cast<std::size_t>(code); }
    constexpr void add(shape kind, type_id input, type_id output,
                       std::initializer_list<operation_id> operations,
                       std::uint8_t log2_bytes = 0) {
        for (const operation_id each : operations)
            table[next++] = {each, input, output, kind, log2_bytes};
    }
};

constexpr std::array<operator_info, 256> make_table() {
    using enum operation_id;
    constexpr type_id none = type_id::none, i32 = type_id::i32, i64 = type_id::i64,
                      f32 = type_id::f32, f64 = type_id::f64;
    table_writer out;

    out.seek(opcode::first_load);
    out.add(shape::load, i32, i32, {load}, 2);
    out.add(shape::load, i32, i64, {load}, 3);
    out.add(shape::load, i32, f32, {load}, 2);
    out.add(shape::load, i32, f64, {load}, 3);
    for (const type_id type : {i32, i64}) {
        out.add(shape::load, i32, type, {sload8, zload8}, 0);
        out.add(shape::load, i32, type, {sload16, zload16}, 1);
    }
    out.add(shape::load, i32, i64, {sload32, zload32}, 2);

    out.add(shape::store, i32, none, {store}, 2);
    out.add(shape::store, i64, none, {store}, 3);
    out.add(shape::store, f32, none, {store}, 2);
    out.add(shape::store, f64, none, {store}, 3);
    for (const type_id type : {i32, i64}) {
        out.add(shape::store, type, none, {store8}, 0);
        out.add(shape::store, type, none, {store16}, 1);
    }
    out.add(shape::store, i64, none, {store32}, 2);

    out.seek(opcode::first_numeric);
    for (const type_id type : {i32, i64}) {
        out.add(shape::zero_test, type, i32, {eq});
        out.add(shape::comparison, type, i32, {eq, ne, slt, ult, sgt, ugt, sle, ule, sge, uge});
    }
    for (const type_id type : {f32, f64})
        out.add(shape::comparison, type, i32, {feq, fne, flt, fgt, fle, fge});
    for (const type_id type : {i32, i64}) {
        out.add(shape::unary, type, type, {clz, ctz, popcount});
        out.add(shape::binary, type, type, {add, sub, mul});
        out.add(shape::division, type, type, {sdiv, udiv, srem, urem});
        out.add(shape::binary, type, type,
                {bit_and, bit_or, bit_xor, masked_shl, masked_ashr, masked_lshr, rotl, rotr});
    }
    for (const type_id type : {f32, f64}) {
        out.add(shape::unary, type, type, {fabs, fneg, fceil, ffloor, ftrunc, fnearest, fsqrt});
        out.add(shape::binary, type, type, {fadd, fsub, fmul, fdiv, fmin, fmax, fcopysign});
    }

    for (const type_id type : {i32, i64}) {
        if (type == i32) out.add(shape::unary, i64, i32, {trunc});
        if (type == i64) out.add(shape::unary, i32, i64, {sext, zext});
        for (const type_id from : {f32, f64})
            out.add(shape::trapping_conversion, from, type, {float_to_sint, float_to_uint});
    }
    for (const type_id type : {f32, f64}) {
        for (const type_id from : {i32, i64})
            out.add(shape::unary, from, type, {sint_to_float, uint_to_float});
        if (type == f32) out.add(shape::unary, f64, f32, {fdemote});
        if (type == f64) out.add(shape::unary, f32, f64, {fpromote});
    }
    out.add(shape::unary, f32, i32, {bitcast});
    out.add(shape::unary, f64, i64, {bitcast});
    out.add(shape::unary, i32, f32, {bitcast});
    out.add(shape::unary, i64, f64, {bitcast});
    out.add(shape::unary, i32, i32, {sext8, sext16});
    out.add(shape::unary, i64, i64, {sext8, sext16, sext32});

    out.seek(opcode::first_saturating);
    for (const type_id type : {i32, i64})
        for (const type_id from : {f32, f64})
            out.add(shape::saturating_conversion, from, type, {float_to_sint, float_to_uint});
    return out.table;
}

} // namespace

constexpr std::array<operator_info, 256> operator_table = make_table();

static_assert(operator_table[static_cast<std::size_t>(opcode::last_store)].operation ==
              operation_id::store32);
static_assert(operator_table[static_cast<std::size_t>(opcode::last_numeric)].operation ==
              operation_id::sext32);

} // namespace wasmjit
