// Conversions between floats and integers. Each rounds only once.
#pragma once

#include <ctisel/legalize/library/words.hpp>

namespace ctisel::inline v1::dsl::expansions {

// clang-format off

/// Two to the power of a constant, as a float.
template <class Exponent> using f32_power = bitcast<f32, shl<add<Exponent, lit<127, i32>>, lit<23>>>;
template <class Exponent> using f64_power = bitcast<f64, shl<add<Exponent, lit<1023, i64>>, lit<52>>>;

template <template <class...> class Convert, fixed_string Name, class Integers>
using converted_by_call = standard<Convert<x>, library_call<Name, Convert<x>>, Integers>;

struct sint_to_float_by_call : converted_by_call<sint_to_float, "__float$u$t",   takes<i32, i64>> {};
struct uint_to_float_by_call : converted_by_call<uint_to_float, "__floatun$u$t", takes<i32, i64>> {};
struct float_to_sint_by_call : converted_by_call<float_to_sint, "__fix$u$t",     types<i32, i64>> {};
struct float_to_uint_by_call : converted_by_call<float_to_uint, "__fixuns$u$t",  types<i32, i64>> {};

struct sint_to_float_by_widening : standard<sint_to_float<x>, sint_to_float<sext<wider_operand_type, x>>> {};
struct uint_to_float_by_widening : standard<uint_to_float<x>, sint_to_float<zext<wider_operand_type, x>>> {};
struct float_to_sint_by_widening : standard<float_to_sint<x>, narrowed<float_to_sint<wider_type, x>>> {};
struct float_to_uint_by_widening : standard<float_to_uint<x>, narrowed<float_to_sint<wider_type, x>>> {};
struct float_to_sint_by_f64 : standard<float_to_sint<x>, float_to_sint<fpromote<x>>, takes<f32>> {};
struct float_to_uint_by_f64 : standard<float_to_uint<x>, float_to_uint<fpromote<x>>, takes<f32>> {};

/// A large number is halved, with its last bit kept for the rounding, and doubled again.
using halved_float = sint_to_float<own_type, bit_or<lshr<x, one>, bit_and<x, one>>>;
using from_signed  = select<is_negative<x>, fadd<halved_float, halved_float>, sint_to_float<own_type, x>>;

struct uint_to_f32_by_halving : standard<uint_to_float<f32, x>, from_signed, takes<i32, i64>> {};
struct uint_to_f64_by_halving : standard<uint_to_float<f64, x>, from_signed, takes<i64>> {};
struct uint_to_f64_by_offset  : standard<uint_to_float<f64, x>, takes<i32>,
    fadd<sint_to_float<f64, bit_xor<x, lit<INT32_MIN>>>, f64_power<lit<31>>>> {};

/// A large number is moved into the signed range, and its top bit is put back afterwards.
template <class Float, class Limit, class IsSmall = flt<x, Limit>>
using through_signed = standard<float_to_uint<x>, takes<Float>,
    bit_xor<float_to_sint<select<IsSmall, x, fsub<x, Limit>>>, select<IsSmall, zero, sign_bit>>>;

struct f32_to_uint_by_signed : through_signed<f32, f32_power<top>> {};
struct f64_to_uint_by_signed : through_signed<f64, f64_power<top>> {};

template <template <class...> class Convert>
using f64_from_halves = standard<Convert<f64, x>, takes<i64>,
    fadd<fmul<Convert<f64, x_high>, f64_power<lit<32>>>, uint_to_float<f64, x_low>>>;
/// Rounding twice could be wrong, so the bits that an `f64` may lack are folded into the next one.
template <template <class...> class Convert, class IsShort>
using f32_through_f64 = standard<Convert<f32, x>, takes<i64>, fdemote<Convert<f64,
    select<IsShort, x, bit_and<bit_or<x, add<bit_and<x, lit<0x7ff>>, lit<0x7ff>>>, lit<~0x7ff>>>>>>;

struct sint_to_f64_by_halves : f64_from_halves<sint_to_float> {};
struct uint_to_f64_by_halves : f64_from_halves<uint_to_float> {};
struct sint_to_f32_by_f64 : f32_through_f64<sint_to_float, ult<add<x_high, lit<1 << 21>>, lit<1 << 22>>> {};
struct uint_to_f32_by_f64 : f32_through_f64<uint_to_float, ult<x_high, lit<1 << 21>>> {};

using upper_word = float_to_uint<i32, fmul<x, f64_power<lit<-32>>>>;
using lower_word = float_to_uint<i32, fsub<x, fmul<uint_to_float<f64, upper_word>, f64_power<lit<32>>>>>;
using whole_size = float_to_uint<i64, fabs<x>>;

struct f64_to_uint_by_halves    : standard<float_to_uint<i64, x>, from_halves<lower_word, upper_word>, takes<f64>> {};
struct float_to_sint_by_unsigned : standard<float_to_sint<i64, x>,
    select<flt<x, zero>, neg<whole_size>, whole_size>> {};

using conversions = group<
    sint_to_float_by_call, uint_to_float_by_call, float_to_sint_by_call, float_to_uint_by_call,
    sint_to_float_by_widening, uint_to_float_by_widening, float_to_sint_by_widening, float_to_uint_by_widening,
    float_to_sint_by_f64, float_to_uint_by_f64,
    uint_to_f32_by_halving, uint_to_f64_by_halving, uint_to_f64_by_offset, f32_to_uint_by_signed, f64_to_uint_by_signed,
    sint_to_f64_by_halves, uint_to_f64_by_halves, sint_to_f32_by_f64, uint_to_f32_by_f64,
    f64_to_uint_by_halves, float_to_sint_by_unsigned>;

// clang-format on

} // namespace ctisel::inline v1::dsl::expansions
