// Changes of width, and the halves of a value.
#pragma once

#include <ctisel/legalize/library/words.hpp>

namespace ctisel::inline v1::dsl::expansions {

// clang-format off

using operand_mask = zext<own_type, lit<-1, operand_type>>;
using operand_sign = shl<one, sub<width_of<operand_type>, one>>;
/// Extends the sign of a value's low `Bits`.
template <class A, class Bits> using sign_shifted = ashr<shl<A, sub<width, Bits>>, sub<width, Bits>>;

struct any_extend_by_zeros : standard<any_extend<x>, zext<x>> {};
struct any_extend_by_signs : standard<any_extend<x>, sext<x>> {};
struct zext_by_mask        : standard<zext<x>, bit_and<any_extend<x>, operand_mask>> {};
struct sext_by_shifts      : standard<sext<x>, sign_shifted<any_extend<own_type, x>, width_of<operand_type>>> {};
struct sext_by_flipping    : standard<sext<x>, sub<bit_xor<zext<x>, operand_sign>, operand_sign>> {};
struct sext_of_byte        : standard<sext<x>, sext8<any_extend<x>>, takes<i8>> {};
struct sext_of_16_bits     : standard<sext<x>, sext16<any_extend<x>>, takes<i16>> {};
struct sext_of_32_bits     : standard<sext<x>, sext32<any_extend<x>>, takes<i32>> {};

struct zext_of_truth_value  : standard<zext<x>, select<x, one, zero>, takes<i1>> {};
struct sext_of_truth_value  : standard<sext<x>, neg<zext<x>>, takes<i1>> {};
struct trunc_to_truth_value : standard<trunc<i1, x>, ne<bit_and<x, one>, zero>> {};
struct trunc_to_wide_truth  : standard<trunc<i1, x>, trunc<i1, any_extend<wider_operand_type, x>>> {};

template <template <class...> class Change>
using through_wider_result = standard<Change<x>, narrowed<Change<wider_type, x>>, integers>;
template <template <class...> class Extend>
using through_wider_operand = standard<Extend<x>, Extend<Extend<wider_operand_type, x>>>;

struct any_extend_by_widening : through_wider_result<any_extend> {};
struct zext_by_widening       : through_wider_result<zext> {};
struct sext_by_widening       : through_wider_result<sext> {};
struct trunc_in_two_steps     : through_wider_result<trunc> {};
struct any_extend_in_two_steps : through_wider_operand<any_extend> {};
struct zext_in_two_steps       : through_wider_operand<zext> {};
struct sext_in_two_steps       : through_wider_operand<sext> {};
struct trunc_by_widening : standard<trunc<x>, trunc<any_extend<wider_operand_type, x>>, integers> {};

using x_as_half = sext<half_type, x>;

struct zext_by_halves  : standard<zext<x>, from_halves<zext<x>, zero>> {};
struct sext_by_halves  : standard<sext<x>, from_halves<x_as_half, ashr<x_as_half, sub<half, one>>>> {};
struct truth_by_halves : standard<sext<x>, from_halves<x_as_half, x_as_half>, takes<i1>> {};
struct trunc_by_halves : standard<trunc<x>, trunc<x_low>> {};

struct upper_half_by_shift  : standard<upper_half<x>, narrowed<lshr<x, width>>> {};
struct from_halves_by_shift : standard<from_halves<x, y>, bit_or<zext<x>, shl<any_extend<y>, half>>> {};

template <template <class...> class Extend, unsigned Bits>
using in_place_by_shifts = standard<Extend<x>, if_wider<Bits, sign_shifted<x, lit<Bits>>, x>>;

struct sext8_by_shifts  : in_place_by_shifts<sext8, 8> {};
struct sext16_by_shifts : in_place_by_shifts<sext16, 16> {};
struct sext32_by_shifts : in_place_by_shifts<sext32, 32> {};
struct sext8_by_trunc   : standard<sext8<x>,  sext<trunc<i8, x>>> {};
struct sext16_by_trunc  : standard<sext16<x>, sext<trunc<i16, x>>> {};
struct sext32_by_trunc  : standard<sext32<x>, sext<trunc<i32, x>>> {};
struct sext8_by_half    : standard<sext8<x>,  sext<sext8<x_low>>> {};
struct sext16_by_half   : standard<sext16<x>, sext<sext16<x_low>>, types<i32, i64>> {};

using extensions = group<
    any_extend_by_zeros, any_extend_by_signs, zext_by_mask, sext_by_shifts, sext_by_flipping,
    sext_of_byte, sext_of_16_bits, sext_of_32_bits,
    zext_of_truth_value, sext_of_truth_value, trunc_to_truth_value, trunc_to_wide_truth,
    any_extend_by_widening, zext_by_widening, sext_by_widening, trunc_by_widening,
    any_extend_in_two_steps, zext_in_two_steps, sext_in_two_steps, trunc_in_two_steps,
    zext_by_halves, sext_by_halves, truth_by_halves, trunc_by_halves, upper_half_by_shift, from_halves_by_shift,
    sext8_by_shifts, sext16_by_shifts, sext32_by_shifts, sext8_by_trunc, sext16_by_trunc, sext32_by_trunc,
    sext8_by_half, sext16_by_half>;

// clang-format on

} // namespace ctisel::inline v1::dsl::expansions
