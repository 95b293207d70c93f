// What each bundled target promises to select.
#pragma once

#include <ctisel/dsl.hpp>

namespace ctisel::inline v1::bundled {

using namespace dsl;

// clang-format off
/// An attribute of a target: every standard operation is legal on `i1`, `i32`, `i64`, `f32` and `f64`.
template <class Pointer>
using standard_coverage = group<
    legal<types<i1, i32, i64, f32, f64>, operations<
        op::constant, op::add, op::sub, op::mul, op::neg, op::smul_high, op::umul_high,
        op::sdiv, op::udiv, op::srem, op::urem, op::sdivrem, op::udivrem,
        op::trapping_sdiv, op::trapping_udiv, op::trapping_srem, op::trapping_urem,
        op::bit_and, op::bit_or, op::bit_xor, op::bit_not,
        op::shl, op::lshr, op::ashr, op::masked_shl, op::masked_lshr, op::masked_ashr, op::rotl, op::rotr,
        op::clz, op::ctz, op::popcount, op::byte_swap,
        op::sext, op::zext, op::trunc, op::sext8, op::sext16, op::sext32,
        op::eq, op::ne, op::slt, op::sle, op::sgt, op::sge, op::ult, op::ule, op::ugt, op::uge,
        op::fadd, op::fsub, op::fmul, op::fdiv, op::fsqrt, op::fneg, op::fabs, op::fcopysign,
        op::fmin, op::fmax, op::ffloor, op::fceil, op::ftrunc, op::fnearest,
        op::feq, op::fne, op::flt, op::fle, op::fgt, op::fge, op::funordered,
        op::fpromote, op::fdemote, op::sint_to_float, op::uint_to_float, op::float_to_sint, op::float_to_uint,
        op::bitcast, op::select, op::jump, op::branch, op::jump_table, op::ret, op::trap>>,
    legal<types<Pointer>, operations<op::symbol, op::frame_slot, op::call>>,
    legal<takes<Pointer>, types<i1, i32, i64, f32, f64>, operations<op::load, op::store>>,
    legal<takes<Pointer>, types<i32, i64, f32, f64>, operations<
        op::sload8, op::zload8, op::sload16, op::zload16, op::sload32, op::zload32,
        op::store8, op::store16, op::store32, op::load_post_increment, op::store_post_increment>>>;
// clang-format on

} // namespace ctisel::inline v1::bundled
