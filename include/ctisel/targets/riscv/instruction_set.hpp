// Every instruction, form and rule of a configuration, and the operations that they cover.
#pragma once

#include <ctisel/targets/riscv/bit_sequences.hpp>
#include <ctisel/targets/riscv/booleans.hpp>
#include <ctisel/targets/riscv/division.hpp>
#include <ctisel/targets/riscv/extensions.hpp>
#include <ctisel/targets/riscv/pair_shifts.hpp>
#include <ctisel/targets/riscv/soft_float.hpp>
#include <ctisel/targets/riscv/zba.hpp>

namespace ctisel::inline v1::riscv {

// clang-format off
template <class X, class Types>
using operations_on = group<
    legal<Types, operations<op::constant, op::select>>,
    legal<takes<word<X>>, Types, operations<op::load, op::store>>>;

template <class X>
using integer_operations = group<operations_on<X, types<i1, i32, i64>>,
    legal<types<i1, i32, i64>, operations<
        op::add, op::sub, op::mul, op::neg, op::smul_high, op::umul_high,
        op::sdiv, op::udiv, op::srem, op::urem, op::sdivrem, op::udivrem,
        op::trapping_sdiv, op::trapping_udiv, op::trapping_srem, op::trapping_urem,
        op::bit_and, op::bit_or, op::bit_xor, op::bit_not,
        op::shl, op::lshr, op::ashr, op::masked_shl, op::masked_lshr, op::masked_ashr, op::rotl, op::rotr,
        op::clz, op::ctz, op::popcount, op::byte_swap,
        op::sext, op::zext, op::trunc, op::sext8, op::sext16, op::sext32,
        op::eq, op::ne, op::slt, op::sle, op::sgt, op::sge, op::ult, op::ule, op::ugt, op::uge,
        op::jump, op::branch, op::ret, op::trap>>,
    legal<types<i32, word<X>>, operations<op::jump_table>>,
    legal<types<word<X>>, operations<op::symbol, op::frame_slot, op::call>>,
    legal<takes<word<X>>, types<i32, i64>, operations<
        op::sload8, op::zload8, op::sload16, op::zload16, op::sload32, op::zload32,
        op::store8, op::store16, op::store32, op::load_post_increment, op::store_post_increment>>>;

template <class X, class Float>
using float_operations = group<operations_on<X, types<Float>>,
    legal<types<i32, i64, Float>, operations<
        op::fadd, op::fsub, op::fmul, op::fdiv, op::fsqrt, op::fneg, op::fabs, op::fcopysign,
        op::fmin, op::fmax, op::ffloor, op::fceil, op::ftrunc, op::fnearest,
        op::feq, op::fne, op::flt, op::fle, op::fgt, op::fge, op::funordered,
        op::sint_to_float, op::uint_to_float, op::float_to_sint, op::float_to_uint, op::bitcast>>,
    legal<takes<word<X>>, types<word<X>, Float>, operations<op::load_post_increment, op::store_post_increment>>>;
// clang-format on

template <class X>
using legal_operations =
    group<integer_operations<X>,
          provided<has<X, F> || has<X, soft_float>, float_operations<X, f32>>,
          provided<has<X, D> || has<X, soft_float>, float_operations<X, f64>,
                   legal<types<f32, f64>, operations<op::fpromote, op::fdemote>>>>;

/// The target without a calling convention.
template <class X>
struct instruction_set
    : target<GPR<X>, hardwired<"zero", 0>, features<X>, arithmetic<X>, constants<X>, memory<X>,
             conditions<X>, control_flow<X>, booleans<X>, extensions<X>, multiplication<X>,
             division<X>, bit_sequences<X>,
             on_rv32<X, pair_arithmetic<X>, pair_comparisons<X>, pair_shifts<X>>,
             with<X, Zba, zba<X>>, with<X, Zbb, zbb<X>>, with<X, F, f_extension<X>>,
             with<X, D, d_extension<X>>, with<X, soft_float, soft_floats<X>>, legal_operations<X>> {
};

} // namespace ctisel::inline v1::riscv
