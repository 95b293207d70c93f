// An `i64` on RV32, whose operations the library gives from those on its halves.
#pragma once

#include <ctisel/targets/riscv/operands.hpp>

namespace ctisel::inline v1::riscv::pairs {

using namespace library;

// clang-format off
template <class Range>
using shifts_by = adopts<types<i64>, Range, shl_by_constant_halves, lshr_by_constant_halves, ashr_by_constant_halves,
    masked_shl_by_constant, masked_lshr_by_constant, masked_ashr_by_constant, rotl_by_shifts, rotr_by_shifts>;

using adopted = group<shifts_by<range<1, 31>>, shifts_by<range<32, 32>>, shifts_by<range<33, 63>>,
    adopts<types<i64>, add_by_halves, sub_by_halves, and_by_halves, or_by_halves, xor_by_halves, not_by_halves,
           select_by_halves, uadd_overflow_by_halves, sadd_overflow_by_signs, ssub_overflow_by_signs,
           eq_by_halves, ne_by_halves, slt_by_halves, ult_by_halves, sge_by_opposite, uge_by_opposite,
           shl_by_masked, lshr_by_masked, ashr_by_masked, rotl_by_halves, rotr_by_halves,
           masked_shl_by_halves, masked_lshr_by_halves, masked_ashr_by_halves,
           zext_by_halves, truth_by_halves, sext8_by_half, sext16_by_half,
           sload8_by_half, zload8_by_half, sload16_by_half, zload16_by_half, sload32_by_load, zload32_by_load,
           store8_by_half, store16_by_half, store32_by_store>,
    adopts<types<i64>, takes<i32>, sext_by_halves>, adopts<takes<i64>, trunc_by_halves>,
    adopts<types<i64>, range<0, 0>, eq_by_halves, ne_by_halves, sign_by_upper_half>,
    adopts<types<i64>, range<0, 2047>, add_constant_by_halves, and_by_halves>,
    adopts<types<i64>, range<0xFFFFFFFF, 0xFFFFFFFF>, and_by_halves>>;
// clang-format on

} // namespace ctisel::inline v1::riscv::pairs
