// How an IR names its operations.
#pragma once

#include <cstdint>

namespace ctisel::inline v1 {

/// The standard operations, as `dsl/operations.hpp` defines them. New ones are appended, so that
/// the values stay the same. Users' own operations have further values: see `operation_id_of`.
enum class operation_id : std::uint32_t {
    /// What an adaptor answers for a node that has no counterpart here.
    unknown,
    // clang-format off
    constant, symbol, frame_slot, label, argument, machine_register, undefined, phi,
    add, sub, mul, neg, smul_high, umul_high,
    sdiv, udiv, srem, urem, sdivrem, udivrem,
    trapping_sdiv, trapping_udiv, trapping_srem, trapping_urem,
    bit_and, bit_or, bit_xor, bit_not,
    shl, lshr, ashr,
    masked_shl, masked_lshr, masked_ashr, rotl, rotr,
    clz, ctz, popcount, byte_swap,
    sext, zext, trunc,
    sext8, sext16, sext32,
    eq, ne, slt, sle, sgt, sge, ult, ule, ugt, uge,
    fadd, fsub, fmul, fdiv, fsqrt, fneg, fabs, fcopysign,
    fmin, fmax,
    ffloor, fceil, ftrunc, fnearest,
    feq, fne, flt, fle, fgt, fge, funordered,
    fpromote, fdemote, sint_to_float, uint_to_float, float_to_sint, float_to_uint, bitcast,
    select,
    load, store,
    sload8, zload8, sload16, zload16, sload32, zload32, store8, store16, store32,
    load_post_increment, store_post_increment,
    jump, branch, jump_table, call, ret, trap,
    sadd_overflow, uadd_overflow, ssub_overflow, usub_overflow, smul_overflow, umul_overflow,
    atomic_load, atomic_store, atomic_exchange, atomic_compare_exchange,
    atomic_add, atomic_sub, atomic_and, atomic_or, atomic_xor, fence,
    tail_call, variadic_call, label_address, indirect_jump, read_register, write_register,
    // clang-format on
};

} // namespace ctisel::inline v1
