// What `compile` adds to a target that is `legalized_by_compile`. Such a target has rules for every
// operation on `i32`, so this is far less than the library, and it calls no routine.
#pragma once

#include <ctisel/legalize/library/arithmetic.hpp>
#include <ctisel/legalize/library/bits.hpp>
#include <ctisel/legalize/library/comparisons.hpp>
#include <ctisel/legalize/library/conversions.hpp>
#include <ctisel/legalize/library/division.hpp>
#include <ctisel/legalize/library/extensions.hpp>
#include <ctisel/legalize/library/memory.hpp>
#include <ctisel/legalize/library/multiplication.hpp>
#include <ctisel/legalize/library/shifts.hpp>

namespace ctisel::inline v1::dsl::expansions {

// clang-format off
using narrow_arithmetic = group<
    add_by_widening, sub_by_widening, mul_by_widening, and_by_widening, or_by_widening, xor_by_widening,
    neg_by_widening, not_by_widening, select_by_widening, umul_high_by_widening, smul_high_by_widening,
    uadd_overflow_by_order, usub_overflow_by_order, sadd_overflow_by_signs, ssub_overflow_by_signs,
    umul_overflow_by_high, smul_overflow_by_high,
    sdiv_by_widening, udiv_by_widening, srem_by_widening, urem_by_widening, sdivrem_by_quotient, udivrem_by_quotient,
    trapping_sdiv_by_widening, trapping_srem_by_widening, trapping_udiv_by_widening, trapping_urem_by_widening>;

using narrow_comparisons = group<
    eq_by_widening, ne_by_widening, ult_by_widening, uge_by_widening, slt_by_widening, sge_by_widening,
    sgt_by_mirror, sle_by_mirror, ugt_by_mirror, ule_by_mirror>;

using narrow_bits = group<
    masked_shl_by_mask, masked_lshr_by_mask, masked_ashr_by_mask, shl_by_widening, lshr_by_widening, ashr_by_widening,
    rotl_by_shifts, rotr_by_shifts, popcount_by_widening, clz_by_widening, ctz_by_widening, byte_swap_by_widening>;

using narrow_conversions = group<
    any_extend_by_zeros, zext_by_mask, sext_of_byte, sext_of_16_bits, trunc_to_wide_truth,
    sext8_by_trunc, sext16_by_shifts, sext32_by_shifts,
    any_extend_by_widening, zext_by_widening, sext_by_widening, trunc_by_widening,
    any_extend_in_two_steps, zext_in_two_steps, sext_in_two_steps, trunc_in_two_steps,
    sint_to_float_by_widening, uint_to_float_by_widening, float_to_sint_by_widening, float_to_uint_by_widening>;

using narrow_accesses = group<
    load_by_zload8, load_by_zload16, store_by_store8, store_by_store16, zload8_by_load, sload8_by_load,
    store8_by_store, load_then_add, store_then_add>;

using supplement = group<narrow_arithmetic, narrow_comparisons, narrow_bits, narrow_conversions, narrow_accesses,
                         products_by_constants, divisions_by_constants>;
// clang-format on

} // namespace ctisel::inline v1::dsl::expansions
