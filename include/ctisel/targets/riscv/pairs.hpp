// An `i64` on RV32, whose operations the library gives from those on its halves.
#pragma once

#include <ctisel/targets/riscv/operands.hpp>

namespace ctisel::inline v1::riscv {

template <class... Members>
using on_pairs = adopts<types<i64>, Members...>;

// clang-format off
template <class Range>
using pair_shifts_by = on_pairs<Range, library::shl_by_constant_halves, library::lshr_by_constant_halves, library::ashr_by_constant_halves,
    library::masked_shl_by_constant, library::masked_lshr_by_constant, library::masked_ashr_by_constant, library::rotl_by_shifts, library::rotr_by_shifts>;

using pair_operations = group<
    on_pairs<library::add_by_halves, library::sub_by_halves, library::and_by_halves, library::or_by_halves, library::xor_by_halves, library::not_by_halves, library::select_by_halves,
             library::eq_by_halves, library::ne_by_halves, library::slt_by_halves, library::ult_by_halves, library::sge_by_opposite, library::uge_by_opposite,
             library::sgt_by_mirror, library::sle_by_mirror, library::ugt_by_mirror, library::ule_by_mirror,
             library::shl_by_masked, library::lshr_by_masked, library::ashr_by_masked, library::rotl_by_halves, library::rotr_by_halves,
             library::masked_shl_by_halves, library::masked_lshr_by_halves, library::masked_ashr_by_halves,
             library::zext_by_halves, library::truth_by_halves, library::sext8_by_half, library::sext16_by_half, library::sext32_by_trunc,
             library::sload8_by_half, library::zload8_by_half, library::sload16_by_half, library::zload16_by_half, library::sload32_by_load, library::zload32_by_load,
             library::store8_by_half, library::store16_by_half, library::store32_by_store, library::sadd_overflow_by_signs, library::ssub_overflow_by_signs>,
    on_pairs<takes<i32>, library::sext_by_halves>, adopts<takes<i64>, library::trunc_by_halves>,
    on_pairs<range<0, 0>, library::eq_by_halves, library::ne_by_halves, library::sign_by_upper_half>,
    on_pairs<range<0, 2047>, library::add_by_halves, library::and_by_halves>, on_pairs<range<0xFFFFFFFF, 0xFFFFFFFF>, library::and_by_halves>,
    pair_shifts_by<range<1, 31>>, pair_shifts_by<range<32, 32>>, pair_shifts_by<range<33, 63>>>;
// clang-format on

} // namespace ctisel::inline v1::riscv
